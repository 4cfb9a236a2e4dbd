// Waiting for somebody to click an element.

import { dom } from "../../tab/js/dom.js";

const clickWaits = new Map();

/**
 * @param {Element} element
 * @param {string} waitId
 */
export const untilClicked = (element, waitId) =>
  new Promise((resolve) => {
    const listening = new AbortController();
    const end = (wasClicked) => {
      listening.abort();
      clickWaits.delete(waitId);
      resolve(wasClicked);
    };
    clickWaits.set(waitId, end);
    dom(element).addEventListener("click", () => end(true), {
      capture: true,
      signal: listening.signal,
    });
  });

/** @param {string} waitId */
export const stopAwaitingClick = (waitId) => clickWaits.get(waitId)?.(false);
