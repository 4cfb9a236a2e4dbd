// Who has the focus, and which fields exist without it.

import { dom, isWithin } from "../../tab/js/dom.js";
import { focusedElement } from "../../tab/js/element_state.js";

// Fields known to exist without the focus. Any other may be an editor that closes when it loses it.
export const lastingFields = new WeakSet(document.querySelectorAll("[autofocus]"));

/** @param {Element} element */
export function noteFocusing(element) {
  if (!holdsFocus(element)) lastingFields.add(element);
}

/** @param {Element} element */
export const holdsFocus = (element) => {
  const active = focusedElement();
  const isHost =
    dom(element).isContentEditable && dom(active)?.isContentEditable && isWithin(element, active);
  return !!active && (isWithin(active, element) || isHost);
};
