"""A tree as a list of lines that never change, so that trees can share them and be patched."""

from __future__ import annotations

from itertools import groupby

from cdp_client.changes.baseline import OMITTED
from cdp_client.changes.ref_index import RefIndex
from cdp_client.model.node import Node, State

# A node's element, depth, role, name, value, description, states, URL and `name_is_content`.
Line = tuple[int, int, str, str, str | None, str, dict[str, State], str | None, bool]


def lines_of(root: Node) -> list[Line]:
    """They take over the nodes' states, so the tree is not to be handed out."""
    lines = []
    stack = [(root, 0)]
    while stack:
        n, depth = stack.pop()
        element, is_content = n.backend_node_id, n.name_is_content
        lines.append(
            (element, depth, n.role, n.name, n.value, n.description, n.states, n.url, is_content)
        )
        if n.children:
            stack += [(child, depth + 1) for child in reversed(n.children)]
    return lines


def tree_of(lines: list[Line], ref_index: RefIndex, frames: dict[int, Node]) -> Node:
    """A tree that shares only the frames' content with any other."""
    # For each depth, the list that takes the next node.
    levels: list[list[Node]] = [[]]
    for element, depth, role, name, value, description, states, url, is_content in lines:
        inside: list[Node] = []
        node = Node(
            role, name, value, description, {**states}, None, inside, url, "", is_content, element
        )
        if element in ref_index:
            node.ref, node.context = ref_index[element].ref, ref_index[element].context
        if element in frames:
            node.children = frames[element].children
            node.states.update(frames[element].states)
        levels[depth].append(node)
        levels[depth + 1 :] = (inside,)
    return levels[0][0]


def patched(whole: list[Line], old: list[Line], new: list[Line]) -> list[Line] | None:
    """`whole`, changed as a partial tree of it has been. None if that does not fit."""
    before, after = _runs(old), _runs(new)
    if len(before) != len(after):
        return None
    whole = whole.copy()
    edits = []
    for was, now in zip(before, after, strict=True):
        if was != now:
            if (edit := _edit(whole, was, now)) is None:
                return None
            edits.append(edit)
    free = len(whole)
    for start, end, lines in sorted(edits, key=lambda edit: edit[:2], reverse=True):
        if end > free:
            return None
        whole[start:end], free = lines, start
    return whole


def _runs(lines: list[Line]) -> list[list[Line]]:
    """Alternately lines that follow each other in the whole tree too, and stand-ins."""
    return [list(run) for _, run in groupby(lines, lambda line: line[2] == OMITTED)]


def _edit(
    whole: list[Line], was: list[Line], now: list[Line]
) -> tuple[int, int, list[Line]] | None:
    """The span of `whole` to replace, and with what.

    A run's outer lines may be cut short, so only those from a line with an element of its own to
    the end of the change are looked for.
    """
    start, end, new_end = 0, len(was), len(now)
    while start < min(end, new_end) and was[start] == now[start]:
        start += 1
    while start < min(end, new_end) and was[end - 1] == now[new_end - 1]:
        end, new_end = end - 1, new_end - 1
    if any(line[2] == OMITTED for line in (*was[start:end], *now[start:new_end])):
        return None
    anchors = (at for at, line in enumerate(was) if line[0] > 0)
    anchor = min(anchors, key=lambda at: max(start - at, at - end + 1), default=None)
    if anchor is None:
        return None
    try:
        shift = whole.index(was[anchor]) - anchor
    except ValueError:
        return None
    first, last = min(anchor, start), max(anchor + 1, end)
    if first + shift < 0 or whole[first + shift : last + shift] != was[first:last]:
        return None
    return start + shift, end + shift, now[start:new_end]
