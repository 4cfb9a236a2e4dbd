// Asks for closed shadow roots, which a script cannot reach and the browser hands over.

import { dom, shadowOf } from "../../tab/js/dom.js";
import { tell } from "./names.js";

const MAY_HOST = /-|^(article|aside|div|footer|header|main|nav|p|section|span)$/;
const askedAbout = new WeakSet();
let possibleHosts = [];

/** @param {Element} element */
export function wantShadowRoot(element) {
  if (shadowOf(element) || askedAbout.has(element) || !MAY_HOST.test(dom(element).localName))
    return;
  askedAbout.add(element);
  if (possibleHosts.push(element) === 1) tell("host");
}

export const hosts = () => possibleHosts.splice(0);
