// Tests of an element's text against a string or a pattern.

import {
  UNRENDERED, childrenOf, descendants, dom, isElement, isText, squash,
} from "../../tab/js/dom.js";
import { gapBefore } from "../../snapshots/js/spacing.js";

// Python's patterns, as far as their spelling differs from JavaScript's.
function compilePattern(source, flags) {
  const inClass = { "\\w": "\\p{L}\\p{N}_", "\\-": "\\-" };
  const outside = { "\\A": "^", "\\Z": "$", "\\w": "[\\p{L}\\p{N}_]", "\\W": "[^\\p{L}\\p{N}_]" };
  const escape = (table) => (token) =>
    table[token] ?? (/^\\[^\w^$\\.*+?()[\]{}|/]$/.test(token) ? token[1] : token);
  const plain = source.replace(/^\(\?[aimsu]+\)/, "").replaceAll("(?P<", "(?<");
  const unicode = plain.replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, (token) =>
    token[0] === "[" ? token.replace(/\\./gs, escape(inClass)) : escape(outside)(token),
  );
  try {
    return new RegExp(unicode, `${flags}u`);
  } catch {
    return new RegExp(plain, flags); // More lenient, as about a lone brace.
  }
}

/** @param {Words} words */
export function wordTest({ source, flags, exact }) {
  if (flags !== null) {
    const pattern = compilePattern(source, flags);
    return (text) => pattern.test(squash(text));
  }
  const tidy = (text) => squash(text.replace(/[\u200b\u00ad]/g, ""));
  const wanted = tidy(source);
  return exact
    ? (text) => tidy(text) === wanted
    : (text) => tidy(text).toLowerCase().includes(wanted.toLowerCase());
}

/**
 * Remembers each element's text, as every ancestor asks for it again.
 * @param {boolean} [isSpaced]
 */
export function textReader(isSpaced = false) {
  const known = new Map();
  const isButton = (node) =>
    dom(node).matches("input:is([type=button],[type=submit],[type=reset])");
  return (root) => {
    if (!known.has(root)) {
      const elements = [root, ...descendants(root, (element) => known.has(element))].filter(
        isElement,
      );
      for (const element of elements.reverse()) {
        const parts = childrenOf(element).map((child) =>
          isText(child)
            ? (isSpaced ? gapBefore(child) : "") + child.data
            : (known.get(child) ?? ""),
        );
        known.set(
          element,
          isButton(element)
            ? dom(element).value
            : dom(element).localName === "br"
              ? " "
              : parts.join(""),
        );
      }
    }
    return known.get(root);
  };
}

/**
 * Whether an element has the words, as its text is written or with the gaps that a person sees.
 * @param {Words} words
 */
export function contentTest(words) {
  const [read, readSpaced, test] = [textReader(), textReader(true), wordTest(words)];
  const parts = words.flags === null ? squash(words.source).split(/[ ^_]/) : [];
  const escaped = parts.map((part) => part.replace(/[\\$.*+?()[\]{}|]/g, "\\$&"));
  // Gaps are dear to look for, so only where nothing else is missing.
  const nearly = parts.length > 1 && new RegExp(escaped.join("[\\s^_]*"), "i");
  return (element) =>
    test(read(element)) || (!!nearly && nearly.test(read(element)) && test(readSpaced(element)));
}

/**
 * Text is found on the smallest element that holds it all, and a slot is not one.
 * @param {Words} words
 * @param {boolean} [orOwnWords]
 */
export function textTest(words, orOwnWords = false) {
  const [hasWords, test] = [contentTest(words), wordTest(words)];
  const isSlot = (node) => node instanceof HTMLSlotElement;
  // "Total" is the own words of <p>Total <b>12</b></p>.
  const ownsWords = (element) => {
    const own = childrenOf(element).flatMap((child) => (isSlot(child) ? childrenOf(child) : child));
    const runs = own.map((child) => (isText(child) ? child.data : isElement(child) ? "\0" : ""));
    return runs
      .join("")
      .split("\0")
      .some((run) => run.trim() && test(run));
  };

  const has = (node) => isElement(node) && !UNRENDERED.test(dom(node).localName) && hasWords(node);
  const holds = (child) => has(child) && (!isSlot(child) || childrenOf(child).some(holds));
  return (element) =>
    !isSlot(element) &&
    !UNRENDERED.test(dom(element).localName) &&
    ((has(element) && !childrenOf(element).some(holds)) || (orOwnWords && ownsWords(element)));
}
