// The text that a code editor or a terminal draws, which stands as the value of its input.

import {
  CONTROL, childElementsOf, descendants, dom, isElement, isShown, isSwitchedOff, isText, lineage,
  parentOf,
} from "../../tab/js/dom.js";
import {
  editorAround, isEditableCode, isMonospace, isTerminal, keepsSpaces,
} from "../../tab/js/editors.js";
import { rectOfNode } from "../../tab/js/geometry.js";
import { everyMatch } from "../../tab/js/shadow_roots.js";

// A layer this tall says nothing of its text: it was only made large enough for any.
const BOUNDLESS = 1_000_000;
// The room that an editor leaves for its scroll bar.
const SPARE_LETTERS = 4;
const POPUP = "[role=listbox],[role=tooltip],[role=dialog],[role=menu],[role=alert]";

const boxOf = (element) => dom(element).getBoundingClientRect();
const isNumber = (text) => /^\s*\d+\s*$/.test(text.data);
const plain = (text) => text.replaceAll("\u00a0", " ").replace(/[\u200b\u200c\ufeff]/g, "");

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
    .map(([row, own]) => {
      const text = plain(own.map(({ data }) => data).join(""));
      return { row, box: boxOf(row), text, last: own.at(-1) };
    })
    .filter(({ row, box }) => box.height && kinds.has(kindOfRow(row)))
    .sort((one, other) => one.box.top - other.box.top);
}

// The line number beside each row, if it has one.
function numbersOf(rows, texts) {
  const numbers = texts.map((text) => ({ value: +text.data, at: rectOfNode(text) }));
  const isBeside = ({ top, bottom, left, width }, at) =>
    at.top + at.height / 2 > top && at.top + at.height / 2 < bottom && at.left < left + width / 4;
  return rows.map(({ box }) => numbers.find(({ at }) => isBeside(box, at))?.value);
}

// Whether the row stops at a space near the editor's edge, with no room for so many more letters.
function endsAtEdge(editor, { box, text, last }, letters) {
  if (!text.trim() || !text.endsWith(" ") || box.right > boxOf(editor).right + 1) return false;
  const { right, width } = rectOfNode(last);
  return right + ((letters + SPARE_LETTERS) * width) / last.length > box.right;
}

// A long line may be drawn as several rows, each indented. Only the first has a number.
function linesOf(editor, rows, numbers) {
  const longest = Math.max(...rows.map(({ text }) => text.trimEnd().length));
  const isNumbered = (number) => number !== undefined;
  const goesOn = (at) => {
    const word = rows[at].text.trimStart().search(/\s|$/);
    if (!at || !word || isNumbered(numbers[at])) return false;
    if (!numbers.some(isNumbered)) return endsAtEdge(editor, rows[at - 1], word);
    const [before, after] = [numbers.slice(0, at).findLast(isNumbered), numbers.slice(at).find(isNumbered)];
    const skipsNone = !isNumbered(before) || !isNumbered(after) || after === before + 1;
    return skipsNone && rows[at - 1].text.length + word >= longest;
  };
  const lines = [];
  rows.forEach(({ text }, at) => lines.push(goesOn(at) ? lines.pop() + text.trimStart() : text));
  return lines;
}

// An editor draws only the lines in view, within a layer or beside a scroll bar as tall as all.
function hasUndrawnRows(editor, rows, numbers) {
  const [first, last] = [rows[0].box, rows.at(-1).box];
  const rowHeight = Math.min(...rows.map(({ box }) => box.height));
  const slack = 1.5 * rowHeight;
  const line = lineage(rows[0].row);
  const layers = line
    .slice(1, Math.max(1, line.indexOf(editor)))
    .filter((up) => getComputedStyle(up).overflowY === "visible")
    .map(boxOf);
  // Room that is in view, or before the first line, is kept for a widget such as a search bar.
  const above = Math.max(0, ...layers.map(({ top }) => first.top - top));
  const isAtStart = numbers[0] === 1 || first.top - boxOf(editor).top > rowHeight / 2;
  if (above > rowHeight - 1 && !isAtStart) return true;
  const bars = childElementsOf(editor)
    .filter((one) => !line.includes(one) && /auto|scroll/.test(getComputedStyle(one).overflowY))
    .filter((one) => dom(one).scrollHeight > dom(one).clientHeight);
  const heights = [...layers.map(({ height }) => height), ...bars.map((bar) => dom(bar).scrollHeight)];
  const drawn = above + last.bottom - first.top;
  const holdsMore = (height) => height > drawn + slack || Math.abs(height - drawn - rowHeight) < 1;
  return (
    last.bottom > boxOf(editor).bottom - slack &&
    heights.some((height) => height < BOUNDLESS && holdsMore(height))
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
  const rowNumbers = numbersOf(rows, numbers);
  const lines = isTerminal(input)
    ? rows.map(({ text }) => text.trimEnd())
    : linesOf(editor, rows, rowNumbers);
  return {
    text: lines.join("\n").replace(/\n+$/, ""),
    isPartial: hasUndrawnRows(editor, rows, rowNumbers) || skipsNumbers(numbers),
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
  for (const input of new Set(["textarea", "[role=textbox]"].flatMap(everyMatch))) {
    const drawn = drawnFor(input);
    if (drawn) editors.add(editorAround(input));
    const nodes = drawn?.nodes ?? (isEditableCode(input) ? lineNumbersBeside(input) : []);
    for (const node of nodes) texts.add(node);
  }
  return { editors, texts };
}
