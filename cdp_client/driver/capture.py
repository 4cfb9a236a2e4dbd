"""Read one document: its accessibility array, and the DOM's facts that complete it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

import anyio
import msgspec

from cdp_client.driver.frames import Document, Frame, Handle
from cdp_client.driver.world import PageChangedError
from cdp_client.errors import ProtocolError
from cdp_client.model.ax import AXNode, AXTree, Placement, Survey
from cdp_client.model.graft import blind_spots, graft
from cdp_client.protocol import Empty, accessibility, dom, dom_debugger, dom_snapshot, page

_POINTER_EVENTS = {"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"}
# A framework's root listens for everything, on behalf of what is inside it.
_MOST_EVENT_TYPES = 20
_NO_ELEMENT = -1


class _Listener(msgspec.Struct, rename="camel", gc=False):
    type: str = ""
    backend_node_id: int = 0


class _Listeners(msgspec.Struct):
    listeners: list[_Listener] = []


class _RareStrings(msgspec.Struct):
    index: list[int] = []
    value: list[int] = []


class _FlatNodes(msgspec.Struct, rename="camel"):
    parent_index: list[int] = []
    backend_node_id: list[int] = []
    shadow_root_type: _RareStrings = msgspec.field(default_factory=_RareStrings)


class _FlatDocument(msgspec.Struct, rename="camel"):
    frame_id: int
    nodes: _FlatNodes


class _FlatDom(msgspec.Struct):
    documents: list[_FlatDocument]
    strings: list[str]


@dataclass
class Capture:
    nodes: list[AXNode]
    survey: Survey
    is_partial: bool = False


async def capture(document: Document) -> Capture:
    world = document.world
    # The survey comes first. If the page changes in between, a ref is then stale, never wrong.
    survey = await survey_document(document)
    tree = accessibility.GetFullAXTree(frame_id=document.frame.id)
    nodes = (await world.checked(document.session.start_as(tree, AXTree))).nodes
    return await complete(document, nodes, survey)


async def complete(
    document: Document, nodes: list[AXNode], survey: Survey, fallback: AXNode | None = None
) -> Capture:
    """Add what only the DOM shows. In a partial tree, `fallback` stands in for lost ancestors."""
    if missing := blind_spots(nodes, survey.facts):
        placements = await document.world.call(list[Placement], "place", missing)
        if fallback is not None:
            fallback.backend_id = _NO_ELEMENT
            for placement in placements:
                placement.ancestors.append(_NO_ELEMENT)
        graft(nodes, placements)
    return Capture(nodes, survey, is_partial=fallback is not None)


async def survey_document(document: Document, *, planned: bool = False) -> Survey:
    world = document.world
    # Asked through an isolated world's object, this corrupts that world and can crash the tab.
    query = dom_debugger.GetEventListeners(
        object_id=await world.page_document(), depth=-1, pierce=True
    )
    types: dict[int, set[str]] = {}
    for listener in (await world.checked(document.session.start_as(query, _Listeners))).listeners:
        types.setdefault(listener.backend_node_id, set()).add(listener.type)
    listened = [
        node_id
        for node_id, kinds in types.items()
        if node_id and kinds & _POINTER_EVENTS and len(kinds) <= _MOST_EVENT_TYPES
    ]
    await world.adopt_unknown(listened)
    return await world.call(Survey, "survey", listened, planned)


async def open_closed_roots(root: Frame) -> None:
    """Let our scripts into the closed shadow roots of one session's documents.

    Finding them takes a copy of the whole DOM, so that is done only when the browser counts more
    nodes than the scripts can reach.
    """
    session, top = root.session, root.document
    documents = {frame.id: frame.document for frame in root.tree if frame.session is session}

    async def unreachable() -> int:
        with session.enabled(dom.Enable(), dom.Disable()):
            search = await top.world.checked(session.start(dom.PerformSearch(query="")))
            session.post(dom.DiscardSearchResults(search_id=search.search_id))
        reached = 0
        for document in documents.values():
            with suppress(PageChangedError):
                reached += await document.world.call(int, "census")
        return search.result_count - reached

    if await unreachable() in (0, top.unreachable_nodes):
        return
    copy = dom_snapshot.CaptureSnapshot(computed_styles=[])
    flat = await top.world.checked(session.start_as(copy, _FlatDom))
    for item in flat.documents:
        if document := documents.get(flat.strings[item.frame_id]):
            nodes, kinds = item.nodes, item.nodes.shadow_root_type
            one_child_each = {
                nodes.parent_index[index]: nodes.backend_node_id[index]
                for index, kind in zip(kinds.index, kinds.value, strict=True)
                if flat.strings[kind] == "closed"
            }
            await document.world.adopt_unknown(one_child_each.values())
    top.unreachable_nodes = await unreachable()


async def owner_of(frame: Frame) -> Handle:
    """The <iframe> that shows this frame."""
    parent = frame.parent
    if parent is not None:
        document = parent.document
        try:
            call = parent.session.start(dom.GetFrameOwner(frame_id=frame.id))
            return Handle(document, (await document.world.checked(call)).backend_node_id)
        except ProtocolError:
            pass
    raise PageChangedError("The frame was removed from the page.")


def mark_as_hung(frame: Frame) -> None:
    """Until its process answers this, the frame is passed over."""
    frame.ping = frame.session.start_as(page.GetFrameTree(), Empty)
    frame.kept_us_waiting = True


async def unresponsive(frames: list[Frame], patience: float) -> list[Frame]:
    """The frames whose own process does not answer. One known to hang costs no second wait."""
    pings = {}
    for frame in frames:
        if frame.ping is None or frame.ping.done:
            frame.ping = frame.session.start_as(page.GetFrameTree(), Empty)
            frame.kept_us_waiting = False
        pings[frame] = frame.ping
    with anyio.move_on_after(patience):
        for frame, ping in pings.items():
            if not frame.kept_us_waiting:
                await ping.arrival()
    for frame, ping in pings.items():
        frame.kept_us_waiting = not ping.done
    return [f for f in frames if f.kept_us_waiting or f.session.blocked or f.session.ended]
