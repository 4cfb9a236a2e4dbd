// The options of native selects and of ARIA comboboxes, listboxes, menus and radio groups.

import {
  childrenOf, closest, descendants, dom, isElement, isRendered, isShown, isSwitchedOff, isText,
  isWithin, lineage, queryAll, referencedBy, squash, take, withRoles,
} from "../../tab/js/dom.js";
import { focusedElement, isDisabled } from "../../tab/js/element_state.js";
import { hasArea, isVisible, surfaceOf } from "../../tab/js/geometry.js";
import { isSecret } from "../../tab/js/secrets.js";
import { kindOf } from "../../snapshots/js/field_value.js";
import { iconWordsOf } from "../../snapshots/js/icon_hints.js";
import { roughName } from "../../snapshots/js/signature.js";
import { isTicked } from "../../snapshots/js/ticks.js";
import { INNER_FIELD } from "../../elements/js/field_state.js";
import { announceChange } from "./fields.js";
import { drawnParts, firstLineOf, isStandIn, itemsOf } from "./option_items.js";

const OPTION = `option,input[type=radio],${withRoles("option radio menuitem menuitemradio menuitemcheckbox tab treeitem")}`;
const OPTION_LIST = withRoles("listbox menu tree");

// The lists that were showing before a combobox was opened, and so are not its own.
let bystanders = new Set();
let focusedBefore = null;
// The control's ancestors, for when the page takes it away.
let around = [];

const shownLists = () =>
  queryAll(document, `${OPTION_LIST},[role=grid]`).filter((list) => isVisible(list) || isStandIn(list));
const comboboxOf = (element) => closest(element, "[role=combobox]") ?? element;
const isOptionList = (element) =>
  dom(element).matches(`select,${OPTION_LIST},${withRoles("radiogroup tablist")}`);

// A component may keep its role in its internals, where only its tag gives it away.
const isOption = (node) =>
  isElement(node) && (dom(node).matches(OPTION) || /-option$/.test(dom(node).localName));

function listsOf(element) {
  if (isOptionList(element)) return [element];
  const box = comboboxOf(element);
  const ids = [element, box].flatMap((owner) =>
    ["aria-controls", "aria-owns"].flatMap((name) => referencedBy(owner, name)),
  );
  const named = [...new Set([...ids, ...(dom(box).ariaControlsElements ?? [])])];
  if (named.length) return named;
  const holder = dom(box).getRootNode().host ?? box;
  if (take(descendants(holder), 500).some(isOption)) return [holder];
  const mayBeGrid = dom(box).ariaHasPopup === "grid";
  return shownLists().filter(
    (list) => !bystanders.has(list) && (mayBeGrid || dom(list).matches(OPTION_LIST)),
  );
}

// A popup's wrapper may be named in place of the stand-in that it holds.
const innerListsOf = (element) =>
  listsOf(element).map((list) => [...dom(list).querySelectorAll(OPTION_LIST)].find(isStandIn) ?? list);

/** @param {Element} element */
export const drawnLists = (element) =>
  innerListsOf(element).flatMap((list) => drawnParts(list, element));

// Whether it holds other options that are not drawn, as its state or an arrow at its end says.
function isClosedBranch(node) {
  if (dom(node).ariaExpanded) return dom(node).ariaExpanded === "false";
  if (!dom(node).matches("[role^=menuitem]")) return false;
  const icons = [...dom(node).querySelectorAll(":scope > :last-child, :scope > :last-child *")];
  return (
    dom(node).matches("[aria-haspopup]:not([aria-haspopup=false])") ||
    icons.some((icon) => /^((arrow|chevron|caret|angle) )?right$/.test(iconWordsOf(icon).join(" ")))
  );
}

