"""The part of two baselines whose trees differ just as the whole ones would."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from cdp_client.changes.baseline import Baseline
from cdp_client.model import roles
from cdp_client.model.ax import AXNode, AXValue

# A node that holds this many more letters than its name and value is not named by its content.
_SPARE_LETTERS = 120
# The surroundings of a change reach this many lines with a ref, which anchor a diff, or without.
_ANCHORS = 3
_LINES = 40
_HAS_OWN_LINE = ("paragraph", "heading", "listitem", "cell")


class Part(NamedTuple):
    # The nodes whose lines come out as in the whole tree, and those with their surroundings.
    exact: set[str]
    kept: set[str]


def narrow(old: Baseline, new: Baseline, differing: Iterable[str], anchors: Container[int]) -> Part:
    """Around the nodes that differ. `anchors` are the elements that have refs."""
    seeds: set[str] = set()
    for node_id in differing:
        seeds.update(_seeds(old, new, node_id))
    exact = {old.root, new.root}
    tops: set[str] = set()
    for side in (old, new):
        indivisible: dict[str, bool] = {}
        tops.update(_widened(side, seed, indivisible) for seed in seeds if seed in side.nodes)
    around: set[str] = set()
    for side in (old, new):
        for top in tops & side.nodes.keys():
            above = [ax.node_id for ax in side.ancestors(top)]
            if tops.isdisjoint(above):
                exact.update(above, (ax.node_id for ax in side.subtree(top)))
                for step in (1, -1):
                    around.update(_surroundings(side, top, step, anchors))
    return Part(exact, exact | around)


def _seeds(old: Baseline, new: Baseline, node_id: str) -> Iterable[str]:
    """What must be shown whole because this node differs: itself, unless just its children do."""
    before, after = old.nodes.get(node_id), new.nodes.get(node_id)
    if before is None or after is None:
        return [node_id]
    if before.parent_id != after.parent_id:
        # Whether it or the rest is said to have moved depends on all that lies between.
        above = {ax.node_id for ax in old.ancestors(node_id)}
        return [
            next((ax.node_id for ax in new.ancestors(node_id) if ax.node_id in above), new.root)
        ]
    was, now = set(before.child_ids), set(after.child_ids)
    is_in_order = [c for c in before.child_ids if c in now] == [
        c for c in after.child_ids if c in was
    ]
    is_the_same = node_id == new.root or (
        _own(before) == _own(after)
        and old.facts.get(before.backend_id) == new.facts.get(after.backend_id)
    )
    has_new_children = before != after and is_the_same and is_in_order
    return was ^ now if has_new_children else [node_id]


def _own(ax: AXNode) -> AXNode:
    return replace(ax, child_ids=(), name=AXValue(_name(ax)))


def _name(ax: AXNode) -> str:
    # A layout table is "named" after all that it holds, and that name is never shown.
    return "" if str(ax.role.value).startswith("Layout") else str(ax.name.value or "")


def _widened(side: Baseline, node_id: str, indivisible: dict[str, bool]) -> str:
    """The outermost ancestor whose own line may depend on all that it holds."""
    top = node_id
    for ax in side.ancestors(node_id):
        if ax.node_id not in indivisible:
            indivisible[ax.node_id] = ax.node_id != side.root and _is_indivisible(side, ax)
        if indivisible[ax.node_id]:
            top = ax.node_id
    return top


def _is_indivisible(side: Baseline, ax: AXNode) -> bool:
    fact = side.facts.get(ax.backend_id)
    if ax.role.value in roles.OPAQUE or (fact and "clickable" in fact.states):
        return True
    if fact and fact.table and fact.table.arranges:
        return True
    letters = len(_name(ax)) + len(str(ax.value.value or ""))
    if not letters:
        return False
    room = letters + _SPARE_LETTERS
    for inner in side.subtree(ax.node_id):
        if inner.role.value == "StaticText":
            room -= len("".join(_name(inner).split()))
            if room < 0:
                return ax.role.value in roles.NAMED_BY_CONTENT or ax.role.value in roles.CONTROLS
    return True


def _surroundings(side: Baseline, top: str, step: int, anchors: Container[int]) -> Iterator[str]:
    """What follows or precedes a node, as far as text merges with it or a diff looks."""
    anchored = lines = 0
    for ax in _beside(side, top, step):
        yield ax.node_id
        anchored += ax.backend_id in anchors
        lines += ax.role.value in _HAS_OWN_LINE
        if anchored >= _ANCHORS or lines >= _LINES:
            return


def _beside(side: Baseline, node_id: str, step: int) -> Iterator[AXNode]:
    for parent in side.ancestors(node_id):
        siblings = parent.child_ids[::step]
        if node_id in siblings:
            for sibling in siblings[siblings.index(node_id) + 1 :]:
                yield from side.subtree(sibling, step)
        node_id = parent.node_id
