// What kind of control an element is, and what it holds.

import { childrenOf, dom, isElement, isSwitchedOff, isText, textOf } from "../../tab/js/dom.js";
import { drawnFor } from "./drawn_text.js";
import { roughRole } from "./roles.js";
import { gapBefore } from "./spacing.js";

const PICKERS = /^(date|time|month|week|datetime-local|color|range)$/;
const NOT_TYPED_INTO = /^(button|submit|reset|image|hidden)$/;

/** @param {Element} element */
export function kindOf(element) {
  const role = roughRole(element);
  if (dom(element).localName === "select") return "select";
  if (dom(element).localName === "input") {
    if (dom(element).type === "file") return "file";
    if (/^(checkbox|radio)$/.test(dom(element).type)) return "toggle";
    if (PICKERS.test(dom(element).type)) return "picker";
    if (!NOT_TYPED_INTO.test(dom(element).type)) return "text";
  }
  if (dom(element).localName === "textarea") return "text";
  if (dom(element).isContentEditable || dom(element).editContext) return "rich";
  if (
    /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/.test(role) ||
    dom(element).hasAttribute("aria-pressed")
  )
    return "toggle";
  if (/^(slider|spinbutton|scrollbar)$/.test(role)) return "stepper";
  if (
    /^(combobox|listbox|radiogroup|menu|tablist)$/.test(role) ||
    dom(element).matches("[aria-haspopup=listbox],[aria-haspopup=menu],[aria-haspopup=true]")
  )
    return "chooser";
  if (dom(element).localName === "option" || role === "option") return "option";
  return "other";
}

/** @param {Element} element */
export function valueOf(element) {
  const drawn = drawnFor(element);
  if (drawn) return drawn.text;
  if (dom(element).matches("input,textarea,select")) return dom(element).value;
  if (dom(element).isContentEditable) return editorText(element);
  return dom(element).ariaValueNow ?? (kindOf(element) === "chooser" ? textOf(element) : null);
}

/**
 * An editor's text, a line for each block, without the placeholders and widgets kept inside it.
 * `asShown` keeps those, and the gaps that a person sees.
 * @param {Element} editor
 * @param {boolean} [asShown]
 */
export function editorText(editor, asShown = false) {
  const lines = [""];
  const endLine = () => lines.at(-1) && lines.push("");
  const read = (parent) => {
    const keepsSpaces = getComputedStyle(parent).whiteSpace.match(/pre|break-spaces/);
    for (const node of childrenOf(parent)) {
      if (isText(node)) {
        const text = keepsSpaces ? node.data : node.data.replace(/[ \t\r\n]+/g, " ");
        const added = keepsSpaces || lines.at(-1) ? text : text.replace(/^ /, "");
        const gap = asShown ? gapBefore(node) : "";
        for (const line of (lines.pop() + gap + added).split("\n")) lines.push(line);
      } else if (dom(node).localName === "br") lines.push("");
      else if (isElement(node) && !isSwitchedOff(node)) {
        if (!asShown && dom(node).contentEditable === "false") continue;
        const isBlock = !/^(inline|contents)/.test(getComputedStyle(node).display);
        if (isBlock) endLine();
        read(node);
        if (isBlock) endLine();
      }
    }
  };
  read(editor);
  return lines.join("\n").replace(/\n+$/, "").replaceAll("\u00a0", " ").replaceAll("\ufeff", "");
}
