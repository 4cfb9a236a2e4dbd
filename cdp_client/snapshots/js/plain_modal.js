// A modal that has no role, known by its backdrop.

import {
  CONTROL, childElementsOf, dom, elementAt, holdsAtMost, isShown, isWithin, lineage, parentOf,
} from "../../tab/js/dom.js";
import { overlaps } from "../../tab/js/geometry.js";
import { everyMatch } from "../../tab/js/shadow_roots.js";
import { SHOWN, hidingAround } from "./hiding.js";
import { alphaOf } from "./text_colour.js";
import { DIALOG, isModal } from "./usable.js";

// In elements: more than this on an opaque layer is the page itself.
const LARGEST_NOTICE = 80;
const MOST_WITNESSES = 300;
const MOST_WRAPPERS = 3;
const HAS_OWN_ROLE = `${CONTROL},${DIALOG},iframe,img,nav,[role=menu]`;

const boxOf = (element) => dom(element).getBoundingClientRect();
const isOnScreen = (box) => overlaps(box, new DOMRect(0, 0, innerWidth, innerHeight));
const isUnhidden = (element) => hidingAround(element) === SHOWN;
const isFixed = (element) => getComputedStyle(element).position === "fixed";

function isBackdrop(element) {
  const { width, height } = boxOf(element);
  if (width < innerWidth * 0.9 || height < innerHeight * 0.9) return false;
  const style = getComputedStyle(element);
  if (!/fixed|absolute/.test(style.position) || !isUnhidden(element)) return false;
  const before = getComputedStyle(element, "::before");
  const colour = before.content === "none" || alphaOf(style.backgroundColor) ? style : before;
  const alpha = alphaOf(colour.backgroundColor) * +style.opacity;
  if (alpha < 1) return alpha > 0 || style.backdropFilter !== "none";
  const isNotice = holdsAtMost(element, LARGEST_NOTICE) && !dom(element).querySelector("main,nav");
  return isFixed(element) && isNotice;
}

// What takes the pointer in the middle of the part of it that is on screen.
function elementOver(element) {
  const box = boxOf(element);
  if (box.width < 3 || box.height < 3 || !isOnScreen(box)) return null;
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  return elementAt(x, (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2);
}

const hasContent = (element) =>
  !!dom(element).innerText?.trim() || !!dom(element).querySelector(`${CONTROL},iframe`);

// The boxes in front of the backdrop: the modal, and perhaps a toast or a list that it has opened.
function layersOver(backdrop) {
  const line = lineage(backdrop);
  const search = (element, depth) => {
    if (line.includes(element) || !dom(element).checkVisibility()) return [];
    if (isWithin(elementOver(element), element)) return hasContent(element) ? [element] : [];
    const children = depth < MOST_WRAPPERS ? childElementsOf(element) : [];
    return children.length > 20 ? [] : children.flatMap((child) => search(child, depth + 1));
  };
  const beside = line.slice(1).flatMap((up) => childElementsOf(up).slice(-MOST_WITNESSES));
  return beside.flatMap((one) => search(one, 0));
}

// A tinted picture behind a headline covers nothing that a person would read or use.
function coversSomething(backdrop, layers) {
  const isInFront = (node) => [backdrop, ...layers].some((layer) => isWithin(node, layer));
  const hasOwnText = (one) => !dom(one).firstElementChild && !!dom(one).textContent.trim();
  let left = MOST_WITNESSES;
  for (const one of everyMatch("body *,:host *")) {
    if (!(hasOwnText(one) || dom(one).matches(`${CONTROL},p`))) continue;
    if (!isOnScreen(boxOf(one)) || isInFront(one)) continue;
    if (isShown(one) && isInFront(elementOver(one)) && isUnhidden(one)) return true;
    if (!left--) break;
  }
  return false;
}

/**
 * The modal, and after it whatever else its backdrop leaves clear. Empty if there is none.
 * @returns {Element[]}
 */
export function plainModalLayers() {
  const [x, y] = [innerWidth / 2, innerHeight / 2];
  const inner = lineage(elementAt(x, y));
  const beside = inner.slice(0, -2).flatMap((up) => dom(up).previousElementSibling ?? []);
  const stack = document.elementsFromPoint(x, y);
  const isInShadow = (one) => dom(one).getRootNode() !== document;
  const backdrop = [...[...inner, ...beside].filter(isInShadow), ...stack].find(isBackdrop);
  if (!backdrop || everyMatch(DIALOG).some((one) => isModal(one) && isUnhidden(one))) return [];
  const isAround = hasContent(backdrop);
  const layers = layersOver(backdrop);
  const distance = (layer) => {
    const { left, right, top, bottom } = boxOf(layer);
    return Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
  };
  const [only, ...others] = childElementsOf(backdrop);
  const words = (element) => dom(element).innerText?.trim();
  const isWrapper =
    dom(only)?.localName === "div" && !others.length && words(only) === words(backdrop);
  const nearest = layers.toSorted((one, other) => distance(one) - distance(other))[0];
  const modal = !isAround ? nearest : isWrapper ? only : backdrop;
  if (!modal || dom(modal).matches(HAS_OWN_ROLE) || dom(modal).querySelector(DIALOG)) return [];
  // One that scrolls away with a section of the page is a part of that section.
  const staysPut = [...lineage(modal), ...lineage(backdrop)].some(isFixed);
  if (!staysPut && parentOf(backdrop) !== document.body) return [];
  return coversSomething(backdrop, layers) ? [modal, ...layers.filter((one) => one !== modal)] : [];
}
