// What a snapshot shows of an element, but no MutationObserver reports: its style and its state.

import {
  CONTROL, UNRENDERED, areSame, childElementsOf, closest, dom, isElement, queryAll,
} from "../../tab/js/dom.js";
import { scrolls } from "../../tab/js/element_state.js";
import { hasArea } from "../../tab/js/geometry.js";
import { oncePerStyle } from "../../tab/js/once_per_walk.js";
import { everyMatch, isOurs, knownRoots } from "../../tab/js/shadow_roots.js";
import { isSecret } from "../../tab/js/secrets.js";
import { drawnFor, isPartlyDrawn } from "../../snapshots/js/drawn_text.js";
import { plainModalLayers } from "../../snapshots/js/plain_modal.js";
import { tableFactsOf } from "../../snapshots/js/table_facts.js";
import { isTicked, mayBeTicked } from "../../snapshots/js/ticks.js";
import { DIALOG, isModal, isSeenThoughHidden, showsSomething } from "../../snapshots/js/usable.js";
import { mayNeedGauges, visibilityGauges } from "../../snapshots/js/visibility.js";
import { StyleRules } from "./style_rules.js";

const TELLING_STYLES = (
  "display visibility contentVisibility cursor textTransform textDecorationLine content " +
  "whiteSpaceCollapse listStyleType overflow webkitTextSecurity pointerEvents interactivity " +
  "backgroundImage position fontSize webkitUserModify"
).split(" ");
// What sets a word apart from the one before it.
const SPACING_STYLES = "marginInline paddingInline borderInlineWidth verticalAlign".split(" ");
// An animation of these can show one thing to the tracker, and another to the reading just after.
const FLICKERS = /^(visibility|display|content|color|fontSize|--)/;
const PLACED_IN_A_TABLE = "[role=row],[aria-rowindex],[aria-colindex],[aria-colcount],[rowspan]";

const HAS_STATE =
  "input,select,textarea,[role=textbox],option,dialog,[popover],[popovertarget],[commandfor]," +
  "img,video,audio,object,set,animate";

// Unless `generates` is false, this includes pseudo-elements, which are slow to ask about.
function styleSummary(element, style, generates) {
  if (style.display === "none") return "none";
  let summary = "";
  for (const name of TELLING_STYLES) summary += `${style[name]}|`;
  if (style.display === "inline") {
    for (const name of SPACING_STYLES) summary += style[name];
    if (style.position !== "static") summary += style.inset;
  } else summary += style.counterReset + style.counterIncrement + style.counterSet;
  for (const pseudo of generates ? ["::before", "::after", "::marker"] : []) {
    const generated = getComputedStyle(element, pseudo);
    if (/^(none|normal)$/.test(generated.content)) continue;
    summary += pseudo + styleSummary(element, generated, false) + generated.quotes;
  }
  for (const pseudo of generates ? ["::first-letter", "::first-line"] : [])
    summary += getComputedStyle(element, pseudo).textTransform;
  return summary;
}

function stateSummary(element) {
  if (element instanceof HTMLImageElement) return `${element.complete}${!element.naturalWidth}`;
  if (element instanceof HTMLMediaElement) return `${element.networkState}${!element.error}`;
  if (element instanceof HTMLObjectElement) return `${!element.contentWindow}${hasArea(element)}`;
  const opened = dom(element).popoverTargetElement ?? dom(element).commandForElement ?? element;
  return [
    drawnFor(element)?.text ?? dom(element).value,
    isPartlyDrawn(element),
    isSecret(element),
    !dom(element).list,
    dom(element).validity?.badInput,
    dom(element).files?.length,
    dom(element).checked,
    dom(element).indeterminate,
    dom(element).selected,
    dom(element).validity?.valid,
    dom(element).matches(":user-invalid"),
    dom(opened).matches(":is(:popover-open,:open)"),
  ].join("|");
}

// A function that sums up what a snapshot makes of this element's size and place, if anything.
function gaugeFor(element, style, { listened, isHidden }) {
  const gauges = visibilityGauges(element, style);
  const isBox = style.display !== "inline";
  const overflow = isBox ? style.overflow : "";
  if (/auto|scroll|hidden|clip/.test(overflow)) gauges.push(() => scrolls(element, style));
  // The browser lets a pane take the focus for a single pixel.
  if (/auto|scroll/.test(overflow)) gauges.push(() => overflows(element));
  const isRow = dom(element).localName === "tr" && style.position === "absolute";
  if (isRow || (isBox && dom(element).matches(PLACED_IN_A_TABLE)))
    gauges.push(() => JSON.stringify(tableFactsOf(element)));
  if (mayBeTicked(element)) gauges.push(() => isTicked(element));
  if (isBox && style.contentVisibility === "auto")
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
      const isSeen = isHidden && isSeenThoughHidden(element, () => []);
      return [showsSomething(element), isLarge, isSeen];
    });
  }
  return gauges.length ? () => gauges.map((gauge) => gauge() || "").join("|").replace(/\|+$/, "") : null;
}

const isInlineText = oncePerStyle(
  (element, style) =>
    style.display === "inline" &&
    style.cursor !== "pointer" &&
    !/^(canvas|input|textarea)$/.test(dom(element).localName) &&
    !mayNeedGauges(element, style),
);

// True of most elements, and quick where they share their style.
const hasNoGauge = (element, listened) =>
  isInlineText(element) &&
  !(listened.has(element) || listened.has(dom(element).parentNode) || mayBeTicked(element));

