// Ways to hide an element that the accessibility tree takes no notice of.

import {
  CONTROL, descendants, dom, isElement, isShown, isSwitchedOff, isWithin, lineage, parentOf, take,
} from "../../tab/js/dom.js";
import { scrolls } from "../../tab/js/element_state.js";
import { hasArea, overlaps } from "../../tab/js/geometry.js";
import { styleOf } from "../../tab/js/once_per_walk.js";
import { FAINTEST } from "./text_colour.js";
import { DIALOG } from "./usable.js";

// From the mildest to the strongest. The last three are also in model/visibility.py.
export const SHOWN = 0;
// Tucked away, to be read aloud.
export const FOR_SCREEN_READERS = 1;
// Not visible now, but scrolling may fade it in.
export const DOUBTFUL = 2;
// Not visible, though the pointer or the focus may bring out its controls.
export const TRANSPARENT = 3;
export const CLOSED = 4;

const LIVE = "[aria-live],[role=status],[role=alert],[role=log]";
const NATIVE_FIELD = "input,textarea,select";
const MOVES_OR_FADES =
  /opacity|filter|clip|transform|translate|scale|height|width|grid|left|right|top|bottom/i;
const FADES = /opacity|filter|clip/i;
// In pixels: the least height of a drawer, and how far beyond an edge one waits.
const PANEL_HEIGHT = 100;
const PARKING_DISTANCE = 600;
// Text off the page is a label for screen readers up to this length, and then a hidden passage.
const LONGEST_LABEL = 150;

const boxOf = (element) => dom(element).getBoundingClientRect();
const clips = (overflow) => overflow !== "visible";
const isPage = (element) => element === document.body || element === document.documentElement;
const elementsIn = (element) => [...descendants(element, isSwitchedOff)].filter(isElement);
const controlsIn = (element) => dom(element).querySelectorAll(CONTROL).length;

