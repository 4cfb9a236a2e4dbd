// One step of a locator, within one document.

// The elements that may have a role without saying so. The browser has the last word.
const TAGS_FOR_ROLE = {
  button: "button,input,summary,select", checkbox: "input", radio: "input", switch: "input",
  textbox: "input,textarea", searchbox: "input", spinbutton: "input", slider: "input",
  combobox: "select,input", listbox: "select,datalist", option: "option", link: "a,area,[role^=doc-]",
  heading: "h1,h2,h3,h4,h5,h6", img: "img,svg,input", row: "tr", cell: "td,th", gridcell: "td,th",
  columnheader: "th,td", rowheader: "th,td", table: "table", list: "ul,ol,menu,dl", listitem: "li",
  navigation: "nav", main: "main", banner: "header", contentinfo: "footer", complementary: "aside",
  form: "form", region: "section", article: "article", dialog: "dialog", paragraph: "p",
  status: "output", tab: "x", tablist: "x", tabpanel: "x", alert: "x", alertdialog: "x", menu: "x",
  menuitem: "x", tree: "x", treeitem: "li", grid: "x", toolbar: "x", tooltip: "[popover]",
};
const NAMED_FROM_ELSEWHERE = "[aria-labelledby],[aria-owns],[aria-label],[title],[alt],svg,slot,input,select,textarea,q";

function wordTest({ source, flags, exact }) {
  if (flags !== null) {
    const pattern = new RegExp(source, flags);
    return (text) => pattern.test(squash(text));
  }
  const tidy = (text) => squash(text.replace(/[\u200b\u00ad]/g, ""));
  const wanted = tidy(source);
  return exact ? (text) => tidy(text) === wanted : (text) => tidy(text).toLowerCase().includes(wanted.toLowerCase());
}

// Remembers each element's text, as every ancestor asks for it again.
function textReader() {
  const known = new Map();
  const isButton = (node) => node.matches("input:is([type=button],[type=submit],[type=reset])");
  return (root) => {
    if (!known.has(root)) {
      const elements = [root, ...descendants(root, (element) => known.has(element))].filter(isElement);
      for (const element of elements.reverse()) {
        const parts = childrenOf(element).map((child) => (isText(child) ? child.data : (known.get(child) ?? "")));
        known.set(element, isButton(element) ? element.value : element.localName === "br" ? " " : parts.join(""));
      }
    }
    return known.get(root);
  };
}

// False only where the name can come from nowhere but the element's text, and that lacks it.
function mayBeCalled(element, name) {
  const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, "").toUpperCase();
  if (letters(element.textContent).includes(letters(name))) return true;
  if (!element.matches("a,button") || labelsOf(element).length) return true;
  const hasGenerated = (inner) => ["::before", "::after"].some((side) => getComputedStyle(inner, side).content !== "none");
  return [element, ...element.querySelectorAll("*")].some(
    (inner) =>
      inner.matches(`${NAMED_FROM_ELSEWHERE},[aria-hidden]`) || inner.localName.includes("-") || shadowOf(inner) ||
      (inner !== element && !isShown(inner)) || hasGenerated(inner),
  );
}

// Splits where `separators` occur outside brackets and quotes, keeping them.
function splitCss(selector, separators) {
  const parts = [""];
  let depth = 0;
  for (const [token] of selector.matchAll(/\\[0-9a-f]{1,6}\s?|\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\s*[>+~,]\s*|\s+|./gis)) {
    depth += /^[([]$/.test(token) - /^[)\]]$/.test(token);
    const symbol = token.trim() || " ";
    if (!depth && symbol.length === 1 && separators.includes(symbol)) parts.push(symbol, "");
    else parts[parts.length - 1] += token;
  }
  return parts;
}

// CSS whose descendant and child combinators cross shadow boundaries.
function cssTest(selector, scope) {
  const alternatives = splitCss(selector.trim(), ",").filter((part) => part !== ",").map((one) => splitCss(one, " >"));
  for (const parts of alternatives) {
    if (!parts[0] && parts.length > 1) parts[0] = ":scope";
    document.createDocumentFragment().querySelector(parts.join(" "));
  }
  const up = (node) => (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement);
  const fits = (element, parts, at) => {
    if (parts[at] === ":scope") return element === (scope === document ? document.documentElement : scope);
    if (element === scope || !element.matches(parts[at])) return false;
    if (at === 0) return true;
    for (let outer = up(element); outer; outer = up(outer)) {
      if (fits(outer, parts, at - 2)) return true;
      if (parts[at - 1] === ">" || outer === scope) break;
    }
    return false;
  };
  return (element) => alternatives.some((parts) => fits(element, parts, parts.length - 1));
}

