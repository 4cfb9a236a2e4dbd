// What an element's markup says that a click on it will do.

import { closest, dom, take } from "../../tab/js/dom.js";
import { isVisible } from "../../tab/js/geometry.js";

const SUBMITS =
  "button:not([type=button i]),input:is([type=submit i],[type=image i],[type=reset i])";
// By these names, scripts turn a link into a request of another method, or ask before they send it.
const ACTING_ATTRIBUTE = /(^|-)(method|confirm|post|put|patch|delete)$|^ping$/;
const NAMES_ITS_PANEL = /^(aria-controls|href|data-.*(target|toggle|open|modal|dialog).*)$/;
const ONLY_SHOWS =
  /^\s*(\w+|document\.(getElementById|querySelector)\([^()]*\))\.show(Modal|Popover)?\(\);?\s*$/;

function namesHiddenElement(element, { name, value }) {
  if (!NAMES_ITS_PANEL.test(name) || (name === "href" && value[0] !== "#")) return false;
  const named = dom(element).getRootNode().getElementById?.(value.replace(/^#/, ""));
  return !!named && !isVisible(named) && dom(named).childElementCount > 0;
}

function isRed(colour) {
  const [red, green, blue, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
  if (colour.startsWith("oklch")) return green > 0.12 && blue > 10 && blue < 35 && alpha > 0.5;
  const isStrong = red > 120 && red > 1.7 * Math.max(green, blue) && alpha > 0.5;
  return colour.startsWith("rgb") && isStrong && Math.abs(green - blue) < 0.25 * red;
}

function isDrawnRed(link) {
  return [link, ...take(link.querySelectorAll("*"), 5)].some((part) => {
    const { color, backgroundColor } = getComputedStyle(part);
    // A red count of unread things warns of nothing.
    const isBadge = part !== link && /\d/.test(dom(part).textContent);
    return !isBadge && (isRed(color) || isRed(backgroundColor));
  });
}

/** Red warns, unless it is the colour of the site's links. */
function isSetOffInRed(link) {
  if (!isDrawnRed(link)) return false;
  const own = link.textContent.trim();
  const others = take(document.links, 200).filter((one) => one.textContent.trim() !== own);
  return others.filter(isDrawnRed).length <= others.length / 3;
}

const LEAST_LINKS = 3;
const LONGEST_BLOCK = 2000;

/** The words and links around it, which are the same wherever a sidebar or a header is repeated. */
function blockAround(element) {
  let block = closest(element, "form") ?? element;
  for (; block && block !== document.body; block = dom(block).parentElement) {
    const links = take(dom(block).querySelectorAll("a[href]:not([href^='#'])"), 100);
    if (links.length < LEAST_LINKS) continue;
    const text = dom(block).textContent.replace(/[\s\d]+/g, "");
    return text.length > LONGEST_BLOCK ? "" : [text, ...links.map((one) => one.href)].join(" ");
  }
  return "";
}

function countsIn(element) {
  const texts = take(dom(element).querySelectorAll("*"), 20).map((one) => dom(one).textContent);
  return texts.map((text) => text.trim()).filter((text) => /^\(?\d[\d.,]*[k+]?\)?$/.test(text));
}

/** @param {Element} element */
export function clickWiring(element) {
  const own = dom(element);
  const attributes = [...own.attributes];
  const link = closest(element, "a[href],area[href]");
  const button = closest(element, "button,input");
  const handler = own.getAttribute("onclick") ?? "";
  const target = link?.getAttribute("target") ?? document.querySelector("base")?.target ?? "";
  const icons = [...own.querySelectorAll("i,img,svg,use,span:empty")].slice(0, 5);
  const hintsOf = (one) =>
    ["id", "class", "title", "alt", "data-testid", "data-action", "data-icon"].map(
      (name) => dom(one).getAttribute(name) ?? "",
    );
  return {
    href: link ? link.getAttribute("href").trim() : null,
    url: link ? (URL.parse(link.getAttribute("href"), document.baseURI)?.href ?? "") : "",
    submits: !!dom(button)?.form && button.matches(SUBMITS),
    acts:
      [...attributes, ...(link?.attributes ?? [])].some(
        ({ name, value }) => ACTING_ATTRIBUTE.test(name) && !/^get$/i.test(value),
      ) ||
      /confirm|submit/i.test(handler) ||
      !!link?.matches("[download],[rel~=nofollow i],[hreflang]"),
    isRed: !!link && isSetOffInRed(link),
    language: dom(closest(element, "[lang]"))?.getAttribute("lang") ?? "",
    leavesTab: !!link && !/^(|_self|_top|_parent)$/i.test(target),
    opens:
      own.matches("summary,[popovertarget],[commandfor]:is([command^=show],[command^=toggle])") ||
      ONLY_SHOWS.test(handler) ||
      attributes.some((attribute) => namesHiddenElement(element, attribute)),
    hints: [element, ...icons].flatMap(hintsOf).join(" ").slice(0, 1000),
    block: blockAround(element),
    counts: countsIn(element),
  };
}
