// Which elements the style sheets may treat in some way. On a long page, reading the rules is far
// quicker than computing every element's style.

import { knownRoots } from "./shadow_roots.js";

// Such a selector means something else outside its rule.
const TIED_TO_ITS_PLACE = /&|:scope|:host|::part|::slotted/;
// A window's globals are slow to look up.
const [KeyframesRule, PageRule] = [CSSKeyframesRule, CSSPageRule];

/**
 * The selectors of the rules whose declarations pass a test. Null if that cannot be known, as
 * with another origin's sheet, or would take more than `mostRules` rules to learn.
 * @param {(style: CSSStyleDeclaration) => boolean} passes
 * @param {number} mostRules
 */
export function selectorsOfRules(passes, mostRules) {
  const found = [];
  const groups = knownRoots.flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]);
  for (const group of groups) {
    const rules = readableRules(group);
    if (!rules || (mostRules -= rules.length) < 0) return null;
    for (let index = 0, count = rules.length; index < count; index++) {
      const rule = rules.item(index);
      if (rule instanceof KeyframesRule) continue;
      if (rule.styleSheet || rule.cssRules?.length) groups.push(rule.styleSheet ?? rule);
      const { style } = rule;
      if (!style || rule instanceof PageRule || !passes(style)) continue;
      if (TIED_TO_ITS_PLACE.test(rule.selectorText ?? "&")) return null;
      found.push(rule.selectorText);
    }
  }
  return found;
}

/** @param {any} group */
function readableRules(group) {
  try {
    return group.cssRules;
  } catch {
    return null;
  }
}

/**
 * Splits where `separators` occur outside brackets and quotes, keeping them.
 * @param {string} selector
 * @param {string} separators
 */
export function splitCss(selector, separators) {
  const parts = [""];
  let depth = 0;
  for (const [token] of selector.matchAll(
    /\\[0-9a-f]{1,6}\s?|\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\s*[>+~,]\s*|\s+|./gis,
  )) {
    depth += Number(/^[([]$/.test(token)) - Number(/^[)\]]$/.test(token));
    const symbol = token.trim() || " ";
    if (!depth && symbol.length === 1 && separators.includes(symbol)) parts.push(symbol, "");
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/** @param {string} selector */
export const alternativesIn = (selector) =>
  /[("'[\\]/.test(selector)
    ? splitCss(selector.trim(), ",").filter((_, index) => index % 2 === 0)
    : selector.trim().split(/\s*,\s*/);
