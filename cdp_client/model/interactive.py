"""The controls-only view of a tree."""

from __future__ import annotations

from collections import defaultdict
from itertools import islice

from msgspec.structs import replace

from cdp_client.model import roles
from cdp_client.model.node import Node
from cdp_client.util.text import shorten, squash

_FRAMING = roles.LANDMARKS | roles.DIALOGS | {"iframe", "menu", "tablist", "radiogroup", "tree"}
# No controls, yet they take clicks or keys; as does whatever has one of these states.
_OPERATED = ("audio", "video", "application")
_SWITCHED = frozenset(("checked", "pressed", "selected", "expanded", "haspopup"))
_LONGEST_QUESTION = 240
_LABELLED_AFTER = ("checkbox", "radio", "switch")
_NODES_IN_A_GIST = 50
_LONGEST_CLUE = 60


def keep_interactive(root: Node) -> Node:
    """A copy with only controls, what frames them, and alerts. Duplicates get their `context`."""
    contexts = duplicate_contexts(root)
    nodes = list(root.walk())
    announced: set[Node] = set()
    for node in nodes:
        if node in announced or node.role in roles.ALERTS or "live" in node.states:
            announced.update((node, *node.children))
    kept: dict[Node, list[Node]] = {}
    for node in reversed(nodes):
        # A wrapper hands its list up as it is; copying at each level would be quadratic.
        parts = [part for child in node.children if (part := kept.pop(child))]
        children = parts[0] if len(parts) == 1 else [inner for part in parts for inner in part]
        context = contexts.get(node, "")
        if node in announced:
            kept[node] = [replace(node, children=children, context=context)]
        elif node.is_control or _is_operated(node) or node is root or _frames(node, children):
            if gist := _edited_text(node) or _gist(node):
                children = [Node("text", gist), *children]
            kept[node] = [replace(node, children=children, context=context, name_is_content=False)]
        else:
            kept[node] = children
    return kept[root][0]


def _is_operated(node: Node) -> bool:
    return bool(node.ref) and (node.role in _OPERATED or not _SWITCHED.isdisjoint(node.states))


def _frames(node: Node, children: list[Node]) -> bool:
    if "covered" in node.states:
        return bool(children)
    if node.role in roles.DIALOGS or (node.role == "iframe" and node.states):
        return True
    if "showing" in node.states:
        return bool(children)
    is_named_group = node.name and not node.name_is_content and node.role != "heading"
    return bool(children) and (node.role in _FRAMING or bool(is_named_group and node.ref))


def _gist(node: Node) -> str:
    """The first words of a nameless control or dialog, which are all that says what it is."""
    if node.name or node.role in roles.FIELDS:
        return ""
    if node.role not in roles.DIALOGS and (not node.is_control or "scrollable" in node.states):
        return ""
    inside = islice(node.walk(), _NODES_IN_A_GIST)
    words = (inner.name for inner in inside if not inner.is_control and not inner.name_is_content)
    gist = squash(" ".join(words))
    return shorten(gist, _LONGEST_QUESTION) if node.role in roles.DIALOGS else shorten(gist)


def _edited_text(node: Node) -> str:
    """A rich editor has its text as children, which this view leaves out."""
    if node.value or not (node.role == "textbox" or "editable" in node.states):
        return ""
    return " ".join(child.text for child in node.children if not child.is_control)


def duplicate_contexts(root: Node) -> dict[Node, str]:
    """What tells apart controls that read alike, and what stands beside a nameless field."""
    clues = _gather_clues(root)
    duplicates: dict[tuple[object, ...], list[Node]] = defaultdict(list)
    for node in clues:
        duplicates[node.role, node.name or _gist(node), node.states.get("hint")].append(node)
    contexts = {}
    for group in duplicates.values():
        if len(group) > 1:
            contexts.update(_tell_apart(group, clues))
        elif group[0].role in roles.FIELDS and not group[0].name:
            contexts[group[0]] = _brief(clues[group[0]][-1])
    return contexts


def _gather_clues(root: Node) -> dict[Node, list[str]]:
    """For each control, best first: its record, named container, heading and nearest words."""
    clues: dict[Node, list[str]] = {}
    heading = words = ""
    awaiting_label: Node | None = None
    stack = [(child, "") for child in reversed(root.children)]
    while stack:
        node, container = stack.pop()
        name = "" if node.name_is_content else node.name
        if node.role == "row":
            # The end of one row says nothing about the start of the next.
            words, awaiting_label = "", None
        if node.is_control:
            clues[node] = [node.context, container, heading, words]
            awaiting_label = node if node.role in _LABELLED_AFTER and not name else None
        elif node.role == "heading":
            heading, awaiting_label = name, None
        elif name and awaiting_label is not None:
            clues[awaiting_label][-1], awaiting_label = name, None
        # "Buy" after "Add to list" after "Lamp" is about the lamp.
        if any(map(str.isalnum, name)) and (node.role == "link" or not node.is_control):
            words = name
        stack.extend((child, name or container) for child in reversed(node.children))
    return clues


def _brief(clue: str) -> str:
    return shorten(squash(clue[: _LONGEST_CLUE * 4]), _LONGEST_CLUE)


def _tell_apart(duplicates: list[Node], clues: dict[Node, list[str]]) -> dict[Node, str]:
    """Add clues only while they help. Duplicates that no clue separates are numbered."""
    told: dict[Node, list[str]] = {node: [] for node in duplicates}
    groups = [duplicates]
    for kind in range(len(clues[duplicates[0]])):
        alike = []
        for group in groups:
            parts = defaultdict(list)
            for node in group:
                parts[_brief(clues[node][kind])].append(node)
            for clue, part in parts.items():
                for node in part if clue and len(parts) > 1 else ():
                    if clue not in told[node]:
                        told[node].append(clue)
                if len(part) > 1:
                    alike.append(part)
        groups = alike
    by_context = defaultdict(list)
    for node in duplicates:
        by_context[tuple(told[node])].append(node)
    for group in by_context.values():
        for place, node in enumerate(group if len(group) > 1 else (), 1):
            told[node].append(f"{place} of {len(group)}")
    return {node: " / ".join(parts) for node, parts in told.items()}
