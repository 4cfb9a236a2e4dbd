// Accessibility nodes made from the DOM, for what the browser leaves out of its own tree.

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

function roughRole(element) {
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

let outlined = 0;

function axNodeOf(element) {
  const role = roughRole(element);
  const properties = { url: dom(element).localName === "a" ? dom(element).href : null };
  for (const name of ["checked", "pressed", "expanded", "selected"]) {
    properties[name] = dom(element).getAttribute(`aria-${name}`);
  }
  const isInput = dom(element).localName === "input";
  if (isInput && /checkbox|radio/.test(dom(element).type))
    properties.checked = dom(element).checked;
  if (dom(element).localName === "option") properties.selected = dom(element).selected;
  if (dom(element).matches("details > summary"))
    properties.expanded = dom(dom(element).parentElement).open;
  if (role === "heading")
    properties.level = +(dom(element).ariaLevel ?? dom(element).localName[1]) || 2;
  if (dom(element).matches(CONTROL) && isDisabled(element)) properties.disabled = true;
  let value = null;
  if (isSecret(element)) value = dom(element).value && "•";
  else if (dom(element).localName === "select") value = dom(element).selectedOptions[0]?.label;
  else if (
    dom(element).matches("input,textarea") &&
    /box$|slider|spin/.test(role) &&
    role !== "checkbox"
  )
    value = dom(element).value;
  const isNamed =
    dom(element).matches(`${CONTROL},${CONTAINER},img,iframe,[aria-label]`) ||
    /heading|cell|header/.test(role);
  return {
    nodeId: `dom${++outlined}`,
    backendDOMNodeId: element,
    role: { value: role },
    name: { value: isNamed ? roughName(element) : "" },
    value: { value },
    properties: Object.entries(properties).flatMap(([name, value]) =>
      value === null ? [] : [{ name, value: { value } }],
    ),
    childIds: [],
  };
}

function outlineOf(root) {
  const nodes = [axNodeOf(root)];
  const made = new Map([[root, nodes[0]]]);
  const skip = (element) =>
    dom(element).getAttribute("aria-hidden") === "true" ||
    !(dom(element).matches("select :is(option,optgroup)") || isRendered(element));
  for (const node of descendants(root, skip)) {
    const parent = parentOf(node);
    let ax = made.get(parent);
    const style = getComputedStyle(isElement(node) ? node : parent);
    if (isText(node)) {
      const isFolded = dom(parent).matches("details:not([open]),textarea,iframe,canvas");
      if (style.visibility !== "visible" || isFolded) continue;
      const text = style.whiteSpace.startsWith("pre") ? node.data : node.data.replace(/\s+/g, " ");
      const name = { value: gapBefore(node) + text };
      ax = { nodeId: `dom${++outlined}`, role: { value: "StaticText" }, name };
    } else if (!isElement(node)) continue;
    else if (
      style.display !== "inline" ||
      dom(node).localName === "br" ||
      roughRole(node) !== "generic" ||
      clickables.has(node)
    ) {
      ax = { ...axNodeOf(node), ignored: style.visibility !== "visible" };
    }
    if (ax !== made.get(parent)) {
      ax.parentId = made.get(parent).nodeId;
      made.get(parent).childIds.push(ax.nodeId);
      nodes.push(ax);
    }
    made.set(node, ax);
  }
  return nodes;
}

function take(items, count) {
  const taken = [];
  for (const item of items) if (taken.push(item) >= count) break;
  return taken;
}

// Nearest first: earlier siblings and their last descendants, then those of each ancestor.
function* nodesBefore(element) {
  for (const up of lineage(element)) {
    for (let sibling = dom(up).previousSibling; sibling; sibling = dom(sibling).previousSibling) {
      if (isText(sibling) && !sibling.data.trim()) continue;
      for (let last = sibling; last; last = dom(last).lastChild) yield last;
    }
  }
}

const inDocumentOrder = (one, other) =>
  dom(one).compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;

// The browser compares siblings by walking along them, which a long list makes dear.
function sortedInDocumentOrder(elements) {
  const places = new Map();
  for (const parent of new Set(elements.map((element) => dom(element).parentElement))) {
    const siblings = parent ? childElementsOf(parent) : [];
    siblings.forEach((sibling, place) => places.set(sibling, place));
  }
  const areListed = (one, other) =>
    dom(one).parentElement === dom(other).parentElement && places.has(one) && places.has(other);
  return elements.sort((one, other) =>
    areListed(one, other) ? places.get(one) - places.get(other) : inDocumentOrder(one, other),
  );
}

const isLazy = (element) => getComputedStyle(element).contentVisibility === "auto";

api.place = (ids) => {
  const elements = ids.map(nodeWithId).filter((element) => dom(element)?.isConnected);
  const sections = new Set(elements.filter(isLazy));
  const isOutermost = (element) => !lineage(parentOf(element)).some((up) => sections.has(up));
  return sortedInDocumentOrder(elements.filter(isOutermost)).map((element) => {
    const whole = sections.has(element) || !!closest(element, "[aria-hidden=true]");
    return {
      nodes: whole && isShown(element) ? outlineOf(element) : [axNodeOf(element)],
      inside: take(descendants(element), 60),
      ancestors: lineage(element).slice(1),
      preceding: take(nodesBefore(element), 24),
    };
  });
};

api.outline = axNodeOf;
