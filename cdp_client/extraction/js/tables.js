// A table's rows as they are drawn, and the scrolling that has a virtual one draw the rest.

import {
  descendants, dom, isElement, isWithin, lineage, parentOf, withLabelIndex,
} from "../../tab/js/dom.js";
import { scrollsAlong } from "../../tab/js/element_state.js";
import { nextFrame } from "../../tab/js/timers.js";
import {
  CELL, ROW, TABLE, columnCountOf, columnIndexOf, numberIn, offsetOf, rowIndexOf, spansOf,
} from "../../snapshots/js/table_facts.js";
import { ownName } from "./forms.js";
import { isOutOfSight, readText, shownElements } from "./text.js";

const LOADING = /^(loading\W*)+$/i;

const boxOf = (element) => dom(element).getBoundingClientRect();

const within = (root, selector) =>
  [...descendants(root, (one) => isOutOfSight(one) || dom(one).matches(TABLE))].filter(
    (node) => isElement(node) && dom(node).matches(selector),
  );

const isHeader = (cell) => dom(cell).matches("thead *,th:not([scope=row]),[role=columnheader]");

// A row with `display: contents` has no box but those of its cells.
const extentOf = (row) => boxOf(boxOf(row).height ? row : (dom(row).firstElementChild ?? row));

// In the order shown. A row is in several parts if its pinned columns are drawn apart.
function rowsOf(table) {
  const parts = within(table, ROW).map((element) => {
    const { top, bottom } = extentOf(element);
    const [index, cells] = [rowIndexOf(element), within(element, CELL)];
    return { element, top, bottom, index, cells, parents: [parentOf(element)] };
  });
  const trusts = parts.every(({ index }) => index >= 0);
  const rows = [];
  const byIndex = new Map();
  for (const part of parts) {
    if (!trusts) part.index = 0;
    const whole = part.index && byIndex.get(part.index);
    if (whole && Math.abs(whole.top - part.top) < (part.bottom - part.top) / 2) {
      whole.cells.push(...part.cells);
      whole.parents.push(...part.parents);
    } else byIndex.set(part.index, rows[rows.push(part) - 1]);
  }
  sortAmong(rows, ({ index }) => index || undefined);
  const isPlaced = (row) => offsetOf(row.element) !== undefined && !row.cells.some(isHeader);
  if (!rows.some(({ index }) => index))
    sortAmong(rows, (row) => (isPlaced(row) ? row.top : undefined));
  return rows;
}

// Those without a key stay where they are.
function sortAmong(rows, keyOf) {
  const keyed = rows
    .map((row, at) => ({ row, at, key: keyOf(row) }))
    .filter(({ key }) => key !== undefined);
  const sorted = keyed.toSorted((one, other) => one.key - other.key);
  keyed.forEach(({ at }, nth) => (rows[at] = sorted[nth].row));
}

// Each row's text by column. A cell that spans several rows or columns is repeated in each.
function textsOf(rows) {
  const grid = rows.map(() => []);
  const trusts = rows.every(({ cells }) => cells.every((cell) => columnIndexOf(cell) >= 0));
  rows.forEach(({ cells }, y) => {
    let x = 0;
    for (const cell of cells) {
      const stated = trusts && columnIndexOf(cell);
      if (stated) x = stated - 1;
      else while (grid[y][x] !== undefined) x++;
      const [text, { across, down }] = [readText(cell), spansOf(cell)];
      for (const line of grid.slice(y, y + down))
        for (let n = 0; n < Math.min(across, 100); n++) line[x + n] = text;
    }
  });
  return grid;
}

function scrollerOf(rows, vertical) {
  const parents = new Set(rows.flatMap((row) => row.parents));
  const nearest = [...parents].flatMap(
    (parent) => lineage(parent).find((up) => scrollsAlong(up, vertical)) ?? [],
  );
  return nearest.find((one) => nearest.every((other) => other === one || !isWithin(other, one)));
}

// Where the rows show, and how far they are scrolled.
function viewOf(table, scroller) {
  const isPage = scroller === document.scrollingElement;
  const { top, bottom } = isPage ? { top: 0, bottom: innerHeight } : boxOf(scroller ?? table);
  return { top, height: bottom - top, scrolled: dom(scroller)?.scrollTop ?? 0 };
}

