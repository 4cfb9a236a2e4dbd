"""The controls-only view of a tree."""

from __future__ import annotations

from collections import defaultdict

from msgspec.structs import replace

from cdp_client.model import roles
from cdp_client.model.node import Node
from cdp_client.model.text import shorten, squash

_FRAMING = roles.LANDMARKS | roles.DIALOGS | {"iframe", "menu", "tablist", "radiogroup", "tree"}


def keep_interactive(root: Node) -> Node:
    """A copy with only controls, what frames them, and alerts. Twins get their `context`."""
    contexts = twin_contexts(root)
    kept: dict[Node, list[Node]] = {}
    for node in reversed(list(root.walk())):
        children = [inner for child in node.children for inner in kept.pop(child)]
        if node.role in roles.ALERTS or "live" in node.states:
            kept[node] = [_without_contexts(node)]
        elif node.is_control:
            if not node.name and node.role not in roles.FIELDS and "scrollable" not in node.states:
                # Its words are all that says what it is.
                words = (inner.name for inner in node.walk() if not inner.is_control)
                if text := shorten(squash(" ".join(words))):
                    children.insert(0, Node("text", text))
            context = contexts.get(node, "")
            kept[node] = [replace(node, children=children, context=context, name_is_content=False)]
        elif node is root or _frames(node, children):
            kept[node] = [replace(node, children=children, context="")]
        else:
            kept[node] = children
    return kept[root][0]


def _frames(node: Node, children: list[Node]) -> bool:
    if node.role in roles.DIALOGS or (node.role == "iframe" and node.states):
        return True
    is_named_group = node.name and not node.name_is_content and node.role != "heading"
    return bool(children) and (node.role in _FRAMING or bool(is_named_group and node.ref))


def _without_contexts(top: Node) -> Node:
    copies: dict[Node, Node] = {}
    for node in reversed(list(top.walk())):
        copies[node] = replace(node, children=[copies.pop(c) for c in node.children], context="")
    return copies[top]


def twin_contexts(root: Node) -> dict[Node, str]:
    """For controls that share a role and name: the record, heading or text that differs."""
    twins: dict[tuple[str, str], list[tuple[Node, tuple[str, str, str]]]] = defaultdict(list)
    heading = text = ""
    for node in root.walk():
        if node.is_control:
            clues = (node.context, heading, text)
            twins[node.role, node.name].append((node, clues))
        elif node.role == "heading":
            heading = text = node.name
        elif node.name:
            text = node.name
    contexts = {}
    for group in twins.values():
        if len(group) < 2:
            continue
        best = max(range(3), key=lambda kind: len({clues[kind] for _, clues in group}))
        for node, clues in group:
            contexts[node] = shorten(squash(clues[best]), 60)
    return contexts
