// Whether an item of a list is ticked, where only an icon says so.

import { closest, dom, firstClass, parentOf, take } from "../../tab/js/dom.js";
import { clickables } from "../../tab/js/element_state.js";

const ITEM = "a,button,[role=button],[role=option],[role=menuitem],[role=treeitem]";
const CHOICES = "[role=menu],[role=listbox]";
const HAS_STATE = "[aria-checked],[aria-pressed],input,[role=checkbox],[role=radio],[role=switch]";
const ICON = "svg,img,i,[aria-hidden=true],[class*=icon i],[class*=check i],[class*=tick i]";
const TICK_WORD = / (check|checked|checkmark|tick|ticked) /;
const BLANK_WORD = / (blank|unchecked|empty) /;
const BOX_WORD = / (square|circle|box|checkbox) /;
const TICK_TEXT = /^([✓✔☑✅]\ufe0f?|check|done|check_box|check_circle)$/;
const MOST_PEERS = 12;

const spaced = (names) =>
  ` ${names.join(" ").replace(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/g, " ")} `.toLowerCase();

function wordsOf(icon) {
  const read = (name) => dom(icon).getAttribute(name);
  const file = read("src") ?? dom(icon).querySelector("use")?.href.baseVal ?? "";
  const names = ["class", "data-icon", "data-testid", "aria-label", "alt"].map(read);
  return spaced([...names, file.startsWith("data:") ? "" : file.split(/[/#]/).pop()]);
}

const shapes = new Map();

// Whether an outline runs down a short arm and up a long one, and nowhere else.
function isTickShaped(shape) {
  const length = shape.getTotalLength();
  if (!length) return false;
  const points = Array.from({ length: 25 }, (_, at) => shape.getPointAtLength((length * at) / 24));
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  const scaled = points.map(({ x, y }) => [(x - left) / width, (y - top) / height]);
  const expected = (x) => (x < 0.35 ? 0.5 + (0.5 * x) / 0.35 : (1 - x) / 0.65);
  const isNear = ([x, y]) => Math.abs(y - expected(x)) < 0.33;
  return scaled.every(isNear) && scaled.some(([x, y]) => x < 0.1 && y > 0.3);
}

function drawsTick(icon) {
  const isPainted = (one) =>
    one.getAttribute("fill") !== "none" || getComputedStyle(one).stroke !== "none";
  const parts = take(dom(icon).querySelectorAll("path,polyline,polygon"), 3);
  const [shape, ...others] = parts.filter(isPainted);
  if (!shape || others.length) return false;
  const outline = shape.getAttribute("d") ?? shape.getAttribute("points");
  if (!shapes.has(outline)) shapes.set(outline, isTickShaped(shape));
  return shapes.get(outline);
}

// "tick", "box" for the empty place of one, or "other".
function kindOfIcon(icon) {
  const words = wordsOf(icon);
  if (BLANK_WORD.test(words)) return "box";
  if (TICK_WORD.test(words) || TICK_TEXT.test(dom(icon).textContent.trim())) return "tick";
  if (dom(icon).localName === "svg" && drawsTick(icon)) return "tick";
  return BOX_WORD.test(words) ? "box" : "other";
}

// Apart from its item, so that a menu that has closed still tells what it had.
function shows(icon, item) {
  const isItemShown = getComputedStyle(item).visibility === "visible";
  if (isItemShown && getComputedStyle(icon).visibility !== "visible") return false;
  for (let up = icon; up && up !== item; up = parentOf(up)) {
    const { display, opacity, transform, scale } = getComputedStyle(up);
    const isShrunk = scale === "0" || transform.startsWith("matrix(0, 0, 0, 0");
    if (display === "none" || opacity === "0" || isShrunk) return false;
  }
  return !/^rgba\(.*, 0\)$/.test(getComputedStyle(icon).color) && drawsAnything(icon);
}

// An empty element may only keep the place for a tick.
function drawsAnything(icon) {
  if (dom(icon).matches("svg,img") || dom(icon).textContent.trim()) return true;
  const { backgroundImage, maskImage, borderBottomStyle } = getComputedStyle(icon);
  const isPainted = [backgroundImage, maskImage, borderBottomStyle].some((one) => one !== "none");
  return isPainted || hasGenerated(icon);
}

const hasGenerated = (element) =>
  ["::before", "::after"].some((pseudo) => {
    const { content, display, visibility, opacity } = getComputedStyle(element, pseudo);
    return content !== "none" && display !== "none" && visibility === "visible" && opacity !== "0";
  });

function iconsOf(item) {
  const isInnermost = (icon) => dom(icon).localName === "svg" || !dom(icon).querySelector(ICON);
  const isWordless = (icon) =>
    dom(icon).localName === "svg" || /^([a-z_]*|\W+)$/.test(dom(icon).textContent.trim());
  const holderOf = (icon) => dom(dom(icon).parentElement).closest(`svg,ul,[role=group],${ITEM}`);
  const isOwn = (icon) => dom(holderOf(icon) ?? item).contains(item);
  return take(dom(item).querySelectorAll(ICON), 8)
    .filter((icon) => isInnermost(icon) && isWordless(icon) && isOwn(icon))
    .map((icon) => ({ kind: kindOfIcon(icon), shows: shows(icon, item) }));
}

// The items like it that are nearest in its list.
function peersOf(item) {
  const isWrapped = !dom(item).previousElementSibling && !dom(item).nextElementSibling;
  const row = isWrapped ? (dom(item).parentElement ?? item) : item;
  const peers = [];
  for (const step of ["previousElementSibling", "nextElementSibling"]) {
    let other = row;
    for (let left = MOST_PEERS / 2; left-- && (other = dom(other)[step]);) {
      peers.push(isWrapped ? dom(other).firstElementChild : other);
    }
  }
  return peers.filter(
    (peer) =>
      dom(peer)?.localName === dom(item).localName && dom(peer).role === dom(item).role,
  );
}

const isTick = ({ kind }) => kind === "tick";
const countShown = (icons) => icons.filter((icon) => icon.shows && icon.kind !== "box").length;

// A style sheet may draw the tick itself, on the items that have a class for it.
const hasTickClass = (item) =>
  /(?<![a-z])(checked|ticked|selected)/.test(dom(item).getAttribute("class") ?? "");
const isTickedByStyle = (item) =>
  hasTickClass(item) &&
  !!closest(item, CHOICES) &&
  hasGenerated(item) &&
  peersOf(item).every((peer) => hasTickClass(peer) || !hasGenerated(peer));

const isItem = (element) => dom(element).matches(ITEM) || clickables.has(element);

function isInList(item, peers) {
  if (dom(item).role === "option" || closest(item, CHOICES)) return true;
  if (dom(parentOf(item))?.localName === "li") return peers.length > 0;
  const alike = peers.filter((peer) => firstClass(peer) === firstClass(item));
  return dom(item).localName !== "button" && alike.length > 1;
}

/**
 * Whether this is an item of a list that shows a tick, which no attribute states.
 * @param {Element} item
 */
export function isTicked(item) {
  if (!isItem(item) || !(dom(item).querySelector(ICON) || hasTickClass(item))) return false;
  if (dom(item).matches(HAS_STATE) || dom(item).querySelector(HAS_STATE)) return false;
  if (!/[\p{L}\p{N}]/u.test(dom(item).textContent)) return false;
  if (isTickedByStyle(item)) return true;
  const icons = iconsOf(item);
  if (!icons.some((icon) => isTick(icon) && icon.shows)) return false;
  const peers = peersOf(item);
  const others = peers.map(iconsOf);
  if (others.some((theirs) => theirs.some(isTick))) return true;
  // On "Save" beside "Cancel", or on "Approve" among other commands with icons, it is no state.
  const isExtra = others.some((theirs) => countShown(theirs) < countShown(icons));
  return (isExtra || !others.length) && isInList(item, peers);
}

/**
 * The quick half of `isTicked`, which depends on the item's own markup alone.
 * @param {Element} item
 */
export const mayBeTicked = (item) =>
  isItem(item) &&
  (hasTickClass(item) || (!!dom(item).querySelector(ICON) && iconsOf(item).some(isTick)));

/**
 * Whether it is an item that has a tick or could have one, to judge by it and its neighbours.
 * @param {Element} item
 */
export const takesTick = (item) =>
  isItem(item) &&
  (iconsOf(item).some((icon) => isTick(icon) && !icon.shows) ||
    [item, ...peersOf(item)].some(isTicked));
