// What kind of control an element is, what it holds, and giving it the focus or a value.

const PICKERS = /^(date|time|month|week|datetime-local|color|range)$/;
const NOT_TYPED_INTO = /^(button|submit|reset|image|hidden)$/;
const INNER_FIELD = `input:not([type=hidden],[aria-hidden=true]),textarea,select,${EDITABLE},${withRoles("slider switch checkbox radio combobox listbox")}`;

function focusedElement() {
  let active = document.activeElement;
  while (active && shadowOf(active)?.activeElement) active = shadowOf(active).activeElement;
  return active;
}

function kindOf(element) {
  const role = roughRole(element);
  if (dom(element).localName === "select") return "select";
  if (dom(element).localName === "input") {
    if (dom(element).type === "file") return "file";
    if (/^(checkbox|radio)$/.test(dom(element).type)) return "toggle";
    if (PICKERS.test(dom(element).type)) return "picker";
    if (!NOT_TYPED_INTO.test(dom(element).type)) return "text";
  }
  if (dom(element).localName === "textarea") return "text";
  if (dom(element).isContentEditable) return "rich";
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

// A label stands for its control, and a component or ARIA wrapper for the one field inside it.
function fieldOf(element) {
  const kind = kindOf(element);
  if (kind === "other" && !dom(element).matches(CONTROL)) {
    const control =
      closest(element, "label")?.control ?? closest(element, withRoles("checkbox radio switch"));
    if (control) return control;
  }
  // The part of a combobox that shows its choice.
  const combobox =
    kind === "other" && roughRole(element) === "textbox" && closest(element, "[role=combobox]");
  if (combobox) return fieldOf(combobox);
  const isWrapper =
    shadowOf(element) ||
    isCustom(element) ||
    dom(element).matches(withRoles("textbox searchbox combobox spinbutton"));
  if (!isWrapper || !/other|chooser|stepper/.test(kind)) return element;
  const inner = take(descendants(element), 300).filter(
    (node) => isElement(node) && dom(node).matches(INNER_FIELD) && isRendered(node),
  );
  const typed = inner.filter((node) => /text|rich/.test(kindOf(node)));
  const fields = typed.length || kind !== "other" ? typed : inner;
  return fields.length === 1 ? fields[0] : element;
}

function valueOf(element) {
  if (dom(element).matches("input,textarea,select")) return dom(element).value;
  if (dom(element).isContentEditable) return editorText(element);
  return dom(element).ariaValueNow ?? (kindOf(element) === "chooser" ? textOf(element) : null);
}

// An editor's text, a line for each block, without the placeholders and widgets kept inside it.
// `asShown` keeps those, and the gaps that a person sees.
function editorText(editor, asShown = false) {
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

function checkedOf(element) {
  if (dom(element).localName === "input")
    return dom(element).indeterminate ? "mixed" : `${dom(element).checked}`;
  return (
    dom(element).ariaChecked ?? dom(element).ariaPressed ?? dom(element).ariaSelected ?? "false"
  );
}

// An end of the control's range, as it or the spin button around it states it.
function statedLimit(node, end) {
  const control = closest(node, "[role=spinbutton]") ?? node;
  const stated = dom(control).getAttribute(`aria-value${end}`) || dom(node).getAttribute(end);
  // A field that shows 50% for 0.5 states its range in other units than it is given.
  const isScaled = /%/.test(valueOf(node)) && +dom(control).ariaValueMax <= 1;
  return stated && !isScaled && Number.isFinite(+stated) ? +stated : null;
}

function describeField(node) {
  const kind = kindOf(node);
  const box = dom(node).getBoundingClientRect();
  return {
    node,
    kind,
    type: dom(node).localName === "input" ? dom(node).type : dom(node).localName,
    role: roughRole(node),
    connected: dom(node).isConnected,
    visible: isVisible(surfaceOf(node)),
    disabled: isDisabled(node),
    readonly:
      (kind !== "toggle" && dom(node).matches("input[readonly],textarea[readonly]")) ||
      dom(node).ariaReadOnly === "true",
    secret: isSecret(node),
    value: valueOf(node),
    checked: checkedOf(node),
    maxLength:
      kind === "text" && dom(node).type !== "number" && dom(node).maxLength >= 0
        ? dom(node).maxLength
        : null,
    selection:
      kind === "text" && dom(node).selectionStart !== null
        ? [dom(node).selectionStart, dom(node).selectionEnd]
        : null,
    multiple: dom(node).multiple === true || dom(node).ariaMultiSelectable === "true",
    takesFolder: dom(node).webkitdirectory === true,
    hasPopup:
      !dom(node).list &&
      !!(
        closest(node, "[role=combobox]") ||
        dom(node).matches(
          "[aria-haspopup=listbox],[aria-autocomplete=list],[aria-autocomplete=both]",
        )
      ),
    min: statedLimit(node, "min"),
    max: statedLimit(node, "max"),
    vertical: dom(node).ariaOrientation === "vertical" || box.height > 3 * box.width,
    files:
      dom(node).localName === "input" ? [...(dom(node).files ?? [])].map((file) => file.name) : [],
  };
}

api.field = (element) => {
  const field = describeField(fieldOf(element));
  field.isClear = field.visible && isInFullView(field.node) && !api.layerOver(field.node);
  return field;
};

const nextTask = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve();
    port2.postMessage(0);
  });

