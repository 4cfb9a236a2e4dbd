// What changes on the page: controls that pointing reveals, and what a step brings about.

import {
  CONTROL, closest, dom, isWithin, lineage, queryAll, referencedBy, withRoles,
} from "../../tab/js/dom.js";
import { isVisible } from "../../tab/js/geometry.js";
import { isSecret } from "../../tab/js/secrets.js";
import { ownTimeout } from "../../tab/js/timers.js";
import { roughRole } from "../../snapshots/js/roles.js";
import { roughName } from "../../snapshots/js/signature.js";
import { DIALOG, LIST, PAGE_PART } from "../../snapshots/js/usable.js";
import { capture, knownName, markOf, tell, wantNames } from "./names.js";

const POPUP = withRoles("menu listbox");
export const OPENS_POPUP = "[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded]";
const STATES = ["expanded", "pressed", "selected"];
const CHECKS_AFTER_MS = [0, 60, 200, 500, 1200];
const wasShown = new WeakSet();
const revealers = new WeakMap();
export let hasScanned = false;
export let hovered = null;
export let lastStep = null;
let outcome = null;

/** @param {Fields | null} step */
export function setLastStep(step) {
  lastStep = step;
}

// How many levels above one element its tree meets another's.
function distance(from, to) {
  const line = lineage(to);
  const level = lineage(from).findIndex((up) => line.includes(up));
  return level < 0 ? Infinity : level;
}

function mayOpen(opener, control) {
  if (opener === control || isWithin(opener, control)) return false;
  if (referencedBy(opener, "aria-controls").some((one) => isWithin(control, one))) return true;
  if (dom(opener).matches(OPENS_POPUP) && closest(control, POPUP)) return true;
  const level = distance(opener, control);
  return level <= 2 && !dom(lineage(opener)[level]).matches(`html,body,${PAGE_PART},${DIALOG}`);
}

/**
 * Notes which controls show. One that has just appeared beside the pointer was revealed by it.
 * @param {Scope} [scope]
 * @param {(Fields | null)[]} [pointed]
 */
export function scanControls(scope = document, pointed = [hovered]) {
  const openers = pointed.filter((one) => one?.element && one.wasThere && hasScanned);
  const isFresh = lastStep?.element && performance.now() - lastStep.at < 1000;
  const shown = [];
  for (const control of queryAll(scope, CONTROL)) {
    isSecret(control); // A password stays one when the page is told to show it.
    if (!dom(control).checkVisibility({ visibilityProperty: true })) {
      wasShown.delete(control);
      revealers.delete(control);
      continue;
    }
    shown.push(control);
    if (wasShown.has(control)) continue;
    wasShown.add(control);
    const [opener] = openers
      .filter(({ element }) => dom(element).isConnected && mayOpen(element, control))
      .sort((one, other) => distance(one.element, control) - distance(other.element, control));
    if (!opener || opener.isSpent) continue;
    const isNearer = () => distance(opener.element, control) < distance(lastStep.element, control);
    if (isFresh && mayOpen(lastStep.element, control) && !isNearer()) continue;
    revealers.set(control, (opener.captured ??= capture(opener.element)));
  }
  hasScanned ||= scope === document && document.readyState !== "loading";
  return shown;
}

/** @param {Element} element */
export function pointAt(element) {
  if (element === hovered?.element) return;
  // Pointing at what is new cannot be what revealed it.
  const inside = dom(element).matches(CONTROL) ? [] : [...dom(element).querySelectorAll(CONTROL)];
  const wasThere = dom(element).matches(CONTROL)
    ? wasShown.has(element)
    : !closest(element, POPUP) && !(inside.length && dom(element).matches(`${LIST},${DIALOG}`));
  const pointed = [{ element, wasThere }, hovered];
  hovered = pointed[0];
  const near = pointed.map((one) => one && lineage(one.element).slice(0, 3));
  const scopes = near.map((line) =>
    line?.findLast((up) => dom(up).querySelectorAll("*").length < 500),
  );
  for (const scope of new Set([...scopes, closest(element, POPUP)])) {
    if (scope) scanControls(scope, pointed);
  }
  if (!knownName(element) && dom(element).matches(CONTROL)) wantNames(element);
}

/**
 * The hovers that a control needs before it shows, outermost first.
 * @param {Element} element
 */
export function hoversFor(element) {
  const hovers = [];
  for (let one = element; hovers.length < 4 && revealers.has(one); one = hovers[0].element) {
    hovers.unshift(revealers.get(one));
  }
  return hovers;
}

const shownDialogs = () => queryAll(document, DIALOG).filter(isVisible);
const statesNow = (element) => STATES.map((state) => dom(element)?.getAttribute(`aria-${state}`));

/** @param {Element} element */
export const baseline = (element) => ({ dialogs: shownDialogs(), states: statesNow(element) });

/**
 * @param {number} id
 * @param {Fields} captured
 * @param {Fields} before
 */
export function watchOutcome(id, captured, before) {
  const timers = CHECKS_AFTER_MS.map((delay) => ownTimeout(checkOutcome, delay));
  outcome = { id, ...captured, before, timers, told: "{}" };
}

// The last check wins, so what only flickered is no condition.
function checkOutcome() {
  if (!outcome) return;
  const { id, element, mark, before } = outcome;
  const found = {};
  const dialog = shownDialogs().find((one) => !before.dialogs.includes(one));
  if (dialog && /dialog/.test(roughRole(dialog))) {
    Object.assign(found, { role: roughRole(dialog), name: roughName(dialog) });
  } else if (dom(element)?.isConnected && isVisible(element) && markOf(element) === mark) {
    const now = statesNow(element);
    const changed = now.findIndex(
      (value, index) => value === "true" && before.states[index] !== value,
    );
    if (changed >= 0 && !closest(element, "[aria-hidden=true],[inert]"))
      found.state = STATES[changed];
  }
  if (outcome.told !== (outcome.told = JSON.stringify(found))) tell("outcome", { id, ...found });
}

export function closeOutcome() {
  checkOutcome();
  outcome?.timers.forEach(clearTimeout);
  outcome = null;
}
