// What a walk over many elements computes only once. Nothing changes while its index of labels lasts.

import { labelIndex, withLabelIndex } from "./dom.js";
import { keptStyle } from "./styles.js";

/** @type {((element: Element) => CSSStyleDeclaration) | null} */
let readStyle = null;

/**
 * The same function, which within one walk is computed once for each key.
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export function oncePerWalk(compute) {
  /** @type {Map<K, V>} */
  const known = new Map();
  /** @type {unknown} */
  let walk = null;
  const forget = () => (known.clear(), (walk = null));
  return (key) => {
    if (!labelIndex) return compute(key);
    if (walk !== labelIndex) {
      forget();
      queueMicrotask(forget);
      walk = labelIndex;
    }
    let value = known.get(key);
    if (value === undefined) known.set(key, (value = compute(key)));
    return value;
  };
}

/**
 * Runs a walk, or a step of the one that is under way.
 * @template T
 * @param {() => T} walk
 * @param {() => typeof readStyle} [makeReader] For one that knows better than to read each style.
 */
export function withStyles(walk, makeReader) {
  if (labelIndex) return walk();
  readStyle = makeReader?.() ?? null;
  try {
    return withLabelIndex(walk);
  } finally {
    readStyle = null;
  }
}

const keptStyleOf = oncePerWalk(keptStyle);

/**
 * Its computed style, which a walk reads only once and may share between like elements. So what
 * depends on layout, such as a box's size, margins or transform in pixels, needs `getComputedStyle`.
 * Elements that share one have the same tag and, but for `class`, the same names of attributes.
 * @param {Element} element
 */
export const styleOf = (element) =>
  readStyle ? readStyle(element) : labelIndex ? keptStyleOf(element) : getComputedStyle(element);

/**
 * For what follows from an element's style, its tag and the names of its attributes.
 * @template V
 * @param {(element: Element, style: CSSStyleDeclaration) => V} compute
 * @returns {(element: Element, style?: CSSStyleDeclaration) => V}
 */
export function oncePerStyle(compute) {
  const known = new WeakMap();
  return (element, style = styleOf(element)) => {
    let value = known.get(style);
    if (value === undefined) known.set(style, (value = compute(element, style)));
    return value;
  };
}

/**
 * `isSwitchedOff`, from the styles that a walk has read.
 * @param {Element} element
 */
export const hasNoDisplay = (element) => styleOf(element).display === "none";
