"""What an accessibility tree says of prices, choices, fields and tables."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from itertools import takewhile
from typing import Any

from cdp_client.extraction.facts import says
from cdp_client.extraction.prices import Line, Piece
from cdp_client.model import roles
from cdp_client.model.node import Node

# A node's ancestors from the top, then the node.
Path = tuple[Node, ...]

_FURNITURE = {"banner", "complementary", "contentinfo", "navigation"}
_CARDS = {"listitem", "article", "row"}
_OTHER_PRODUCTS = re.compile(r"(?i)related|recommend|similar|also |may like|recently viewed")
_CHOICE_GROUPS = {"radiogroup", "group", "listbox", "combobox", "tablist", "menu", "toolbar"}


def paths(root: Node) -> Iterator[Path]:
    stack: list[Path] = [(root,)]
    while stack:
        path = stack.pop()
        yield path
        stack.extend((*path, child) for child in reversed(path[-1].children))


def is_aside(path: Path) -> bool:
    """Whether it is in the page's furniture. A region's own top does not count."""
    above = path[2:] if len(path[0].children) == 1 else path
    return any(node.role in _FURNITURE for node in above)


def price_lines(found: Sequence[Path], text_includes: str | None) -> list[Line]:
    """A piece's `node` is its place in `found`."""
    hinted = {id(up) for path in found if says(path[-1].name, text_includes) for up in path}
    lines: list[Line] = []
    label, heading, subject = "", "", ""
    for place, path in enumerate(found):
        node = path[-1]
        if not node.name or node.name_is_content or node.role == "document":
            continue
        heading = node.name if node.role == "heading" else heading
        subject = node.name if node.role == "heading" and node.states.get("level") == 1 else subject
        if any(map(str.isdigit, node.name)):
            struck = any(up.role == "deletion" or "struck" in up.states for up in path)
            card = next((up for up in path[2:] if up.role in _CARDS), None)
            is_near = card is None or id(card) in hinted
            lines.append(
                Line(
                    [Piece(node.name, place, struck=struck)],
                    label,
                    subject,
                    aside=is_aside(path) or bool(_OTHER_PRODUCTS.search(heading)),
                    listed=card is not None,
                    incidental=any(up.is_control for up in path),
                    near_hint=(is_near and sum(id(up) in hinted for up in path)) or None,
                )
            )
        is_label = node.role in roles.CELLS | {"term"} or any(up.role == "term" for up in path)
        label = node.name if is_label or node.name.endswith(":") else ""
    return lines


def _group_name(path: Path) -> str:
    groups = [up for up in path[:-1] if up.role in _CHOICE_GROUPS]
    return next((up.name for up in reversed(groups) if up.name), path[-1].role)


def choices(found: Sequence[Path]) -> Iterator[tuple[str, str, Path]]:
    """Each chosen option, after its group's name."""
    for path in found:
        node = path[-1]
        if node.role == "combobox" and node.value:
            yield node.name or node.role, node.value, path
        is_on = any(node.states.get(state) is True for state in ("checked", "selected", "pressed"))
        if is_on and node.text and not any(up.role == "combobox" and up.value for up in path):
            yield _group_name(path), node.name or node.text, path


def fields(found: Sequence[Path]) -> Iterator[tuple[str, Any, Path]]:
    """Each field's label and value. The tree has masked passwords already."""
    for path in found:
        node = path[-1]
        name = node.name or str(node.states.get("placeholder", "")) or node.role
        if node.role == "radio":
            if node.states.get("checked"):
                yield _group_name(path), node.name, path
        elif node.role in ("checkbox", "switch"):
            yield name, node.states.get("checked", False), path
        elif node.role == "listbox":
            if not any(up.role == "combobox" for up in path):
                yield name, [one.name for one in node.walk() if one.states.get("selected")], path
        elif node.role in roles.FIELDS or "editable" in node.states:
            yield name, node.value or "", path


def _parts(top: Node, kinds: Container[str]) -> Iterator[Node]:
    stack = top.children[::-1]
    while stack:
        node = stack.pop()
        if node.role in kinds:
            yield node
        elif node.role not in roles.TABLES:
            stack.extend(reversed(node.children))


def grid_of(table: Node) -> tuple[list[list[str]], int]:
    """Its rows of text, and how many of the first are headers."""
    rows = [list(_parts(row, roles.CELLS)) for row in _parts(table, {"row"})]
    headers = takewhile(lambda row: any(cell.role == "columnheader" for cell in row), rows)
    grid: list[dict[int, str]] = [{} for _ in rows]
    for y, row in enumerate(rows):
        x = 0
        for cell in row:
            while x in grid[y]:
                x += 1
            across, down = (int(cell.states.get(span, 1)) for span in ("colspan", "rowspan"))
            for line in grid[y : y + down]:
                line.update(dict.fromkeys(range(x, x + min(across, 100)), cell.name or cell.text))
    lines = [[line.get(x, "") for x in range(max(line, default=-1) + 1)] for line in grid]
    return lines, len(list(headers))


def table_value(name: str, grid: list[list[str]], header_rows: int) -> dict[str, Any]:
    """Stacked headers are joined, as in "2024 Q1"."""
    columns = zip(*grid[:header_rows], strict=False)
    headers = [" ".join(dict.fromkeys(filter(None, column))) for column in columns]
    return {"name": name, "headers": headers, "rows": [row for row in grid[header_rows:] if row]}
