// Whether an element can take the pointer, where it is, and which points belong to it.

import {
  CONTROL, closest, descendants, dom, elementAt, isElement, isRendered, isText, isWithin, labelsOf,
  lineage, sketch, take, textOf,
} from "../../tab/js/dom.js";
import { editorAround } from "../../tab/js/editors.js";
import { clickables, isDisabled } from "../../tab/js/element_state.js";
import {
  corners, hasArea, imageOfArea, isVisible, rectsOf, spotsOnLines, surfaceOf,
} from "../../tab/js/geometry.js";
import { nextFrame } from "../../tab/js/timers.js";
import { roughName } from "../../snapshots/js/signature.js";
import { holdsLabelOf, labelBoxOf } from "./tree_rows.js";

const MOVES =
  /transform|translate|scale|rotate|left|right|top|bottom|inset|margin|padding|width|height|offset/i;

// "finite" or "endless" for a running animation, "scripted" for styles that a script may be moving.
function signOfMotion(element) {
  let sign = null;
  for (const up of lineage(element)) {
    for (const animation of dom(up).getAnimations()) {
      const { effect, playState, timeline } = animation;
      if (playState !== "running" || timeline !== document.timeline) continue;
      const properties = effect.getKeyframes().flatMap(Object.keys);
      if (
        !properties.some(
          (name) => MOVES.test(name) && !/^(offset|computedOffset)$|color/i.test(name),
        )
      )
        continue;
      if (effect.getComputedTiming().endTime - animation.currentTime < 5000) return "finite";
      sign = "endless";
    }
    if (MOVES.test(dom(up).getAttribute("style") ?? "")) sign ??= "scripted";
  }
  return sign;
}

// The part of the viewport that the element's scrollers let it show through.
function windowsOf(element) {
  const { offsetLeft, offsetTop, width, height } = visualViewport;
  const screen =
    window === top ? [offsetLeft, offsetTop, width, height] : [0, 0, innerWidth, innerHeight];
  let [left, upper, right, lower] = [
    screen[0],
    screen[1],
    screen[0] + screen[2],
    screen[1] + screen[3],
  ];
  for (const up of lineage(element).slice(1, -2)) {
    const { overflow, display } = getComputedStyle(up);
    if (overflow === "visible" || display === "contents") continue;
    const box = dom(up).getBoundingClientRect();
    [left, upper] = [Math.max(left, box.left), Math.max(upper, box.top)];
    [right, lower] = [Math.min(right, box.right), Math.min(lower, box.bottom)];
  }
  return [[left, upper, right - left, lower - upper], screen];
}

/**
 * @param {Element} element
 * @param {{ needsEnabled?: boolean, preferLabel?: boolean }} options
 */
export const readiness = (element, { needsEnabled, preferLabel }) => {
  if (!dom(element).isConnected) return { problem: "detached" };
  const surface = surfaceOf(element, preferLabel);
  if (!isVisible(surface)) return { problem: "not visible" };
  if (needsEnabled && isDisabled(element)) return { problem: "disabled" };
  const scrolled = dom(surface).localName === "area" ? imageOfArea(surface) : surface;
  const hasBox = surface === scrolled && hasArea(surface);
  const boxed = hasBox ? surface : lineage(scrolled).find((up) => dom(up).getClientRects().length);
  return {
    surface,
    boxed,
    pieces: hasBox ? dom(surface).getClientRects().length : 0,
    motion: signOfMotion(surface),
  };
};

/**
 * Whether all of it shows in the top frame, so that nothing has to be scrolled.
 * @param {Element} element
 */
export function isInFullView(element) {
  if (window !== top || visualViewport.scale !== 1) return false;
  const [[x, y, width, height]] = windowsOf(element);
  const box = dom(element).getBoundingClientRect();
  return box.left >= x && box.top >= y && box.right <= x + width && box.bottom <= y + height;
}

/**
 * Its centre, or that of a tree row's label, if it is ready, still, in full view and reached there.
 * @param {Element} element
 */
export function plainPoint(element) {
  const { problem, surface, pieces, motion } = readiness(element, { needsEnabled: true });
  if (problem || motion || pieces !== 1 || !isInFullView(surface)) return null;
  const { x, y, width, height } = labelBoxOf(surface) ?? dom(surface).getBoundingClientRect();
  /** @type {Point} */
  const centre = [x + width / 2, y + height / 2];
  return interceptor(element, elementAt(...centre)) ? null : centre;
}

/** @param {Element} surface */
export const measure = (surface) => ({
  quads: rectsOf(surface).slice(0, 20).map(corners),
  label: [labelBoxOf(surface)].filter(Boolean).map(corners),
  spots: spotsOnLines(surface).map(corners),
  windows: windowsOf(surface),
  size: [innerWidth, innerHeight],
});

