// What the extractors share: the text that a person sees in a part of a document, and headings.

import {
  UNRENDERED, childrenOf, closest, descendants, dom, isElement, isShown, isText, isWithin, lineage,
  squash, withRoles,
} from "../../tab/js/dom.js";
import { isVisible, overlaps, rectOfNode } from "../../tab/js/geometry.js";
import { isDrawnAsBullets, isSecret } from "../../tab/js/secrets.js";
import { gapBefore } from "../../snapshots/js/spacing.js";

const FURNITURE = `nav,aside,footer,header,${withRoles("navigation complementary contentinfo banner")}`;
export const TITLES = "h1,h2,h3,h4,h5,h6,[role=heading]";

/**
 * The words in an element's class and other names: "productPrice--old" gives "product price old".
 * @param {Element} element
 */
export const markWords = (element) =>
  ["class", "id", "itemprop", "data-testid", "data-test"]
    .map((name) => dom(element).getAttribute(name) ?? "")
    .join(" ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^a-z]+/gi, " ")
    .toLowerCase()
    .trim();

/**
 * An article's own header or footer is not the page's.
 * @param {Element} element
 */
export const isFurniture = (element) =>
  dom(element).matches(FURNITURE) &&
  !(
    dom(element).matches("header,footer") &&
    closest(element, "main,article,section,dialog,[role=main]")
  );

/**
 * Transparent, or shrunk to nothing for screen readers.
 * @param {Element} element
 */
export function isOutOfSight(element) {
  const style = getComputedStyle(element);
  if (style.display === "none" || style.opacity === "0") return true;
  if (style.display === "contents") return false;
  if (!dom(element).checkVisibility()) return true;
  if (style.overflow === "visible" && style.position === "static") return false;
  const box = dom(element).getBoundingClientRect();
  const clips = style.overflow !== "visible" && element !== document.body;
  const isClipped = /^rect\([01]px,? [01]px/.test(style.clip) || style.clipPath === "inset(50%)";
  const isParked = box.right + scrollX < -500 || box.bottom + scrollY < -500;
  return isClipped || (clips && Math.min(box.width, box.height) <= 1) || (isParked && !clips);
}

/**
 * The nodes of a region that show, in order. It is some nodes, a box, or else the whole document.
 * @param {Element[]} tops
 * @param {Box | null} box
 */
export function* shownNodes(tops, box) {
  const screen = box && new DOMRect(...box);
  for (const top of tops.length ? tops : [document.body ?? document.documentElement]) {
    if (!top || (isElement(top) && isOutOfSight(top))) continue;
    for (const node of [top, ...descendants(top, isOutOfSight)]) {
      if (!isElement(node) && !isText(node)) continue;
      if (isText(node) && dom(dom(node).parentElement)?.matches("details:not([open])")) continue;
      if (!screen || overlaps(rectOfNode(node), screen)) yield node;
    }
  }
}

/**
 * @param {Element[]} tops
 * @param {Box | null} box
 */
export const shownElements = (tops, box) =>
  [...shownNodes(tops, box)].filter(isElement).filter(isShown);

/** @param {Element} field */
export const hidesItsValue = (field) => isSecret(field) || isDrawnAsBullets(field);

/**
 * An element's words as they read, with what its fields hold.
 * @param {Element} element
 * @param {(element: Element) => boolean} [skip]
 */
export function shownText(element, skip = () => false) {
  if (dom(element).matches("input,textarea,select")) {
    if (hidesItsValue(element)) return "";
    if (dom(element).matches("[type=checkbox],[type=radio]"))
      return dom(element).checked ? "[x]" : "[ ]";
    return dom(element).selectedOptions?.[0]?.label ?? dom(element).value;
  }
  const isHere = getComputedStyle(element).visibility === "visible" && !hidesItsValue(element);
  const words = childrenOf(element).map((node) => {
    if (isText(node)) return isHere ? gapBefore(node) + node.data : "";
    if (!isElement(node) || UNRENDERED.test(dom(node).localName)) return "";
    if (dom(node).localName === "br") return " ";
    if (isOutOfSight(node) || skip(node)) return "";
    const text = shownText(node, skip);
    return getComputedStyle(node).display === "inline" ? text : ` ${text} `;
  });
  const text = words.join("");
  const isTickOnly = !text.trim() && dom(element).matches("[role=gridcell][aria-checked]");
  return isTickOnly && isHere ? (dom(element).ariaChecked === "true" ? "[x]" : "[ ]") : text;
}

function pictureName(element) {
  const named = dom(element).querySelectorAll("img[alt],:is(svg,[role=img])[aria-label],svg:has(> title)");
  const picture = [...named].find(isShown);
  if (!picture) return null;
  return picture.ariaLabel ?? picture.getAttribute("alt") ?? picture.querySelector("title").textContent;
}

/**
 * With the names of its pictures, if it has no words.
 * @param {Element} element
 * @param {(element: Element) => boolean} [skip]
 */
export const readText = (element, skip) =>
  squash(shownText(element, skip)) ||
  squash(
    dom(element).ariaLabel ??
      dom(element).getAttribute("alt") ??
      pictureName(element) ??
      dom(element).getAttribute("title"),
  );

/**
 * @param {Element[]} tops
 * @param {Box | null} box
 * @param {Element} node
 */
export const holds = (tops, box, node) =>
  isVisible(node) &&
  (!tops.length || tops.some((top) => isWithin(node, top))) &&
  (!box || overlaps(rectOfNode(node), new DOMRect(...box)));

/**
 * Real headings or, failing those, text that is set much larger than the rest.
 * @param {Element[]} tops
 * @param {Box | null} box
 */
export const shownHeadings = (tops, box) => {
  const elements = shownElements(tops, box);
  const sizeOf = (element) => parseFloat(getComputedStyle(element).fontSize);
  const isAside = (element) =>
    lineage(element).some((up) => isFurniture(up) && !tops.some((top) => isWithin(top, up)));
  const describe = (node, level) => ({ node, level, text: readText(node), aside: isAside(node) });
  const real = elements.filter((element) => dom(element).matches(TITLES));
  const levelOf = (one) => +(dom(one).ariaLevel ?? dom(one).localName[1]) || 2;
  const top = Math.min(...real.filter((one) => !isAside(one)).map(levelOf));
  const isTitleLike = (element) =>
    childrenOf(element).some((node) => isText(node) && /\p{L}{3}/u.test(node.data)) &&
    (sizeOf(element) >= 1.35 * sizeOf(document.body ?? element) ||
      (tops.length && /\b(title|name)\b/.test(markWords(element))));
  const styled = top === Infinity ? elements.filter(isTitleLike) : [];
  return [
    ...real.map((one) => describe(one, levelOf(one))),
    ...styled.map((one) => describe(one, 1000 - Math.round(sizeOf(one)))),
  ].slice(0, 500);
};
