"""Which addresses lead to the same kind of page."""

from __future__ import annotations

import re
from itertools import takewhile
from urllib.parse import parse_qsl, unquote, urlsplit

ANY_ID = "*"
_ID = re.compile(
    r"(?i)\d+(\.\w+)?|\d+-.*|[a-z]+[-_]\d+|(?=.*\d)[\da-f-]{8,}|(?=(.*\d){3})\w{12,}"
    # Random letters of both cases, among which there may be no digit.
    r"|(?-i:(?=([^A-Z]*[A-Z]){6})(?=([^a-z]*[a-z]){4}))[a-z\d]{16,}"
)
_TOKEN = re.compile(r"(?=.*\d[A-Za-z]+\d|(.*[a-z][A-Z]){3})[\w+/=.~ -]{10,}", re.ASCII)
_WORD = re.compile(r"(?=.*[aeiouyAEIOUY])[A-Za-z][a-z]{2,}|[A-Z]{4,}|.*[^\0-\x7f].*")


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


def ids_in(url: str) -> set[str]:
    parts = re.split(r"[/?&=#!]", "/".join(urlsplit(url)[2:]))
    return set(filter(_ID.fullmatch, parts))


def has_token(url: str) -> bool:
    """Whether its query has a long random value that is not named as an id."""
    query = f"{urlsplit(url).query}&{route_of(url).partition('?')[2]}"
    return any(
        _TOKEN.fullmatch(value) and not name.lower().endswith("id")
        for name, value in parse_qsl(query)
    )


def is_opaque(url: str, here: str) -> bool:
    """Whether what it adds to the present address has no word, as /x/7 and /?p=12 have none."""
    path, query = segments(url), [pair for pair in parameters(url) if pair not in parameters(here)]
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(path, segments(here), strict=False))
    added = path[len([*shared]) :]
    if set(added) <= {ANY_ID} and not query:
        return False
    # A script's file name, as in index.php, is the same for whatever it does.
    names = [part for part in added if not (query and "." in part)]
    text = " ".join([*names, *(part for pair in query for part in pair)])
    return not any(map(_WORD.fullmatch, re.split(r"[\W_]|(?<=[a-z]{3})(?=[A-Z][a-z]{2})", text)))


def kind_of(url: str) -> str:
    """The same for the pages of two records."""
    query = "&".join(map("=".join, parameters(url)))
    return f"{urlsplit(url).netloc}/{'/'.join(segments(url))}?{query}"
