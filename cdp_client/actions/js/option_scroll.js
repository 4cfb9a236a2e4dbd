// Going through a long list that draws only the options in view.

import { dom, isWithin, lineage } from "../../tab/js/dom.js";
import { scrolls } from "../../tab/js/element_state.js";
import { nextFrame, nextTask } from "../../tab/js/timers.js";
import { drawnLists, optionsOf } from "./options.js";

const DRAWING_MS = 400;
const WHEEL_MS = 100;

// Where we left each list, as a page may scroll it to the chosen option while we go through it.
const leftAt = new WeakMap();
const wheeled = new WeakSet();

const boxOf = (node) => dom(node).getBoundingClientRect();

function rowsOf(element) {
  const rows = optionsOf(element).map((option) => ({ ...option, box: boxOf(option.node) }));
  return rows.sort((one, other) => one.box.top - other.box.top);
}

function scrollerOf(element, row) {
  const lists = drawnLists(element);
  // A list that draws its own scroll bar hides the browser's.
  const hidesRows = (up) =>
    getComputedStyle(up).overflowY === "hidden" &&
    dom(up).scrollHeight > dom(up).clientHeight * 1.1 + row.box.height &&
    lists.some((list) => isWithin(up, list));
  return lineage(row.node)
    .slice(0, -2)
    .find((up) => scrolls(up, getComputedStyle(up)) || hidesRows(up));
}

function fillsView(rows, scroller) {
  if (!rows.length) return false;
  const [view, first, last] = [boxOf(scroller), rows[0].box, rows.at(-1).box];
  const slack = 2.5 * first.height;
  return first.top <= view.top + slack && last.bottom >= view.bottom - slack;
}

/** @param {Element} element */
export const hasUndrawnOptions = (element) => {
  const rows = rowsOf(element);
  if (!rows.length) return false;
  if (rows.some(({ node }) => +dom(node).ariaSetSize > rows.length)) return true;
  const scroller = scrollerOf(element, rows[0]);
  if (!scroller) return false;
  const span = rows.at(-1).box.bottom - rows[0].box.top;
  return dom(scroller).scrollHeight > span + 2.5 * rows[0].box.height;
};

async function drawn(element, most, isDone) {
  const end = performance.now() + most;
  for (let frames = 1; ; frames++) {
    await nextFrame();
    await nextTask();
    if (isDone(rowsOf(element), frames)) return true;
    if (frames > 2 && performance.now() > end) return false;
  }
}

const labelsIn = (rows) => rows.map((row) => row.label).join("\n");

// The event is not the browser's, so that the page behind the list does not scroll in its place.
function turnWheel(element, rows, scroller, isUp) {
  const span = rows.at(-1).box.bottom - rows[0].box.top;
  const deltaY = isUp ? -1e6 : 0.8 * Math.min(span, dom(scroller)?.clientHeight ?? span);
  const mark = (now) => `${labelsIn(now)}\n${Math.round(now[0]?.box.top)}`;
  const event = new WheelEvent("wheel", { deltaY, bubbles: true, cancelable: true, composed: true });
  dom(rows[0].node).dispatchEvent(event);
  return drawn(element, WHEEL_MS, (now) => mark(now) !== mark(rows));
}

/**
 * Up to the list's start, or down to its next rows. "stuck" if there are rows that it won't draw.
 * @param {Element} element
 * @param {boolean} isUp
 * @returns {Promise<"moved" | "end" | "stuck">}
 */
export const scrollOptions = async (element, isUp) => {
  const rows = rowsOf(element);
  if (!rows.length) return "end";
  const scroller = scrollerOf(element, rows[0]);
  if (!scroller || wheeled.has(scroller))
    return (await turnWheel(element, rows, scroller, isUp)) ? "moved" : "end";
  const { scrollTop: before, clientHeight } = dom(scroller);
  const left = leftAt.get(scroller) ?? before;
  // Skip the rows that are drawn already.
  const step = Math.max(rows.at(-1).box.top - boxOf(scroller).top, clientHeight * 0.8);
  const top = isUp ? 0 : Math.abs(left - before) > clientHeight / 2 ? left : before + step;
  dom(scroller).scrollTo({ top, behavior: "instant" });
  leftAt.set(scroller, dom(scroller).scrollTop);
  if (dom(scroller).scrollTop === before) return "end";
  const hasChanged = (now) => labelsIn(now) !== labelsIn(rows);
  const isDrawn = (now, frames) => fillsView(now, scroller) && (frames > 1 || hasChanged(now));
  if (await drawn(element, DRAWING_MS, isDrawn)) return "moved";
  const now = rowsOf(element);
  const isAtEnd = dom(scroller).scrollTop + clientHeight >= dom(scroller).scrollHeight - 2;
  if (!now.length) return "stuck";
  if (hasChanged(now) || isUp || isAtEnd || !hasUndrawnOptions(element)) return "moved";
  // Its rows do not follow the scroll position.
  dom(scroller).scrollTo({ top: before, behavior: "instant" });
  if (!(await turnWheel(element, rowsOf(element), scroller, false))) return "stuck";
  wheeled.add(scroller);
  await turnWheel(element, rowsOf(element), scroller, true);
  return "moved";
};
