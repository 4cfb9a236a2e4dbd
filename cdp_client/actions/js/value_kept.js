// How a page answers a new value: the work that it puts off, and what it does on a loss of focus.

import {
  CONTROL, childElementsOf, closest, descendants, dom, isElement, isShown, isText, isWithin,
  labelsOf, lineage, parentOf, squash, take, textOf,
} from "../../tab/js/dom.js";
import { focusedElement } from "../../tab/js/element_state.js";
import {
  deferredWork, endUnlessTyping, nextFrame, nextTask, ownTimeout,
} from "../../tab/js/timers.js";
import { kindOf, valueOf } from "../../snapshots/js/field_value.js";
import { LIST } from "../../snapshots/js/usable.js";
import { fieldNow, releaseKeys } from "./fields.js";
import { announceFocus, holdsFocus, lastingFields, refocusUnheard } from "./focus.js";

const SUGGESTS =
  "[role=combobox],[role=searchbox],[aria-autocomplete]:not([aria-autocomplete=none])," +
  "[aria-expanded=true],input[list],input[type=search],[role=menu],[role=listbox]";
const NO_SUGGESTION = "label,legend,button,[aria-hidden=true],[role=alert],[role=status]";
const MOST_CHANGES = 200;
const MOST_NEAR_CONTROLS = 500;
const RELEASE_LAG_MS = 500;

const seenToSuggest = new WeakSet();
let answering = null;

function rowOf(element) {
  const row = closest(element, "li,tr,[role=row],[role=listitem]");
  return row && textOf(row, 20).slice(0, 20);
}

/**
 * Once a ticked row has left its list, the same selector may find the next one.
 * @param {Element} element
 */
export const isInSameRow = (element) =>
  !answering?.row || !!rowOf(element)?.startsWith(answering.row);

