// What a slider or spin button holds, in the words that it gives for its value.

import { closest, dom, squash } from "../../tab/js/dom.js";

/** @param {Element} element */
export const valueText = (element) => {
  const control = closest(element, "[role=spinbutton],[role=slider]") ?? element;
  const isInput = dom(element).localName === "input";
  return {
    stated: squash(dom(control).ariaValueText),
    shown: squash(isInput ? dom(element).value : dom(element).innerText),
    now: dom(control).ariaValueNow ?? (isInput ? dom(element).value : null),
  };
};
