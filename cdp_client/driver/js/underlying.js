// What lies under a point of the screen, for things that were seen as pixels.

const UNDERLYING_PICTURE = "canvas,video,img,embed,object";

function underlyingControl(hit) {
  for (const up of lineage(hit)) {
    if (up === document.body || up === document.documentElement) break;
    if (up.localName === "label" && up.control && isVisible(up.control)) return up.control;
    if (up.matches(`${CONTROL},[onclick]`) || clickables.has(up)) return up;
  }
  return null;
}

function underlyingBox(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x, y, width, height];
}

// Some programs take a picture's input on a clear layer of the same size. Anything else covers it.
function underlyingSurface(hit, x, y) {
  if (hit.matches(UNDERLYING_PICTURE)) return hit;
  const stack = hit.getRootNode().elementsFromPoint(x, y);
  const picture = stack.find((one) => one.matches(UNDERLYING_PICTURE));
  if (!picture) return hit;
  const [over, under] = [underlyingBox(hit), underlyingBox(picture)];
  const isLayer =
    !hit.matches(CONTROL) &&
    getComputedStyle(hit).backgroundColor === "rgba(0, 0, 0, 0)" &&
    over.every((value, index) => Math.abs(value - under[index]) < 4);
  return isLayer ? hit : picture;
}

function underlyingIsSurface(hit, control, x, y) {
  const [, , width, height] = underlyingBox(hit);
  if (control && width <= 64 && height <= 64) return false;
  if (control?.matches("a[href],button,[role=button],[role=link]")) return false;
  if (hit.matches("img")) return !control || !hit.alt;
  if (hit.matches(UNDERLYING_PICTURE)) return true;
  const isBlank = !hit.matches(CONTROL) && !hit.textContent.trim();
  const stack = isBlank ? hit.getRootNode().elementsFromPoint(x, y) : [];
  return stack.some((one) => one.matches("canvas")) && underlyingSurface(hit, x, y) === hit;
}

function underlyingTexts(element, hit) {
  if (element.matches("input,textarea,select")) {
    const value = element.selectedOptions?.[0]?.label ?? (isSecret(element) ? "" : element.value);
    return [roughName(element), value.slice(0, 1500), element.placeholder ?? ""];
  }
  // A canvas's fallback content is not what it shows.
  const skip = (inner) => inner.localName === "canvas" || isSwitchedOff(inner);
  if (element.localName === "canvas") return [element.getAttribute("aria-label") ?? ""];
  const own = childrenOf(hit).filter(isText);
  const holdsText = element !== hit || own.some((node) => node.data.trim());
  if (!holdsText && !element.matches(CONTROL) && !clickables.has(element)) return [];
  const shown = squash(element.innerText).slice(0, 1500);
  return [roughName(element), shown || textOf(element, 1500, skip).slice(0, 1500)];
}

api.underlying = (points) =>
  points.map(([x, y]) => {
    const hit = elementAt(x, y);
    if (!hit) return null;
    const control = underlyingControl(hit);
    const element = control ?? hit;
    const surface = underlyingSurface(hit, x, y);
    const isPage = element === document.body || element === document.documentElement;
    return {
      hit,
      element,
      surface,
      box: underlyingBox(element),
      surfaceBox: underlyingBox(surface),
      texts: isPage ? [] : underlyingTexts(element, hit).filter(Boolean),
      hint: control && !control.matches(UNDERLYING_PICTURE) ? hintOf(control) : "",
      isControl: !!control,
      isNative: !!control?.matches(CONTROL),
      isPage,
      isFrame: hit.matches("iframe,frame,object,embed"),
      isPicture: hit.matches(UNDERLYING_PICTURE),
      overPicture: surface !== hit,
      isSurface: underlyingIsSurface(hit, control, x, y),
      secret: isSecret(element) || isSecret(hit),
    };
  });

// Out from under a bar that sticks to an edge of the window.
api.underlyingCentre = (element, down) => {
  const [, y, , height] = underlyingBox(element);
  scrollBy({ top: y + height * down - innerHeight / 2, behavior: "instant" });
};

// The largest small thing around an element: whatever listens for its clicks is most likely in it.
api.underlyingNeighbourhood = (element) => {
  const line = lineage(element).slice(1, -2);
  const end = line.findIndex((up) => up === document.body || take(descendants(up), 81).length > 80);
  return (end < 0 ? line.at(-1) : line[end - 1]) ?? element;
};

api.underlyingIsConnected = (element) => element.isConnected;

// A picture that cannot take the focus listens for keys on the document, so nothing may hold it.
api.underlyingFocus = (element) => {
  window.focus();
  element.focus({ preventScroll: true });
  if (focusedElement() !== element) focusedElement()?.blur();
};

// A field elsewhere that has the focus, and so would get keys meant for the element.
api.underlyingStrayField = (element) => {
  const focused = focusedElement();
  if (!focused?.matches(`input,textarea,select,${EDITABLE}`) || !isVisible(focused)) return null;
  const [own, other] = [element.getBoundingClientRect(), focused.getBoundingClientRect()];
  const isTucked = other.width <= 2 || other.height <= 2 || other.right < 0 || other.bottom < 0;
  const isApart =
    other.left > own.right ||
    other.right < own.left ||
    other.top > own.bottom ||
    other.bottom < own.top;
  return isApart && !isTucked && getComputedStyle(focused).opacity !== "0" ? sketch(focused) : null;
};
