// The rows, list items and cards around an element, which tell it from its duplicates.

import {
  EDITABLE, closest, descendants, dom, firstClass, isText, isWithin, parentOf, shadowOf, squash,
  textOf, withRoles,
} from "../../tab/js/dom.js";
import { oncePerStyle, oncePerWalk, styleOf } from "../../tab/js/once_per_walk.js";
import { isSecret } from "../../tab/js/secrets.js";
import { gapBefore } from "./spacing.js";
import { leadingPartOf } from "./table_facts.js";

export const MARKED_RECORD = `li,tr,article,${withRoles("row listitem article")}`;
const CARD_CLASS = /(^|[-_\s])(card|tile)(-root)?(\s|$)/i;
const ROW_CLASS =
  /\w(?<!flex|form|field|nav|menu|button|btn|grid|[-_])[-_]+(row|item)(\s|$)/i;
const NEVER_A_RECORD = /^(html|body|main|td|th|tbody|thead|tfoot|ul|ol|dl|slot|svg|select)$/;
export const BUTTON = "button,[role~=button]";
// Text that changes by itself, or says what can be done rather than what it is done to.
const NOT_A_LABEL =
  `${BUTTON},select,textarea,${EDITABLE},[aria-live],` + withRoles("alert status timer");
const ACTION_WORD = /^(edit|delete|remove|view|open|select|details|more)$/i;
// Text that says how a record is doing, not which one it is: a status, caption, age or tally.
export const INCIDENTAL = new RegExp(
  [
    "^((in)?active|paused|pending|draft|new|open|closed|done|(un)?(saved|read|paid)|failed)$",
    "^(online|offline|enabled|disabled|running|stopped|(saving|loading)\\W*|required)$",
    "^[\\p{L} ]+:$",
    "^(\\d+|an?) ?\\p{L}+ ago$|^just now$",
    "^(count|counter|clicked|clicks|total|score|quantity|qty|page|step|showing)( is)?\\W+\\d",
    "^[\\d\\s–-]+(of \\d+|(times|items?|results?|likes?|votes?|points?|clicks?|selected)\\b)",
  ].join("|"),
  "iu",
);
const AGE =
  /\b(\d+|an?|a few) ?(s|sec|second|m|min|minute|h|hr|hour|d|day|week|month|year)s? ago\b|\bjust now\b/i;
// Only markup tells that these are ages, and no part of a title.
const AGE_IN_A_WORD = /^\s*(now|today|yesterday|last (week|month|year))\s*$/i;
// An avatar's initials, an icon's ligature, a badge or a validation message.
export const DECORATION =
  "[aria-hidden=true],[class*=avatar i],[class*=badge i],[class*=error i],[class*=invalid i]";
const MOST_CELLS = 6;
const MOST_RECORDS = 4;
export const LONGEST_RUN = 8;

// One of a run stays a record after its siblings have gone. True where the likeness was close.
const inferredRecords = new WeakMap();
const fieldLabels = new WeakMap();

const hasRecordRole = (element) => dom(element).matches(MARKED_RECORD);

export const isMarkedRecord = oncePerWalk(
  (/** @type {Element} */ element) =>
    hasRecordRole(element) || CARD_CLASS.test(dom(element).getAttribute("class") ?? ""),
);

/**
 * `childElementCount` would count them all, for each of a long list's items.
 * @param {Element} parent
 */
export const onlyChildOf = (parent) =>
  parent && dom(parent).firstElementChild === dom(parent).lastElementChild
    ? dom(parent).firstElementChild
    : null;

const shapeOf = oncePerWalk((element) => {
  const tags = [];
  const inside = shadowOf(element) ?? element;
  for (
    let child = dom(inside).firstElementChild;
    child && tags.length < 4;
    child = dom(child).nextElementSibling
  ) {
    tags.push(dom(child).localName);
  }
  return tags;
});

function areAlike(one, other) {
  if (dom(other)?.localName !== dom(one).localName) return false;
  if (!dom(one).firstElementChild && !shadowOf(one)) return false;
  const [mine, theirs] = [shapeOf(one), shapeOf(other)];
  if (!mine.length || !theirs.length) return false;
  const sameClass = firstClass(one) && firstClass(one) === firstClass(other);
  return sameClass
    ? mine[0] === theirs[0] || mine.at(-1) === theirs.at(-1)
    : `${mine}` === `${theirs}`;
}

