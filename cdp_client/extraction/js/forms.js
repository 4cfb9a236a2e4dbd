// Choices, slides, fields and errors, as the DOM and its styles show them.

import {
  CONTROL, EDITABLE, childrenOf, closest, descendants, dom, isCustom, isElement, isRendered,
  isShown, isText, isWithin, labelsOf, lineage, parentOf, queryAll, referencedBy, squash, take,
  withRoles,
} from "../../tab/js/dom.js";
import { isVisible } from "../../tab/js/geometry.js";
import { roughRole } from "../../snapshots/js/roles.js";
import {
  hidesItsValue, isFurniture, isOutOfSight, markWords, readText, shownElements, shownText,
} from "./text.js";

const CHOSEN_CLASS = /(?<!\b(?:not|un|in) )\b(selected|active|checked|chosen|current)\b/;
const CAROUSEL_CLASS = /\b(carousel|slider|slideshow|slides|gallery)\b/;
const ERROR_CLASS = /(?<!\bno )\b(errors?|errorlist|errornote|err|invalid|danger|failure)\b/;
const CALM_CLASS = /\b(success|info|ok|confirmation)\b/;
const FORM_FIELD =
  "input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),select,textarea";

const looksChosen = (element) =>
  CHOSEN_CLASS.test([...dom(element).classList].join(" ").replace(/[-_]+/g, " ").toLowerCase()) ||
  dom(element).matches(
    "[data-selected=''],[data-selected=true],[data-active=true],[aria-current=true]," +
      "[data-state=checked],[data-state=active],[data-state=on]",
  );

// As "reel" does, if there is a "reel-slide" or a "reel__slide" in it.
function namesItsSlides(element) {
  const slide = dom(element).querySelector("[class*=-slide],[class*=_slide]");
  const owners = [...(dom(slide)?.classList ?? [])].map((name) => name.match(/^(.+?)[-_]+slide$/));
  return owners.some((owner) => owner && dom(element).classList.contains(owner[1]));
}

const isCarousel = (element) =>
  dom(element).ariaRoleDescription?.toLowerCase() === "carousel" ||
  CAROUSEL_CLASS.test(markWords(element)) ||
  namesItsSlides(element);

/** @param {Element} element */
export const ownName = (element) =>
  squash(
    referencedBy(element, "aria-labelledby")
      .map((label) => readText(label))
      .join(" ") ||
      dom(element).ariaLabel ||
      labelsOf(element)
        .map((label) => readText(label, (inner) => inner === element))
        .join(" "),
  );

const fieldName = (field) =>
  ownName(field) || dom(field).placeholder || dom(field).getAttribute("name") || roughRole(field);

// What a set of options is called: by its group, or by the short text before it.
function choiceName(option) {
  const group = closest(option, `fieldset,${withRoles("radiogroup group listbox tablist")}`);
  const legend = dom(group)?.querySelector("legend");
  const name = group && (ownName(group) || (legend && readText(legend)));
  if (name || dom(option).getAttribute("name")) return name || dom(option).getAttribute("name");
  const parent = parentOf(option);
  const first = childrenOf(parent).find((node) => squash(dom(node).textContent));
  const isLabel = (node) => node && (isText(node) || dom(node).localName !== dom(option).localName);
  const label = isLabel(first) ? first : dom(parent).previousElementSibling;
  const text = label && !label.matches?.("h1") ? squash(label.textContent) : "";
  const isShort = text.length <= 30 && !/\d/.test(text) && !label?.querySelector?.(CONTROL);
  return ownName(parent) || (isShort && text.split(":")[0]) || markWords(parent) || "option";
}

/**
 * @param {Element[]} tops
 * @param {Box | null} box
 */
