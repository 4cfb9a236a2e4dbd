// Judges each event of our click as it arrives, and swallows those bound for another element.

import {
  closedRoots, closest, dom, elementAt, isWithin, lineage, parentOf, sketch,
} from "../../tab/js/dom.js";
import { isDisabled } from "../../tab/js/element_state.js";
import { isVisible, overlaps } from "../../tab/js/geometry.js";
import { longestWatchMs, nextFrame, ownTimeout } from "../../tab/js/timers.js";
import { interceptor, plainPoint } from "../../elements/js/hit_test.js";
import { kindOf } from "../../snapshots/js/field_value.js";
import { holdsFocus, noteFocusing } from "./focus.js";

const PRESSES = ["pointerdown", "mousedown"];
const RELEASES = ["pointerup", "mouseup"];
const TOUCHES = ["touchstart", "touchend"];
const CLICKS = ["click", "auxclick", "dblclick", "contextmenu"];

const STATE_ATTRIBUTES = [
  "aria-expanded",
  "aria-checked",
  "aria-selected",
  "aria-pressed",
  "data-state",
];
const stateMark = (element) =>
  STATE_ATTRIBUTES.map((name) => dom(element).getAttribute(name)).join();

// The browser itself acts on these, and only at a whole click.
const NEEDS_CLICK = "a[href],label,summary,input,form button:not([type=button])";

// Where an element is before the press, to tell afterwards what the page did with it.
class Place {
  #element;
  #box;
  #line;
  #sizes;

  constructor(element) {
    this.#element = element;
    this.#box = dom(element).getBoundingClientRect();
    this.#line = lineage(element);
    this.#sizes = this.#line.map((up) => dom(up).childElementCount);
  }

  // The nearest element that held it and holds `hit` too.
  sharedWith(hit) {
    return this.#line.find((up) => isWithin(hit, up));
  }

