"""A snapshot in parts of a given size, each of them valid by itself."""

from __future__ import annotations

import textwrap
from bisect import bisect_left

from msgspec.structs import replace

from cdp_client.errors import InvalidInputError
from cdp_client.model import roles
from cdp_client.model.node import Node
from cdp_client.model.snapshot import Snapshot
from cdp_client.util.paging import most_that_fit, page_token
from cdp_client.util.text import clip, mention, quote, shorten

SMALLEST_BUDGET = 500
_MOST_ANCESTORS = 3
_DIALOG, _ALERT, _IN_DIALOG, _REST = range(4)
_OUTLINED = roles.LANDMARKS | roles.DIALOGS | {"heading", "table", "iframe"}


def checked_budget(max_bytes: object) -> int:
    if isinstance(max_bytes, bool) or not isinstance(max_bytes, int) or max_bytes < SMALLEST_BUDGET:
        raise InvalidInputError(
            f"{max_bytes!r} is not a budget in bytes.", hint=f"Give {SMALLEST_BUDGET} or more."
        )
    return max_bytes


class SnapshotParts:
    """A snapshot's nodes in the order in which to show them: alerts, dialogs, then the rest."""

    def __init__(self, whole: Snapshot, max_bytes: int) -> None:
        self.whole = whole
        self.max_bytes = max_bytes
        self._nodes: list[Node] = []
        self._parents: list[int] = []
        urgency: list[int] = []
        inner_urgency: list[int] = []
        stack = [(child, -1) for child in reversed(self._in_pieces(whole.root.children))]
        while stack:
            node, parent = stack.pop()
            # A dialog's own line comes before any alert, and its content after.
            inherited = _REST if parent < 0 else inner_urgency[parent]
            is_alert = node.role in ("alert", "alertdialog")
            inner = (
                _ALERT
                if is_alert
                else min(inherited, _IN_DIALOG if node.role == "dialog" else _REST)
            )
            inner_urgency.append(inner)
            urgency.append(_DIALOG if node.role in roles.DIALOGS else inner)
            children = self._in_pieces(node.children)
            stack.extend((child, len(self._nodes)) for child in reversed(children))
            self._nodes.append(node)
            self._parents.append(parent)
        self._order = sorted(range(len(self._nodes)), key=urgency.__getitem__)
        self._signposts = [
            place for place, index in enumerate(self._order) if self._nodes[index].role in _OUTLINED
        ]

    def _in_pieces(self, nodes: list[Node]) -> list[Node]:
        """Text too long for one part is split between words, so that none is lost."""
        pieces = []
        for node in nodes:
            size = len(quote(node.name).encode()) if node.role == "text" else 0
            if size <= self.max_bytes // 3:
                pieces.append(node)
                continue
            width = max(8, len(node.name) * (self.max_bytes // 4) // size)
            parts = textwrap.wrap(
                node.name,
                width,
                expand_tabs=False,
                replace_whitespace=False,
                break_on_hyphens=False,
            )
            pieces += [Node("text", part) for part in parts]
        return pieces

    def part(self, key: str, start: int) -> Snapshot:
        if start > len(self._order):
            raise InvalidInputError("The page token is past the end of its snapshot.")
        left = len(self._order) - start
        count = most_that_fit(lambda n: self._part(key, start, start + n), left, self.max_bytes)
        part = self._part(key, start, start + count)
        if len(str(part).encode()) >= self.max_bytes:
            return self._part(key, start, start + count, squeeze=True)
        return part

    def _part(self, key: str, start: int, end: int, squeeze: bool = False) -> Snapshot:
        room = self.max_bytes // 12
        root = replace(self.whole.root, children=[])
        copies: dict[int, Node] = {}

        def place(index: int, is_context: bool) -> None:
            node = self._nodes[index]
            copy = copies[index] = replace(node, children=[])
            if is_context:
                copy.name, copy.value, copy.description, copy.url = (
                    clip(node.name, room),
                    None,
                    "",
                    None,
                )
            elif squeeze:
                copy.name, copy.description, copy.url = clip(node.name, room), "", None
                copy.value = node.value and clip(node.value, room)
                copy.context, copy.states = (
                    "",
                    {k: v for k, v in node.states.items() if not isinstance(v, str)},
                )
            up = self._parents[index]
            while up >= 0 and up not in copies:
                up = self._parents[up]
            (copies[up] if up >= 0 else root).children.append(copy)

        shown = set(self._order[start:end])
        context = set() if squeeze else self._context(shown)
        for index in sorted(shown | context):
            place(index, index not in shown)
        whole = self.whole
        part = Snapshot(
            whole.url, whole.title, root, interactive=whole.interactive, urls=whole.urls
        )
        part.header_bytes = self.max_bytes // 5
        if end < len(self._order):
            part.next_token = page_token(key, end)
            part.omitted = [
                f"{len(self._order) - end} more nodes",
                *([] if squeeze else self._outline(end)),
            ]
        return part

    def _context(self, shown: set[int]) -> set[int]:
        """The nearest ancestors that say where the shown nodes are."""
        context: set[int] = set()
        for index in shown:
            up, found = self._parents[index], 0
            while up >= 0 and up not in shown and found < _MOST_ANCESTORS:
                node = self._nodes[up]
                if node.ref or "covered" in node.states or up == self._parents[index]:
                    context.add(up)
                    found += 1
                up = self._parents[up]
        return context

    def _outline(self, end: int) -> list[str]:
        """Landmarks and the highest headings of what is left, in an eighth of the budget."""
        places = self._signposts[bisect_left(self._signposts, end) :][:500]
        nodes = {place: self._nodes[self._order[place]] for place in places}

        def rank(place: int) -> int:
            return 9 if nodes[place].role == "table" else int(nodes[place].states.get("level", 0))

        lines, room = {}, self.max_bytes // 8
        for place in sorted(places, key=rank):
            node = nodes[place]
            line = mention(node.role, shorten(node.name, 40), node.ref)
            room -= len(line.encode()) + 2
            if room < 0:
                break
            lines[place] = line
        return [lines[place] for place in sorted(lines)]
