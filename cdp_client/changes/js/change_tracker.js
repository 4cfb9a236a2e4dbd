// Which sections of a document may read differently than when it was last asked.

import { elementWithId } from "../../tab/js/bridge.js";
import {
  EVERY_MUTATION, areSame, dom, isText, lineage, queryAll, referencedBy, shadowOf,
  withAncestors, withLabelIndex,
} from "../../tab/js/dom.js";
import { focusedElement } from "../../tab/js/element_state.js";
import { countNodes, everyMatch, knownRoots } from "../../tab/js/shadow_roots.js";
import { ownTimeout } from "../../tab/js/timers.js";
import { isDialog, questionOf } from "../../snapshots/js/dialog_question.js";
import { MAY_GET_A_REF, inWalk } from "../../snapshots/js/dom_facts.js";
import { LONGEST_RUN, recordAt } from "../../snapshots/js/records.js";
import { servesItsItems } from "../../snapshots/js/usable.js";
import { Sections, besideGap } from "./sections.js";
import { Matching, StyleState, differs } from "./style_state.js";

// In milliseconds since the last question.
const TRACKER_LIFETIME = 300_000;
// Between two questions. Past these, reading the whole document is as quick, and a page that keeps
// changing is not to pay for being watched.
const MOST_TRACKED_NODES = 3000;
const MOST_MUTATIONS = 5000;

// These say nothing of an element's descendants, other than through their style.
const STYLING_ATTRIBUTE = /^(class|style|id|data-.*)$/;
const REFERRING =
  "label,[aria-labelledby],[aria-describedby],[aria-activedescendant],[aria-owns],[usemap]";

const MAY_HOST = /^(span|div|p|h[1-6]|section|article|aside|blockquote|body|footer|header|main|nav)$|-/;
// These can move things with no mutation.
const LAYOUT_EVENTS = ["load", "error", "scroll"];

let tracker = null;

class ChangeTracker {
  // Nodes that changed; elements whose attributes or children did; and nodes taken out.
  #dirty = new Set();
  #styled = new Set();
  #parents = new Set();
  #removed = new Set();
  #observer = new MutationObserver((mutations) => this.#note(mutations));
  #listening = new AbortController();
  #roots = new WeakSet();
  #hosts = new WeakSet();
  #mayHost = new Set();
  #styles = new StyleState();
  #references = new WeakMap();
  #referrers = new Matching(REFERRING);
  #referring = [];
  #records = new WeakMap();
  #listened = new Set();
  #focused = null;
  #title = document.title;
  #hasFocus = false;
  #base = document.baseURI;
  #isLoading = document.readyState === "loading";
  #designMode = document.designMode;
  #mutations = 0;
  #timer = 0;
  // Until the styles are noted: watches for anything that happens.
  #untilSurvey = null;
  #isBrief = false;

  // Noting every element's style takes long. If that `isPutOff` until the page has been read, it
  // holds only if nothing at all happens meanwhile.
  constructor(listened, isPutOff) {
    this.#listened = listened;
    this.#followRoots();
    this.#followFocus();
    this.#styles.touched(true);
    if (isPutOff) this.#watchUntilSurvey();
    else this.#survey();
    this.#clear();
  }

  get isPutOff() {
    return !!this.#untilSurvey;
  }

  get knowsRules() {
    return this.#styles.rules.areKnown;
  }

  #watchUntilSurvey() {
    const { signal } = (this.#untilSurvey = new AbortController());
    const end = () => this.end();
    for (const root of knownRoots) {
      for (const type of LAYOUT_EVENTS) root.addEventListener(type, end, { capture: true, signal });
    }
    document.fonts.addEventListener("loadingdone", end, { signal });
  }

