// The lines of a page that may hold a price, with their style and their place.

import {
  CONTROL, childrenOf, closest, dom, firstClass, isElement, isText, isWithin, lineage, parentOf,
  squash,
} from "../../tab/js/dom.js";
import { rectOfNode } from "../../tab/js/geometry.js";
import { BUTTON } from "../../snapshots/js/records.js";
import {
  TITLES, hidesItsValue, isFurniture, isOutOfSight, markWords, readText, shownNodes,
} from "./text.js";

const OTHER_PRODUCTS =
  /\b(related|recommend\w*|similar|up ?sells?|cross ?sells?|sponsored|suggest\w*|recently viewed|also (like|bought|viewed)|m(ay|ight) like|bought together|more from|other products|accessories|goes (well )?with|complete the look|ähnliche|similaires|relacionados)\b/i;
const NOT_ON_SALE =
  /\b(sold out|out of stock|unavailable|discontinued|no longer available|on request|ausverkauft|épuisé|agotado)/i;
const MOST_PRICE_LINES = 600;

function generatedSign(element, pseudo) {
  const content = getComputedStyle(element, pseudo).content;
  return /^"[^"]{1,5}"$/.test(content) ? content.slice(1, -1) : "";
}

// Text nodes, parted where a block ends and the next does not follow closely on the same row.
function linesOfText(tops, box) {
  const lines = [];
  let [last, spaced] = [null, false];
  for (const node of shownNodes(tops, box)) {
    if (dom(node).localName === "br") last = null;
    if (!isText(node)) continue;
    const element = parentOf(node);
    if (!node.data.trim()) spaced = true;
    if (!node.data.trim() || !element || dom(element).matches("textarea,option")) continue;
    const [rect, style] = [rectOfNode(node), getComputedStyle(element)];
    if (!rect.width || style.visibility !== "visible" || hidesItsValue(element)) continue;
    let block = element;
    while (/^(inline|contents)$/.test(getComputedStyle(block).display) && parentOf(block))
      block = parentOf(block);
    const size = parseFloat(style.fontSize);
    const gap = last && Math.max(rect.left - last.rect.right, last.rect.left - rect.right);
    const isOnRow = !!last && rect.top < last.rect.bottom - 3 && rect.bottom > last.rect.top + 3;
    const isApart = last && closest(block, "td,th,li") !== closest(last.block, "td,th,li");
    const goesOn = last?.block === block || (isOnRow && gap < size * 0.8 && !isApart);
    if (!goesOn) lines.push({ runs: [], isOnRow });
    const space = goesOn && (spaced || gap > size * 0.25) ? " " : "";
    last = { node, element, block, rect, size, style, text: space + node.data };
    lines.at(-1).runs.push(last);
    spaced = false;
  }
  return lines;
}

const lineText = (line) => squash(line.runs.map((run) => run.text).join(""));

// What only a screen reader is told just before an amount, such as "Was".
function spokenLabel(text) {
  const isSpoken = (node) => isElement(node) && dom(node).checkVisibility() && isOutOfSight(node);
  const digits = (node) => dom(node).textContent.replace(/\D/g, "");
  for (const node of lineage(text).slice(0, 4)) {
    const row = childrenOf(parentOf(node) ?? node).filter((one) => dom(one).textContent.trim());
    const label = row[row.indexOf(node) - 1];
    if (!label) continue;
    if (!isSpoken(label) || label.textContent.length > 60) return "";
    // Labels may follow their amounts instead, or repeat them.
    const trails = isSpoken(row.at(-1)) && !isSpoken(row[0]);
    const isOwn = digits(label) ? digits(label) === digits(node) : !trails;
    return isOwn ? squash(label.textContent.replace(/\S*\d.*/s, "")) : "";
  }
  return "";
}

// By its text style, or by a thin rule that is drawn across its middle.
function isStruck(element) {
  if (dom(element).matches("del,s,strike")) return true;
  const own = getComputedStyle(element);
  if (own.textDecorationLine.includes("line-through")) return true;
  const { offsetWidth: width, offsetHeight: height } = dom(element);
  if (own.position === "static" || !(height < 2 * parseFloat(own.fontSize))) return false;
  return ["::before", "::after"].some((pseudo) => {
    const rule = getComputedStyle(element, pseudo);
    const level = parseFloat(rule.top) / height;
    const isThin = parseFloat(rule.height) <= 3 && parseFloat(rule.width) > 0.7 * width;
    return (
      rule.content === '""' && rule.position === "absolute" && isThin && level > 0.3 && level < 0.7
    );
  });
}

