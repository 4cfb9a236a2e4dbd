// An element's accessibility node, where the console's helpers say all that the protocol would.

import { browserName, browserRole } from "../../tab/js/accessibility.js";
import { CONTROL_ROLES, closest, dom, isWithin } from "../../tab/js/dom.js";
import { everyMatch } from "../../tab/js/shadow_roots.js";

// For others, such as the cells of a layout table, the helper hides distinctions that we need.
const PLAIN_ROLES = new Set(`${CONTROL_ROLES} heading`.split(" "));

/**
 * Gives a node with a role and a name but no states, or undefined if the protocol must be asked.
 * The helpers do not say whether the browser ignores an element, so any that it may is left out.
 */
export function nodeReader() {
  const modals = everyMatch(":modal");
  const isExposed = (/** @type {Element} */ element) =>
    dom(element).checkVisibility({ visibilityProperty: true, contentVisibilityAuto: true }) &&
    getComputedStyle(element).getPropertyValue("interactivity") !== "inert" &&
    !closest(element, "[inert],[aria-hidden]:not([aria-hidden=false])") &&
    modals.every((modal) => isWithin(element, modal));
  return (/** @type {Element} */ element) => {
    // What is around a frame can make all of it inert.
    if (window !== top || !isExposed(element)) return undefined;
    // The helper adds the chosen file to the name.
    if (dom(element).matches("input[type=file]")) return undefined;
    const role = browserRole(element);
    if (!PLAIN_ROLES.has(role)) return undefined;
    return { role: { value: role }, name: { value: browserName(element) }, backendDOMNodeId: element };
  };
}