/** @param {Element} element */
export const watchAnswer = (element) => {
  stopAnswer();
  const watching = new AbortController();
  /** @type {Fields} */
  const state = (answering = { watching, changes: [], keysEnd: Promise.withResolvers() });
  state.row = kindOf(element) === "toggle" ? rowOf(element) : null;
  const observer = new MutationObserver((changes) => {
    state.changes = [...state.changes, ...changes.slice(0, MOST_CHANGES)].slice(-MOST_CHANGES);
  });
  for (const root of new Set([document, dom(element).getRootNode()])) {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  const hear = (event) => {
    if (event.type === "keyup") {
      if (/^(Unidentified|Backspace)$/.test(event.key)) state.keysEnd.resolve();
    } else if (!state.hasInput) {
      // A timer from before the input is no answer to it, and gets only the short wait.
      const earlier = deferredWork();
      Object.assign(state, { hasInput: true, wasBusy: earlier.timer || earlier.frame });
    }
  };
  for (const type of ["keydown", "pointerdown", "input", "keyup"]) {
    addEventListener(type, hear, { capture: true, signal: watching.signal });
  }
  endUnlessTyping(watching);
  watching.signal.addEventListener("abort", () => observer.disconnect());
};

export const stopAnswer = () => {
  answering?.watching.abort();
  answering?.keysEnd.resolve();
  answering?.comeBack?.();
  answering = null;
};

/**
 * The field, and all that the page has put off since the input or since `answerAgain`.
 * @param {Element} element
 */
export const awaitAnswer = async (element) => {
  const state = answering ?? {};
  // React, for one, goes on in a task that it posts from a task.
  await nextTask();
  await nextTask();
  const { timer, frame } = deferredWork();
  state.timer ||= timer;
  state.frame ||= frame;
  const field = fieldNow(element);
  return { field, timer: state.timer, frame: state.frame, wasBusy: state.wasBusy };
};

const forgetWork = () =>
  Object.assign(answering ?? {}, { timer: false, frame: false, wasBusy: false });

/** @param {Element} element */
export const answerAgain = async (element) => {
  forgetWork();
  await nextFrame();
  return awaitAnswer(element);
};

/**
 * Asked before the keys are sent, so that its reply costs no round trip of its own.
 * @param {Element} element
 */
export const answerToKeys = async (element) => {
  await answering?.keysEnd.promise;
  return { ...releaseKeys(), answer: await awaitAnswer(element) };
};

/**
 * For text that came without a key, or whose key was released elsewhere.
 * @param {boolean} awaitsRelease
 */
export const keysSent = (awaitsRelease) => {
  const end = answering?.keysEnd.resolve;
  if (end && awaitsRelease) ownTimeout(end, RELEASE_LAG_MS);
  else end?.();
};

const floats = (element) => /absolute|fixed/.test(getComputedStyle(element).position);

// Whether the page has shown something that may be a list to choose from, marked as one or not.
function hasShownSuggestions(field, changes) {
  const isBeside = (element) =>
    isElement(element) &&
    !isWithin(element, field) &&
    !isWithin(field, element) &&
    isShown(element) &&
    !closest(element, NO_SUGGESTION) &&
    !!textOf(element, 1);
  const isItem = (element) => {
    const { display, cursor } = getComputedStyle(element);
    return display !== "inline" || cursor === "pointer" || dom(element).matches("a,[onclick]");
  };
  const isList = (element) =>
    isBeside(element) && (floats(element) || childElementsOf(element).some(isItem));
  const nearest = lineage(field).slice(1, 4);
  return changes.some(({ type, target, addedNodes }) => {
    if (type === "characterData") return false;
    if (type === "childList") return [...addedNodes].some((node) => isBeside(node) && isItem(node));
    // A class on the field's wrapper may show a list, and a list may hide what does not match.
    if (nearest.includes(target))
      return childElementsOf(target).some(
        (one) => isList(one) && (floats(one) || dom(one).matches(LIST)),
      );
    return dom(target).matches("li") ? isBeside(parentOf(target) ?? field) : isList(target);
  });
}

// Such as a calendar, and taller than a tooltip.
function hasOpenedPopup(field, changes) {
  const isPopup = (one) =>
    !isWithin(field, one) &&
    floats(one) &&
    isShown(one) &&
    dom(one).offsetHeight > 3 * dom(field).offsetHeight;
  const changed = new Set(changes.flatMap(({ target, addedNodes }) => [target, ...addedNodes]));
  return [...changed].filter(isElement).some((one) => lineage(one).some(isPopup));
}

function isInPopup(element) {
  if (closest(element, ":modal,[aria-modal=true]")) return false;
  const isSmall = (up) => dom(up).offsetWidth * dom(up).offsetHeight < (innerWidth * innerHeight) / 4;
  return lineage(element).some((up, depth) => depth && floats(up) && isSmall(up));
}

// Losing the focus must close nothing that the next action may need.
function mayLoseFocus(element, changes) {
  if (closest(element, SUGGESTS) || isInPopup(element)) return false;
  if (hasShownSuggestions(element, changes)) seenToSuggest.add(element);
  const isCompleting =
    kindOf(element) === "text" && dom(element).selectionStart < dom(element).selectionEnd;
  const isLasting = lastingFields.has(element) || labelsOf(element).some(isShown);
  return isLasting && !isCompleting && !seenToSuggest.has(element);
}

// Returns what puts the caret back, as a page may select everything when a field gets the focus.
function rememberCaret(element) {
  const selection = getSelection();
  const { selectionStart, value } = dom(element);
  const { focusNode, focusOffset } = selection;
  return () => {
    if (!holdsFocus(element)) return;
    if (dom(element).isContentEditable) {
      const isKept = isWithin(focusNode, element) && dom(focusNode).isConnected;
      const node = isKept ? focusNode : element;
      const end = dom(node).length ?? dom(node).childNodes.length;
      selection.collapse(node, isKept ? Math.min(focusOffset, end) : end);
    } else if (kindOf(element) !== "text") return;
    else if (selectionStart !== null && dom(element).value === value)
      dom(element).setSelectionRange(selectionStart, selectionStart);
    else selection.modify("move", "forward", "documentboundary");
  };
}

/** @param {Element} element */
function controlsShownNear(element) {
  const around = lineage(element).slice(0, 5).at(-1);
  const controls = [...dom(around).querySelectorAll(CONTROL)].slice(0, MOST_NEAR_CONTROLS);
  return controls.filter(isShown).length;
}

/**
 * Takes the focus away until `comeBack`, which follows at once if the page puts nothing off.
 * Gives "popup" or null if the focus has to stay.
 * @param {Element} element
 * @param {boolean} closesPopup
 */
export const leave = async (element, closesPopup) => {
  const state = answering;
  if (!state || !holdsFocus(element)) return null;
  if (!closesPopup && !mayLoseFocus(element, state.changes))
    return seenToSuggest.has(element) && hasOpenedPopup(element, state.changes) ? "popup" : null;
  const [active, restoreCaret] = [focusedElement(), rememberCaret(element)];
  announceFocus(element);
  const controlsBefore = controlsShownNear(element);
  state.comeBack = () => {
    state.comeBack = null;
    // A toolbar or a Send button that shows only with the focus has to come back.
    if (controlsShownNear(element) < controlsBefore) dom(active).focus({ preventScroll: true });
    else refocusUnheard(/** @type {HTMLElement} */ (active), () => rememberCaret(element));
    restoreCaret();
  };
  Object.assign(state, { restoreCaret, changes: [], left: squash(valueOf(element)) });
  deferredWork();
  forgetWork();
  dom(active).blur();
  const answer = await awaitAnswer(element);
  if (answer.timer || answer.frame) return { ...answer, isAway: true };
  return { field: await comeBack(element) };
};

/** @param {Element} element */
export const comeBack = async (element) => {
  const state = answering;
  state?.comeBack?.();
  await nextTask();
  const { timer, frame } = deferredWork();
  if (timer || frame) await nextFrame().then(nextTask);
  state?.restoreCaret?.();
  return fieldNow(element);
};

/**
 * Whether the page ends a line outside the field with the text, as a console does with its keys.
 * @param {Element} field
 * @param {string} text
 */
export const hasEchoed = (field, text) =>
  (answering?.changes ?? []).some(
    ({ type, target }) =>
      type !== "attributes" &&
      !isWithin(target, field) &&
      ` ${squash(dom(target).textContent)}`.endsWith(` ${squash(text)}`),
  );

// Whether the text left the field to be shown in the page, as a tag or a new item is.
export const hasMovedText = () => {
  const isIt = (node) => isText(node) && squash(node.data) === answering.left;
  const added = (answering?.changes ?? []).flatMap(({ addedNodes }) => [...addedNodes]);
  return added.some(
    (node) => dom(node).isConnected && [node, ...take(descendants(node), 300)].some(isIt),
  );
};
