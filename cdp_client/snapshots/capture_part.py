"""Read only a part of a document's accessibility tree."""

from __future__ import annotations

from contextlib import suppress

import msgspec

from cdp_client.errors import ProtocolError
from cdp_client.model.ax import AXNode, AXTree, AXValue, DomFacts
from cdp_client.protocol import accessibility, dom
from cdp_client.snapshots.capture import Capture, complete, read_dom_facts
from cdp_client.tab.accessibility import accessibility_on
from cdp_client.tab.frames import Document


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


async def capture_part(document: Document, plan: FetchPlan) -> Capture:
    dom_facts = await read_dom_facts(document, planned=True)
    await _find_pseudo_elements(document, plan)
    with accessibility_on(document):
        return await _fetch_parts(document, plan, dom_facts)


async def _fetch_parts(document: Document, plan: FetchPlan, dom_facts: DomFacts) -> Capture:
    calls = [
        document.session.start_as(
            accessibility.QueryAXTree(backend_node_id=part.node)
            if part.whole
            else accessibility.GetPartialAXTree(backend_node_id=part.node, fetch_relatives=False),
            AXTree,
        )
        for part in plan.parts
    ]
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
    return await complete(document, nodes, dom_facts, fallback=root)
