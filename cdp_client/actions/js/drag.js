// What a drag leaves changed. A list that lifts an item and puts it back leaves nothing.

import {
  childElementsOf, closest, descendants, dom, elementAt, isElement, isShown, isText, isWithin,
  lineage, parentOf, queryAll, rootsIn, squash, textOf,
} from "../../tab/js/dom.js";
import { borderOf, isVisible } from "../../tab/js/geometry.js";
import { nextFrame, ownTimeout } from "../../tab/js/timers.js";
import { LIVE, watched } from "./settle.js";

// Pages announce a refused drop as well as a taken one.
const ANNOUNCEMENT = "[role=alert],[role=tooltip]";
const DRAWN = "canvas,iframe,embed,object";
const VALUE_ATTRIBUTES = ["aria-valuenow", "aria-checked", "aria-sort", "src"];

let drag = null;

function isAnnouncement(element) {
  if (dom(element).matches(ANNOUNCEMENT)) return true;
  if (!dom(element).matches(`${LIVE},[role=log]`)) return false;
  const { width, height } = dom(element).getBoundingClientRect();
  return width <= 2 || height <= 2;
}

/**
 * The page's elements, text and values, in order. Helpers that a drag leaves hidden do not count.
 * @param {Fields} state
 */
function dragContent({ appearances }) {
  const isHelper = (element) =>
    !appearances.has(element) && !(isVisible(element) || (isShown(element) && textOf(element, 1)));
  const parts = [];
  for (const node of descendants(document, (each) => isAnnouncement(each) || isHelper(each))) {
    if (isElement(node)) {
      const { localName, value, checked } = dom(node);
      const values = VALUE_ATTRIBUTES.map((name) => dom(node).getAttribute(name));
      parts.push([node, [localName, typeof value === "string" && value, checked, values].join()]);
    } else if (isText(node) && squash(node.data)) parts.push([parentOf(node), node.data]);
  }
  return parts;
}

const withoutNumbers = (text) => text.replace(/\d+/g, "");
// A clock or a counter goes on whatever is dragged.
const contentKey = (parts, ticking) =>
  parts.map(([owner, text]) => (ticking.has(owner) ? withoutNumbers(text) : text)).join("\n");

// Where it is laid out, which no scrolling changes.
function placeOf(element) {
  if (getComputedStyle(element).position === "sticky") return "";
  if (element instanceof SVGGraphicsElement) {
    const { x, y, width, height } = element.getBBox();
    return [x, y, width, height, element.getAttribute("d"), element.getAttribute("viewBox")].join();
  }
  const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = dom(element);
  return [offsetLeft, offsetTop, offsetWidth, offsetHeight].join();
}

function dragAppearance(element, withColours) {
  const style = getComputedStyle(element);
  const shift = style.transform.replace("matrix(1, 0, 0, 1, 0, 0)", "none");
  const moves = [shift, style.translate.replace(/^0px$/, "none"), style.rotate, style.scale];
  const paint = withColours ? [style.backgroundColor, style.backgroundImage, style.fill] : [];
  return [placeOf(element), moves, style.backgroundPosition, style.clipPath, paint].join();
}

const slotOf = (element) => [parentOf(element), childElementsOf(parentOf(element) ?? element)];
const scrollsOf = (element) =>
  lineage(element)
    .map((up) => [dom(up).scrollLeft, dom(up).scrollTop])
    .join();

/**
 * Either end is null if it is in another document. True if the item may need a held press.
 * @param {Element | null} source
 * @param {Element | null} target
 * @param {number} lifetime
 */
export const watchDrag = (source, target, lifetime) => {
  endDrag();
  /** @type {Fields} */
  const state = (drag = {
    source,
    target,
    watching: new AbortController(),
    isDrawn: [source, target].some((end) => end && dom(end).matches(DRAWN)),
    oldAttributes: new Map(),
    ticking: new Set(),
    appearances: new Map(),
    changedAt: 0,
  });
  const { signal } = state.watching;
  // A press may select the item, which colours it and its neighbours.
  const painted = target && !isWithin(source, target) ? [target, ...descendants(target)] : [];
  state.painted = new Set(painted);
  for (const node of descendants(document)) {
    if (isElement(node)) state.appearances.set(node, dragAppearance(node, state.painted.has(node)));
  }
  state.content = dragContent(state);
  state.slot = source && slotOf(source);
  state.place = source && placeOf(source);
  state.alerts = new Set(shownAlerts());

  const observer = new MutationObserver((mutations) => {
    for (const { target: node, type, attributeName, oldValue } of mutations) {
      const owner = isText(node) ? parentOf(node) : node;
      const isApart = ![source, target].some((end) => end && isWithin(owner, end));
      if (type === "attributes") {
        const old = state.oldAttributes.get(node) ?? new Map();
        if (!old.has(attributeName)) old.set(attributeName, oldValue);
        state.oldAttributes.set(node, old);
      } else if (state.isOver || (state.isHeld && isApart)) state.ticking.add(owner);
      if (!state.ticking.has(owner)) state.changedAt = performance.now();
    }
  });
  for (const root of rootsIn(document)) {
    observer.observe(root, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeOldValue: true,
    });
  }
  const note = (event) => {
    if (event.type === "pointerdown") state.isHeld = true;
    if (event.type === "dragstart") state.dragStart = event;
    if (event.type === "drop") state.dropped = true;
    state.isDrawn ||= !!closest(elementAt(event.clientX, event.clientY), "canvas");
  };
  for (const type of ["pointerdown", "pointerup", "dragstart", "drop"]) {
    addEventListener(type, note, { capture: true, signal });
  }
  const timer = ownTimeout(endDrag, lifetime);
  signal.addEventListener("abort", () => (observer.disconnect(), clearTimeout(timer)));
  return !!source && !closest(source, "[draggable=true],canvas,input,[role=slider]");
};

