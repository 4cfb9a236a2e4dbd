// What the browser's name for an element lacks or gives away: gaps between words, and secrets.

import {
  CONTROL_ROLES, childElementsOf, descendants, dom, isElement, isSwitchedOff, isText, labelsOf,
  referencedBy, take, withRoles,
} from "../../tab/js/dom.js";
import { isSecret } from "../../tab/js/secrets.js";
import { valueOf } from "./field_value.js";
import { wordsOf } from "./spacing.js";

const MOST_NAME_NODES = 1000;

const NAMED_BY_CONTENT =
  "a,button,summary,option,h1,h2,h3,h4,h5,h6,tr,td,th,dt," +
  withRoles(`${CONTROL_ROLES} heading row cell gridcell columnheader rowheader term tooltip`);
export const CAPTION_OF = { fieldset: "legend", table: "caption", figure: "figcaption" };

// The elements other than itself that an element is named after.
function labelSources(element) {
  const referenced = referencedBy(element, "aria-labelledby");
  const tag = dom(element).localName;
  if (referenced.length || !Object.hasOwn(CAPTION_OF, tag))
    return referenced.length ? referenced : labelsOf(element);
  return childElementsOf(element).filter((child) => dom(child).localName === CAPTION_OF[tag]);
}

/**
 * What the browser's name and description of an element lack, and what they must not show.
 * Undefined for most. Its own content is left unread if `isPlain`.
 * @param {Element} element
 * @param {boolean} [isPlain]
 */
export function wordingOf(element, isPlain = false) {
  const labels = labelSources(element);
  const notes = referencedBy(element, "aria-describedby");
  const own = !isPlain && dom(element).matches(NAMED_BY_CONTENT) ? [element] : [];
  if (!labels.length && !notes.length && !own.length) return undefined;
  const nodesIn = (sources, skip) =>
    sources.flatMap((one) => [one, ...take(descendants(one, skip), MOST_NAME_NODES)]);
  const isUnspoken = (one) => dom(one).ariaHidden === "true" || isSwitchedOff(one);
  const words = (sources) => wordsOf(nodesIn(sources, isUnspoken).filter(isText), true);
  const parts = nodesIn([...labels, ...notes, ...own]).filter(isElement);
  const quoted = parts.flatMap((part) => referencedBy(part, "aria-labelledby"));
  // A field is left out of its own label, unless it asks to be there.
  const fields = [...parts.filter((part) => part !== element), ...nodesIn(quoted)].filter(
    (node) => isElement(node) && (node !== element || labels.includes(element)) && isSecret(node),
  );
  const wording = {
    name: words(labels.length ? labels : own),
    description: words(notes),
    secrets: [...new Set(fields.map(valueOf).filter(Boolean))],
  };
  return Object.values(wording).some((list) => list.length) ? wording : undefined;
}
