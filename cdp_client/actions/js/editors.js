// Pasting into a code editor and copying from it, by events that leave the real clipboard alone.

import { dom } from "../../tab/js/dom.js";
import { focusedElement } from "../../tab/js/element_state.js";
import { nextFrame, nextTask } from "../../tab/js/timers.js";
import { valueOf } from "../../snapshots/js/field_value.js";
import { holdsFocus } from "./focus.js";

// True if the page handled it.
function sendClipboardEvent(type, clipboardData) {
  const options = { clipboardData, bubbles: true, cancelable: true, composed: true };
  return !dom(focusedElement()).dispatchEvent(new ClipboardEvent(type, options));
}

/**
 * Whether the editor took the text. Unlike typed text, it is not indented or given closing brackets.
 * @param {Element} input
 * @param {string} text
 */
export const paste = async (input, text) => {
  if (!holdsFocus(input)) return false;
  const [data, before] = [new DataTransfer(), valueOf(input)];
  data.setData("text/plain", text);
  if (sendClipboardEvent("paste", data)) return true;
  await nextFrame();
  await nextTask();
  return valueOf(input) !== before;
};

/**
 * What copying would give, drawn or not; null if the editor does not say.
 * @param {Element} input
 */
export const copySelection = async (input) => {
  await nextFrame();
  await nextTask();
  if (!holdsFocus(input)) return null;
  const data = new DataTransfer();
  const isHandled = sendClipboardEvent("copy", data);
  const { value, selectionStart, selectionEnd } = dom(input);
  const text = isHandled ? data.getData("text/plain") : value?.slice(selectionStart, selectionEnd);
  return isHandled || text ? text.replaceAll("\r\n", "\n") : null;
};

// An editor chooses its shortcuts by this, wherever we run.
export const hasAppleKeys = () => /^(Mac|iP)/.test(navigator.platform);

/**
 * Whether a rich editor has formats that would pass to text that is typed over them.
 * @param {Element} editor
 */
export const hasFormattedBlocks = (editor) =>
  editor === focusedElement() &&
  !!dom(editor).querySelector("h1,h2,h3,h4,h5,h6,li,blockquote,pre,table,b,strong,em,i,s,code");