/**
 * A list may be narrower than when a position was noted, so its nearest point will do. On a drawing
 * no other point means the same.
 * @param {Element} element
 * @param {{x: number, y: number}} position
 */
export const nearestPosition = (element, { x, y }) => {
  const { width, height } = dom(element).getBoundingClientRect();
  if (dom(element).matches(`${DRAWN},svg,[role=application]`)) return { x, y };
  const within = (value, size) => Math.max(0, Math.min(value, size - 2));
  const border = borderOf(element);
  return { x: within(x, width - border.x), y: within(y, height - border.y) };
};

const shownAlerts = () =>
  queryAll(document, "[role=alert]")
    .filter(isShown)
    .map((alert) => textOf(alert, 200).slice(0, 200));

// The pointer begins to move, so from now on what changes may be the drag's doing.
export const dragMoves = () => void (drag.isHeld = false);
// Both ends have been scrolled to, so any further scrolling is the page's.
export const dragIsAimed = () => void (drag.scrolls = drag.source && scrollsOf(drag.source));

/**
 * A finger also scrolls and zooms. Where it stays still, a new class may be all that it leaves.
 * @param {boolean} countsAttributes
 */
export const gestureBegins = (countsAttributes) => {
  const state = drag;
  dragMoves();
  state.gesture = { countsAttributes, zoom: visualViewport.scale, selection: `${getSelection()}` };
  const note = () => {
    state.hasScrolled = true;
    state.changedAt = performance.now();
  };
  const options = { capture: true, signal: state.watching.signal };
  // A list that scrolls by itself elsewhere is not the finger's doing.
  const onScroll = ({ target }) => {
    const { source } = state;
    if (target === document || !source || areNested(source, target)) note();
  };
  for (const root of rootsIn(document)) root.addEventListener("scroll", onScroll, options);
  for (const type of ["scroll", "resize"]) visualViewport.addEventListener(type, note, options);
};

export const gestureZoom = async () => {
  await nextFrame();
  return visualViewport.scale / drag.gesture.zoom;
};

// Numbers that still change from now on would have changed without it.
export const gestureIsOver = () => void (drag.isOver = true);

function hasChangedAttribute({ source, oldAttributes }) {
  return [...oldAttributes].some(
    ([element, old]) =>
      !!source &&
      areNested(source, element) &&
      [...old].some(([name, value]) => differs(element, name, value)),
  );
}

function gestureOutcome({ gesture, hasScrolled }) {
  const selection = `${getSelection()}`;
  return {
    scrolled: !!hasScrolled,
    zoom: visualViewport.scale === gesture.zoom ? null : visualViewport.scale,
    selected: !!selection && selection !== gesture.selection,
    marked: gesture.countsAttributes && hasChangedAttribute(drag),
  };
}

const areNested = (one, other) => isWithin(one, other) || isWithin(other, one);

// An empty `hidden` means much, and an empty `class` nothing.
function differs(element, name, value) {
  const now = dom(element).getAttribute(name);
  return ["class", "style"].includes(name) ? squash(now) !== squash(value) : now !== value;
}

function hasChangedSlot({ source, slot: [parent, siblings] }) {
  if (!dom(source).isConnected) return false;
  const [parentNow, now] = slotOf(source);
  const index = (list, other) => list.filter((each) => other.includes(each)).indexOf(source);
  return parentNow !== parent || index(siblings, now) !== index(now, siblings);
}

function hasChangedAppearance({ oldAttributes, appearances, painted }) {
  for (const [element, old] of oldAttributes) {
    if (!appearances.has(element) || !dom(element).isConnected) continue;
    const hasChanged = [...old].some(([name, value]) => differs(element, name, value));
    if (!hasChanged || lineage(element).some(isAnnouncement)) continue;
    if (dragAppearance(element, painted.has(element)) !== appearances.get(element)) return true;
  }
  return false;
}

export const isDragOver = async () => {
  const state = drag;
  const isStill = () => performance.now() - state.changedAt > 150 && !watched().animating;
  if (!isStill()) return false;
  // A page hears that an animation has ended only with the next frame, and tidies up then.
  await nextFrame();
  return isStill();
};

export const dragOutcome = () => {
  const { source, target, dragStart, ticking } = drag;
  const isThere = !!source && dom(source).isConnected;
  const moved = !!source && hasChangedSlot(drag);
  const isNative = !!dragStart && !dragStart.defaultPrevented;
  const hasShifted =
    moved ||
    (isThere && placeOf(source) !== drag.place) ||
    (isThere && !isNative && !drag.gesture && scrollsOf(source) !== drag.scrolls) ||
    hasChangedAppearance(drag);
  const [before, now] = [drag.content, dragContent(drag)].map((one) => contentKey(one, ticking));
  return {
    isNative,
    dropped: !!drag.dropped,
    isDrawn: drag.isDrawn,
    moved,
    arrived: moved && (isWithin(source, target) || isWithin(target, parentOf(source))),
    changed: hasShifted || now !== before,
    changedBeyondNumbers: hasShifted || withoutNumbers(now) !== withoutNumbers(before),
    alert: shownAlerts().find((text) => text && !drag.alerts.has(text)) ?? "",
    ...(drag.gesture && gestureOutcome(drag)),
  };
};

export const endDrag = () => {
  drag?.watching.abort();
  drag = null;
};
