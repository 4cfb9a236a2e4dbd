// Computed styles for a walk over many elements, where reading them is most of the work.

class KeptStyle {
  /** @type {CSSStyleDeclaration} */
  computed;
  /** @type {string[]} */
  values = [];

  /** @param {Element} element */
  constructor(element) {
    this.computed = getComputedStyle(element);
  }

  /** @param {string} name */
  getPropertyValue(name) {
    return this.computed.getPropertyValue(name);
  }
}

// A property gets its getter when it is first read, as there are hundreds and a walk reads thirty.
let getters = 0;
/** @type {ProxyHandler<object>} */
const ADDS_GETTERS = {
  get(_, name, style) {
    const index = getters++;
    Object.defineProperty(KeptStyle.prototype, name, {
      get() {
        return (this.values[index] ??= this.computed[name]);
      },
    });
    return style[name];
  },
};
Object.setPrototypeOf(KeptStyle.prototype, new Proxy({}, ADDS_GETTERS));

/**
 * A style that asks the browser for each property only once.
 * @param {Element} element
 * @returns {CSSStyleDeclaration}
 */
export const keptStyle = (element) => /** @type {any} */ (new KeptStyle(element));
