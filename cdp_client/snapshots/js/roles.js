// An element's role, without asking the browser.

import { CONTROL, CONTROL_ROLES, dom, squash } from "../../tab/js/dom.js";

const ROLE_OF_TAG = {
  article: "article",
  aside: "complementary",
  blockquote: "blockquote",
  button: "button",
  canvas: "canvas",
  code: "code",
  dd: "definition",
  del: "deletion",
  details: "group",
  dl: "list",
  meter: "meter",
  output: "status",
  search: "search",
  dialog: "dialog",
  dt: "term",
  fieldset: "group",
  figure: "figure",
  form: "form",
  hr: "separator",
  iframe: "iframe",
  img: "img",
  li: "listitem",
  main: "main",
  nav: "navigation",
  ol: "list",
  option: "option",
  p: "paragraph",
  progress: "progressbar",
  s: "deletion",
  section: "region",
  summary: "button",
  table: "table",
  td: "cell",
  textarea: "textbox",
  th: "columnheader",
  tr: "row",
  ul: "list",
};
const ROLE_OF_INPUT = {
  button: "button",
  checkbox: "checkbox",
  file: "button",
  image: "button",
  number: "spinbutton",
  radio: "radio",
  range: "slider",
  reset: "button",
  search: "searchbox",
  submit: "button",
};

const ARIA_ROLE = new RegExp(
  `^((doc|graphics)-[a-z]+|${`${CONTROL_ROLES} alert alertdialog application article banner cell
  blockquote caption code columnheader complementary contentinfo definition deletion dialog feed
  figure form grid gridcell group heading image img list listitem log main math menu menubar meter
  navigation none note paragraph presentation progressbar radiogroup region row rowgroup rowheader
  scrollbar search separator status table tablist tabpanel term timer toolbar tooltip tree
  treegrid`.replace(/\s+/g, "|")})$`,
);

/** @param {Element} element */
export function roughRole(element) {
  const tag = dom(element).localName;
  const explicit = squash(dom(element).getAttribute("role"))
    .toLowerCase()
    .split(" ")
    .find((word) => ARIA_ROLE.test(word));
  if (explicit && !(/none|presentation/.test(explicit) && dom(element).matches(CONTROL)))
    return explicit;
  if (tag === "input") return ROLE_OF_INPUT[dom(element).type] ?? "textbox";
  if (tag === "select")
    return dom(element).multiple || dom(element).size > 1 ? "listbox" : "combobox";
  if (tag === "a") return dom(element).hasAttribute("href") ? "link" : "generic";
  return /^h[1-6]$/.test(tag)
    ? "heading"
    : Object.hasOwn(ROLE_OF_TAG, tag)
      ? ROLE_OF_TAG[tag]
      : "generic";
}
