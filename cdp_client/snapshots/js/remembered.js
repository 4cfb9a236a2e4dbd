// Results that hold for the rest of one call from Python, during which the page cannot change.

/**
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export function remembered(compute) {
  const known = new Map();
  return (key) => {
    if (!known.size) queueMicrotask(() => known.clear());
    let value = known.get(key);
    if (value === undefined) known.set(key, (value = compute(key)));
    return value;
  };
}
