// What a document holds, known without walking it: its shadow roots and custom elements.

import { dom, isCustom, rootsIn, shadowOf, xpathMatches } from "./dom.js";

// Python checks our count of nodes against the browser's, so a root that is missing here shows.
/** @type {(Document | ShadowRoot)[]} */
export let knownRoots = [document];
/** @type {any} */
let counted = null;

// Only a change to a list of children can outdate the count. Small ones are simply counted. Any
// other ends the watch, as does a long run of them.
const outdating = new MutationObserver(amendCount);
const MOST_AMENDED_NODES = 200;

/** @param {MutationRecord[]} changes */
function amendCount(changes) {
  if (!counted || !changes.length) return;
  if (changes.length > MOST_AMENDED_NODES) return forgetCount();
  const parents = new Set(changes.map((change) => change.target));
  /** @type {(top: Node, step: number) => boolean} */
  const count = (top, step) => {
    const walker = document.createTreeWalker(top);
    /** @type {Node | null} */
    let node = top;
    for (; node; node = walker.nextNode(), counted.nodes += step) {
      // What a parent of other changes holds now is not what came or went with it.
      if (parents.has(node) || isCustom(node) || shadowOf(node)) return false;
      if (++counted.amended > MOST_AMENDED_NODES) return false;
    }
    return true;
  };
  const isCounted = (/** @type {MutationRecord} */ { target, addedNodes, removedNodes }) =>
    target !== document &&
    [...addedNodes].every((node) => count(node, 1)) &&
    [...removedNodes].every((node) => count(node, -1));
  if (!changes.every(isCounted)) forgetCount();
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
  counted = { nodes: 0, custom: [], amended: 0 };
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
export function everyMatch(selector) {
  /** @type {any[]} */
  const found = [];
  for (const root of knownRoots) addMatches(found, root, selector);
  return found;
}

/**
 * @param {Element[]} found
 * @param {Document | ShadowRoot} root
 * @param {string} selector
 */
function addMatches(found, root, selector) {
  const list = dom(root).querySelectorAll(selector);
  // A list's iterator is several times slower than its index.
  for (let index = 0, count = list.length; index < count; index++) found.push(list[index]);
}

// With a tag in the selector, the browser passes over most of a long page.
export const modalElements = () =>
  everyMatch(document.fullscreenElement ? ":modal" : "dialog:modal");

/**
 * One element may come twice. Shadow roots are small and may be many, so each is searched once.
 * @param {string[]} selectors
 */
export function everyMatchOfAny(selectors) {
  const together = selectors.length ? [selectors.join()] : [];
  /** @type {any[]} */
  const found = [];
  for (const root of knownRoots) {
    for (const selector of root === document ? selectors : together) addMatches(found, root, selector);
  }
  return found;
}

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
