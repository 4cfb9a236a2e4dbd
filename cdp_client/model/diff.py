"""What changed between two snapshots, line by line."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple

import msgspec

from cdp_client.model.node import Node
from cdp_client.model.render import headline, scalar
from cdp_client.util.text import clip, mention, shorten
from cdp_client.util.typed_secrets import masks_typed_secrets

_SIGNS = {"added": "+", "removed": "-", "changed": "~"}
_LONGEST_BOUNDED_LINE = 240
_URGENT = ("alert", "dialog", "status")
# So many changed lines are likely the action's own effect, such as a tick, and precede new ones.
_FEW_CHANGED = 5
# Past this many pairs of lines, matching them up is not worth its quadratic time.
_MOST_PAIRS = 4_000_000


class Change(msgspec.Struct, omit_defaults=True):
    kind: Literal["added", "removed", "changed"]
    text: str
    ref: str | None = None
    # The former text of a changed line.
    was: str | None = None
    # The nearest unchanged ancestor that has a name or a ref, and how far below it this is.
    inside: str = ""
    depth: int = 0


@masks_typed_secrets
class SnapshotDiff(msgspec.Struct, omit_defaults=True):
    """What changed between two snapshots. It is false if nothing did.

    A move of the focus is left out, as every action moves it.

    Attributes:
        changes: What was added, removed or changed.
        omitted: How many more changes there were than it had room for.
        is_new_page: The action led to another page, and `changes` adds the start of that page.
    """

    changes: list[Change]
    omitted: int = 0
    is_new_page: bool = False

    @property
    def added(self) -> list[Change]:
        """The changes that add a node."""
        return [change for change in self.changes if change.kind == "added"]

    @property
    def removed(self) -> list[Change]:
        """The changes that remove a node."""
        return [change for change in self.changes if change.kind == "removed"]

    @property
    def changed(self) -> list[Change]:
        """The changes to a node that is in both snapshots."""
        return [change for change in self.changes if change.kind == "changed"]

    def __bool__(self) -> bool:
        return bool(self.changes or self.omitted)

    def __str__(self) -> str:
        lines, inside = [], ""
        for change in self.changes:
            if change.inside != inside:
                inside = change.inside
                lines.append(f"in {inside or 'the page'}:")
            lines.append(f"{_SIGNS[change.kind]} {'  ' * min(change.depth, 8)}{change.text}")
        if self.omitted and self.is_new_page:
            lines.append("… take a snapshot to see the rest of the page")
        elif self.omitted:
            lines.append(f"… and {self.omitted} more changed lines; take a snapshot to see them")
        return "\n".join(lines) or "Nothing changed."

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
        return msgspec.to_builtins(self)  # type: ignore[no-any-return]

    def bounded(self, max_bytes: int) -> SnapshotDiff:
        """At most about this much text: alerts and dialogs, then what appeared, then what went."""
        if len(str(self).encode()) <= max_bytes:
            return self
        present, gone = _by_worth(self.changes)
        room = max_bytes - 80
        longest = max(_LONGEST_BOUNDED_LINE, room // (len(present) + 1))
        kept: dict[int, Change] = {}

        def take(indexes: list[int], room: int, longest: int) -> int:
            """The room that is left; less than none if they did not all fit."""
            places = set()
            for index in indexes:
                change = self.changes[index]
                text = clip(shorten(change.text, longest), max_bytes * 2 // 3)
                place = "" if change.inside in places else f"in {change.inside or 'the page'}:\n"
                room -= len(f"{place}+ {'  ' * min(change.depth, 8)}{text}\n".encode())
                if room < 0:
                    break
                places.add(change.inside)
                kept[index] = msgspec.structs.replace(change, text=text, was=None)
            return room

        room = take(present, room, longest)
        take(gone, min(room, max_bytes // 4) if present else room, _LONGEST_BOUNDED_LINE)
        omitted = self.omitted + len(self.changes) - len(kept)
        return SnapshotDiff([kept[index] for index in sorted(kept)], omitted, self.is_new_page)


def _by_worth(changes: list[Change]) -> tuple[list[int], list[int]]:
    """The indexes of what is there now, best first, and of the outermost things that went."""
    ranks: dict[int, int] = {}
    urgent_depth: int | None = None
    changed = 0
    for index, change in enumerate(changes):
        if change.kind == "removed":
            continue
        if urgent_depth is None or change.depth <= urgent_depth:
            is_urgent = change.text.startswith(_URGENT) or change.inside.startswith(_URGENT)
            urgent_depth = change.depth if is_urgent else None
        changed += change.kind == "changed"
        if change.kind == "changed" and changed <= _FEW_CHANGED:
            ranks[index] = 1
        elif urgent_depth is None:
            ranks[index] = 3 if change.kind == "added" else 4
        else:
            ranks[index] = 2 if change.depth > urgent_depth + 1 else 0
    moved = {changes[index].ref for index in ranks} - {None}
    gone: list[int] = []
    outer: Change | None = None
    for index, change in enumerate(changes):
        if change.kind != "removed":
            outer = None
        elif outer is None or change.depth <= outer.depth:
            outer = change
            gone += [] if change.ref in moved else [index]
    return sorted(ranks, key=ranks.__getitem__), gone


class _Line(NamedTuple):
    text: str
    node: Node
    parent: int


def _lines(root: Node) -> list[_Line]:
    lines: list[_Line] = []
    stack = [(child, -1) for child in reversed(root.children)]
    while stack:
        node, parent = stack.pop()
        children, value = node.children, node.value
        if value is None and len(children) == 1 and children[0].role == "text":
            children, value = [], children[0].name
        if node.role == "text":
            text = f"text: {scalar(node.name)}"
        else:
            states = {name: state for name, state in node.states.items() if name != "focused"}
            text = headline(msgspec.structs.replace(node, states=states))
            text += "" if value is None else f": {scalar(value)}"
        stack.extend((child, len(lines)) for child in reversed(children))
        lines.append(_Line(text, node, parent))
    return lines


def _differences(old: list[_Line], new: list[_Line]) -> Iterator[tuple[range, range]]:
    """The stretches that differ. Lines with the same ref and text anchor the comparison."""
    places = {line.text: index for index, line in enumerate(new) if line.node.ref}
    pairs = [(i, places[line.text]) for i, line in enumerate(old) if line.text in places]
    i = j = 0
    for old_end, new_end in [*_longest_in_order(pairs), (len(old), len(new))]:
        while i < old_end and j < new_end and old[i].text == new[j].text:
            i, j = i + 1, j + 1
        before, after = ([x.text for x in part] for part in (old[i:old_end], new[j:new_end]))
        while before and after and before[-1] == after[-1]:
            del before[-1], after[-1]
        if len(before) * len(after) > _MOST_PAIRS:
            yield range(i, i + len(before)), range(j, j + len(after))
        elif before or after:
            for tag, a, b, c, d in SequenceMatcher(None, before, after).get_opcodes():
                if tag != "equal":
                    yield range(i + a, i + b), range(j + c, j + d)
        i, j = old_end + 1, new_end + 1


def _longest_in_order(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest run of pairs whose second halves also increase."""
    tails: list[int] = []
    previous = []
    for index, (_, place) in enumerate(pairs):
        length = bisect_left(tails, place, key=lambda tail: pairs[tail][1])
        previous.append(tails[length - 1] if length else -1)
        tails[length : length + 1] = [index]
    run, index = [], tails[-1] if tails else -1
    while index >= 0:
        run.append(pairs[index])
        index = previous[index]
    return run[::-1]


