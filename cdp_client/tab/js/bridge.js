// The files of this folder run as one function in our isolated world, once for each document.
// Python holds the object that it returns, so not even that world gains a global.
// Nodes cross the wire as their backendNodeId, which Python tells us the first time.

const api = {};
const idOfNode = new WeakMap();
const nodeOfId = new Map();
const collected = new FinalizationRegistry((id) => nodeWithId(id) || nodeOfId.delete(id));
const parked = new Map();
let tickets = 0;

const nodeWithId = (id) => nodeOfId.get(id)?.deref();

function remember(node, id) {
  idOfNode.set(node, id);
  nodeOfId.set(id, new WeakRef(node));
  collected.register(node, id);
}

// JSON text or, if it would hold nodes without ids, a ticket followed by those nodes.
function reply(value = null) {
  const unnamed = new Set();
  const text = JSON.stringify({ value }, (_, item) =>
    item instanceof Node ? (idOfNode.get(item) ?? (unnamed.add(item), 0)) : item,
  );
  if (!unnamed.size) return text;
  parked.set(++tickets, [value, [...unnamed]]);
  parked.delete(tickets - 100); // Its caller was cancelled.
  return [tickets, ...unnamed];
}

const bridge = {
  call(name, args) {
    const missing = [];
    const revive = (item) => {
      if (Array.isArray(item)) return item.map(revive);
      if (!item?.$node) return item;
      return nodeWithId(item.$node) ?? missing.push(item.$node);
    };
    const revived = revive(args);
    if (missing.length) return JSON.stringify({ missing });
    const value = api[name](...revived);
    return value instanceof Promise ? value.then(reply) : reply(value);
  },

  redeem(ticket, ids) {
    const [value, nodes] = parked.get(ticket);
    parked.delete(ticket);
    nodes.forEach((node, index) => remember(node, ids[index]));
    return reply(value);
  },

  adopt(ids, ...nodes) {
    nodes.forEach((node, index) => {
      remember(node, ids[index]);
      if (node instanceof Node) noteClosedRoots(node);
    });
    return reply();
  },
};

api.unknown = (ids) => ids.filter((id) => !nodeWithId(id));
