// Rules out elements that cannot have a name, so that the browser is asked about few of them.

import { dom, labelsOf, lettersOf } from "../../tab/js/dom.js";
import { countNodes, everyMatch, knownRoots } from "../../tab/js/shadow_roots.js";
import { alternativesIn, selectorsOfRules } from "../../tab/js/style_sheets.js";
import { UntilChanged } from "./until_changed.js";

// Their names come from these attributes, their labels or their content, and from nowhere else.
const SIMPLY_NAMED =
  "a,button,div,span,h1,h2,h3,h4,h5,h6,tr,td,th,select,textarea," +
  "input:not([type=file],[type=image],[type=submit]:not([value]),[type=reset]:not([value]))";
const TAKES_LABELS = new Set(["button", "input", "select", "textarea"]);
const OWN_NAMES = ["aria-label", "title", "placeholder", "aria-placeholder", "value"];
const NAMED_BY_ANOTHER = "[aria-labelledby],[aria-owns],[popovertarget],[interestfor],[commandfor]";
const IS_SIMPLE = `:is(${SIMPLY_NAMED}):not(${NAMED_BY_ANOTHER})`;
// Inside an element, these add words that are not in its text.
const ADDS_WORDS =
  `${NAMED_BY_ANOTHER},[aria-label],[title],[alt],[aria-valuenow],[aria-valuetext],` +
  "svg,slot,style,script,input,select,textarea,q,progress,meter,math,ruby,img,li,details,table,video,audio";
// With fewer candidates, their computed styles are the quicker way to generated content.
const MANY_CANDIDATES = 50;
const LONGEST_KEPT_TEXT = 1000;

function isSubsequence(few, many) {
  let at = 0;
  for (const letter of few) if (!(at = many.indexOf(letter, at) + 1)) return false;
  return true;
}

// A test for whether an element holds a component, or anything given words by ::before or ::after.
function unseenWordsTest(candidates) {
  const hasWords = ({ content }) =>
    !!content && !!lettersOf(content.replace(/^(none|normal)$/, ""));
  const selectors = candidates > MANY_CANDIDATES && selectorsOfRules(hasWords, candidates * 20);
  const hosts = (selectors || [])
    .flatMap(alternativesIn)
    .flatMap((selector) => everyMatch(selector.replace(/(?<!\\)::?(before|after)\b.*/, ":is(*)")));
  const holders = new Set();
  for (const part of [...hosts, ...countNodes().custom, ...knownRoots.map((root) => root.host)]) {
    for (let up = part; up && !holders.has(up); up = dom(up).parentElement) holders.add(up);
  }
  const generates = (element) =>
    ["::before", "::after"].some((side) => hasWords(getComputedStyle(element, side)));
  return (element) =>
    holders.has(element) ||
    (!selectors && [element, ...dom(element).querySelectorAll("*")].some(generates));
}

// In capitals, all the markup that its name can come from. Null if there is more to it.
const sourcesOfName = new UntilChanged((element) => {
  if (TAKES_LABELS.has(dom(element).localName) || !dom(element).matches(IS_SIMPLE)) return null;
  if (dom(element).firstElementChild && dom(element).querySelector(ADDS_WORDS)) return null;
  let text = dom(element).textContent;
  if (text.length > LONGEST_KEPT_TEXT) return null;
  for (const name of dom(element).getAttributeNames())
    if (OWN_NAMES.includes(name)) text += dom(element).getAttribute(name);
  return text.toUpperCase();
});

const mayDropOut = (part) =>
  dom(part).matches("[aria-hidden],[inert],[role],button,a") ||
  !dom(part).checkVisibility({ visibilityProperty: true }) ||
  (!!dom(part).textContent && getComputedStyle(part).contentVisibility !== "visible");

/**
 * False only for an element whose name, wherever the browser takes it from, is not this one.
 * @param {string} name
 * @param {boolean} exact
 * @param {number} candidates
 */
export function nameTest(name, exact, candidates) {
  const wanted = lettersOf(name);
  const fits = (letters) => (exact ? letters === wanted : letters.includes(wanted));
  // Picking out the letters is slow, and most texts lack some of the wanted ones.
  const mayFit = (text) => isSubsequence(wanted, text.toUpperCase());
  const holdsUnseenWords = unseenWordsTest(candidates);
  const sourcesOf = candidates > MANY_CANDIDATES ? sourcesOfName.current() : null;
  return (element) => {
    const sources = sourcesOf?.(element) ?? null;
    if (sources !== null && !isSubsequence(wanted, sources)) return holdsUnseenWords(element);
    if (!dom(element).matches(IS_SIMPLE)) return true;
    const labels = TAKES_LABELS.has(dom(element).localName) ? labelsOf(element) : [];
    let text = "";
    for (const source of [...labels, element]) {
      if (holdsUnseenWords(source)) return true;
      if (source !== element && dom(source).matches(ADDS_WORDS)) return true;
      if (dom(source).firstElementChild && dom(source).querySelector(ADDS_WORDS)) {
        if ([...dom(source).querySelectorAll(ADDS_WORDS)].some((part) => part !== element))
          return true;
      }
      text += dom(source).textContent;
    }
    for (const attribute of dom(element).getAttributeNames()) {
      const words = OWN_NAMES.includes(attribute) ? dom(element).getAttribute(attribute) : null;
      if (words !== null && mayFit(words) && fits(lettersOf(words))) return true;
    }
    if (!mayFit(text)) return false;
    if (fits(lettersOf(text))) return true;
    // A part that drops out of the name joins the rest.
    const mayLoseWords = () =>
      labels.length || [...dom(element).querySelectorAll("*")].some(mayDropOut);
    return !wanted || !!mayLoseWords();
  };
}
