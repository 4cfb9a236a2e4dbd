"""A list of URLs as people save it: one a line, or a column of a spreadsheet."""

from __future__ import annotations

import csv
import re
from typing import NamedTuple

from cdp_client.errors import InvalidInputError
from cdp_client.util.text import decode_text

_ADDRESS = re.compile(
    r"[a-z][a-z0-9+.-]*://|(?:about|data):\S|localhost\b|[.~]{0,2}/"
    r"|[\w/\\-]+(?:\.[\w-]+)*(?:\.[^\W\d_]{2,}|(?:\.\d+){3}|:\d+)(?=[:/?#]|\Z)",
    re.IGNORECASE,
)
# The likelier names come first, for a sheet that has both "Page" and "URL".
_COLUMN_NAMES = [
    re.compile(rf"(?:[^\W_]+[ _-])?(?:{names})s?(?:[ _-][\w ()-]*)?:?", re.IGNORECASE)
    for names in ("url|uri", "link|href|website|address|addresse|loc", "domain|site|page|host")
]
_TRAILING_COMMENT = re.compile(r"\s+#(?:\s.*)?\Z|\s+#\w+\s.*")
_PADDING = re.compile(r"\A[\s\u200b\ufeff]+|[\s\u200b\ufeff\x1a]+\Z")
_DELIMITERS = "\t,;|"
_MOST_TITLE_ROWS = 10
_SAVE_AS_TEXT = "Save it as UTF-8 text or CSV, with one URL a line."


class UrlList(NamedTuple):
    urls: list[str]
    header_lines: list[int]  # The numbers of the lines taken for a title or a header.


class _Layout(NamedTuple):
    header_rows: int = 0
    delimiter: str | None = None
    column: int = 0


def parse_url_list(data: bytes) -> UrlList:
    """Every entry is kept, even one that is no URL, so that it can be reported."""
    try:
        text = decode_text(data)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InvalidInputError(
            f"Line {line} of the list is not UTF-8 or UTF-16 text.", hint=_SAVE_AS_TEXT
        ) from None
    if "\0" in text:
        raise InvalidInputError("The list is not text.", hint=_SAVE_AS_TEXT)
    rows = [
        (number, line)
        for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1)
        if _trim(line).strip(_DELIMITERS + '" ') and not _trim(line).startswith(("#", "```", "// "))
    ]
    lines = [line for _, line in rows]
    layout = _find_layout(lines[:_MOST_TITLE_ROWS])
    body = lines[layout.header_rows :]
    if layout.delimiter is None:
        urls = [_lone_entry(line) for line in body]
    else:
        urls = _column(body, layout.delimiter, layout.column)
    return UrlList(urls, [number for number, _ in rows[: layout.header_rows]])


def _trim(text: str) -> str:
    return _PADDING.sub("", text)


def _lone_entry(line: str) -> str:
    entry = _trim(line)
    if not entry.startswith("data:"):
        entry = _TRAILING_COMMENT.sub("", entry).partition("\t")[0].rstrip()
    if quoted := re.fullmatch(r"""(?:"(.*)"|'(.*)'|<(.*)>|“(.*)”)[,;]*""", entry):
        return _trim(quoted[quoted.lastindex or 0]).replace('""', '"')
    return entry


def _rows(lines: list[str], delimiter: str) -> list[list[str]]:
    try:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        return [[_trim(cell) for cell in row] for row in rows]
    except csv.Error as error:
        raise InvalidInputError(f"The list is not a table: {error}.", hint=_SAVE_AS_TEXT) from None


def _column(lines: list[str], delimiter: str, column: int) -> list[str]:
    return [row[column] if column < len(row) else "" for row in _rows(lines, delimiter)]


def _split(line: str) -> tuple[str | None, list[str]]:
    """A row's delimiter and cells. Commas and semicolons inside a URL are its own."""
    if "\t" not in line.strip() and _ADDRESS.match(_trim(line)):
        return None, [_lone_entry(line)]
    delimiter = "\t" if "\t" in line.strip() else max(_DELIMITERS, key=line.count)
    [cells] = _rows([line], delimiter)
    if sum(map(bool, cells)) == 1 and delimiter == "\t":
        return None, [_lone_entry(line)]
    return (delimiter, cells) if len(cells) > 1 else (None, [_lone_entry(line)])


def _addresses(cells: list[str]) -> list[int]:
    """The columns that hold one, those with a scheme first."""
    columns = [column for column, cell in enumerate(cells) if _ADDRESS.match(cell)]
    return sorted(columns, key=lambda column: "://" not in cells[column])


def _find_layout(lines: list[str]) -> _Layout:
    """Judged by the rows up to the first that holds an address."""
    layout, is_named = _Layout(), False
    for place, line in enumerate(lines):
        if layout.delimiter and (found := _addresses(_rows([line], layout.delimiter)[0])):
            is_right = is_named and layout.column in found
            return layout if is_right else layout._replace(column=found[0])
        delimiter, cells = _split(line)
        if found := _addresses(cells):
            return _Layout(layout.header_rows, delimiter, found[0])
        named = [
            column
            for name in _COLUMN_NAMES
            for column, cell in enumerate(cells)
            if name.fullmatch(cell)
        ]
        if is_named:
            # That was a title, if this names the column more plainly. All else is a bad entry.
            is_plain = bool(named) and (delimiter is not None or cells[0].isalpha())
            is_header = is_plain and layout.delimiter is None
        else:
            is_label = sum(map(bool, cells)) > 1 or (place == 0 and cells[0].rstrip(":").isalpha())
            is_header = bool(named) or is_label
        if is_header:
            layout, is_named = _Layout(place + 1, delimiter, named[0] if named else 0), bool(named)
    return layout