export const shownChoices = (tops, box) =>
  shownElements(tops, box).flatMap((element) => {
    const node =
      dom(element).localName === "label" && dom(element).control ? dom(element).control : element;
    if (node !== element && !isOutOfSight(node)) return [];
    if (dom(node).localName === "select") {
      const chosen = [...dom(node).selectedOptions].filter((option) => option.value);
      return chosen.map((option) => ({ node, name: fieldName(node), text: option.label }));
    }
    const text = () => ownName(node) || readText(node);
    if (dom(node).matches(":checked,[aria-checked=true],[aria-selected=true],[aria-pressed=true]"))
      return dom(node).localName === "option"
        ? []
        : [{ node, name: choiceName(node), text: text() }];
    if (!looksChosen(node) || dom(node).matches("input") || dom(node).querySelector("input,select"))
      return [];
    const peers = [...dom(parentOf(node)).children].filter(
      (one) => dom(one).localName === dom(node).localName,
    );
    const isOne = peers.length > 1 && peers.filter(looksChosen).length === 1;
    const isElsewhere = lineage(node).some(
      (up) => isFurniture(up) || isCarousel(up) || /\b(nav|menu|pagination)\b/.test(markWords(up)),
    );
    if (!isOne || isElsewhere || !text() || text().length > 60) return [];
    return [{ node, name: choiceName(node), text: text(), styled: true }];
  });

// How much of its width and height shows through the elements that clip it.
function shareInView(slide) {
  if (lineage(slide).some(isOutOfSight) || !isShown(slide)) return 0;
  const own = dom(slide).getBoundingClientRect();
  let { left, right, top, bottom } = own;
  for (const up of lineage(slide).slice(1, -2)) {
    if (getComputedStyle(up).overflow === "visible") continue;
    const clip = dom(up).getBoundingClientRect();
    [left, right] = [Math.max(left, clip.left), Math.min(right, clip.right)];
    [top, bottom] = [Math.max(top, clip.top), Math.min(bottom, clip.bottom)];
    if (isCarousel(up)) break;
  }
  return (Math.max(0, right - left) * Math.max(0, bottom - top)) / (own.width * own.height || 1);
}

// The largest like siblings in it, which its dots and thumbnails are not.
function slidesOf(carousel) {
  const named = queryAll(carousel, "[aria-roledescription=slide i]");
  if (named.length) return named;
  const areaOf = (one) => (dom(one).offsetWidth ?? 0) * (dom(one).offsetHeight ?? 0);
  let [best, largest] = [[], 0];
  for (const parent of [carousel, ...take(descendants(carousel), 400).filter(isElement)]) {
    const children = childrenOf(parent).filter(
      (one) => isElement(one) && !dom(one).matches("button"),
    );
    for (const one of children.filter((child) => areaOf(child) > largest)) {
      const isLike = (other) =>
        dom(other).localName === dom(one).localName &&
        (dom(other).className === dom(one).className ||
          [...dom(other).classList].some((name) => dom(one).classList.contains(name)) ||
          (looksChosen(one) && dom(one).classList.length === 1 && !dom(other).className));
      const like = children.filter(isLike);
      if (like.length > 1) [best, largest] = [like, areaOf(one)];
    }
  }
  return best;
}

/**
 * @param {Element[]} tops
 * @param {Box | null} box
 */
export const shownSlides = (tops, box) => {
  const carousels = shownElements(tops, box).filter(isCarousel);
  const outermost = carousels.filter(
    (one) => !carousels.some((x) => x !== one && isWithin(one, x)),
  );
  return outermost.flatMap((carousel) => {
    const slides = slidesOf(carousel).filter(
      (one) => !/\b(cloned?|duplicate)\b/.test(markWords(one)),
    );
    let showing = slides.filter((slide) => shareInView(slide) > 0.5);
    if (showing.length > 1) {
      const exposed = showing.filter((slide) => dom(slide).ariaHidden !== "true");
      showing = exposed.length === 1 ? exposed : showing.filter(looksChosen);
    }
    if (showing.length !== 1) return [];
    const [node] = showing;
    const place = [slides.indexOf(node) + 1, slides.length];
    return [{ node, name: ownName(carousel), text: readText(node), place }];
  });
};

const FIELD_GROUP = `form,fieldset,${withRoles("form group radiogroup listbox tablist menu toolbar")}`;
const MAY_HOLD_A_VALUE =
  `${FORM_FIELD},${EDITABLE},iframe,frame,[aria-checked],[aria-selected],[aria-pressed],` +
  withRoles(
    "textbox searchbox combobox spinbutton slider listbox checkbox radio switch tab option",
  );
