// Watches a document after an action: when it last changed, and the alerts that it showed.

import {
  EVERY_MUTATION, closest, dom, isElement, isShown, rootsIn, textOf,
} from "../../tab/js/dom.js";
import { knownRoots } from "../../tab/js/shadow_roots.js";
import { ownTimeout } from "../../tab/js/timers.js";

export const LIVE =
  "[role=alert],[role=status],[role=alertdialog],[aria-live=polite],[aria-live=assertive]";
const MOST_ALERTS = 10;

let watch = null;

/** @param {number} lifetime */
export const startWatching = (lifetime) => {
  watch?.observer.disconnect();
  /** @type {Fields} */
  const state = (watch = { changedAt: null, alerts: new Set(), roots: new Set() });
  for (const root of [...knownRoots, ...rootsIn(document)]) state.roots.add(root);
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
    for (const region of regions) {
      const text = region && isShown(region) ? textOf(region, 300).slice(0, 300) : "";
      if (text && state.alerts.size < MOST_ALERTS) state.alerts.add(text);
    }
  });
  for (const root of state.roots) state.observer.observe(root, EVERY_MUTATION);
  ownTimeout(() => state.observer.disconnect(), lifetime);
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
  return {
    quiet: watch?.changedAt ? (performance.now() - watch.changedAt) / 1000 : null,
    animating: document.getAnimations().some(isEnding),
    alerts: [...(watch?.alerts ?? [])],
  };
};

export const stopWatching = () => void watch?.observer.disconnect();
