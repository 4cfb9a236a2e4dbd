// What lies under a point of the screen, for things that were seen as pixels.

import {
  CONTROL, EDITABLE, childrenOf, descendants, dom, elementAt, isSwitchedOff, isText, lineage,
  sketch, squash, take, textOf,
} from "../../tab/js/dom.js";
import { clickables, focusedElement } from "../../tab/js/element_state.js";
import { isVisible } from "../../tab/js/geometry.js";
import { isSecret } from "../../tab/js/secrets.js";
import { hintOf } from "../../snapshots/js/icon_hints.js";
import { roughName } from "../../snapshots/js/signature.js";

const UNDERLYING_PICTURE = "canvas,video,img,embed,object";

function underlyingControl(hit) {
  for (const up of lineage(hit)) {
    if (up === document.body || up === document.documentElement) break;
    if (dom(up).localName === "label" && up.control && isVisible(up.control)) return up.control;
    if (dom(up).matches(`${CONTROL},[onclick]`) || clickables.has(up)) return up;
  }
  return null;
}

function underlyingBox(element) {
  const { x, y, width, height } = dom(element).getBoundingClientRect();
  return [x, y, width, height];
}

// Some programs take a picture's input on a clear layer of the same size. Anything else covers it.
function underlyingSurface(hit, x, y) {
  if (dom(hit).matches(UNDERLYING_PICTURE)) return hit;
  const stack = dom(hit).getRootNode().elementsFromPoint(x, y);
  const picture = stack.find((one) => dom(one).matches(UNDERLYING_PICTURE));
  if (!picture) return hit;
  const [over, under] = [underlyingBox(hit), underlyingBox(picture)];
  const isLayer =
    !dom(hit).matches(CONTROL) &&
    getComputedStyle(hit).backgroundColor === "rgba(0, 0, 0, 0)" &&
    over.every((value, index) => Math.abs(value - under[index]) < 4);
  return isLayer ? hit : picture;
}

function underlyingIsSurface(hit, control, x, y) {
  const [, , width, height] = underlyingBox(hit);
  if (control && width <= 64 && height <= 64) return false;
  if (dom(control)?.matches("a[href],button,[role=button],[role=link]")) return false;
  if (dom(hit).matches("img")) return !control || !dom(hit).alt;
  if (dom(hit).matches(UNDERLYING_PICTURE)) return true;
  const isBlank = !dom(hit).matches(CONTROL) && !dom(hit).textContent.trim();
  const stack = isBlank ? dom(hit).getRootNode().elementsFromPoint(x, y) : [];
  return stack.some((one) => dom(one).matches("canvas")) && underlyingSurface(hit, x, y) === hit;
}

function underlyingTexts(element, hit) {
  if (dom(element).matches("input,textarea,select")) {
    const value =
      dom(element).selectedOptions?.[0]?.label ?? (isSecret(element) ? "" : dom(element).value);
    return [roughName(element), value.slice(0, 1500), dom(element).placeholder ?? ""];
  }
  // A canvas's fallback content is not what it shows.
  const skip = (inner) => dom(inner).localName === "canvas" || isSwitchedOff(inner);
  if (dom(element).localName === "canvas") return [dom(element).getAttribute("aria-label") ?? ""];
  const own = childrenOf(hit).filter(isText);
  const holdsText = element !== hit || own.some((node) => node.data.trim());
  if (!holdsText && !dom(element).matches(CONTROL) && !clickables.has(element)) return [];
  const shown = squash(dom(element).innerText).slice(0, 1500);
  return [roughName(element), shown || textOf(element, 1500, skip).slice(0, 1500)];
}

/** @param {Point[]} points */
export const underlying = (points) =>
  points.map(([x, y]) => {
    const hit = elementAt(x, y);
    if (!hit) return null;
    const control = underlyingControl(hit);
    const element = control ?? hit;
    const surface = underlyingSurface(hit, x, y);
    const isPage = element === document.body || element === document.documentElement;
    return {
      hit,
      element,
      surface,
      box: underlyingBox(element),
      surfaceBox: underlyingBox(surface),
      texts: isPage ? [] : underlyingTexts(element, hit).filter(Boolean),
      hint: control && !dom(control).matches(UNDERLYING_PICTURE) ? hintOf(control) : "",
      isControl: !!control,
      isNative: !!dom(control)?.matches(CONTROL),
      isPage,
      isFrame: dom(hit).matches("iframe,frame,object,embed"),
      isPicture: dom(hit).matches(UNDERLYING_PICTURE),
      overPicture: surface !== hit,
      isSurface: underlyingIsSurface(hit, control, x, y),
      isSurfaceIfListenedTo: underlyingIsSurface(hit, hit, x, y),
      secret: isSecret(element) || isSecret(hit),
    };
  });

/**
 * Out from under a bar that sticks to an edge of the window.
 * @param {Element} element
 * @param {number} down
 */
export const underlyingCentre = (element, down) => {
  const [, y, , height] = underlyingBox(element);
  scrollBy({ top: y + height * down - innerHeight / 2, behavior: "instant" });
};

/**
 * The largest small thing around an element: whatever listens for its clicks is most likely in it.
 * @param {Element} element
 */
export const underlyingNeighbourhood = (element) => {
  const line = lineage(element).slice(1, -2);
  const end = line.findIndex((up) => up === document.body || take(descendants(up), 81).length > 80);
  return (end < 0 ? line.at(-1) : line[end - 1]) ?? element;
};

/** @param {Element} element */
export const underlyingIsConnected = (element) => dom(element).isConnected;

/**
 * A picture that cannot take the focus listens for keys on the document, so nothing may hold it.
 * @param {Element} element
 */
export const underlyingFocus = (element) => {
  window.focus();
  dom(element).focus({ preventScroll: true });
  if (focusedElement() !== element) dom(focusedElement())?.blur();
};

/**
 * A field elsewhere that has the focus, and so would get keys meant for the element.
 * @param {Element} element
 */
export const underlyingStrayField = (element) => {
  const focused = focusedElement();
  if (!dom(focused)?.matches(`input,textarea,select,${EDITABLE}`) || !isVisible(focused))
    return null;
  const [own, other] = [dom(element).getBoundingClientRect(), dom(focused).getBoundingClientRect()];
  const isTucked = other.width <= 2 || other.height <= 2 || other.right < 0 || other.bottom < 0;
  const isApart =
    other.left > own.right ||
    other.right < own.left ||
    other.top > own.bottom ||
    other.bottom < own.top;
  return isApart && !isTucked && getComputedStyle(focused).opacity !== "0" ? sketch(focused) : null;
};
