// Code editors and terminals. Most take keys through a hidden input, and draw the text themselves.

import { descendants, dom, isElement, isShown, lineage, parentOf, take } from "./dom.js";

const MONOSPACE = /mono|courier|consolas|menlo/i;
const NO_EDITOR = "html,body,main,form,fieldset,label,dialog";
const TERMINAL = /\bterminal\b/i;
const MOST_NODES = 400;

/** @param {Element} element */
export const isMonospace = (element) => MONOSPACE.test(getComputedStyle(element).fontFamily);

/** @param {Element} element */
export const keepsSpaces = (element) =>
  /pre(?!-line)|break-spaces/.test(getComputedStyle(element).whiteSpace);

/** @param {Element} element */
const boxOf = (element) => dom(element).getBoundingClientRect();

/** @param {Element} element */
const isSliver = (element) => Math.min(boxOf(element).width, boxOf(element).height) <= 2;

/** @param {Element} element */
const isNarrow = (element) => boxOf(element).width < 40;

/**
 * A transparent textarea that lies over its highlighted copy holds the whole text, and is not one.
 * @param {Element} input
 */
function isHiddenInput(input) {
  if (!dom(input).editContext && dom(input).localName !== "textarea") return false;
  // One with a name is sent with its form, so it holds its own text.
  if (!isShown(input) || dom(input).ariaHidden === "true" || dom(input).name) return false;
  const { opacity, color, position, zIndex } = getComputedStyle(input);
  const isUnseen = opacity === "0" || color === "rgba(0, 0, 0, 0)";
  const parent = /** @type {Element} */ (parentOf(input));
  // A field in a folded panel has no height either, but keeps its width and its place.
  return (
    (isSliver(input) && (isNarrow(input) || /absolute|fixed/.test(position))) ||
    (isUnseen && (+zIndex < 0 || isNarrow(input))) ||
    (+zIndex < 0 && !!dom(input).editContext) ||
    (isSliver(parent) && isNarrow(parent) && getComputedStyle(parent).overflow !== "visible")
  );
}

/**
 * Whether this spans the box and looks like a place for text. Beside a trap for robots, none does.
 * @param {Element} layer
 * @param {DOMRect} box
 */
function isTextLayer(layer, box) {
  const { width, height } = boxOf(layer);
  if (width < box.width / 2 || !isShown(layer) || dom(layer).matches("input,textarea")) return false;
  const { cursor, position } = getComputedStyle(layer);
  return (
    cursor === "text" ||
    keepsSpaces(layer) ||
    dom(layer).localName === "canvas" ||
    (dom(layer).ariaHidden === "true" && !!dom(layer).textContent.trim()) ||
    (position === "absolute" && height >= box.height * 0.9)
  );
}

/**
 * The box in which the text of a hidden input or an EditContext is drawn; else null.
 * @param {Element} input
 * @returns {Element | null}
 */
export function editorAround(input) {
  if (!isHiddenInput(input)) return dom(input).editContext ? input : null;
  const line = lineage(input);
  const editor = line.slice(1, 5).find((up) => !isNarrow(up) && boxOf(up).height > 10);
  if (!editor || dom(editor).matches(NO_EDITOR)) return null;
  const box = boxOf(editor);
  const hasLayer = take(descendants(editor, (inner) => line.includes(inner)), MOST_NODES).some(
    (node) => isElement(node) && isTextLayer(node, box),
  );
  return hasLayer || getComputedStyle(editor).cursor === "text" || isMonospace(editor)
    ? editor
    : null;
}

/**
 * An editable element that holds lines of code, not paragraphs.
 * @param {Element} element
 */
export const isEditableCode = (element) =>
  !!dom(element).isContentEditable &&
  !dom(parentOf(element))?.isContentEditable &&
  keepsSpaces(element) &&
  (!dom(element).spellcheck || isMonospace(element)) &&
  !dom(element).querySelector("p,h1,h2,h3,li");

/**
 * It draws many lines, yet takes one at a time; or it says what it is.
 * @param {Element} input
 */
export const isTerminal = (input) =>
  dom(input).localName === "textarea" &&
  (dom(input).ariaMultiLine === "false" ||
    (dom(input).ariaMultiLine !== "true" && TERMINAL.test(dom(input).ariaLabel ?? "")));
