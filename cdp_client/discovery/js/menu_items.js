// Finds the items of menus, tabs and trails by their labels, and tells which a step brought up.

import { nodeWithId } from "../../tab/js/bridge.js";
import {
  CONTROL, UNRENDERED, childrenOf, closest, descendants, dom, elementAt, firstClass, isElement,
  isText, isWithin, lineage, parentOf, queryAll, referencedBy, squash, withRoles,
} from "../../tab/js/dom.js";
import { clickables } from "../../tab/js/element_state.js";
import { CONTAINER } from "../../snapshots/js/signature.js";
import { isInert } from "../../snapshots/js/usable.js";
import {
  SUBMENU, expandersOf, hangsFrom, labelToPress, stateHolderOf, treeRowOf,
} from "./menu_state.js";

const PATH_NAVIGATION = `nav,header,${withRoles("navigation banner menubar menu tablist tree")}`;
// A whole menu, whose name may stand before that of an item in it.
const PATH_MENU = `nav,ul,ol,${withRoles("navigation menubar menu tablist tree toolbar group")}`;
const PATH_FOOTER = "footer,[role=contentinfo]";
const PATH_PROSE = "h1,h2,h3,h4,h5,h6,[role=heading],p,th,caption,legend";
const PATH_ORNAMENT = /badge|count|icon|caret|arrow|chevron|symbols/i;

// For each step: its item, and the labels that were in sight before it was touched.
let pathMarks = [];

