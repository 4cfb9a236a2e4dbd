"""A request and its response. Attributes are as sent; printed and JSON forms mask secrets."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import parse_qsl

import anyio
import msgspec

from cdp_client.errors import CdpError, InvalidInputError
from cdp_client.network.paused import WireRequest
from cdp_client.network.redaction import Redactor
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.tab import Tab
from cdp_client.util.json_text import load_json
from cdp_client.util.text import clip, one_word, printable, shorten, url_word

if TYPE_CHECKING:
    from cdp_client.frame import Frame

_MOST_MESSAGE_BYTES = 2_000
_HEADERS_SECONDS = 2.0


class WireResponse(msgspec.Struct, rename="camel"):
    status: int = 0
    status_text: str = ""
    headers: dict[str, str] = {}
    from_service_worker: bool = False
    protocol: str = ""


def lower_names(headers: dict[str, str]) -> dict[str, str]:
    return {name.lower(): value for name, value in headers.items()}


def header_pairs(headers: dict[str, str]) -> list[tuple[str, str]]:
    """The browser joins repeated headers with line breaks."""
    return [(name, line) for name, value in headers.items() for line in value.split("\n")]


class _WithHeaders:
    headers: dict[str, str]
    # The tab that has yet to report the rest of them, such as cookies.
    _more_headers_from: Tab | None = None

    async def all_headers(self) -> dict[str, str]:
        """A copy of `headers`, once the cookies are in it, which the browser reports later."""
        if tab := self._more_headers_from:
            # A request that a route holds has no more until it is sent.
            with anyio.move_on_after(_HEADERS_SECONDS), suppress(CdpError):
                await tab.until(lambda: self._more_headers_from is None)
        return dict(self.headers)

    async def headers_array(self) -> list[dict[str, str]]:
        """Each header as a dict of `name` and `value`."""
        pairs = header_pairs(await self.all_headers())
        return [{"name": name, "value": value} for name, value in pairs]

    async def header_value(self, name: str) -> str | None:
        """The value of a header, whatever its case; None if there is none.

        Repeated ones are joined with commas, and `set-cookie` with line breaks.
        """
        value = (await self.all_headers()).get(name.lower())
        return value if name.lower() == "set-cookie" else value and value.replace("\n", ", ")

    async def header_values(self, name: str) -> list[str]:
        """Each value of a header that may be repeated."""
        pairs = header_pairs(await self.all_headers())
        return [value for known, value in pairs if known == name.lower()]


@dataclass(frozen=True, repr=False)
class WebSocketMessage:
    """A message that went over a WebSocket. Its printed and JSON forms mask secrets.

    Attributes:
        is_sent: Whether the page sent it, rather than received it.
        data: The start of its text or bytes, up to 64,000, with nothing masked.
        length: How many characters or bytes it had in all.
    """

    is_sent: bool
    data: str | bytes
    length: int

    def to_dict(self, reveal: Iterable[str] = ()) -> dict[str, Any]:
        """Plain data for JSON, cut short and masked but for the fields in `reveal`."""
        text = Redactor(reveal).body(self.data) if isinstance(self.data, str) else None
        return {
            "direction": "sent" if self.is_sent else "received",
            "text": text and clip(text, _MOST_MESSAGE_BYTES),
            "length": self.length,
        }

    def __str__(self) -> str:
        return message_line(self.to_dict())

    def __repr__(self) -> str:
        return f"<WebSocketMessage {self}>"


def message_line(facts: dict[str, Any]) -> str:
    text = f"{facts['length']:,} bytes, not text" if facts["text"] is None else facts["text"]
    return f"{facts['direction']}: {printable(text)}"


@dataclass(eq=False, repr=False)
class Request(_WithHeaders):
    """A request that a page made.

    Attributes:
        url: Its URL, with nothing masked.
        method: Such as `GET`.
        resource_type: Such as `document`, `fetch`, `image` or `websocket`.
        headers: Its headers, with names in lower case.
        post_data_buffer: Its body.
        has_post_data: Whether it has a body, even one that was too large to keep.
        number: Its place in the tab's log, from 1; 0 for a request that a route holds.
        existing_response: The response, once it has begun to arrive.
        failure: The browser's reason, if the request failed.
        is_finished: Whether it has ended.
        by_service_worker: Whether a service worker made it, for itself or for the page.
        messages: A WebSocket's latest messages, oldest first.
        message_count: How many messages it has had, with those that were dropped.
        redirected_from: The request whose redirect led to it.
        redirected_to: The request that its redirect led to.
    """

    url: str
    method: str
    resource_type: str
    headers: dict[str, str]
    post_data_buffer: bytes | None
    has_post_data: bool = False
    number: int = 0
    existing_response: Response | None = None
    failure: str | None = None
    is_finished: bool = False
    by_service_worker: bool = False
    messages: list[WebSocketMessage] = field(default_factory=list)
    message_count: int = 0
    redirected_from: Request | None = None
    redirected_to: Request | None = None
    _tab: Tab | None = field(default=None, init=False)
    _frame_id: str = field(default="", init=False)

    @classmethod
    def of(cls, sent: WireRequest, resource_type: str) -> Request:
        """Internal: make a request from the browser's event."""
        headers, kind = lower_names(sent.headers), resource_type.lower() or "other"
        return cls(sent.url, sent.method, kind, headers, sent.body, sent.has_post_data)

    @property
    def post_data(self) -> str | None:
        """The body as text; None if there is none."""
        data = self.post_data_buffer
        return None if data is None else data.decode(errors="replace")

    @property
    def post_data_json(self) -> Any:
        """The body parsed as JSON, or as a dict if it is a form; None if there is none."""
        if self.post_data is None:
            return None
        if "x-www-form-urlencoded" in self.headers.get("content-type", ""):
            return dict(parse_qsl(self.post_data, keep_blank_values=True))
        return _parsed(self.post_data, "request")

    @property
    def has_failed(self) -> bool:
        """Whether it failed, or was answered with a status of 400 or more."""
        return self.failure is not None or (
            self.existing_response is not None and self.existing_response.status >= 400
        )

    @property
    def frame(self) -> Frame:
        """The frame that made it.

        Raises:
            InvalidInputError: A worker made it, or its frame has gone.
        """
        tab = self._tab
        found = tab and tab.frames.by_id.get(self._frame_id)
        page: Any = tab and tab.public_page
        if found is None or page is None:
            raise InvalidInputError(
                f"This request has no frame: {self}",
                hint="A worker made it, or its frame is not there yet or has gone.",
            )
        frame: Frame = page._frame_of(found)
        return frame

    @property
    def response(self) -> Response | NoResponse:
        """Its response, which is false until that begins to arrive.

        `await request.response()` waits for it, and gives None if the request fails.
        """
        return self.existing_response or NoResponse(self)

    async def _until(
        self, condition: Callable[[], object], what: str, timeout: float | None
    ) -> None:
        if self.is_finished or condition():
            return
        if self._tab is None or not self.number:
            raise InvalidInputError(
                f"Only a request in the log can be waited for: {self}",
                hint="Use `page.expect_response`, or in a route's handler `route.fetch()`.",
            )
        with start_deadline(f"Waiting for {what}", timeout, self._tab.timeout, "wait") as deadline:
            deadline.reach(str(self))
            await self._tab.until(lambda: self.is_finished or condition())

    def is_navigation_request(self) -> bool:
        """Whether it loads a page or a frame."""
        return self.resource_type == "document"

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with secrets masked."""
        facts: dict[str, Any] = {
            "number": self.number,
            "method": self.method,
            "url": Redactor().url(self.url),
            "resource_type": self.resource_type,
            "status": self.existing_response and self.existing_response.status,
            "failure": self.failure,
        }
        if self.by_service_worker:
            facts["by_service_worker"] = True
        if self.existing_response and self.existing_response.from_service_worker:
            facts["from_service_worker"] = True
        if self.resource_type == "websocket":
            facts |= {"message_count": self.message_count, "is_closed": self.is_finished}
        return facts

    def __str__(self) -> str:
        outcome = [str(self.existing_response.status)] if self.existing_response else []
        outcome += [one_word(self.failure)] if self.failure else []
        if self.existing_response and self.existing_response.from_service_worker:
            outcome.append("from the service worker")
        if count := self.message_count:
            outcome.append(f"({count:,} message{'s' * (count > 1)})")
        if self.resource_type == "websocket" and self.is_finished and not self.failure:
            outcome.append("closed")
        url = shorten(url_word(Redactor().url(self.url)), 200) or "(opened before the log began)"
        kind = self.resource_type + ", by the service worker" * self.by_service_worker
        line = f"{self.method} {url} [{kind}] {' '.join(outcome) or 'pending'}"
        return printable(f"{self.number}. {line}" if self.number else line)

    def __repr__(self) -> str:
        return f"<Request {self}>"


class NoResponse:
    """`request.response` while there is none. It is false, and calling it waits for one."""

    def __init__(self, request: Request) -> None:
        self._request = request

    def __bool__(self) -> Literal[False]:
        return False

    async def __call__(self, *, timeout: float | None = None) -> Response | None:
        """Wait until a logged request has its response, and return it; None if it fails."""
        sent = self._request
        await sent._until(lambda: sent.existing_response or sent.failure, "its response", timeout)
        return sent.existing_response

    def __repr__(self) -> str:
        return "<NoResponse>"


@dataclass(eq=False, repr=False)
class Response(_WithHeaders):
    """A server's answer to a `Request`.

    Attributes:
        request: What was asked.
        status: The HTTP status, such as 200.
        status_text: Its words, such as `OK`.
        headers: Its headers, with names in lower case.
        from_service_worker: Whether a service worker gave it to the page.
    """

    request: Request
    status: int
    status_text: str
    headers: dict[str, str]
    from_service_worker: bool = False
    _read: Callable[[float | None], Awaitable[bytes]] = field(kw_only=True)
    _protocol: str = field(default="", init=False)

    @classmethod
    def of(
        cls, request: Request, reply: WireResponse, read: Callable[[float | None], Awaitable[bytes]]
    ) -> Response:
        """Internal: make a response from the browser's event."""
        headers = lower_names(reply.headers)
        made = cls(request, reply.status, reply.status_text, headers, _read=read)
        made.from_service_worker, made._protocol = reply.from_service_worker, reply.protocol
        return made

    @property
    def url(self) -> str:
        """The URL of its request."""
        return self.request.url

    @property
    def ok(self) -> bool:
        """Whether the status is from 200 to 299."""
        return 200 <= self.status < 300

    @property
    def frame(self) -> Frame:
        """The frame of its request."""
        return self.request.frame

    async def __call__(self, *, timeout: float | None = None) -> Response:
        """Itself, so that `await request.response()` works once it has come too."""
        return self

    async def finished(self, *, timeout: float | None = None) -> None:
        """Wait until the whole body has come, or the request has failed."""
        await self.request._until(lambda: self.request.failure, "the body", timeout)

    async def body(self, *, timeout: float | None = None) -> bytes:
        """Wait until the whole body has come, and return it.

        Raises:
            BodyUnavailableError: There is none, or the browser no longer holds it.
        """
        return await self._read(timeout)

    async def text(self, *, timeout: float | None = None) -> str:
        """The `body` as text."""
        body = await self.body(timeout=timeout)
        named = re.search(r"charset=\"?([\w-]+)", self.headers.get("content-type", ""))
        try:
            # The browser hands over most text as UTF-8, whatever it came in.
            return body.decode()
        except UnicodeDecodeError:
            try:
                return body.decode(named[1] if named else "utf-8", "replace")
            except LookupError:
                return body.decode(errors="replace")

    async def json(self, *, timeout: float | None = None) -> Any:
        """The `body` parsed as JSON."""
        return _parsed(await self.text(timeout=timeout), "response")

    def __str__(self) -> str:
        return str(self.request)

    def __repr__(self) -> str:
        return f"<Response {self}>"


def has_no_body(request: Request) -> bool:
    response = request.existing_response
    return request.method == "HEAD" or (
        response is not None
        and (response.status in (204, 205) or response.headers.get("content-length") == "0")
    )


def _parsed(text: str, whose: str) -> Any:
    try:
        return load_json(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(
            f"The {whose}'s body is not JSON: {error}.", hint="Read it as text."
        ) from None
