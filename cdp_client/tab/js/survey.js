// One walk over a document for what its accessibility tree does not say.

const MAY_GET_A_REF =
  `${CONTROL},${CONTAINER},` + "[role],[tabindex],img,svg,canvas,iframe,video,audio,search";
// Without attributes of note, no other tag can match that, and `matches` is slow on a long list.
const TAGS_OF_NOTE = new Set(MAY_GET_A_REF.match(/(?<=^|,)\w+/g));
const PHRASE_TAG = /^(code|em|strong|mark|sub|sup|time|ins|abbr|dfn)$/;

// What the last survey found to be clickable, though it is no control.
let clickables = new WeakSet();

function factsOf(element, records) {
  const signature = signatureOf(element);
  const fact = { node: element, signature, records: records.around(element) };
  fact.question = questionAround(element, records);
  if (records.isLabelledBy(element)) fact.labelsRecord = true;
  if (isSecret(element)) fact.password = true;
  else fact.value = shownValue(element);
  const isNameless = () =>
    !/[\p{L}\p{N}]/u.test(roughName(element)) || !!dom(element).querySelector("[aria-hidden=true]");
  if (!dom(element).matches(CONTAINER) && isNameless()) fact.hint = hintOf(element);
  return fact;
}

// What an element shows as its value, where the browser reports something else: 0 for an empty
// spin button, and two line breaks for each of an editor's blank lines.
function shownValue(element) {
  if (dom(element).getAttribute("role") === "spinbutton") {
    const { value, ariaValueNow, ariaValueText } = dom(element);
    return (element instanceof HTMLInputElement ? value : ariaValueNow) || ariaValueText
      ? undefined
      : "";
  }
  const isEditor = dom(element).isContentEditable && !dom(parentOf(element))?.isContentEditable;
  return isEditor && !dom(element).ariaValueText ? editorText(element, true) : undefined;
}

function statesOf(element) {
  const states = {};
  if (dom(element).matches(":placeholder-shown") && dom(element).placeholder.trim())
    states.placeholder = squash(dom(element).placeholder);
  for (const bound of ["min", "max"]) {
    if (
      (dom(element).getAttribute(`aria-value${bound}`) ??
        (dom(element).type === "number" && dom(element)[bound])) === "0"
    )
      states[bound] = "0";
  }
  const current = dom(element).getAttribute("aria-current");
  if (current && current !== "false") states.current = current === "true" || current;
  if (
    dom(element).localName === "input" &&
    /^(file|color|date|time|month|week)/.test(dom(element).type)
  ) {
    states.type = dom(element).type;
  }
  if (dom(element).getAttribute("aria-readonly") === "true") states.readonly = true;
  if (dom(element).matches("input:required,select:required")) states.required = true;
  if (dom(element).getAttribute("draggable") === "true") states.draggable = true;
  if (dom(element).localName === "canvas") states.canvas = true;
  if (clickables.has(element)) states.clickable = true;
  return states;
}

function scrolls(element, style) {
  if (!/auto|scroll/.test(style.overflow)) return false;
  if (element === document.documentElement || dom(element).matches("select,textarea,input"))
    return false;
  if (element === document.body && dom(element).clientHeight >= innerHeight) return false;
  const may = (overflow) => overflow === "auto" || overflow === "scroll";
  return (
    (may(style.overflowY) && dom(element).scrollHeight > dom(element).clientHeight + 4) ||
    (may(style.overflowX) && dom(element).scrollWidth > dom(element).clientWidth + 4)
  );
}

function hasArea(element) {
  const box = dom(element).getBoundingClientRect();
  return box.width > 1 && box.height > 1;
}

// Such a label only passes its clicks on, so the control's ref is enough.
function labelsShownControl(label) {
  const named = label.id && `[aria-labelledby~="${CSS.escape(label.id)}"]`;
  const control = label.control ?? (named && label.getRootNode().querySelector(named));
  return !!control && dom(control).checkVisibility();
}

