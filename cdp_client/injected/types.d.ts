// Shapes that several page scripts share, and what Chromium has but TypeScript's library lacks.

/** A node's backendNodeId. */
type NodeId = number;
type Point = [x: number, y: number];
type Box = [x: number, y: number, width: number, height: number];
type Edges = { left: number; top: number; right: number; bottom: number };
/** A node that can be searched. */
type Scope = Document | ShadowRoot | Element;
/** Text to look for. With `flags`, `source` is a pattern. */
type Words = { source: string; flags: string | null; exact: boolean };
/** An object that gains members as a script learns them, or whose shape Python declares. */
type Fields = Record<string, any>;

declare var navigation: EventTarget;
declare var getAccessibleRole: (element: Element) => string;
declare var getAccessibleName: (element: Element) => string;

interface CSSStyleDeclaration {
  webkitTextSecurity: string;
}

interface IntersectionObserverInit {
  trackVisibility?: boolean;
  delay?: number;
}

interface Performance {
  getEntriesByType(type: "navigation"): PerformanceNavigationTiming[];
}

/** Lets `root.host` be read of any root: a document has none. */
interface Document {
  host?: undefined;
  slotAssignment?: undefined;
}