// A menu may close to a point or a line. `inset(50%)` is the usual way to keep text for screen readers.
function isEmptyShape(clipPath) {
  if (clipPath === "none" || clipPath === "inset(50%)") return false;
  if (/^(circle|ellipse)\(0(px|%)/.test(clipPath)) return true;
  const [, shape, lengths] = clipPath.match(/^(inset|polygon)\(([-\d.,px% ]+)(\)|round)/) ?? [];
  const parts = lengths?.trim().split(/[ ,]+/) ?? [];
  if (shape === "polygon") {
    const along = (axis) => parts.filter((_, at) => at % 2 === axis);
    return [0, 1].some((axis) => new Set(along(axis).map((one) => parseFloat(one) && one)).size === 1);
  }
  const shares = parts.map((part) => (part.endsWith("%") ? parseFloat(part) : 0));
  const [top, right = top, bottom = top, left = right] = shares;
  return top + bottom >= 100 || left + right >= 100;
}

/** @param {CSSStyleDeclaration} style */
const isSeeThrough = ({ opacity, filter, clipPath }) =>
  +opacity < FAINTEST || filter.includes("opacity(0)") || isEmptyShape(clipPath);

/** @param {CSSStyleDeclaration} style */
export const isClippedAway = ({ position, clip }) =>
  /absolute|fixed/.test(position) && /^rect\(([01]px,? ?){4}\)$/.test(clip);

/**
 * The quick half of `hidingOf`, which depends on styles alone.
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 */
export function mayHide(style, display) {
  if (display === "contents") return false;
  if (display === "inline") return +style.opacity < FAINTEST;
  return (
    isSeeThrough(style) ||
    clips(style.overflow) ||
    /absolute|fixed/.test(style.position) ||
    style.transform !== "none" ||
    style.scale !== "none"
  );
}

// What is about to show counts as shown, so that a snapshot does not depend on its very moment.
const isAnimating = (element, revealing) =>
  dom(element)
    .getAnimations()
    .some(({ playState, timeline, effect }) => {
      const isPending = playState !== "finished" || timeline !== document.timeline;
      const properties = effect.getKeyframes().flatMap(Object.keys);
      return isPending && properties.some((name) => revealing.test(name));
    });

// Whether scrolling can still bring it well into view, which is when pages fade things in.
function awaitsScrolling(element) {
  const box = boxOf(element);
  for (const up of lineage(element)) {
    const style = getComputedStyle(up);
    const isTop = up === document.documentElement;
    if (up !== element && (isTop || scrolls(up, style))) {
      const view = isTop ? new DOMRect(0, 0, innerWidth, innerHeight) : boxOf(up);
      const scroller = (isTop && document.scrollingElement) || up;
      const { scrollTop, scrollHeight, clientHeight } = dom(scroller);
      const hasMore = scrollTop + clientHeight < scrollHeight - 1;
      if (hasMore && box.bottom > view.bottom - view.height / 4) return true;
      if ((scrollTop > 0 && box.top < view.top) || box.left >= view.right) return true;
    }
    if (style.position === "fixed") break;
  }
  return false;
}

function hidingOfTransparent(element, style) {
  const isApart = /absolute|fixed/.test(style.position);
  const { offsetWidth, offsetHeight } = dom(element);
  if (isApart && offsetWidth === 1 && offsetHeight === 1) return FOR_SCREEN_READERS;
  if (style.pointerEvents === "none" && isApart) {
    const isDialog = dom(element).matches(DIALOG) || dom(element).querySelector(DIALOG);
    const fillsScreen = offsetWidth > innerWidth * 0.9 && offsetHeight > innerHeight * 0.9;
    return isDialog || fillsScreen ? CLOSED : TRANSPARENT;
  }
  if (!awaitsScrolling(element)) return TRANSPARENT;
  const isSetToMove =
    /[1-9]/.test(style.transitionDuration) ||
    style.animationName !== "none" ||
    style.transform !== "none" ||
    style.translate !== "none" ||
    style.willChange !== "auto";
  if (isSetToMove && !isApart) return SHOWN;
  return style.display === "inline" ? TRANSPARENT : DOUBTFUL;
}

// A box is not clipped by the ancestors between it and the one that it is placed against.
const letsSomethingOut = (element) =>
  elementsIn(element).some((inner) => {
    if (!/absolute|fixed/.test(getComputedStyle(inner).position)) return false;
    return !isWithin(dom(inner).offsetParent, element) && isShown(inner) && hasArea(inner);
  });

function isFolded(element, style) {
  if (!clips(style.overflow) || !(element instanceof HTMLElement)) return false;
  if (/^(inline|table-(row|header|footer).*)$/.test(style.display)) return false;
  // These have no size until they load, which may take scrolling.
  if (dom(element).matches("img,video")) return false;
  const { clientWidth, clientHeight } = dom(element);
  return (!clientHeight && clips(style.overflowY)) || (!clientWidth && clips(style.overflowX));
}

function isShrunk(element, style) {
  if (style.transform === "none" && style.scale === "none") return false;
  const [{ width, height }, { offsetWidth, offsetHeight }] = [boxOf(element), dom(element)];
  return (offsetWidth > 1 && width < 0.5) || (offsetHeight > 1 && height < 0.5);
}

/**
 * Whether it lies before the start of the page, where no scrolling leads.
 * @param {Element} element
 */
export function isOffPage(element) {
  let { right, bottom, width, height } = boxOf(element);
  if ((right > 0 && bottom > 0) || !(width || height)) return false;
  for (const up of lineage(parentOf(element))) {
    const { scrollLeft, scrollTop, scrollWidth, clientWidth } = dom(up);
    const runsLeft = getComputedStyle(up).direction === "rtl";
    right += scrollLeft + (runsLeft ? scrollWidth - clientWidth : 0);
    bottom += Math.abs(scrollTop);
    if (getComputedStyle(up).flexDirection === "column-reverse") bottom += dom(up).scrollHeight;
  }
  return right <= 0 || bottom <= 0;
}

// The box that it has been moved out of, if no scrolling can bring it back.
function boxLeftBy(element, style) {
  const [box, screen] = [boxOf(element), new DOMRect(0, 0, innerWidth, innerHeight)];
  if (!box.width || !box.height || !innerWidth || !innerHeight) return null;
  const holder = dom(element).offsetParent;
  if (style.position === "fixed" && !holder) {
    // A bar that slides away as the page scrolls comes back in the same way.
    const isBar = scrollY > 0 && box.width > innerWidth / 2 && box.height < innerHeight / 3;
    return overlaps(box, screen) || isBar ? null : screen;
  }
  const frame = lineage(holder).find((up) => clips(styleOf(up).overflowX));
  if (frame && /hidden|clip/.test(getComputedStyle(frame).overflowX)) {
    const clip = isPage(frame) ? screen : boxOf(frame);
    const distance = Math.max(box.left - clip.right, clip.left - box.right);
    const isPanel = box.height >= Math.max(PANEL_HEIGHT, clip.height * 0.8);
    if (isPanel && distance > -1 && distance < 40) return clip;
  }
  return isOffPage(element) && (isPage(holder) || !frame || box.right < -2000) ? screen : null;
}

function hidingOfDisplaced(element, style) {
  const view = /absolute|fixed/.test(style.position) && boxLeftBy(element, style);
  if (!view) return SHOWN;
  const sticksOut = (inner) => overlaps(boxOf(inner), view) && isShown(inner);
  if (elementsIn(element).some(sticksOut)) return SHOWN;
  const { left, right, top, bottom, height } = boxOf(element);
  const gaps = [left - view.right, view.left - right, top - view.bottom, view.top - bottom];
  const distance = Math.max(...gaps);
  if (!hasArea(element)) return FOR_SCREEN_READERS;
  if (distance < PARKING_DISTANCE && height >= PANEL_HEIGHT) return CLOSED;
  // Links that skip to the content come out when they get the focus.
  const skips = dom(element).querySelectorAll("a[href^='#']").length;
  const controls = controlsIn(element) - skips;
  if (controls > 1 || (distance < PARKING_DISTANCE && style.position === "fixed" && !skips))
    return dom(element).matches(CONTROL) ? FOR_SCREEN_READERS : TRANSPARENT;
  return dom(element).textContent.trim().length > LONGEST_LABEL ? DOUBTFUL : FOR_SCREEN_READERS;
}

// Editors and styled controls hide the native field that takes their input. See trap_fields.js.
function isOnlyAField(element) {
  if (dom(element).matches(NATIVE_FIELD) || dom(element).editContext) return true;
  const inside = take(descendants(element), 6);
  const isField = (node) => isElement(node) && dom(node).matches(NATIVE_FIELD);
  const isSilent = (node) =>
    isField(node) || isField(parentOf(node)) || !dom(node).textContent.trim();
  return inside.length < 6 && inside.some(isField) && inside.every(isSilent);
}

function hidingByStyle(element, style) {
  if (isClippedAway(style)) return FOR_SCREEN_READERS;
  if (isFolded(element, style)) {
    const isSpoken = dom(element).matches(`${LIVE},${CONTROL},label`) && !dom(element).clientWidth;
    if (isSpoken && !dom(element).matches("[role=listbox]")) return FOR_SCREEN_READERS;
    if (!letsSomethingOut(element)) return CLOSED;
  }
  const displaced = hidingOfDisplaced(element, style);
  if (displaced !== CLOSED && (isSeeThrough(style) || isShrunk(element, style)))
    return Math.max(displaced, hidingOfTransparent(element, style));
  const isSpeck = style.position === "absolute" && clips(style.overflow) && !hasArea(element);
  return displaced || (isSpeck ? FOR_SCREEN_READERS : SHOWN);
}

/**
 * How an element's own style hides it and all that it holds.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function hidingOf(element, style) {
  if (isPage(element) || !mayHide(style, style.display)) return SHOWN;
  const hiding = hidingByStyle(element, style);
  if (hiding <= FOR_SCREEN_READERS) return hiding;
  if (isOnlyAField(element) && (hiding !== DOUBTFUL || dom(element).matches(NATIVE_FIELD)))
    return FOR_SCREEN_READERS;
  if (isAnimating(element, isSeeThrough(style) ? FADES : MOVES_OR_FADES)) return SHOWN;
  // The top layer takes nothing from its ancestors.
  return dom(element).querySelector(":modal,:popover-open") ? SHOWN : hiding;
}

/** @param {Element} element */
export const hidingAround = (element) =>
  Math.max(...lineage(element).map((up) => hidingOf(up, getComputedStyle(up))));

/**
 * `hidingOf` for as long as the element's style stays as it is. Most that may hide are small and
 * plainly shown, and remain so until they move.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function hidingGauge(element, style) {
  let shownAt = null;
  return () => {
    const { x, y, width, height } = boxOf(element);
    const place = `${x} ${y} ${width} ${height}`;
    if (place === shownAt) return SHOWN;
    const hiding = hidingOf(element, style);
    const isSmallOrInFlow = height < PANEL_HEIGHT || !/absolute|fixed/.test(style.position);
    const isPlain = !hiding && isSmallOrInFlow && x + width > 0 && y + height > 0 && width && height;
    shownAt = isPlain && !hidingByStyle(element, style) ? place : null;
    return hiding;
  };
}
