"""Read only a part of a document's accessibility tree."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import nullcontext, suppress

import msgspec

from cdp_client.errors import ProtocolError
from cdp_client.model.ax import AXNode, AXTree, AXValue
from cdp_client.protocol import accessibility, dom
from cdp_client.snapshots.capture import Capture, begin_facts_of_part, complete
from cdp_client.tab.accessibility import accessibility_on
from cdp_client.tab.foreground import in_front_if_slow
from cdp_client.tab.frames import Document
from cdp_client.tab.tab import Tab
from cdp_client.wire.call import PendingCall


class _Part(msgspec.Struct):
    node: int
    # The index of the part that it is in; -1 at the top.
    parent: int
    whole: bool
    # If given, the part is this pseudo-element of the node: "before" or "after".
    pseudo: str = ""


class _DomNode(msgspec.Struct, rename="camel"):
    backend_node_id: int
    pseudo_type: str = ""
    pseudo_elements: list[_DomNode] = []


class _Described(msgspec.Struct):
    node: _DomNode


class FetchPlan(msgspec.Struct):
    """What to fetch, as `planElements` or `planBox` in regions/js/regions.js gives it."""

    parts: list[_Part]
    title: str
    # A hidden page draws no frames, and `queryAXTree` waits for one.
    hidden: bool


async def _find_pseudo_elements(document: Document, plan: FetchPlan) -> None:
    """Scripts cannot reach them, so the plan names their elements instead."""
    parts = [part for part in plan.parts if part.pseudo]
    calls = [
        document.session.start_as(dom.DescribeNode(backend_node_id=part.node, depth=0), _Described)
        for part in parts
    ]
    for part, call in zip(parts, calls, strict=True):
        part.node, part.whole = 0, True
        with suppress(ProtocolError):
            for one in (await document.world.checked(call)).node.pseudo_elements:
                if one.pseudo_type == part.pseudo:
                    part.node = one.backend_node_id


async def capture_part(tab: Tab, document: Document, plan: FetchPlan) -> Capture:
    # Waking a page that is in front would only show it a needless focus event.
    if plan.hidden:
        tab.wake()
    await _find_pseudo_elements(document, plan)
    reading_facts = await begin_facts_of_part(document)
    with accessibility_on(document):
        calls = _ask_for_parts(document, plan)
        dom_facts = await reading_facts
        # Only these calls wait for a frame, so only their slowness says that none is drawn.
        async with in_front_if_slow(tab) if tab.is_awake else nullcontext():
            nodes = await _joined_parts(document, plan, calls)
    return await complete(document, nodes, dom_facts, fallback=nodes[0])


def _ask_for_parts(document: Document, plan: FetchPlan) -> list[PendingCall[AXTree]]:
    return [
        document.session.start_as(
            accessibility.QueryAXTree(backend_node_id=part.node)
            if part.whole
            else accessibility.GetPartialAXTree(backend_node_id=part.node, fetch_relatives=False),
            AXTree,
        )
        for part in plan.parts
    ]


async def _joined_parts(
    document: Document, plan: FetchPlan, calls: Iterable[PendingCall[AXTree]]
) -> list[AXNode]:
    """The root comes first."""
    root = AXNode("part", role=AXValue("RootWebArea"), name=AXValue(plan.title))
    nodes = [root]
    tops: list[AXNode] = []
    children: dict[str, list[str]] = {root.node_id: []}
    for index, (part, call) in enumerate(zip(plan.parts, calls, strict=True)):
        fetched: list[AXNode] = []
        with suppress(ProtocolError):  # It has just been removed.
            fetched = (await document.world.checked(call)).nodes
        top = next((node for node in fetched if node.backend_id == part.node), None)
        if top is None:
            top, fetched = AXNode(ignored=True, backend_id=part.node), []
        if not part.whole or not fetched:
            # Nodes outside the tree have no ids of their own.
            top.node_id, fetched = f"part{index}", [top]
            children[top.node_id] = []
        top.parent_id = (tops[part.parent] if part.parent >= 0 else root).node_id
        children[top.parent_id].append(top.node_id)
        tops.append(top)
        nodes += fetched
    for node in (root, *tops):
        if node.node_id in children:
            node.child_ids = tuple(children[node.node_id])
    return nodes
