// An SVG shape cannot hold text, so a diagram puts its label beside it, in one group.

import { holdsAtMost, lineage, squash } from "../../tab/js/dom.js";

const MOST_IN_A_GROUP = 60;

function liesUnder(shape, text) {
  const [box, label] = [shape.getBoundingClientRect(), text.getBoundingClientRect()];
  const [x, y] = [label.x + label.width / 2, label.y + label.height / 2];
  return x > box.left && x < box.right && y > box.top && y < box.bottom;
}

/**
 * The label that is drawn on a shape, or else the hint with the one label of the shape's group.
 * @param {Element} element
 * @param {string} hint
 */
export function withShapeLabel(element, hint) {
  if (!(element instanceof SVGGeometryElement) || element.querySelector("title")) return hint;
  for (const group of lineage(element).slice(1, 4)) {
    if (!(group instanceof SVGElement) || !holdsAtMost(group, MOST_IN_A_GROUP)) break;
    const texts = [...group.querySelectorAll("text")].filter(
      (text) => squash(text.textContent) && text.checkVisibility({ visibilityProperty: true }),
    );
    const words = (all) => squash(all.map((text) => text.textContent).join(" ")).slice(0, 40);
    const over = texts.filter((text) => liesUnder(element, text));
    if (over.length) return words(over);
    if (texts.length > 1 || !(group instanceof SVGGElement)) break;
    if (texts.length) return `${hint || "part"} of ${words(texts)}`;
  }
  return hint;
}
