// Who has the focus, and which fields exist without it.

import { dom, isWithin, lineage } from "../../tab/js/dom.js";
import { focusedElement } from "../../tab/js/element_state.js";
import { ownTimeout } from "../../tab/js/timers.js";

// Fields known to exist without the focus. Any other may be an editor that closes when it loses it.
export const lastingFields = new WeakSet(document.querySelectorAll("[autofocus]"));

/** @param {Element} element */
export function noteFocusing(element) {
  if (!holdsFocus(element)) lastingFields.add(element);
}

/** @param {Element} element */
export const holdsFocus = (element) => {
  const active = focusedElement();
  const isHost =
    dom(element).isContentEditable && dom(active)?.isContentEditable && isWithin(element, active);
  return !!active && (isWithin(active, element) || isHost);
};

// Checking a value takes the focus away, and the page saves or validates then. So the focus comes
// back unheard: the page hears of it only if the field is used again, and of no second blur if not.
/** @type {{ field: HTMLElement, announce: () => void } | null} */
let unheard = null;

const MOVES_ON = /^(Tab|Shift)$/;

/**
 * Before anything is done to a field that the page takes to have lost the focus.
 * @param {Element} element
 */
export function announceFocus(element) {
  if (unheard && holdsFocus(element)) unheard.announce();
}

/**
 * Keeps these events from the page. One within a shadow root does not reach the window.
 * @param {Element} field
 * @param {string[]} types
 * @param {AbortSignal} signal
 * @param {(event: Event) => void} [then]
 */
function swallow(field, types, signal, then) {
  const roots = new Set([window, ...lineage(field).map((up) => dom(up).getRootNode())]);
  const stop = (event) => {
    if (event.target === window) return;
    event.stopImmediatePropagation();
    then?.(event);
  };
  for (const root of roots) {
    for (const type of types) root.addEventListener(type, stop, { capture: true, signal });
  }
}

/**
 * @param {HTMLElement} field
 * @param {() => () => void} rememberCaret
 */
export function refocusUnheard(field, rememberCaret) {
  if (holdsFocus(field)) return;
  const arriving = new AbortController();
  swallow(field, ["focus", "focusin"], arriving.signal);
  dom(field).focus({ preventScroll: true });
  arriving.abort();
  if (!holdsFocus(field)) return;
  const watching = new AbortController();
  const options = { capture: true, signal: watching.signal };
  const end = () => {
    watching.abort();
    if (unheard?.field === field) unheard = null;
  };
  const announce = () => {
    end();
    if (!holdsFocus(field)) return;
    const restoreCaret = rememberCaret();
    dom(field).dispatchEvent(new FocusEvent("focus", { composed: true }));
    dom(field).dispatchEvent(new FocusEvent("focusin", { bubbles: true, composed: true }));
    restoreCaret();
  };
  unheard = { field, announce };
  swallow(field, ["blur", "focusout"], watching.signal, ({ type }) => type === "focusout" && end());
  // A field that is removed may get no blur.
  addEventListener("focus", end, options);
  const onKey = ({ key }) => {
    if (MOVES_ON.test(key)) return;
    announce();
    if (key !== "Enter" || dom(field).localName !== "input" || !holdsFocus(field)) return;
    // Many pages commit on Enter by calling blur(), and this value has had its blur.
    const committing = new AbortController();
    const stop = () => committing.abort();
    swallow(field, ["blur", "focusout"], committing.signal, ({ type }) => type === "focusout" && stop());
    addEventListener("input", stop, { capture: true, signal: committing.signal });
    ownTimeout(stop);
  };
  addEventListener("keydown", onKey, options);
  const onPress = (event) => {
    const path = event.composedPath();
    const own = [field, ...(dom(field).labels ?? [])];
    if (own.some((one) => path.includes(one))) announce();
  };
  addEventListener("pointerdown", onPress, options);
  for (const type of ["beforeinput", "input"]) addEventListener(type, announce, options);
}
