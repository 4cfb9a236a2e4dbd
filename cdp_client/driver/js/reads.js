// Plain questions about a document or an element.

api.document = () => document;
api.title = () => document.title;

api.status = () =>
  location.protocol.startsWith("http") || location.protocol === "chrome-error:"
    ? (performance.getEntriesByType("navigation")[0]?.responseStatus ?? 0)
    : 0;
