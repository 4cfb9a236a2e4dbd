// Answers about elements that are kept from one lookup to the next, while their markup stands.

import { EVERY_MUTATION, dom, isElement } from "../../tab/js/dom.js";
import { knownRoots } from "../../tab/js/shadow_roots.js";

// In changes and added elements since the last lookup. A busy page is not to pay for being watched.
const MOST_CHANGES = 200;

export class UntilChanged {
  #answers = new WeakMap();
  #observer = new MutationObserver((changes) => this.#forget(changes));
  #roots = null;
  #changes = 0;
  #compute;

  /** @param {(element: Element) => unknown} compute From its attributes and descendants alone. */
  constructor(compute) {
    this.#compute = compute;
  }

  /**
   * The function with its kept answers. It serves elements of the known roots, until the page runs.
   * @returns {(element: Element) => any}
   */
  current() {
    this.#forget(this.#observer.takeRecords());
    this.#changes = 0;
    if (this.#roots !== knownRoots) {
      this.#stop();
      for (const root of (this.#roots = knownRoots)) this.#observer.observe(root, EVERY_MUTATION);
    }
    return (element) => {
      let answer = this.#answers.get(element);
      if (answer === undefined) this.#answers.set(element, (answer = this.#compute(element)));
      return answer;
    };
  }

  #stop() {
    this.#observer.disconnect();
    [this.#answers, this.#roots] = [new WeakMap(), null];
  }

  /** @param {MutationRecord[]} changes */
  #forget(changes) {
    for (const { target, addedNodes } of changes) {
      if (++this.#changes > MOST_CHANGES) return this.#stop();
      for (let up = target; up; up = dom(up).parentNode) this.#answers.delete(up);
      // What comes back may have changed while it was away.
      for (const added of [...addedNodes].filter(isElement)) {
        const inside = dom(added).querySelectorAll("*");
        if ((this.#changes += inside.length + 1) > MOST_CHANGES) return this.#stop();
        for (const element of [added, ...inside]) this.#answers.delete(element);
      }
    }
  }
}
