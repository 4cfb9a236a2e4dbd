// Lets the walk for DOM facts follow the accessibility tree, and run while the browser ships it.
// A row that changed in between would give a ref the wrong record, so any change voids the walk.

import { dom, rootsIn } from "../../tab/js/dom.js";
import { everyMatch, knownRoots } from "../../tab/js/shadow_roots.js";
import { domFacts } from "./dom_facts.js";

let sinceTree = null;

const typedValues = () => JSON.stringify(everyMatch("input").map((field) => field.value));
const displayIn = (style) => `${style?.match(/(display|--[\w-]+)\s*:[^;]*/g) ?? ""}`;

// An animation moves things at every frame, and leaves their words alone.
const mayReword = ({ attributeName, oldValue, target }) =>
  attributeName !== "style" || displayIn(oldValue) !== displayIn(dom(target).getAttribute("style"));

export const beforeTree = () => {
  sinceTree?.observer.disconnect();
  /** @type {Fields} */
  const since = (sinceTree = { roots: new Set(knownRoots), values: typedValues() });
  since.observer = new MutationObserver((changes) => (since.changed ||= changes.some(mayReword)));
  const everything = { childList: true, characterData: true, attributeOldValue: true };
  for (const root of since.roots) since.observer.observe(root, { subtree: true, ...everything });
};

/**
 * Null if the page may have changed since `beforeTree`.
 * @param {NodeId[]} listenedIds
 */
export const domFactsAfterTree = (listenedIds) => {
  const since = sinceTree;
  if (!since) return null;
  sinceTree = null;
  since.changed ||= since.observer.takeRecords().some(mayReword);
  since.observer.disconnect();
  if (since.changed || since.values !== typedValues()) return null;
  if (!rootsIn(document).every((root) => since.roots.has(root))) return null;
  return domFacts(listenedIds, false);
};
