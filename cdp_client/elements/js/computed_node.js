// An element's accessibility node, where the console's helpers say all that the protocol would.

import { browserName, browserRole } from "../../tab/js/accessibility.js";
import {
  CONTROL_ROLES, closest, dom, isSwitchedOff, isWithin, lineage,
} from "../../tab/js/dom.js";
import { modalElements } from "../../tab/js/shadow_roots.js";

// For others, such as the cells of a layout table, the helper hides distinctions that we need.
const PLAIN_ROLES = new Set(`${CONTROL_ROLES} heading`.split(" "));
// The browser has nodes for what is in these, even under display:none.
const DRAWN_BY_ANOTHER = "select,datalist,map";

/**
 * Gives a node with a role and a name but no states, or undefined if the protocol must be asked.
 * The helpers do not say whether the browser ignores an element, so any that it may is left out.
 */
export function nodeReader() {
  const modals = modalElements();
  /** @param {Element} element */
  const isExposed = (element) =>
    // What is around a frame can make all of it inert.
    window === top &&
    getComputedStyle(element).getPropertyValue("interactivity") !== "inert" &&
    !closest(element, "[inert],[aria-hidden]:not([aria-hidden=false])") &&
    modals.every((modal) => isWithin(element, modal));
  return (/** @type {Element} */ element) => {
    if (!dom(element).checkVisibility({ visibilityProperty: true, contentVisibilityAuto: true })) {
      const isOff = lineage(element).some(isSwitchedOff) && !closest(element, DRAWN_BY_ANOTHER);
      return isOff ? { ignored: true } : undefined;
    }
    // The helper adds the chosen file to such an input's name.
    if (!isExposed(element) || dom(element).matches("input[type=file]")) return undefined;
    const role = browserRole(element);
    if (!PLAIN_ROLES.has(role)) return undefined;
    return { role: { value: role }, name: { value: browserName(element) }, backendDOMNodeId: element };
  };
}