function pricePiece({ node, element, text, size, style }) {
  const line = lineage(element);
  // Only the names of elements that hold little more than the amount describe it.
  const isSmall = (up) =>
    dom(up).textContent.replace(/\s+/g, "").length < 40 && !dom(up).querySelector(TITLES);
  const close = line.slice(0, 4).filter(isSmall);
  const own = close.filter(
    (up, at) => !at || (dom(up).textContent.match(/\d[\d.,]*/g) ?? []).length < 2,
  );
  const isPrice = close.some((up) => /price/.test(markWords(up)));
  return {
    text: generatedSign(element, "::before") + text + generatedSign(element, "::after"),
    node: element,
    size,
    bold: style.fontWeight >= 600,
    struck: line.some(isStruck),
    spoken: spokenLabel(node),
    raised: style.verticalAlign === "super",
    marks: [
      ...own.map((up) => `${markWords(up)} ${dom(up).localName}`),
      isPrice ? "price" : "",
    ].join(" "),
  };
}

// The text to the left in the same row, a term that it defines, or a short label above.
function priceLabel(line, previous) {
  if (!previous) return "";
  const [text, { element }] = [lineText(previous), previous.runs[0]];
  if (text.length > 50 || /\d[.,]\d|\p{Sc}/u.test(text) || closest(element, TITLES)) return "";
  const parent = parentOf(line.runs[0].block);
  const isPair =
    dom(parent)?.children.length === 2 && isWithin(element, parent) && !/\s/.test(text);
  return line.isOnRow || isPair || text.endsWith(":") || closest(element, "dt") ? text : "";
}

function declaredPrices() {
  const found = [];
  const collect = (key, value) => {
    if (value?.price != null) found.push(`${value.price} ${value.priceCurrency ?? ""}`.trim());
    return value;
  };
  for (const script of document.querySelectorAll('script[type="application/ld+json"]')) {
    try {
      JSON.parse(script.textContent, collect);
    } catch {
      // Broken data backs nothing.
    }
  }
  for (const one of document.querySelectorAll('[itemprop=price],[property$="price:amount"]')) {
    const sign = dom(dom(one).closest("[itemscope]") ?? document).querySelector(
      '[itemprop=priceCurrency],[property$="price:currency"]',
    );
    const amount = dom(one).getAttribute("content") ?? dom(one).textContent;
    found.push(squash(`${amount} ${dom(sign)?.getAttribute("content") ?? ""}`));
  }
  return found.slice(0, 200);
}

/**
 * @param {Element[]} tops
 * @param {Box | null} box
 * @param {string} currency
 * @param {string | null} wanted
 */
