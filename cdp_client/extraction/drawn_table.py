"""A table as the page draws it at one moment, which for a virtual one is only a part."""

from __future__ import annotations

import msgspec

from cdp_client.model.tables import body_count, part_of


class DrawnRow(msgspec.Struct, rename="camel"):
    # Its `aria-rowindex`, or 0.
    index: int
    # From the top of all that scrolls.
    top: float
    bottom: float
    # The text by column, from 0.
    cells: dict[int, str]
    is_loading: bool

    @property
    def is_blank(self) -> bool:
        """Also with only a sign such as "…", which may stand for what is still to come."""
        return not any(map(str.isalnum, "".join(self.cells.values())))


class Axis(msgspec.Struct, frozen=True):
    """How a table scrolls one way, in pixels. `node` is what scrolls, if anything does."""

    node: int = 0
    at: float = 0
    shown: float = 0
    start: float = 0
    end: float = 0


class DrawnTable(msgspec.Struct, rename="camel"):
    node: int
    name: str
    # How many of the first rows are headers.
    headers: int
    rows: list[DrawnRow]
    # What it states, or 0.
    row_count: int
    column_count: int
    # It scrolls over more room than its rows fill.
    is_virtual: bool
    # What scrolls, if anything, is only the page around it.
    may_need_wheel: bool
    height: float
    down: Axis
    across: Axis = Axis()

    @property
    def body(self) -> list[DrawnRow]:
        return self.rows[self.headers :]

    @property
    def columns(self) -> list[int]:
        return sorted({column for row in self.rows for column in row.cells})

    def grid(self) -> list[list[str]]:
        columns = self.columns
        places = {column: place for place, column in enumerate(columns)}
        widths = [places[max(row.cells)] + 1 if row.cells else 0 for row in self.rows]
        return [
            [row.cells.get(column, "") for column in columns[:width]]
            for row, width in zip(self.rows, widths, strict=True)
        ]

    def part(self) -> str:
        """As in "29 of 2,000 rows", or nothing if it is whole."""
        headers = [row.index for row in self.rows[: self.headers]]
        total = body_count(self.row_count, headers, [row.index for row in self.body])
        total = -1 if self.is_virtual and not self.row_count else total
        parts = (
            part_of(len(self.body), total, "rows"),
            part_of(len(self.columns), self.column_count, "columns"),
        )
        return ", ".join(filter(None, parts))
