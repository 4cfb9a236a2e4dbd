// How much there is to read, learnt before any of it is fetched.

import { childElementsOf, dom } from "../../tab/js/dom.js";
import { countNodes, knownRoots } from "../../tab/js/shadow_roots.js";
import { plannedScope } from "./dom_facts.js";

// XPath cannot start in a shadow tree, so there only the elements are counted.
function nodesUnder(element) {
  if (dom(element).getRootNode() !== document) return dom(element).querySelectorAll("*").length;
  return document.evaluate("count(descendant-or-self::node())", element).numberValue;
}

function lengthOfText(tops, most) {
  const total = (nodes) => nodes.reduce((sum, node) => sum + dom(node).textContent.length, 0);
  const length = total(tops);
  if (length <= most) return length;
  const unseen = "script,style,noscript";
  return length - total(tops.flatMap((top) => [...dom(top).querySelectorAll(unseen)]));
}

// XPath rules out a deep page far quicker than a walk measures one, but sees no shadow tree.
function mayBeDeeperThan(most) {
  const path = "/*".repeat(Math.min(most, 100) + 1);
  return knownRoots.length > 1 || document.evaluate(`boolean(${path})`, document).booleanValue;
}

function levelsOfElements() {
  let levels = 0;
  for (let level = childElementsOf(document); level.length; levels++) {
    const next = [];
    for (const element of level) for (const child of childElementsOf(element)) next.push(child);
    level = next;
  }
  return levels;
}

/**
 * Of the document, or with `planned` of the last plan. Exact only above the given limits.
 * @param {boolean} planned
 * @param {number} mostNodes
 * @param {number} mostLevels
 * @param {number} mostCharacters
 */
export const pageSize = (planned, mostNodes, mostLevels, mostCharacters) => {
  const all = countNodes().nodes;
  const tops = planned
    ? [...plannedScope.wholes]
    : knownRoots.map((root) => (root === document ? root.documentElement : root)).filter(Boolean);
  const counted = () => tops.reduce((sum, top) => sum + nodesUnder(top), 0);
  return {
    nodes: planned && all > mostNodes ? counted() : all,
    levels: !planned && all <= mostNodes && mayBeDeeperThan(mostLevels) ? levelsOfElements() : 0,
    characters: lengthOfText(tops, mostCharacters),
  };
};
