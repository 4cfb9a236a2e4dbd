// Controls that a person sees as such, though the browser gives them another role or none.

import {
  CONTROL, descendants, dom, isElement, isShown, isSwitchedOff, lineage, parentOf, take, textOf,
} from "../../tab/js/dom.js";
import { isDisabled } from "../../tab/js/element_state.js";
import { oncePerStyle } from "../../tab/js/once_per_walk.js";
import { roughName } from "./signature.js";

const ITEM_OF = { menu: "menuitem", menubar: "menuitem", listbox: "option", tree: "treeitem" };
const SUBMENU = "ul,ol,[role=menu],[role=group]";

/**
 * The checkbox or radio button that this label stands in for, because it is hidden itself.
 * @param {Element} label
 * @returns {HTMLInputElement | null}
 */
export function toggleDrawnBy(label) {
  const input = label instanceof HTMLLabelElement && label.control;
  if (!(input instanceof HTMLInputElement) || !/^(checkbox|radio)$/.test(input.type)) return null;
  const hasOwnRole = () =>
    lineage(label).some((up) => dom(up).matches(CONTROL)) ||
    label.querySelector("[role=checkbox],[role=radio],[role=switch]");
  return isShown(input) || hasOwnRole() ? null : input;
}

const roleOf = (element) => dom(element)?.getAttribute("role");

// The browser takes an item's role away if anything but a wrapper is between it and its list.
function isStray(item, role) {
  const isWrapper = (up) =>
    /^(none|presentation|group|treeitem)$/.test(roleOf(up)) ||
    (!roleOf(up) && /^(div|span|slot)$|-/.test(dom(up).localName));
  let list = parentOf(item);
  while (list && isWrapper(list)) list = parentOf(list);
  return ITEM_OF[roleOf(list)] !== role;
}

function impliedItemRole(element) {
  const role = roleOf(element);
  if (role) return /^(option|treeitem)$/.test(role) && isStray(element, role) ? role : null;
  const listRole = roleOf(parentOf(element));
  if (!Object.hasOwn(ITEM_OF, listRole) || dom(element).matches(CONTROL)) return null;
  if (!dom(element).matches("[tabindex],[aria-haspopup],[aria-expanded]")) return null;
  // One that is alone in its list is more likely the scroller around the items.
  const isAlone = dom(parentOf(element)).childElementCount === 1;
  if (isAlone && !dom(element).matches("li,[aria-haspopup],[aria-expanded]")) return null;
  const inside = take(descendants(element, isSubmenu), 60);
  return inside.some((node) => isElement(node) && dom(node).matches(CONTROL))
    ? null
    : ITEM_OF[listRole];
}

const mayBeImplied = oncePerStyle((element) =>
  dom(element).matches("label,[role],[tabindex],[aria-haspopup],[aria-expanded]"),
);

const isSubmenu = (element) => dom(element).matches(SUBMENU);

/**
 * Its role, name and states, if it is such a control.
 * @param {Element} element
 */
export function impliedControl(element) {
  if (!mayBeImplied(element)) return undefined;
  const input = toggleDrawnBy(element);
  const role = roleOf(input) === "switch" ? "switch" : (input?.type ?? impliedItemRole(element));
  if (!role) return undefined;
  const states = {};
  for (const name of ["checked", "selected", "expanded"]) {
    const value = dom(element).getAttribute(`aria-${name}`);
    if (value) states[name] = value === "mixed" ? value : value === "true";
  }
  const popup = dom(element).ariaHasPopup;
  if (popup && popup !== "false") states.haspopup = popup === "true" ? "menu" : popup;
  if (input) states.checked = input.indeterminate ? "mixed" : input.checked;
  if (isDisabled(input ?? element)) states.disabled = true;
  const words = textOf(element, 300, (inner) => isSwitchedOff(inner) || isSubmenu(inner));
  return { role, name: dom(element).ariaLabel || words || roughName(input ?? element), states };
}
