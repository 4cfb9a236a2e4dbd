// Text fields that no person can reach. Forms use them to tell robots from people.

import { dom, isShown, labelsOf, lineage } from "../../tab/js/dom.js";
import { editorAround } from "../../tab/js/editors.js";
import { focusedElement } from "../../tab/js/element_state.js";
import { hasArea } from "../../tab/js/geometry.js";
import { alternativesIn, selectorsOfRules } from "../../tab/js/style_sheets.js";
import {
  CLOSED, DOUBTFUL, FOR_SCREEN_READERS, SHOWN, hidingAround, hidingOf, isClippedAway, isOffPage,
} from "./hiding.js";

const TYPED_INTO =
  "textarea,input:not([type=checkbox],[type=radio],[type=file],[type=range],[type=color]," +
  "[type=hidden],[type=button],[type=submit],[type=reset],[type=image])";
const DRAWN_BY_THE_PAGE = "[role=combobox],[aria-autocomplete],[autocomplete*=one-time-code]";
const MOST_RULES = 10000;

const isSeen = (element) => isShown(element) && hasArea(element) && hidingAround(element) === SHOWN;

// Whether it has a visible box to itself, in which the page draws a field and passes clicks on.
function hasDrawnBox(field) {
  const box = lineage(field).slice(1, 4).find(isSeen);
  if (!box || dom(box).matches("html,body,main,form")) return false;
  return [...dom(box).querySelectorAll(TYPED_INTO)].every((one) => one === field || !isSeen(one));
}

// An editor's textarea sends nothing with the form, so it has no name.
const takesKeysForAnEditor = (field) =>
  field.localName === "textarea" && !field.name && !labelsOf(field).length;

/**
 * Whether it is hidden, with nothing drawn that stands for it.
 * @param {any} field
 */
export function isUnseenField(field) {
  if (!dom(field).matches(TYPED_INTO) || field.matches(DRAWN_BY_THE_PAGE)) return false;
  const hiding = hidingAround(field);
  if (hiding > FOR_SCREEN_READERS) return true;
  if ((hiding === SHOWN && !isOffPage(field)) || field === focusedElement()) return false;
  if (editorAround(field)) return false;
  if (labelsOf(field).some(isSeen) && field.tabIndex >= 0) return false;
  if (field.tabIndex < 0) return true;
  if (takesKeysForAnEditor(field) || hasDrawnBox(field)) return false;
  // One that is only clipped is there for those who use a screen reader.
  return isOffPage(field) || !lineage(field).some((up) => isClippedAway(getComputedStyle(up)));
}

// Whether the pointer or the focus brings it out, by a rule or to judge by a transition.
function mayAppear(element) {
  if (/[1-9]/.test(getComputedStyle(element).transitionDuration)) return true;
  const state = /:(hover|focus-within|focus-visible|focus)\b/g;
  const selectors = selectorsOfRules((style) => parseFloat(style.opacity) > 0, MOST_RULES);
  const applies = (selector) =>
    selector.match(state) && dom(element).matches(selector.replace(state, ":is(*)"));
  return !selectors || selectors.flatMap(alternativesIn).some(applies);
}

/**
 * Whether no person could type into it as the page now stands.
 * @param {Element} field
 */
export function isTrap(field) {
  if (!isUnseenField(field)) return false;
  const hiding = hidingAround(field);
  if (hiding === CLOSED || isOffPage(field) || dom(field).tabIndex < 0) return true;
  const hiders = lineage(field).filter((up) => hidingOf(up, getComputedStyle(up)));
  if (!hiders.every(hasArea)) return true;
  // What fades in as the page scrolls has its own place in the layout.
  const isInFlow = (element) => getComputedStyle(element).position !== "absolute";
  return !hiders.every(hiding === DOUBTFUL ? isInFlow : mayAppear);
}
