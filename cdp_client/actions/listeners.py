"""Which events a page listens for, on the focused field or on an element that was pressed."""

from __future__ import annotations

from typing import NamedTuple

from cdp_client.protocol import dom, dom_debugger, runtime
from cdp_client.tab.frames import Frame, Handle
from cdp_client.tab.world import Evaluated, Resolved
from cdp_client.wire.call import PendingCall

# Each world sees only its own listeners, so this runs in the page's. It changes nothing.
_TYPES = """(() => {
  let node = document.activeElement;
  while (node.shadowRoot?.activeElement) node = node.shadowRoot.activeElement;
  if (!node.matches("input,textarea")) return null;
  const types = Object.keys(getEventListeners(window));
  for (let depth = 0; node; depth++) {
    if (depth > 500) return null;
    types.push(...Object.keys(getEventListeners(node)));
    const slot = node instanceof HTMLFormElement ? null : node.assignedSlot;
    const parent = slot ?? Reflect.get(Node.prototype, "parentNode", node);
    node = node instanceof ShadowRoot ? node.host : parent;
  }
  return types.join(" ");
})()"""


class Listeners(NamedTuple):
    for_keys: bool = True
    for_leaving: bool = True


def ask_for_listeners(frame: Frame) -> PendingCall[Evaluated]:
    command = runtime.Evaluate(expression=_TYPES, include_command_line_api=True, silent=True)
    return frame.session.start_as(command, Evaluated)


def listeners_in(reply: Evaluated) -> Listeners:
    """A field out of the script's reach, as in a frame or a closed root, may have any."""
    if reply.exception_details or not isinstance(reply.result.value, str):
        return Listeners()
    types = set(reply.result.value.split())
    return Listeners(
        for_keys=bool(types & {"keydown", "keyup"}),
        for_leaving=bool(types & {"blur", "focusout", "change"}),
    )


async def listens_for_clicks(element: Handle) -> bool:
    world, session = element.world, element.document.session
    # Without a context this is the page's own object, the only kind that is safe to ask about.
    resolving = session.start_as(dom.ResolveNode(backend_node_id=element.node_id), Resolved)
    object_id = (await world.checked(resolving)).object.object_id
    asking = session.start(dom_debugger.GetEventListeners(object_id=object_id))
    session.post(runtime.ReleaseObject(object_id=object_id))
    return any(listener.type == "click" for listener in (await world.checked(asking)).listeners)
