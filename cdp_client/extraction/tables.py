"""The built-in extractor of tables."""

from __future__ import annotations

from typing import Any

from cdp_client.extraction import from_tree
from cdp_client.extraction.drawn_table import DrawnTable
from cdp_client.extraction.facts import Fact, gathered
from cdp_client.extraction.source import Source
from cdp_client.extraction.virtual_table import collect
from cdp_client.model import roles
from cdp_client.spelling import option
from cdp_client.tab.frames import Handle

# How sure we are of a table with headers, and of one without.
_HEADED, _BARE = 0.95, 0.75


async def tables(source: Source) -> Fact:
    """Each table's name, headers and rows and, if these are not all, how many there are."""
    parts = []
    scroll = option("scroll", python="`scroll=True`")

    def add(value: dict[str, Any], ref: str | None, part: str, advice: str) -> None:
        lines = [value["headers"], *value["rows"]]
        if (any(lines) or part) and source.fits(value["name"], *map(" ".join, lines)):
            fact = Fact(value, ref, _HEADED if value["headers"] else _BARE, name=value["name"])
            if part:
                value["partial"], fact.reason = part, advice
            parts.append(fact)

    if source.strategy == "ax":
        for node in (await source.tree()).walk():
            if node.role in roles.TABLES:
                value = from_tree.table_value(node.name, *from_tree.grid_of(node))
                advice = f"The dom strategy with {scroll} collects the rest."
                add(value, node.ref, str(node.states.get("showing", "")), advice)
        return gathered(parts, "No table is shown.")
    for document, found in await source.ask(list[DrawnTable], "shownTables"):
        for table in found:
            ref = await source.ref_of(document, table.node)
            advice = f"Add {scroll} to collect the rest."
            is_wanted = source.fits(table.name, *map(" ".join, table.grid()))
            if source.scroll and is_wanted and table.part():
                table, advice = await collect(source, Handle(document, table.node), table)
            value = from_tree.table_value(table.name, table.grid(), table.headers)
            add(value, ref, table.part(), advice)
    return gathered(parts, "No table is shown.")