// After the page has had its turn to reformat, reject or redraw the field.
api.readBack = async (element) => {
  await nextFrame();
  await nextTask();
  return fieldNow(element);
};

function fieldNow(element) {
  const active = focusedElement();
  const isRedrawn = !dom(element).isConnected && dom(active)?.localName === dom(element).localName;
  if (isRedrawn) passSecrecy(element, active);
  return describeField(isRedrawn ? active : element);
}

// A backdrop or a dialog that leaves no part of the element within a person's reach.
api.layerOver = (element) => {
  const box = rectsOf(element)[0] ?? dom(element).getBoundingClientRect();
  const layers = [0.5, 0.1, 0.9].map((at) => {
    const hit = elementAt(box.x + box.width * at, box.y + box.height * at);
    return lineage(hit).find((up) => {
      const { width, height } = dom(up).getBoundingClientRect();
      const isLarge = width * height > (innerWidth * innerHeight) / 2;
      return (
        !isWithin(element, up) &&
        /fixed|absolute/.test(getComputedStyle(up).position) &&
        (isLarge || dom(up).matches(":modal,[aria-modal=true]"))
      );
    });
  });
  return layers.every(Boolean)
    ? sketch(layers[0])
    : isInert(element)
      ? "a modal dialog, or is inert"
      : null;
};

const holdsFocus = (element) => {
  const active = focusedElement();
  const isHost =
    dom(element).isContentEditable && dom(active)?.isContentEditable && isWithin(element, active);
  return !!active && (isWithin(active, element) || isHost);
};

// Where typing goes on in an input mask's template, such as (555) ___-____.
const firstBlank = (text) =>
  /^(_+|[\d_ ()+./:-]*[ )./:-]\d*_+\)?)$/.test(text) ? text.indexOf("_") : -1;

// Null once the element has the focus, else what has it. `caret` is "all", "end" or null.
api.takeFocus = async (element, caret, guardsKeys) => {
  const had = holdsFocus(element);
  noteFocusing(element);
  const releasesBefore = keyReleases;
  dom(dom(element).isContentEditable ? (closest(element, EDITABLE) ?? element) : element).focus();
  await nextTask();
  if (!holdsFocus(element)) return sketch(focusedElement() ?? document.documentElement);
  if (caret === "all" || (caret === "end" && !had)) {
    if (dom(element).isContentEditable) {
      getSelection().selectAllChildren(element);
      if (caret === "end") getSelection().collapseToEnd();
      // Editors learn of a selection from an event that comes later.
      await nextFrame();
      await nextTask();
    } else if (kindOf(element) === "text") {
      dom(element).select();
      const blank = dom(element).selectionStart === null ? -1 : firstBlank(dom(element).value);
      if (caret === "end" && blank >= 0) dom(element).setSelectionRange(blank, blank);
      else if (caret === "end") getSelection().modify("move", "forward", "documentboundary");
    }
  }
  // A caller that gave up meanwhile has already sent its release.
  if (guardsKeys && keyReleases === releasesBefore) api.guardKeys(element);
  return null;
};

