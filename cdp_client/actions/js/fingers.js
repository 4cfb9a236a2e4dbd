// Where the browser treats sent touches unlike a phone treats a finger.

import { dom } from "../../tab/js/dom.js";
import { nextFrame, ownTimeout } from "../../tab/js/timers.js";

// In pixels. No browser takes a longer move for a tap.
const LONGEST_TAP = 30;

let fingers = null;

/**
 * Keep a gesture that is no tap from ending in a click, or in the browser's going back or reloading.
 * @param {number} lifetime
 */
export const watchFingers = async (lifetime) => {
  endFingers();
  /** @type {Fields} */
  const state = (fingers = { watching: new AbortController() });
  const { signal } = state.watching;
  const options = { capture: true, passive: false, signal };
  // However long a sent touch is held, the browser makes a click of it.
  const preventClick = (event) => {
    const [{ clientX: x, clientY: y }, { press }] = [event.changedTouches[0], state];
    const isNear = press && Math.hypot(x - press.clientX, y - press.clientY) < LONGEST_TAP;
    if (event.isTrusted && event.cancelable && isNear) event.preventDefault();
  };
  const notePress = (event) => {
    if (!event.isTrusted) return;
    [state.press, state.pressed] = [event, event.composedPath()[0]];
    // It still gets the touch's end if the page removes it.
    dom(state.pressed).addEventListener("touchend", preventClick, options);
  };
  addEventListener("pointerdown", notePress, options);
  addEventListener("touchend", preventClick, options);
  const timer = ownTimeout(endFingers, lifetime);
  signal.addEventListener("abort", () => clearTimeout(timer));
  if (window !== top) return;

  const sheet = new CSSStyleSheet();
  sheet.replaceSync(":root { overscroll-behavior: none !important }");
  dom(document).adoptedStyleSheets.push(sheet);
  signal.addEventListener("abort", () => {
    const sheets = dom(document).adoptedStyleSheets;
    if (sheets.includes(sheet)) sheets.splice(sheets.indexOf(sheet), 1);
  });
  await nextFrame();
};

// Many pages know a long press by this event alone, which the browser fires for no sent touch.
export const askForContextMenu = () => {
  const { press, pressed } = fingers ?? {};
  if (!pressed || !dom(pressed).isConnected) return;
  const { clientX, clientY, screenX, screenY, pointerId, pointerType } = press;
  const where = { clientX, clientY, screenX, screenY, pointerId, pointerType, view: window };
  const how = { bubbles: true, cancelable: true, composed: true };
  dom(pressed).dispatchEvent(new PointerEvent("contextmenu", { ...where, ...how }));
};

export const endFingers = () => {
  fingers?.watching.abort();
  fingers = null;
};
