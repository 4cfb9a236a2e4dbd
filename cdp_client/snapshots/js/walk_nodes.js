// Which nodes the browser's tree has for an element, and in what order.

import { childrenOf, dom } from "../../tab/js/dom.js";

/**
 * @param {Node | null} node
 * @param {string} role
 * @returns {Fields}
 */
export const axNode = (node, role, name = "") => ({
  node,
  role,
  name,
  ignored: false,
  isHidden: false,
  ask: 0,
  description: "",
  value: null,
  properties: null,
  children: null,
  key: "",
});

/**
 * Whether the browser exposes an element that has no name, and no role of note.
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {boolean} holdsOnlyLines
 */
export function isOfInterest(element, tag, style, holdsOnlyLines) {
  const { display } = style;
  const isInline = display === "inline";
  if ((isInline || tag === "div") && dom(element).id) return true;
  if (isInline && tag === "a" && dom(element).name) return true;
  if (display.startsWith("inline-") && dom(dom(element).parentNode).childElementCount > 1)
    return true;
  if (tag === "span" || display === "contents") return false;
  if (holdsOnlyLines) return true;
  return style.position !== "static" || (!isInline && !/^(visible|clip)$/.test(style.overflowY));
}

/**
 * Hidden or not, it has a node.
 * @param {Element} element
 * @param {string} tag
 */
export const isAlwaysListed = (element, tag) =>
  /^(table|tbody|tr|td|th)$/.test(tag) || dom(element).getAttribute("role") === "menu";

/**
 * In the order in which the browser lists them.
 * @param {Element} element
 * @param {string} tag
 */
export function renderedChildren(element, tag) {
  const children = childrenOf(element);
  if (tag === "details") {
    const summary = dom(element).querySelector(":scope > summary");
    const rest = children.filter((child) => child !== summary);
    const { contentVisibility } = getComputedStyle(element, "::details-content");
    const isOpen = contentVisibility ? contentVisibility !== "hidden" : dom(element).open;
    return [summary, ...(isOpen ? rest : [])].filter(Boolean);
  }
  if (tag !== "table") return children;
  const { caption } = /** @type {HTMLTableElement} */ (element);
  return caption ? [caption, ...children.filter((child) => child !== caption)] : children;
}
