"""A tab's page before and after an action, read no further than their diff needs."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from cdp_client.changes.baseline import OMITTED, Baseline
from cdp_client.changes.narrow import narrow
from cdp_client.changes.ref_index import RefIndex, give_refs, index_refs, revise
from cdp_client.changes.refetch import UnsureError, refetch, start_tracking
from cdp_client.model import limits
from cdp_client.model.diff import SnapshotDiff, diff_trees
from cdp_client.model.node import Node
from cdp_client.snapshots.capture import capture
from cdp_client.snapshots.take import attach_frames, fill_frames, frames_by_owner, live_frames
from cdp_client.tab.deadline import Deadline, retry
from cdp_client.tab.frames import Document
from cdp_client.tab.tab import Tab
from cdp_client.util.gc_pause import collector_paused

# A document with fewer DOM nodes is simply read whole each time.
LARGE_DOCUMENT = 3000


@dataclass
class _Reading:
    """A large document at one moment."""

    baseline: Baseline
    ref_index: RefIndex
    secretive: list[int]
    # For each <iframe>, its frame's content and the states that say why there is none.
    frames: dict[int, Node] = field(default_factory=dict)

    def tree(self, kept: set[str] | None = None) -> Node:
        return self.finished(self.baseline.tree(kept, self.frames))

    def finished(self, root: Node) -> Node:
        give_refs(root, self.ref_index)
        for owner in [node for node in root.walk() if node.backend_node_id in self.frames]:
            filled = self.frames[owner.backend_node_id]
            owner.children = filled.children
            owner.states.update(filled.states)
        return root


@dataclass
class PageState:
    """One look at a page: a whole tree, or a reading and how it differs from the last."""

    root: Node | None = None
    reading: _Reading | None = None
    follows: _Reading | None = None
    differing: set[str] = field(default_factory=set)

    def whole_tree(self) -> Node:
        if self.root is None:
            assert self.reading is not None
            self.root = self.reading.tree()
        return self.root


_latest: WeakKeyDictionary[Document, _Reading] = WeakKeyDictionary()


async def read_page_state(tab: Tab, deadline: Deadline) -> PageState:
    return await retry(deadline, lambda: _read_state(tab, deadline))


def compare(before: PageState, after: PageState, *, with_alerts: bool) -> tuple[SnapshotDiff, str]:
    """What changed and, `with_alerts`, text that includes that of the alerts in either."""
    old, new = before.reading, after.reading
    if old is not None and new is not None and after.follows is old:
        differing = set(after.differing)
        for side in (old, new):
            elements = side.baseline.by_element
            differing |= {elements[owner] for owner in side.frames if owner in elements}
            differing |= side.baseline.live if with_alerts else set()
        kept = narrow(old.baseline, new.baseline, differing, old.ref_index).kept
        trees = old.tree(kept), new.tree(kept)
        diff = diff_trees(*trees)
        if not any(change.text.startswith(OMITTED) for change in diff.changes):
            return diff, _text(trees) if with_alerts else ""
    trees = before.whole_tree(), after.whole_tree()
    return diff_trees(*trees), _text(trees) if with_alerts else ""


def _text(trees: tuple[Node, Node]) -> str:
    return "".join(tree.text for tree in trees)


async def _read_state(tab: Tab, deadline: Deadline) -> PageState:
    main = tab.frames.main
    if main.navigating:
        deadline.stage = "the page is waiting for its server"
    document = main.document
    limits.refuse_above(limits.MOST_FRAMES, len(tab.frames.by_id) - 1, "frames")
    await live_frames(tab, deadline)
    # Taken out meanwhile: a look that is cut short has used up the page's notes.
    last = _latest.pop(document, None)
    if last is None and not await _is_worth_a_baseline(document):
        return PageState(await attach_frames(document, None))
    frames = await frames_by_owner(document)
    owners = {owner: Node("iframe") for owner in frames}
    page_state = None
    if last is not None:
        with suppress(UnsureError):
            page_state = await _update(document, last, owners)
    page_state = page_state or await _read_whole(document, owners)
    reading = page_state.reading
    assert reading is not None
    # A hidden frame has no owner in the tree.
    await fill_frames(document, [(owners[k], frames[k]) for k in frames if k in reading.ref_index])
    if page_state.root is not None:
        reading.finished(page_state.root)
    _latest[document] = reading
    return page_state


async def _is_worth_a_baseline(document: Document) -> bool:
    """One that is too large to read is refused more quickly without."""
    return LARGE_DOCUMENT <= await document.world.call(int, "nodeCount", False) <= limits.MOST_NODES


async def _read_whole(document: Document, owners: dict[int, Node]) -> PageState:
    secretive = await start_tracking(document)
    seen = await capture(document)
    with collector_paused():
        baseline = Baseline.of(seen.nodes, seen.dom_facts)
        root = baseline.tree(None, owners)
        ref_index = index_refs(root, baseline, document.refs)
    return PageState(root, _Reading(baseline, ref_index, secretive, owners))


async def _update(document: Document, last: _Reading, owners: dict[int, Node]) -> PageState:
    update = await refetch(document, last.baseline, last.secretive)
    old, new = last.baseline, update.baseline
    differing = update.differing
    for side in (old, new):
        elements = side.by_element
        differing |= {elements[o] for o in owners.keys() ^ last.frames.keys() if o in elements}
    part = narrow(old, new, differing, last.ref_index)
    exact = {s.nodes[key].backend_id for s in (old, new) for key in part.exact if key in s.nodes}
    ref_index = revise(last.ref_index, new.tree(part.kept, owners), exact, old, new, document.refs)
    # A change can cost a duplicate elsewhere its ref.
    differing |= {
        new.by_element[key]
        for key, member in ref_index.items()
        if key in last.ref_index and last.ref_index[key].ref != member.ref
    }
    return PageState(None, _Reading(new, ref_index, update.secretive, owners), last, differing)
