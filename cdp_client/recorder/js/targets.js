// Which element an event is meant for, and of what kind that is.

import {
  CONTROL, closedRoots, closest, dom, elementAt, isWithin, lineage,
} from "../../tab/js/dom.js";
import { focusedElement } from "../../tab/js/element_state.js";
import { kindOf } from "../../snapshots/js/field_value.js";

export const isTyped = (element) => /text|rich|picker/.test(kindOf(element));
export const isNativeToggle = (element) =>
  dom(element).matches("input:is([type=checkbox],[type=radio])");

// The path of an event leaves out what is in a closed shadow root.
export function targetOf(event) {
  const target = event.composedPath().find((node) => node instanceof Element);
  if (!target || !closedRoots.has(target)) return target;
  const isPointed = event instanceof MouseEvent && (event.clientX || event.clientY);
  const inner = isPointed ? elementAt(event.clientX, event.clientY) : focusedElement();
  return inner && isWithin(inner, target) ? inner : target;
}

// The control that a person means, rather than the span or the label under the pointer.
export function controlOf(target) {
  if (dom(target).isContentEditable)
    return lineage(target).findLast((up) => dom(up).isContentEditable);
  const control = closest(target, `${CONTROL},label`);
  if (dom(control)?.localName === "option") return dom(control).closest("select") ?? control;
  if (control) return dom(control).control ?? control;
  const line = lineage(target);
  const hasHand = (one) => getComputedStyle(one).cursor === "pointer";
  if (hasHand(target)) return line[line.findIndex((up) => !hasHand(up)) - 1] ?? target;
  return (
    line.slice(0, 4).find((up) => dom(up).hasAttribute("onclick")) ??
    dom(target).closest("svg") ??
    target
  );
}

// Empty space, which people click to take the focus away.
export const isBackground = (element) =>
  dom(element).matches("html,body") ||
  (!dom(element).matches(`${CONTROL},[onclick],tr,li`) &&
    getComputedStyle(element).cursor !== "pointer" &&
    !!dom(element).querySelector(CONTROL));
