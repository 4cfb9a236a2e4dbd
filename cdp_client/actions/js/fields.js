// Giving a field the focus or a value, and guarding the keys that are sent to it.

import { EDITABLE, closest, dom, isShown, lineage, sketch } from "../../tab/js/dom.js";
import { fitsOneCharacter, focusedElement } from "../../tab/js/element_state.js";
import { passSecrecy } from "../../tab/js/secrets.js";
import { endUnlessTyping, nextFrame, nextTask } from "../../tab/js/timers.js";
import { kindOf, valueOf } from "../../snapshots/js/field_value.js";
import { describeField } from "../../elements/js/field_state.js";
import { announceFocus, holdsFocus, noteFocusing } from "./focus.js";

/**
 * After the page has had its turn to reformat, reject or redraw the field.
 * @param {Element} element
 */
export const readBack = async (element) => {
  await nextFrame();
  await nextTask();
  return fieldNow(element);
};

/** @param {Element} element */
export function fieldNow(element) {
  const active = focusedElement();
  const isRedrawn = !dom(element).isConnected && dom(active)?.localName === dom(element).localName;
  if (isRedrawn) passSecrecy(element, active);
  return describeField(isRedrawn ? active : element);
}

// Where typing goes on in an input mask's template, such as (555) ___-____.
const firstBlank = (text) =>
  /^(_+|[\d_ ()+./:-]*[ )./:-]\d*_+\)?)$/.test(text) ? text.indexOf("_") : -1;

/**
 * Null once the element has the focus, else what has it. `caret` is "all", "end" or null.
 * @param {Element} element
 * @param {string | null} caret
 * @param {boolean} guardsKeys
 */
export const takeFocus = async (element, caret, guardsKeys) => {
  const had = holdsFocus(element);
  noteFocusing(element);
  if (caret) announceFocus(element);
  const releasesBefore = keyReleases;
  dom(dom(element).isContentEditable ? (closest(element, EDITABLE) ?? element) : element).focus();
  await nextTask();
  if (!holdsFocus(element)) return sketch(focusedElement() ?? document.documentElement);
  if (caret === "all" || (caret === "end" && !had)) {
    if (dom(element).isContentEditable) {
      getSelection().selectAllChildren(element);
      if (caret === "end") getSelection().collapseToEnd();
      // Editors learn of a selection from an event that comes later.
      await nextFrame();
      await nextTask();
    } else if (kindOf(element) === "text") {
      dom(element).select();
      const blank = dom(element).selectionStart === null ? -1 : firstBlank(dom(element).value);
      if (caret === "end" && blank >= 0) dom(element).setSelectionRange(blank, blank);
      else if (caret === "end") getSelection().modify("move", "forward", "documentboundary");
    }
  }
  // A caller that gave up meanwhile has already sent its release.
  if (guardsKeys && keyReleases === releasesBefore) guardKeys(element);
  return null;
};

/**
 * A label stands for its text field.
 * @param {Element} element
 */
export function selectText(element) {
  const { control } = dom(element).localName === "label" ? dom(element) : {};
  const target = control && kindOf(control) === "text" ? control : element;
  noteFocusing(target);
  announceFocus(target);
  dom(dom(target).isContentEditable ? (closest(target, EDITABLE) ?? target) : target).focus();
  if (dom(target).matches("input,textarea")) dom(target).select();
  else getSelection().selectAllChildren(target);
}

/** @param {Element} element */
export const dropFocus = (element) => void dom(element).blur();

let keyGuard = null;
let keyReleases = 0;
let keyArrival = null;

/**
 * Swallows typing that would land outside the element, except where a full box hands on to the
 * next.
 * @param {Element} element
 */
