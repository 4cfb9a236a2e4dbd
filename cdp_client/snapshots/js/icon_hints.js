// A guess at what a nameless control is for.

import { childrenOf, dom, parentOf, shadowOf, squash, textOf } from "../../tab/js/dom.js";
import { hasNoDisplay, oncePerStyle, oncePerWalk, styleOf } from "../../tab/js/once_per_walk.js";

const MOST_PARTS = 9;

const wordSet = (words) => new Set(words.split(/\s+/));

// A class that begins with one of these sets a style.
const STYLE_WORDS = wordSet(
  `css text font color bg background border rounded shadow ring outline opacity size flex inline
  block items justify align gap overflow cursor pointer position absolute relative transition`,
);
// What kind of thing it is, how it looks or what state it is in: never what it is for.
const DULL_WORDS = wordSet(
  `btn button base icon icons ico symbols svg img image png gif jpg jpeg webp link root wrapper
  container holder only css font size color edge small medium large full auto solid regular outline
  outlined rounded default primary secondary inherit invisible active focused disabled clickable
  pointer cursor flex inline block`,
);
// Other words this short are prefixes and sizes.
const SHORT_WORDS = wordSet("up in on ok x");
const isIconWord = (word) => /icons?$/.test(word);

function wordsOf(source) {
  const words = [];
  for (const word of source?.match(/[\p{L}\p{N}]+/gu) ?? []) {
    if (/\p{N}/u.test(word)) continue;
    const parts = /\p{Ll}\p{Lu}/u.test(word) ? word.split(/(?<=\p{Ll})(?=\p{Lu})/u) : [word];
    for (const part of parts) words.push(part.toLowerCase());
  }
  return words;
}

const isAbbreviation = (word) => /^[a-z]{1,2}$/.test(word) && !SHORT_WORDS.has(word);
const telling = (words) => words.filter((word) => !isAbbreviation(word) && !DULL_WORDS.has(word));
const tellingWords = (source) => telling(wordsOf(source));

function pictureFiles(part) {
  const address =
    dom(part).getAttribute("src") ??
    dom(part).getAttribute("href") ??
    dom(part).getAttribute("xlink:href");
  const urls = [
    dom(part).matches("img,use,image,input") && address,
    styleOf(part).backgroundImage.match(/^url\("(.*?)"/)?.[1],
  ];
  return urls
    .filter((url) => url && !url.startsWith("data:"))
    .map((url) => url.split("?")[0].split(/[/#]/).pop());
}

// The words of each class that is no style. A library's prefix is known by being very short, or by
// beginning another of the classes too.
function classesOf(part) {
  if (!dom(part).hasAttribute("class")) return [];
  const classes = [...dom(part).classList]
    .filter((name) => !/[:[]/.test(name))
    .map((name) => ({ name, words: wordsOf(name) }))
    .filter(({ words }) => words.length && !STYLE_WORDS.has(words[0]));
  return classes.flatMap(({ name, words }) => {
    const [first] = words;
    const starts = classes.filter((other) => other.name !== name).map((other) => other.words[0]);
    const isShared = starts.some(
      (start) => start === first || (first.length === 3 && first.slice(0, 2) === start),
    );
    const hasPrefix = isShared || isAbbreviation(first);
    // With a number it is a measure or a hash, unless it is one of a set.
    if (/\d/.test(name) && !isShared && !words.some(isIconWord)) return [];
    return { words, hasPrefix, own: hasPrefix ? words.slice(1) : words };
  });
}

// The name follows the word "icon" or the prefix of its set, or stands just before a last "icon".
function iconNames(part) {
  if (!dom(part).hasAttribute("class")) return [];
  const isIcon = !dom(part).textContent.trim() && dom(part).matches("i,svg,span:empty");
  return classesOf(part).map(({ words, hasPrefix, own }) => {
    const at = words.findIndex(isIconWord);
    if (at < 0) return isIcon && hasPrefix ? telling(own) : [];
    return telling(at < words.length - 1 ? words.slice(at + 1) : own.slice(-3, -1));
  });
}

// In "close close-button", what looked like a prefix is all that there is.
function classNames(part) {
  const classes = classesOf(part).filter(({ words }) => !words.some(isIconWord));
  const prefixes = classes.map(({ words }) => words[0]).filter((word) => word.length > 3);
  const names = [...classes.map(({ own }) => own), prefixes];
  return names.map(telling);
}

/**
 * What the classes of an icon call it.
 * @param {Element} icon
 */
export const iconWordsOf = (icon) => iconNames(icon).flat();

const depthOf = oncePerWalk((element) => (element ? 1 + depthOf(parentOf(element)) : 0));

// The element and the first of those in it, without a list of all that a long table holds.
function firstPartsOf(element) {
  const walker = document.createTreeWalker(shadowOf(element) ?? element, NodeFilter.SHOW_ELEMENT);
  const parts = [element];
  while (parts.length < MOST_PARTS && walker.nextNode()) parts.push(walker.currentNode);
  return parts;
}

// Such as a field in a table's row.
const givesNoHint = (element) =>
  !dom(element).hasAttribute("class") && !childrenOf(element).length && isBare(element);
const isBare = oncePerStyle(
  (element, style) =>
    style.backgroundImage === "none" &&
    dom(element)
      .getAttributeNames()
      .every((name) => /^(class|value|type)$/.test(name)),
);

export const hintOf = oncePerWalk(guessHint);

/** @param {Element} element */
function guessHint(element) {
  if (givesNoHint(element)) return "";
  const title = dom(element).getAttribute("title");
  if (title) return squash(title).slice(0, 40);
  const parts = firstPartsOf(element);
  const read = (...names) => {
    const values = [];
    for (const part of parts) for (const name of names) values.push(dom(part).getAttribute(name));
    return values.filter(Boolean);
  };
  const titles = [
    ...read("title", "data-tooltip"),
    dom(element).querySelector("title")?.textContent,
  ];
  if (titles.some(Boolean)) return squash(titles.find(Boolean)).slice(0, 40);
  // An icon font's ligature, or a label under aria-hidden.
  const own = wordsOf(textOf(element, 40, hasNoDisplay)).filter((word) => word.length > 1 && !DULL_WORDS.has(word));
  const guesses = () => [
    ...read("data-icon", "icon").map(tellingWords),
    // What is innermost is the icon, and the rest only wraps it.
    ...parts
      .toSorted((one, other) => depthOf(other) - depthOf(one))
      .flatMap((part) => [
        tellingWords(
          part !== element && dom(part).matches("svg") ? dom(part).getAttribute("data-testid") : "",
        ),
        ...iconNames(part),
        ...pictureFiles(part).map(tellingWords),
      ]),
    ...read("data-testid", "name", "id").map(tellingWords),
  ];
  const hasWords = (words) => words.length > 0;
  const words =
    (hasWords(own) ? own : guesses().find(hasWords)) ??
    parts.slice(0, 2).flatMap(classNames).find(hasWords) ??
    [];
  return [...new Set(words)].slice(0, 3).join("-").slice(0, 40);
}
