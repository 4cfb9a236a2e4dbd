"""A snapshot of a whole tab: every frame's tree, given refs and attached in place."""

from __future__ import annotations

from collections.abc import Container, Iterator
from contextlib import contextmanager

import anyio

from cdp_client.errors import PageChangedError, ProtocolError, TabClosedError, TabCrashedError
from cdp_client.model import limits, roles
from cdp_client.model.build import build_tree
from cdp_client.model.fingerprints import take_fingerprints
from cdp_client.model.interactive import keep_interactive
from cdp_client.model.node import Node
from cdp_client.model.snapshot import Snapshot
from cdp_client.protocol import dom
from cdp_client.snapshots.capture import Capture, capture_quickly, mark_as_hung, unresponsive
from cdp_client.snapshots.pdf_text import pdf_nodes
from cdp_client.tab.deadline import Deadline, retry
from cdp_client.tab.frames import Document, Frame
from cdp_client.tab.shadow_roots import learn_shadow_roots
from cdp_client.tab.tab import Tab
from cdp_client.util.gc_pause import collector_paused

# How long a frame in another process may take to show that it is alive.
_FRAME_TIMEOUT = 1.0
_LONGEST_FRAME_READ = 8.0

# Frames yet to be read, each with the node that will hold it.
_Slots = list[tuple[Node, Frame]]


async def read_document(document: Document) -> Node:
    """One document's tree, with its refs brought up to date."""
    return _tree_with_refs(document, await capture_quickly(document), ())


def deserving_refs(root: Node) -> dict[int, Node]:
    """The nodes that get a ref, by the browser's id for each."""
    return {
        node.backend_node_id: node
        for node in root.walk()
        if node.backend_node_id and (node.is_control or node.role in roles.SCOPES)
    }


@collector_paused()
def _tree_with_refs(document: Document, seen: Capture, frame_owners: Container[int]) -> Node:
    facts = {fact.node: fact for fact in seen.dom_facts.facts}
    root = build_tree(seen.nodes, facts, frame_owners)
    if seen.dom_facts.loading:
        root.states["loading"] = True
    wanted = deserving_refs(root)
    prints = take_fingerprints(wanted.values(), facts, seen.dom_facts.records)
    refs = (document.refs.assign_some if seen.is_partial else document.refs.assign)(prints)
    for node, print_, ref in zip(wanted.values(), prints, refs, strict=True):
        node.ref, node.context = ref, print_.record_label
    return root


async def live_frames(tab: Tab, deadline: Deadline) -> list[Frame]:
    """The frames that can be read, parents first. A hung one costs a short wait, once."""
    live = [tab.frames.main]
    for frame in live:
        children = tab.frames.children(frame)
        remote = [child for child in children if child.is_session_root]
        max_wait = min(_FRAME_TIMEOUT, deadline.remaining / 3)
        hung = await unresponsive(remote, max_wait)
        live += [child for child in children if child not in hung]
    for frame in live:
        if frame.is_session_root:
            with reading_frame(frame):
                await learn_shadow_roots(frame)
    return [frame for frame in live if not frame.session_root.is_unresponsive]


@contextmanager
def frame_may_vanish(frame: Frame) -> Iterator[None]:
    """An inner frame that navigates or dies as we read it must not fail the whole page."""
    try:
        yield
    except (PageChangedError, ProtocolError, TabClosedError, TabCrashedError):
        if frame is frame.tree.main:
            raise
        frame.tree.main.session.raise_if_unusable()


@contextmanager
def reading_frame(frame: Frame) -> Iterator[None]:
    """A frame in another process may also hang as we read it; the rest is still worth having."""
    root = frame.session_root
    remaining = anyio.current_effective_deadline() - anyio.current_time()
    max_wait = None if root is frame.tree.main else min(remaining * 0.4, _LONGEST_FRAME_READ)
    with frame_may_vanish(frame), anyio.move_on_after(max_wait) as reading:
        yield
    if reading.cancelled_caught:
        mark_as_hung(root)


async def take_snapshot(
    tab: Tab, deadline: Deadline, *, interactive: bool = False, urls: bool = False
) -> Snapshot:
    root = await retry(deadline, lambda: _whole_tree(tab, deadline))
    shown = keep_interactive(root) if interactive else root
    return Snapshot(tab.frames.main.url, root.name, shown, interactive=interactive, urls=urls)


async def _whole_tree(tab: Tab, deadline: Deadline) -> Node:
    return await attach_frames(await document_to_read(tab, deadline), None)


async def document_to_read(tab: Tab, deadline: Deadline) -> Document:
    """The main frame's, once the tab's frames are ready for a read of the whole page."""
    main = tab.frames.main
    if main.navigating:
        deadline.stage = "the page is waiting for its server"
    document = main.document
    limits.refuse_above(limits.MOST_FRAMES, len(tab.frames.by_id) - 1, "frames")
    await live_frames(tab, deadline)
    return document


async def attach_frames(document: Document, seen: Capture | None) -> Node:
    """The tree of a document, or of the part of it already seen, with its frames filled in."""
    root, slots = await _read_with_slots(document, seen)
    await fill_frames(document, slots)
    return root


async def fill_frames(document: Document, slots: _Slots) -> None:
    for owner, frame in slots:
        limits.refuse_above(limits.MOST_FRAMES, len(slots), "frames", is_part=True)
        with reading_frame(frame):
            slots += await _fill(owner, frame)
        if frame.session_root.is_unresponsive and not frame.navigating:
            owner.states.pop("loading", None)
            owner.states["unresponsive"] = True
    if not document.is_current:
        raise PageChangedError("The page keeps navigating.")


async def frames_by_owner(document: Document) -> dict[int, Frame]:
    frames = {}
    asked = {
        child: document.session.start(dom.GetFrameOwner(frame_id=child.id))
        for child in document.frame.tree.children(document.frame)
    }
    for child, call in asked.items():
        with frame_may_vanish(child):
            frames[(await document.world.checked(call)).backend_node_id] = child
    return frames


async def _read_with_slots(document: Document, seen: Capture | None = None) -> tuple[Node, _Slots]:
    # First, as it waits for the viewer's frames.
    pdf_text = await pdf_nodes(document) if document.is_pdf and seen is None else []
    frames = await frames_by_owner(document)
    tree = _tree_with_refs(document, seen or await capture_quickly(document), frames)
    tree.children[:0] = pdf_text
    # A hidden frame has no owner in the tree.
    owners = [node for node in tree.walk() if node.backend_node_id in frames] if frames else []
    return tree, [(owner, frames[owner.backend_node_id]) for owner in owners]


async def _fill(owner: Node, frame: Frame) -> _Slots:
    """Give an <iframe> its frame's content, or a mark that says why there is none."""
    owner.children = []
    if frame.session.blocked or frame.document.is_error_page:
        owner.states["crashed" if frame.session.blocked else "failed"] = True
        return []
    owner.states["loading"] = True
    if frame.session_root.is_unresponsive:
        return []
    inner, slots = await _read_with_slots(frame.document)
    owner.children = inner.children
    never_loaded = frame.url in ("", "about:blank") and not inner.children
    if not inner.states and not (never_loaded and (frame.navigating or not frame.url)):
        del owner.states["loading"]
    return slots
