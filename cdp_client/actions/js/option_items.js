// The items of a list that has no ARIA options to see: links, buttons, rows, or plain blocks.

import {
  childElementsOf, childrenOf, closest, dom, isBlockLevel, isShown, isText, isWithin, lineage,
  squash, withRoles,
} from "../../tab/js/dom.js";
import { isDisabled } from "../../tab/js/element_state.js";
import { isVisible } from "../../tab/js/geometry.js";
import { isTicked } from "../../snapshots/js/ticks.js";

const PRESSABLE = `a[href],button,label,${withRoles("link button")}`;
const ROW = "tr,[role=row]";
const HEADER = "thead,[role=columnheader],[role=heading],h1,h2,h3,h4,h5,h6";
const STATES = ["aria-selected", "aria-checked", "aria-pressed", "aria-current"];
const MARKED = `${PRESSABLE},${ROW},li,${STATES.map((name) => `[${name}]`)}`;

const textIn = (element) => squash(dom(element).innerText);
/** @param {Element} element */
export const firstLineOf = (element) => squash(dom(element).innerText?.trim().split("\n")[0]);
const cursorOf = (element) => getComputedStyle(element).cursor;

/**
 * A list of no size, which tells screen readers of items that are drawn beside it.
 * @param {Element} list
 */
export const isStandIn = (list) =>
  dom(list).offsetWidth <= 1 &&
  dom(list).offsetHeight <= 1 &&
  isShown(list) &&
  getComputedStyle(list).overflow !== "visible";

const namesIn = (standIn) =>
  [...dom(standIn).querySelectorAll("[role=option]")].map((node) => ({
    label: squash(dom(node).ariaLabel ?? dom(node).textContent),
    value: dom(node).ariaLabel ? squash(dom(node).textContent) : null,
    selected: dom(node).ariaSelected === "true",
  }));

/**
 * Where a list's items are drawn.
 * @param {Element} list
 * @param {Element} control
 * @returns {Element[]}
 */
export function drawnParts(list, control) {
  if (!isStandIn(list)) return [list];
  const names = namesIn(list);
  for (const inner of lineage(list).slice(0, -2).slice(0, 3)) {
    const around = lineage(inner)[1];
    const beside = childElementsOf(around).filter(
      (one) => one !== inner && !isWithin(control, one) && isShown(one) && textIn(one),
    );
    // Outside a popup of its own, only the options' words tell their items from the page.
    if (isWithin(control, around))
      return beside.filter((one) => names.some(({ label }) => textIn(one).includes(label)));
    if (beside.length) return beside;
  }
  return [];
}

const withText = (elements) =>
  elements.filter((one) => isShown(one) && textIn(one) && !isStandIn(one));

// The innermost blocks of text. Inline parts stay together, as they may only mark what was typed.
function linesOf(element) {
  const inner = withText(childElementsOf(element));
  const hasOwnText = childrenOf(element).some((node) => isText(node) && node.data.trim());
  const isSplit = inner.length && !hasOwnText && (inner.length === 1 || inner.every(isBlockLevel));
  return isSplit ? inner.flatMap(linesOf) : [element];
}

function isItem(element) {
  if (dom(element).querySelector(`li,${ROW}`)) return false;
  const cursor = cursorOf(element);
  const invites = /pointer|not-allowed/.test(cursor) && cursor !== cursorOf(lineage(element)[1]);
  return invites || dom(element).matches(`${MARKED},[onclick]`);
}

const isHeader = (element) =>
  dom(element).matches(HEADER) ||
  (dom(element).matches(ROW) && childElementsOf(element).every((cell) => dom(cell).matches(`th,${HEADER}`)));

const itemsAmong = (elements) =>
  withText(elements)
    .filter((one) => !isHeader(one))
    .flatMap((one) => (isItem(one) ? [one] : itemsAmong(childElementsOf(one))));

// What takes the click: a link that holds all of the words, rather than the space around it.
const pressedIn = (element) =>
  [...dom(element).querySelectorAll(PRESSABLE)].find((one) => textIn(one) === textIn(element)) ??
  element;

function describeItem(item, names) {
  const isRow = dom(item).matches(ROW);
  const parts = (isRow ? withText(childElementsOf(item)) : [item])
    .flatMap(linesOf)
    .map((line) => ({ node: pressedIn(line), label: textIn(line) }));
  const node = (isRow && parts[0]?.node) || pressedIn(item);
  const label = isRow
    ? parts.map((part) => part.label).join(" ")
    : squash(dom(item).ariaLabel) || textIn(item);
  const named = names.find((name) => [label, parts[0]?.label].includes(name.label));
  const states = [item, node].flatMap((one) => STATES.map((name) => dom(one).getAttribute(name)));
  const box = dom(item).querySelector("input:is([type=checkbox],[type=radio])");
  const hasTick = !!box?.checked || isTicked(node);
  return {
    node,
    label,
    value: dom(item).getAttribute("data-value") ?? named?.value ?? null,
    heading: isRow ? "" : firstLineOf(item),
    parts: parts.filter((part) => part.label !== label),
    selected: hasTick || !!named?.selected || states.some((state) => state && state !== "false"),
    hasTick,
    disabled: isDisabled(node) || cursorOf(item) === "not-allowed",
    hasRole: false,
    hasState: hasTick || !!named || !!box || states.some(Boolean),
  };
}

/**
 * @param {Element} list
 * @param {Element} control
 */
export function itemsOf(list, control) {
  let parts = drawnParts(list, control);
  if (parts[0] === list) parts = childElementsOf(list);
  parts = withText(parts).filter((part) => !isWithin(control, part));
  let items = itemsAmong(parts);
  // One block that takes the clicks for all that is in it.
  const isHolder = items.length === 1 && !dom(items[0]).matches(MARKED);
  if (isHolder && linesOf(items[0])[0] !== items[0]) {
    parts = withText(childElementsOf(items[0]));
    items = itemsAmong(parts);
  }
  // Nothing may mark the items, or only a button below them.
  const lines = items.every((item) => dom(item).matches(PRESSABLE))
    ? parts.flatMap(linesOf).filter((line) => !closest(line, HEADER))
    : [];
  const others = lines.filter((line) => !items.some((one) => isWithin(line, one) || isWithin(one, line)));
  // A line by itself may as well say "No results", and one among links may head them.
  const isDoubtful = !isHolder && (items.length > 0 || others.length === 1);
  const names = isStandIn(list) ? namesIn(list) : [];
  return [
    ...items.filter(isVisible).map((item) => describeItem(item, names)),
    ...others.filter(isVisible).map((line) => ({ ...describeItem(line, names), isDoubtful })),
  ];
}
