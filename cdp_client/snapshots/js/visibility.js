// The part of the walk for DOM facts that notes what a person does not see, and what else they do.

import { childrenOf, dom, isText } from "../../tab/js/dom.js";
import { styleOf } from "../../tab/js/once_per_walk.js";
import { blocksSeenIn, isAriaHidden } from "./aria_hidden_text.js";
import {
  CLOSED, DOUBTFUL, FOR_SCREEN_READERS, SHOWN, TRANSPARENT, hidingGauge, hidingOf, mayHide,
} from "./hiding.js";
import { plainModalLayers } from "./plain_modal.js";
import { hasSizeAndColour, isUnreadable, mayBeUnreadable } from "./text_colour.js";
import { isUnseenField } from "./trap_fields.js";

// What the last walk found, for the nodes that dom_nodes.js makes.
export let unseenTexts = new WeakSet();

const HOLDS_A_VALUE = /^(textarea|option|optgroup|select)$/;
const isWords = (node) => isText(node) && !!node.data.trim();

// Its children cannot inherit a mark from an element that the accessibility tree leaves out.
const mayLackNode = (element, display) =>
  !/^(block|flex|grid|list-item)$/.test(display) ||
  dom(element).matches("[role=none],[role=presentation]");

export class Visibility {
  #marks = new Map();
  #hiders = [];
  #above;
  #isPart;
  #doubts = new Map();

  /** @param {Node[]} [above] If only a part is read, what lies above it. */
  constructor(above) {
    [this.#above, this.#isPart] = [new Set(above), !!above];
    if (!above) unseenTexts = new WeakSet();
  }

  // Elements that share a style share their background too.
  #mayBeUnreadable(element, style) {
    if (!this.#doubts.has(style)) this.#doubts.set(style, mayBeUnreadable(element, style));
    return this.#doubts.get(style);
  }

  /**
   * Whether `visit` would find nothing in elements of this style, where all around is shown.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  hidesNothing(element, style) {
    return !this.#isPart && !mayHide(style, style.display) && !this.#mayBeUnreadable(element, style);
  }

  /**
   * Adds to `here` what the element's children need to know.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Node[]} children
   * @param {Fields} here
   * @param {Fields} outer
   */
  visit(element, style, children, here, outer) {
    const [tag, display] = [dom(element).localName, style.display];
    const inherited = outer.hiding ?? SHOWN;
    const mayHideMore = inherited < CLOSED && mayHide(style, display);
    const own = mayHideMore ? hidingOf(element, style) : SHOWN;
    here.hiding = Math.max(inherited, own);
    const isMarked = here.hiding >= DOUBTFUL && (here.hiding > inherited || outer.passesHiding);
    if (isMarked) this.#marks.set(element, here.hiding);
    else if (here.hiding === FOR_SCREEN_READERS && isUnseenField(element))
      this.#marks.set(element, TRANSPARENT);
    here.passesHiding = isMarked && (this.#above.has(element) || mayLackNode(element, display));
    if (here.hidden && isAriaHidden(element) && here.hiding === SHOWN) this.#hiders.push(element);

    const isJudged = (here.hiding === SHOWN || here.hiding === DOUBTFUL) && !HOLDS_A_VALUE.test(tag);
    const isBlank =
      isJudged &&
      children.length > 0 &&
      this.#mayBeUnreadable(element, style) &&
      children.some(isWords) &&
      isUnreadable(element, getComputedStyle(element));
    // A link keeps its name. With no size or colour, that is a label for the picture in its place.
    const isBlankLink = isBlank && tag === "a" && children.every(isText) && hasSizeAndColour(style);
    if (isBlankLink) this.#marks.set(element, TRANSPARENT);
    const isMasked = here.hidden && style.webkitTextSecurity !== "none";
    const isUnseen = isBlank || isMasked || here.hiding >= TRANSPARENT;
    if (!isUnseen && !here.passesHiding && !this.#isPart) return;
    for (const child of children) {
      if (!isText(child)) continue;
      if (isUnseen) unseenTexts.add(child);
      else unseenTexts.delete(child);
      if ((isBlank || here.passesHiding) && isWords(child))
        this.#marks.set(child, isBlank ? TRANSPARENT : here.hiding);
    }
  }

  /**
   * Adds its findings to the facts of the nodes that were read.
   * @param {Map<Node, Fields>} found
   * @param {(node: any) => boolean} wasRead
   */
  addTo(found, wasRead) {
    const note = (node) => {
      const inline = isText(node) || /^(inline|contents)$/.test(styleOf(node).display);
      return found.get(node) ?? found.set(node, { states: {}, inline }).get(node);
    };
    const isInRegion = (node) => wasRead(node) && !this.#above.has(node);
    for (const [node, hiding] of this.#marks) if (isInRegion(node)) note(node).hiding = hiding;
    // A field's value stands for the text that draws it, which may be a secret.
    for (const [node, fact] of found) if (fact.password || fact.isValue) unseenTexts.add(node);
    const isTold = (text) => unseenTexts.has(text);
    for (const block of this.#hiders.flatMap((hider) => blocksSeenIn(hider, isTold)))
      if (isInRegion(block)) note(block).showsText = true;
    const layers = plainModalLayers();
    if (!layers.length || layers.some((layer) => this.#above.has(layer))) return;
    note(document.documentElement).layers = layers;
    if (wasRead(layers[0])) Object.assign(note(layers[0]), { tracked: true }).states.modal = true;
  }
}

/**
 * Unless it is a field or under aria-hidden, whether `visibilityGauges` may give any for this style.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export const mayNeedGauges = (element, style) =>
  mayHide(style, style.display) || mayBeUnreadable(element, style);

/**
 * For the change tracker: functions that sum up what the walk would make of this element now.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {(() => unknown)[]}
 */
export function visibilityGauges(element, style) {
  const gauges = [];
  if (mayHide(style, style.display)) gauges.push(hidingGauge(element, style));
  if (dom(element).matches("input,textarea") && isUnseenField(element))
    gauges.push(() => isUnseenField(element));
  if (mayBeUnreadable(element, style) && childrenOf(element).some(isWords))
    gauges.push(() => isUnreadable(element, style));
  if (isAriaHidden(element))
    gauges.push(() => blocksSeenIn(element).map((block) => dom(block).textContent));
  return gauges;
}
