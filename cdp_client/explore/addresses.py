"""Which addresses lead to the same kind of page."""

from __future__ import annotations

import re
from urllib.parse import parse_qsl, unquote, urlsplit

ANY_ID = "*"
_ID = re.compile(r"(?i)\d+(\.\w+)?|\d+-.*|[a-z]+[-_]\d+|(?=.*\d)[\da-f-]{8,}|(?=(.*\d){3})\w{12,}")


def route_of(url: str) -> str:
    """The fragment, if an application routes by it."""
    fragment = urlsplit(url).fragment
    return fragment if fragment.startswith(("/", "!")) else ""


def page_of(url: str) -> str:
    """Without a fragment that only names a place in the page."""
    return f"{url.partition('#')[0]}#{route_of(url)}".removesuffix("#")


def segments(url: str) -> list[str]:
    """Those of the path and of the route, with `ANY_ID` for each id."""
    path = f"{urlsplit(url).path}/{route_of(url).partition('?')[0].lstrip('!')}"
    return [ANY_ID if _ID.fullmatch(part) else unquote(part) for part in path.split("/") if part]


def parameters(url: str) -> list[tuple[str, str]]:
    query = f"{urlsplit(url).query}&{route_of(url).partition('?')[2]}"
    pairs = parse_qsl(query, keep_blank_values=True)
    return sorted((name, ANY_ID if _ID.fullmatch(value) else value) for name, value in pairs)


def kind_of(url: str) -> str:
    """The same for the pages of two records."""
    query = "&".join(map("=".join, parameters(url)))
    return f"{urlsplit(url).netloc}/{'/'.join(segments(url))}?{query}"
