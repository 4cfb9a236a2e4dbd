// A tree's row is pressed on its label: the rest of a wide row may take no clicks.

import {
  CONTROL, descendants, dom, isShown, isSwitchedOff, isText, isWithin, parentOf, take,
} from "../../tab/js/dom.js";
import { rectOfNode } from "../../tab/js/geometry.js";

const ICON_FONT = /^[^,]*(icon|symbol)/i;

const isApart = (element) =>
  isSwitchedOff(element) ||
  dom(element).matches(`[aria-hidden=true],[role=group],label,:is(${CONTROL}):not(a)`);

const isWords = (node) =>
  isText(node) &&
  /[\p{L}\p{N}]/u.test(node.data) &&
  isShown(parentOf(node)) &&
  dom(parentOf(node)).getBoundingClientRect().width !== 1 &&
  !ICON_FONT.test(getComputedStyle(parentOf(node)).fontFamily);

const labelOf = (element) =>
  dom(element).role === "treeitem" ? take(descendants(element, isApart), 40).find(isWords) : null;

/**
 * Where a tree's row has its label; null for any other element.
 * @param {Element} element
 * @returns {DOMRect | null}
 */
export function labelBoxOf(element) {
  const label = labelOf(element);
  if (!label) return null;
  const [words, row] = [rectOfNode(label), dom(element).getBoundingClientRect()];
  // A long label is cut off at the row's edge.
  const [left, right] = [Math.max(words.left, row.left), Math.min(words.right, row.right)];
  return right > left && words.height ? new DOMRect(left, words.top, right - left, words.height) : null;
}

/**
 * @param {Element} inner
 * @param {Element} element
 */
export const holdsLabelOf = (inner, element) => isWithin(labelOf(element), inner);
