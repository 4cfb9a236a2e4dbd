// A field as an action needs to know it: its kind, its value and whether it can take input.

import {
  CONTROL, EDITABLE, closest, descendants, dom, elementAt, isCustom, isElement, isRendered,
  isWithin, lineage, shadowOf, sketch, take, withRoles,
} from "../../tab/js/dom.js";
import { editorAround, isEditableCode, isTerminal } from "../../tab/js/editors.js";
import { isDisabled } from "../../tab/js/element_state.js";
import { isVisible, rectsOf, surfaceOf } from "../../tab/js/geometry.js";
import { isSecret } from "../../tab/js/secrets.js";
import { isPartlyDrawn } from "../../snapshots/js/drawn_text.js";
import { kindOf, valueOf } from "../../snapshots/js/field_value.js";
import { roughRole } from "../../snapshots/js/roles.js";
import { isTicked, takesTick } from "../../snapshots/js/ticks.js";
import { isTrap } from "../../snapshots/js/trap_fields.js";
import { isInert } from "../../snapshots/js/usable.js";
import { isInFullView } from "./hit_test.js";

export const INNER_FIELD = `input:not([type=hidden],[aria-hidden=true]),textarea,select,${EDITABLE},${withRoles("slider switch checkbox radio combobox listbox")}`;

// A label stands for its control, and a component or ARIA wrapper for the one field inside it.
function fieldOf(element) {
  const kind = kindOf(element);
  if (kind === "other" && !dom(element).matches(CONTROL)) {
    const control =
      dom(closest(element, "label"))?.control ??
      closest(element, withRoles("checkbox radio switch"));
    if (control) return control;
  }
  // The part of a combobox that shows its choice.
  const combobox =
    kind === "other" && roughRole(element) === "textbox" && closest(element, "[role=combobox]");
  if (combobox) return fieldOf(combobox);
  const isWrapper =
    shadowOf(element) ||
    isCustom(element) ||
    dom(element).matches(withRoles("textbox searchbox combobox spinbutton"));
  if (!isWrapper || !/other|chooser|stepper/.test(kind)) return element;
  const inner = take(descendants(element), 300).filter(
    (node) => isElement(node) && dom(node).matches(INNER_FIELD) && isRendered(node),
  );
  const typed = inner.filter((node) => /text|rich/.test(kindOf(node)));
  const fields = typed.length || kind !== "other" ? typed : inner;
  return fields.length === 1 ? fields[0] : element;
}

function checkedOf(element) {
  if (dom(element).localName === "input")
    return dom(element).indeterminate ? "mixed" : `${dom(element).checked}`;
  const stated = dom(element).ariaChecked ?? dom(element).ariaPressed;
  if (!stated && takesTick(element)) return `${isTicked(element)}`;
  return stated ?? dom(element).ariaSelected ?? "false";
}

// On the option that the keys are at, aria-selected may be no more than a highlight.
function statesItsChoice(item) {
  if (dom(item).hasAttribute("aria-checked")) return true;
  if (!dom(item).matches("[role=option][aria-selected]")) return false;
  const leader = `[aria-activedescendant="${CSS.escape(dom(item).id)}"]`;
  return !dom(item).id || !dom(item).getRootNode().querySelector(leader);
}

// An end of the control's range, as it or the spin button around it states it.
function statedLimit(node, end) {
  const control = closest(node, "[role=spinbutton]") ?? node;
  const stated = dom(control).getAttribute(`aria-value${end}`) || dom(node).getAttribute(end);
  // A field that shows 50% for 0.5 states its range in other units than it is given.
  const isScaled = /%/.test(valueOf(node)) && +dom(control).ariaValueMax <= 1;
  return stated && !isScaled && Number.isFinite(+stated) ? +stated : null;
}

function editorKind(node) {
  if (editorAround(node)) return isTerminal(node) ? "terminal" : "code";
  return isEditableCode(node) ? "code" : null;
}

/** @param {Element} node */
export function describeField(node) {
  const kind = kindOf(node);
  const box = dom(node).getBoundingClientRect();
  return {
    node,
    kind,
    type: dom(node).localName === "input" ? dom(node).type : dom(node).localName,
    role: roughRole(node),
    connected: dom(node).isConnected,
    visible: isVisible(surfaceOf(node)),
    disabled: isDisabled(node),
    readonly:
      (kind !== "toggle" && dom(node).matches("input[readonly],textarea[readonly]")) ||
      dom(node).ariaReadOnly === "true",
    secret: isSecret(node),
    value: valueOf(node),
    editor: editorKind(node),
    isPartial: isPartlyDrawn(node),
    hasFocus: dom(node).matches(":focus"),
    checked: checkedOf(node),
    checkable: kind === "toggle" || statesItsChoice(node) || takesTick(node),
    maxLength:
      kind === "text" && dom(node).type !== "number" && dom(node).maxLength >= 0
        ? dom(node).maxLength
        : null,
    selection:
      kind === "text" && dom(node).selectionStart !== null
        ? [dom(node).selectionStart, dom(node).selectionEnd]
        : null,
    multiple: dom(node).multiple === true || dom(node).ariaMultiSelectable === "true",
    takesFolder: dom(node).webkitdirectory === true,
    hasPopup:
      !dom(node).list &&
      !!(
        closest(node, "[role=combobox]") ||
        dom(node).matches(
          "[aria-haspopup=listbox],[aria-autocomplete=list],[aria-autocomplete=both]",
        )
      ),
    min: statedLimit(node, "min"),
    max: statedLimit(node, "max"),
    vertical: dom(node).ariaOrientation === "vertical" || box.height > 3 * box.width,
    files:
      dom(node).localName === "input" ? [...(dom(node).files ?? [])].map((file) => file.name) : [],
  };
}

/** @param {Element} element */
export const fieldState = (element) => {
  const field = describeField(fieldOf(element));
  field.isTrap = isTrap(field.node);
  field.isClear = field.visible && isInFullView(editorAround(field.node) ?? field.node) && !layerOver(field.node);
  return field;
};

/**
 * A backdrop or a dialog that leaves no part of the element within a person's reach.
 * @param {Element} element
 */
export const layerOver = (element) => {
  const editor = editorAround(element);
  const box = rectsOf(editor ?? element)[0] ?? dom(element).getBoundingClientRect();
  const layers = [0.5, 0.1, 0.9].map((at) => {
    const hit = elementAt(box.x + box.width * at, box.y + box.height * at);
    return lineage(hit).find((up) => {
      const { width, height } = dom(up).getBoundingClientRect();
      const isLarge = width * height > (innerWidth * innerHeight) / 2;
      return (
        !isWithin(element, up) &&
        !(editor && isWithin(up, editor)) &&
        /fixed|absolute/.test(getComputedStyle(up).position) &&
        (isLarge || dom(up).matches(":modal,[aria-modal=true]"))
      );
    });
  });
  return layers.every(Boolean)
    ? sketch(layers[0])
    : isInert(element)
      ? "a modal dialog, or is inert"
      : null;
};
