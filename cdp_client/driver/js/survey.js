// One walk over a document for what its accessibility tree does not say.

const MAY_GET_A_REF = `${CONTROL},${CONTAINER},[role],[tabindex],img,svg,canvas,iframe,video,audio,search`;
const MODAL = "dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true]";
const DULL_WORDS =
  /^(fa[srlbd]?|bi|mdi|btn|button|icons?|ico|glyphicon|material|svg|img|image|solid|regular|outlined?|link|sm|md|lg|xs|xl|js|css|sc|lucide|feather|anticon|el|ui|pointer|cursor|flex|inline|block|clickable|png|gif|jpe?g|webp)$/i;

// What the last survey found to be clickable, though it is no control.
let clickables = new WeakSet();

// A guess at what a nameless control is for.
function hintOf(element) {
  const parts = [element, ...[...(shadowOf(element) ?? element).querySelectorAll("*")].slice(0, 8)];
  const read = (...names) => parts.flatMap((part) => names.map((name) => part.getAttribute(name)));
  const [title] = [...read("title", "data-tooltip"), element.querySelector("title")?.textContent].filter(Boolean);
  if (title) return squash(title).slice(0, 40);
  const files = [
    ...parts.filter((part) => part.matches("img,use,image,input")).map((part) => part.getAttribute("src") ?? part.getAttribute("href") ?? part.getAttribute("xlink:href")),
    getComputedStyle(element).backgroundImage.match(/^url\("(.*?)"/)?.[1],
  ].map((url) => (url && !url.startsWith("data:") ? url.split("?")[0].split(/[/#]/).pop() : null));
  const classes = read("class").flatMap((names) => names?.split(/\s+/) ?? []);
  const iconClasses = classes.filter((name) => /icon|^(fa|bi|mdi|lucide|ti|pi)-/i.test(name));
  const sources = [...read("data-icon", "icon"), ...iconClasses, ...files, ...read("data-testid", "name", "id")];
  for (const source of [...sources, classes.slice(0, 3).join(" ")]) {
    const words = (source ?? "").split(/[^\p{L}\p{N}]+/u);
    const telling = words.filter((word) => /^\p{L}{2,}$/u.test(word) && !DULL_WORDS.test(word));
    if (telling.length) return telling.slice(0, 3).join("-").slice(0, 40);
  }
  return "";
}

function factsOf(element, records) {
  const signature = signatureOf(element);
  const fact = { node: element, signature, records: records.around(element) };
  if (records.isLabelledBy(element)) fact.labelsRecord = true;
  if (isSecret(element)) fact.password = true;
  const isNameless = () => !/[\p{L}\p{N}]/u.test(roughName(element));
  if (!element.matches(CONTAINER) && isNameless()) fact.hint = hintOf(element);
  return fact;
}

// The browser copies an unrendered password field's value into names, in the clear.
function quotesPassword(element, attribute) {
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  const labels = ids.map((id) => element.getRootNode().getElementById(id));
  if (attribute === "aria-labelledby") labels.push(...(element.labels ?? []));
  const fields = labels.filter(Boolean).flatMap((label) => [label, ...label.querySelectorAll("input")]);
  return fields.some((field) => field !== element && field.type === "password" && field.value && !isShown(field));
}

function statesOf(element) {
  const states = {};
  if (element.matches(":placeholder-shown") && element.placeholder.trim()) states.placeholder = squash(element.placeholder);
  for (const bound of ["min", "max"]) {
    if ((element.getAttribute(`aria-value${bound}`) ?? (element.type === "number" && element[bound])) === "0") states[bound] = "0";
  }
  const current = element.getAttribute("aria-current");
  if (current && current !== "false") states.current = current === "true" || current;
  if (element.matches("input:is([type=file],[type=color],[type=date],[type=time],[type=month],[type=week],[type=datetime-local])")) {
    states.type = element.type;
  }
  if (element.getAttribute("aria-readonly") === "true") states.readonly = true;
  if (element.matches("input:required,select:required")) states.required = true;
  if (element.getAttribute("draggable") === "true") states.draggable = true;
  if (element.localName === "canvas") states.canvas = true;
  if (clickables.has(element)) states.clickable = true;
  return states;
}

function scrolls(element, style) {
  if (element === document.documentElement || element.matches("select,textarea,input")) return false;
  if (element === document.body && element.clientHeight >= innerHeight) return false;
  const may = (overflow) => overflow === "auto" || overflow === "scroll";
  return (
    (may(style.overflowY) && element.scrollHeight > element.clientHeight + 4) ||
    (may(style.overflowX) && element.scrollWidth > element.clientWidth + 4)
  );
}

function hasArea(element) {
  const box = element.getBoundingClientRect();
  return box.width > 1 && box.height > 1;
}

// Whether a person sees a control that is under aria-hidden, and could use it.
function isSeenThoughHidden(element, modals) {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  if (!hasArea(element) || closest(element, "[inert]")) return false;
  const hider = lineage(element).findLast((up) => up.getAttribute("aria-hidden") === "true");
  if (modals().some((modal) => !isWithin(modal, hider) && !isWithin(hider, modal))) return false;
  const box = element.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  if (x + scrollX < 0 || y + scrollY < 0 || x > document.documentElement.scrollWidth) return false;
  for (const up of lineage(element).slice(1, -2)) {
    const { overflowX, overflowY } = getComputedStyle(up);
    const clip = up.getBoundingClientRect();
    if (/hidden|clip/.test(overflowX) && (x < clip.left || x > clip.right)) return false;
    if (/hidden|clip/.test(overflowY) && (y < clip.top || y > clip.bottom)) return false;
  }
  const hit = elementAt(x, y);
  if (hit) return isWithin(hit, hider);
  // Off screen, it is behind whatever fixed layer fills the screen.
  const centre = elementAt(innerWidth / 2, innerHeight / 2);
  const isLayer = (up) => getComputedStyle(up).position === "fixed" && !isWithin(element, up);
  return getComputedStyle(element).position !== "fixed" && !lineage(centre).some(isLayer);
}

// A listener on a container usually serves what is inside it, and is no target itself.
function isTarget(element, { pointer }, holders) {
  if (!hasArea(element)) return false;
  const box = element.getBoundingClientRect();
  const isLarge = box.width * box.height > (innerWidth * innerHeight) / 3;
  if (!holders.has(element)) return pointer || !isLarge || textOf(element, 200).length <= 200;
  const ownText = textOf(element, 1, (inner) => inner.matches(`${CONTROL},label`) || clickables.has(inner));
  return pointer ? !!ownText : !isLarge && !!ownText && isMarkedRecord(element);
}

api.survey = (listenedIds) => {
  const listened = new Set(listenedIds.map(nodeWithId));
  const records = new Records();
  const found = new Map();
  const note = (element) => found.get(element) ?? found.set(element, { states: {} }).get(element);
  const candidates = [];
  const holders = new Set(); // Elements with a control somewhere inside.
  const hold = (element) => {
    for (let up = parentOf(element); up && !holders.has(up); up = parentOf(up)) holders.add(up);
  };

  const top = document.documentElement;
  const stack = top ? [[top, {}]] : [];
  while (stack.length) {
    const [element, outer] = stack.pop();
    if (UNRENDERED.test(element.localName)) continue;
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === "none" && element.localName !== "area") continue;
    const isControl = element.matches(CONTROL);
    const here = {
      pointer: style.cursor === "pointer",
      inControl: outer.inControl || (isControl && !element.matches("[role=listbox],[role=treeitem]")) || !!(element.localName === "label" && element.control?.checkVisibility()),
      hidden: outer.hidden || element.getAttribute("aria-hidden") === "true",
    };
    const isInline = display === "inline" || display === "contents";
    if (isControl || element.matches(MAY_GET_A_REF) || element.localName.includes("-")) {
      Object.assign(note(element), { tracked: true, isControl, hidden: here.hidden && !outer.inControl });
      if (isControl && !here.hidden) hold(element);
    }
    const ownPointer = here.pointer && !outer.pointer;
    const isPage = element === top || element === document.body;
    if ((ownPointer || listened.has(element)) && !here.inControl && !isPage) {
      candidates.push([element, { pointer: ownPointer, hidden: here.hidden }]);
    } else if (here.pointer && outer.delegates && !here.inControl && areAlikeLeaves(element)) {
      candidates.push([element, { pointer: true, hidden: here.hidden }]);
    }
    here.delegates = ownPointer && element.matches("ul,ol,nav,menu,tbody");
    if (element.hasAttribute("aria-current") || element.getAttribute("draggable") === "true") {
      note(element).tracked = true;
    }
    if (style.textDecorationLine.includes("line-through")) note(element).states.struck = true;
    const quoting = [quotesPassword(element, "aria-labelledby") && "name", quotesPassword(element, "aria-describedby") && "description"];
    if (quoting.some(Boolean)) note(element).quoting = quoting.filter(Boolean).join(" ");
    if (!isInline && element.matches("code,em,strong,mark,sub,sup,time,ins,abbr,dfn")) note(element);
    if (!isInline && element.matches("[role=none],[role=presentation]")) {
      // The tree omits such a block, so the text at its two edges is marked instead.
      for (const edge of [element.firstChild, element.nextSibling]) {
        const text = edge instanceof Text && edge.data.trim() ? edge : edge && firstTextIn(edge instanceof Text ? edge.nextSibling : edge);
        if (text) note(text);
      }
    }
    if (isInline) {
      // Plain inline elements are not in the accessibility tree at all.
      const plain = element.attributes.length === +element.hasAttribute("class") + +element.hasAttribute("style");
      if (found.has(element) || !plain || display === "contents" || listened.has(element) || element.localName === "label") {
        note(element).inline = true;
      }
    } else {
      if (scrolls(element, style)) Object.assign(note(element), { tracked: true }).states.scrollable = true;
      if (style.contentVisibility === "auto" && !here.hidden) note(element).lazy = true;
    }
    const children = childrenOf(element);
    for (let index = children.length; index--; ) {
      if (isElement(children[index])) stack.push([children[index], here]);
    }
  }

  clickables = new WeakSet();
  for (const [element, how] of candidates.reverse()) {
    if (!isShown(element) || !isTarget(element, how, holders)) continue;
    clickables.add(element);
    Object.assign(note(element), { tracked: true, isControl: true, hidden: how.hidden });
    hold(element);
  }
  return { facts: finishFacts(found, records), records, loading: document.readyState === "loading" };
};

const firstTextIn = (node) => node && document.createTreeWalker(node, NodeFilter.SHOW_TEXT).nextNode();

const areAlikeLeaves = (element) =>
  [element.previousElementSibling, element.nextElementSibling].some((sibling) => sibling?.localName === element.localName);

function finishFacts(found, records) {
  let openModals;
  const modals = () => (openModals ??= queryAll(document, MODAL).filter((modal) => isShown(modal) && hasArea(modal)));
  const kinds = new Map();
  const serial = (key) => kinds.get(key) ?? kinds.set(key, kinds.size + 1).size;
  const facts = [];
  for (const [element, { tracked, isControl, hidden, inline, lazy, states, quoting }] of found) {
    const fact = { node: element, inline, lazy };
    if (tracked) {
      Object.assign(fact, factsOf(element, records));
      Object.assign(states, statesOf(element));
      const family = familyOf(fact.labelsRecord ? records.list[fact.records[0]].element : element);
      fact.kin = serial(`${serial(family)} ${element.localName} ${firstClass(element)}`);
    }
    if (hidden && isControl && isSeenThoughHidden(element, modals)) states["aria-hidden"] = true;
    else if (Object.keys(states).length && closest(element, "[aria-hidden=true]")) continue;
    if (Object.keys(states).length) {
      if (isShown(element) && !isInert(element) && (!states.canvas || hasArea(element))) fact.states = states;
    }
    if (quoting) fact.states = { ...fact.states, "quotes-password": quoting };
    facts.push(fact);
  }
  return facts;
}

// The nearest ancestor that holds more than this element's own wrappers.
function familyOf(element) {
  let parent = parentOf(element);
  while (parent?.childElementCount === 1 && parentOf(parent) && !isMarkedRecordWithText(parent, element)) {
    parent = parentOf(parent);
  }
  return parent;
}

const isMarkedRecordWithText = (parent, element) =>
  isMarkedRecord(parent) && squash(parent.textContent) !== squash(element.textContent);

function isInert(element) {
  if (closest(element, "[inert]")) return true;
  const modal = [...document.querySelectorAll("dialog:modal")];
  return modal.length > 0 && !closest(element, "dialog:modal");
}
