// How much there is to read, learnt without making a script object for each node.

// XPath cannot start in a shadow tree, so there only the elements are counted.
function nodesUnder(element) {
  if (element.getRootNode() !== document) return element.querySelectorAll("*").length;
  return document.evaluate("count(descendant-or-self::node())", element).numberValue;
}

function lengthOfText(tops, most) {
  const total = (nodes) => nodes.reduce((sum, node) => sum + node.textContent.length, 0);
  const length = total(tops);
  if (length <= most) return length;
  const unseen = "script,style,noscript";
  return length - total(tops.flatMap((top) => [...top.querySelectorAll(unseen)]));
}

// Of the document, or with `planned` of the last plan. Exact only above the given limits.
api.bulk = (planned, mostNodes, mostCharacters) => {
  const all = takeCensus().nodes;
  const tops = planned
    ? [...surveyScope.wholes]
    : knownRoots.map((root) => (root === document ? root.documentElement : root)).filter(Boolean);
  const counted = () => tops.reduce((sum, top) => sum + nodesUnder(top), 0);
  return {
    nodes: planned && all > mostNodes ? counted() : all,
    characters: lengthOfText(tops, mostCharacters),
  };
};