// The room that is the table's in what scrolls it: all, or that of the wrappers that hold no more.
function roomOf(table, scroller, view) {
  const length = dom(table).textContent.trim().length;
  const isWrapper = (up) =>
    up !== document.body &&
    up !== document.documentElement &&
    dom(up).textContent.trim().length === length;
  let outer = table;
  while (!isWithin(scroller, outer) && isWrapper(parentOf(outer))) outer = parentOf(outer);
  if (isWithin(scroller, outer)) return { top: 0, height: dom(scroller).scrollHeight, isOwn: true };
  return { top: boxOf(outer).top - view.top + view.scrolled, height: boxOf(outer).height };
}

// Without a count, a virtual table gives itself away by scrolling over room that no row fills.
function hasEmptyRoom(room, rows, view) {
  const drawn = rows.length ? rows.at(-1).bottom - rows[0].top : Infinity;
  return room.height - drawn > Math.max(room.isOwn ? view.height : 3 * view.height, 200);
}

/** @param {Element} table */
const readTable = (table) => withLabelIndex(() => read(table));

function read(table) {
  const rows = rowsOf(table);
  const texts = textsOf(rows);
  const isHeaderRow = ({ cells }) =>
    cells.some(isHeader) && cells.every((cell) => isHeader(cell) || !readText(cell));
  const firstOfBody = rows.findIndex((row) => !isHeaderRow(row));
  const headers = firstOfBody < 0 ? rows.length : firstOfBody;
  const body = rows.slice(headers);
  const scroller = scrollerOf(body, true);
  const sideways = scrollerOf(body, false);
  const view = viewOf(table, scroller);
  // A blank row at either end may only take up the room of those that are not drawn.
  const mayBeSpacer = (y) =>
    y >= headers &&
    (y === headers || y === rows.length - 1) &&
    !rows[y].index &&
    !texts[y].some(Boolean);
  const room = scroller ? roomOf(table, scroller, view) : { top: 0, height: 0 };
  const isVirtual = hasEmptyRoom(room, body.filter((_, y) => !mayBeSpacer(headers + y)), view);
  const { scrollHeight = 0, clientHeight = 0 } = dom(scroller) ?? {};
  const rowCount = numberIn(table, "aria-rowcount");
  const described = rows.map(({ element, index, top, bottom }, y) => ({
    index,
    top: top - view.top + view.scrolled,
    bottom: bottom - view.top + view.scrolled,
    cells: { ...texts[y] },
    isLoading: dom(element).ariaBusy === "true" || LOADING.test(texts[y].join("")),
  }));
  return {
    node: table,
    name: ownName(table) || (dom(table).caption ? readText(dom(table).caption) : ""),
    headers,
    rows: described.filter((_, y) => !((isVirtual || rowCount) && mayBeSpacer(y))),
    rowCount,
    columnCount: columnCountOf(table),
    isVirtual,
    mayNeedWheel: !isVirtual && !room.isOwn,
    height: boxOf(table).height,
    down: {
      node: scroller,
      at: view.scrolled,
      shown: view.height,
      start: room.top,
      end: Math.min(room.top + room.height, scrollHeight) - clientHeight,
    },
    across: sideways && {
      node: sideways,
      at: Math.abs(dom(sideways).scrollLeft),
      shown: dom(sideways).clientWidth,
      end: dom(sideways).scrollWidth - dom(sideways).clientWidth,
    },
  };
}

/**
 * @param {Element[]} tops
 * @param {Box | null} box
 */
export const shownTables = (tops, box) =>
  shownElements(tops, box)
    .filter((node) => dom(node).matches(TABLE))
    .filter(
      (node) => !dom(node).querySelector("table") || dom(node).querySelector(":scope>*>tr>th"),
    )
    .map(readTable);

/**
 * @param {Element} scroller
 * @param {boolean} vertical
 * @param {number} to
 */
export function scrollTable(scroller, vertical, to) {
  const left = getComputedStyle(scroller).direction === "rtl" ? -to : to;
  dom(scroller).scrollTo({ ...(vertical ? { top: to } : { left }), behavior: "instant" });
}

/**
 * Once a frame has passed in which the table did not change. Null if it has left the page.
 * @param {Element} table
 */
export async function readTableAtRest(table) {
  let hasChanged = true;
  const observer = new MutationObserver(() => (hasChanged = true));
  observer.observe(table, { subtree: true, childList: true, characterData: true });
  await nextFrame();
  for (let left = 10; hasChanged && left--;) {
    hasChanged = false;
    await nextFrame();
  }
  observer.disconnect();
  return dom(table).isConnected ? readTable(table) : null;
}
