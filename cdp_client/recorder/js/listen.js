// Turns input events into steps. It only listens: no event is held up, cancelled or sent again.

import { CONTROL, dom, noteClosedRoots, queryAll, squash } from "../../tab/js/dom.js";
import { editorAround, isTerminal } from "../../tab/js/editors.js";
import { focusedElement } from "../../tab/js/element_state.js";
import { boxesAround, isSecret } from "../../tab/js/secrets.js";
import { ownTimeout } from "../../tab/js/timers.js";
import { isPartlyDrawn } from "../../snapshots/js/drawn_text.js";
import { kindOf, valueOf } from "../../snapshots/js/field_value.js";
import { baseline, closeOutcome, hasScanned, lastStep, pointAt } from "./changes.js";
import { wantShadowRoot } from "./closed_roots.js";
import { beginDrag, cancelDrag, continueDrag, settleDrag } from "./drags.js";
import { chordOf, isStep } from "./keys.js";
import { capture, knownName, tell, wantNames } from "./names.js";
import {
  distanceMoved, emitClick, emitDrag, emitRelease, isOnScrollbar, pressOn, settleAnswer,
} from "./presses.js";
import { emit, retract } from "./steps.js";
import { controlOf, isNativeToggle, isTyped, targetOf } from "./targets.js";

const listening = new AbortController();
let pressed = null;
// The press that the browser has turned into a drag and drop.
let dragged = null;
let typing = null;
let chooserOpener = null;
// Hosts of closed shadow roots that took input before the browser had handed the root over.
const unseenInputs = new Set();
let lastInputAt = -Infinity;
let namingTimer = 0;

// What was seen when the person turned to an element, before their input changed it.
function captureOnce(element) {
  if (typing?.element === element) return typing.captured;
  if (pressed?.element === element) return pressed.captured;
  return capture(element);
}

// A code in a row of boxes is one step, typed into the first, if the page moves the focus on.
function emitFill(field) {
  // A fill with a part of an editor's text would delete the rest.
  const isScreen = editorAround(field) && (isTerminal(field) || valueOf(field) === null);
  if (isScreen || isPartlyDrawn(field)) return tell("undrawn");
  const prefilled = typing?.element === field && !!typing.value;
  if (typing?.element === field) typing.value = valueOf(field);
  const row = isSecret(field) ? boxesAround(field) : [];
  const goesOn = lastStep?.action === "type" && lastStep.element === row[0] && !lastStep.isOver;
  const boxes = goesOn || field === row[0] ? row : [];
  const [action, element] = boxes.length ? ["type", boxes[0]] : ["fill", field];
  const value = boxes.length ? boxes.map(valueOf).join("") : valueOf(field);
  const fields = { value, secret: isSecret(field) };
  if (lastStep?.action === action && lastStep.element === element) {
    tell("value", { id: lastStep.id, ...fields });
  } else emit(action, captureOnce(element), { ...fields, prefilled });
}

// Masks, editors and rows of boxes take a key or a paste and set the value themselves.
function emitIfChanged() {
  const value = typing?.value != null && valueOf(typing.element);
  if (value && value !== typing.value && dom(typing.element).isConnected) emitFill(typing.element);
}

