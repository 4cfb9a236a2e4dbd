// The text that a code editor or a terminal draws, which stands as the value of its input.

import {
  CONTROL, childElementsOf, descendants, dom, isElement, isShown, isSwitchedOff, isText, lineage,
  parentOf,
} from "../../tab/js/dom.js";
import {
  editorAround, isEditableCode, isMonospace, isTerminal, keepsSpaces,
} from "../../tab/js/editors.js";
import { everyMatch } from "../../tab/js/shadow_roots.js";

// A layer this tall says nothing of its text: it was only made large enough for any.
const BOUNDLESS = 1_000_000;
const POPUP = "[role=listbox],[role=tooltip],[role=dialog],[role=menu],[role=alert]";

const boxOf = (element) => dom(element).getBoundingClientRect();
const isNumber = (text) => /^\s*\d+\s*$/.test(text.data);

function shownTexts(root) {
  const isApart = (element) => isSwitchedOff(element) || dom(element).matches(`${CONTROL},${POPUP}`);
  return [...descendants(root, isApart)].filter((node) => isText(node) && isShown(parentOf(node)));
}

// Each sign that the editor gives narrows its own text down, from line numbers and widgets.
function ownTexts(editor, texts) {
  const elements = [editor, ...descendants(editor, isSwitchedOff)].filter(isElement);
  const spans = (element) => boxOf(element).width >= boxOf(editor).width / 2;
  const layers = elements.filter((one) => spans(one) && !dom(one).matches("input,textarea"));
  const hasTextCursor = (element) => getComputedStyle(element).cursor === "text";
  const signs = [layers.some(hasTextCursor) ? hasTextCursor : keepsSpaces, isMonospace];
  return signs
    .filter((sign) => layers.some(sign))
    .reduce((left, sign) => left.filter((text) => sign(parentOf(text))), texts);
}

const rowOf = (text) =>
  lineage(parentOf(text)).find((up) => !/^(inline|contents)/.test(getComputedStyle(up).display));

const kindOfRow = (row) =>
  [row, parentOf(row)].map((one) => `${dom(one).localName}.${dom(one).className}`).join();

// From top to bottom, which need not be their order in the document. Blank ones are included.
function rowsOf(editor, texts) {
  const rows = Map.groupBy(texts, rowOf);
  // A caret may be a box with a space in it.
  const kinds = new Set([...texts].filter(({ data }) => data.trim()).map(rowOf).map(kindOfRow));
  for (const one of dom(editor).querySelectorAll("*")) {
    const isBlank = !dom(one).textContent && kinds.has(kindOfRow(one));
    if (isBlank && !/^inline/.test(getComputedStyle(one).display)) rows.set(one, []);
  }
  return [...rows]
    .map(([row, own]) => ({ row, box: boxOf(row), text: own.map(({ data }) => data).join("") }))
    .filter(({ row, box }) => box.height && kinds.has(kindOfRow(row)))
    .sort((one, other) => one.box.top - other.box.top);
}

// An editor draws only the lines in view, within a layer or beside a scroll bar as tall as all.
function hasUndrawnRows(editor, rows) {
  const [first, last] = [rows[0].box, rows.at(-1).box];
  const slack = 1.5 * Math.min(...rows.map(({ box }) => box.height));
  const line = lineage(rows[0].row);
  const layers = line
    .slice(1, Math.max(1, line.indexOf(editor)))
    .filter((up) => getComputedStyle(up).overflowY === "visible")
    .map(boxOf);
  if (layers.some(({ top }) => first.top - top > slack)) return true;
  const bars = childElementsOf(editor)
    .filter((one) => !line.includes(one) && /auto|scroll/.test(getComputedStyle(one).overflowY))
    .filter((one) => dom(one).scrollHeight > dom(one).clientHeight);
  const heights = [...layers.map(({ height }) => height), ...bars.map((bar) => dom(bar).scrollHeight)];
  return (
    last.bottom > boxOf(editor).bottom - slack &&
    heights.some((height) => height < BOUNDLESS && height > last.bottom - first.top + slack)
  );
}

// Folded lines leave a gap in the line numbers.
function skipsNumbers(texts) {
  const numbers = new Set(texts.map(({ data }) => +data));
  return Math.max(...numbers) - Math.min(...numbers) >= numbers.size;
}

/**
 * What is drawn for a hidden input or an EditContext; null for any other element. `text` is null
 * on a canvas, and `nodes` are the text nodes that it stands for, with the line numbers.
 * @param {Element} input
 * @returns {{ text: string | null, isPartial: boolean, nodes: Node[] } | null}
 */
export function drawnFor(input) {
  const editor = editorAround(input);
  if (!editor) return null;
  const shown = shownTexts(editor);
  const own = new Set(ownTexts(editor, shown));
  const numbers = shown.filter((text) => !own.has(text) && isNumber(text));
  const rows = rowsOf(editor, own);
  const nodes = [...own, ...numbers];
  if (!rows.length) {
    const isPainted = [editor, ...dom(editor).querySelectorAll("canvas")].some(
      (one) => dom(one).localName === "canvas" && boxOf(one).width > boxOf(editor).width / 2,
    );
    return { text: isPainted ? null : "", isPartial: false, nodes };
  }
  const text = rows.map((row) => (isTerminal(input) ? row.text.trimEnd() : row.text)).join("\n");
  return {
    text: text.replaceAll("\u00a0", " ").replace(/[\u200b\u200c\ufeff]/g, "").replace(/\n+$/, ""),
    isPartial: hasUndrawnRows(editor, rows) || skipsNumbers(numbers),
    nodes,
  };
}

// Editable code has a spacer in place of what is out of view, and an ellipsis for what is folded.
function standsForText(element) {
  const { firstChild, isContentEditable, style, textContent } = dom(element);
  if (firstChild) return !isContentEditable && /^(…|⋯|\.\.\.)$/.test(textContent);
  const isLarge = [style.height, style.width].some((length) => parseFloat(length) > 40);
  return isLarge && dom(element).matches("div,span");
}

/**
 * Whether an editor holds more text than it draws.
 * @param {Element} element
 */
export const isPartlyDrawn = (element) =>
  isEditableCode(element)
    ? [...dom(element).querySelectorAll("[contenteditable=false],:empty[style]")].some(standsForText)
    : !!drawnFor(element)?.isPartial;

const lineNumbersBeside = (code) =>
  childElementsOf(parentOf(code))
    .filter((one) => one !== code && dom(one).ariaHidden === "true")
    .flatMap(shownTexts);

/** The document's editors, and the text nodes that the values of their inputs stand for. */
export function editorParts() {
  const [editors, texts] = [new Set(), new Set()];
  for (const input of everyMatch("textarea,[role=textbox]")) {
    const drawn = drawnFor(input);
    if (drawn) editors.add(editorAround(input));
    const nodes = drawn?.nodes ?? (isEditableCode(input) ? lineNumbersBeside(input) : []);
    for (const node of nodes) texts.add(node);
  }
  return { editors, texts };
}
