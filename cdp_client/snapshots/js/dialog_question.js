// What a dialog asks. A page may reuse one for another question, and its buttons then mean another.

import {
  EDITABLE, descendants, dom, isBlockLevel, isSwitchedOff, isText, lineage, parentOf, referencedBy,
  isWithin, squash, withRoles,
} from "../../tab/js/dom.js";
import { styleOf } from "../../tab/js/once_per_walk.js";
import { BUTTON, DECORATION, INCIDENTAL } from "./records.js";

const ASKER = `dialog,${withRoles("dialog alertdialog")},[aria-modal=true]`;
// From the first of these on, a dialog's text answers to what is done in it.
const WORKING_PART =
  `input:not([type=checkbox],[type=radio],[type=button],[type=submit]),select,textarea,` +
  `progress,nav,${EDITABLE},` +
  withRoles(
    "textbox searchbox combobox listbox slider spinbutton grid tree tablist navigation progressbar",
  );
const PRESSABLE = `${BUTTON},input:is([type=button],[type=submit])`;
const NEVER_ASKS =
  `${PRESSABLE},select,textarea,nav,${EDITABLE},${ASKER},` +
  withRoles("listbox menu tree grid tablist tabpanel navigation log");
// Text that changes while the question stays. It counts only where it has a question mark.
const COMMENTARY =
  `label,output,${DECORATION},[id*=error i],[aria-live]:not([aria-live=off]),` +
  withRoles("alert status timer progressbar");
const QUESTION_MARK = /[?？؟]/;
const TIME_LEFT =
  /(\d+ ?(ms|s|m|(se[ckg]|min|сек|мин)\p{L}*|秒|分|초|분)(?![a-z])[ ,]*(and )?)+|(?<=\bin )\d\d?(?=[.…]*$)/giu;
const PROGRESS =
  /(?<!\bat |\d)\d+(:\d\d)+|[\d.,]+ ?(%|[kmg]i?b\b)|\d+ ?(\/|of) ?\d+|\(\d+\)|^\d{1,3}$/gi;
// With more buttons than this, a dialog is a place to work in, such as a cart.
const MOST_ANSWERS = 4;
const MOST_QUESTION_NODES = 1500;
const MOST_POPUP_ELEMENTS = 60;

// The dialog's blocks of text in order, each with how many working parts precede it.
function passagesOf(dialog) {
  const found = { passages: [], parts: [], buttons: 0 };
  let block = null;
  const skip = (element) => {
    if (isSwitchedOff(element)) return true;
    if (dom(element).matches(WORKING_PART)) found.parts.push(element);
    if (dom(element).matches(PRESSABLE)) found.buttons++;
    return dom(element).matches(NEVER_ASKS);
  };
  let budget = MOST_QUESTION_NODES;
  for (const node of descendants(dialog, skip)) {
    if (!budget--) break;
    if (!isText(node)) continue;
    const line = lineage(parentOf(node));
    const above = line.slice(0, line.indexOf(dialog));
    const remark = above.find((up) => dom(up).matches(COMMENTARY));
    const holder = remark ?? above.find(isBlockLevel) ?? dialog;
    if (block?.holder !== holder || block.parts !== found.parts.length) {
      if (!node.data.trim()) continue;
      const list = above.find((up) => dom(up).matches("ul,ol,table"));
      block = { holder, list, text: "", isRemark: !!remark, parts: found.parts.length };
      found.passages.push(block);
    }
    block.text += node.data;
  }
  return found;
}

function isRed(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g).map(Number);
  return red > 150 && red > 1.8 * Math.max(green, blue);
}

// Without countdowns, progress and trailing dots, which move by themselves.
function steadyText(text) {
  const timeless = squash(text).replace(TIME_LEFT, "… ");
  const steady = QUESTION_MARK.test(text) ? timeless : timeless.replace(PROGRESS, "… ");
  return squash(steady.replace(/^[\s*•]+|[\s.…*•]+$/g, "")).slice(0, 500);
}

/**
 * The passages that must stay for it to be the same question.
 * @param {Element} dialog
 */
