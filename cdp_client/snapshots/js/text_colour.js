// Text that is laid out, yet cannot be read: it has no size, no colour, or that of its background.

import {
  childrenOf, descendants, dom, isElement, isShown, isSwitchedOff, isText, lineage, parentOf,
} from "../../tab/js/dom.js";
import { styleOf } from "../../tab/js/once_per_walk.js";
import { overlaps, rectOfNode } from "../../tab/js/geometry.js";
import { remembered } from "./remembered.js";

// Opacity, from 0 to 1, and the difference in a channel, from 0 to 255, that no eye makes out.
export const FAINTEST = 0.04;
const CLOSEST = 6;
// In pixels.
const SMALLEST_FONT = 2;
const WHITE = "rgb(255, 255, 255)";
const PICTURE = "img,svg,canvas,video,iframe,object,embed";

export const alphaOf = remembered(
  (/** @type {string} */ colour) => +(colour.match(/(?:^rgba.*,|\/) ([\d.]+)\)$/)?.[1] ?? 1),
);

const channelsOf = remembered((colour) =>
  colour.startsWith("rgb") ? colour.match(/[\d.]+/g).map(Number) : [],
);

function areAlike(one, other) {
  const [mine, theirs] = [channelsOf(one), channelsOf(other)];
  return one === other || [0, 1, 2].every((at) => Math.abs(mine[at] - theirs[at]) <= CLOSEST);
}

// A frame lets its parent show through, and a dark scheme has a colour of the browser's choosing.
function pageGround() {
  const top = document.documentElement;
  const scheme = document.querySelector("meta[name=color-scheme]")?.getAttribute("content");
  const mayBeDark = /dark/.test(getComputedStyle(top).colorScheme + scheme);
  return { owner: top, colour: window === window.top && !mayBeDark ? WHITE : "" };
}

// The nearest ancestor that has a background colour.
const groundOf = remembered((element) => {
  if (!element) return pageGround();
  const colour = styleOf(element).backgroundColor;
  return alphaOf(colour) ? { owner: element, colour } : groundOf(parentOf(element));
});

/** @param {CSSStyleDeclaration} style */
export const hasSizeAndColour = (style, colour = style.webkitTextFillColor) =>
  parseFloat(style.fontSize) >= SMALLEST_FONT && alphaOf(colour) >= FAINTEST;

/**
 * The quick half of `isUnreadable`, which depends on styles alone.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function mayBeUnreadable(element, style) {
  if (!(element instanceof HTMLElement)) return false;
  const [colour, ground] = [style.webkitTextFillColor, groundOf(element).colour];
  if (!hasSizeAndColour(style, colour)) return true;
  return areAlike(colour, ground) && alphaOf(ground) === 1;
}

const boxesIn = remembered((owner) =>
  [...descendants(owner, isSwitchedOff)]
    .filter(isElement)
    .map((element) => ({ element, ...dom(element).getBoundingClientRect().toJSON() })),
);

// The elements that share some of these boxes' place, in front of them or behind.
const elementsAcross = (boxes, owner) =>
  boxesIn(owner)
    .filter((other) => boxes.some((box) => overlaps(other, box)))
    .map((other) => other.element)
    .filter(isShown);

function spillsOutOf(owner, boxes) {
  if (owner === document.body || owner === document.documentElement) return false;
  const { left, right, top, bottom } = rectOfNode(owner);
  const isOutside = (box) =>
    box.left < left - 4 || box.right > right + 4 || box.top < top - 4 || box.bottom > bottom + 4;
  return getComputedStyle(owner).overflow === "visible" && boxes.some(isOutside);
}

const paintsOtherThan = (colour, style) =>
  style.backgroundImage !== "none" ||
  style.borderImageSource !== "none" ||
  style.boxShadow.includes("inset") ||
  style.backdropFilter !== "none" ||
  parseFloat(style.borderTopWidth) + parseFloat(style.borderBottomWidth) > 16 ||
  (alphaOf(style.backgroundColor) > 0 && !areAlike(style.backgroundColor, colour));

const givesContrast = (element, colour) =>
  dom(element).matches(PICTURE) ||
  paintsOtherThan(colour, getComputedStyle(element)) ||
  ["::before", "::after"]
    .map((pseudo) => getComputedStyle(element, pseudo))
    .some((style) => style.content !== "none" && paintsOtherThan(colour, style));

/**
 * Whether the text directly in this element surely cannot be read.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isUnreadable(element, style) {
  if (!mayBeUnreadable(element, style)) return false;
  if (parseFloat(style.fontSize) < SMALLEST_FONT) return true;
  if (style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth)) return false;
  const [colour, line] = [style.webkitTextFillColor, lineage(element)];
  const { owner } = groundOf(element);
  const boxes = childrenOf(element).filter(isText).map((text) => rectOfNode(text).toJSON());
  if (!boxes.some((box) => box.width)) return false;
  const styles = line.map((up) => getComputedStyle(up));
  if (styles.some(({ backgroundClip }) => backgroundClip.includes("text"))) return false;
  if (alphaOf(colour) < FAINTEST) {
    // A document viewer lays the words over their picture, so that they can be selected.
    const isLaidOver = styles.slice(0, 3).some(({ position }) => position === "absolute");
    return !isLaidOver || !elementsAcross(boxes, owner).some((one) => dom(one).matches(PICTURE));
  }
  const depth = line.indexOf(owner);
  const isRecoloured = ({ filter, mixBlendMode }) => filter !== "none" || mixBlendMode !== "normal";
  if (styles.slice(0, depth).some(isRecoloured) || spillsOutOf(owner, boxes)) return false;
  const behind = [...line.slice(0, depth + 1), ...elementsAcross(boxes, owner)];
  return !behind.some((one) => givesContrast(one, colour));
}
