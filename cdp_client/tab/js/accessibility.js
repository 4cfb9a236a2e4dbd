// The browser's own role and name of an element, from the console's helpers.
// Call them only under `accessibility_on` in Python: with the tree off, each call builds all of it.

import { EVERY_MUTATION, dom } from "./dom.js";
import { knownRoots } from "./shadow_roots.js";
import { ownTimeout } from "./timers.js";

// The console lends them only while this script is first run, but they go on working.
/**
 * "" or undefined for an element with no node or no ARIA role. An ignored one keeps its role.
 * @type {(element: Element) => string}
 */
export const browserRole = globalThis.getAccessibleRole;
/** @type {(element: Element) => string} */
export const browserName = globalThis.getAccessibleName;

// An old browser lacks them, and an element with such an id takes their place.
export const canAskBrowser = () =>
  [browserRole, browserName].every((helper) => helper instanceof Function);

// How much a page may change before it counts as busy: in nodes, and ten more for each time.
const MOST_CHANGE = 200;

/** @param {MutationRecord} change */
const sizeOf = ({ addedNodes }) =>
  [...addedNodes].reduce((sum, node) => sum + (dom(node).querySelectorAll?.("*").length ?? 0), 1);

/**
 * Settles once the page has changed much, counting from `afterMs`, or else after `mostMs`.
 * @param {number} afterMs
 * @param {number} mostMs
 * @returns {Promise<void>}
 */
export const untilBusy = (afterMs, mostMs) =>
  new Promise((resolve) => {
    let changed = 0;
    const end = () => (observer.disconnect(), clearTimeout(timer), resolve());
    const observer = new MutationObserver((changes) => {
      changed += 10;
      if (changes.some((change) => (changed += sizeOf(change)) > MOST_CHANGE)) end();
    });
    const timer = ownTimeout(end, mostMs);
    ownTimeout(() => knownRoots.forEach((root) => observer.observe(root, EVERY_MUTATION)), afterMs);
  });