  // Whether `hit` is in a copy that the page drew in its place, and no neighbour that moved up.
  isRedrawnAs(hit) {
    const at = this.#line.findIndex((up) => dom(up).isConnected);
    if (at < 1 || dom(this.#line[at]).childElementCount !== this.#sizes[at]) return false;
    const copy = lineage(hit).find((up) => parentOf(up) === this.#line[at]);
    return !!copy && dom(copy).textContent === dom(this.#line[at - 1]).textContent;
  }

  isStillAt({ clientX: x, clientY: y }) {
    const box = dom(this.#element).getBoundingClientRect();
    const point = { left: x, right: x, top: y, bottom: y };
    return overlaps(box, point) || (box.x === this.#box.x && box.y === this.#box.y);
  }
}

let guard = null;
// What the next guard will tell. It is asked for before arming, as input overtakes later calls.
let awaited = null;
const guardOutcome = () =>
  (awaited ??= { press: Promise.withResolvers(), outcome: Promise.withResolvers() });

function armNothing() {
  awaited?.press.resolve(false);
  awaited?.outcome.resolve({});
  awaited = null;
}

/**
 * With no element, this document is above the target's frame and should get no event at all.
 * @param {Element | null} element
 * @param {string} lastEvent
 * @param {boolean} [allowNested]
 */
export const arm = (element, lastEvent, allowNested) => {
  guard?.stop();
  if (element) noteFocusing(element);
  const outcome = { pressed: false, completed: false };
  const before = element && stateMark(element);
  const place = element && new Place(element);
  let captor = null;
  let isInPlace = false;
  const watching = new AbortController();
  const told = guardOutcome();
  awaited = null;
  const stop = () => {
    watching.abort();
    told.press.resolve(false);
    if (outcome.pressed && !outcome.completed) {
      const opensPopup =
        dom(element).matches("select,[aria-haspopup]:not([aria-haspopup=false]),[role=combobox]") ||
        !!dom(element).querySelector("[role=combobox][aria-expanded=true]");
      outcome.reacted =
        opensPopup ||
        // A calendar may slide out over its field, which has got the focus by then.
        (isInPlace && kindOf(element) === "text" && holdsFocus(element)) ||
        !!captor ||
        !dom(element).isConnected ||
        !isVisible(element) ||
        isDisabled(element) ||
        stateMark(element) !== before;
    }
    told.outcome.resolve(outcome);
    return outcome;
  };
  const judge = (event) => {
    if (!event.isTrusted) return;
    if (event.type === "mousedown") guard.heldCount = event.detail;
    else if (RELEASES.includes(event.type)) guard.heldCount = 0;
    const [target] = event.composedPath();
    // The path stops at a closed root, so look inside it ourselves.
    const hit = closedRoots.has(target) ? elementAt(event.clientX, event.clientY) : target;
    const other = element ? interceptor(element, hit, allowNested || outcome.pressed) : hit;
    if (!other && !(outcome.obstacle && !outcome.pressed)) {
      outcome.pressed = true;
      told.press.resolve(true);
      if (event.type !== lastEvent) return;
      outcome.completed = true;
      outcome.downloads = !!closest(hit, "a[download]");
      stop();
    } else if (!outcome.pressed || !belongsToPress(event, hit)) {
      outcome.obstacle ??= sketch(other);
      event.preventDefault();
      event.stopImmediatePropagation();
      if (outcome.pressed && RELEASES.includes(event.type)) releaseAbove(event, hit);
    }
  };
  // A touch event follows its pointer event, and shares that one's fate.
  let touchStart = null;
  const judgeTouch = (event) => {
    if (!event.isTrusted) return;
    if (!outcome.pressed) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    if (event.type === "touchstart") return void (touchStart = event);
    // A page that cancels either event has taken the tap, and no click follows.
    ownTimeout(() => {
      if (watching.signal.aborted) return;
      if (!event.defaultPrevented && !touchStart?.defaultPrevented) return;
      outcome.completed = outcome.pressed;
      stop();
    }, 0);
  };
  // Whether the page's answer to the press is what sends this event past the element.
  const belongsToPress = (event, hit) => {
    if (event.type === "pointerup") {
      if (dom(hit).hasPointerCapture?.(event.pointerId)) captor = hit;
      isInPlace = place.isStillAt(event);
      outcome.covered = isInPlace && !closest(element, NEEDS_CLICK);
    }
    const isAbove = place.sharedWith(hit) === hit;
    if (place.isRedrawnAs(hit)) return true;
    if (RELEASES.includes(event.type)) return isAbove || hit === captor;
    const isRestOfPress = event.type === "mousedown" && event.detail === 1;
    return isAbove && (hit === captor || isRestOfPress);
  };
  // A page that heard the press and no release would go on dragging or selecting.
  const releaseAbove = (event, hit) =>
    dom(place.sharedWith(hit))?.dispatchEvent(new event.constructor(event.type, event));
  for (const type of [...PRESSES, ...RELEASES, ...CLICKS]) {
    addEventListener(type, judge, { capture: true, signal: watching.signal });
  }
  for (const type of TOUCHES) {
    addEventListener(type, judgeTouch, { capture: true, passive: false, signal: watching.signal });
  }
  const timer = ownTimeout(stop, longestWatchMs);
  watching.signal.addEventListener("abort", () => clearTimeout(timer));
  guard = { stop, outcome, heldCount: 0 };
};

/**
 * The usual click needs no scrolling or waiting, so one call can find its point and arm.
 * @param {Element} element
 * @param {string} lastEvent
 */
export const armIfPlain = (element, lastEvent) => {
  const point = plainPoint(element);
  if (point) arm(element, lastEvent);
  else armNothing();
  return point;
};

// Settles before the page's own handlers run, so before they can navigate or open a dialog.
export const clickOutcome = () => guardOutcome().outcome.promise;
// Settles at the press, so it is known even if the document is gone before the outcome.
export const wasPressed = () => guardOutcome().press.promise;
export const wasSwallowed = () => !!guard?.outcome.obstacle && !guard.outcome.pressed;
// The click count of a press that has had no release, or 0.
export const heldCount = () => guard?.heldCount ?? 0;
export const disarm = () => (armNothing(), guard?.stop());

// Older Chromium drops all input until a new page has painted content, or for half a second.
export const untilInputIsTaken = async () => {
  const isOld = +navigator.userAgent.match(/Chrome\/(\d+)/)?.[1] < 156;
  const parsedAt = performance.getEntriesByType("navigation")[0]?.domInteractive || Infinity;
  const hasPainted = () => performance.getEntriesByName("first-contentful-paint").length > 0;
  if (!isOld || hasPainted() || performance.now() > parsedAt + 2000) return;
  await nextFrame();
  const end = performance.now() + 550;
  while (!hasPainted() && performance.now() < end) await nextFrame();
  await nextFrame();
};