export const guardKeys = (element) => {
  keyGuard?.watching.abort();
  const watching = new AbortController();
  const state = (keyGuard = { watching, strayedTo: null, boxes: [element], keys: [] });
  const judge = (event) => {
    if (event.isTrusted && event.key !== "Unidentified") keyArrival?.resolve(true);
    if (/^[\p{L}\p{N}]$/u.test(event.key ?? "")) state.keys.push(event);
    if (!event.isTrusted || (holdsFocus(element) && !state.strayedTo)) return;
    const active = focusedElement();
    const isFull =
      dom(element).value?.length &&
      dom(element).value.length >=
        (dom(element).maxLength > 0
          ? dom(element).maxLength
          : [element, active].every(fitsOneCharacter)
            ? 1
            : Infinity);
    if (
      !state.strayedTo &&
      (isFull || !dom(element).isConnected) &&
      dom(active)?.localName === dom(element).localName
    ) {
      if (!dom(element).isConnected) state.boxes.pop();
      state.boxes.push(active);
      passSecrecy(element, active);
      element = active;
      return;
    }
    state.strayedTo ??= sketch(active ?? document.documentElement);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["keydown", "keypress", "beforeinput"]) {
    addEventListener(type, judge, { capture: true, signal: watching.signal });
  }
  endUnlessTyping(watching);
};

// Settles before the page's own handlers run, so it is known even if they end the document.
export const keysArrived = () => (keyArrival = Promise.withResolvers()).promise;

export const releaseKeys = () => {
  keyReleases++;
  keyArrival?.resolve(false);
  keyGuard?.watching.abort();
  const boxes = keyGuard?.boxes ?? [];
  return {
    strayedTo: keyGuard?.strayedTo,
    isConsumed: !!keyGuard?.keys.some((event) => event.defaultPrevented),
    spread: boxes.length > 1 ? boxes.map(valueOf).join("") : null,
  };
};

/**
 * What a row of one-character boxes holds from this one on, or null if it is in no such row.
 * @param {Element} element
 */
export const textAcrossBoxes = (element) => {
  const inputsIn = (up) => [...dom(up).querySelectorAll("input")].filter(isShown);
  const row = lineage(element).slice(1, 4).map(inputsIn).find((inputs) => inputs.length > 1);
  const isBox = (one) => fitsOneCharacter(one) && [...one.value].length <= 1;
  if (!row?.some((one) => one === element) || !row.every(isBox)) return null;
  const boxes = row.slice(row.findIndex((one) => one === element));
  for (const box of boxes) passSecrecy(element, box);
  return boxes.map(valueOf).join("");
};

/**
 * What an input of this type and range would make of the text, tried on a detached copy.
 * @param {HTMLInputElement} input
 * @param {string} text
 */
export const tryValue = (input, text) => {
  const copy = document.createElement("input");
  for (const name of ["type", "min", "max", "step", "value"]) {
    if (dom(input).hasAttribute(name)) copy.setAttribute(name, dom(input).getAttribute(name));
  }
  copy.value = text;
  const isOutside =
    input.type !== "number" && (copy.validity.rangeUnderflow || copy.validity.rangeOverflow);
  return { value: copy.value, fault: isOutside ? copy.validationMessage : "" };
};

/** @param {Element} element */
export function announceChange(element) {
  dom(element).dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  dom(element).dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * A picker's own popup is out of the page's reach, so its value is set as the popup would.
 * @param {HTMLInputElement} input
 * @param {string} text
 */
export const setValue = (input, text) => {
  input.value = text;
  announceChange(input);
};

/**
 * Where on its track a slider has this fraction of its range.
 * @param {Element} thumb
 * @param {number} fraction
 * @param {boolean} vertical
 */
export const trackPoint = (thumb, fraction, vertical) => {
  const length = (element) => dom(element).getBoundingClientRect()[vertical ? "height" : "width"];
  const own = dom(thumb).getBoundingClientRect();
  const isTrack = length(thumb) > 3 * Math.min(own.width, own.height);
  const box = dom(
    isTrack ? thumb : (lineage(thumb).find((up) => length(up) > 2 * length(thumb)) ?? thumb),
  ).getBoundingClientRect();
  return vertical
    ? [own.x + own.width / 2, box.bottom - box.height * fraction]
    : [box.x + box.width * fraction, own.y + own.height / 2];
};
