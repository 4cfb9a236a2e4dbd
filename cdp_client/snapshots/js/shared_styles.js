// Elements that no rule can tell apart have the same style, so it is read from only one of them.

import { dom } from "../../tab/js/dom.js";
import { countNodes, everyMatch, knownRoots } from "../../tab/js/shadow_roots.js";
import { alternativesIn, selectorsOfRules } from "../../tab/js/style_sheets.js";
import { keptStyle } from "../../tab/js/styles.js";

// Past this many, searching for their matches takes longer than reading every style.
const MOST_SEARCHES = 400;
// The browser's own rules style these by their ancestors and the names of their attributes alone.
const PLAIN_TAGS = new Set(
  (
    "a abbr article aside b blockquote br cite code dd dfn div dl dt em figure footer h1 h2 h3 h4 " +
    "h5 h6 header i kbd li ol p pre samp section small span strong sub sup table tbody td th " +
    "thead time tr ul var button input"
  ).split(" "),
);
const PLAIN_ATTRIBUTE =
  /^(id|href|title|role|rel|target|name|colspan|rowspan|value|placeholder)$|^(aria|data)-/;
const HTML = HTMLElement.prototype;
const ONLY_TAGS_AND_CLASSES = /^[\w.*> -]+$/;
const ONE_PSEUDO_ELEMENT = /^[^,]*::[\w-]+$/;
const DEPENDS_ON_ELEMENT = /\dcq|(attr|if|random(-item)?|sibling-\w+)\(/i;
// A shorthand that holds a variable may be given back as empty parts.
const UNSURE_DECLARATION = new RegExp(`${DEPENDS_ON_ELEMENT.source}|: *(;|!)`, "i");

// Such a rule can give different values to elements that match it alike.
function dependsOnElement(style) {
  for (let rule = style.parentRule; rule; rule = rule.parentRule) {
    if (/^CSS(Container|Scope)Rule$/.test(rule.constructor.name)) return true;
  }
  return DEPENDS_ON_ELEMENT.test(style.cssText) && !ONE_PSEUDO_ELEMENT.test(style.parentRule.selectorText);
}

// For each element, which it matches of the selectors that ask for more than tags and classes.
function otherMatches() {
  let isKnown = knownRoots.length === 1;
  const applies = (style) => {
    isKnown &&= !dependsOnElement(style);
    return !!style.parentRule.selectorText;
  };
  const selectors = isKnown && selectorsOfRules(applies, countNodes().nodes / 2);
  if (!selectors || !isKnown) return null;
  const needsSearch = (selector) =>
    !ONLY_TAGS_AND_CLASSES.test(selector) && !ONE_PSEUDO_ELEMENT.test(selector);
  const others = new Set(selectors.filter(needsSearch).flatMap(alternativesIn).filter(needsSearch));
  if (others.size > MOST_SEARCHES) return null;
  const matches = new Map();
  const add = (element, mark) => matches.set(element, `${matches.get(element) ?? ""}${mark},`);
  try {
    [...others].forEach((selector, index) => everyMatch(selector).forEach((one) => add(one, index)));
  } catch {
    return null; // Such as a namespace's prefix, which only its own sheet knows.
  }
  const effects = /** @type {KeyframeEffect[]} */ (document.getAnimations().map((one) => one.effect));
  effects.forEach((effect, index) => add(effect?.target, `@${index}`));
  return matches;
}

/** What `styleOf` is to use during one walk of the whole document. */
export function sharedStyleReader() {
  const matches = otherMatches();
  if (!matches) return null;
  const styles = new Map();
  // For each style, those of the children of the elements that have it: by classes, then the rest.
  const below = new Map();
  const mapAt = (map, key) => map.get(key) ?? map.set(key, new Map()).get(key);

  function shared(element) {
    const { localName: tag, parentElement: parent } = dom(element);
    if (!parent || !PLAIN_TAGS.has(tag) || !HTML.isPrototypeOf(element)) return keptStyle(element);
    let key = tag;
    let classes = "";
    const names = element.getAttributeNames();
    for (let index = 0; index < names.length; index++) {
      const name = names[index];
      if (name === "class") classes = element.className;
      else if (PLAIN_ATTRIBUTE.test(name)) key += " " + name;
      else if (name === "style" && !UNSURE_DECLARATION.test(element.style.cssText))
        key += ` {${element.style.cssText}}`;
      else return keptStyle(element);
    }
    const others = matches.get(element);
    if (others) key += "/" + others;
    const alike = mapAt(mapAt(below, read(parent)), classes);
    return alike.get(key) ?? alike.set(key, keptStyle(element)).get(key);
  }

  /** @param {Element} element */
  function read(element) {
    let style = styles.get(element);
    if (!style) styles.set(element, (style = shared(element)));
    return style;
  }
  return read;
}