  #survey() {
    this.#isBrief = !!this.#untilSurvey;
    this.#untilSurvey?.abort();
    this.#untilSurvey = null;
    this.#followHosts(knownRoots);
    this.#styles.survey(this.#listened, this.#isBrief);
    this.#followReferences(true);
    this.#noteRecords([...everyMatch(MAY_GET_A_REF), ...this.#listened]);
    this.#clear();
  }

  // What changed while the page was read may have been read either way. Should it change back,
  // no comparison with what was noted before would show that.
  afterRead() {
    this.#note(this.#observer.takeRecords());
    const touched = this.#styles.touched(this.#mutations > 0);
    for (const node of [...this.#styled, ...touched]) this.#dirty.add(node);
    if (!this.#untilSurvey) return;
    this.#followFocus();
    const isMoving = this.#styles.isAnimated || document.fonts.status === "loading";
    if (this.#mutations || this.#dirty.size || isMoving || !this.knowsRules) this.end();
    else this.#survey();
  }

  end() {
    this.#observer.disconnect();
    this.#listening.abort();
    this.#untilSurvey?.abort();
    clearTimeout(this.#timer);
    if (tracker === this) tracker = null;
  }

  // Null if the whole document has to be read.
  plan({ isWalked, isThorough }, listened, altered, hosts) {
    this.#note(this.#observer.takeRecords());
    altered.forEach((element) => this.#dirty.add(element));
    if (tracker !== this || this.#untilSurvey || this.#isLoading) return null;
    if (this.#dirty.has(document.documentElement) || !this.#poll(listened)) return null;
    if (this.#dirty.size || this.#parents.size || this.#styled.size)
      this.#styles.counting.forEach((element) => this.#dirty.add(element));
    if (!this.#followReferences()) return null;
    this.#followRecords();
    const sections = new Sections(hosts, listened);
    for (const node of this.#dirty) sections.add(node);
    for (const element of [...this.#styled, ...this.#parents]) sections.addAlone(element);
    const plan = sections.plan(this.#removed, isWalked);
    if (plan) {
      this.#noteRecords(sections.elements.filter((one) => dom(one).matches(MAY_GET_A_REF)));
      // What an element holds has a say in what must be watched of it.
      this.#styles.review([...sections.elements, ...plan.spine], listened, { isDeep: false });
      if (isThorough && this.#isBrief) this.#styles.survey(listened, (this.#isBrief = false));
    }
    this.#clear();
    return plan;
  }

  #clear() {
    for (const nodes of [this.#dirty, this.#styled, this.#parents, this.#removed]) nodes.clear();
    this.#mutations = 0;
    clearTimeout(this.#timer);
    this.#timer = ownTimeout(() => this.end(), TRACKER_LIFETIME);
  }

  #note(mutations) {
    if ((this.#mutations += mutations.length) > MOST_MUTATIONS) return this.end();
    for (const mutation of mutations) {
      const { type, target, attributeName } = mutation;
      if (document.head?.contains(target)) continue;
      if (type === "childList") this.#noteChildren(mutation);
      else if (STYLING_ATTRIBUTE.test(attributeName)) this.#styled.add(target);
      else if (attributeName === "slot" || target instanceof HTMLSlotElement)
        this.#dirty.add(
          attributeName === "slot" ? (dom(target).parentElement ?? target) : hostOf(target),
        );
      else this.#dirty.add(target);
      const sets = [this.#dirty, this.#styled, this.#parents, this.#removed];
      if (sets.some(({ size }) => size > MOST_TRACKED_NODES)) return this.end();
    }
  }

  #noteChildren({ target, addedNodes, removedNodes, previousSibling, nextSibling }) {
    const parent = target instanceof ShadowRoot ? target.host : target;
    const hasSlot = (node) => node instanceof HTMLSlotElement || dom(node).querySelector?.("slot");
    if (target === document || shadowOf(target)) this.#dirty.add(parent);
    else if (
      dom(target).getRootNode() !== document &&
      [...addedNodes, ...removedNodes].some(hasSlot)
    )
      this.#dirty.add(hostOf(target));
    this.#parents.add(parent);
    for (const node of addedNodes) this.#dirty.add(node);
    for (const node of removedNodes) this.#removed.add(node);
    if (!removedNodes.length) return;
    for (const node of besideGap(previousSibling, nextSibling)) this.#dirty.add(node);
  }

  // Looks for the changes that are no mutations. False if one bears on the whole document.
  #poll(listened) {
    this.#followRoots();
    this.#followHosts([...this.#dirty]);
    for (const element of [...listened, ...this.#listened]) {
      const isPage = element === document.body || element === document.documentElement;
      if (!isPage && listened.has(element) !== this.#listened.has(element))
        this.#dirty.add(element);
    }
    this.#listened = listened;
    const suspects = [...this.#dirty, ...this.#styled];
    const isReshaped = [...suspects, ...this.#removed].some((node) => node && !isText(node));
    const modals = this.#styles.modals;
    for (const element of this.#styles.changed(suspects, listened, isReshaped))
      this.#dirty.add(element);
    this.#followFocus();
    this.#followAddress();
    if (this.#title !== (this.#title = document.title)) this.#parents.add(document.documentElement);
    return areSame(modals, this.#styles.modals) && this.#designMode === document.designMode;
  }

  // A relative link leads elsewhere once the document's address has changed.
  #followAddress() {
    const [before, now] = [this.#base, (this.#base = document.baseURI)];
    if (before.split("#")[0] === now.split("#")[0]) return;
    for (const link of everyMatch(":any-link")) {
      const href = dom(link).getAttribute("href");
      if (href === null || resolved(href, before) !== resolved(href, now)) this.#dirty.add(link);
    }
  }

  // Neither attaching a shadow root nor `slot.assign()` is a mutation.
  #followRoots() {
    for (const root of knownRoots.filter((root) => !this.#roots.has(root))) {
      this.#observer.observe(root, EVERY_MUTATION);
      this.#roots.add(root);
      const { signal } = this.#listening;
      // The browser may show a bubble, which is in its tree but not in the DOM.
      root.addEventListener("invalid", () => this.end(), { capture: true, signal });
      // Once the focus has been in it, however briefly, an aria-hidden element is exposed.
      root.addEventListener("focusin", () => this.#followFocus(), { capture: true, signal });
      if (!root.host) continue;
      this.#dirty.add(root.host);
      if (root.slotAssignment === "manual")
        root.addEventListener("slotchange", () => this.#dirty.add(root.host), { signal });
    }
  }

  // An empty root is not among the known ones, as it adds nothing to the count of nodes.
  // Any new element is among the `changed` nodes, or below.
  #followHosts(changed) {
    for (const top of changed) {
      if (!dom(top)?.isConnected || !dom(top).querySelectorAll) continue;
      for (const element of [top, ...queryAll(top, "*")])
        if (MAY_HOST.test(dom(element).localName)) this.#mayHost.add(element);
    }
    for (const element of this.#mayHost) {
      if (this.#removed.size && !element.isConnected) this.#mayHost.delete(element);
      else if (seemsToBeHost(element) && !this.#hosts.has(element)) {
        this.#dirty.add(element);
        this.#hosts.add(element);
      }
    }
  }

  // The focus lifts aria-hidden, and stands for the selection in some widgets.
  #followFocus() {
    const [before, now] = [this.#focused, (this.#focused = focusedElement())];
    const hadFocus = this.#hasFocus;
    this.#hasFocus = document.hasFocus();
    if (before === now && hadFocus === this.#hasFocus) return;
    for (const element of [before, now]) {
      if (!element || element === document.body) continue;
      const hider = lineage(element).findLast(
        (up) => dom(up).getAttribute("aria-hidden") === "true",
      );
      this.#dirty.add(hider ?? element);
    }
    for (const tab of everyMatch("[role=tab][aria-controls]")) this.#dirty.add(tab);
  }

  // Names and descriptions that come from elsewhere. False if the tree's shape does.
  #followReferences(isFirst = false) {
    const links = this.#referrers
      .after(this.#dirty)
      .map((element) => [element, referencesOf(element)]);
    for (let size = -1; size !== (size = this.#dirty.size);) {
      const above = withAncestors([...this.#dirty, ...this.#styled, ...this.#parents]);
      const isDirty = (node) => lineage(node).some((up) => this.#dirty.has(up));
      const isTouched = (node) => above.has(node) || isDirty(node);
      for (const [element, now] of links) {
        const before = this.#references.get(element) ?? [];
        this.#references.set(element, now);
        const isLabel = dom(element).localName === "label";
        const leads = isLabel || dom(element).hasAttribute("aria-activedescendant");
        const reshapes = dom(element).matches("[aria-owns],[usemap]");
        const isAffected =
          !areSame(before, now) ||
          ((leads || reshapes) && isTouched(element)) ||
          now.some(isTouched);
        if (!isAffected) continue;
        if (reshapes && (before.length || now.length) && !isFirst) return false;
        this.#dirty.add(element);
        if (leads) for (const other of [...before, ...now]) this.#dirty.add(other);
      }
    }
    // A label or an owner that has gone, or has ceased to be one, leaves its mark as well.
    const current = new Set(links.map(([element]) => element));
    for (const [element, before] of this.#referring) {
      if (!current.has(element)) before.forEach((other) => this.#dirty.add(other));
    }
    this.#referring = links;
    return true;
  }

  #noteRecords(elements) {
    for (const element of withAncestors(elements)) this.#records.set(element, this.#recordText(element));
  }

  // With whether its listener is for each of its children.
  #recordText(element) {
    const mayServe = this.#listened.has(element) && element !== document.body;
    return recordText(element) + (mayServe && servesItsItems(element));
  }

  // A ref holds only while the records around its element keep their labels.
  #followRecords() {
    const changed = [...this.#dirty, ...this.#styled, ...this.#parents];
    const near = new Set();
    for (const node of withAncestors(changed.filter((one) => dom(one)?.isConnected))) {
      near.add(node);
      for (const step of ["previousElementSibling", "nextElementSibling"]) {
        let sibling = node;
        for (let left = LONGEST_RUN; left-- && (sibling = dom(sibling)[step]);) near.add(sibling);
      }
    }
    for (const element of near) {
      if (this.#records.has(element) && differs(this.#records, element, this.#recordText(element)))
        this.#dirty.add(element);
    }
  }
}

// A closed root gives itself away by a child that it leaves out, which then has no style at all.
function seemsToBeHost(element) {
  if (element.shadowRoot) return true;
  const child = element.firstElementChild;
  if (!child || dom(child).checkVisibility() || !element.checkVisibility()) return false;
  return !getComputedStyle(child).display;
}

function resolved(href, base) {
  try {
    return new URL(href, base).href;
  } catch {
    return href;
  }
}

const hostOf = (node) => dom(node).getRootNode().host ?? dom(node).parentNode ?? node;

function recordText(element) {
  const record = recordAt(element);
  const text = record ? JSON.stringify([record.cells, record.explicit, record.doubtful]) : "";
  return isDialog(element) ? text + JSON.stringify(questionOf(element)) : text;
}

function referencesOf(element) {
  const map = dom(element).useMap && `map[name="${CSS.escape(dom(element).useMap.slice(1))}"]`;
  return [
    ...(dom(element).ariaLabelledByElements ?? referencedBy(element, "aria-labelledby")),
    ...(dom(element).ariaDescribedByElements ?? referencedBy(element, "aria-describedby")),
    ...referencedBy(element, "aria-activedescendant"),
    ...referencedBy(element, "aria-owns"),
    dom(element).localName === "label" && dom(element).control,
    map && dom(element).getRootNode().querySelector(map),
  ].filter(Boolean);
}

const watched = () => ({ customElements: countNodes().custom, knowsRules: !!tracker?.knowsRules });

// A shadow root, a text or the document can listen too.
const elementsWithIds = (ids) => new Set(ids.map(elementWithId).filter(Boolean));

/**
 * Starts anew, just before the whole document is read.
 * @param {NodeId[]} listenedIds
 * @param {boolean} isPutOff
 */
export const startTracking = (listenedIds, isPutOff) => {
  tracker?.end();
  tracker = withLabelIndex(() => new ChangeTracker(elementsWithIds(listenedIds), isPutOff));
  return watched();
};

export const afterTrackedRead = () => inWalk(!tracker?.isPutOff, () => tracker?.afterRead());

/**
 * `isWalked` if the walk is to read the sections, rather than the browser. `isThorough` if the
 * styles that a brief survey left out are to be noted now.
 * @param {{ isWalked: boolean, isThorough: boolean }} options
 * @param {...NodeId[]} idLists
 */
export const planChanges = (options, ...idLists) => {
  const [listened, altered, hosts] = idLists.map(elementsWithIds);
  const plan = withLabelIndex(() => tracker?.plan(options, listened, altered, hosts));
  return plan && { ...plan, watched: watched() };
};

// As its timer does.
export const stopTracking = () => tracker?.end();