function mayBeClickable(element, style, listened) {
  const reacts =
    style.cursor === "pointer" || listened.has(element) || listened.has(dom(element).parentNode);
  return reacts && !dom(element).closest(CONTROL);
}

function overflows(element) {
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = dom(element);
  return scrollWidth > clientWidth || scrollHeight > clientHeight;
}

const flickers = ({ playState, effect }) =>
  playState === "running" &&
  effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => FLICKERS.test(name)));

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
  #animated = [];
  #flickering = [];
  #stateful = new Matching(HAS_STATE);
  rules = new StyleRules();
  modals = [];
  // Elements whose generated text depends on all that comes before them.
  counting = new Set();

  // Only `suspects`, and what is in them, are known to have had an attribute or a parent changed.
  changed(suspects, listened, isReshaped) {
    const stateful = this.#stateful.after(suspects);
    this.modals = modalsAmong(stateful);
    const changed = new Set([...this.#flickering, ...this.#withNewState(stateful)]);
    const popovers = stateful.filter((element) => dom(element).popover);
    const wereAnimated = this.#animated;
    this.#noteAnimations(stateful);
    const restyled = [...this.rules.restyled(isReshaped), ...this.rules.inContainers()];
    const tops = [...restyled, ...wereAnimated, ...this.#animated, ...popovers, ...suspects];
    const seen = this.review(tops, listened, { changed });
    for (const element of this.#remeasured(seen)) changed.add(element);
    for (const element of this.counting)
      if (!dom(element).isConnected) this.counting.delete(element);
    return changed;
  }

  // The quick part of `changed`, which looks at no element's style: what may have changed.
  touched(isReshaped) {
    const restyled = this.rules.restyled(isReshaped);
    const stateful = this.#stateful.after([]);
    const [modals, animated] = [this.modals, new Set(this.#animated)];
    this.modals = modalsAmong(stateful);
    this.#noteAnimations(stateful);
    return [
      ...(areSame(modals, this.modals) ? [] : [document.documentElement]),
      ...(this.rules.areKnown ? restyled : []),
      ...this.#withNewState(stateful),
      ...this.#remeasured(new Set()),
      ...this.#animated.filter((element) => !animated.has(element)),
    ];
  }

  get isAnimated() {
    return this.#animated.length > 0;
  }

  *#remeasured(except) {
    for (const [element, known] of this.#gauges) {
      if (!dom(element).isConnected) this.#gauges.delete(element);
      else if (!except.has(element) && known.reading !== (known.reading = known.gauge()))
        yield element;
    }
  }

  #withNewState(elements) {
    // Scripts cannot see what is half typed into a number or a date.
    return elements.filter(
      (one) => differs(this.#states, one, stateSummary(one)) || dom(one).validity?.badInput,
    );
  }

  #noteAnimations(stateful) {
    const all = knownRoots.flatMap((root) => dom(root).getAnimations()).filter((one) => one.effect);
    this.#animated = all.map(({ effect }) => effect.target);
    // SVG's own animations are not among those.
    for (const one of stateful)
      if (one instanceof SVGAnimationElement) this.#animated.push(one.targetElement);
    this.#flickering = all.filter(flickers).map(({ effect }) => effect.target);
  }

  // If it `isBrief`, few styles are noted, and the others count as changed once they are in doubt.
  survey(listened, isBrief) {
    this.review([document.documentElement], listened, { isBrief });
  }

  // Notes the style of these elements and, if `isDeep`, of all in them. Gives those it has seen.
  review(tops, listened, { changed = new Set(), isDeep = true, isBrief = false }) {
    const seen = new Set();
    const generates = this.rules.generators();
    const stack = tops
      .filter((top) => dom(top)?.isConnected && isElement(top))
      .map((top) => [top, !!closest(top, "[aria-hidden=true]")]);
    while (stack.length) {
      const [element, isInHidden] = stack.pop();
      if (seen.has(element) || UNRENDERED.test(dom(element).localName)) continue;
      seen.add(element);
      const mayGenerate = generates(element);
      const isHidden = isInHidden || dom(element).getAttribute("aria-hidden") === "true";
      if (isBrief && !mayGenerate && !isHidden && hasNoGauge(element, listened)) {
        for (const child of childElementsOf(element)) stack.push([child, false]);
        continue;
      }
      const style = getComputedStyle(element);
      const isNoted = !isBrief || mayGenerate || style.display === "none";
      const summary = isNoted ? styleSummary(element, style, mayGenerate) : "";
      if (isNoted && differs(this.#styles, element, summary)) changed.add(element);
      if (/counters?\(|-quote/.test(summary)) this.counting.add(element);
      const gauge = summary !== "none" && gaugeFor(element, style, { listened, isHidden });
      const reading = gauge ? gauge() : "";
      if (reading !== (this.#gauges.get(element)?.reading ?? "")) changed.add(element);
      if (gauge) this.#gauges.set(element, { gauge, reading });
      else this.#gauges.delete(element);
      if (summary === "none" || !isDeep) continue;
      for (const child of childElementsOf(element)) stack.push([child, isHidden]);
    }
    return seen;
  }
}

const modalsAmong = (elements) => [
  document.fullscreenElement,
  ...elements.filter((one) => dom(one).matches(":modal")),
  ...plainModalLayers(),
];

/**
 * Stores the value, and says whether another was there.
 * @param {WeakMap<object, unknown>} known
 * @param {object} key
 * @param {unknown} value
 */
export function differs(known, key, value) {
  return known.get(key) !== value && !!known.set(key, value);
}