export const priceLines = (tops, box, currency, wanted) => {
  const sign = new RegExp(`${currency}|[￥＄]|\\d[.,:][-–]|[Pp]rice`);
  const all = linesOfText(tops, box);
  const lines = [];
  for (const [at, line] of all.entries()) {
    const text = lineText(line);
    if (!/\p{Nd}/u.test(text) || lines.length >= MOST_PRICE_LINES) continue;
    if (text.length > 30 && !sign.test(text)) continue;
    const [pieces, label] = [line.runs.map(pricePiece), priceLabel(line, all[at - 1])];
    if (pieces.some(({ text, marks }) => sign.test(label + text + marks)) || sign.test(text))
      lines.push({ pieces, label, at });
  }
  const elementOf = ({ pieces }) => pieces.find(({ text }) => /\p{Nd}/u.test(text)).node;
  const priced = new Set(lines.flatMap((line) => lineage(elementOf(line))));
  const titles = all.map(({ runs }) => closest(runs[0].element, TITLES));
  const firsts = titles.filter((one) => dom(one)?.matches("h1,[aria-level='1']"));
  const title = firsts.find((one) => !lineage(one).some(isFurniture)) ?? firsts[0];
  const aboveTitle = new Set(title ? lineage(title) : []);
  const subject = title ? readText(title) : document.title.split(/ [-|–] /)[0];
  const afterTitle = title ? titles.lastIndexOf(title) + 1 : all.length;
  const sectionEnd = titles.findIndex((one, at) => one && at >= afterTitle);
  const isOffSale = all
    .slice(afterTitle, sectionEnd < 0 ? undefined : sectionEnd)
    .some((line) => NOT_ON_SALE.test(lineText(line)));
  const hinted = all.filter((line) => wanted && lineText(line).toLowerCase().includes(wanted));
  const exact = hinted.filter((line) => lineText(line).toLowerCase() === wanted);
  const aboveHint = new Set(
    (exact.length ? exact : hinted).flatMap(({ runs }) => runs.flatMap((r) => lineage(r.element))),
  );
  const outer = new Set(
    tops.length === 1 ? lineage(tops[0]) : tops.flatMap((t) => lineage(t).slice(1)),
  );
  const isDuplicate = (one, other) =>
    other &&
    dom(other).localName === dom(one).localName &&
    firstClass(other) === firstClass(one) &&
    priced.has(other);
  const modal = [...document.querySelectorAll("dialog:modal")].find((one) => priced.has(one));
  const isCard = (up) =>
    (!/\bprice\b/.test(markWords(up)) || dom(up).querySelector(TITLES)) &&
    (dom(up).matches("li,tr,article") || (dom(up).children.length > 1 && firstClass(up))) &&
    [dom(up).previousElementSibling, dom(up).nextElementSibling].some((other) =>
      isDuplicate(up, other),
    );

  const placed = (line) => {
    const ups = lineage(elementOf(line));
    const depthIn = (set) => ups.filter((up) => set.has(up)).length;
    const own = ups.filter((up) => !outer.has(up) && !aboveTitle.has(up) && up !== document.body);
    const card = own.findLast(isCard);
    // The heading over it, other than those of the cards in its list.
    const heading = titles
      .slice(0, line.at)
      .findLast((one) => (one && OTHER_PRODUCTS.test(dom(one).textContent)) || one === title);
    const isUnderOthers =
      !!heading &&
      heading !== title &&
      ups.includes(dom(parentOf(heading))?.closest(":not(header)"));
    const nearest = titles.slice(0, line.at + 1).findLast(Boolean);
    const isElsewhere =
      !!title && !lineage(title).some(isFurniture) && !!nearest && nearest !== title;
    // In a later section, an amount that follows a link is the price of what is linked to.
    const lead = [...(all[line.at - 1]?.runs.slice(-1) ?? []), all[line.at].runs[0]]
      .map((run) => closest(run.element, "a[href]"))
      .find((link) => link && !closest(link, TITLES) && own.slice(0, 3).includes(parentOf(link)));
    const isOtherCard =
      isElsewhere &&
      own.includes(parentOf(nearest)) &&
      !/pri[cxs]|preis|buy|purchase|total|summary|\p{Sc}|\d[.,]\d/iu.test(dom(nearest).textContent);
    const isNamedOther = (up) => OTHER_PRODUCTS.test(`${markWords(up)} ${dom(up).ariaLabel ?? ""}`);
    // A side column with a buy button is the product's own.
    const isAside = (up) =>
      isFurniture(up) &&
      !(dom(up).matches("aside") && closest(up, "main") && dom(up).querySelector(BUTTON));
    const isCart = (up) => /\b(?<!to )(mini)?(cart|basket|bag)\b/.test(markWords(up));
    return {
      pieces: line.pieces,
      label: line.label,
      subject,
      elsewhere: isElsewhere,
      under_title: !!title && nearest === title,
      other_card: isOtherCard,
      aside:
        isUnderOthers ||
        (isOtherCard && isOffSale) ||
        (isElsewhere && !!lead) ||
        own.some((up) => isAside(up) || isNamedOther(up)),
      listed: !!card,
      incidental:
        (!!modal && !ups.includes(modal)) ||
        /^\W*(my |your )?(cart|basket|bag)\b/i.test(lineText(all[line.at])) ||
        own.some((up) => dom(up).matches(`${CONTROL},label`) || isCart(up)),
      near_title: depthIn(aboveTitle),
      near_hint: aboveHint.size && (!card || aboveHint.has(card)) ? depthIn(aboveHint) : null,
    };
  };
  return [lines.map(placed), declaredPrices()];
};