// A row and its columns under one short prefix, as "x-row" and "x-col", only lay the page out.
function isLayoutRow(element) {
  const prefix = dom(element).getAttribute("class").match(/(?:^|\s)(\w{1,3})-row(\s|$)/)?.[1];
  return !!prefix && !!dom(dom(element).firstElementChild)?.classList.contains(`${prefix}-col`);
}

/** @param {Element} element */
export function isInferredRecord(element) {
  if (inferredRecords.get(element)) return true;
  if (NEVER_A_RECORD.test(dom(element).localName)) return false;
  const { previousElementSibling: before, nextElementSibling: after } = dom(element);
  // Two away as well, for runs with separators.
  const near = [before, after, dom(before)?.previousElementSibling, dom(after)?.nextElementSibling];
  const alike = near.filter((sibling) => areAlike(element, sibling));
  const isNamedRow =
    ROW_CLASS.test(dom(element).getAttribute("class") ?? "") && !isLayoutRow(element);
  if (alike.length || isNamedRow) {
    const isDuplicate = (other) => `${shapeOf(other)}` === `${shapeOf(element)}`;
    inferredRecords.set(element, isNamedRow || alike.length > 1 || alike.some(isDuplicate));
  }
  return inferredRecords.has(element);
}

// In a flat grid or a definition list, a record is the siblings up to a button that repeats.
function runEndingAt(element) {
  const buttonText = (one) =>
    dom(one).matches(BUTTON) || dom(dom(one).firstElementChild)?.matches(BUTTON)
      ? dom(one).textContent.trim()
      : null;
  const text = buttonText(element);
  if (text === null) return [];
  /** @type {(direction: string) => [Element[], boolean]} */
  const walk = (direction) => {
    const passed = [];
    for (
      let at = dom(element)[direction];
      at && passed.length < LONGEST_RUN;
      at = dom(at)[direction]
    ) {
      if (dom(at).localName === dom(element).localName && buttonText(at) === text)
        return [passed, true];
      passed.push(at);
    }
    return [passed, false];
  };
  const [before, repeatsBefore] = walk("previousElementSibling");
  if (repeatsBefore) return before.reverse();
  const [after, repeatsAfter] = walk("nextElementSibling");
  return repeatsAfter ? before.slice(0, after.length).reverse() : [];
}

// A row's field labels it by the value that the page gave it, whatever is typed there since.
function labelInField(field) {
  if (field.type !== "text") return "";
  const gist = () => field.value.replace(/\P{L}/gu, "").toLowerCase();
  let known = fieldLabels.get(field);
  if (!known) {
    fieldLabels.set(field, (known = {}));
    dom(field).addEventListener("input", () => (known.gist = gist()), { passive: true });
  }
  if (known.gist !== gist()) Object.assign(known, { gist: gist(), label: gist() && field.value });
  return known.label && !isSecret(field) ? known.label : "";
}

// A combobox may draw its choice, or its placeholder, in a box beside its own bare input.
function showsChoice(element) {
  const input = dom(dom(dom(element).parentElement)?.lastElementChild)?.firstElementChild;
  if (dom(input)?.localName !== "input" || input !== onlyChildOf(input.parentElement)) return false;
  if (!input.matches("input[role=combobox]") || dom(element).matches("td,th,label"))
    return false;
  return !isMarkedRecord(dom(element).parentElement);
}

// Whether its tag and the names of its attributes show that it cannot match NOT_A_LABEL.
const isMarkup = oncePerStyle(
  (element) => !dom(element).matches("button,select,textarea,[role],[contenteditable],[aria-live]"),
);

