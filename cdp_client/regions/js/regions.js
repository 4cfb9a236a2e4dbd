// The part of a document that a region covers, and how to fetch just that part.

import {
  CONTROL, UNRENDERED, childElementsOf, childrenOf, closest, descendants, dom, elementAt,
  isElement, isSwitchedOff, isText, isWithin, lineage, markUpwards, parentOf, squash, textOf,
  withAncestors, withRoles,
} from "../../tab/js/dom.js";
import { corners, isVisible, overlaps, rectsOf } from "../../tab/js/geometry.js";
import { everyMatch, everyMatchOfAny, knownRoots } from "../../tab/js/shadow_roots.js";
import { alternativesIn, selectorsOfRules } from "../../tab/js/style_sheets.js";
import { MAY_GET_A_REF, setPlannedScope } from "../../snapshots/js/dom_facts.js";
import { MARKED_RECORD, isMarkedRecord } from "../../snapshots/js/records.js";
import { textReader } from "../../elements/js/text_match.js";

const HEADING = "h1,h2,h3,h4,h5,h6,[role=heading],legend,caption,dt";
const BLOCK_AROUND =
  `${MARKED_RECORD},section,form,fieldset,dialog,figure,table,details,dl,nav,aside,` +
  withRoles("region group dialog tabpanel");
// Shown whole even when only a part of it is on screen.
const INDIVISIBLE = `${CONTROL},h1,h2,h3,h4,h5,h6,p,tr,svg,video`;

// The accessibility tree may have no node for these, so their children are fetched instead.
function isSeeThrough(element) {
  if (dom(element).matches("[role=none],[role=presentation]"))
    return !dom(element).matches("iframe");
  const isInline = /^(inline|contents)$/.test(getComputedStyle(element).display);
  return isInline && !dom(element).matches(`br,${MAY_GET_A_REF}`);
}

function generatesText(element, pseudo) {
  const { content, display } = getComputedStyle(element, `::${pseudo}`);
  return !/^(none|normal|"\s*")$/.test(content) && display !== "none";
}

// Each part is fetched `whole`, or alone as the parent of other parts.
function partsOf(tops, decide) {
  const parts = [];
  const stack = tops.map((node) => [node, -1]).reverse();
  while (stack.length) {
    const [node, parent, pseudo] = stack.pop();
    if (pseudo) {
      if (generatesText(node, pseudo)) parts.push({ node, parent, whole: false, pseudo });
      continue;
    }
    const isUseless = isElement(node) ? UNRENDERED.test(dom(node).localName) : !isText(node);
    const extent = isUseless ? null : decide(node);
    if (!extent) continue;
    let inner = parent;
    if (isText(node) || !isSeeThrough(node)) {
      inner = parts.push({ node, parent, whole: extent === "whole" && !isText(node) }) - 1;
      if (extent === "whole") continue;
    }
    stack.push([node, inner, "after"]);
    for (const child of childrenOf(node).reverse()) stack.push([child, inner]);
    stack.push([node, inner, "before"]);
  }
  return parts;
}

/**
 * @param {{ node: Node, whole?: boolean }[]} parts
 * @param {Element[]} [tops]
 */
export function planned(parts, tops = []) {
  const wholes = new Set(parts.filter(({ whole }) => whole).map(({ node }) => node));
  const spine = withAncestors(parts.map(({ node }) => node));
  // What lies above a region gives it context, but is not in it.
  const above = tops.flatMap((top) => lineage(top).slice(1));
  setPlannedScope({ wholes, spine, above });
  return { parts, title: document.title, hidden: document.hidden };
}

/** @param {Element[]} elements */
export const planElements = (elements) =>
  planned(
    partsOf(elements, (node) => (isElement(node) && isSeeThrough(node) ? "alone" : "whole")),
    elements,
  );

// A test for whether an ancestor's overflow hides a box. Each ancestor is read once.
function clippingTest() {
  const frames = new Map();
  const { body, documentElement } = document;
  const frameOf = (up) => {
    if (!frames.has(up)) {
      const { position, overflow, display } = getComputedStyle(up);
      const clips = overflow !== "visible" && !/^(inline|contents)$/.test(display);
      const clip = clips && dom(up).getBoundingClientRect();
      frames.set(up, { position, clip, parent: parentOf(up) });
    }
    return frames.get(up);
  };
  return (element, box) => {
    let { position, parent: up } = frameOf(element);
    while (up && up !== body && up !== documentElement) {
      if (position === "fixed") return false;
      const frame = frameOf(up);
      up = frame.parent;
      if (position === "absolute" && frame.position === "static") continue;
      if (frame.clip && !overlaps(box, frame.clip)) return true;
      position = frame.position;
    }
    return false;
  };
}

