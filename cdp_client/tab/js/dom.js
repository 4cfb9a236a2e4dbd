// The tree as it is rendered: through slots, and through open and closed shadow roots.

const closedRoots = new WeakMap();
// Their shadow roots are the browser's own, and touching those can crash it.
const BUILT_IN_HOSTS = /^(input|select|textarea|details|video|audio|option|optgroup|img|use)$/;
const UNRENDERED = /^(script|style|template|noscript|head|title|meta|link)$/;

const CONTROL_ROLES =
  "button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton " +
  "tab menuitem menuitemcheckbox menuitemradio treeitem";
const withRoles = (roles) => roles.replace(/\S+/g, "[role~=$&]").replaceAll(" ", ",");
const EDITABLE = "[contenteditable]:not([contenteditable=false])";
const CONTROL =
  `a[href],area[href],button,input,select,textarea,summary,option,${EDITABLE},` +
  withRoles(CONTROL_ROLES);

// A form's fields hide its members by their names: with <input name=id>, `form.id` is that input.
// So a node that may be a form is read as `dom(node).id`. Pass on and compare only the node itself.
const dom = (node) => (node instanceof HTMLFormElement ? new Proxy(node, WITHOUT_FIELDS) : node);
const WITHOUT_FIELDS = {
  get(form, name) {
    const member = Reflect.get(HTMLFormElement.prototype, name, form);
    return typeof member === "function" ? member.bind(form) : member;
  },
  set: (form, name, value) => Reflect.set(HTMLFormElement.prototype, name, value, form),
  has: (_, name) => name in HTMLFormElement.prototype,
};

const isElement = (node) => dom(node).nodeType === Node.ELEMENT_NODE;
const isCustom = (node) => !!dom(node).localName?.includes("-");
const isText = (node) => node.nodeType === Node.TEXT_NODE;
const squash = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const shadowOf = (node) => dom(node).shadowRoot ?? closedRoots.get(node) ?? null;
const firstClass = (element) => dom(element).classList[0] ?? "";

function noteClosedRoots(node) {
  for (
    let root = dom(node).getRootNode();
    root instanceof ShadowRoot;
    root = root.host.getRootNode()
  ) {
    if (!BUILT_IN_HOSTS.test(root.host.localName)) closedRoots.set(root.host, root);
  }
}

function childrenOf(node) {
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (assigned.length) return assigned;
  const children = [];
  let child = dom(shadowOf(node) ?? node).firstChild;
  for (; child; child = dom(child).nextSibling) children.push(child);
  return children;
}

function childElementsOf(node) {
  if (node instanceof HTMLSlotElement) return childrenOf(node).filter(isElement);
  const children = [];
  let child = dom(shadowOf(node) ?? node).firstElementChild;
  for (; child; child = dom(child).nextElementSibling) children.push(child);
  return children;
}

function parentOf(node) {
  const parent = dom(node).parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!parent || !isElement(parent)) return null;
  if (dom(node).assignedSlot) return dom(node).assignedSlot;
  const slots = closedRoots.get(parent)?.querySelectorAll("slot") ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

// The node, then each ancestor.
function lineage(node) {
  const line = [];
  for (; node; node = parentOf(node)) line.push(node);
  return line;
}

function markUpwards(marked, element) {
  for (let up = element; up && !marked.has(up); up = parentOf(up)) marked.add(up);
}

function withAncestors(elements) {
  const all = new Set();
  for (const element of elements) markUpwards(all, element);
  return all;
}

const closest = (node, selector) => lineage(node).find((up) => dom(up).matches?.(selector)) ?? null;

function isWithin(node, ancestor) {
  while (node && node !== ancestor) node = parentOf(node);
  return !!node;
}

// Descendants in document order, without entering the elements that `skip` picks.
function* descendants(root, skip = () => false) {
  const stack = childrenOf(root).reverse();
  while (stack.length) {
    const node = stack.pop();
    if (isElement(node) && (UNRENDERED.test(dom(node).localName) || skip(node))) continue;
    yield node;
    const children = childrenOf(node);
    for (let index = children.length; index--;) stack.push(children[index]);
  }
}

// A document or element, and every shadow root below it.
function rootsIn(scope) {
  const roots = [scope];
  if (shadowOf(scope)) roots.push(shadowOf(scope));
  for (const root of roots) {
    for (const element of dom(root).querySelectorAll("*")) {
      if (shadowOf(element)) roots.push(shadowOf(element));
    }
  }
  return roots;
}

const queryAll = (scope, selector) =>
  rootsIn(scope).flatMap((root) => [...dom(root).querySelectorAll(selector)]);

function isRendered(element) {
  if (dom(element).checkVisibility()) return true;
  const parent = parentOf(element);
  return getComputedStyle(element).display === "contents" && !!parent && isRendered(parent);
}

const isShown = (element) =>
  isRendered(element) && getComputedStyle(element).visibility === "visible";

// Unlike `isRendered`, this does not change while an ancestor is hidden for a moment.
const isSwitchedOff = (element) => getComputedStyle(element).display === "none";

function textOf(root, limit = Infinity, skip = isSwitchedOff) {
  let text = "";
  for (const node of descendants(root, skip)) {
    if (isText(node)) text += node.data;
    else if (dom(node).localName === "br") text += " ";
    else if (isElement(node))
      text += dom(node).getAttribute("aria-label") ?? dom(node).getAttribute("alt") ?? "";
    if (text.length > limit && (text = text.replace(/\s+/g, " ")).length > limit) break;
  }
  return squash(text);
}

function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)); hit = inner) {
    if (inner === hit || dom(inner).getRootNode() !== shadowOf(hit)) break;
  }
  return hit;
}

const referencedBy = (element, attribute) =>
  (dom(element).getAttribute(attribute) ?? "")
    .split(/\s+/)
    .map((id) => id && dom(element).getRootNode().getElementById?.(id))
    .filter(Boolean);

// `labels` searches the whole document for each field, so a walk over many reads an index instead.
let labelIndex = null;

function withLabelIndex(walk) {
  labelIndex = new Map();
  try {
    return walk();
  } finally {
    labelIndex = null;
  }
}

function labelsOf(element) {
  if (!("labels" in dom(element))) return [];
  if (!labelIndex) return [...(dom(element).labels ?? [])];
  const root = dom(element).getRootNode();
  if (!labelIndex.has(root)) {
    labelIndex.set(
      root,
      Map.groupBy(dom(root).querySelectorAll("label"), (label) => label.control),
    );
  }
  return labelIndex.get(root).get(element) ?? [];
}

// An element as an error names it: <div id="cover"> "We use cookies".
function sketch(element) {
  const attribute = ["id", "role", "class"].find((name) => dom(element).getAttribute(name));
  const detail = attribute
    ? ` ${attribute}="${dom(element).getAttribute(attribute).slice(0, 40)}"`
    : "";
  const isPage = element === document.body || element === document.documentElement;
  const text = isPage ? "" : textOf(element, 60).slice(0, 60);
  return `<${dom(element).localName}${detail}>${text && ` "${text}"`}`;
}