function elementTest({ kind, query, words, role, name }, scope) {
  if (kind === "css") return cssTest(query, scope);
  if (kind === "role") {
    const tags = Object.hasOwn(TAGS_FOR_ROLE, role) ? TAGS_FOR_ROLE[role] : "*";
    const selector = `${tags},[role~="${CSS.escape(role)}" i]${role === "img" ? ",[role=image],[role^=graphics]" : ""}`;
    return (element) => (element.matches(selector) || element.localName.includes("-")) && (!name || mayBeCalled(element, name));
  }
  const test = wordTest(words);
  if (kind === "label") {
    return (element) => {
      const byId = referencedBy(element, "aria-labelledby").map(ownLabelText);
      const aria = element.getAttribute("aria-label");
      return (byId.length ? [...byId, byId.join(" ")] : [...(aria ? [aria] : []), ...labelsOf(element).map(ownLabelText)]).some(test);
    };
  }
  if (kind === "text") {
    const read = textReader();
    const has = (element) => isElement(element) && !UNRENDERED.test(element.localName) && test(read(element));
    // Text is found on the smallest element that holds it all, and a slot is not one.
    const holds = (child) => has(child) && (!(child instanceof HTMLSlotElement) || childrenOf(child).some(holds));
    return (element) => !(element instanceof HTMLSlotElement) && !element.closest("head") && has(element) && !childrenOf(element).some(holds);
  }
  const attribute = kind === "testid" ? "data-testid" : kind;
  return (element) => element.hasAttribute(attribute) && test(element.getAttribute(attribute));
}

function* elementsIn(scope) {
  const stack = childrenOf(scope).reverse();
  while (stack.length) {
    const node = stack.pop();
    if (!isElement(node)) continue;
    yield node;
    const children = childrenOf(node);
    for (let index = children.length; index--; ) stack.push(children[index]);
  }
}

function xpathMatches(query, scope) {
  const path = scope !== document && query.startsWith("/") ? `.${query}` : query;
  const found = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index)).filter(isElement);
}

// Matches and the owners of frames to search next, in the order shown.
api.find = (scopes, step, ownerIds) => {
  const owners = new Set(ownerIds.map(nodeWithId));
  const found = new Map();
  try {
    for (const scope of scopes ?? [document]) {
      const listed = step.kind === "xpath" ? new Set(xpathMatches(step.query, scope)) : null;
      const test = listed ? (element) => listed.has(element) : elementTest(step, scope);
      const includesSelf = step.kind === "text" || step.query === ":scope";
      for (const node of [...(scope === document ? [] : [scope]), ...elementsIn(scope)]) {
        const matches = (node !== scope || includesSelf) && test(node);
        const isClosedOff = () => step.kind === "role" && closest(node, "[aria-hidden=true],[inert]");
        const frame = owners.has(node) && isShown(node) && !isClosedOff();
        if (matches || frame) found.set(node, { node, matches, frame });
      }
      for (const node of listed ?? []) found.set(node, { ...found.get(node), node, matches: true });
    }
  } catch (error) {
    if (error.name !== "SyntaxError" && step.kind !== "xpath") throw error;
    return { found: [], fault: error.message.replace(/^Failed to execute.*?: /, "") };
  }
  for (const item of found.values()) {
    if (step.kind === "role") Object.assign(item, roleExtras(item.node, step.role));
    else if (step.words) item.visible = isVisible(surfaceOf(item.node));
  }
  return { found: [...found.values()] };
};

function roleExtras(element, role) {
  const isSkipped = element.checkVisibility({ visibilityProperty: true }) && !element.checkVisibility({ contentVisibilityAuto: true });
  return {
    // The browser has no node for it while it is off screen.
    standIn: isSkipped && !closest(element, "[aria-hidden=true]") && !isInert(element) ? axNodeOf(element) : undefined,
    content: role === "row" ? childrenOf(element).filter(isElement).map((cell) => textOf(cell, 500)).join(" ") : undefined,
    disabled: isDisabled(element),
  };
}

api.haveText = (elements, words) => {
  const [read, test] = [textReader(), wordTest(words)];
  return elements.map((element) => test(read(element)) || test(element.innerText ?? ""));
};

api.areVisible = (elements) => elements.map((element) => element.isConnected && isVisible(element));
