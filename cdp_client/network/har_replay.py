"""Answers requests from a HAR. What was masked in it stands for any value."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urljoin

from cdp_client.errors import InvalidInputError
from cdp_client.network.har import Entry, Pair, read_har
from cdp_client.network.messages import Request
from cdp_client.network.patterns import (
    Stub,
    UrlFilter,
    checked_headers,
    for_new_body,
    url_filter,
)
from cdp_client.network.paused import REDIRECT_STATUSES
from cdp_client.network.redaction import Redactor
from cdp_client.network.route import Route
from cdp_client.network.routing import log
from cdp_client.util.files import FilePath
from cdp_client.util.json_text import load_json
from cdp_client.util.masking import MASK

_MASKED = re.compile(r"\*{3}|(?:%2A){3}")
_BOUNDARY = re.compile(r'boundary="?([^";]+)')
# How well a recorded URL or body fits.
_NOT, _UNKNOWN, _BUT_FOR_SECRETS, _EXACTLY = range(4)


class HarReplay:
    def __init__(self, path: FilePath, url: UrlFilter, not_found: str | None) -> None:
        if not_found not in (None, "abort", "fallback"):
            raise InvalidInputError(f'`not_found` is "abort" or "fallback", not {not_found!r}.')
        self._falls_back = not_found == "fallback"
        self._matches = url_filter(url)
        self._by_url: dict[str, list[Entry]] = {}
        for entry in read_har(path):
            self._by_url.setdefault(_without_fragment(entry.request.url), []).append(entry)
        self._masked_urls = [url for url in self._by_url if _MASKED.search(url)]
        self._uses: Counter[int] = Counter()
        self._redirects: set[str] = set()

    def covers(self, url: str) -> object:
        """A redirect that we served is followed in the HAR, even out of the pattern."""
        return _without_fragment(url) in self._redirects or self._matches(url)

    async def answer(self, route: Route) -> None:
        request = route.request
        self._redirects.discard(_without_fragment(request.url))
        entry = self._find(request)
        stub = None if entry is None else _stub(entry)
        if stub is not None:
            if 300 <= stub.status < 400 and "location" in stub.headers:
                self._redirects.add(
                    _without_fragment(urljoin(request.url, stub.headers["location"]))
                )
            await route._answer_with(stub)
        elif entry is not None and entry.response.status <= 0:
            await route.abort()
        elif self._falls_back:
            await route.fallback()
        else:
            if not request.url.endswith("/favicon.ico"):
                lacks = "entry" if entry is None else "body"
                what = f"{request.method} {Redactor().url(request.url)}"
                log.warning("The HAR has no %s for %s, so it was aborted", lacks, what)
            await route.abort()

    def _find(self, request: Request) -> Entry | None:
        """The best fit. Equal ones are served in their order, and the last of them from then on."""
        url = _without_fragment(request.url)
        urls = {it: _BUT_FOR_SECRETS for it in self._masked_urls if _url_fits(it, url)}
        ranked = [
            ((fit, body_fit, *_worth(entry, request)), entry)
            for recorded, fit in (urls | {url: _EXACTLY}).items()
            for entry in self._by_url.get(recorded, ())
            if entry.request.method.upper() == request.method.upper()
            and (body_fit := _body_fit(entry, request))
        ]
        if not ranked:
            return None
        best = max(rank for rank, _ in ranked)
        equals = [entry for rank, entry in ranked if rank == best]
        self._uses[id(equals[0])] += 1
        return equals[min(self._uses[id(equals[0])], len(equals)) - 1]


def _without_fragment(url: str) -> str:
    return url.partition("#")[0]


def _worth(entry: Entry, request: Request) -> tuple[bool, bool, bool, int]:
    response = entry.response
    same = sum(
        request.headers.get(header.name.lower()) == header.value
        for header in entry.request.headers
        # These differ with where and when it was asked, not with what.
        if header.name.lower() not in ("referer", "cache-control", "pragma", "cookie")
    )
    return _is_whole(entry), response.status > 0, not response.from_service_worker, same


def _fits(recorded: str, actual: str, secret: str = ".") -> bool:
    """`secret` is a pattern for one character of what was masked."""
    first, *rest = map(re.escape, _MASKED.split(recorded))
    if not rest:
        return recorded == actual
    # Atomic, or many masks would take very long to rule out.
    middle = "".join(f"(?>{secret}*?{piece})" for piece in rest[:-1])
    return re.fullmatch(f"{first}{middle}{secret}*{rest[-1]}", actual, re.DOTALL) is not None


def _url_fits(recorded: str, actual: str) -> bool:
    (path, _, query), (actual_path, _, actual_query) = (
        recorded.partition("?"),
        actual.partition("?"),
    )
    return _fits(path, actual_path, "[^/]") and _fits(query, actual_query, "[^&]")


def _data_fits(recorded: Any, actual: Any) -> bool:
    if isinstance(recorded, dict) and isinstance(actual, dict):
        return recorded.keys() == actual.keys() and all(
            _data_fits(value, actual[key]) for key, value in recorded.items()
        )
    if isinstance(recorded, list | tuple) and isinstance(actual, list | tuple):
        return len(recorded) == len(actual) and all(map(_data_fits, recorded, actual))
    if isinstance(recorded, str) and isinstance(actual, str):
        return _fits(recorded, actual)
    is_alike = isinstance(recorded, bool) == isinstance(actual, bool)
    return bool(recorded == MASK or (is_alike and recorded == actual))


def _body_fit(entry: Entry, request: Request) -> int:
    posted, body = entry.request.post_data, request.post_data_buffer or b""
    if posted is None or not posted.data:
        was_empty = entry.request.body_size == 0 and posted is None
        return _EXACTLY if not body else _NOT if was_empty else _UNKNOWN
    if posted.data == body:
        return _EXACTLY
    recorded, actual = (data.decode(errors="surrogateescape") for data in (posted.data, body))
    kind = request.headers.get("content-type", "")
    recorded_kind = _joined(entry.request.headers).get("content-type") or posted.mime_type or ""
    if (new := _BOUNDARY.search(kind)) and (old := _BOUNDARY.search(recorded_kind)):
        recorded = recorded.replace(old[1], new[1])
        return _EXACTLY if recorded == actual else _BUT_FOR_SECRETS * _fits(recorded, actual)
    with suppress(ValueError, RecursionError):
        return _BUT_FOR_SECRETS * _data_fits(load_json(recorded), load_json(actual))
    if "urlencoded" in kind:
        fields = (parse_qsl(text, True, errors="surrogateescape") for text in (recorded, actual))
        return _BUT_FOR_SECRETS * _data_fits(*fields)
    return _BUT_FOR_SECRETS * _fits(recorded, actual, r"[^&\n]")


def _joined(pairs: list[Pair]) -> dict[str, str]:
    """Without HTTP/2's own, and those that were masked whole, such as cookies."""
    headers: dict[str, str] = {}
    for pair in pairs:
        with suppress(InvalidInputError):
            for name, value in checked_headers({pair.name: pair.value or ""}, repeats=True).items():
                if value != MASK:
                    headers[name] = f"{headers[name]}\n{value}" if name in headers else value
    return headers


def _is_whole(entry: Entry) -> bool:
    status, data = entry.response.status, entry.response.content.data
    if status == 304:
        return bool(data)
    needs_none = entry.request.method == "HEAD" or status in (204, 205, *REDIRECT_STATUSES)
    return 200 <= status < 600 and (needs_none or data is not None)


def _stub(entry: Entry) -> Stub | None:
    if not _is_whole(entry):
        return None
    response, content = entry.response, entry.response.content
    headers, body = _joined(response.headers), content.data or b""
    if response.redirect_url:
        headers.setdefault("location", response.redirect_url)
    if content.mime_type and "/" in content.mime_type:
        headers.setdefault("content-type", content.mime_type)
    # The body of a 304 came from a cache, which a routed tab does not have.
    status = 200 if response.status == 304 else response.status
    headers = for_new_body(headers, is_utf8=content.is_unicode and not body.isascii())
    return Stub.of(status=status, headers=headers, body=body)
