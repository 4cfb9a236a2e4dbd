// Whether closing the document could lose something that was entered in it.

import { dom, queryAll } from "../../tab/js/dom.js";

const NOT_TYPED = /^(hidden|button|submit|reset|image|checkbox|radio|range|color)$/;

/** @param {HTMLInputElement | HTMLSelectElement} field */
function differsFromMarkup(field) {
  if (field instanceof HTMLSelectElement) {
    const options = [...field.options];
    if (options.some((option) => option.defaultSelected) || field.multiple || field.size > 1)
      return options.some((option) => option.selected !== option.defaultSelected);
    return field.selectedIndex > options.findIndex((option) => !option.disabled);
  }
  if (/^(checkbox|radio)$/.test(field.type)) return field.checked !== field.defaultChecked;
  return !NOT_TYPED.test(field.type) && field.value !== field.defaultValue;
}

/** @param {Element} element */
function holdsText(element) {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)
    return !NOT_TYPED.test(element.type) && !element.readOnly && !!element.value;
  const { isContentEditable, editContext } = dom(element);
  return (isContentEditable || !!editContext) && !!dom(element).textContent.trim();
}

export const hasEdits = () => {
  if (queryAll(document, "input,textarea,select").some(differsFromMarkup)) return true;
  // An editor has no default to compare with, and frameworks keep a field's equal to its value.
  const wasUsed = navigator.userActivation.hasBeenActive || document.queryCommandEnabled("undo");
  return wasUsed && queryAll(document, "*").some(holdsText);
};
