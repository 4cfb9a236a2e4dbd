// A guess at what a nameless control is for.

import { dom, lineage, shadowOf, squash, take, textOf } from "../../tab/js/dom.js";

const DULL_WORDS = new Set(
  `fa fas far fal fab fad bi mdi btn button icon icons ico glyphicon material symbols svg img image
  solid regular outline outlined rounded link sm md lg xs xl js css sc lucide feather anticon el ui
  wrapper container holder small medium large only fw
  mui root pointer cursor flex inline block clickable png gif jpg jpeg webp`.split(/\s+/),
);
const STYLING_CLASS = /[:[]|^-?([pm][xytrbl]?|[wh]|text|bg|border|items|justify|gap|size|css)-/;

function pictureFiles(part) {
  const address =
    dom(part).getAttribute("src") ??
    dom(part).getAttribute("href") ??
    dom(part).getAttribute("xlink:href");
  const urls = [
    dom(part).matches("img,use,image,input") && address,
    getComputedStyle(part).backgroundImage.match(/^url\("(.*?)"/)?.[1],
  ];
  return urls
    .filter((url) => url && !url.startsWith("data:"))
    .map((url) => url.split("?")[0].split(/[/#]/).pop());
}

function tellingWords(source) {
  return (source ?? "")
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word) => /^\p{L}+$/u.test(word))
    .flatMap((word) => word.split(/(?<=\p{Ll})(?=\p{Lu})/u))
    .map((word) => word.toLowerCase())
    .filter((word) => word.length > 1 && !DULL_WORDS.has(word));
}

// An icon set's class is often there twice: alone, and in front of the icon's name.
function iconClasses(part) {
  const names = [...dom(part).classList].filter((name) => !STYLING_CLASS.test(name));
  const isIcon = !dom(part).textContent.trim() && dom(part).matches("i,svg,span:empty");
  return names.flatMap((name) => {
    const set = names.find((other) => name.startsWith(`${other}-`));
    const isNamed = /icon|^(fa|bi|mdi|lucide|ti|pi)-/i.test(name);
    return set && (isIcon || isNamed) ? name.slice(set.length) : isNamed ? name : [];
  });
}

/** @param {Element} element */
export function hintOf(element) {
  const parts = [element, ...take(dom(shadowOf(element) ?? element).querySelectorAll("*"), 8)];
  const read = (...names) =>
    parts.flatMap((part) => names.map((name) => dom(part).getAttribute(name)));
  const titles = [
    ...read("title", "data-tooltip"),
    dom(element).querySelector("title")?.textContent,
  ];
  if (titles.some(Boolean)) return squash(titles.find(Boolean)).slice(0, 40);
  const classes = read("class")
    .flatMap((names) => names?.split(/\s+/) ?? [])
    .filter((name) => !STYLING_CLASS.test(name));
  const sources = [
    textOf(element, 40), // An icon font's ligature, or a label under aria-hidden.
    ...read("data-icon", "icon"),
    // What is innermost is the icon, and the rest only wraps it.
    ...parts
      .toSorted((one, other) => lineage(other).length - lineage(one).length)
      .flatMap((part) => [
        part !== element && dom(part).matches("svg") ? dom(part).getAttribute("data-testid") : "",
        ...iconClasses(part),
        ...pictureFiles(part),
      ]),
    ...read("data-testid", "name", "id"),
    classes.slice(0, 3).join(" "),
  ];
  const words = sources.map(tellingWords).find((telling) => telling.length) ?? [];
  return words.slice(0, 3).join("-").slice(0, 40);
}