export function questionOf(dialog) {
  const { passages, parts, buttons } = passagesOf(dialog);
  const isPlain = !parts.length && buttons <= MOST_ANSWERS;
  const isAsking = ({ text, list }) => QUESTION_MARK.test(text) && (isPlain || !list);
  const isHeading = ({ holder }) => dom(holder).matches("h1,h2,h3,h4,h5,h6,[role=heading]");
  const described = new Set(
    parts.flatMap((part) => [
      ...referencedBy(part, "aria-describedby"),
      ...referencedBy(part, "aria-errormessage"),
    ]),
  );
  const isMessage = (one) =>
    !!parts.length && !isHeading(one) && (described.has(one.holder) || isRed(one.holder));
  const isStatus = ({ text }) => INCIDENTAL.test(squash(text)) && !/\p{Sc}/u.test(text);
  const leading = passages.filter(
    (one) => !one.parts && !one.isRemark && !isMessage(one) && !isStatus(one),
  );
  // A calendar's title is the month that it shows, and a progress bar's caption the step it is at.
  const isFirst = (selector) => dom(parts[0])?.matches(selector);
  const isCalendar = isFirst("[role=grid]");
  const hasOnlyTitle = !parts.length || isFirst("progress,[role=progressbar]");
  const stated = isPlain ? leading : leading.slice(0, isCalendar ? 0 : hasOnlyTitle ? 1 : 3);
  const kept = passages.filter((one) => stated.includes(one) || isAsking(one)).slice(0, 40);
  // One more item in a list makes it another list.
  const texts = [...Map.groupBy(kept, (one) => one.list ?? one).values()].map((group) =>
    group.map(({ text }) => steadyText(text)).join(", "),
  );
  const name = isCalendar ? "" : steadyText(dom(dialog).getAttribute("aria-label") ?? "");
  return [name, ...texts].filter((text) => /[\p{L}\p{N}]/u.test(text));
}

/**
 * A layer over the whole viewport that lets the page show through.
 * @param {Element} element
 */
function isBackdrop(element) {
  const { width, height } = dom(element).getBoundingClientRect();
  if (width < innerWidth * 0.9 || height < innerHeight * 0.9) return false;
  const { position, backgroundColor, opacity, backdropFilter } = getComputedStyle(element);
  const alpha = +(backgroundColor.match(/(?:^rgba.*,|\/) ([\d.]+)\)$/)?.[1] ?? 1);
  const dims = backdropFilter !== "none" || (alpha > 0 && alpha * +opacity < 1);
  return /fixed|absolute/.test(position) && dims;
}

/**
 * By its role, or by its look: fixed on a backdrop, or a small box with a question and its answers.
 * @param {Element} element
 */
export function isDialog(element) {
  if (dom(element).matches(ASKER)) return true;
  if (styleOf(element).position !== "fixed" || dom(element).querySelector(ASKER)) return false;
  if (lineage(element).some((up) => dom(up).matches(ASKER))) return false;
  const { x, y, width, height } = dom(element).getBoundingClientRect();
  const root = /** @type {Document} */ (dom(element).getRootNode());
  const layers = root.elementsFromPoint(x + width / 2, y + height / 2);
  const top = layers.findIndex((layer) => isWithin(layer, element));
  if (top >= 0 && layers.slice(top).some(isBackdrop)) return true;
  if (dom(element).getElementsByTagName("*")[MOST_POPUP_ELEMENTS]) return false;
  const { passages, parts, buttons } = passagesOf(element);
  const isPlain = !parts.length && buttons > 0 && buttons <= MOST_ANSWERS;
  return isPlain && passages.some(({ text }) => QUESTION_MARK.test(text));
}

// For each search for records: what is asked around the elements that it has passed.
const questionsRead = new WeakMap();

/**
 * Undefined outside a dialog, and in the parts that only lead around one.
 * @param {Element} element
 * @param {import("./records.js").Records} records
 */
export function questionAround(element, records) {
  const read = questionsRead.get(records) ?? questionsRead.set(records, new Map()).get(records);
  const unread = [];
  let up = element;
  for (; up && !read.has(up); up = parentOf(up)) unread.push(up);
  let question = read.get(up);
  for (const next of unread.reverse()) {
    if (isDialog(next)) question = questionOf(next);
    else if (question && dom(next).matches("nav,[role=navigation],[role=tablist]"))
      question = undefined;
    read.set(next, question);
  }
  return question;
}
