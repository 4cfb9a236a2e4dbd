// The options of native selects and of ARIA comboboxes, listboxes, menus and radio groups.

import {
  closest, descendants, dom, isElement, isRendered, isSwitchedOff, isText, isWithin, lineage,
  queryAll, referencedBy, squash, take, withRoles,
} from "../../tab/js/dom.js";
import { focusedElement, isDisabled, scrolls } from "../../tab/js/element_state.js";
import { hasArea, isVisible, surfaceOf } from "../../tab/js/geometry.js";
import { isSecret } from "../../tab/js/secrets.js";
import { nextFrame } from "../../tab/js/timers.js";
import { kindOf } from "../../snapshots/js/field_value.js";
import { roughName } from "../../snapshots/js/signature.js";
import { INNER_FIELD } from "../../elements/js/field_state.js";
import { announceChange } from "./fields.js";

const OPTION = `option,input[type=radio],${withRoles("option radio menuitem menuitemradio menuitemcheckbox tab treeitem")}`;
const OPTION_LIST = withRoles("listbox menu tree");

// The lists that were showing before a combobox was opened, and so are not its own.
let bystanders = new Set();
let focusedBefore = null;

const shownLists = () => queryAll(document, OPTION_LIST).filter(isVisible);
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
  return shownLists().filter((list) => !bystanders.has(list));
}

function describeOption(node) {
  const isNative = dom(node).localName === "option";
  const flagged = ["aria-selected", "aria-checked"].some(
    (name) => dom(node).getAttribute(name) === "true",
  );
  return {
    node,
    label: isNative
      ? squash(dom(node).label)
      : squash(dom(node).ariaLabel ?? dom(node).innerText) || roughName(node),
    value: isNative
      ? dom(node).value
      : (dom(node).getAttribute("data-value") ?? dom(node).getAttribute("value")),
    heading: isNative ? "" : squash(dom(node).innerText?.trim().split("\n")[0]),
    selected: dom(node).selected === true || dom(node).checked === true || flagged,
    disabled: isDisabled(node) || (isNative && isSwitchedOff(node) && !dom(node).selected),
  };
}

/** @param {Element} element */
export const optionsOf = (element) => {
  if (dom(element).localName === "select") return [...dom(element).options].map(describeOption);
  const all = listsOf(element).flatMap((list) => [...descendants(list)].filter(isOption));
  const outermost = all.filter(
    (node) => dom(node).matches("[role=treeitem]") || !lineage(node).slice(1, 4).some(isOption),
  );
  return [...new Set(outermost)].filter((node) => isVisible(surfaceOf(node))).map(describeOption);
};

/** @param {Element} element */
export const isOpen = (element) => {
  const expanded = dom(comboboxOf(element)).ariaExpanded ?? dom(element).ariaExpanded;
  if (isOptionList(element) || expanded === "true") return true;
  bystanders = new Set(shownLists());
  focusedBefore = focusedElement();
  return expanded === null && optionsOf(element).length > 0;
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

export const isList = isOptionList;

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
 * A long list may hold only the rows in view. False at its end.
 * @param {Element} element
 * @param {boolean} toStart
 */
export const scrollOptions = async (element, toStart) => {
  const options = optionsOf(element);
  const [first] = options;
  const scroller = lineage(first?.node)
    .slice(0, -2)
    .find((up) => scrolls(up, getComputedStyle(up)));
  if (!scroller) return false;
  const before = dom(scroller).scrollTop;
  // Skip the rows that are drawn already.
  const drawn =
    dom(options.at(-1).node).getBoundingClientRect().top -
    dom(scroller).getBoundingClientRect().top;
  dom(scroller).scrollTo({
    top: toStart ? 0 : before + Math.max(drawn, dom(scroller).clientHeight * 0.9),
    behavior: "instant",
  });
  await nextFrame();
  await nextFrame();
  return toStart || dom(scroller).scrollTop !== before;
};

/**
 * What a closed combobox shows as its choice: its value, or text in the box drawn around it.
 * @param {Element} element
 */
export const shownChoice = (element) => {
  const isList = (inner) =>
    dom(inner).matches(`${OPTION_LIST},[aria-live],[role=log],label`) ||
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
  const parts = [""];
  for (const node of [box, ...take(descendants(box, isList), 300)]) {
    if (isText(node) && dom(node).previousSibling && isText(dom(node).previousSibling))
      parts.push(parts.pop() + node.data);
    else if (isText(node)) parts.push(node.data);
    else if (dom(node).localName === "input" && !isSecret(node)) parts.push(dom(node).value);
  }
  return [...new Set(parts.map(squash))]
    .filter((part) => /[\p{L}\p{N}]/u.test(part) || parts.length < 3)
    .filter(Boolean);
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