// Past this many rules that move elements, measuring every element is quicker than finding them.
const MOST_DISPLACING_RULES = 80;

const displaces = ({ position, cssText }) =>
  /fixed|absolute|sticky|var\(/.test(position) ||
  /(^|[\s;])(top|right|bottom|left|inset[\w-]*|transform|translate|scale|rotate|offset[\w-]*):/.test(
    cssText,
  ) ||
  /margin[\w-]*:[^;]*(-[\d.]|\()/.test(cssText);

// The elements that may show far from their parents, and those with their ancestors. Null if unknown.
function displacedElements() {
  const selectors = selectorsOfRules(displaces, 3000)?.flatMap(alternativesIn);
  if (!selectors || selectors.length > MOST_DISPLACING_RULES) return null;
  const own = new Set([
    ...everyMatchOfAny([...new Set(selectors), "dialog", "[popover]"]),
    ...(document.fullscreenElement ? everyMatch(":fullscreen") : []),
    ...everyMatch("[style]").filter(({ style }) => style && displaces(style)),
    ...knownRoots.flatMap((root) => dom(root).getAnimations()).map(({ effect }) => effect?.target),
  ]);
  return { own, above: withAncestors(own) };
}

// Whether nothing in an element that is off screen can overflow onto it.
function isFarFrom(screen, element, box) {
  const { clientHeight } = dom(element);
  if (!clientHeight || !(element instanceof HTMLElement)) return false;
  // What overflows upwards cannot be measured, so a screen's worth is allowed for.
  if (box.top - screen.height > screen.bottom) return true;
  return box.bottom + Math.max(0, dom(element).scrollHeight - clientHeight) < screen.top;
}

/** @param {Box | null} given */
export const planBox = (given) => {
  const screen = new DOMRect(...(given ?? [0, 0, innerWidth, innerHeight]));
  const [showing, partly] = [new Set(), new Set()];
  const [displaced, isClippedAway] = [displacedElements(), clippingTest()];
  /** @type {[Element, boolean][]} */
  const stack = document.documentElement ? [[document.documentElement, false]] : [];
  while (stack.length) {
    const [element, isInFarPart] = stack.pop();
    const box = dom(element).getBoundingClientRect();
    const hasSize = box.width || box.height;
    if (!hasSize && isSwitchedOff(element)) continue;
    const isOnScreen = overlaps(box, screen) && !isClippedAway(element, box);
    if (hasSize)
      markUpwards(isOnScreen ? showing : partly, isOnScreen ? element : parentOf(element));
    const isFar =
      !!displaced &&
      !isOnScreen &&
      ((isInFarPart && !displaced.own.has(element)) || isFarFrom(screen, element, box));
    if (isFar && !displaced.above.has(element)) continue;
    for (const child of childElementsOf(element)) {
      if (!isFar || displaced.above.has(child)) stack.push([child, isFar]);
    }
  }
  // One for all, as the page must keep each range up to date until it is collected.
  const range = new Range();
  const textShows = (text) => {
    range.selectNodeContents(text);
    return overlaps(range.getBoundingClientRect(), screen);
  };
  // A space at which a line wraps has no box, yet it parts two words.
  const isWrappedSpace = (text) =>
    !text.data.trim() &&
    showing.has(text.nextSibling) &&
    getComputedStyle(text.nextSibling).display.startsWith("inline");
  const decide = (node) => {
    if (isText(node)) return (textShows(node) || isWrappedSpace(node)) && "whole";
    if (!showing.has(node)) return null;
    const box = dom(node).getBoundingClientRect();
    const isInside = box.top >= screen.top && box.bottom <= screen.bottom && !partly.has(node);
    const isSmall = box.height <= screen.height && dom(node).matches(INDIVISIBLE);
    const isWhole = isInside || (isSmall && !dom(node).matches("[role=listbox],[role=treeitem]"));
    return isWhole && !isSeeThrough(node) ? "whole" : "alone";
  };
  return planned(partsOf(document.documentElement ? [document.documentElement] : [], decide));
};

function pairsOf(text) {
  const padded = ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}

// From 0 to 1. Text that holds the words outranks any that only resembles them.
function likenessTo(wanted) {
  const [lower, pairs] = [wanted.toLowerCase(), pairsOf(wanted)];
  return (text) => {
    if (text.toLowerCase().includes(lower)) return 0.9 + (0.1 * wanted.length) / text.length;
    if (text.length > wanted.length * 3 + 20) return 0;
    const own = pairsOf(text);
    const shared = [...own].filter((pair) => pairs.has(pair)).length;
    return 0.9 * Math.max((2 * shared) / (own.size + pairs.size), (0.8 * shared) / pairs.size);
  };
}

/**
 * The places that best match some words, with their scores.
 * @param {string} wanted
 */
export const anchors = (wanted) => {
  const [likeness, read] = [likenessTo(wanted), textReader()];
  const scored = [];
  for (const node of descendants(document.body ?? document)) {
    if (!isElement(node)) continue;
    const hasText = childrenOf(node).some((child) => isText(child) && child.data.trim());
    const text = squash(
      hasText ? read(node) : (dom(node).ariaLabel ?? dom(node).getAttribute("alt")),
    );
    const score = text ? likeness(text) : 0;
    if (score < 0.5 || !isVisible(node)) continue;
    // A table of contents repeats the words of the section that is meant.
    const weight = closest(node, HEADING) ? 0.06 : closest(node, "a,nav") ? -0.03 : 0;
    scored.push({ node, score: score + weight, text: text.slice(0, 200) });
  }
  scored.sort((one, other) => other.score - one.score);
  const best = scored.filter(({ score }) => score > scored[0].score - 0.002).slice(0, 20);
  return best.filter(({ node }) => !best.some((x) => x.node !== node && isWithin(x.node, node)));
};

/**
 * What belongs with an anchor: a heading's section, else the smallest block that holds more.
 * @param {Element} anchor
 */
export const blockAround = (anchor) => {
  const heading = closest(anchor, "h1,h2,h3,h4,h5,h6,[role=heading],dt");
  const isBlock =
    dom(anchor).matches(BLOCK_AROUND) || dom(anchor).querySelector("button,input,select");
  if (!heading && isBlock && anchor !== document.body) return [anchor];
  const ownLength = textOf(heading ?? anchor).length;
  const holdsMore = (up) =>
    textOf(up, ownLength + 2).length > ownLength + 2 ||
    [...dom(up).querySelectorAll(CONTROL)].some(
      (one) => !isWithin(one, heading ?? anchor) && !isWithin(anchor, one),
    );
  const line = lineage(heading ?? anchor);
  const at = line.findIndex((up, index) => index > 0 && holdsMore(up) && !isSeeThrough(up));
  const [inner, block] = at < 0 ? [line[0], line[0]] : [line[at - 1], line[at]];
  const level = (one) => +(dom(one).ariaLevel ?? dom(one).localName[1]) || 7;
  const siblings = childrenOf(block);
  const after = siblings.slice(siblings.indexOf(inner) + 1);
  const endsSection = (node) => {
    const next =
      isElement(node) &&
      (dom(node).matches(HEADING)
        ? node
        : dom(node).localName === dom(inner).localName && dom(node).querySelector(HEADING));
    return next && level(next) <= level(heading);
  };
  if (
    heading &&
    (siblings.some((node) => node !== inner && endsSection(node)) || block === document.body)
  ) {
    const end = after.findIndex(endsSection);
    return [inner, ...(end < 0 ? after : after.slice(0, end))].filter(
      (node) => isElement(node) || isText(node),
    );
  }
  const marked = line
    .slice(at, at + 3)
    .find((up) => dom(up).matches(BLOCK_AROUND) || isMarkedRecord(up));
  const isModest = (one) =>
    one && one !== document.body && dom(one).querySelectorAll("*").length <= 300;
  if (heading || isModest(block)) return [!heading && isModest(marked) ? marked : block];
  return [dom(inner).previousElementSibling, inner, dom(inner).nextElementSibling].filter(Boolean);
};

/**
 * @param {Element} anchor
 * @param {string} text
 */
export const stillSays = (anchor, text) =>
  dom(anchor).isConnected &&
  isVisible(anchor) &&
  [squash(textReader()(anchor)), dom(anchor).ariaLabel, dom(anchor).getAttribute("alt")].some(
    (one) => squash(one).startsWith(text),
  );

/**
 * The box around some nodes, as a quad.
 * @param {(Element | Text)[]} nodes
 */
export const quadAround = (nodes) =>
  nodes.flatMap((node) => {
    const range = new Range();
    if (isText(node)) range.selectNodeContents(node);
    const box = dom(isText(node) ? range : node).getBoundingClientRect();
    return box.width && box.height
      ? corners(box)
      : isText(node)
        ? []
        : rectsOf(node).flatMap(corners);
  });

export const viewportSize = () => [innerWidth, innerHeight];

/** @param {Element[]} elements */
export const areOnTop = (elements) =>
  elements.map((element) => {
    const { x, y, width, height } = dom(element).getBoundingClientRect();
    /** @type {Point[]} */
    const points = [0.5, 0.05, 0.95].map((at) => [x + width * at, y + height * at]);
    return points.every((point) => isWithin(elementAt(...point), element));
  });
