// The options of native selects and of ARIA comboboxes, listboxes, menus and radio groups.

const OPTION = `option,input[type=radio],${withRoles("option radio menuitem menuitemradio menuitemcheckbox tab treeitem")}`;
const OPTION_LIST = withRoles("listbox menu tree");

// The lists that were showing before a combobox was opened, and so are not its own.
let bystanders = new Set();
let focusedBefore = null;

const shownLists = () => queryAll(document, OPTION_LIST).filter(isVisible);
const comboboxOf = (element) => closest(element, "[role=combobox]") ?? element;
const isOptionList = (element) =>
  element.matches(`select,${OPTION_LIST},${withRoles("radiogroup tablist")}`);

// A component may keep its role in its internals, where only its tag gives it away.
const isOption = (node) =>
  isElement(node) && (node.matches(OPTION) || /-option$/.test(node.localName));

function listsOf(element) {
  if (isOptionList(element)) return [element];
  const box = comboboxOf(element);
  const ids = [element, box].flatMap((owner) =>
    ["aria-controls", "aria-owns"].flatMap((name) => referencedBy(owner, name)),
  );
  const named = [...new Set([...ids, ...(box.ariaControlsElements ?? [])])];
  if (named.length) return named;
  const holder = box.getRootNode().host ?? box;
  if (take(descendants(holder), 500).some(isOption)) return [holder];
  return shownLists().filter((list) => !bystanders.has(list));
}

function describeOption(node) {
  const isNative = node.localName === "option";
  const flagged = ["aria-selected", "aria-checked"].some(
    (name) => node.getAttribute(name) === "true",
  );
  return {
    node,
    label: isNative
      ? squash(node.label)
      : squash(node.ariaLabel ?? node.innerText) || roughName(node),
    value: isNative ? node.value : (node.getAttribute("data-value") ?? node.getAttribute("value")),
    heading: isNative ? "" : squash(node.innerText?.trim().split("\n")[0]),
    selected: node.selected === true || node.checked === true || flagged,
    disabled: isDisabled(node) || (isNative && isSwitchedOff(node) && !node.selected),
  };
}

api.options = (element) => {
  if (element.localName === "select") return [...element.options].map(describeOption);
  const all = listsOf(element).flatMap((list) => [...descendants(list)].filter(isOption));
  const outermost = all.filter(
    (node) => node.matches("[role=treeitem]") || !lineage(node).slice(1, 4).some(isOption),
  );
  return [...new Set(outermost)].filter((node) => isVisible(surfaceOf(node))).map(describeOption);
};

api.isOpen = (element) => {
  const expanded = comboboxOf(element).ariaExpanded ?? element.ariaExpanded;
  if (isOptionList(element) || expanded === "true") return true;
  bystanders = new Set(shownLists());
  focusedBefore = focusedElement();
  return expanded === null && api.options(element).length > 0;
};

api.takesSeveral = (element) =>
  listsOf(element).some((list) =>
    [list, ...list.querySelectorAll(OPTION_LIST)].some((one) => one.ariaMultiSelectable === "true"),
  );

// The search field that an open popup gave the focus to.
api.searchField = (element) => {
  const active = focusedElement();
  const isNew = active && active !== element && active !== focusedBefore;
  return isNew && kindOf(active) === "text" && !active.readOnly ? active : null;
};

api.isList = isOptionList;
api.selectOf = (option) => option.closest("select");

api.choose = (select, chosen) => {
  const before = [...select.selectedOptions];
  if (before.length === chosen.length && before.every((option) => chosen.includes(option))) return;
  if (select.multiple)
    for (const option of select.options) option.selected = chosen.includes(option);
  else select.selectedIndex = chosen[0]?.index ?? -1;
  announceChange(select);
};

// A long list may hold only the rows in view. False at its end.
api.scrollOptions = async (element, toStart) => {
  const options = api.options(element);
  const [first] = options;
  const scroller = lineage(first?.node)
    .slice(0, -2)
    .find((up) => scrolls(up, getComputedStyle(up)));
  if (!scroller) return false;
  const before = scroller.scrollTop;
  // Skip the rows that are drawn already.
  const drawn =
    options.at(-1).node.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  scroller.scrollTo({
    top: toStart ? 0 : before + Math.max(drawn, scroller.clientHeight * 0.9),
    behavior: "instant",
  });
  await nextFrame();
  await nextFrame();
  return toStart || scroller.scrollTop !== before;
};

// What a closed combobox shows as its choice: its value, or text in the box drawn around it.
api.shownChoice = (element) => {
  const isList = (inner) =>
    inner.matches(`${OPTION_LIST},[aria-live],[role=log],label`) ||
    isOption(inner) ||
    !isRendered(inner);
  const isOtherField = (node) =>
    isElement(node) &&
    node !== element &&
    !isWithin(element, node) &&
    node.matches(INNER_FIELD) &&
    !node.matches(OPTION_LIST) &&
    hasArea(node);
  let box = element;
  if (element.matches("input") && !element.value) {
    for (const up of lineage(element).slice(1, 5)) {
      if (up === document.body || take(descendants(up), 300).some(isOtherField)) break;
      box = up;
    }
  }
  const parts = [""];
  for (const node of [box, ...take(descendants(box, isList), 300)]) {
    if (isText(node) && node.previousSibling && isText(node.previousSibling))
      parts.push(parts.pop() + node.data);
    else if (isText(node)) parts.push(node.data);
    else if (node.localName === "input" && node.type !== "password") parts.push(node.value);
  }
  return [...new Set(parts.map(squash))]
    .filter((part) => /[\p{L}\p{N}]/u.test(part) || parts.length < 3)
    .filter(Boolean);
};

// What a person presses to open it, when the input itself is a sliver or cannot be seen.
api.opener = (element) =>
  lineage(element).find((up) => {
    const { opacity, pointerEvents } = getComputedStyle(up);
    return up.getBoundingClientRect().width > 8 && opacity !== "0" && pointerEvents !== "none";
  }) ?? element;
