// Whether an item of a menu or tree is open, what hangs from it, and what opens or blocks it.

import {
  CONTROL, closest, descendants, dom, elementAt, isElement, isText, isWithin, lineage, queryAll,
  referencedBy, take,
} from "../../tab/js/dom.js";
import { focusedElement } from "../../tab/js/element_state.js";
import { hasArea, isVisible } from "../../tab/js/geometry.js";

export const SUBMENU = "ul,ol,[role=menu],[role=group]";
const EXPANDER_WORDS = /switcher|toggle|expand|collaps|twist|caret|chevron|arrow|disclos/i;

const hasWords = (node) => /[\p{L}\p{N}]/u.test(dom(node).textContent);

const follows = (one, other) =>
  !!(dom(other).compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING);

/**
 * The element that says whether this item is open: itself, its row, or an arrow beside it.
 * @param {Element} item
 */
export function stateHolderOf(item) {
  const near = lineage(item).slice(0, 4);
  const end = near.findIndex((up) => dom(up).matches(`${SUBMENU},nav,[role=menubar],[role=tree]`));
  const isRow = (up) => up === item || dom(up).matches("li,[role=treeitem],[role=menuitem]");
  const rows = near.slice(0, end < 0 ? undefined : end).filter(isRow);
  const arrows = [dom(item).nextElementSibling, dom(item).previousElementSibling].filter(
    (beside) => beside && !hasWords(beside) && isOnlyLabelBeside(beside, item),
  );
  return [...rows, ...arrows].find((one) => dom(one).hasAttribute("aria-expanded")) ?? item;
}

// In a toolbar, the icon next to a button opens a menu of its own.
const isOnlyLabelBeside = (arrow, item) =>
  hasWords(item) &&
  !dom(item).matches("button,[role=button]") &&
  [...dom(dom(item).parentNode).children].every(
    (other) => other === item || other === arrow || !dom(other).matches(CONTROL),
  );

/** @param {Element} item */
export const treeRowOf = (item) => closest(item, "[role=treeitem]");

// The wordless parts of a tree's row that stand before its label, outermost first.
function iconsBeforeLabel(row) {
  const icons = [];
  for (const node of take(descendants(row), 40)) {
    if (isText(node) && hasWords(node)) break;
    if (!isElement(node) || hasWords(node) || !hasArea(node) || !isVisible(node)) continue;
    const isTickBox = (one) => dom(one).matches("input,label,[role=checkbox],[class*=check i]");
    const isInTickBox = lineage(node).some((up) => !hasWords(up) && isTickBox(up));
    if (!isInTickBox && getComputedStyle(node).pointerEvents !== "none") icons.push(node);
  }
  return icons;
}

/**
 * What opens a tree's row: an icon that is named so, and failing that one that may.
 * @param {Element} row
 */
export function expandersOf(row) {
  const icons = iconsBeforeLabel(row);
  const names = (icon) =>
    ["class", "aria-label", "title", "data-icon"].map((name) => dom(icon).getAttribute(name));
  const isNamed = (icon) => EXPANDER_WORDS.test(names(icon).join());
  const isPicture = (icon) => dom(icon).matches("svg,i,img") && closest(icon, CONTROL) === row;
  return { expander: icons.find(isNamed) ?? null, icon: icons.find(isPicture) ?? null };
}

/**
 * What to press for a row's label: its words, as the rest of the row may take no clicks.
 * @param {Element} item
 * @param {Element} words
 */
export function labelToPress(item, words) {
  if (item !== treeRowOf(item) || !hasWords(words) || !hasArea(words)) return item;
  const { x, y, width, height } = dom(words).getBoundingClientRect();
  const hit = elementAt(x + width / 2, y + height / 2);
  const isUnderRow = isWithin(hit, item) && !isWithin(hit, words);
  return isUnderRow || getComputedStyle(words).pointerEvents === "none" ? item : words;
}

// A flat tree tells a row's depth by aria-level, or only by indenting its label.
function depthOf(row) {
  if (dom(row).ariaLevel) return +dom(row).ariaLevel;
  const label = take(descendants(row), 40).find((node) => isText(node) && hasWords(node));
  const range = new Range();
  range.selectNodeContents(label ?? row);
  const { left, right } = range.getBoundingClientRect();
  return Math.round((getComputedStyle(row).direction === "rtl" ? -right : left) / 4);
}

/**
 * Whether `element` hangs from an open item, though nothing in the markup ties the two.
 * @param {Element} holder
 * @param {Element} element
 */
export function hangsFrom(holder, element) {
  if (dom(holder).ariaExpanded !== "true" || !follows(element, holder)) return false;
  if (dom(holder).matches("[role=treeitem]")) {
    const rows = queryAll(closest(holder, "[role=tree]") ?? document, "[role=treeitem]");
    const [from, to] = [rows.indexOf(holder), rows.indexOf(treeRowOf(element))];
    const depth = depthOf(holder);
    return to > from && rows.slice(from + 1, to + 1).every((row) => depthOf(row) > depth);
  }
  const menu = closest(element, "[role=menu]");
  if (!menu || isWithin(holder, menu) || referencedBy(holder, "aria-controls").length) return false;
  const floats = (up) =>
    !isWithin(holder, up) && /absolute|fixed/.test(getComputedStyle(up).position);
  const isAnothers = referencedBy(menu, "aria-labelledby").some((one) => dom(one).matches(CONTROL));
  return dom(holder).hasAttribute("aria-haspopup") && !isAnothers && lineage(menu).some(floats);
}

/**
 * Whether an open menu has the focus and keeps the pointer from this item, so Escape is for it.
 * @param {Element} item
 */
export function isBehindMenu(item) {
  const focused = focusedElement();
  if (!focused || isWithin(item, focused)) return false;
  const menu = closest(focused, "[role=menu]") ?? dom(focused).querySelector("[role=menu]");
  if (!menu || isWithin(item, menu) || !isVisible(menu)) return false;
  const { x, y, width, height } = dom(item).getBoundingClientRect();
  const hit = elementAt(x + width / 2, y + height / 2);
  return !!hit && !isWithin(hit, item);
}

/**
 * Whether keys now go to this item's row.
 * @param {Element} item
 */
export function focusTreeRow(item) {
  const row = treeRowOf(item);
  dom(row)?.focus();
  const focused = focusedElement();
  if (!row || !focused) return false;
  return treeRowOf(focused) === row || referencedBy(focused, "aria-activedescendant")[0] === row;
}

/**
 * One that the page has drawn anew is not known to be closed.
 * @param {Element} item
 */
export const isStillClosed = (item) =>
  dom(item).isConnected && dom(stateHolderOf(item)).ariaExpanded === "false";
