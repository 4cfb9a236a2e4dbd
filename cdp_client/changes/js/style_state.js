// What a snapshot shows of an element, but no MutationObserver reports: its style and its state.

import {
  CONTROL, UNRENDERED, areSame, childElementsOf, closest, dom, isElement, queryAll,
} from "../../tab/js/dom.js";
import { scrolls, takesWheel } from "../../tab/js/element_state.js";
import { hasArea } from "../../tab/js/geometry.js";
import { everyMatch, isOurs, knownRoots } from "../../tab/js/shadow_roots.js";
import { alternativesIn, selectorsOfRules } from "../../tab/js/style_sheets.js";
import { drawnFor, isPartlyDrawn } from "../../snapshots/js/drawn_text.js";
import { plainModalLayers } from "../../snapshots/js/plain_modal.js";
import { DIALOG, isModal, isSeenThoughHidden, showsSomething } from "../../snapshots/js/usable.js";
import { visibilityGauges } from "../../snapshots/js/visibility.js";

const TELLING_STYLES = (
  "display visibility contentVisibility cursor textTransform textDecorationLine content " +
  "whiteSpaceCollapse listStyleType overflow webkitTextSecurity pointerEvents interactivity " +
  "backgroundImage"
).split(" ");
// Declarations that one of those may follow from.
const TELLING_DECLARATION = new RegExp(
  "(^|; )(--|all:|display|visibility|content|cursor|text-transform|text-decoration|white-space|" +
    "list-style|overflow|-webkit-text-security|pointer-events|interactivity|background(-image)?:" +
    "[^;]*(url|var)|position|float|counter|quotes|opacity|transform:|scale|color: transparent|" +
    "font-size: 0px)",
);
const PSEUDO_ELEMENT = /::[\w-]+(\([^)]*\))?|:(before|after|first-letter|first-line)\b/g;
// What such a selector matches can change though no attribute of it or its ancestors does.
const REACHES_AFAR = /[+~](?!=)|(?<!\\):(?!(not|is|where|root)\b)/;
// With only these, that takes a mutation of some element, or a move of the pointer.
const SETTLED_PSEUDO_CLASS =
  /\\:|:(not|is|where|root|has|hover|link|any-link|visited|(first|last|only|nth|nth-last)-(child|of-type))\b/g;
const MOST_TELLING_RULES = 10000;

const HAS_STATE =
  "input,select,textarea,[role=textbox],option,dialog,[popover],[popovertarget],[commandfor]";

// Unless `generates` is false, this includes pseudo-elements, which are slow to ask about.
function styleSummary(element, style, generates) {
  if (style.display === "none") return "none";
  let summary = "";
  for (const name of TELLING_STYLES) summary += `${style[name]}|`;
  if (style.display === "inline") summary += style.margin + style.padding + style.verticalAlign;
  for (const pseudo of generates ? ["::before", "::after", "::marker"] : []) {
    const generated = getComputedStyle(element, pseudo);
    if (/^(none|normal)$/.test(generated.content)) continue;
    summary += pseudo + styleSummary(element, generated, false);
  }
  for (const pseudo of generates ? ["::first-letter", "::first-line"] : [])
    summary += getComputedStyle(element, pseudo).textTransform;
  return summary;
}

function stateSummary(element) {
  const opened = dom(element).popoverTargetElement ?? dom(element).commandForElement ?? element;
  return [
    drawnFor(element)?.text ?? dom(element).value,
    isPartlyDrawn(element),
    dom(element).checked,
    dom(element).indeterminate,
    dom(element).selected,
    dom(element).validity?.valid,
    dom(element).matches(":user-invalid"),
    dom(opened).matches(":popover-open"),
  ].join("|");
}

// A function that sums up what a snapshot makes of this element's size and place, if anything.
function gaugeFor(element, style, { listened, isHidden }) {
  const gauges = visibilityGauges(element, style);
  if (/auto|scroll/.test(style.overflow) || takesWheel(element, style)) gauges.push(() => scrolls(element, style));
  if (style.contentVisibility === "auto")
    gauges.push(() =>
      dom(dom(element).firstElementChild)?.checkVisibility({ contentVisibilityAuto: true }),
    );
  if (dom(element).localName === "canvas") gauges.push(() => hasArea(element));
  if (isHidden && dom(element).matches(`${CONTROL},canvas`))
    gauges.push(() => isSeenThoughHidden(element, () => everyMatch(DIALOG).filter(isModal)));
  if (mayBeClickable(element, style, listened)) {
    gauges.push(() => {
      const { width, height } = dom(element).getBoundingClientRect();
      const isLarge = width * height > (innerWidth * innerHeight) / 3;
      return [showsSomething(element), isLarge, isHidden && isSeenThoughHidden(element, () => [])];
    });
  }
  return gauges.length ? () => gauges.map((gauge) => gauge() || "").join("") : null;
}

function mayBeClickable(element, style, listened) {
  const reacts =
    style.cursor === "pointer" || listened.has(element) || listened.has(dom(element).parentNode);
  return reacts && !dom(element).closest(CONTROL);
}