// With `planned`, only the parts of the last plan (see regions.js) are surveyed.
api.survey = (listenedIds, planned) => withLabelIndex(() => survey(listenedIds, planned));

function survey(listenedIds, planned) {
  const scope = planned ? surveyScope : null;
  const walked = [];
  const listened = new Set(listenedIds.map(nodeWithId));
  const records = new Records();
  const found = new Map();
  const note = (element) => found.get(element) ?? found.set(element, { states: {} }).get(element);
  const candidates = [];
  const holders = new Set(); // Elements with a control somewhere inside.
  const hold = (element) => markUpwards(holders, parentOf(element));
  const reworded = new Set(); // Elements with a gap or a secret somewhere inside.
  const labelled = [];

  const top = document.documentElement;
  const stack = top ? [[top, {}]] : [];
  while (stack.length) {
    const [element, outer] = stack.pop();
    const tag = dom(element).localName;
    if (UNRENDERED.test(tag)) continue;
    const isWhole = !scope || outer.isWhole || scope.wholes.has(element);
    if (!isWhole && !scope.spine.has(element)) continue;
    if (!isWhole && dom(element).querySelector(CONTROL)) holders.add(element);
    if (scope) walked.push(element);
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === "none" && tag !== "area") continue;
    const plain = dom(element)
      .getAttributeNames()
      .every((name) => name === "class" || name === "style");
    const isOfNote = (!plain || TAGS_OF_NOTE.has(tag)) && dom(element).matches(MAY_GET_A_REF);
    const isControl = isOfNote && dom(element).matches(CONTROL);
    const here = {
      isWhole,
      pointer: style.cursor === "pointer",
      inControl:
        outer.inControl ||
        (isControl && !dom(element).matches("[role=listbox],[role=treeitem]")) ||
        (tag === "label" && labelsShownControl(element)),
      hidden: outer.hidden || (!plain && dom(element).getAttribute("aria-hidden") === "true"),
    };
    const isInline = display === "inline" || display === "contents";
    if (isOfNote || tag.includes("-")) {
      Object.assign(note(element), {
        tracked: true,
        isControl,
        hidden: here.hidden && !outer.inControl,
      });
      if (isControl && !here.hidden) hold(element);
    }
    const ownPointer = here.pointer && !outer.pointer;
    const isPage = element === top || element === document.body;
    const reacts = (ownPointer || listened.has(element)) && !here.inControl && !isPage;
    const delegated =
      !reacts && outer.delegates && !here.inControl && tag !== "tbody" && hasLikeNeighbour(element);
    if (reacts || delegated) {
      const pointer = reacts ? ownPointer : here.pointer;
      candidates.push([element, { pointer, delegated, hidden: here.hidden }]);
    }
    here.inReactingTable = reacts && tag === "table";
    here.delegates =
      (reacts && servesItsItems(element)) || (outer.inReactingTable && tag === "tbody");
    if (
      !plain &&
      (dom(element).hasAttribute("aria-current") ||
        dom(element).getAttribute("draggable") === "true")
    ) {
      note(element).tracked = true;
    }
    if (style.textDecorationLine.includes("line-through")) note(element).states.struck = true;
    const mayQuote = !plain && dom(element).hasAttribute("aria-labelledby");
    if (!isWhole || mayQuote || (isControl && isSecret(element))) markUpwards(reworded, element);
    else if (
      "labels" in dom(element) ||
      Object.hasOwn(CAPTION_OF, tag) ||
      (!plain && dom(element).hasAttribute("aria-describedby"))
    )
      labelled.push(element);
    if (!isInline && PHRASE_TAG.test(tag)) note(element);
    if (!isInline && isOfNote && dom(element).matches("[role=none],[role=presentation]")) {
      // The tree omits such a block, so the text at its two edges is marked instead.
      for (const edge of [dom(element).firstChild, dom(element).nextSibling]) {
        const text =
          edge instanceof Text && edge.data.trim()
            ? edge
            : edge && firstTextIn(edge instanceof Text ? dom(edge).nextSibling : edge);
        if (text) note(text);
      }
    }
    if (isInline) {
      // Plain inline elements are not in the accessibility tree at all.
      if (
        found.has(element) ||
        !plain ||
        display === "contents" ||
        listened.has(element) ||
        tag === "label"
      ) {
        note(element).inline = true;
      }
    } else {
      if (scrolls(element, style))
        Object.assign(note(element), { tracked: true }).states.scrollable = true;
      if (style.contentVisibility === "auto" && !here.hidden) note(element).lazy = true;
    }
    const children = childrenOf(element);
    for (let index = children.length; index--;) {
      const child = children[index];
      if (isElement(child)) stack.push([child, here]);
      else if (isText(child) && (index || isInline) && (isWhole || scope.wholes.has(child))) {
        const gap = gapBefore(child);
        if (!gap) continue;
        Object.assign(note(child), { gap, generated: generatedBefore(child), inline: true });
        markUpwards(reworded, element);
      }
    }
  }

  for (const element of new Set([...labelled, ...reworded])) {
    const wording = wordingOf(element, !reworded.has(element));
    if (!wording) continue;
    const inline = /^(inline|contents)$/.test(getComputedStyle(element).display);
    Object.assign(note(element), { wording, inline });
  }
  for (const text of everyMatch("input[autocomplete*=one-time-code]").flatMap(echoesOf)) {
    Object.assign(note(text), { password: true, inline: true });
  }

  if (scope) for (const element of walked) clickables.delete(element);
  else clickables = new WeakSet();
  for (const [element, how] of candidates.reverse()) {
    if (!isShown(element) || !isTarget(element, how, holders)) continue;
    clickables.add(element);
    Object.assign(note(element), { tracked: true, isControl: true, hidden: how.hidden });
    hold(element);
  }
  for (const element of scope?.above ?? []) found.delete(element);
  return {
    facts: finishFacts(found, records),
    records,
    loading: document.readyState === "loading",
  };
}

