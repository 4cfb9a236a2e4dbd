// How controls look and what they act on, for ranking them.

import { elementWithId } from "../../tab/js/bridge.js";
import { closest, dom, elementAt, isWithin, parentOf } from "../../tab/js/dom.js";
import { iconWordsOf } from "../../snapshots/js/icon_hints.js";
import { MARKED_RECORD, Records } from "../../snapshots/js/records.js";

const PRIMARY_CLASS = /(^|[-_\s])(primary|cta|default|main-action)([-_\s]|$)/i;
const DANGER_CLASS = /danger|destructive|delete/i;
const TARGET_ATTRIBUTE = /^(onclick|formaction|name|value|aria-controls|popovertarget|data-.*)$/;
const PLACE_CLASS = /breadcrumb|pagination|sidebar|navbar|toolbar|header|footer|modal|cookie/gi;

let paletteCanvas;
const palette = new Map();

// Red, green, blue and alpha from 0 to 1. A canvas understands every colour space that CSS does.
function paletteColour(css) {
  if (!palette.has(css)) {
    paletteCanvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    paletteCanvas.clearRect(0, 0, 1, 1);
    paletteCanvas.fillStyle = css;
    paletteCanvas.fillRect(0, 0, 1, 1);
    const bytes = [...paletteCanvas.getImageData(0, 0, 1, 1).data];
    palette.set(
      css,
      bytes.map((byte) => byte / 255),
    );
  }
  return palette.get(css);
}

// From 0 to 1: how far its own background stands out from what is behind it.
function fillContrast(element, style) {
  const gradient = style.backgroundImage.match(/gradient\(.*?((?:rgb|okl|color)\w*\(.*?\))/);
  const own = paletteColour(gradient?.[1] ?? style.backgroundColor);
  if (!own[3]) return 0;
  let behind = [1, 1, 1];
  for (let up = parentOf(element); up; up = parentOf(up)) {
    const colour = paletteColour(getComputedStyle(up).backgroundColor);
    if (colour[3] > 0.5) {
      behind = colour;
      break;
    }
  }
  return own[3] * Math.max(...[0, 1, 2].map((channel) => Math.abs(own[channel] - behind[channel])));
}

function iconWords(element) {
  const icons = [...dom(element).querySelectorAll("i, svg, span")].slice(0, 4);
  return icons.flatMap(iconWordsOf).join(" ");
}

// What the classes around it call this part of the page, where no landmark does.
function placeWords(element, known) {
  const path = [];
  let up = dom(element).parentElement;
  for (; up && up !== document.body && !known.has(up); up = dom(up).parentElement) path.push(up);
  let words = known.get(up) ?? "";
  for (const one of path.reverse()) {
    const own =
      `${dom(one).getAttribute("class")} ${dom(one).getAttribute("id")}`.match(PLACE_CLASS) ?? [];
    for (const word of own) if (!words.includes(word)) words += ` ${word}`;
    known.set(one, words);
  }
  return words;
}

function appearanceOf(element, places) {
  const style = getComputedStyle(element);
  const { x, y, width, height } = dom(element).getBoundingClientRect();
  const classes = dom(element).getAttribute("class") ?? "";
  const isParked = x + width + scrollX <= 0 && document.dir !== "rtl";
  const isLifted = y + height <= 0 && /absolute|fixed/.test(style.position) && !scrollY;
  const isOpaque = dom(element).checkVisibility({
    opacityProperty: true,
    visibilityProperty: true,
  });
  return {
    box: [x, y, width, height],
    shown: width > 1 && height > 1 && isOpaque && !isParked && !isLifted,
    fill: fillContrast(element, style),
    fontSize: parseFloat(style.fontSize) || 0,
    submits: !!dom(element).form && /^(submit|image)$/.test(dom(element).type),
    primary: PRIMARY_CLASS.test(classes),
    danger: DANGER_CLASS.test(classes) || (!!dom(element).form && dom(element).type === "reset"),
    identifier: `${dom(element).getAttribute("id") ?? ""} ${dom(element).getAttribute("name") ?? ""}`,
    inputType: element instanceof HTMLInputElement ? dom(element).type : "",
    icons: iconWords(element),
    places: placeWords(element, places),
  };
}

/** @param {NodeId[]} ids */
export const appearances = (ids) => {
  const places = new Map();
  return ids.map(elementWithId).map((one) => one && appearanceOf(one, places));
};

/**
 * For each control, a number for its row or card, and a digest of what it is wired to.
 * @param {NodeId[]} ids
 */
export const wirings = (ids) => {
  const records = new Records();
  const numbers = new Map([[null, 0]]);
  const number = (key) => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
  return ids.map(elementWithId).map((element) => {
    if (!element) return [number({}), 0];
    const around = records.around(element).map((index) => records.list[index]);
    // A menu's item holds nothing but its link, so it is no row of its own.
    const isBare = (record) => record.cells.length === 1 && isWithin(record.first, element);
    const record = around.find((one) => one.element !== element && !isBare(one))?.element;
    const row = dom(element).matches("a[href]") ? null : closest(element, MARKED_RECORD);
    /** @type {(string | number)[]} */
    const wiring = [...dom(element).attributes]
      .filter(({ name }) => TARGET_ATTRIBUTE.test(name))
      .map(({ name, value }) => `${name}=${value}`)
      .sort();
    if (dom(element).form) wiring.push(number(dom(element).form), dom(element).type);
    return [number(row ?? record ?? null), wiring.length ? number(wiring.join("\n")) : 0];
  });
};

/**
 * Whether something else lies over the middle of each, or clips it away.
 * @param {NodeId[]} ids
 */
export const areObscured = (ids) =>
  ids.map(elementWithId).map((element) => {
    const box = dom(element)?.getClientRects()[0];
    if (!box) return true;
    const hit = elementAt(box.x + box.width / 2, box.y + box.height / 2);
    return !!hit && !isWithin(hit, element);
  });
