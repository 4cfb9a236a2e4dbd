// Scrolling the page, or the area that an element is or is in.

import { descendants, dom, isElement, isText, isWithin, lineage, take } from "../../tab/js/dom.js";
import { scrollsAlong, takesWheel } from "../../tab/js/element_state.js";
import { nextFrame } from "../../tab/js/timers.js";
import { elementsIn } from "../../elements/js/find.js";

const areaOf = (element) => dom(element).clientWidth * dom(element).clientHeight;
const largest = (elements) => elements.sort((one, other) => areaOf(other) - areaOf(one))[0];
const thePage = () => document.scrollingElement ?? document.documentElement;

// What a wheel over the element would move: a pane that fills most of it, itself, or one around it.
// An application often keeps the page still and scrolls its largest pane.
function areaFor(element, moves) {
  if (element && moves(element)) return element;
  const isSmall = (one) => !!areaOf(one) && areaOf(one) < areaOf(element) / 2;
  const isWholePage = element === document.body || element === document.documentElement;
  const inside = element && !isWholePage ? [...descendants(element, isSmall)] : [];
  return (
    largest(inside.filter((one) => isElement(one) && areaOf(one) && moves(one))) ??
    [...lineage(element), thePage()].find(moves) ??
    largest([...elementsIn(document)].filter(moves))
  );
}

const isVertical = (direction) => !/left|right/.test(direction);

/**
 * `amount` is in pixels; null is most of a screenful.
 * @param {Element | null} element
 * @param {string} direction
 * @param {number | null} amount
 */
export const scrollArea = (element, direction, amount) => {
  const vertical = isVertical(direction);
  const scroller = areaFor(element, (one) => scrollsAlong(one, vertical)) ?? thePage();
  const [side, position, shown, whole] = vertical
    ? ["top", "scrollTop", dom(scroller).clientHeight, dom(scroller).scrollHeight]
    : ["left", "scrollLeft", dom(scroller).clientWidth, dom(scroller).scrollWidth];
  const distance = /top|bottom/.test(direction) ? whole : (amount ?? shown * 0.85);
  const before = dom(scroller)[position];
  dom(scroller).scrollBy({
    [side]: /up|left|top/.test(direction) ? -distance : distance,
    behavior: "instant",
  });
  return [dom(scroller)[position] - before, dom(scroller)[position], whole - shown].map(Math.round);
};

/**
 * @param {Element | null} element
 * @param {string} direction
 */
export const scrollsItself = (element, direction) =>
  scrollsAlong(element ?? thePage(), isVertical(direction));

// A framework may listen for the wheel at its root, so a box that cuts off content may take it too.
function cutsOff(element, vertical) {
  const { overflowX, overflowY } = getComputedStyle(element);
  const { scrollHeight, clientHeight, scrollWidth, clientWidth } = dom(element);
  return (
    /hidden|clip/.test(vertical ? overflowY : overflowX) &&
    clientHeight > 50 &&
    (vertical ? scrollHeight > clientHeight * 1.1 : scrollWidth > clientWidth * 1.1)
  );
}

// At its end, such a list may no longer cut anything off.
const movedByWheel = new WeakSet();

/** @param {Element} area */
export const noteMovedByWheel = (area) => void movedByWheel.add(area);

const listens = (area) => movedByWheel.has(area) || takesWheel(area, getComputedStyle(area));

/**
 * The area to turn the wheel over, if it comes before any that has a scroll position.
 * @param {Element | null} element
 * @param {string} direction
 */
export function wheelArea(element, direction) {
  const vertical = isVertical(direction);
  const mayTakeWheel = (one) =>
    listens(one) || cutsOff(one, vertical);
  const area = areaFor(element, (one) => scrollsAlong(one, vertical) || mayTakeWheel(one));
  if (!area || scrollsAlong(area, vertical)) return null;
  const native = areaFor(element, (one) => scrollsAlong(one, vertical));
  if (isWithin(native, area) && areaOf(native) > areaOf(area) / 2) return null;
  const size = vertical ? dom(area).clientHeight : dom(area).clientWidth;
  const canvases = [...dom(area).querySelectorAll("canvas")];
  const isDrawn = canvases.some((one) => areaOf(one) > areaOf(area) / 2);
  return { node: area, size, isDrawn, listens: listens(area) };
}

/**
 * It differs once the content of the area has moved.
 * @param {Element} area
 */
export function contentPlaces(area) {
  const { x, y } = dom(area).getBoundingClientRect();
  return take(descendants(area), 300)
    .map((node) => {
      if (!isElement(node)) return isText(node) ? node.data.slice(0, 40) : "";
      const box = dom(node).getBoundingClientRect();
      return box.width ? [box.x - x, box.y - y].map(Math.round) : "";
    })
    .join();
}

let positions = [];

/**
 * A wheel that the area does not take scrolls what is around it.
 * @param {Element} area
 */
export function keepScrollAround(area) {
  positions = lineage(area).map((up) => [up, dom(up).scrollLeft, dom(up).scrollTop]).slice(1);
}

export function restoreScrollAround() {
  for (const [up, left, top] of positions.splice(0))
    dom(up).scrollTo({ left, top, behavior: "instant" });
}

export const waitForFrame = async () => void (await nextFrame());