/**
 * @param {Element} element
 * @param {ScrollLogicalPosition} block
 */
export const scrollTo = (element, block) =>
  void dom(element).scrollIntoView({ block, inline: block, behavior: "instant" });

/**
 * Whether it stays put over a few frames. Growing and shrinking around one centre is no motion.
 * @param {Element} element
 * @param {boolean} tolerateSway
 */
export const isStill = async (element, tolerateSway) => {
  const look = () => {
    const { x, y, width, height } = rectsOf(element)[0] ?? new DOMRect();
    return { x: x + width / 2, y: y + height / 2, size: Math.min(width, height) };
  };
  const [first, start] = [look(), performance.now()];
  for (let frames = 0; frames < 2 || performance.now() - start < 40; frames++) {
    await nextFrame();
    const now = look();
    if (Math.hypot(now.x - first.x, now.y - first.y) > (tolerateSway ? first.size / 4 : 0.1))
      return false;
  }
  return true;
};

const isOwnControl = (element) =>
  dom(element).matches(`${CONTROL},iframe,[onclick]`) ||
  clickables.has(element) ||
  !!(dom(element).localName === "label" && dom(element).control);

/**
 * What would take an event at `hit` in place of the element; null if nothing would.
 * @param {Element} element
 * @param {Element | null} hit
 * @param {boolean} [allowNested]
 */
export function interceptor(element, hit, allowNested) {
  if (!hit) return document.documentElement;
  const line = lineage(hit);
  const owners = [element, editorAround(element), ...labelsOf(element)];
  const depth = line.findIndex((up) => owners.includes(up));
  if (depth < 0) {
    // Text and icons in a control often let the pointer through to it.
    const isPassedTo = !dom(element).matches(CONTROL) && hit === closest(element, CONTROL);
    // Slotted text is reported as its host.
    const isSlotted = dom(element).getRootNode().host === hit && slotsTextOf(element, hit);
    return isPassedTo || isSlotted ? null : hit;
  }
  const nested = line
    .slice(0, depth)
    .findLast((inner) => isOwnControl(inner) && !owners.includes(inner));
  if (!nested || allowNested || nested === dom(element).control) return null;
  return standsFor(nested, element) || holdsLabelOf(nested, element) ? null : nested;
}

// A menu item around its link, or a component around its own button, is that control.
function standsFor(nested, element) {
  const area = (box) => box.width * box.height;
  const fills =
    area(dom(nested).getBoundingClientRect()) >= 0.8 * area(dom(element).getBoundingClientRect());
  const isWrapper =
    fills || dom(element).matches(CONTROL) || dom(nested).getRootNode().host === element;
  const isOther = (node) =>
    isElement(node) && dom(node).matches(CONTROL) && !isWithin(node, nested) && isRendered(node);
  const isSameName =
    [roughName(nested), textOf(nested, 300)].includes(roughName(element)) ||
    (fills && !roughName(element));
  return isWrapper && isSameName && !take(descendants(element), 200).some(isOther);
}

const slotsTextOf = (element, host) =>
  getComputedStyle(element).pointerEvents !== "none" &&
  [...dom(element).querySelectorAll("slot")].some((slot) =>
    slot.assignedNodes().some((node) => isText(node) && dom(node).parentNode === host),
  );

/**
 * The indexes of up to `most` points that reach the element, else what is in the way.
 * @param {Element} element
 * @param {Point[]} points
 * @param {{ most: number, allowNested: boolean }} options
 */
export const hitTest = (element, points, { most, allowNested }) => {
  const reaching = [];
  let obstacle = null;
  for (const [index, [x, y]] of points.entries()) {
    const hit = elementAt(x, y);
    const other = interceptor(element, hit, allowNested);
    if (other) obstacle ??= hit && other;
    else if (reaching.push(index) >= most) break;
  }
  if (reaching.length || !obstacle) return { reaching };
  return {
    reaching,
    obstacle: sketch(obstacle),
    obstacleNode: obstacle,
    nested: isWithin(obstacle, element),
    passesThrough: getComputedStyle(element).pointerEvents === "none",
  };
};

/**
 * Where a frame's owner shows it, for parents in which the browser's own figures may be off.
 * @param {HTMLElement} owner
 */
export const contentQuad = (owner) => {
  const box = owner.getBoundingClientRect();
  const style = getComputedStyle(owner);
  const [across, down] = [box.width / owner.offsetWidth, box.height / owner.offsetHeight];
  const inset = (side) =>
    parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`]);
  return corners({
    left: box.left + inset("Left") * across,
    right: box.right - inset("Right") * across,
    top: box.top + inset("Top") * down,
    bottom: box.bottom - inset("Bottom") * down,
  });
};
