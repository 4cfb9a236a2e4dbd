// From the nodes that changed to the sections that have to be read again.

import { idOfNode } from "../../tab/js/bridge.js";
import {
  UNRENDERED, childrenOf, descendants, dom, holdsAtMost, isBlockLevel, isElement, isSwitchedOff,
  isText, lineage, parentOf, shadowOf, take, withAncestors,
} from "../../tab/js/dom.js";
import { isOurs } from "../../tab/js/shadow_roots.js";
import { setPlannedScope } from "../../snapshots/js/dom_facts.js";
import { LONGEST_RUN } from "../../snapshots/js/records.js";
import { standIn } from "../../snapshots/js/walk_rows.js";

// Past these, reading the whole document is as quick.
const MOST_SECTIONS = 300;
const MOST_SECTION_NODES = 6000;
const MOST_SECTION_TEXT = 1_000_000;
// A whole reading checks that the browser can bear what is deeper.
const MOST_LEVELS = 500;
// In elements: what is read whole rather than piece by piece, and a clickable card.
const SMALL_SECTION = 12;
const LARGEST_CARD = 300;

// The browser puts nodes of its own between these and their children, or joins their parts.
const READ_AS_ONE = "select,svg,math,ruby,canvas,object,video,audio";

/**
 * What stands on both sides of a place, up to something that shows. Whether a space between two
 * words counts, and whether an element is one of a run, depends on these.
 * @param {Node | null} previous
 * @param {Node | null} next
 */
export function besideGap(previous, next) {
  const beside = [];
  /** @type {[Node | null, string][]} */
  const sides = [
    [previous, "previousSibling"],
    [next, "nextSibling"],
  ];
  for (let [node, step] of sides) {
    for (let left = LONGEST_RUN; node && left--; node = dom(node)[step]) {
      if (isElement(node) && !holdsAtMost(node, LARGEST_CARD)) break;
      beside.push(node);
      if (isElement(node) ? showsWords(node) : isText(node) && node.data.trim()) break;
    }
  }
  return beside;
}

const showsWords = (element) => dom(element).checkVisibility() && !!dom(element).textContent.trim();

const numbersItsItems = (list) =>
  !/^(disc|circle|square|none)$/.test(getComputedStyle(list).listStyleType);

// The walk reads these children of the spine again in any case, so their facts are needed too.
function walkedAlong(spine, tops) {
  const isApart = (node) =>
    isText(node)
      ? !node.data.trim()
      : !isElement(node) || UNRENDERED.test(dom(node).localName) || standIn(node) || isSwitchedOff(node);
  return [...spine]
    .filter((element) => !lineage(element).some((up) => tops.has(up)))
    .flatMap(childrenOf)
    .filter((child) => !spine.has(child) && !tops.has(child) && !isApart(child));
}

// Parents come before their children.
function levelsOf(nodes) {
  const levels = new Map();
  for (const node of nodes)
    levels.set(node, levels.get(parentOf(node)) + 1 || lineage(node).length);
  return Math.max(...levels.values());
}

export class Sections {
  #tops = new Set();
  #alone = new Set();
  #hosts;
  #listened;
  // Every element in the sections, once they are planned.
  elements = [];

  // `hosts` hold nodes that we made from the DOM, which only reading them whole makes again.
  constructor(hosts, listened) {
    this.#hosts = hosts;
    this.#listened = listened;
  }

  add(node) {
    if (!dom(node)?.isConnected || !isOurs(node)) return;
    const top = this.#widened(node);
    this.#tops.add(top);
    if (top !== node && isBlockLevel(top)) return;
    for (const other of besideGap(dom(top).previousSibling, dom(top).nextSibling))
      this.#tops.add(other);
  }

  // An element whose descendants are as they were, unless they were added themselves.
  addAlone(element) {
    if (!dom(element).isConnected || !isOurs(element) || !isElement(element)) return;
    if (holdsAtMost(element, SMALL_SECTION) || this.#isReadWhole(element, true))
      return this.add(element);
    const top = this.#widened(element);
    (top === element ? this.#alone : this.#tops).add(top);
  }

  #widened(node) {
    const line = lineage(node);
    const at = line.findLastIndex((up, index) => index && this.#isReadWhole(up, index === 1));
    let top = line[Math.max(at, 0)];
    for (const up of line.slice(Math.max(at, 0) + 1)) {
      if (isBlockLevel(top) && top !== node) break;
      if (!holdsAtMost(up, SMALL_SECTION) || shadowOf(up)) break;
      top = up;
    }
    return top;
  }

  // Whether a change in this element, `isOwn` if to its very children, may show anywhere in it.
  #isReadWhole(element, isOwn) {
    if (this.#hosts.has(element) || dom(element).matches(READ_AS_ONE)) return true;
    if (isOwn && dom(element).matches("ol,ul,menu") && numbersItsItems(element)) return true;
    if (dom(element).localName === "details" && holdsAtMost(element, LARGEST_CARD)) return true;
    const mayReact = this.#listened.has(element) || getComputedStyle(element).cursor === "pointer";
    return mayReact && holdsAtMost(element, LARGEST_CARD);
  }

  // Null if they are too many or too large.
  plan(removed, isWalked) {
    const isOutermost = (node) => !lineage(node).some((up) => up !== node && this.#tops.has(up));
    const isUseful = (node) =>
      isText(node) || (isElement(node) && !UNRENDERED.test(dom(node).localName));
    if (this.#tops.has(document) || this.#tops.has(document.documentElement)) return null;
    const tops = [...this.#tops].filter(isOutermost);
    const wholes = tops.filter(isUseful);
    if (wholes.length > MOST_SECTIONS) return null;
    const above = withAncestors([...tops.map(parentOf), ...this.#alone].filter(Boolean));
    if (isWalked) wholes.push(...walkedAlong(above, this.#tops));
    const inside = wholes.flatMap((top) => [top, ...take(descendants(top), MOST_SECTION_NODES)]);
    if (inside.length > MOST_SECTION_NODES) return null;
    const length = inside.reduce((sum, node) => sum + (isText(node) ? node.length : 0), 0);
    if (length > MOST_SECTION_TEXT) return null;
    if (levelsOf(inside) > MOST_LEVELS) return null;
    this.elements = inside.filter(isElement);
    const covered = new Set(inside);
    const spine = [...above].filter((element) => !covered.has(element));
    // `domFacts` marks the text that follows such an element.
    const omitted = [...wholes, ...spine]
      .map((node) => dom(node).previousElementSibling)
      .filter((element) => dom(element)?.matches("[role=none],[role=presentation]"));
    const parts = withAncestors([...wholes, ...spine, ...omitted]);
    setPlannedScope({ wholes: new Set(wholes), spine: parts, above: [] });
    const gone = [...removed]
      .filter((node) => !dom(node).isConnected)
      .flatMap((node) => [node, ...descendants(node)]);
    return {
      elements: wholes.filter(isElement),
      texts: wholes.filter(isText),
      spine,
      isHidden: document.hidden,
      outdated: [...inside, ...spine, ...gone].flatMap((node) => idOfNode.get(node) ?? []),
    };
  }
}

/**
 * For elements that the accessibility tree passes over.
 * @param {Element[]} elements
 */
export const childrenOfEach = (elements) =>
  elements.flatMap((element) =>
    isElement(element) && !isSwitchedOff(element)
      ? childrenOf(element).filter((child) => isElement(child) || isText(child))
      : [],
  );
