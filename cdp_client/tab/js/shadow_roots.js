// What a document holds, known without walking it: its shadow roots and custom elements.

import { dom, isCustom, isText, rootsIn, xpathMatches } from "./dom.js";

// Python checks our count of nodes against the browser's, so a root that is missing here shows.
/** @type {(Document | ShadowRoot)[]} */
export let knownRoots = [document];
/** @type {any} */
let counted = null;

// Only a change to a list of children can outdate the count. That ends the watch, as does a long
// run of changes to text alone, which are simply counted.
const outdating = new MutationObserver(amendCount);
const MOST_AMENDMENTS = 100;

/** @param {MutationRecord[]} changes */
function amendCount(changes) {
  for (const { addedNodes, removedNodes } of counted ? changes : []) {
    const isOfText = [...addedNodes, ...removedNodes].every(isText);
    if (!isOfText || ++counted.amendments > MOST_AMENDMENTS) return forgetCount();
    counted.nodes += addedNodes.length - removedNodes.length;
  }
}

function forgetCount() {
  counted = null;
  outdating.disconnect();
}

/** @returns {{ nodes: number, custom: Element[] }} */
export function countNodes() {
  amendCount(outdating.takeRecords());
  if (counted) return counted;
  knownRoots = knownRoots.filter((root) => dom(root).isConnected && isOurs(root));
  counted = { nodes: 0, custom: [], amendments: 0 };
  for (const root of knownRoots) {
    outdating.observe(root, { childList: true, subtree: true });
    if (root === document) countDocument();
    else countShadowRoot(root);
  }
  return counted;
}

/** @param {Node} node */
export const isOurs = (node) => (dom(node).ownerDocument ?? node) === document;

// XPath counts without making a script object for each node, but cannot enter a shadow root.
function countDocument() {
  const top = document.documentElement;
  if (!top) return;
  counted.nodes += document.evaluate("count(descendant-or-self::node())", top).numberValue;
  counted.custom = xpathMatches("/descendant::*[contains(local-name(), '-')]", document);
}

/** @param {Node} root */
function countShadowRoot(root) {
  const walker = document.createTreeWalker(root);
  for (let node; (node = walker.nextNode()); counted.nodes++) {
    if (isCustom(node)) counted.custom.push(node);
  }
}

/**
 * In no order. The browser finds one tag or class at a time far quicker than a list of them.
 * @param {string} selector
 */
export const everyMatch = (selector) =>
  knownRoots.flatMap((root) => Array.from(dom(root).querySelectorAll(selector)));

/**
 * How many nodes we know of. The browser counts more where a root is new, or closed to us.
 * @param {boolean} searchesForRoots
 */
export const nodeCount = (searchesForRoots) => {
  if (searchesForRoots) {
    knownRoots = rootsIn(document);
    forgetCount();
  }
  return countNodes().nodes;
};
