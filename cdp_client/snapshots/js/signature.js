// What an element is called, cheaply enough to check before each action.

import {
  EDITABLE, dom, labelsOf, ownLabelText, referencedBy, squash, textOf, withRoles,
} from "../../tab/js/dom.js";
import { hasNoDisplay, oncePerStyle, oncePerWalk } from "../../tab/js/once_per_walk.js";
import { hintOf } from "./icon_hints.js";

export const CONTAINER =
  `main,nav,aside,header,footer,form,section,dialog,table,fieldset,article,figure,tr,select,textarea,` +
  `${EDITABLE},` +
  withRoles(
    "banner contentinfo complementary search " +
      "main navigation region form dialog alertdialog table grid row listbox combobox textbox menu " +
      "menubar tablist tabpanel toolbar tree group radiogroup alert status log application",
  );

const isContainerByStyle = oncePerStyle((element) =>
  dom(element).hasAttribute("role") ? null : dom(element).matches(CONTAINER),
);

/** @param {Element} element */
export const isContainer = (element) =>
  isContainerByStyle(element) ?? dom(element).matches(CONTAINER);

/** Close to the name that the browser computes, for elements that it computes none for. */
export const roughName = oncePerWalk((/** @type {Element} */ element) => {
  const isButtonInput =
    dom(element).localName === "input" && /^(button|submit|reset)$/.test(dom(element).type);
  return squash(
    referencedBy(element, "aria-labelledby").map(ownLabelText).join(" ") ||
      dom(element).getAttribute("aria-label") ||
      labelsOf(element).map(ownLabelText).join(" ") ||
      dom(element).getAttribute("alt") ||
      (isButtonInput
        ? dom(element).value
        : isContainer(element)
          ? ""
          : textOf(element, 300, hasNoDisplay)) ||
      dom(element).getAttribute("title") ||
      dom(element).getAttribute("placeholder"),
  );
});

/** @param {Element} element */
export const signatureOf = (element) =>
  `${dom(element).getAttribute("role") ?? ""}|${roughName(element) || hintOf(element)}`;