def _change(
    kind: Literal["added", "removed", "changed"],
    lines: list[_Line],
    index: int,
    differing: set[int],
) -> Change:
    line = lines[index]
    change = Change(kind, line.text, line.node.ref)
    up = line.parent
    while up in differing:
        change.depth, up = change.depth + 1, lines[up].parent
    while up >= 0 and not (lines[up].node.ref or lines[up].node.name):
        up = lines[up].parent
    if up >= 0:
        node = lines[up].node
        change.inside = mention(node.role, shorten(node.name or node.context, 40), node.ref)
    return change


def diff_trees(older: Node, newer: Node) -> SnapshotDiff:
    old, new = _lines(older), _lines(newer)
    stretches = list(_differences(old, new))
    gone = {index for before, _ in stretches for index in before}
    come = {index for _, after in stretches for index in after}
    changes = []
    for before, after in stretches:
        was = {old[index].node.ref: old[index].text for index in before if old[index].node.ref}
        still = {new[index].node.ref for index in after} & was.keys()
        changes += [
            _change("removed", old, i, gone) for i in before if old[i].node.ref not in still
        ]
        for index in after:
            ref = new[index].node.ref
            changes.append(_change("changed" if ref in still else "added", new, index, come))
            changes[-1].was = was.get(ref or "")
    return SnapshotDiff(changes)