// Without case, accents, arrows or a count in brackets; "C++" and "1.5" keep their signs.
const pathKey = (text) =>
  (
    text
      .normalize("NFKD")
      .replace(/[\u0300-\u036f\u00ad]|\(\d+\)\s*$/g, "")
      .toLowerCase()
      .match(/[\p{L}\p{N}\p{M}]+(?:\.\d+|\+\+|#|(?<=\d)\+)?/gu) ?? [squash(text)]
  ).join(" ");

const pathOwnText = (element) =>
  squash(
    childrenOf(element)
      .map((child) => (isText(child) ? child.data : " "))
      .join(""),
  );

// Its words without those of the blocks in it, such as a submenu or a description.
function pathLine(element, withOrnaments) {
  const part = (child) => {
    if (!isElement(child)) return isText(child) ? child.data : "";
    const isOrnament = dom(child).ariaHidden === "true" || PATH_ORNAMENT.test(dom(child).classList);
    if (UNRENDERED.test(dom(child).localName) || (isOrnament && !withOrnaments)) return " ";
    const isInline = /^(inline|contents)/.test(getComputedStyle(child).display);
    return isInline && dom(child).localName !== "br" ? pathLine(child, withOrnaments) : " ";
  };
  return childrenOf(element).map(part).join("");
}

function pathGivenName(element) {
  const labels = referencedBy(element, "aria-labelledby").map((label) => label.textContent);
  const isButton = dom(element).matches("input:is([type=button],[type=submit])");
  const given =
    dom(element).ariaLabel || dom(element).getAttribute("alt") || (isButton && dom(element).value);
  return squash(labels.join(" ") || given || "");
}

// Each element that bears words of its own, with those words.
function* pathLabels() {
  for (const node of document.body ? descendants(document.body) : []) {
    if (!isElement(node) || dom(node).matches("textarea,option")) continue;
    const isLabelled = !dom(node).matches(`${CONTAINER},${PATH_NAVIGATION},[role=tabpanel],ul,ol`);
    const given = isLabelled && (pathGivenName(node) || dom(node).getAttribute("title"));
    const own = pathOwnText(node);
    if (own || given) yield [node, own, given || ""];
  }
}

// Menus also hide by fading, by folding to no height, and by sliding off the page.
function pathInSight(element) {
  if (getComputedStyle(element).display === "contents") return pathInSight(parentOf(element));
  if (!dom(element).checkVisibility({ opacityProperty: true, visibilityProperty: true }))
    return false;
  const box = dom(element).getBoundingClientRect();
  if (box.width <= 1 || box.height <= 1 || isInert(element)) return false;
  let escapes = false;
  for (const up of lineage(element).slice(0, -2)) {
    const { position, overflowX, overflowY } = getComputedStyle(up);
    if (escapes && position === "static") continue;
    const clip = dom(up).getBoundingClientRect();
    if (overflowY !== "visible" && clip.height <= 1) return false;
    if (overflowX !== "visible" && clip.width <= 1) return false;
    const isOffScreen = clip.right <= 0 || clip.left >= innerWidth;
    if (position === "fixed") return !(isOffScreen || clip.bottom <= 0 || clip.top >= innerHeight);
    if (position === "absolute" && clip.right + scrollX <= 0 && document.dir !== "rtl")
      return false;
    escapes = position === "absolute";
  }
  return true;
}

const pathPoints = (element) => !!element && getComputedStyle(element).cursor === "pointer";
const pathReacts = (element) => clickables.has(element) || dom(element).hasAttribute("onclick");

// What to press for a label: its control, unless the label is in a submenu within that control.
function pathTarget(holder) {
  const line = lineage(holder);
  const menu = line.findIndex((up) => dom(up).matches(SUBMENU));
  const control = line.slice(0, menu < 0 ? undefined : menu).find((up) => dom(up).matches(CONTROL));
  return control ?? holder;
}

// Whether `element` is in the submenu, panel or section that belongs to `item`.
function pathOwns(item, element) {
  const holder = stateHolderOf(item);
  const panels = ["aria-controls", "aria-owns", "popovertarget"].flatMap((name) =>
    [item, holder].flatMap((one) => referencedBy(one, name)),
  );
  if (panels.some((panel) => isWithin(element, panel)) || hangsFrom(holder, element)) return true;
  if (holder !== item && isWithin(element, holder) && !isWithin(item, element)) return true;
  if (
    dom(item).id &&
    lineage(element).some((up) => referencedBy(up, "aria-labelledby").includes(item))
  )
    return true;
  if (isWithin(element, item)) return element !== item;
  const above = lineage(element);
  const branch = lineage(item).find((up) => above.includes(parentOf(up)));
  if (!branch || pathKey(dom(branch).textContent) !== pathKey(dom(item).textContent)) return false;
  if (dom(item).localName === "summary") return true;
  const isLike = (other) =>
    dom(other)?.localName === dom(branch).localName && firstClass(other) === firstClass(branch);
  let next = dom(branch).nextElementSibling;
  // Past the arrow that stands between a parent's link and its submenu.
  if (next && !above.includes(next) && dom(next).matches("button,svg,i,span"))
    next = dom(next).nextElementSibling;
  if (!above.includes(next) || isLike(dom(branch).previousElementSibling)) return false;
  return dom(next).matches("ul,ol,[role=menu]") || !isLike(next) || !pathInSight(element);
}

function pathMatches(label) {
  const key = pathKey(label);
  const joined = key.replaceAll(" ", "");
  const found = new Map();
  for (const [holder, own, given] of pathLabels()) {
    const add = (element, names) => {
      const name = names.map(squash).find((one) => pathKey(one) === key);
      const target = name !== undefined && pathTarget(element);
      if (target && !found.has(target)) found.set(target, { holder, said: own + given, name });
    };
    if (given) add(holder, [given]);
    if (!own) continue;
    if (
      !pathKey(own)
        .split(" ")
        .some((word) => joined.includes(word))
    )
      continue;
    // A word set in bold is part of its parent's label.
    let element = holder;
    const isPart = (one) =>
      !dom(one).matches(CONTROL) &&
      !pathReacts(one) &&
      /^(inline|contents)$/.test(getComputedStyle(one).display) &&
      /[\p{L}\p{N}]/u.test(pathOwnText(parentOf(one)));
    while (isPart(element)) element = parentOf(element);
    add(element, [pathLine(element, true), pathLine(element, false)]);
    const control = closest(element, CONTROL);
    if (!control) continue;
    // As a snapshot names it, with the labels of its icons.
    const spoken = [...descendants(control, (inner) => dom(inner).matches(SUBMENU))].map((node) =>
      isText(node) ? node.data : isElement(node) ? pathGivenName(node) : "",
    );
    add(control, [dom(control).innerText ?? "", pathLine(control, true), spoken.join(" ")]);
  }
  return found;
}

// The menus that have this label as their own name.
const pathMenus = (label) =>
  queryAll(document, `:is(${PATH_MENU})[aria-label]`)
    .filter((menu) => pathKey(dom(menu).ariaLabel) === pathKey(label))
    .map((menu) => [menu, { holder: menu, said: "", name: squash(dom(menu).ariaLabel) }]);

const pathIsNew = (mark, holder, said) => mark?.seen.get(holder) !== said;

/**
 * @param {number} step
 * @param {Element | null} item
 */
export const markPath = (step, item) => {
  const seen = new WeakMap();
  for (const [holder, own, given] of pathLabels()) {
    if (pathInSight(pathTarget(holder))) seen.set(holder, own + given);
  }
  pathMarks[step] = { item, seen };
};

export const forgetPath = () => void (pathMarks = []);

/**
 * Everything with this label, hidden or not. `scopes` and `box` are a region to keep to.
 * @param {number} step
 * @param {string} label
 * @param {string | null} following
 * @param {Element[]} scopes
 * @param {Box | null} box
 */
export const pathItems = (step, label, following, scopes, box) => {
  const mark = pathMarks[step - 1];
  const from = mark?.item;
  const next = following ? [...pathMatches(following).keys()] : [];
  const isInRegion = (element) => {
    const { left, top, right, bottom } = dom(element).getBoundingClientRect();
    if (!box) return !scopes.length || scopes.some((scope) => isWithin(element, scope));
    return right > box[0] && left < box[0] + box[2] && bottom > box[1] && top < box[1] + box[3];
  };
  /** @param {any[]} match */
  const isCandidate = ([one]) => one !== from && isInRegion(one);
  const items = [...pathMatches(label)].filter(isCandidate);
  /** @param {any[]} match */
  const isItem = ([one]) => pathInSight(one) && !closest(one, PATH_PROSE);
  const menus = following && !items.some(isItem) ? pathMenus(label).filter(isCandidate) : [];
  return [...items, ...menus].map(([element, { holder, said, name }], index) => {
    const isMenu = index >= items.length;
    const stateHolder = stateHolderOf(element);
    const row = !isMenu && treeRowOf(element);
    const beside = dom(element).nextElementSibling;
    const leadsOn = next.some((other) => pathOwns(element, other));
    const arrow = isWithin(element, stateHolder) ? leadsOn && beside : stateHolder;
    const href = dom(element).getAttribute("href") ?? "#";
    const pointsItself = pathPoints(element) || lineage(element).slice(0, 3).some(pathReacts);
    return {
      node: element,
      label: labelToPress(element, holder),
      exact: name === squash(label),
      shown: pathInSight(element),
      revealed: pathIsNew(mark, holder, said),
      owned: !!from && pathOwns(from, element),
      leadsOn,
      acts: dom(element).matches(CONTROL) || pointsItself,
      prose: !!closest(element, PATH_PROSE),
      floats: lineage(element).some(
        (up) => dom(up).matches("[role=menu]") || getComputedStyle(up).position === "absolute",
      ),
      place: closest(element, PATH_FOOTER)
        ? "footer"
        : closest(element, PATH_NAVIGATION)
          ? "navigation"
          : "content",
      destination: /^(#!?$|javascript:)/.test(href) ? "" : String(dom(element).href),
      leavesPage: !/^(#|javascript:)/.test(href),
      stranded: dom(from)?.ariaSelected === "false" && !treeRowOf(from),
      toggle: dom(arrow || null)?.ariaExpanded === "false" ? arrow : null,
      tree: row ? expandersOf(row) : null,
      clickOnly: isMenu || !!row || dom(element).matches("summary,[role=tab],[popovertarget]"),
      expanded:
        isMenu ||
        dom(stateHolder).ariaExpanded === "true" ||
        dom(element).matches("details[open]>summary"),
      closed:
        dom(stateHolder).ariaExpanded === "false" ||
        (!row && dom(element).ariaSelected === "false"),
    };
  });
};

// The labels in sight, each with whether it has come up since the mark.
export const pathNames = () =>
  [...pathLabels()]
    .filter(([holder, own, given]) => (own || given).length < 80 && pathInSight(pathTarget(holder)))
    .filter(([holder]) => !closest(holder, "[role=tooltip]"))
    .map(([holder, own, given]) => [own || given, pathIsNew(pathMarks.at(-1), holder, own + given)]);

/**
 * @param {NodeId} id
 * @param {string} label
 */
export const isPathItem = (id, label) => pathMatches(label).has(nodeWithId(id));

// Whether a backdrop fills the viewport, as that of a dialog without a role does.
export const isPageCovered = () =>
  lineage(elementAt(2, innerHeight / 2)).some((element) => {
    const { width, height } = dom(element).getBoundingClientRect();
    const floats = /fixed|absolute/.test(getComputedStyle(element).position);
    return floats && width * height > 0.9 * innerWidth * innerHeight;
  });
