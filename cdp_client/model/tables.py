"""Tables, grids and long lists as they are shown: in order, in whole rows, and with their size."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from cdp_client.model import roles
from cdp_client.model.ax import ElementFacts, TableFacts
from cdp_client.model.node import Node, State

_ITEMS = frozenset({"listitem", "option", "treeitem", "article"})
_LISTS = frozenset({"list", "listbox", "tree", "feed"})
_NONE = TableFacts()

_FactsOf = Callable[[Node], TableFacts]


class _Slot(NamedTuple):
    """Where a row is: `holder`, a child of `parent`, is the row or a wrapper of it alone."""

    parent: Node
    holder: Node
    row: Node


def part_of(shown: int, total: int, what: str) -> str:
    """As in "29 of 2,000 rows", or nothing if that is all of them. ARIA's unknown total is -1."""
    if total < 0:
        return f"{shown:,} of an unknown number of {what}"
    return f"{shown:,} of {total:,} {what}" if shown < total else ""


def body_count(row_count: int, headers: Iterable[int], body: Iterable[int]) -> int:
    """`aria-rowcount` without the header rows, going by each row's index (0 if it has none)."""
    taken = set(body) - {0}
    counted = [index for index in headers if index not in taken and (index or not taken)]
    return row_count - len(counted) if row_count > 0 else row_count


def arrange(node: Node, facts: Mapping[int, ElementFacts]) -> None:
    """Finish a node that has table facts, once its children are finished."""

    def facts_of(one: Node) -> TableFacts:
        fact = facts.get(one.backend_node_id)
        return (fact and fact.table) or _NONE

    own = facts_of(node)
    if node.role in roles.CELLS:
        marks: dict[str, State] = {"sort": own.sort, "rowspan": own.rowspan, "colspan": own.colspan}
        node.states.update({name: value for name, value in marks.items() if value})
        # So that a reply which shows only this line says which column is sorted.
        node.name_is_content &= not own.sort
    elif node.role in roles.TABLES:
        _arrange_table(node, facts_of)
    elif node.role in _LISTS:
        _arrange_list(node, facts_of)


def _arrange_table(table: Node, facts_of: _FactsOf) -> None:
    slots = _slots(table, frozenset({"row"}))
    if all(facts_of(slot.row).row >= 0 for slot in slots):
        slots = _join_parts(slots, facts_of)
        _sort([slot for slot in slots if facts_of(slot.row).row], lambda row: facts_of(row).row)
        placed = [slot for slot in slots if facts_of(slot.row).offset is not None]
        for _, siblings in groupby(placed, lambda slot: slot.parent):
            _sort(list(siblings), lambda row: facts_of(row).offset or 0)
    rows = [slot.row for slot in _slots(table, frozenset({"row"}))]
    for row in rows:
        if all(facts_of(cell).column > 0 for cell in row.children):
            row.children.sort(key=lambda cell: facts_of(cell).column)
    _say_size(table, rows, facts_of)


def _slots(top: Node, kinds: frozenset[str]) -> list[_Slot]:
    """In order, without those of a table or list within."""
    found = []
    parents: dict[Node, Node] = {}
    stack = [(child, top) for child in reversed(top.children)]
    while stack:
        node, parent = stack.pop()
        parents[node] = parent
        if node.role in kinds:
            found.append(node)
        elif node.role not in roles.TABLES and node.role not in _LISTS:
            stack += [(child, node) for child in reversed(node.children)]
    slots = []
    for row in found:
        holder = row
        while (up := parents[holder]) is not top and len(up.children) == 1:
            if "scrollable" in up.states:
                break
            holder = up
        slots.append(_Slot(up, holder, row))
    return slots


def _join_parts(slots: list[_Slot], facts_of: _FactsOf) -> list[_Slot]:
    """Pinned columns come in rows of their own, which share an index and no column."""
    first: dict[int, Node] = {}
    kept = []
    for slot in slots:
        index = facts_of(slot.row).row
        whole = first.setdefault(index, slot.row)
        if index and whole is not slot.row and _are_parts(whole, slot.row, facts_of):
            whole.children += slot.row.children
            slot.parent.children.remove(slot.holder)
        else:
            kept.append(slot)
    return kept


def _are_parts(one: Node, other: Node, facts_of: _FactsOf) -> bool:
    mine, theirs = ({facts_of(cell).column for cell in row.children} for row in (one, other))
    return mine.isdisjoint(theirs) and all(column > 0 for column in mine | theirs)


def _sort(slots: list[_Slot], key: Callable[[Node], int]) -> None:
    in_order = sorted(slots, key=lambda slot: key(slot.row))
    moves = {old.holder: new.holder for old, new in zip(slots, in_order, strict=True)}
    for parent in {slot.parent for slot in slots}:
        parent.children = [moves.get(child, child) for child in parent.children]


def _say_size(table: Node, rows: list[Node], facts_of: _FactsOf) -> None:
    headers = {row for row in rows if _is_header(row)}
    body = [row for row in rows if row not in headers]
    indexes = [facts_of(row).row for row in body]
    header_indexes = [facts_of(row).row for row in headers]
    total = body_count(facts_of(table).row_count, header_indexes, indexes)
    parts = [part_of(len(body), total, "rows")]
    if parts[0]:
        last = max(header_indexes, default=0)
        for row, index in zip(body, indexes, strict=True):
            if index > last + 1:
                row.states["rowindex"] = index
            last = index
    width = max(
        (sum(facts_of(cell).colspan or 1 for cell in row.children) for row in rows), default=0
    )
    parts.append(part_of(width, facts_of(table).column_count, "columns"))
    if any(parts):
        table.states["showing"] = ", ".join(filter(None, parts))


def _is_header(row: Node) -> bool:
    kinds = {node.role for node in row.walk() if node.name or node.role == "columnheader"}
    return "columnheader" in kinds and kinds.isdisjoint(("cell", "gridcell"))


def _arrange_list(node: Node, facts_of: _FactsOf) -> None:
    """Each group or level of a tree is a set of its own, so only a single set is counted."""
    slots = _slots(node, _ITEMS)
    sets = {(facts_of(slot.row).set_size, slot.row.states.get("level")) for slot in slots}
    places = {facts_of(slot.row).row for slot in slots}
    if len(sets) != 1 or (len(places) < len(slots) and places != {0}):
        return
    if part := part_of(len(slots), facts_of(slots[0].row).set_size, "items"):
        _sort(slots, lambda item: facts_of(item).row)
        node.states["showing"] = part