function describeOption(node) {
  const isNative = dom(node).localName === "option";
  const flagged = ["aria-selected", "aria-checked"].some(
    (name) => dom(node).getAttribute(name) === "true",
  );
  const hasTick = !isNative && !dom(node).hasAttribute("aria-selected") && isTicked(node);
  return {
    node,
    label: isNative
      ? squash(dom(node).label)
      : squash(dom(node).ariaLabel ?? dom(node).innerText) || roughName(node),
    value: isNative
      ? dom(node).value
      : (dom(node).getAttribute("data-value") ?? dom(node).getAttribute("value")),
    heading: isNative ? "" : firstLineOf(node),
    selected: dom(node).selected === true || dom(node).checked === true || flagged || hasTick,
    hasTick,
    isBranch: !isNative && isClosedBranch(node),
    disabled: isDisabled(node) || (isNative && isSwitchedOff(node) && !dom(node).selected),
  };
}

/** @param {Element} element */
export const optionsOf = (element) => {
  if (dom(element).localName === "select") return [...dom(element).options].map(describeOption);
  const lists = innerListsOf(element);
  const all = drawnLists(element).flatMap((list) => [...descendants(list)].filter(isOption));
  const outermost = all.filter(
    (node) => dom(node).matches("[role=treeitem]") || !lineage(node).slice(1, 4).some(isOption),
  );
  const shown = [...new Set(outermost)].filter((node) => isVisible(surfaceOf(node)));
  if (shown.length) return shown.map(describeOption);
  // Beside options that are hidden are only headings and the like.
  if (all.length) return [];
  const items = lists.flatMap((list) => itemsOf(list, element));
  return [...new Map(items.map((item) => [item.node, item])).values()];
};

const statedSize = (list) => +dom(list).querySelector("[role=option][aria-setsize]")?.ariaSetSize || 0;

/**
 * How far the options that were seen can be taken for all that there are.
 * @param {Element} element
 */
export const listState = (element) => {
  const lists = innerListsOf(element);
  const isBusy = (one) => closest(one, "[aria-busy=true]") || dom(one).querySelector("[aria-busy=true]");
  const holdsUnread = (list) =>
    isStandIn(list) ? !!dom(list).querySelector(OPTION) : !!dom(list).querySelector("canvas,iframe");
  return {
    exists: lists.length > 0,
    hasStandIn: lists.some(isStandIn),
    hasCheckboxes: lists.some((list) => dom(list).querySelector("[role=checkbox],[type=checkbox]")),
    isBusy: [element, ...lists].some(isBusy),
    isUnread: lists.some(holdsUnread) && !optionsOf(element).length,
    size: Math.max(0, ...lists.map(statedSize)),
  };
};

// A dropdown may have the list's role itself, and hide its options until it is clicked.
const isClosedList = (element) =>
  dom(element).matches(`:is(${withRoles("listbox menu")})[tabindex]`) &&
  getComputedStyle(element).cursor === "pointer" &&
  !!dom(element).querySelector(OPTION) &&
  !optionsOf(element).length;

/** @param {Element} element */
export const isListHidden = (element) => {
  const lists = drawnLists(element);
  return lists.length > 0 && !lists.some(isShown) && !optionsOf(element).length;
};

/** @param {Element} element */
export const isOpen = (element) => {
  const expanded = dom(comboboxOf(element)).ariaExpanded ?? dom(element).ariaExpanded;
  if (isOptionList(element) ? !isClosedList(element) : expanded === "true") return true;
  bystanders = new Set(shownLists());
  focusedBefore = focusedElement();
  return expanded === null && optionsOf(element).some((option) => !option["isDoubtful"]);
};

/** @param {Element} element */
export const takesSeveral = (element) =>
  listsOf(element).some((list) =>
    [list, ...dom(list).querySelectorAll(OPTION_LIST)].some(
      (one) => dom(one).ariaMultiSelectable === "true",
    ),
  );

/**
 * The search field that an open popup gave the focus to.
 * @param {Element} element
 */
export const searchField = (element) => {
  const active = focusedElement();
  const isNew = active && active !== element && active !== focusedBefore;
  return isNew && kindOf(active) === "text" && !dom(active).readOnly ? active : null;
};

/** @param {Element} element */
export const isList = (element) => isOptionList(element) && !isClosedList(element);

export const isFocusLost = () => (focusedElement() ?? document.body) === document.body;

