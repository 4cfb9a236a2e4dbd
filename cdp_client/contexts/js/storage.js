// A document's localStorage or sessionStorage. Both give null where it may have none.

/** @param {string} kind */
export function webStorage(kind) {
  try {
    return kind === "session" ? sessionStorage : localStorage;
  } catch {
    return null;
  }
}

/** @param {string} kind */
export const storageItems = (kind) => {
  const store = webStorage(kind);
  if (!store) return null;
  // An item may be called "key" or "length", but the prototype's members come first.
  const names = Array.from({ length: store.length }, (_, place) => store.key(place));
  return /** @type {string[]} */ (names).sort().map((name) => [name, store.getItem(name)]);
};

/**
 * A null value removes its item. Returns why the browser refused, or "".
 * @param {string} kind
 * @param {[name: string, value: string | null][]} items
 */
export const storageChange = (kind, items) => {
  const store = webStorage(kind);
  if (!store) return null;
  try {
    for (const [name, value] of items) {
      if (value === null) store.removeItem(name);
      else store.setItem(name, value);
    }
    return "";
  } catch (error) {
    return /** @type {Error} */ (error).name;
  }
};