// The rules that bear on a snapshot: their `text`, to compare; the selectors that reach `afar`; and
// one for all that `generates` content. Null if only each element's own style can tell.
function tellingRules() {
  /** @type {unknown[]} */
  const text = [innerWidth, innerHeight];
  let isKnown = true;
  const applies = ({ mediaText }) => !mediaText || matchMedia(mediaText).matches;
  const isTelling = (style) => {
    if (!TELLING_DECLARATION.test(style.cssText)) return false;
    text.push(style.parentRule.selectorText, style.cssText);
    for (let up = style.parentRule; up; up = up.parentRule ?? up.parentStyleSheet ?? up.ownerRule) {
      if (up.media) text.push(up.disabled, applies(up.media));
      if ("containerQuery" in up || up.constructor.name === "CSSScopeRule") isKnown = false;
    }
    return true;
  };
  const selectors = selectorsOfRules(isTelling, MOST_TELLING_RULES)?.flatMap(alternativesIn);
  if (!selectors || !isKnown) return null;
  const subject = (selector) => selector.replace(PSEUDO_ELEMENT, "[\0]");
  const queryable = (selector) => subject(selector).replaceAll("[\0]", ":where(*)");
  const generating = selectors.filter((one) => /:(before|after|marker|first-l)/.test(one));
  return {
    text: text.join("\n"),
    afar: new Set(selectors.filter((one) => REACHES_AFAR.test(subject(one))).map(queryable)),
    generates: `:is(q,${generating.map(queryable)})`,
  };
}

// The elements that match a selector of tags and attributes, without searching for them each time.
export class Matching {
  #selector;
  #elements;

  constructor(selector) {
    this.#selector = selector;
    this.#elements = new Set(everyMatch(selector));
  }

  // Any new one is in `changed`, or below.
  after(changed) {
    for (const top of changed) {
      if (!dom(top)?.isConnected || !isElement(top)) continue;
      for (const element of [top, ...queryAll(top, this.#selector)]) this.#elements.add(element);
    }
    const stays = (one) => dom(one).isConnected && isOurs(one) && dom(one).matches(this.#selector);
    return [...(this.#elements = new Set([...this.#elements].filter(stays)))];
  }
}

// Keeps each element's style and state, and says whose have changed.
export class StyleState {
  #styles = new WeakMap();
  #states = new WeakMap();
  #gauges = new Map();
  #matches = new Map();
  #animated = [];
  #rules = null;
  #hovered = [];
  #stateful = new Matching(HAS_STATE);
  modals = [];
  // Elements whose generated text depends on all that comes before them.
  counting = new Set();

  // Only `suspects`, and what is in them, are known to have had an attribute or a parent changed.
  changed(suspects, listened, isReshaped) {
    const stateful = this.#stateful.after(suspects);
    this.modals = [
      document.fullscreenElement,
      ...stateful.filter((one) => dom(one).matches(":modal")),
      ...plainModalLayers(),
    ];
    const popovers = stateful.filter((element) => dom(element).popover);
    const changed = new Set();
    const seen = new Set();
    for (const top of [...this.#restyled(isReshaped), ...popovers, ...suspects]) {
      if (dom(top)?.isConnected && isElement(top)) this.#review(top, listened, seen, changed);
    }
    for (const [element, known] of this.#gauges) {
      if (!dom(element).isConnected) this.#gauges.delete(element);
      else if (!seen.has(element) && known.reading !== (known.reading = known.gauge()))
        changed.add(element);
    }
    for (const element of stateful) {
      if (differs(this.#states, element, stateSummary(element))) changed.add(element);
    }
    for (const element of this.counting)
      if (!dom(element).isConnected) this.counting.delete(element);
    return changed;
  }

  // The elements that other rules may apply to now.
  #restyled(isReshaped) {
    const [before, rules] = [this.#rules, (this.#rules = tellingRules())];
    const restyled = this.#animated;
    this.#animated = knownRoots
      .flatMap((root) => dom(root).getAnimations())
      .map(({ effect }) => effect?.target);
    restyled.push(...this.#animated);
    const [wasHovered, hovered] = [this.#hovered, (this.#hovered = everyMatch(":hover"))];
    const isStill = !isReshaped && areSame(wasHovered, hovered);
    const matched = this.#matches;
    this.#matches = new Map();
    for (const selector of rules?.afar ?? []) {
      const isSettled = isStill && !selector.replace(SETTLED_PSEUDO_CLASS, "").includes(":");
      const now = (isSettled && matched.get(selector)) || new Set(everyMatch(`:is(${selector})`));
      const then = matched.get(selector) ?? now;
      for (const element of now) if (!then.has(element)) restyled.push(element);
      for (const element of then) if (!now.has(element)) restyled.push(element);
      this.#matches.set(selector, now);
    }
    return rules && rules.text === before?.text ? restyled : [document.documentElement];
  }

  #review(top, listened, seen, changed) {
    const stack = [[top, !!closest(top, "[aria-hidden=true]")]];
    while (stack.length) {
      const [element, isInHidden] = stack.pop();
      if (seen.has(element) || UNRENDERED.test(dom(element).localName)) continue;
      seen.add(element);
      const style = getComputedStyle(element);
      const generates = !this.#rules || dom(element).matches(this.#rules.generates);
      const summary = styleSummary(element, style, generates);
      if (differs(this.#styles, element, summary)) changed.add(element);
      if (/counters?\(/.test(summary)) this.counting.add(element);
      const isHidden = isInHidden || dom(element).getAttribute("aria-hidden") === "true";
      const gauge = summary !== "none" && gaugeFor(element, style, { listened, isHidden });
      const reading = gauge ? gauge() : "";
      if (reading !== (this.#gauges.get(element)?.reading ?? "")) changed.add(element);
      if (gauge) this.#gauges.set(element, { gauge, reading });
      else this.#gauges.delete(element);
      if (summary === "none") continue;
      for (const child of childElementsOf(element)) stack.push([child, isHidden]);
    }
  }
}

/**
 * Stores the value, and says whether another was there.
 * @param {WeakMap<object, unknown>} known
 * @param {object} key
 * @param {unknown} value
 */
export function differs(known, key, value) {
  return known.get(key) !== value && !!known.set(key, value);
}
