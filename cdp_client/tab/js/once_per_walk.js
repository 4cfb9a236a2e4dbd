// What a walk over many elements computes only once. Nothing changes while its index of labels lasts.

import { labelIndex, withLabelIndex } from "./dom.js";
import { keptStyle } from "./styles.js";

let readStyle = keptStyle;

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
 */
export function withStyles(walk, makeReader = () => keptStyle) {
  if (labelIndex) return walk();
  readStyle = makeReader();
  try {
    return withLabelIndex(walk);
  } finally {
    readStyle = keptStyle;
  }
}

const keptStyleOf = oncePerWalk((/** @type {Element} */ element) => readStyle(element));

/**
 * Its computed style, which a walk reads only once and may share between like elements. So what
 * depends on layout, such as a box's size, margins or transform in pixels, needs `getComputedStyle`.
 * @param {Element} element
 */
export const styleOf = (element) => (labelIndex ? keptStyleOf(element) : getComputedStyle(element));
