// Numbers the steps, reports them, and takes them back.

import {
  closeOutcome, hovered, hoversFor, lastStep, setLastStep, watchOutcome,
} from "./changes.js";
import { nameLater, tell } from "./names.js";

let steps = 0;

export const newStepId = () => ++steps;

export function emit(action, captured, fields = {}, before = null) {
  const element = captured?.element;
  closeOutcome();
  for (const hover of element ? hoversFor(element) : []) {
    if (lastStep?.element === element || lastStep?.element === hover.element) continue;
    tell("step", { id: ++steps, action: "hover", element: hover.element, ...hover.seen });
    nameLater(steps, hover);
  }
  tell("step", { id: ++steps, action, element, ...captured?.seen, ...fields });
  if (captured) nameLater(steps, captured);
  setLastStep({ id: steps, action, element, captured, at: performance.now() });
  if (hovered) hovered.isSpent = true;
  if (before) watchOutcome(steps, captured, before);
}

export function retract(id) {
  tell("retract", { id });
  if (lastStep?.id === id) setLastStep(null);
}
