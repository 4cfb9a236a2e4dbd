"""Records the requests of some tabs from their logs, and writes them as a HAR."""

from __future__ import annotations

import base64
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from urllib.parse import parse_qsl

import anyio

from cdp_client.errors import CdpError, InvalidInputError
from cdp_client.network.har import check_writable, write_har
from cdp_client.network.har_masking import holds_secret, masked_body, masked_header
from cdp_client.network.messages import Request, Response, header_pairs
from cdp_client.network.patterns import UrlFilter, url_filter
from cdp_client.network.redaction import Redactor
from cdp_client.network.request_log import RequestLog
from cdp_client.tab.group import TabGroup, Undo
from cdp_client.tab.tab import Tab
from cdp_client.util.files import FilePath

_MOST_BODY_BYTES = 200_000_000
_LAST_BODIES_SECONDS = 2.0


@dataclass
class _Exchange:
    request: Request
    began: float = field(default_factory=time.time)
    answered: float = 0.0
    ended: float = 0.0
    body: bytes | None = None
    why_no_body: str = "The browser did not hold it, or it was still arriving."
    is_wanted: bool = True


class HarRecording:
    def __init__(self, path: FilePath, url: UrlFilter, content: str | None) -> None:
        if content not in (None, "embed", "omit"):
            raise InvalidInputError(
                f"A HAR's content cannot be {content!r}.",
                hint='Use "embed" to keep the bodies in it, or "omit".',
            )
        self._matches = url_filter(url)
        self._path = check_writable(path)
        self._room = 0 if content == "omit" else _MOST_BODY_BYTES
        self._no_room = "Left out." if content == "omit" else "The HAR already had 200 MB."
        self._exchanges: dict[Request, _Exchange] = {}
        self._stop: Undo = lambda: None

    def start(self, group: TabGroup) -> None:
        self._stop = group.apply_to_tabs(self._follow)

    async def save(self) -> None:
        self._stop()
        with anyio.move_on_after(_LAST_BODIES_SECONDS):
            async with anyio.create_task_group() as tasks:
                for exchange in self._exchanges.values():
                    tasks.start_soon(self._keep_body, exchange)
        # Masked only now, as a secret may have been typed after it first came by.
        write_har(self._path, [_entry(exchange) for exchange in self._exchanges.values()])

    def _follow(self, tab: Tab) -> Undo:
        tasks, undo = tab.session.connection.tasks, ExitStack()

        def on_request(request: Request) -> None:
            is_http = request.url.startswith("http")
            if is_http and (
                request.redirected_from in self._exchanges or self._matches(request.url)
            ):
                self._exchanges[request] = _Exchange(request)

        def on_response(response: Response) -> None:
            if exchange := self._exchanges.get(response.request):
                exchange.answered = time.time()
                # At once, as the browser keeps only the latest bodies, and none of a closed tab.
                tasks.start_soon(self._keep_body, exchange)

        def on_end(request: Request) -> None:
            if exchange := self._exchanges.get(request):
                exchange.ended = time.time()

        log = tab.part(RequestLog)
        undo.callback(log.requested.listen(on_request))
        undo.callback(log.responded.listen(on_response))
        undo.callback(log.ended.listen(on_end))
        return undo.close

    async def _keep_body(self, exchange: _Exchange) -> None:
        response = exchange.request.existing_response
        if response is None or not exchange.is_wanted:
            return
        with suppress(CdpError):
            is_redirect = exchange.request.redirected_to is not None
            body = b"" if is_redirect else await response.body() if self._room else None
            if not exchange.is_wanted:
                return
            exchange.is_wanted = False
            if body is None or len(body) > self._room:
                exchange.why_no_body = self._no_room
            else:
                exchange.body, self._room = body, self._room - len(body)


def _headers(headers: dict[str, str]) -> list[dict[str, str]]:
    return [
        {"name": name, "value": masked_header(name, value)}
        for name, value in header_pairs(headers)
        if not name.startswith(":")
    ]


def _content(data: bytes, mime_type: str, encoding_key: str) -> dict[str, Any]:
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return {"text": masked_body(data.decode(), mime_type.lower())}
    if b"\0" not in data and mime_type.startswith(
        ("text/", "application/json", "application/x-www")
    ):
        # Text in an older encoding, whose bytes are kept.
        data = masked_body(data.decode("latin-1"), mime_type.lower()).encode("latin-1", "replace")
    elif holds_secret(data):
        return {"comment": "It held a secret."}
    return {"text": base64.b64encode(data).decode(), encoding_key: "base64"}


def _request(request: Request) -> dict[str, Any]:
    url, data = Redactor().url(request.url.partition("#")[0]), request.post_data_buffer
    query = parse_qsl(url.partition("?")[2], keep_blank_values=True)
    written: dict[str, Any] = {
        "method": request.method,
        "url": url,
        "httpVersion": request.existing_response._protocol if request.existing_response else "",
        "cookies": [],
        "headers": _headers(request.headers),
        "queryString": [{"name": name, "value": value} for name, value in query],
        "headersSize": -1,
        "bodySize": len(data) if data else -1 if request.has_post_data else 0,
    }
    if data:
        kind = request.headers.get("content-type", "")
        written["postData"] = {"mimeType": kind, "text": ""} | _content(data, kind, "_encoding")
    return written


def _response(exchange: _Exchange) -> dict[str, Any]:
    response, body = exchange.request.existing_response, exchange.body
    headers = response.headers if response else {}
    kind = headers.get("content-type", "")
    content: dict[str, Any] = {"size": -1 if body is None else len(body), "mimeType": kind}
    if body is not None:
        content |= _content(body, kind, "encoding")
    elif response is not None:
        content["comment"] = exchange.why_no_body
    written: dict[str, Any] = {
        "status": response.status if response else 0,
        "statusText": response.status_text if response else "",
        "httpVersion": response._protocol if response else "",
        "cookies": [],
        "headers": _headers(headers),
        "content": content,
        "redirectURL": masked_header("location", headers.get("location", "")),
        "headersSize": -1,
        "bodySize": -1,
    }
    # Under the names that DevTools gives them.
    if exchange.request.failure:
        written["_error"] = exchange.request.failure
    if response and response.from_service_worker:
        written["_fetchedViaServiceWorker"] = True
    return written


def _entry(exchange: _Exchange) -> dict[str, Any]:
    answered = exchange.answered or exchange.ended or exchange.began
    wait, receive = (
        round(1000 * max(seconds, 0), 1)
        for seconds in (answered - exchange.began, exchange.ended - answered)
    )
    began = datetime.fromtimestamp(exchange.began, UTC)
    return {
        "startedDateTime": began.isoformat(timespec="milliseconds"),
        "time": round(wait + receive, 1),
        "request": _request(exchange.request),
        "response": _response(exchange),
        "cache": {},
        "timings": {"send": 0, "wait": wait, "receive": receive},
        "_resourceType": exchange.request.resource_type,
    }
