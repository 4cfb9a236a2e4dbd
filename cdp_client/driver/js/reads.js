// Plain questions about a document or an element.

api.document = () => document;
api.title = () => document.title;

api.status = () =>
  location.protocol.startsWith("http") || location.protocol === "chrome-error:"
    ? (performance.getEntriesByType("navigation")[0]?.responseStatus ?? 0)
    : 0;

api.innerText = (element) =>
  shadowOf(element) ? textOf(element) : (element.innerText ?? element.textContent);
api.textContent = (element) => element.textContent;
api.attribute = (element, name) => element.getAttribute(name);

api.boundingQuad = (element) => {
  if (!isVisible(element)) return null;
  return hasArea(element)
    ? corners(element.getBoundingClientRect())
    : rectsOf(element).flatMap(corners);
};

api.focused = () => focusedElement();