const firstTextIn = (node) =>
  node && document.createTreeWalker(node, NodeFilter.SHOW_TEXT).nextNode();

const hasLikeNeighbour = (element) =>
  [dom(element).previousElementSibling, dom(element).nextElementSibling].some(
    (sibling) => dom(sibling)?.localName === dom(element).localName,
  );

function finishFacts(found, records) {
  let openModals;
  const modals = () => (openModals ??= queryAll(document, DIALOG).filter(isModal));
  const isBlocked = showsModalDialog();
  const kinds = new Map();
  const serial = (key) => kinds.get(key) ?? kinds.set(key, kinds.size + 1).size;
  const facts = [];
  for (const [element, { tracked, isControl, hidden, states, ...others }] of found) {
    const fact = { node: element, ...others };
    if (tracked) {
      Object.assign(fact, factsOf(element, records));
      Object.assign(states, statesOf(element));
      const family = familyOf(fact.labelsRecord ? records.list[fact.records[0]].element : element);
      fact.kin = serial(`${serial(family)} ${dom(element).localName} ${firstClass(element)}`);
    }
    const isUsable = isControl || dom(element).localName === "canvas";
    if (hidden && isUsable && isSeenThoughHidden(element, modals)) states["aria-hidden"] = true;
    else if (Object.keys(states).length && closest(element, "[aria-hidden=true]")) continue;
    if (Object.keys(states).length) {
      if (isShown(element) && !isInert(element, isBlocked) && (!states.canvas || hasArea(element)))
        fact.states = states;
    }
    facts.push(fact);
  }
  return facts;
}

// The nearest ancestor that holds more than this element's own wrappers.
function familyOf(element) {
  let parent = parentOf(element);
  while (onlyChildOf(parent) && parentOf(parent) && !isMarkedRecordWithText(parent, element)) {
    parent = parentOf(parent);
  }
  return parent;
}

const isMarkedRecordWithText = (parent, element) =>
  isMarkedRecord(parent) && squash(dom(parent).textContent) !== squash(dom(element).textContent);
