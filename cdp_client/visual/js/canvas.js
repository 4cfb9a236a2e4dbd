// A canvas's own pixels, which can be read sooner than a screenshot can be taken.

import { childElementsOf, dom, lineage } from "../../tab/js/dom.js";
import { ownTimeout } from "../../tab/js/timers.js";

// Over a frame, so that a movement which has only just begun is seen.
const CANVAS_STILL_MS = 20;
// Beyond this many, a screenshot is quicker.
const CANVAS_MOST_PIXELS = 4_200_000;

/** Where its pixels are drawn: inside the border and the padding. */
function canvasBox(canvas) {
  const { x, y, width, height } = canvas.getBoundingClientRect();
  const style = getComputedStyle(canvas);
  const [left, top, right, bottom] = ["Left", "Top", "Right", "Bottom"].map(
    (side) => parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`]),
  );
  return [x + left, y + top, width - left - right, height - top - bottom];
}

/** Whether another element lies between it and the nearest solid background. */
function canvasIsLayered(canvas, box) {
  const [x, y, width, height] = box;
  const line = lineage(canvas);
  const solid = line.findIndex((up) => getComputedStyle(up).backgroundColor.startsWith("rgb("));
  const around = solid < 0 ? line : line.slice(0, solid + 1);
  const stack = canvas.getRootNode().elementsFromPoint(x + width / 2, y + height / 2);
  const beneath = stack.slice(0, solid < 0 ? undefined : stack.indexOf(line[solid]));
  // A hit test misses a layer that lets the pointer through.
  const beside = around.slice(1).flatMap((up) => childElementsOf(up));
  const pictures = dom(around.at(-1)).querySelectorAll("canvas,video,img,svg");
  return [...beneath, ...beside, ...pictures].some((other) => {
    const { left, top, right, bottom } = dom(other).getBoundingClientRect();
    const across = Math.min(right, x + width) - Math.max(left, x);
    const down = Math.min(bottom, y + height) - Math.max(top, y);
    return across > 1 && down > 1 && !line.includes(other);
  });
}

/** The styles that change how it looks, and that an observer of its visibility ignores. */
function canvasStyles(canvas) {
  const { objectFit, objectPosition, outline } = getComputedStyle(canvas);
  const around = lineage(canvas).map((up) => {
    const { background, colorScheme, maskImage, clipPath } = getComputedStyle(up);
    const generated = ["::before", "::after"].map((part) => {
      const style = getComputedStyle(up, part);
      return style.content === "none" || [style.content, style.background, style.display, style.opacity];
    });
    return [background, colorScheme, maskImage, clipPath, generated];
  });
  const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  return [objectFit, objectPosition, outline, around, isDark];
}

/** It reads a copy, as reading the page's context would slow that down or fix its type. */
function canvasRead(canvas) {
  const { width, height } = canvas;
  if (!canvas.isConnected || !width || !height || width * height > CANVAS_MOST_PIXELS) return null;
  const copy = /** @type {HTMLCanvasElement} */ (
    document.createElementNS(canvas.namespaceURI, "canvas")
  );
  Object.assign(copy, { width, height });
  const pen = copy.getContext("2d", { willReadFrequently: true });
  let pixels;
  try {
    pen.drawImage(canvas, 0, 0);
    pixels = new Int32Array(pen.getImageData(0, 0, width, height).data.buffer);
  } catch {
    return null; // It holds an image from another site.
  }
  let [one, other, common] = [1, 2, -1];
  for (let index = 0; index < pixels.length; index++) {
    one = Math.imul(one ^ (one >>> 15) ^ pixels[index], 0x2c1b3c6d);
    other = Math.imul(other ^ (other >>> 13) ^ pixels[index], 0x297a2d39);
    common &= pixels[index];
  }
  const box = canvasBox(canvas);
  const isOpaque = common >>> 24 === 255;
  if (!isOpaque && canvasIsLayered(canvas, box)) return null;
  const { scale, offsetLeft, offsetTop } = visualViewport;
  const placing = [box, canvasStyles(canvas), scale, offsetLeft, offsetTop];
  return { copy, box, digest: JSON.stringify([one, other, width, height, placing]) };
}

/**
 * Its pixels as a PNG, their box, and a digest of both.
 * @param {Element} element
 */
export const canvasCopy = (element) => {
  const read = element instanceof HTMLCanvasElement ? canvasRead(element) : null;
  if (!read) return null;
  // A blob is encoded in idle time, for which a busy page makes it wait a second.
  return { png: read.copy.toDataURL().split(",")[1], box: read.box, digest: read.digest };
};

/**
 * Whether it holds still with the same pixels in the same place, with nothing over them.
 * @param {Element} canvas
 * @param {string} digest
 * @param {Point} share The spot that must not be cut off, in shares of the element's box.
 */
export const canvasShows = async (canvas, digest, [across, down]) => {
  const waited = new Promise((resolve) => ownTimeout(resolve, CANVAS_STILL_MS));
  // Unlike a hit test, this knows of filters, and of covers that let the pointer through.
  const options = { trackVisibility: true, delay: 100 };
  const seen = await new Promise((resolve) =>
    new IntersectionObserver(([entry], observer) => {
      observer.disconnect();
      resolve(entry);
    }, options).observe(canvas),
  );
  await waited;
  const { boundingClientRect: whole, intersectionRect: shown } = seen;
  const [x, y] = [whole.x + whole.width * across, whole.y + whole.height * down];
  const isShown = x > shown.left && x < shown.right && y > shown.top && y < shown.bottom;
  return !!seen.isVisible && isShown && canvasRead(canvas)?.digest === digest;
};
