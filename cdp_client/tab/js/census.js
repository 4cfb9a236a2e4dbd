// What a document holds, known without walking it: its shadow roots and custom elements.

// Python checks our count of nodes against the browser's, so a root that is missing here shows.
let knownRoots = [document];
let census = null;

// Only a change to a list of children can outdate the census. That ends the watch, as does a long
// run of changes to text alone, which are simply counted.
const outdating = new MutationObserver(amendCensus);
const MOST_AMENDMENTS = 100;

function amendCensus(changes) {
  for (const { addedNodes, removedNodes } of census ? changes : []) {
    const isOfText = [...addedNodes, ...removedNodes].every(isText);
    if (!isOfText || ++census.amendments > MOST_AMENDMENTS) return forgetCensus();
    census.nodes += addedNodes.length - removedNodes.length;
  }
}

function forgetCensus() {
  census = null;
  outdating.disconnect();
}

function takeCensus() {
  amendCensus(outdating.takeRecords());
  if (census) return census;
  knownRoots = knownRoots.filter((root) => dom(root).isConnected && isOurs(root));
  census = { nodes: 0, custom: [], amendments: 0 };
  for (const root of knownRoots) {
    outdating.observe(root, { childList: true, subtree: true });
    if (root === document) countDocument();
    else countShadowRoot(root);
  }
  return census;
}

const isOurs = (node) => (dom(node).ownerDocument ?? node) === document;

// XPath counts without making a script object for each node, but cannot enter a shadow root.
function countDocument() {
  const top = document.documentElement;
  if (!top) return;
  census.nodes += document.evaluate("count(descendant-or-self::node())", top).numberValue;
  census.custom = xpathMatches("/descendant::*[contains(local-name(), '-')]", document);
}

function countShadowRoot(root) {
  const walker = document.createTreeWalker(root);
  for (let node; (node = walker.nextNode()); census.nodes++) {
    if (isCustom(node)) census.custom.push(node);
  }
}

// In no order. The browser finds one tag or class at a time far quicker than a list of them.
const everyMatch = (selector) =>
  knownRoots.flatMap((root) => Array.from(dom(root).querySelectorAll(selector)));

// How many nodes we know of. The browser counts more where a root is new, or closed to us.
api.census = (looksForRoots) => {
  if (looksForRoots) {
    knownRoots = rootsIn(document);
    forgetCensus();
  }
  return takeCensus().nodes;
};
