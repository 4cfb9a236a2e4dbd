// Which elements other style rules may apply to now, though no attribute of theirs has changed.

import { areSame, dom } from "../../tab/js/dom.js";
import { focusedElement } from "../../tab/js/element_state.js";
import { knownRoots } from "../../tab/js/shadow_roots.js";
import { alternativesIn, selectorsOfRules } from "../../tab/js/style_sheets.js";

const MOST_RULES = 20000;
const PSEUDO_ELEMENT = /::[\w-]+(\([^)]*\))?|:(before|after|first-letter|first-line)\b/g;
const GENERATES = /:(before|after|marker|first-l)/;
// A scroll bar, a selection or a placeholder's look is in no snapshot.
const OF_NO_NOTE = /::(?!before|after|marker|first-l|slotted|part|details-content)/;
// What a selector with these matches can change though no attribute of it or its ancestors does.
const SIBLINGS = /[+~](?!=)|(?<!\\):(has|(first|last|only|nth|nth-last)-(child|of-type))\b/;
const STATE =
  /(?<![\\:]):(?!(not|is|where|root|has|host|host-context|link|any-link|visited|(first|last|only|nth|nth-last)-(child|of-type))(?![\w-]))[\w-]+(\([^()]*\))?/g;
// No query finds what these match.
const ACROSS_ROOTS = /:host|::part|::slotted/;
const PREFERENCES = ["(prefers-color-scheme: dark)", "(forced-colors: active)", "print"];

const applies = (query) => !query || matchMedia(query).matches;

// A browser keeps no rule that it cannot parse, but a part of one need not be a selector.
function matchesOf(selector) {
  try {
    return knownRoots.flatMap((root) => Array.from(dom(root).querySelectorAll(selector)));
  } catch {
    return [];
  }
}

// Something that differs whenever other elements are in this state. A query visits every element.
function witnessesOf(state) {
  if (/^:focus(-within|-visible)?$/.test(state)) {
    const focused = focusedElement();
    return [focused, dom(focused)?.matches(state)];
  }
  return matchesOf(state);
}

// Every rule as `text`, to compare, and their selectors. Null if the sheets cannot be read.
function readRules() {
  /** @type {unknown[]} */
  const text = [innerWidth, innerHeight, devicePixelRatio, ...PREFERENCES.map(applies)];
  text.push(document.head?.querySelector("meta[name=color-scheme]")?.getAttribute("content"));
  for (const root of knownRoots) {
    const count = root.styleSheets.length + root.adoptedStyleSheets.length;
    if (count) text.push(count, dom(root).host?.localName);
  }
  /** @type {[string, boolean][]} */
  const selectors = [];
  const answers = new Map();
  let isKnown = true;
  const note = (style) => {
    let [selector, isInContainer] = ["", false];
    for (let up = style.parentRule; up; up = up.parentRule ?? up.parentStyleSheet ?? up.ownerRule) {
      if (up instanceof CSSStyleRule) {
        const outer = up.selectorText;
        selector = selector ? selector.replaceAll("&", () => `:is(${outer})`) : outer;
        continue;
      }
      if (!answers.has(up))
        answers.set(up, `${up.disabled}${applies(up.media?.mediaText)}${up.name}${up.conditionText}`);
      text.push(answers.get(up));
      isInContainer ||= "containerQuery" in up;
      isKnown &&= !("start" in up);
    }
    text.push(selector, style.cssText);
    if (selector) selectors.push([selector, isInContainer]);
    return false;
  };
  return selectorsOfRules(note, MOST_RULES) && isKnown ? { text: text.join("\n"), selectors } : null;
}

// For each selector that reaches afar, the states that it asks about; and which `generate` content.
// Null if no query can tell what one of them matches.
function sortedOut(selectors) {
  const afar = new Map();
  const [inContainers, generating] = [new Set(), new Set(["q"])];
  let generatesAcross = false;
  for (const [list, isInContainer] of selectors) {
    for (const one of alternativesIn(list).filter((one) => !OF_NO_NOTE.test(one))) {
      const query = one.replace(PSEUDO_ELEMENT, (_, __, ___, at) =>
        at && !/[\s>+~]/.test(one[at - 1]) ? "" : "*",
      );
      const states = one.replace(/\[[^\]]*\]|::(?=slotted|part)/g, "").replace(PSEUDO_ELEMENT, "").match(STATE);
      const isAcross = ACROSS_ROOTS.test(one);
      if (isAcross && (states || isInContainer || SIBLINGS.test(one))) return null;
      if (isInContainer) inContainers.add(query);
      else if (states || SIBLINGS.test(one)) afar.set(query, states ?? []);
      if (GENERATES.test(one)) generating.add(query);
      generatesAcross ||= isAcross && GENERATES.test(one);
    }
  }
  return { afar, inContainers, generating: `:is(${[...generating]})`, generatesAcross };
}

export class StyleRules {
  #text = "";
  #sorted = null;
  #matches = new Map();
  #inState = new Map();

  // If not, only each element's own style can tell.
  get areKnown() {
    return !!this.#sorted;
  }

  // A test for the elements whose pseudo-elements are worth asking about, which is slow.
  generators() {
    const sorted = this.#sorted;
    if (!sorted) return () => true;
    let [found, asked] = [null, 0];
    return (element) => {
      if (sorted.generatesAcross && knownRoots.length > 1) return true;
      if (++asked === 500) found = new Set(matchesOf(sorted.generating));
      return found ? found.has(element) : dom(element).matches(sorted.generating);
    };
  }

  // What a container's size decides can change at any time.
  inContainers() {
    return [...(this.#sorted?.inContainers ?? [])].flatMap(matchesOf);
  }

  // Since this was last asked. `isReshaped` if any element or attribute has changed.
  restyled(isReshaped) {
    const rules = readRules();
    const areNew = rules?.text !== this.#text;
    if (areNew) {
      [this.#text, this.#sorted] = [rules?.text ?? "", rules && sortedOut(rules.selectors)];
      this.#matches.clear();
    }
    const [wereInState, inState] = [this.#inState, (this.#inState = new Map())];
    const isAsBefore = (state) => {
      if (!inState.has(state)) inState.set(state, witnessesOf(state));
      return wereInState.has(state) && areSame(wereInState.get(state), inState.get(state));
    };
    const restyled = [];
    for (const [selector, states] of this.#sorted?.afar ?? []) {
      const then = this.#matches.get(selector);
      if (states.map(isAsBefore).every(Boolean) && then && !isReshaped) continue;
      const now = new Set(matchesOf(selector));
      for (const element of now) if (then && !then.has(element)) restyled.push(element);
      for (const element of then ?? []) if (!now.has(element)) restyled.push(element);
      this.#matches.set(selector, now);
    }
    return areNew || !this.#sorted ? [document.documentElement] : restyled;
  }
}
