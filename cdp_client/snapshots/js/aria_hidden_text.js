// Text that a page shows, but keeps from screen readers with aria-hidden.

import {
  CONTROL, childrenOf, closest, descendants, dom, isElement, isShown, isSwitchedOff, isText,
  lineage, parentOf, take,
} from "../../tab/js/dom.js";
import { clickables } from "../../tab/js/element_state.js";
import { everyMatch } from "../../tab/js/shadow_roots.js";
import { SHOWN, hidingAround } from "./hiding.js";
import { remembered } from "./remembered.js";
import { roughName } from "./signature.js";
import { isUnreadable } from "./text_colour.js";
import { DIALOG, isModal, isSeenThoughHidden } from "./usable.js";

const ICON_FONT = /icon|symbols|awesome/i;
const MOST_NODES_AROUND = 600;

/** @param {Element} element */
export const isAriaHidden = (element) => dom(element).getAttribute("aria-hidden") === "true";

const wordsIn = (text) => text?.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const isLeftOut = (element) => isAriaHidden(element) || isSwitchedOff(element);
// Such a control gets a line of its own, with its text.
const isOwnControl = (element) => dom(element).matches(CONTROL) || clickables.has(element);

function spokenWords(node) {
  if (!isElement(node)) return isText(node) ? wordsIn(node.data) : [];
  const isField = dom(node).matches("input:not([type=password]),textarea,select");
  const isLabelled = isField || dom(node).matches("[aria-label],[aria-labelledby],[alt]");
  return [
    ...(isLabelled ? wordsIn(roughName(node)) : []),
    ...wordsIn(isField ? dom(node).value : dom(node).ariaValueText ?? dom(node).ariaValueNow),
  ];
}

const spokenIn = remembered((element) =>
  [element, ...take(descendants(element, isLeftOut), MOST_NODES_AROUND)].flatMap(spokenWords),
);

// What a screen reader is given in its place: the words of the nearest ancestor that has any.
function wordsAround(hider) {
  const near = lineage(hider).slice(1, 5).find((up) => spokenIn(up).length);
  return near ? spokenIn(near) : [];
}

// In whole words, wherever they are split: $38<sup>00</sup> repeats $38.00.
function repeats(texts, around) {
  const letters = texts.flatMap(({ data }) => wordsIn(data)).join("");
  return around.some((_, start) => {
    let at = 0;
    for (let next = start; next < around.length && at < letters.length; next++) {
      if (!letters.startsWith(around[next], at)) return false;
      at += around[next].length;
    }
    return at === letters.length;
  });
}

// An icon font draws a word such as "send" as one picture. A nameless control has it as its hint.
function isIcon(text) {
  if (!/^\s*[a-z][a-z\d_]*\s*$/.test(text.data)) return false;
  const control = closest(text, CONTROL);
  const isHint =
    !!control && !dom(control).ariaLabel && dom(control).textContent.trim() === text.data.trim();
  return isHint || ICON_FONT.test(getComputedStyle(parentOf(text)).fontFamily);
}

function blockOf(text, hider) {
  const isBlock = (up) => up === hider || !/^(inline|contents)/.test(getComputedStyle(up).display);
  const isInline = getComputedStyle(hider).display.startsWith("inline");
  return isInline ? hider : lineage(parentOf(text)).find(isBlock);
}

/**
 * The blocks in an aria-hidden element whose text a person sees, and is told nowhere nearby.
 * @param {Element} hider
 * @param {(text: Text) => boolean} [isTold] Whether the snapshot has this text in another form.
 * @returns {Element[]}
 */
export function blocksSeenIn(hider, isTold = () => false) {
  if (!childrenOf(hider).length || isOwnControl(hider)) return [];
  const isApart = (element) => isLeftOut(element) || isOwnControl(element);
  const texts = [...descendants(hider, isApart)].filter(
    (node) => isText(node) && /[\p{L}\p{N}]/u.test(node.data) && !isTold(node),
  );
  // A formula is drawn for the eye beside its MathML.
  const isFormula = () => dom(dom(hider).previousElementSibling)?.querySelector(":scope > math");
  if (!texts.length || isFormula()) return [];
  const around = wordsAround(hider);
  const isReadable = (text) => {
    const parent = parentOf(text);
    if (!isShown(parent) || isIcon(text) || hidingAround(parent) !== SHOWN) return false;
    return !isUnreadable(parent, getComputedStyle(parent));
  };
  let modals;
  const openModals = () => (modals ??= everyMatch(DIALOG).filter(isModal));
  const seen = new Set();
  for (const [block, own] of Map.groupBy(texts, (text) => blockOf(text, hider))) {
    if (!isSeenThoughHidden(block, openModals, true)) continue;
    const readable = own.filter(isReadable);
    if (readable.length && !repeats(readable, around)) seen.add(block);
  }
  return [...seen].filter((block) => !lineage(parentOf(block)).some((up) => seen.has(up)));
}