// The first pieces of text in some elements, each with the node that it starts at.
function piecesOf(parts, readsFields) {
  /** @type {Fields[]} */
  const pieces = [];
  const fallbacks = [];
  let holder = null; // The element whose text the open piece is.
  let budget = 400;
  const skip = (element) => {
    const { display } = styleOf(element);
    const isLabel = isMarkup(element) || !dom(element).matches(NOT_A_LABEL);
    const skipped = display === "none" || !isLabel || showsChoice(element);
    if (skipped || (display !== "inline" && display !== "contents")) holder = null;
    if (dom(element).localName === "br") holder = null;
    if (!isLabel && !fallbacks.length && dom(element).matches(BUTTON)) fallbacks.push(element);
    return skipped;
  };
  let picture = "";
  for (const part of parts) {
    for (const node of descendants(part, skip)) {
      if (budget-- <= 0 || pieces.length > MOST_CELLS) break;
      if (!isText(node)) {
        const tag = dom(node).localName;
        if (tag === "img") picture ||= squash(dom(node).alt);
        const value = readsFields && tag === "input" && labelInField(node);
        if (value) pieces.push({ text: value, node });
        continue;
      }
      const parent = parentOf(node);
      if (ACTION_WORD.test(node.data.trim()) && closest(parent, "a")) continue;
      if (holder && isWithin(parent, holder, part)) {
        const piece = pieces.at(-1);
        piece.joined = (piece.joined ?? piece.text) + node.data;
        if (AGE_IN_A_WORD.test(node.data) && closest(parent, "time,[datetime]"))
          piece.age = node.data;
        else piece.text += gapBefore(node) + node.data;
      } else if (/[\p{L}\p{N}]/u.test(node.data)) {
        const incidental = dom(parent).matches(DECORATION);
        pieces.push({ text: node.data, node, incidental });
        holder = parent;
      }
    }
  }
  if (pieces.length) return pieces.slice(0, MOST_CELLS);
  if (picture) return [{ text: picture }];
  // A row of nothing but buttons may be named by the first, as a file is beside its "Delete".
  const named = fallbacks.filter((button) => readsFields && dom(button).nextElementSibling);
  return named.map((node) => ({ text: textOf(node, 120), node, incidental: true }));
}

// An age in a line of text soon reads otherwise, so it becomes a piece of its own, and the last.
function splitOffAges(pieces) {
  for (const piece of [...pieces]) {
    const age = piece.age ?? piece.text.match(AGE)?.[0];
    const rest = age && piece.text.replace(AGE, "");
    if (!age || !/\p{L}/u.test(rest)) continue;
    Object.assign(piece, { joined: piece.joined ?? piece.text, text: rest });
    pieces.push({ text: age, node: piece.node, incidental: true });
  }
}

/**
 * The record that this element is or ends, with the cells that best name it first.
 * @param {Element} element
 */
export function recordAt(element) {
  const explicit = isMarkedRecord(element);
  const isInferred = !explicit && isInferredRecord(element);
  const leading = explicit && leadingPartOf(element);
  const parts = leading ? [leading, element] : [element];
  const own = explicit || isInferred ? piecesOf(parts, explicit && hasRecordRole(element)) : [];
  const run = own.length || explicit ? [] : runEndingAt(element);
  if (!own.length && !run.length) return null;
  /** @type {Fields[]} */
  const pieces = run.length ? piecesOf(run.filter((part) => !dom(part).matches(NOT_A_LABEL))) : own;
  splitOffAges(pieces);
  for (const piece of pieces) {
    piece.text = squash(piece.text).slice(0, 120);
    piece.incidental = !!piece.incidental || INCIDENTAL.test(piece.text);
  }
  const [first] = pieces.sort((one, other) => one.incidental - other.incidental);
  if (!first?.text) return null;
  const doubtful = first.incidental || (isInferred && !run.length && !inferredRecords.get(element));
  const cells = pieces.map(({ text }) => text);
  // As with a name, a label also counts without the gaps that only a person sees.
  const joined = pieces.map(({ text, joined }) => (joined ? squash(joined).slice(0, 120) : text));
  return { cells, joined, explicit, doubtful, first: first.node, element };
}

// Finds records, reading each only once however many elements ask.
export class Records {
  list = [];
  #chains = new Map();

  // Indexes into `list`, innermost first.
  around(element) {
    const unread = [];
    let up = element;
    for (; up && !this.#chains.has(up); up = parentOf(up)) unread.push(up);
    let chain = this.#chains.get(up) ?? [];
    for (const next of unread.reverse()) {
      const record = recordAt(next);
      if (record) chain = [this.list.push(record) - 1, ...chain.slice(0, MOST_RECORDS - 1)];
      this.#chains.set(next, chain);
    }
    return chain;
  }

  isLabelledBy(element) {
    const record = this.list[this.around(element)[0]];
    if (!record?.first || record.element === element) return false;
    return isWithin(record.first, element, record.element);
  }

  toJSON() {
    return this.list.map(({ cells, explicit, doubtful }) => ({ cells, explicit, doubtful }));
  }
}