/**
 * The combobox that this is the box around, with no other field in it.
 * @param {Element} element
 */
export const comboboxIn = (element) => {
  const inner = [...descendants(element, (one) => !isRendered(one))];
  const fields = inner.filter((node) => isElement(node) && dom(node).matches(INNER_FIELD));
  return fields.length === 1 && dom(fields[0]).matches("[role=combobox]") ? fields[0] : null;
};

/** @param {HTMLOptionElement} option */
export const selectOf = (option) => dom(option).closest("select");

/**
 * @param {HTMLSelectElement} select
 * @param {HTMLOptionElement[]} chosen
 */
export const choose = (select, chosen) => {
  const before = [...select.selectedOptions];
  if (before.length === chosen.length && before.every((option) => chosen.includes(option))) return;
  if (select.multiple)
    for (const option of select.options) option.selected = chosen.includes(option);
  else select.selectedIndex = chosen[0]?.index ?? -1;
  announceChange(select);
};

/**
 * What a closed combobox shows as its choice: its value, or text in the box drawn around it.
 * @param {Element} element
 */
export const shownChoice = (element) => {
  const lists = drawnLists(element).filter((list) => !isWithin(element, list));
  const isList = (inner) =>
    lists.includes(inner) ||
    dom(inner).matches(`${OPTION_LIST},[role=log],label`) ||
    (dom(inner).matches("[aria-live]") && !isOptionList(element)) ||
    isOption(inner) ||
    !isRendered(inner);
  const isOtherField = (node) =>
    isElement(node) &&
    node !== element &&
    !isWithin(element, node) &&
    dom(node).matches(INNER_FIELD) &&
    !dom(node).matches(OPTION_LIST) &&
    hasArea(node);
  let box = element;
  if (dom(element).matches("input") && !dom(element).value) {
    for (const up of lineage(element).slice(1, 5)) {
      if (up === document.body || take(descendants(up), 300).some(isOtherField)) break;
      box = up;
    }
  }
  const hasBorder = (up) => getComputedStyle(up).borderBottomWidth !== "0px";
  const bordered = lineage(element).find((up) => up === box || hasBorder(up));
  // A sentence outside the box's border explains the field, and may well name an option.
  const isHelp = (inner) =>
    bordered !== element &&
    !isWithin(inner, bordered) &&
    !isWithin(bordered, inner) &&
    childrenOf(inner).some((node) => isText(node) && squash(node.data).length > 60);
  const parts = [""];
  for (const node of [box, ...take(descendants(box, (one) => isList(one) || isHelp(one)), 300)]) {
    if (isText(node) && dom(node).previousSibling && isText(dom(node).previousSibling))
      parts.push(parts.pop() + node.data);
    else if (isText(node)) parts.push(node.data);
    else if (dom(node).localName === "input" && !isSecret(node)) parts.push(dom(node).value);
  }
  return [...new Set(parts.map(squash))]
    .filter((part) => /[\p{L}\p{N}]/u.test(part) || parts.length < 3)
    .filter(Boolean);
};

/** @param {Element} element */
export const notePlace = (element) => void (around = lineage(element).slice(1, -2));

// What shows where the control was.
export const shownInPlace = () => {
  const place = around.find((up) => dom(up).isConnected && isRendered(up));
  return squash(dom(place)?.innerText).slice(0, 1000);
};

/**
 * How often the page shows the text outside the control's list.
 * @param {Element} element
 * @param {string} text
 */
export const timesShown = (element, text) => {
  const timesIn = (root) => (isRendered(root) ? squash(dom(root).innerText).split(text).length - 1 : 0);
  return drawnLists(element).reduce((times, list) => times - timesIn(list), timesIn(document.body));
};

/**
 * What a person presses to open it, when the input itself is a sliver or cannot be seen.
 * @param {Element} element
 */
export const openerOf = (element) =>
  lineage(element).find((up) => {
    const { opacity, pointerEvents } = getComputedStyle(up);
    return dom(up).getBoundingClientRect().width > 8 && opacity !== "0" && pointerEvents !== "none";
  }) ?? element;
