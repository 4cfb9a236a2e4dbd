// What a press of the pointer turns out to be: a click, a tick, a drag or a slider's new value.

import {
  CONTROL, areSame, dom, holdsAtMost, isShown, lineage, queryAll,
} from "../../tab/js/dom.js";
import { borderOf } from "../../tab/js/geometry.js";
import { isDisabled } from "../../tab/js/element_state.js";
import { ownTimeout } from "../../tab/js/timers.js";
import { kindOf } from "../../snapshots/js/field_value.js";
import { roughRole } from "../../snapshots/js/roles.js";
import { DIALOG } from "../../snapshots/js/usable.js";
import { baseline, lastStep } from "./changes.js";
import { cancelDrag, dropTarget, finishDrag, isAtStart, positionInBox } from "./drags.js";
import { heldModifiers } from "./keys.js";
import { capture, nameLater, tell } from "./names.js";
import { emit, newStepId, retract } from "./steps.js";
import { controlOf, isBackground, isNativeToggle, isTyped, targetOf } from "./targets.js";

const CLICK_SLOP = 8;
const LONG_PRESS_MS = 500;
const ANSWER_MS = 300;
let awaitedAnswer = null;

// A press on a slider's track sets its value, which is the step.
function emitSlide({ sliders }) {
  const moved = sliders.find(({ element, value }) => dom(element).ariaValueNow !== value);
  if (moved) emit("fill", capture(moved.element), { value: dom(moved.element).ariaValueNow });
  return !!moved;
}

function slidersAt(element) {
  const slider = "[role=slider]:not(input)";
  const isPlain = !dom(element).matches(CONTROL);
  const near = isPlain
    ? lineage(element)
        .slice(0, 3)
        .filter((up) => holdsAtMost(up, 50))
    : [];
  return [element, ...near.flatMap((up) => queryAll(up, slider))]
    .filter((one) => dom(one).matches(slider))
    .map((one) => ({ element: one, value: dom(one).ariaValueNow }));
}

// Where the place matters, and not only the element.
function positionIn(element, { clientX, clientY }) {
  const isSurface = dom(element).matches("canvas,[role=application]") || isBackground(element);
  const { x, y } = dom(element).getBoundingClientRect();
  if (!isSurface || Math.round(clientX - x) < 0 || Math.round(clientY - y) < 0) return undefined;
  const border = borderOf(element);
  const inside = (offset) => Math.max(0, Math.round(offset));
  return { x: inside(clientX - x - border.x), y: inside(clientY - y - border.y) };
}

export function emitClick({ element, captured, before, wasChecked, button, modifiers, position }) {
  const role = roughRole(element);
  const isPlain = !button && !modifiers.length;
  if (
    isPlain &&
    /^(checkbox|switch|radio)$/.test(role) &&
    /true|false/.test(dom(element).ariaChecked)
  ) {
    return emit("check", captured, { value: role === "radio" || wasChecked !== "true" });
  }
  const fields = { button: ["left", "middle", "right"][button], modifiers, position };
  emit("click", captured, { ...fields, focusing: isPlain && isTyped(element) }, before);
}

// Reported at once, and taken back if the page makes nothing of it.
export function emitDrag(press, event) {
  const target = dropTarget(event, controlOf);
  if (!target) return (cancelDrag(), tell("drag"));
  const captured = capture(target.element);
  const to = { kind: "step", id: newStepId(), ...target, ...captured.seen };
  emit("drag", press.captured, { position: press.grip, to });
  nameLater(to.id, captured);
  const { id } = lastStep;
  const hasSelected = !getSelection().isCollapsed && event.type === "pointerup";
  const isDropped = event.type === "drop";
  finishDrag(({ moved, changed, isDrawn }) => {
    if (moved || isDropped || (!hasSelected && (changed || isDrawn))) return;
    retract(id);
    if (!hasSelected) tell("idle drag");
  });
}

export function isOnScrollbar(event) {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = dom(targetOf(event));
  return (
    (scrollHeight > clientHeight && event.offsetX >= clientWidth) ||
    (scrollWidth > clientWidth && event.offsetY >= clientHeight)
  );
}

export function pressOn(element, event) {
  return {
    element,
    captured: capture(element),
    before: baseline(element),
    wasChecked: dom(element).ariaChecked,
    button: event.button,
    modifiers: heldModifiers(event),
    at: [event.clientX, event.clientY],
    since: event.timeStamp,
    position: positionIn(element, event),
    grip: positionInBox(element, event.clientX, event.clientY),
    sliders: slidersAt(element),
    // These report their own changes.
    isDone: isNativeToggle(element) || /select|file/.test(kindOf(element)) || isDisabled(element),
  };
}

// A click on what looks like empty space, such as a card or a backdrop, is a step if the page answers
// it. What loses the focus has done so by now.
function emitIfAnswered(press) {
  const look = () => [location.href, ...queryAll(document, `${CONTROL},${DIALOG}`).filter(isShown)];
  const before = look();
  // Reported at once, so that it is known to be the cause of what follows.
  emitClick(press);
  let hasChanged = false;
  const watch = new MutationObserver(() => (hasChanged = true));
  watch.observe(document, { subtree: true, childList: true, characterData: true });
  const leaving = () => (hasChanged = true);
  navigation.addEventListener("navigate", leaving);
  const { id } = lastStep;
  const timer = ownTimeout(() => awaitedAnswer(), ANSWER_MS);
  awaitedAnswer = () => {
    awaitedAnswer = null;
    clearTimeout(timer);
    watch.disconnect();
    navigation.removeEventListener("navigate", leaving);
    if (hasChanged || !areSame(before, look())) return;
    retract(id);
  };
}

export const settleAnswer = () => awaitedAnswer?.();

export const distanceMoved = (press, { clientX, clientY }) =>
  Math.hypot(clientX - press.at[0], clientY - press.at[1]);

export function emitRelease(press, event, element) {
  press.isDone = true;
  if (emitSlide(press)) return;
  const isLong = event.pointerType === "touch" && event.timeStamp - press.since > LONG_PRESS_MS;
  if (isLong && distanceMoved(press, event) <= CLICK_SLOP) return tell("gesture");
  const isEmptySpace = isBackground(press.element);
  // An item that is dragged stays under the pointer too.
  const stayed = element === press.element && dom(element).matches(CONTROL) && isAtStart(event);
  if (distanceMoved(press, event) <= CLICK_SLOP || stayed) {
    (isEmptySpace ? emitIfAnswered : emitClick)(press);
  } else if (press.mayDrag && !isTyped(press.element)) emitDrag(press, event);
}
