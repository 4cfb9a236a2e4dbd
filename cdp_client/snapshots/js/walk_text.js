// Text as the browser lays it out: white space collapsed, letters transformed, CSS's own words added.

import { dom, isElement, isText } from "../../tab/js/dom.js";
import { styleOf } from "../../tab/js/once_per_walk.js";
import { everyMatchOfAny } from "../../tab/js/shadow_roots.js";
import { alternativesIn, selectorsOfRules } from "../../tab/js/style_sheets.js";

const SPACES = /[ \t\n\r]{2,}|[\t\n\r]/g;
const ONLY_SPACES = /^[ \t\n\r]*$/;
const MOST_RULES = 50_000;
const PSEUDO_ELEMENT = /::?(before|after|marker|first-letter)\b.*$/i;
const ONE_STRING = /^"((?:[^"\\]|\\[^])*)"$/;
const BULLETS = /^(none|disc|circle|square|disclosure-(open|closed))$/;

/** @param {string} text */
export const isOnlySpaces = (text) => ONLY_SPACES.test(text);

/** The line that is being laid out, as far as white space depends on it. */
export class Line {
  #swallowsSpace = true;
  /** @type {Fields | null} */
  #endsInSpace = null;

  /**
   * Collapses the white space in a text's name.
   * @param {Fields} text
   * @param {string} collapse The value of `white-space-collapse`.
   */
  add(text, collapse) {
    let words = text.name;
    const isKept = collapse !== "collapse" && collapse !== "preserve-breaks";
    if (collapse === "collapse") words = words.replace(SPACES, " ");
    else if (!isKept) words = words.replace(/[ \t\r]+/g, " ").replace(/ ?\n ?/g, "\n");
    if (!isKept && this.#swallowsSpace && words[0] === " ") words = words.slice(1);
    if (!(text.name = words)) return;
    if (!isKept && words[0] === "\n") this.end();
    const last = words[words.length - 1];
    this.#endsInSpace = !isKept && last === " " ? text : null;
    this.#swallowsSpace = !!this.#endsInSpace || last === "\n";
  }

  /** For a picture, a field or an inline block. */
  addBox() {
    this.#swallowsSpace = false;
    this.#endsInSpace = null;
  }

  end() {
    if (this.#endsInSpace) this.#endsInSpace.name = this.#endsInSpace.name.slice(0, -1);
    this.#swallowsSpace = true;
    this.#endsInSpace = null;
  }
}

/**
 * Null where the result depends on the language or on the text around it.
 * @param {string} text
 * @param {string} transform The value of `text-transform`.
 * @param {Element} parent
 */
export function transformed(text, transform, parent) {
  if (transform === "none" || isOnlySpaces(text)) return text;
  if (/[^\0-\x7f]/.test(text) || dom(parent).matches(":lang(tr),:lang(az),:lang(lt)")) return null;
  if (transform === "uppercase") return text.toUpperCase();
  return transform === "lowercase" ? text.toLowerCase() : null;
}

/**
 * Whether the browser leaves this white space out, as what is beside it stands apart anyway.
 * @param {Text} space
 * @param {ReturnType<typeof elementsWithContent>} withContent From `elementsWithContent`.
 */
export function isNeedlessSpace(space, withContent) {
  const [before, after] = [false, true].map((isAfter) => neighbourOf(space, isAfter, withContent));
  if (!before || !after) return true;
  return standsApart(before, false, withContent, 0) || standsApart(after, true, withContent, 0);
}

// The style of its ::after or ::before, if it has one.
function generatedOf(element, isAfter, withContent) {
  if (!element || !(withContent?.has(element) ?? isElement(element))) return null;
  const style = getComputedStyle(element, isAfter ? "::after" : "::before");
  return /^(|none|normal)$/.test(style.content) || style.display === "none" ? null : style;
}

function neighbourOf(node, isAfter, withContent) {
  for (; node; node = dom(node).parentNode) {
    const sibling = isAfter ? dom(node).nextSibling : dom(node).previousSibling;
    const found = sibling ?? generatedOf(dom(node).parentNode, isAfter, withContent);
    if (found) return found;
  }
  return null;
}

function standsApart(node, isAfter, withContent, depth) {
  const hasSpace = (text) => /[ \t\n]/.test(text?.at(-1) ?? "");
  if (depth > 3) return false;
  if (node instanceof CSSStyleDeclaration)
    return node.display !== "inline" || (!isAfter && hasSpace(stringIn(node.content)));
  // The spaces that begin the next text collapse into this one, so they are no reason to drop it.
  if (isText(node)) return isAfter ? !!node.data && isOnlySpaces(node.data) : hasSpace(node.data);
  if (!isElement(node)) return true;
  const [tag, { display }] = [dom(node).localName, styleOf(node)];
  if (display === "none" || tag === "br") return true;
  if (tag === "img") return false;
  if (display !== "inline" || isReplaced(tag)) return true;
  const next =
    generatedOf(node, !isAfter, withContent) ??
    (isAfter ? dom(node).firstChild : dom(node).lastChild) ??
    generatedOf(node, isAfter, withContent) ??
    neighbourOf(node, isAfter, withContent);
  return !!next && standsApart(next, isAfter, withContent, depth + 1);
}

const REPLACED = new Set(
  "img svg canvas video audio iframe embed object input select textarea button".split(" "),
);
/** @param {string} tag */
export const isReplaced = (tag) => REPLACED.has(tag);

/**
 * The elements to which CSS may add content, or for which `isRewritten` may hold. Null for any.
 * @param {boolean} isForPart If so, each is tested when asked about, not sought in the whole page.
 * @returns {Pick<Set<Element>, "has"> | null}
 */
export function elementsWithContent(isForPart) {
  const writes = (style) =>
    !/^(|none|normal)$/.test(style.content) ||
    !!(style.webkitUserModify || style.readingFlow) ||
    (!!style.textTransform && /:first-letter/i.test(style.parentRule.selectorText));
  const selectors = selectorsOfRules(writes, MOST_RULES)?.flatMap(alternativesIn);
  selectors?.push("[style*='url('],[style*=user-modify],[style*=reading-flow]");
  const hostOf = (selector) => selector.replace(PSEUDO_ELEMENT, "").replace(/(^|[\s>+~])$/, "$&*");
  if (!selectors) return null;
  const hosts = [...new Set(selectors.map(hostOf))];
  try {
    if (!isForPart) return new Set(everyMatchOfAny(hosts));
    const any = hosts.join();
    document.documentElement.matches(any); // Throws if it is not valid.
    return { has: (element) => !!dom(element).matches?.(any) };
  } catch {
    return null; // Such as a namespace's prefix, which only its own sheet knows.
  }
}

/**
 * Whether CSS replaces what the element holds, reorders it, lets it be edited or changes a letter.
 * @param {Element} element
 * @param {CSSStyleDeclaration & Fields} style
 */
export const isRewritten = (element, style) =>
  style.content.includes("(") ||
  style.webkitUserModify !== "read-only" ||
  (style.readingFlow ?? "normal") !== "normal" ||
  (style.display !== "inline" &&
    getComputedStyle(element, "::first-letter").textTransform !== style.textTransform);

/**
 * Null for a counter, a quotation mark, a picture or a text with an alternative.
 * @param {string} content The value of `content`.
 */
export function stringIn(content) {
  const unescape = (_, code, letter) => letter ?? String.fromCodePoint(parseInt(code, 16));
  return content.match(ONE_STRING)?.[1].replace(/\\(?:([0-9a-f]{1,6}) ?|([^]))/gi, unescape) ?? null;
}

/** The markers of list items. */
export class Markers {
  #numbers = new Map();

  /**
   * "" for a bullet, which says nothing. Null if only the browser can tell.
   * @param {Element} item
   * @param {CSSStyleDeclaration} style
   */
  of(item, style) {
    const type = style.listStyleType;
    if (style.listStyleImage !== "none") return null;
    if (BULLETS.test(type)) return "";
    const list = dom(item).parentElement;
    if (type !== "decimal" || !(list instanceof HTMLOListElement)) return null;
    if (!this.#numbers.has(item)) this.#number(list);
    return this.#numbers.get(item) ?? null;
  }

  /** @param {HTMLOListElement} list */
  #number(list) {
    const counts = (style) =>
      `${style.counterIncrement}${style.counterSet}${style.counterReset}`.includes("list-item");
    let isPlain = !list.reversed && !counts(getComputedStyle(list));
    let number = list.start;
    for (const item of list.children) {
      const style = getComputedStyle(item);
      isPlain &&=
        style.display === "none" ||
        (style.display === "list-item" && !dom(item).hasAttribute("value") && !counts(style));
      this.#numbers.set(item, isPlain && style.display !== "none" ? `${number++}. ` : null);
    }
  }
}
