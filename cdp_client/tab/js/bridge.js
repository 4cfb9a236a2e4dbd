// How Python calls the scripts, which run in our isolated world, once for each document.
// Python holds the bridge, so not even that world gains a global.
// Nodes cross the wire as their backendNodeId, which Python tells us the first time.

import { noteClosedRoots } from "./dom.js";

export const idOfNode = new WeakMap();
const nodeOfId = new Map();
const collected = new FinalizationRegistry((id) => nodeWithId(id) || nodeOfId.delete(id));
const parked = new Map();
let lastReplyId = 0;
// Looked up once, as a reply tests every value against it.
const DomNode = Node;

/** @param {NodeId} id */
export const nodeWithId = (id) => nodeOfId.get(id)?.deref();

/**
 * @param {Node} node
 * @param {NodeId} id
 */
function remember(node, id) {
  idOfNode.set(node, id);
  nodeOfId.set(id, new WeakRef(node));
  collected.register(node, id);
}

// JSON text or, if it would hold nodes without ids, the reply's id followed by those nodes.
function reply(value = null) {
  const unnamed = new Set();
  const text = JSON.stringify({ value }, (_, item) =>
    typeof item === "object" && item instanceof DomNode
      ? (idOfNode.get(item) ?? (unnamed.add(item), 0))
      : item,
  );
  if (!unnamed.size) return text;
  parked.set(++lastReplyId, [value, [...unnamed]]);
  parked.delete(lastReplyId - 100); // Its caller was cancelled.
  return [lastReplyId, ...unnamed];
}

/** @param {Record<string, Function>} functions */
export const bridgeTo = (functions) => ({
  /**
   * @param {string} name
   * @param {unknown[]} args
   */
  call(name, args) {
    /** @type {NodeId[]} */
    const missing = [];
    /** @type {(item: any) => any} */
    const revive = (item) => {
      if (Array.isArray(item)) return item.map(revive);
      if (!item?.$node) return item;
      return nodeWithId(item.$node) ?? missing.push(item.$node);
    };
    const revived = revive(args);
    if (missing.length) return JSON.stringify({ missing });
    const value = functions[name](...revived);
    return value instanceof Promise ? value.then(reply) : reply(value);
  },

  /**
   * @param {number} replyId
   * @param {NodeId[]} ids
   */
  finishReply(replyId, ids) {
    /** @type {[any, Node[]]} */
    const [value, nodes] = parked.get(replyId);
    parked.delete(replyId);
    nodes.forEach((node, index) => remember(node, ids[index]));
    return reply(value);
  },

  /**
   * @param {NodeId[]} ids
   * @param {...Node} nodes
   */
  adopt(ids, ...nodes) {
    nodes.forEach((node, index) => {
      remember(node, ids[index]);
      if (node instanceof Node) noteClosedRoots(node);
    });
    return reply();
  },
});

/** @param {NodeId[]} ids */
export const unknown = (ids) => ids.filter((id) => !nodeWithId(id));

/** @param {NodeId} id */
export const elementWithId = (id) => (nodeWithId(id) instanceof Element ? nodeWithId(id) : null);
