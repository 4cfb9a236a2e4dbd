"""Sections of the browser's own tree, for a baseline that the walk could not give."""

from __future__ import annotations

from contextlib import suppress

from cdp_client.changes.baseline import Baseline, UnsureError, normalized
from cdp_client.errors import ProtocolError
from cdp_client.model.ax import AXNode, AXTree
from cdp_client.protocol import accessibility
from cdp_client.tab.accessibility import accessibility_on
from cdp_client.tab.frames import Document
from cdp_client.tab.world import NodeArg

_MOST_ROUNDS = 12
_MOST_CALLS = 2000


def _node_of(baseline: Baseline, element: int) -> AXNode | None:
    return baseline.nodes.get(baseline.by_element.get(element, ""))


class Fetcher:
    """Reads the sections, then whatever else it takes to join them to the baseline."""

    def __init__(self, document: Document, old: Baseline) -> None:
        self._document = document
        self._old = old
        self._calls = 0
        self._asked: set[tuple[int, bool]] = set()
        self._whole: set[str] = set()
        self.nodes: dict[str, AXNode] = {}

    async def follow(self, elements: list[int], texts: list[int], spine: list[int]) -> None:
        with accessibility_on(self._document):
            await self._follow(elements, texts, spine)

    async def _follow(self, elements: list[int], texts: list[int], spine: list[int]) -> None:
        sections = {*elements, *texts}
        wanted = [(element, True) for element in elements]
        wanted += [(node, False) for node in (*texts, *spine)]
        for _ in range(_MOST_ROUNDS):
            self._asked.update(wanted)
            passed_over = []
            for (node, whole), nodes in zip(wanted, await self._fetch(wanted), strict=True):
                self.nodes.update((ax.node_id, ax) for ax in nodes)
                if whole:
                    self._whole.update(ax.node_id for ax in nodes)
                if whole and node in sections and not nodes:
                    passed_over.append(NodeArg(node))
            inner: list[int] = []
            if passed_over:
                inner = await self._document.world.call(list[int], "childrenOfEach", passed_over)
                sections.update(inner)
            more = [(node, whole) for node in inner for whole in (False, True)]
            more += self._loose_ends(sections)
            wanted = [one for one in dict.fromkeys(more) if one not in self._asked]
            if not wanted:
                return
        raise UnsureError

    def _loose_ends(self, sections: set[int]) -> list[tuple[int, bool]]:
        old, ends = self._old, []
        # The browser has nodes of its own between some elements and their children.
        parents = {ax.parent_id for ax in self.nodes.values()}
        parents |= {ax.parent_id for node in sections if (ax := _node_of(old, node))}
        for parent in parents - self.nodes.keys() - old.added - {None}:
            known = old.nodes.get(parent or "")
            ends.append((known.backend_id if known else _element_of(parent or ""), False))
        for ax in self.nodes.values():
            if ax.node_id in self._whole:
                continue
            known = old.nodes.get(ax.node_id)
            unknown = [c for c in ax.child_ids if c not in self.nodes and c not in old.nodes]
            # The children of a node that has left the tree rise, and may have changed as it did.
            risen = (old.nodes.get(child) for child in ax.child_ids if child not in self._whole)
            ends += [(c.backend_id, True) for c in risen if c and c.parent_id != ax.node_id]
            # A table that is now, or no longer, taken for layout has other rows and cells.
            has_new_role = known is not None and not ax.ignored and known.role != ax.role
            is_new = known is None and bool(unknown)
            if has_new_role or is_new or not all(map(_element_of, unknown)):
                ends.append((ax.backend_id, True))
            else:
                ends += [(_element_of(child), False) for child in unknown]
        if not all(node for node, _ in ends):
            raise UnsureError
        return ends

    async def _fetch(self, wanted: list[tuple[int, bool]]) -> list[list[AXNode]]:
        """For each node, its whole subtree or itself; nothing if it is not in the tree."""
        self._calls += len(wanted)
        if self._calls > _MOST_CALLS:
            raise UnsureError
        calls = [
            self._document.session.start_as(
                accessibility.QueryAXTree(backend_node_id=node)
                if whole
                else accessibility.GetPartialAXTree(backend_node_id=node, fetch_relatives=False),
                AXTree,
            )
            for node, whole in wanted
        ]
        replies = []
        for call in calls:
            nodes: list[AXNode] = []
            with suppress(ProtocolError):  # It has just been removed, which the tracker notes.
                nodes = normalized((await self._document.world.checked(call)).nodes)
            replies.append([ax for ax in nodes if ax.parent_id or ax.node_id == self._old.root])
        return replies


def _element_of(node_id: str) -> int:
    """A node has its element's id, or a negative one if it has no element."""
    return int(node_id) if node_id.isdigit() else 0
