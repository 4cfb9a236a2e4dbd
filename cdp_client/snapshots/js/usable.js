// Whether a person can see and use what the accessibility tree leaves out.

import {
  CONTROL, childrenOf, closest, dom, elementAt, firstClass, isElement, isShown, isWithin, lineage,
  textOf,
} from "../../tab/js/dom.js";
import { clickables } from "../../tab/js/element_state.js";
import { hasArea } from "../../tab/js/geometry.js";
import { isInferredRecord, isMarkedRecord } from "./records.js";

export const DIALOG = "dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true]";
export const LIST = "ul,ol,nav,menu,tbody";
export const PAGE_PART = "main,form,[role=main],[role=application]";

/**
 * A cookie banner or a drawer parked off screen keeps no one from the page.
 * @param {Element} dialog
 */
export function isModal(dialog) {
  if (!isShown(dialog) || !hasArea(dialog)) return false;
  const { left, right, top, bottom } = dom(dialog).getBoundingClientRect();
  if (right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight) return false;
  const [x, y] = [innerWidth / 2, innerHeight / 2];
  return (
    dom(dialog).matches("[aria-modal=true],:modal") ||
    (left < x && x < right && top < y && y < bottom)
  );
}

const takesPointer = (element) => getComputedStyle(element).pointerEvents !== "none";

export const showsModalDialog = () => !!document.querySelector("dialog:modal");

/**
 * @param {Element} element
 * @param {boolean} [isBlocked]
 */
export function isInert(element, isBlocked = showsModalDialog()) {
  return !!closest(element, "[inert]") || (isBlocked && !closest(element, "dialog:modal"));
}

/**
 * Whether a person sees an element that is under aria-hidden and, unless it `isText`, could use it.
 * @param {Element} element
 * @param {() => Element[]} modals
 * @param {boolean} [isText]
 */
export function isSeenThoughHidden(element, modals, isText = false) {
  if (!dom(element).checkVisibility({ opacityProperty: true, visibilityProperty: true }))
    return false;
  // A page that has opened a menu may switch the pointer off for all the rest.
  const isLive = takesPointer(element) || (isText && takesPointer(document.body ?? element));
  if (!hasArea(element) || !isLive || closest(element, "[inert]")) return false;
  const hider = lineage(element).findLast((up) => dom(up).getAttribute("aria-hidden") === "true");
  if (modals().some((modal) => !isWithin(modal, hider) && !isWithin(hider, modal))) return false;
  const box = dom(element).getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  if (x + scrollX < 0 || y + scrollY < 0 || x > document.documentElement.scrollWidth) return false;
  let [across, down] = [x, y];
  for (const up of lineage(element).slice(1, -2)) {
    const { overflowX, overflowY } = getComputedStyle(up);
    const clip = dom(up).getBoundingClientRect();
    if (/hidden|clip/.test(overflowX) && (across < clip.left || across > clip.right)) return false;
    if (/hidden|clip/.test(overflowY) && (down < clip.top || down > clip.bottom)) return false;
    // Scrolling can bring it to where its scroller is.
    if (/auto|scroll/.test(overflowX)) across = Math.min(Math.max(across, clip.left), clip.right);
    if (/auto|scroll/.test(overflowY)) down = Math.min(Math.max(down, clip.top), clip.bottom);
  }
  const hit = across === x && down === y && elementAt(x, y);
  if (hit && isWithin(hit, hider)) return true;
  // Text may let the pointer through, or lie under a clear link or field.
  const isClear = () => !takesPointer(element) || isWithin(element, hit) || dom(hit).matches(CONTROL);
  if (hit && !(isText && isClear())) return false;
  // Off screen, it is behind whatever fixed layer fills the screen.
  const centre = elementAt(innerWidth / 2, innerHeight / 2);
  const isLayer = (up) => getComputedStyle(up).position === "fixed" && !isWithin(element, up);
  return getComputedStyle(element).position !== "fixed" && !lineage(centre).some(isLayer);
}

/**
 * Its own box, or for one without a box, such as a parent of floats, those of its children.
 * @param {Element} element
 */
export function showsSomething(element) {
  if (hasArea(element)) return takesPointer(element);
  if (getComputedStyle(element).overflow !== "visible") return false;
  return childrenOf(element).some((child) => isElement(child) && showsSomething(child));
}

/**
 * Whether what makes this element clickable is meant for each of its children.
 * @param {Element} element
 */
export function servesItsItems(element) {
  if (dom(element).matches(LIST)) return true;
  const items = [...dom(element).children];
  const isAlike = (item) =>
    dom(item).localName === dom(items[0]).localName && firstClass(item) === firstClass(items[0]);
  return (
    items.length > 1 &&
    !!firstClass(items[0]) &&
    !isMarkedRecord(element) &&
    !isInferredRecord(element) &&
    items.every(isAlike) &&
    items.every((item) => dom(item).textContent.trim())
  );
}

// A grid may repeat a column's handle in every row. The one in its header is enough.
const repeatsColumnHandle = (element) =>
  dom(element).matches("[role=row] > :empty:not([role],[aria-label],[title])") &&
  // Its cursor may be set only under the pointer.
  /resiz/i.test(`${getComputedStyle(element).cursor} ${dom(element).getAttribute("class")}`) &&
  !dom(dom(element).parentElement).querySelector("[role=columnheader]");

/**
 * A listener on a container usually serves what is inside it, and is no target itself.
 * @param {Element} element
 * @param {{ pointer?: boolean, delegated?: boolean }} options
 * @param {Set<Node>} holders
 */
export function isTarget(element, { pointer, delegated }, holders) {
  if (!showsSomething(element) || (!pointer && dom(element).matches(PAGE_PART))) return false;
  if (!pointer && repeatsColumnHandle(element)) return false;
  const box = dom(element).getBoundingClientRect();
  const isLarge = box.width * box.height > (innerWidth * innerHeight) / 3;
  if (!holders.has(element)) return pointer || !isLarge || textOf(element, 200).length <= 200;
  const ownText = textOf(
    element,
    1,
    (inner) => dom(inner).matches(`${CONTROL},label`) || clickables.has(inner),
  );
  if (!ownText || pointer) return !!ownText;
  return !isLarge && !delegated && (isMarkedRecord(element) || isInferredRecord(element));
}
