"""A tab's page before and after an action, read no further than their diff needs."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from cdp_client.changes.baseline import OMITTED, Baseline
from cdp_client.changes.narrow import narrow
from cdp_client.changes.ref_index import Roster, enrol, give_refs, revise
from cdp_client.changes.refetch import UnsureError, open_ledger, refetch
from cdp_client.model import limits
from cdp_client.model.diff import SnapshotDiff, diff_trees
from cdp_client.model.node import Node
from cdp_client.snapshots.capture import capture
from cdp_client.snapshots.take import fill_frames, frames_by_owner, graft_frames, live_frames
from cdp_client.tab.deadline import Progress, retry
from cdp_client.tab.frames import Document
from cdp_client.tab.tab import Tab
from cdp_client.util.gc_pause import collector_paused

# A document with fewer DOM nodes is simply read whole each time.
LARGE_DOCUMENT = 3000


@dataclass
class _Reading:
    """A large document at one moment."""

    baseline: Baseline
    roster: Roster
    secretive: list[int]
    # For each <iframe>, its frame's content and the states that say why there is none.
    frames: dict[int, Node] = field(default_factory=dict)

    def tree(self, kept: set[str] | None = None) -> Node:
        return self.finished(self.baseline.tree(kept, self.frames))

    def finished(self, root: Node) -> Node:
        give_refs(root, self.roster)
        for owner in [node for node in root.walk() if node.backend_node_id in self.frames]:
            filled = self.frames[owner.backend_node_id]
            owner.children = filled.children
            owner.states.update(filled.states)
        return root


@dataclass
class Sight:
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


async def catch_sight(tab: Tab, progress: Progress) -> Sight:
    return await retry(progress, lambda: _look(tab, progress))


def compare(before: Sight, after: Sight, *, with_alerts: bool) -> tuple[SnapshotDiff, str]:
    """What changed and, `with_alerts`, text that includes that of the alerts in either."""
    old, new = before.reading, after.reading
    if old is not None and new is not None and after.follows is old:
        differing = set(after.differing)
        for side in (old, new):
            elements = side.baseline.by_element
            differing |= {elements[owner] for owner in side.frames if owner in elements}
            differing |= side.baseline.live if with_alerts else set()
        kept = narrow(old.baseline, new.baseline, differing, old.roster).kept
        trees = old.tree(kept), new.tree(kept)
        diff = diff_trees(*trees)
        if not any(change.text.startswith(OMITTED) for change in diff.changes):
            return diff, _text(trees) if with_alerts else ""
    trees = before.whole_tree(), after.whole_tree()
    return diff_trees(*trees), _text(trees) if with_alerts else ""


def _text(trees: tuple[Node, Node]) -> str:
    return "".join(tree.text for tree in trees)


async def _look(tab: Tab, progress: Progress) -> Sight:
    main = tab.frames.main
    if main.navigating:
        progress.stage = "the page is waiting for its server"
    document = main.document
    limits.refuse_above(limits.MOST_FRAMES, len(tab.frames.by_id) - 1, "frames")
    await live_frames(tab, progress)
    # Taken out meanwhile: a look that is cut short has used up the page's notes.
    last = _latest.pop(document, None)
    if last is None and not await _is_worth_a_baseline(document):
        return Sight(await graft_frames(document, None))
    frames = await frames_by_owner(document)
    owners = {owner: Node("iframe") for owner in frames}
    sight = None
    if last is not None:
        with suppress(UnsureError):
            sight = await _update(document, last, owners)
    sight = sight or await _read_whole(document, owners)
    reading = sight.reading
    assert reading is not None
    # A hidden frame has no owner in the tree.
    await fill_frames(document, [(owners[k], frames[k]) for k in frames if k in reading.roster])
    if sight.root is not None:
        reading.finished(sight.root)
    _latest[document] = reading
    return sight


async def _is_worth_a_baseline(document: Document) -> bool:
    """One that is too large to read is refused more quickly without."""
    return LARGE_DOCUMENT <= await document.world.call(int, "census", False) <= limits.MOST_NODES


async def _read_whole(document: Document, owners: dict[int, Node]) -> Sight:
    secretive = await open_ledger(document)
    seen = await capture(document)
    with collector_paused():
        baseline = Baseline.of(seen.nodes, seen.survey)
        root = baseline.tree(None, owners)
        roster = enrol(root, baseline, document.refs)
    return Sight(root, _Reading(baseline, roster, secretive, owners))


async def _update(document: Document, last: _Reading, owners: dict[int, Node]) -> Sight:
    update = await refetch(document, last.baseline, last.secretive)
    old, new = last.baseline, update.baseline
    differing = update.differing
    for side in (old, new):
        elements = side.by_element
        differing |= {elements[o] for o in owners.keys() ^ last.frames.keys() if o in elements}
    part = narrow(old, new, differing, last.roster)
    exact = {s.nodes[key].backend_id for s in (old, new) for key in part.exact if key in s.nodes}
    roster = revise(last.roster, new.tree(part.kept, owners), exact, old, new, document.refs)
    # A change can cost a twin elsewhere its ref.
    differing |= {
        new.by_element[key]
        for key, member in roster.items()
        if key in last.roster and last.roster[key].ref != member.ref
    }
    return Sight(None, _Reading(new, roster, update.secretive, owners), last, differing)
