// Plain questions about a document or an element.

api.document = () => document;
api.title = () => document.title;

api.status = () =>
  location.protocol.startsWith("http") || location.protocol === "chrome-error:"
    ? (performance.getEntriesByType("navigation")[0]?.responseStatus ?? 0)
    : 0;

api.innerText = (element) => {
  if (dom(element).isContentEditable) return editorText(element, true);
  const { innerText, textContent } = dom(element);
  return withGaps(shadowOf(element) ? textOf(element) : (innerText ?? textContent), element);
};
api.textContent = (element) => dom(element).textContent;
api.attribute = (element, name) => dom(element).getAttribute(name);

api.boundingQuad = (element) => {
  if (!isVisible(element)) return null;
  return hasArea(element)
    ? corners(dom(element).getBoundingClientRect())
    : rectsOf(element).flatMap(corners);
};

api.focused = () => focusedElement();
