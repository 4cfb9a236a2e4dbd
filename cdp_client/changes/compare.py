"""What differs between two looks at a page, with no more of their trees built than that takes."""

from __future__ import annotations

from cdp_client.changes.baseline import OMITTED
from cdp_client.changes.narrow import narrow
from cdp_client.changes.reading import PageState
from cdp_client.model.diff import SnapshotDiff, diff_trees
from cdp_client.model.node import Node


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
        trees = old.partial_tree(kept), new.partial_tree(kept)
        diff = diff_trees(*trees)
        if not any(change.text.startswith(OMITTED) for change in diff.changes):
            return diff, _text(trees) if with_alerts else ""
    trees = before.whole_tree(), after.whole_tree()
    return diff_trees(*trees), _text(trees) if with_alerts else ""


def _text(trees: tuple[Node, Node]) -> str:
    return "".join(tree.text for tree in trees)
