"""A page's tree as text to read: headings, paragraphs, lists and rows, without refs or roles."""

from __future__ import annotations

import re

import msgspec

from cdp_client.model import roles
from cdp_client.model.node import Node
from cdp_client.model.paging import most_that_fit, page_token
from cdp_client.model.text import escape_controls

_CELLS = frozenset({"cell", "gridcell", "columnheader", "rowheader"})
_INLINE = roles.INLINE | roles.FIELDS | {"text", "link", "button", "img", "deletion", "math"}
_LEADS = {"listitem": "- ", "blockquote": "> "}
_TIGHT = re.compile(r"[.,;:!?)\]](?:\s|[.,;:!?)\]]|$)")
# Small enough for the smallest budget, whatever the script.
_PIECE = re.compile(r"[^\n]{0,59}(?:\n|\Z)|[^\n]{0,59} |[^\n]{60}")


def _own_words(node: Node) -> str:
    """A container's name is a label for assistive software, and not on the page."""
    if node.role in roles.FIELDS:
        value = "checked" if node.states.get("checked") is True else node.value
        return f"[{': '.join(filter(None, (node.name, value)))}]"
    if node.children and node.role not in roles.CONTROLS | {"heading"}:
        return node.value or ""
    is_repeated = node.children and (node.name_is_content or node.name in _inner_text(node))
    is_label = node.role in roles.LANDMARKS | {"document", "iframe"}
    return " ".join(filter(None, ("" if is_repeated or is_label else node.name, node.value)))


def _inner_text(node: Node) -> str:
    return " ".join(child.text for child in node.children)


def readable(root: Node) -> str:
    lines: list[str] = []
    line = lead = ""
    # None ends a line. Within a row of a table, only another row does.
    stack: list[tuple[Node | None, bool]] = [(None, False), (root, False)]
    while stack:
        node, in_row = stack.pop()
        is_block = node is None or node.role == "row" or not (in_row or node.role in _INLINE)
        if is_block and line:
            lines.append(escape_controls(lead + line.removesuffix(" |")))
            line = lead = ""
        if node is None:
            lead = ""
            continue
        if is_block:
            stack.append((None, False))
            level = int(node.states.get("level", 2)) if node.role == "heading" else 0
            lead = "#" * min(level, 6) + " " if level else _LEADS.get(node.role, lead)
        if words := _own_words(node):
            is_tight = not line or line[-1] in "([" or _TIGHT.match(words)
            line += words if is_tight else f" {words}"
        if node.role in _CELLS:
            stack.append((Node("text", "|"), True))
        if node.role not in roles.FIELDS or node.role == "listbox":
            stack += [(child, in_row or node.role == "row") for child in reversed(node.children)]
    return "\n".join(lines)


class ReadableText(msgspec.Struct):
    """A page's words, or a part of them. `next_token` leads to the next part."""

    url: str
    title: str
    text: str
    next_token: str | None = None
    remaining_bytes: int = 0

    def __str__(self) -> str:
        if self.next_token is None:
            return self.text
        more = f"[{self.remaining_bytes} more bytes; go on with --page-token {self.next_token}]"
        return f"{self.text.rstrip()}\n{more}"


class Reading:
    """A text that is handed out in parts, which join up to the whole."""

    def __init__(self, whole: ReadableText, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self._whole = whole
        self._pieces = [piece for piece in _PIECE.findall(whole.text) if piece]

    def part(self, key: str, start: int) -> ReadableText:
        pieces = self._pieces[start:]
        size = len("".join(pieces).encode())

        def cut(count: int) -> ReadableText:
            text = "".join(pieces[:count])
            token = page_token(key, start + count) if count < len(pieces) else None
            left = size - len(text.encode())
            return ReadableText(self._whole.url, self._whole.title, text, token, left)

        return cut(most_that_fit(cut, len(pieces), self.max_bytes))
