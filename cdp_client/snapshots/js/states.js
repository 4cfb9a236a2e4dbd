// What the DOM says of one element: its records, its value and its states.

import { dom, parentOf, squash } from "../../tab/js/dom.js";
import { clickables } from "../../tab/js/element_state.js";
import { oncePerStyle } from "../../tab/js/once_per_walk.js";
import { isSecret } from "../../tab/js/secrets.js";
import { questionAround } from "./dialog_question.js";
import { drawnFor, isPartlyDrawn } from "./drawn_text.js";
import { editorText } from "./field_value.js";
import { hintOf } from "./icon_hints.js";
import { withShapeLabel } from "./shape_labels.js";
import { impliedControl } from "./implied_controls.js";
import { Records } from "./records.js";
import { isContainer, roughName, signatureOf } from "./signature.js";
import { isTicked } from "./ticks.js";
import { wordingOf } from "./wording.js";

/**
 * Everything needed to check a ref without taking a snapshot.
 * @param {Element} element
 */
export const identify = (element) => {
  if (!dom(element).isConnected || dom(element).ownerDocument !== document) return null;
  const records = new Records();
  /** @type {Fields} */
  const fact = { ...factsOf(element, records), states: statesOf(element) };
  fact.wording = wordingOf(element);
  return { facts: [fact], records };
};

/**
 * @param {Element} element
 * @param {Records} records
 */
export function factsOf(element, records) {
  const signature = signatureOf(element);
  const fact = { node: element, signature, records: records.around(element) };
  fact.question = questionAround(element, records);
  fact.implied = impliedControl(element);
  if (records.isLabelledBy(element)) fact.labelsRecord = true;
  if (isSecret(element)) fact.password = true;
  else fact.value = shownValue(element);
  const isNameless = () =>
    !/[\p{L}\p{N}]/u.test(roughName(element)) || !!dom(element).querySelector("[aria-hidden=true]");
  // A pane that only scripts can focus, such as an editor's, has no icon to guess from.
  const isPane = () =>
    dom(element).matches("div[tabindex='-1']:not([role])") && !clickables.has(element);
  const isIconMenu = clickables.has(element) && dom(element).matches("[role=menu]");
  if ((isIconMenu || !isContainer(element)) && isNameless() && !isPane()) {
    fact.hint = withShapeLabel(element, hintOf(element));
  }
  return fact;
}

// What an element shows as its value, where the browser reports something else: 0 for an empty
// spin button, and two line breaks for each of an editor's blank lines.
function shownValue(element) {
  const drawn = drawnFor(element);
  if (drawn) return drawn.text ?? "";
  if (dom(element).getAttribute("role") === "spinbutton") {
    const { value, ariaValueNow, ariaValueText } = dom(element);
    return (element instanceof HTMLInputElement ? value : ariaValueNow) || ariaValueText
      ? undefined
      : "";
  }
  const isEditor = dom(element).isContentEditable && !dom(parentOf(element))?.isContentEditable;
  return isEditor && !dom(element).ariaValueText ? editorText(element, true) : undefined;
}

const mayHaveStates = oncePerStyle((element) =>
  dom(element)
    .getAttributeNames()
    .some((name) => /^(aria-|(placeholder|type|required|draggable)$)/.test(name)),
);

/** @param {Element} element */
export function statesOf(element) {
  /** @type {Fields} */
  const states = mayHaveStates(element) ? statesInAttributes(element) : {};
  if (dom(element).localName === "canvas") states.canvas = true;
  if (isPartlyDrawn(element)) states.partial = true;
  if (clickables.has(element) || impliedControl(element)) states.clickable = true;
  if (isTicked(element)) states.checked = true;
  return states;
}

/** @returns {Fields} */
function statesInAttributes(element) {
  const states = {};
  if (dom(element).matches(":placeholder-shown") && dom(element).placeholder.trim())
    states.placeholder = squash(dom(element).placeholder);
  for (const bound of ["min", "max"]) {
    if (
      (dom(element).getAttribute(`aria-value${bound}`) ??
        (dom(element).type === "number" && dom(element)[bound])) === "0"
    )
      states[bound] = "0";
  }
  const current = dom(element).getAttribute("aria-current");
  if (current && current !== "false") states.current = current === "true" || current;
  if (
    dom(element).localName === "input" &&
    /^(file|color|date|time|month|week)/.test(dom(element).type)
  ) {
    states.type = dom(element).type;
  }
  // The browser ignores it there, though a grid may have no other word for a cell's tick.
  if (dom(element).matches("[role=gridcell][aria-checked=true]")) states.checked = true;
  if (dom(element).getAttribute("aria-readonly") === "true") states.readonly = true;
  if (dom(element).matches("input:required,select:required")) states.required = true;
  if (dom(element).getAttribute("draggable") === "true") states.draggable = true;
  return states;
}