let keyGuard = null;
let keyReleases = 0;
let keyArrival = null;

const fitsOneCharacter = (box) =>
  !!box && dom(box).offsetWidth < Math.max(70, 1.5 * dom(box).offsetHeight);

// Swallows typing that would land outside the element, except where a full box hands on to the next.
api.guardKeys = (element) => {
  keyGuard?.watching.abort();
  const watching = new AbortController();
  const state = (keyGuard = { watching, strayedTo: null, boxes: [element] });
  const judge = (event) => {
    if (event.isTrusted && event.key !== "Unidentified") keyArrival?.resolve(true);
    if (!event.isTrusted || (holdsFocus(element) && !state.strayedTo)) return;
    const active = focusedElement();
    const isFull =
      dom(element).value?.length &&
      dom(element).value.length >=
        (dom(element).maxLength > 0
          ? dom(element).maxLength
          : [element, active].every(fitsOneCharacter)
            ? 1
            : Infinity);
    if (
      !state.strayedTo &&
      (isFull || !dom(element).isConnected) &&
      dom(active)?.localName === dom(element).localName
    ) {
      if (!dom(element).isConnected) state.boxes.pop();
      state.boxes.push(active);
      passSecrecy(element, active);
      element = active;
      return;
    }
    state.strayedTo ??= sketch(active ?? document.documentElement);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["keydown", "keypress", "beforeinput"]) {
    addEventListener(type, judge, { capture: true, signal: watching.signal });
  }
  const timer = setTimeout(() => watching.abort(), LONGEST_WATCH_MS);
  watching.signal.addEventListener("abort", () => clearTimeout(timer));
};

// Settles before the page's own handlers run, so it is known even if they end the document.
api.keysArrived = () => (keyArrival = Promise.withResolvers()).promise;

api.releaseKeys = () => {
  keyReleases++;
  keyArrival?.resolve(false);
  keyGuard?.watching.abort();
  const boxes = keyGuard?.boxes ?? [];
  return {
    strayedTo: keyGuard?.strayedTo,
    spread: boxes.length > 1 ? boxes.map(valueOf).join("") : null,
  };
};

// What an input of this type and range would make of the text, tried on a detached copy.
api.tryValue = (input, text) => {
  const copy = document.createElement("input");
  for (const name of ["type", "min", "max", "step", "value"]) {
    if (dom(input).hasAttribute(name)) copy.setAttribute(name, dom(input).getAttribute(name));
  }
  copy.value = text;
  const isOutside =
    input.type !== "number" && (copy.validity.rangeUnderflow || copy.validity.rangeOverflow);
  return { value: copy.value, fault: isOutside ? copy.validationMessage : "" };
};

function announceChange(element) {
  dom(element).dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  dom(element).dispatchEvent(new Event("change", { bubbles: true }));
}

// A picker's own popup is out of the page's reach, so its value is set as the popup would.
api.setValue = (input, text) => {
  input.value = text;
  announceChange(input);
};

// Where on its track a slider has this fraction of its range.
api.trackPoint = (thumb, fraction, vertical) => {
  const length = (element) => dom(element).getBoundingClientRect()[vertical ? "height" : "width"];
  const own = dom(thumb).getBoundingClientRect();
  const isTrack = length(thumb) > 3 * Math.min(own.width, own.height);
  const box = dom(
    isTrack ? thumb : (lineage(thumb).find((up) => length(up) > 2 * length(thumb)) ?? thumb),
  ).getBoundingClientRect();
  return vertical
    ? [own.x + own.width / 2, box.bottom - box.height * fraction]
    : [box.x + box.width * fraction, own.y + own.height / 2];
};
