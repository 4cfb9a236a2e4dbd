// Watches a document after an action: when it last changed, and the alerts that it showed.

const LIVE =
  "[role=alert],[role=status],[role=alertdialog],[aria-live=polite],[aria-live=assertive]";
const MOST_ALERTS = 10;

let watch = null;

api.startWatching = (lifetime, knowsRoots) => {
  watch?.observer.disconnect();
  const state = (watch = { changedAt: null, alerts: new Set() });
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
  for (const root of knowsRoots ? knownRoots : rootsIn(document)) {
    state.observer.observe(root, {
      subtree: true,
      childList: true,
      attributes: true,
      characterData: true,
    });
  }
  setTimeout(() => state.observer.disconnect(), lifetime);
};

api.watched = () => {
  const isEnding = (animation) =>
    animation.playState === "running" && animation.effect?.getComputedTiming().endTime < 2000;
  return {
    quiet: watch?.changedAt ? (performance.now() - watch.changedAt) / 1000 : null,
    animating: document.getAnimations().some(isEnding),
    alerts: [...(watch?.alerts ?? [])],
  };
};

api.stopWatching = () => void watch?.observer.disconnect();
