// Where a row, cell or item stands in its table or list, and how large the whole says it is.

import { closest, dom, lineage, parentOf, withRoles } from "../../tab/js/dom.js";
import { scrollsAlong } from "../../tab/js/element_state.js";

export const TABLE =
  "table:not([role=none],[role=presentation])," + withRoles("table grid treegrid");
export const ROW = "tr,[role=row]";
export const CELL = `td,th,${withRoles("cell gridcell columnheader rowheader")}`;
const LIST = `ul,ol,${withRoles("list listbox tree feed")}`;
const MOST_DRAWN_ROWS = 500;
// `matches` is slow, and few elements are any of these.
const TAG_OF_NOTE = /^(table|t[rdh]|[uo]l|li|article)$/;
const ROLE_OF_NOTE = /table|grid|row|cell|header|list|tree|feed|option|article/;

/**
 * @param {Element | null} element
 * @param {string} attribute
 */
export const numberIn = (element, attribute) =>
  parseInt(dom(element)?.getAttribute(attribute)) || 0;

function isInFlow(element) {
  const { position, transform, translate } = getComputedStyle(element);
  return /static|relative/.test(position) && transform === "none" && translate === "none";
}

// A page that moves its rows or cells may leave their numbers as they were. Then this is -1.
function trustedIndex(element, attribute, side) {
  const index = numberIn(element, attribute);
  const previous = dom(element).previousElementSibling;
  if (!index || numberIn(previous, attribute) <= index) return index;
  const [before, own] = [previous, element].map((one) => dom(one).getBoundingClientRect());
  return isInFlow(element) && isInFlow(previous) && before[side] < own[side] ? -1 : index;
}

/** @param {Element} row */
export const rowIndexOf = (row) =>
  trustedIndex(row, "aria-rowindex", "top") ||
  numberIn(dom(row).firstElementChild, "aria-rowindex");

/** @param {Element} cell */
export const columnIndexOf = (cell) => trustedIndex(cell, "aria-colindex", "left");

/**
 * For a row that is placed by coordinates, how far down in its parent it is drawn.
 * @param {Element} row
 */
export function offsetOf(row) {
  if (getComputedStyle(row).position !== "absolute") return undefined;
  const parent = dom(parentOf(row));
  const top = dom(row).getBoundingClientRect().top - parent.getBoundingClientRect().top;
  return Math.round(top + parent.scrollTop);
}

/**
 * Columns that are switched off count too, so the count says something only if the rest scroll.
 * @param {Element} table
 */
export function columnCountOf(table) {
  const count = numberIn(table, "aria-colcount");
  if (!count) return 0;
  const parents = new Set([...dom(table).querySelectorAll(ROW)].map(parentOf));
  const around = new Set([...parents].flatMap(lineage));
  const isSideways = (one) => one !== document.documentElement && scrollsAlong(one, false);
  return [...around].some(isSideways) ? count : 0;
}

/**
 * Pinned columns are often drawn in rows of their own. This is the one with the first columns.
 * @param {Element} row
 */
export function leadingPartOf(row) {
  const firstColumn = (one) => numberIn(dom(one).firstElementChild, "aria-colindex");
  const index = numberIn(row, "aria-rowindex");
  const table = index && firstColumn(row) > 1 && closest(row, TABLE);
  // Searching for each of a great many rows would take too long.
  if (!table || dom(parentOf(row)).children[MOST_DRAWN_ROWS]) return null;
  const parts = [...dom(table).querySelectorAll(`[role=row][aria-rowindex="${index}"]`)];
  const leads = (one) => firstColumn(one) && firstColumn(one) < firstColumn(row);
  return parts.find((one) => leads(one) && closest(one, TABLE) === table) ?? null;
}

/** @param {Element} cell */
export function spansOf(cell) {
  const across = dom(cell).colSpan ?? numberIn(cell, "aria-colspan");
  const down = dom(cell).rowSpan ?? (numberIn(cell, "aria-rowspan") || 1);
  const row = parentOf(cell);
  // No cell reaches out of its section, and 0 means to the end of it.
  const left = down === 1 ? 1 : dom(parentOf(row)).rows?.length - dom(row).sectionRowIndex;
  return { across: across || 1, down: Math.min(down || left, left || Infinity) };
}

/**
 * What `model/tables.py` needs to know of this element, if anything.
 * @param {Element} element
 */
export function tableFactsOf(element) {
  const role = dom(element).getAttribute("role");
  if (!(role ? ROLE_OF_NOTE.test(role) : TAG_OF_NOTE.test(dom(element).localName))) return null;
  const facts = factsByKind(element);
  const stated = Object.entries(facts).filter(
    ([key, value]) => value || (key === "offset" && value === 0),
  );
  return stated.length ? Object.fromEntries(stated) : null;
}

function factsByKind(element) {
  if (dom(element).matches(CELL)) {
    const { across, down } = spansOf(element);
    const sort = dom(element).getAttribute("aria-sort")?.toLowerCase();
    return {
      column: columnIndexOf(element),
      colspan: across > 1 && across,
      rowspan: down > 1 && down,
      sort: /^(ascending|descending|other)$/.test(sort) && sort,
    };
  }
  if (dom(element).matches(ROW)) {
    const row = rowIndexOf(element);
    return { row, offset: row ? undefined : offsetOf(element) };
  }
  if (dom(element).matches(TABLE)) {
    const rowCount = numberIn(element, "aria-rowcount");
    const arranges = !!rowCount || !!dom(element).querySelector("[role=row],[aria-rowindex]");
    return { arranges, rowCount, columnCount: columnCountOf(element) };
  }
  if (dom(element).matches(LIST))
    return { arranges: !!dom(element).querySelector("[aria-setsize]") };
  return { setSize: numberIn(element, "aria-setsize"), row: numberIn(element, "aria-posinset") };
}
