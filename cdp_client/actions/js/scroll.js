// Scrolling the page, or the area that an element is or is in.

import { dom, lineage } from "../../tab/js/dom.js";
import { nextFrame } from "../../tab/js/timers.js";
import { elementsIn } from "../../elements/js/find.js";

function canScroll(element, vertical) {
  const isPage = element === document.scrollingElement;
  const overflow = getComputedStyle(element)[vertical ? "overflowY" : "overflowX"];
  const room = vertical
    ? dom(element).scrollHeight - dom(element).clientHeight
    : dom(element).scrollWidth - dom(element).clientWidth;
  return (
    room > 1 &&
    (isPage ||
      (/auto|scroll/.test(overflow) &&
        (element !== document.body || dom(element).clientHeight < dom(element).scrollHeight)))
  );
}

// An application often keeps the page still and scrolls its largest pane.
function mainScroller(vertical) {
  const page = document.scrollingElement ?? document.documentElement;
  if (canScroll(page, vertical)) return page;
  const area = (element) => dom(element).clientWidth * dom(element).clientHeight;
  const panes = [...elementsIn(document)].filter((element) => canScroll(element, vertical));
  return panes.sort((one, other) => area(other) - area(one))[0] ?? page;
}

/**
 * `amount` is in pixels; null is most of a screenful.
 * @param {Element | null} element
 * @param {string} direction
 * @param {number | null} amount
 */
export const scrollArea = (element, direction, amount) => {
  const vertical = !/left|right/.test(direction);
  const scroller = lineage(element).find((up) => canScroll(up, vertical)) ?? mainScroller(vertical);
  const [side, position, shown, whole] = vertical
    ? ["top", "scrollTop", dom(scroller).clientHeight, dom(scroller).scrollHeight]
    : ["left", "scrollLeft", dom(scroller).clientWidth, dom(scroller).scrollWidth];
  const distance = /top|bottom/.test(direction) ? whole : (amount ?? shown * 0.85);
  const before = dom(scroller)[position];
  dom(scroller).scrollBy({
    [side]: /up|left|top/.test(direction) ? -distance : distance,
    behavior: "instant",
  });
  return [dom(scroller)[position] - before, dom(scroller)[position], whole - shown].map(Math.round);
};

export const waitForFrame = async () => void (await nextFrame());
