"""What to show of a page that was just navigated to, in place of a diff of two documents."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from cdp_client.model import roles
from cdp_client.model.diff import SnapshotDiff, diff_trees
from cdp_client.model.node import Node

_AROUND_CONTENT = frozenset({"banner", "complementary", "contentinfo", "navigation", "search"})
# With more nodes than this before it, the title would not be reached.
_MOST_BEFORE_TITLE = 12
# More than any budget holds, so that the cost does not follow the page's size.
_MOST_NODES = 300


def page_start(root: Node, max_bytes: int) -> SnapshotDiff:
    """Alerts and dialogs, then the start of the main content, all as added lines."""
    urgent = [node for node in _outside(root, frozenset()) if _is_urgent(node)]
    main = _main(root)
    content = [node for node in _outside(main, _AROUND_CONTENT) if not _is_urgent(node)]
    # A page may be nothing but its navigation.
    content = content or [node for node in _outside(main, frozenset()) if not _is_urgent(node)]
    before = content.index(title) if (title := _first_title(content)) else 0
    content = content[before:] if before > _MOST_BEFORE_TITLE else content
    kept = [*(inner for node in urgent for inner in node.walk()), *content[:_MOST_NODES]]
    top = replace(main, children=[]) if main is not root else None
    shown = _copies(main, {*content[:_MOST_NODES]})
    older = Node("document", children=[top] if top else [])
    newer = [*urgent, *([replace(top, children=shown)] if top else shown)]
    start = diff_trees(older, Node("document", children=newer))
    start.omitted = sum(1 for _ in root.walk()) - 1 - bool(top) - len(kept)
    start.is_new_page = True
    return start.bounded(max_bytes)


def title_of(root: Node) -> str:
    """The first of the main content's highest headings, which tells one view from another."""
    headings = [node for node in _outside(_main(root), _AROUND_CONTENT) if node.role == "heading"]
    return min(headings, key=lambda node: node.states.get("level", 2)).name if headings else ""


def _main(root: Node) -> Node:
    mains = (node for node in _outside(root, frozenset({"iframe"})) if node.role == "main")
    return next((main for main in mains if main.children), root)


def _first_title(nodes: list[Node]) -> Node | None:
    return next((n for n in nodes if n.role == "heading" and n.states.get("level") == 1), None)


def _is_urgent(node: Node) -> bool:
    return node.role == "alert" or node.role in roles.DIALOGS or "modal" in node.states


def _outside(top: Node, passed_over: frozenset[str]) -> Iterator[Node]:
    """The descendants in order, without those roles and without the insides of urgent nodes."""
    stack = top.children[::-1]
    while stack:
        node = stack.pop()
        if node.role not in passed_over:
            yield node
            stack += () if _is_urgent(node) else node.children[::-1]


def _copies(top: Node, kept: set[Node]) -> list[Node]:
    """The kept nodes, each under its nearest kept ancestor."""
    copies: list[Node] = []
    stack = [(child, copies) for child in reversed(top.children)]
    while stack:
        node, siblings = stack.pop()
        if node in kept:
            siblings.append(replace(node, children=[]))
            siblings = siblings[-1].children
        stack += [(child, siblings) for child in reversed(node.children)]
    return copies
