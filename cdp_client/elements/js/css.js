// CSS whose combinators cross shadow boundaries, with Playwright's text and visibility tests.

import { dom } from "../../tab/js/dom.js";
import { isVisible } from "../../tab/js/geometry.js";
import { alternativesIn, splitCss } from "../../tab/js/style_sheets.js";
import { textReader, textTest, wordTest } from "./text_match.js";

const EXTRA_PSEUDO_CLASS =
  /^:(?:visible|(has-text|text-is|text)\(\s*(?:"(.*)"|'(.*)'|(.*?))\s*\))$/s;

// A test for one compound selector, such as `li.done:has-text("Tea")`.
function compoundTest(compound) {
  const [head, ...rest] = splitCss(compound, ":").filter((_, index) => index % 2 === 0);
  const tests = [];
  let plain = head;
  for (const pseudo of rest) {
    const [isExtra, kind, ...quoted] = `:${pseudo}`.match(EXTRA_PSEUDO_CLASS) ?? [];
    if (!isExtra) plain += `:${pseudo}`;
    else if (!kind) tests.push(isVisible);
    else {
      const source = quoted.find((text) => text !== undefined).replace(/\\(.)/g, "$1");
      const words = { source, flags: null, exact: kind === "text-is" };
      const [read, test] = [textReader(), wordTest(words)];
      tests.push(
        kind === "has-text" ? (element) => test(read(element)) : textTest(words, words.exact),
      );
    }
  }
  if (tests.length) plain ||= "*";
  document.createDocumentFragment().querySelector(plain); // Throws if it is not valid.
  return (element) => dom(element).matches(plain) && tests.every((test) => test(element));
}

/**
 * Whether the browser reads a selector as we do, in a document without shadow roots.
 * @param {string} selector
 */
export const isPlainCss = (selector) =>
  !selector.includes(":scope") && CSS.supports(`selector(:is(${selector}))`);

/**
 * @param {string} selector
 * @param {Scope} scope
 */
export function cssTest(selector, scope) {
  const anchor = scope === document ? document.documentElement : scope;
  const up = (node) =>
    dom(node).parentNode instanceof ShadowRoot
      ? dom(dom(node).parentNode).host
      : dom(node).parentElement;
  const before = (node) => dom(node).previousElementSibling;
  const compile = (text) => {
    const parts = splitCss(text.trim(), " >+~");
    if (!parts[0] && parts.length > 1) parts[0] = ":scope";
    return parts.map((part, index) => {
      if (index % 2) return part;
      if (part === ":scope") return (element) => element === anchor;
      const test = compoundTest(part);
      return (element) => element !== scope && test(element);
    });
  };
  const fits = (element, parts, at) => {
    if (!parts[at](element)) return false;
    if (at === 0) return true;
    const combinator = parts[at - 1];
    const step = "+~".includes(combinator) ? before : up;
    for (let other = step(element); other; other = step(other)) {
      if (fits(other, parts, at - 2)) return true;
      if (">+".includes(combinator) || other === scope) break;
    }
    return false;
  };
  const alternatives = alternativesIn(selector).map(compile);
  return (element) => alternatives.some((parts) => fits(element, parts, parts.length - 1));
}
