// Plain states of an element that many features ask about.

import { nodeWithId } from "./bridge.js";
import { CONTROL, closest, dom, shadowOf } from "./dom.js";

/** @param {Element} element */
export const isDisabled = (element) =>
  !!dom(closest(element, CONTROL))?.matches(":disabled") ||
  !!closest(element, "button:disabled") ||
  dom(element).matches(":disabled") ||
  dom(closest(element, "[aria-disabled]"))?.getAttribute("aria-disabled") === "true";

export function focusedElement() {
  let active = document.activeElement;
  while (active && shadowOf(active)?.activeElement) active = shadowOf(active).activeElement;
  return active;
}

/** @param {Element} box */
export const fitsOneCharacter = (box) =>
  !!box && dom(box).offsetWidth < Math.max(70, 1.5 * dom(box).offsetHeight);

// What the last walk found to be clickable, though it is no control.
export let clickables = new WeakSet();

export function forgetClickables() {
  clickables = new WeakSet();
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function scrolls(element, style) {
  if (takesWheel(element, style)) return true;
  if (!/auto|scroll/.test(style.overflow)) return false;
  if (element === document.documentElement || dom(element).matches("select,textarea,input"))
    return false;
  if (element === document.body && dom(element).clientHeight >= innerHeight) return false;
  const may = (/** @type {string} */ overflow) => overflow === "auto" || overflow === "scroll";
  return (
    (may(style.overflowY) && dom(element).scrollHeight > dom(element).clientHeight + 4) ||
    (may(style.overflowX) && dom(element).scrollWidth > dom(element).clientWidth + 4)
  );
}

/**
 * Whether a person can change its scroll position that way.
 * @param {Element} element
 * @param {boolean} vertical
 */
export function scrollsAlong(element, vertical) {
  const room = vertical
    ? dom(element).scrollHeight - dom(element).clientHeight
    : dom(element).scrollWidth - dom(element).clientWidth;
  if (room <= 1) return false;
  const overflow = getComputedStyle(element)[vertical ? "overflowY" : "overflowX"];
  return (
    element === document.scrollingElement ||
    (/auto|scroll/.test(overflow) &&
      (element !== document.body || dom(element).clientHeight < dom(element).scrollHeight))
  );
}

let wheelListeners = new WeakSet();

/** @param {NodeId[]} ids */
export function setWheelListeners(ids) {
  wheelListeners = new WeakSet(ids.map(nodeWithId).filter(Boolean));
}

/**
 * A list with no scroll position of its own, which moves its content when the wheel turns.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export const takesWheel = (element, style) =>
  wheelListeners.has(element) &&
  /hidden|clip/.test(style.overflowY) &&
  dom(element).clientHeight > 50 &&
  element !== document.body &&
  element !== document.documentElement;
