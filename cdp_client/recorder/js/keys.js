// Which keys are steps, and how they are written.

import { CONTROL, closest, dom } from "../../tab/js/dom.js";
import { kindOf } from "../../snapshots/js/field_value.js";
import { OPENS_POPUP } from "./changes.js";
import { isNativeToggle, isTyped } from "./targets.js";

const MODIFIERS = { Control: "ctrlKey", Alt: "altKey", Meta: "metaKey", Shift: "shiftKey" };
const NAMED_KEY = /^(Enter|Escape|Tab|Backspace|Delete|Home|End|Page(Up|Down)|Arrow\w+|F\d+)$/;
const SCROLLING_KEY = /^( |Home|End|Page(Up|Down)|Arrow\w+)$/;

export const heldModifiers = (event) =>
  Object.keys(MODIFIERS).filter((name) => event[MODIFIERS[name]]);

// Whether a key is a step of its own, and not typing, scrolling or moving the focus.
export function isStep(event, element) {
  const { key } = event;
  const isChord = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (event.isComposing || (key.length > 1 && !NAMED_KEY.test(key))) return false;
  if (key === "Escape" || /^F\d/.test(key)) return true;
  const hasPopup = !!closest(element, `[role=combobox],[aria-autocomplete],${OPENS_POPUP}`);
  if (key === "Tab") return isTyped(element) && dom(element).ariaExpanded === "true";
  if (isTyped(element)) {
    if (key === "Enter" || (hasPopup && /^Arrow(Up|Down)/.test(key))) return true;
    return isChord && !event.altKey && key.length === 1 && !/[acvxyz]/i.test(key);
  }
  if (isChord) return true;
  if (/select|file/.test(kindOf(element))) return false;
  if (isNativeToggle(element)) return key === "Enter";
  if (dom(element).matches(CONTROL)) return !(dom(element).matches("a") && SCROLLING_KEY.test(key));
  // What is typed into an element that hides its insides may be a password.
  return key.length > 1 ? !SCROLLING_KEY.test(key) : element === document.body && key !== " ";
}

export function chordOf(event) {
  const isLetter = event.key.length === 1 && event.key !== " ";
  const held = heldModifiers(event);
  return [
    ...(isLetter && held.join() === "Shift" ? [] : held),
    event.key === " " ? "Space" : event.key,
  ].join("+");
}