const handlers = {
  pointerover(event, element) {
    wantShadowRoot(targetOf(event));
    pointAt(element);
  },

  focusin(event, element) {
    wantShadowRoot(targetOf(event));
    if (typing?.element !== element) typing = null;
    if (!knownName(element)) wantNames(element);
  },

  pointerdown(event, element) {
    closeOutcome();
    queryAll(document, "input[type=password]").forEach(isSecret);
    typing = null;
    const isPage = dom(element).matches("html,body");
    const isSecondFinger = event.pointerType === "touch" && !event.isPrimary;
    if (isSecondFinger) tell("gesture");
    pressed = event.button > 2 || isPage || isSecondFinger ? null : pressOn(element, event);
    cancelDrag();
    if (!pressed || event.button || isOnScrollbar(event)) return;
    pressed.mayDrag = true;
    beginDrag(element);
  },

  // Not `click`, which never comes if the press has removed or covered its element.
  pointerup(event, element) {
    if (pressed && !pressed.isDone) emitRelease(pressed, event, element);
    cancelDrag();
  },

  pointercancel: () => (pressed = null),

  dragstart() {
    dragged = pressed?.mayDrag ? pressed : null;
    continueDrag();
  },

  drop(event, element) {
    const value = [...event.dataTransfer.files].map((file) => file.name);
    if (dragged) emitDrag(dragged, event);
    else if (!value.length) tell("drag");
    // A file input reports its own.
    else if (kindOf(element) !== "file") emit("upload", capture(element), { value });
    dragged = null;
  },

  // A list may sort as the item passes over it, and take no notice of the drop.
  dragend(event) {
    if (dragged && event.dataTransfer.dropEffect !== "none") tell("drag");
    else if (dragged) emitDrag(dragged, event);
    dragged = null;
    cancelDrag();
  },

  click(event, element) {
    if (element === targetOf(event) && isNativeToggle(element)) {
      emit("check", captureOnce(element), { value: dom(element).checked });
      pressed = null;
    } else if (performance.now() - lastInputAt > 1000) {
      // Assistive technology clicks with neither a pointer nor a key.
      const press = pressOn(element, event);
      if (!press.isDone) emitClick(press);
    }
  },

  dblclick(_, element) {
    if (lastStep?.action !== "click" || lastStep.element !== element || isTyped(element)) return;
    tell("double", { id: lastStep.id });
  },

  keydown(event, element) {
    if (event.key === "Tab" && lastStep) lastStep.isOver = true;
    if (!isStep(event, element)) return handlers.beforeinput(event, element);
    const isForElement = event.key !== "Escape" && dom(element).matches(CONTROL);
    const value = chordOf(event);
    emit("press", isForElement ? captureOnce(element) : null, { value }, baseline(element));
    if (typing) typing.value = null;
  },

  beforeinput(event, element) {
    if (!isTyped(element)) return;
    // That Enter was only a new line.
    const isNewLine = /^insert(LineBreak|Paragraph)/.test(event.inputType);
    if (isNewLine && dom(element).localName !== "input" && lastStep?.action === "press") {
      retract(lastStep.id);
    }
    closeOutcome();
    typing = { element, captured: captureOnce(element), value: valueOf(element) };
  },

  keyup: emitIfChanged,

  paste(event, element) {
    handlers.beforeinput(event, element);
    ownTimeout(() => listening.signal.aborted || emitIfChanged());
  },

  input(_, element) {
    const kind = kindOf(element);
    if (isTyped(element)) emitFill(element);
    else if (kind === "select") {
      const labels = [...dom(element).selectedOptions].map((option) => squash(option.label));
      emit("select", captureOnce(element), { value: dom(element).multiple ? labels : labels[0] });
    } else if (kind === "file") {
      const opener = chooserOpener?.input === element && chooserOpener;
      if (opener) tell("retract", { id: dom(opener).id });
      const value = [...dom(element).files].map((file) => file.name);
      emit("upload", opener ? opener.captured : captureOnce(element), { value });
      chooserOpener = null;
    } else if (kind !== "toggle") {
      wantShadowRoot(element);
      unseenInputs.add(element);
    }
  },
};

function heedScript(event, element) {
  if (event.type === "click" && dom(element).matches("input[type=file]")) {
    const isByButton = /click|press/.test(lastStep?.action) && lastStep.captured;
    if (isByButton) chooserOpener = { ...lastStep, input: element };
  } else if (event.type === "click" && element === pressed?.element && isNativeToggle(element)) {
    handlers.click(event, element);
  } else if (event.type === "input" && element === focusedElement()) {
    // No protocol command works a native list or picker, so other clients set them by script.
    if (/select|picker/.test(kindOf(element))) handlers.input(event, element);
  }
}

function hear(event) {
  try {
    const target = targetOf(event);
    if (!target) return;
    if (!event.isTrusted) return heedScript(event, target);
    if (/^(key|pointer)down$/.test(event.type)) (settleAnswer(), settleDrag());
    if (/^(key|pointer)(down|up)$/.test(event.type)) lastInputAt = performance.now();
    handlers[event.type](event, controlOf(target));
  } catch (error) {
    // Thrown, it would show in the page's console.
    tell("fault", { name: `${event.type}: ${error.name}` });
  }
}

function onChange() {
  listen(); // document.open() drops every listener.
  namingTimer ||= ownTimeout(
    () => {
      namingTimer = 0;
      wantNames();
    },
    hasScanned && performance.now() - lastInputAt > 1000 ? 250 : 20,
  );
}

function onLeaving() {
  if (pressed && !pressed.isDone) emitClick(pressed);
  pressed = null;
}

function onPointerMove(event) {
  if (pressed && event.buttons && distanceMoved(pressed, event) > 2) continueDrag();
}

const onLoaded = () => wantNames();

function listen() {
  const options = { capture: true, passive: true, signal: listening.signal };
  for (const type of Object.keys(handlers)) addEventListener(type, hear, options);
  addEventListener("pointermove", onPointerMove, options);
  addEventListener("scroll", onChange, options);
  addEventListener("DOMContentLoaded", onLoaded, options);
  addEventListener("pagehide", onLeaving, options);
}

const changes = new MutationObserver(onChange);

/**
 * Takes what the browser hands over: a closed shadow root, or a file input that is in no document.
 * @param {Node} node
 */
export function adopt(node) {
  if (node instanceof ShadowRoot) {
    noteClosedRoots(node);
    const inner = node.activeElement;
    if (inner) wantShadowRoot(inner);
    if (inner && isTyped(inner) && unseenInputs.delete(node.host)) emitFill(inner);
    return wantNames(inner);
  }
  if (node.isConnected || !/click|press/.test(lastStep?.action) || !lastStep.captured) return;
  chooserOpener = { ...lastStep, input: node };
  const options = { passive: true, signal: listening.signal };
  node.addEventListener("input", (event) => handlers.input(event, node), options);
}

export function startListening() {
  changes.observe(document, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
  listen();
}

export function stopListening() {
  if (unseenInputs.size) tell("hidden");
  settleAnswer();
  settleDrag();
  cancelDrag();
  closeOutcome();
  listening.abort();
  changes.disconnect();
  clearTimeout(namingTimer);
}
