// What tells an element from its twins: the sources of its name, and the records around it.

const MARKED_RECORD = `li,tr,article,${withRoles("row listitem article")}`;
const CARD_CLASS = /(^|[-_\s])(card|tile)(-root)?(\s|$)/i;
const NEVER_A_RECORD = /^(html|body|main|td|th|tbody|thead|tfoot|ul|ol|dl|slot|svg|select)$/;
// Text that changes by itself, or says what can be done rather than what it is done to.
const NOT_A_LABEL = `button,select,textarea,${EDITABLE},[aria-live],${withRoles("button alert status timer")}`;
const ACTION_WORD = /^(edit|delete|remove|view|open|select|details|more)$/i;
const CONTAINER = `main,nav,aside,header,footer,form,section,dialog,table,article,figure,tr,select,textarea,${EDITABLE},${withRoles(
  "main navigation region form dialog alertdialog table grid row listbox combobox textbox menu " +
    "menubar tablist tabpanel toolbar tree group radiogroup alert status log application",
)}`;
const MOST_CELLS = 6;
const MOST_RECORDS = 4;

// One of a run stays a record after its siblings have gone.
const inferredRecords = new WeakSet();

const isMarkedRecord = (element) =>
  element.matches(MARKED_RECORD) || CARD_CLASS.test(element.getAttribute("class") ?? "");

function shapeOf(element) {
  const tags = [];
  const inside = shadowOf(element) ?? element;
  for (let child = inside.firstElementChild; child && tags.length < 4; child = child.nextElementSibling) {
    tags.push(child.localName);
  }
  return tags;
}

function areAlike(one, other) {
  if (other?.localName !== one.localName) return false;
  const [mine, theirs] = [shapeOf(one), shapeOf(other)];
  if (!mine.length || !theirs.length) return false;
  const sameClass = firstClass(one) && firstClass(one) === firstClass(other);
  return sameClass ? mine[0] === theirs[0] || mine.at(-1) === theirs.at(-1) : `${mine}` === `${theirs}`;
}

function isInferredRecord(element) {
  if (inferredRecords.has(element)) return true;
  if (NEVER_A_RECORD.test(element.localName)) return false;
  const [before, after] = [element.previousElementSibling, element.nextElementSibling];
  // Two away as well, for runs with separators.
  const near = [before, after, before?.previousElementSibling, after?.nextElementSibling];
  return near.some((sibling) => areAlike(element, sibling)) && !!inferredRecords.add(element);
}

// A record's first pieces of text, and the text node that the first one starts with.
function cellsOf(record) {
  const cells = [];
  let first = null;
  let holder = null; // The element whose text the open cell is.
  let budget = 400;
  const skip = (element) => {
    const skipped = element.matches(NOT_A_LABEL) || isSwitchedOff(element);
    if (skipped || !/^(inline|contents)$/.test(getComputedStyle(element).display)) holder = null;
    if (element.localName === "br") holder = null;
    return skipped;
  };
  let picture = "";
  for (const node of descendants(record, skip)) {
    if (!budget--) break;
    if (node.localName === "img") picture ||= squash(node.alt);
    if (!isText(node)) continue;
    const parent = parentOf(node);
    if (ACTION_WORD.test(node.data.trim()) && closest(parent, "a")) continue;
    if (holder && isWithin(parent, holder)) cells[cells.length - 1] += node.data;
    else if (/[\p{L}\p{N}]/u.test(node.data)) {
      if (cells.length === MOST_CELLS) break;
      cells.push(node.data);
      holder = parent;
      first ??= node;
    }
  }
  const texts = cells.map((cell) => squash(cell).slice(0, 120));
  return { cells: texts.length || !picture ? texts : [picture], first };
}

// Finds records, reading each only once however many elements ask.
class Records {
  list = [];
  #chains = new Map();

  // Indexes into `list`, innermost first.
  around(element) {
    const unread = [];
    let up = element;
    for (; up && !this.#chains.has(up); up = parentOf(up)) unread.push(up);
    let chain = this.#chains.get(up) ?? [];
    for (const next of unread.reverse()) {
      const explicit = isMarkedRecord(next);
      const { cells, first } = explicit || isInferredRecord(next) ? cellsOf(next) : {};
      if (cells?.length) {
        const index = this.list.push({ cells, explicit, first, element: next }) - 1;
        chain = [index, ...chain.slice(0, MOST_RECORDS - 1)];
      }
      this.#chains.set(next, chain);
    }
    return chain;
  }

  isLabelledBy(element) {
    const record = this.list[this.around(element)[0]];
    return !!record?.first && record.element !== element && isWithin(record.first, element);
  }

  toJSON() {
    return this.list.map(({ cells, explicit }) => ({ cells, explicit }));
  }
}

const ownLabelText = (label) => textOf(label, 300, (inner) => inner.matches("select,textarea") || (isSwitchedOff(inner) && !isSwitchedOff(label)));

// Close to the name that the browser computes, for elements that it computes none for.
function roughName(element) {
  const isButtonInput = element.matches("input:is([type=button],[type=submit],[type=reset])");
  return squash(
    referencedBy(element, "aria-labelledby").map(ownLabelText).join(" ") ||
      element.getAttribute("aria-label") ||
      labelsOf(element).map(ownLabelText).join(" ") ||
      element.getAttribute("alt") ||
      (isButtonInput ? element.value : element.matches(CONTAINER) ? "" : textOf(element, 300)) ||
      element.getAttribute("title") ||
      element.getAttribute("placeholder"),
  );
}

const signatureOf = (element) =>
  `${element.getAttribute("role") ?? ""}|${roughName(element) || hintOf(element)}`;

// Everything needed to check a ref without taking a snapshot.
api.identify = (element) => {
  if (!element.isConnected || element.ownerDocument !== document) return null;
  const records = new Records();
  const fact = { ...factsOf(element, records), states: statesOf(element) };
  return { facts: [fact], records };
};
