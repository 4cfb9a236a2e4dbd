// What changes the tree far from where it is. The walk follows the plain cases, and gives way to
// the browser's tree in the others.

import { childrenOf, dom, isElement, lineage, referencedBy } from "../../tab/js/dom.js";
import { styleOf } from "../../tab/js/once_per_walk.js";
import { everyMatch, modalElements } from "../../tab/js/shadow_roots.js";

/** The walk has met something that it cannot follow. */
export class CannotVouch extends Error {}

/** All else is inert. Of several, no script can tell which is on top. */
export function onlyModal() {
  const [modal, other] = modalElements();
  if (!modal) return null;
  const mayHide = (up) =>
    dom(up).matches("[inert],[aria-hidden]") || styleOf(up).getPropertyValue("interactivity") === "inert";
  const isPlain = modal instanceof HTMLDialogElement && modal.checkVisibility();
  if (other || !isPlain || lineage(modal).some(mayHide)) throw new CannotVouch();
  return modal;
}

/**
 * For each element that `aria-owns` moves, its owner.
 * @returns {Map<Element, Element>}
 */
export function ownersOfMoved() {
  const owners = new Map();
  for (const owner of everyMatch("[aria-owns]")) {
    const isShown = dom(owner).checkVisibility() || styleOf(owner).display === "contents";
    for (const owned of dom(owner).ariaOwnsElements ?? referencedBy(owner, "aria-owns")) {
      if (!isShown || !dom(owned).checkVisibility()) continue;
      // Whether a field can own anything depends on the browser's version.
      if (owners.has(owned) || dom(owner).matches("input,textarea")) throw new CannotVouch();
      owners.set(owned, owner);
    }
  }
  return owners;
}

/**
 * Under `content-visibility: auto`. False too if no child can tell.
 * @param {Element} element
 */
export const showsItsContent = (element) =>
  childrenOf(element).some(
    (child) => isElement(child) && dom(child).checkVisibility({ contentVisibilityAuto: true }),
  );
