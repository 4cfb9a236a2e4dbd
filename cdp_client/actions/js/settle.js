// Watches a document after an action: when it last changed, and the alerts that it showed.

import {
  EVERY_MUTATION, closest, dom, isElement, isShown, parentOf, rootsIn, textOf,
} from "../../tab/js/dom.js";
import { knownRoots } from "../../tab/js/shadow_roots.js";
import { ownTimeout } from "../../tab/js/timers.js";

export const LIVE =
  "[role=alert],[role=status],[role=alertdialog],[aria-live=polite],[aria-live=assertive]";
const MOST_ALERTS = 10;
// Whichever of these comes last ends the entering of a value.
const ENTERING = ["input", "change", "keyup", "click", "focusout"];

let watch = null;

const textIn = (region) =>
  dom(region).isConnected && isShown(region) ? textOf(region, 300).slice(0, 300) : "";

const isUrgent = (region) =>
  dom(region).matches("[role=alert],[role=alertdialog],[aria-live=assertive]");

// What each live region has said. A status that keeps saying something is a bar, not an alert.
class Announcements {
  /** @type {Map<Element, { parent: Element, texts: Set<string>, isBar: boolean }>} */
  #regions = new Map();

  constructor(regions) {
    for (const region of regions)
      if (!isUrgent(region) && textIn(region)) this.#add(region).isBar = true;
  }

  #add(region) {
    const said = { parent: parentOf(region), texts: new Set(), isBar: false };
    this.#regions.set(region, said);
    return said;
  }

  note(region, removed) {
    const text = textIn(region);
    if (!text) return;
    // A page may draw the same region anew.
    const former = removed.find((node) => this.#regions.get(node)?.parent === parentOf(region));
    if (former && !this.#regions.has(region) && !dom(former).isConnected) {
      this.#regions.set(region, this.#regions.get(former));
      this.#regions.delete(former);
    }
    const { texts } = this.#regions.get(region) ?? this.#add(region);
    if (texts.size < MOST_ALERTS) texts.add(text);
  }

  report() {
    const [gone, showing] = [[], []];
    for (const [region, { texts, isBar }] of this.#regions) {
      if (!texts.size) continue;
      const now = textIn(region);
      if (!now || isUrgent(region)) gone.push(...[...texts].filter((text) => !now.includes(text)));
      if (now && !isBar) showing.push(now);
    }
    return { gone: gone.slice(0, MOST_ALERTS), showing: showing.slice(0, MOST_ALERTS) };
  }
}

/** @param {number} lifetime */
export const startWatching = (lifetime) => {
  stopWatching();
  /** @type {Fields} */
  const state = (watch = { changedAt: null, enteredAt: null, roots: new Set() });
  for (const root of [...knownRoots, ...rootsIn(document)]) state.roots.add(root);
  const live = [...state.roots].flatMap((root) => [...root.querySelectorAll(LIVE)]);
  state.announcements = new Announcements(live);
  state.observer = new MutationObserver((mutations) => {
    state.changedAt = performance.now();
    const regions = new Set();
    for (const { target, addedNodes } of mutations.slice(0, 200)) {
      regions.add(closest(target, LIVE));
      for (const node of [...addedNodes].filter(isElement)) {
        for (const region of dom(node).matches(LIVE) ? [node] : dom(node).querySelectorAll(LIVE))
          regions.add(region);
      }
    }
    const removed = mutations.slice(0, 200).flatMap(({ removedNodes }) => [...removedNodes]);
    for (const region of regions) if (region) state.announcements.note(region, removed);
  });
  for (const root of state.roots) state.observer.observe(root, EVERY_MUTATION);
  const { signal } = (state.ending = new AbortController());
  const hear = ({ type }) => {
    if (type === "input" || state.enteredAt) state.enteredAt = performance.now();
  };
  for (const type of ENTERING) addEventListener(type, hear, { capture: true, signal });
  signal.addEventListener("abort", () => state.observer.disconnect());
  ownTimeout(() => state.ending.abort(), lifetime);
};

// True if a shadow root has come to light since the watch began, which counts as a change.
export const watchNewRoots = () => {
  const roots = watch ? knownRoots.filter((root) => !watch.roots.has(root)) : [];
  for (const root of roots) {
    watch.roots.add(root);
    watch.observer.observe(root, EVERY_MUTATION);
    watch.changedAt = performance.now();
  }
  return roots.length > 0;
};

export const watched = () => {
  const isEnding = (animation) =>
    animation.playState === "running" && animation.effect?.getComputedTiming().endTime < 2000;
  const secondsSince = (time) => (time ? (performance.now() - time) / 1000 : null);
  return {
    quiet: secondsSince(watch?.changedAt),
    entered: secondsSince(watch?.enteredAt),
    animating: document.getAnimations().some(isEnding),
    ...(watch?.announcements.report() ?? { gone: [], showing: [] }),
  };
};

export const stopWatching = () => void watch?.ending.abort();