const MOST_FIELD_PARTS = 100;

/**
 * A region's fields and choices, each with the groups around it. Null if it is better read whole.
 * @param {Element[]} tops
 */
export const fieldParts = (tops) => {
  const parts = new Set();
  for (const top of tops.length ? tops.filter(isElement) : [document.documentElement]) {
    if (!top) continue;
    const above = new Set(lineage(top).slice(1));
    // A custom element may have a role that no attribute shows.
    const mayHold = (one) => dom(one).matches(MAY_HOLD_A_VALUE) || isCustom(one);
    for (const one of [top, ...descendants(top)].filter(isElement).filter(mayHold)) {
      const line = lineage(one).filter((up) => !above.has(up));
      if (isRendered(one))
        parts.add(line.findLast((up) => mayHold(up) || dom(up).matches(FIELD_GROUP)));
    }
  }
  const isScattered = parts.size > MOST_FIELD_PARTS || document.querySelector("[aria-owns]");
  return isScattered ? null : [...parts].map((node) => ({ node }));
};

/**
 * @param {Element[]} tops
 * @param {Box | null} box
 */
export const shownFields = (tops, box) =>
  shownElements(tops, box)
    .filter(
      (node) => dom(node).matches(FORM_FIELD) && (dom(node).type !== "radio" || dom(node).checked),
    )
    .map((node) => {
      const name = dom(node).type === "radio" ? choiceName(node) : fieldName(node);
      if (hidesItsValue(node)) return { node, name, text: "", secret: !!dom(node).value };
      if (dom(node).type === "checkbox")
        return { node, name, text: "", checked: dom(node).checked };
      const chosen =
        dom(node).selectedOptions && [...dom(node).selectedOptions].map((one) => one.label);
      const text = dom(node).type === "radio" ? ownName(node) || dom(node).value : dom(node).value;
      return { node, name, text: chosen?.join(", ") ?? text };
    });

/**
 * @param {Element[]} tops
 * @param {Box | null} box
 */
export const shownErrors = (tops, box) => {
  const elements = shownElements(tops, box);
  const isMessage = (one) =>
    !dom(one).matches(`${CONTROL},pre *,code *`) && !dom(one).querySelector(FORM_FIELD);
  const isNamed = (one) =>
    ERROR_CLASS.test(markWords(one)) && !dom(one).matches("body,section,main");
  const isAlert = (one) => dom(one).matches("[role=alert]") && !CALM_CLASS.test(markWords(one));
  const marked = elements.filter(
    (one) => (isNamed(one) || isAlert(one)) && isMessage(one) && /\p{L}/u.test(shownText(one)),
  );
  const found = new Map();
  for (const node of marked.filter((one) => !marked.some((x) => x !== one && isWithin(x, one)))) {
    const items = [...dom(node).querySelectorAll("li")].filter(isShown);
    for (const one of items.length ? items : [node])
      found.set(one, { node: one, text: readText(one), styled: lineage(node).some(isNamed) });
  }
  for (const node of elements.filter((one) =>
    dom(one).matches("[aria-invalid=true],:user-invalid"),
  )) {
    const name = fieldName(node);
    const linked = ["aria-errormessage", "aria-describedby"]
      .flatMap((attribute) => referencedBy(node, attribute))
      .filter((one) => isVisible(one) && readText(one));
    const known = [...found.keys()].filter((one) => linked.some((up) => isWithin(one, up)));
    const beside = [...found.keys()].filter(
      (one) =>
        isWithin(one, parentOf(node)) &&
        (one === dom(node).nextElementSibling || queryAll(parentOf(node), FORM_FIELD).length === 1),
    );
    const messages = [known, linked.slice(0, 1), beside].find((some) => some.length) ?? [];
    for (const one of messages)
      found.set(one, { node: one, name, text: readText(one), styled: true });
    // The browser's own message can tell a password's length.
    const own = (!hidesItsValue(node) && dom(node).validationMessage) || "invalid";
    if (!messages.length) found.set(node, { node, name, text: `${name}: ${own}`, styled: true });
  }
  return [...found.values()];
};
