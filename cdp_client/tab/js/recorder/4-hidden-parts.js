// What a script cannot reach, and the browser hands over: closed shadow roots, and file inputs that
// are in no document.

const MAY_HOST = /-|^(article|aside|div|footer|header|main|nav|p|section|span)$/;
const askedAbout = new WeakSet();
let possibleHosts = [];

function wantShadowRoot(element) {
  if (shadowOf(element) || askedAbout.has(element) || !MAY_HOST.test(dom(element).localName))
    return;
  askedAbout.add(element);
  if (possibleHosts.push(element) === 1) tell("host");
}

globalThis.recorder.hosts = () => possibleHosts.splice(0);

globalThis.recorder.adopt = (node) => {
  if (node instanceof ShadowRoot) {
    noteClosedRoots(node);
    const inner = node.activeElement;
    if (inner) wantShadowRoot(inner);
    if (inner && isTyped(inner) && unseenInputs.delete(node.host)) emitFill(inner);
    return wantNames(inner);
  }
  if (node.isConnected || !/click|press/.test(lastStep?.action) || !lastStep.captured) return;
  chooserOpener = { ...lastStep, input: node };
  const options = { passive: true, signal: listening.signal };
  node.addEventListener("input", (event) => handlers.input(event, node), options);
};
