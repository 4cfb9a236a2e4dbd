// Accessibility nodes made from the DOM, for what the browser leaves out of its own tree.

import { nodeWithId } from "../../tab/js/bridge.js";
import {
  CONTROL, childElementsOf, closest, descendants, dom, isElement, isRendered, isShown, isText,
  lineage, parentOf, take,
} from "../../tab/js/dom.js";
import { clickables, isDisabled } from "../../tab/js/element_state.js";
import { isSecret } from "../../tab/js/secrets.js";
import { roughRole } from "./roles.js";
import { CONTAINER, roughName } from "./signature.js";
import { gapBefore } from "./spacing.js";
import { unseenTexts } from "./visibility.js";

let outlined = 0;

/**
 * @param {Element} element
 * @returns {Fields}
 */
export function axNodeOf(element) {
  const role = roughRole(element);
  const properties = { url: dom(element).localName === "a" ? dom(element).href : null };
  for (const name of ["checked", "pressed", "expanded", "selected"]) {
    properties[name] = dom(element).getAttribute(`aria-${name}`);
  }
  const isInput = dom(element).localName === "input";
  if (isInput && /checkbox|radio/.test(dom(element).type))
    properties.checked = dom(element).checked;
  if (dom(element).localName === "option") properties.selected = dom(element).selected;
  if (dom(element).matches("details > summary"))
    properties.expanded = dom(dom(element).parentElement).open;
  if (role === "heading")
    properties.level = +(dom(element).ariaLevel ?? dom(element).localName[1]) || 2;
  if (dom(element).matches(CONTROL) && isDisabled(element)) properties.disabled = true;
  let value = null;
  if (isSecret(element)) value = dom(element).value && "•";
  else if (dom(element).localName === "select") value = dom(element).selectedOptions[0]?.label;
  else if (
    dom(element).matches("input,textarea") &&
    /box$|slider|spin/.test(role) &&
    role !== "checkbox"
  )
    value = dom(element).value;
  const isNamed =
    dom(element).matches(`${CONTROL},${CONTAINER},img,iframe,[aria-label]`) ||
    /heading|cell|header/.test(role);
  return {
    nodeId: `dom${++outlined}`,
    backendDOMNodeId: element,
    role: { value: role },
    name: { value: isNamed ? roughName(element) : "" },
    value: { value },
    properties: Object.entries(properties).flatMap(([name, value]) =>
      value === null ? [] : [{ name, value: { value } }],
    ),
    childIds: [],
  };
}

function outlineOf(root) {
  const nodes = [axNodeOf(root)];
  const made = new Map([[root, nodes[0]]]);
  const skip = (element) =>
    dom(element).getAttribute("aria-hidden") === "true" ||
    !(dom(element).matches("select :is(option,optgroup)") || isRendered(element));
  for (const node of descendants(root, skip)) {
    const parent = parentOf(node);
    let ax = made.get(parent);
    const style = getComputedStyle(isElement(node) ? node : parent);
    if (isText(node)) {
      const isFolded = dom(parent).matches("details:not([open]),textarea,iframe,canvas");
      if (style.visibility !== "visible" || isFolded || unseenTexts.has(node)) continue;
      const text = style.whiteSpace.startsWith("pre") ? node.data : node.data.replace(/\s+/g, " ");
      const name = { value: gapBefore(node) + text };
      ax = { nodeId: `dom${++outlined}`, role: { value: "StaticText" }, name };
    } else if (!isElement(node)) continue;
    else if (
      style.display !== "inline" ||
      dom(node).localName === "br" ||
      roughRole(node) !== "generic" ||
      clickables.has(node)
    ) {
      ax = { ...axNodeOf(node), ignored: style.visibility !== "visible" };
    }
    if (ax !== made.get(parent)) {
      ax.parentId = made.get(parent).nodeId;
      made.get(parent).childIds.push(ax.nodeId);
      nodes.push(ax);
    }
    made.set(node, ax);
  }
  return nodes;
}

// Nearest first: earlier siblings and their last descendants, then those of each ancestor.
function* nodesBefore(element) {
  for (const up of lineage(element)) {
    for (let sibling = dom(up).previousSibling; sibling; sibling = dom(sibling).previousSibling) {
      if (isText(sibling) && !sibling.data.trim()) continue;
      for (let last = sibling; last; last = dom(last).lastChild) yield last;
    }
  }
}

const inDocumentOrder = (one, other) =>
  dom(one).compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;

// The browser compares siblings by walking along them, which a long list makes dear.
function sortedInDocumentOrder(elements) {
  const places = new Map();
  for (const parent of new Set(elements.map((element) => dom(element).parentElement))) {
    const siblings = parent ? childElementsOf(parent) : [];
    siblings.forEach((sibling, place) => places.set(sibling, place));
  }
  const areListed = (one, other) =>
    dom(one).parentElement === dom(other).parentElement && places.has(one) && places.has(other);
  return elements.sort((one, other) =>
    areListed(one, other) ? places.get(one) - places.get(other) : inDocumentOrder(one, other),
  );
}

const isLazy = (element) => getComputedStyle(element).contentVisibility === "auto";

/**
 * The nodes around each element that say where it goes in the tree.
 * @param {Element[]} elements
 */
export function placementsOf(elements) {
  const sections = new Set(elements.filter(isLazy));
  const isOutermost = (element) => !lineage(parentOf(element)).some((up) => sections.has(up));
  return sortedInDocumentOrder(elements.filter(isOutermost)).map((element) => ({
    element,
    inside: take(descendants(element), 60),
    ancestors: lineage(element).slice(1),
    preceding: take(nodesBefore(element), 24),
  }));
}

/** @param {NodeId[]} ids */
export const place = (ids) => {
  const elements = ids.map(nodeWithId).filter((element) => dom(element)?.isConnected);
  return placementsOf(/** @type {Element[]} */ (elements)).map(({ element, ...around }) => {
    const whole = isLazy(element) || !!closest(element, "[aria-hidden=true]");
    const nodes = whole && isShown(element) ? outlineOf(element) : [axNodeOf(element)];
    return { nodes, ...around };
  });
};

export const outline = axNodeOf;
