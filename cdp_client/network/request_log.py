"""A tab's latest requests, from every frame and worker. The browser holds their bodies."""

from __future__ import annotations

import base64
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Any

import anyio
import msgspec

from cdp_client.errors import BodyUnavailableError, CdpTimeoutError, ProtocolError, TabClosedError
from cdp_client.network.documents import LARGEST_POST, WITH_BODIES, Documents
from cdp_client.network.log_buffer import MOST_ENTRIES, Entries
from cdp_client.network.messages import Request, Response, WireResponse, has_no_body, lower_names
from cdp_client.network.paused import WireRequest
from cdp_client.network.replaced import Replaced
from cdp_client.network.service_workers import may_be_for_others
from cdp_client.network.web_sockets import WebSockets
from cdp_client.protocol import network
from cdp_client.tab.child_targets import confirm, service_worker_of, set_up_sessions
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.events import Hook
from cdp_client.tab.tab import Tab
from cdp_client.util.text import shorten
from cdp_client.wire.call import PendingCall, seconds_or
from cdp_client.wire.session import Session

_POLL_SECONDS = 0.1
# Bodies are held outside the page's process, so that they outlast a navigation.
_ENABLE = msgspec.structs.replace(WITH_BODIES, enable_durable_messages=True)


class _Event(msgspec.Struct, rename="camel"):
    request_id: str
    type: str = ""
    frame_id: str = ""
    loader_id: str = ""
    request: WireRequest | None = None
    response: WireResponse | None = None
    redirect_response: WireResponse | None = None
    has_extra_info: bool = False
    redirect_has_extra_info: bool = True
    headers: dict[str, str] = {}
    error_text: str = ""
    blocked_reason: str = ""


@dataclass
class _Chain:
    """A request and its redirects, which share an id. Cookies are reported apart, in any order."""

    session: Session
    latest: Request | None = None
    frame_id: str = ""
    loader_id: str = ""
    on_the_wire: list[Request] = field(default_factory=list)
    sent: list[dict[str, str]] = field(default_factory=list)
    received: list[dict[str, str]] = field(default_factory=list)
    is_replaced: bool = False

    def merge_headers(self) -> None:
        for request, headers in zip(self.on_the_wire, self.sent, strict=False):
            request.headers |= headers
            request._more_headers_from = None
        for request, headers in zip(self.on_the_wire, self.received, strict=False):
            if request.existing_response is not None and not (
                self.is_replaced and request is self.latest
            ):
                request.existing_response.headers |= headers
                request.existing_response._more_headers_from = None


class RequestLog:
    """Begins when it is made: `tab.part(RequestLog)`."""

    def __init__(self, tab: Tab) -> None:
        self.count = 0
        self.requested: Hook[Request] = Hook()
        self.responded: Hook[Response] = Hook()
        #: Of a request that has finished or failed.
        self.ended: Hook[Request] = Hook()
        #: Requests up to this number came before the latest action or navigation.
        self.before_action = 0
        self._tab = tab
        self._requests: deque[Request] = deque(maxlen=MOST_ENTRIES)
        self._chains: dict[str, _Chain] = {}
        self.sockets = WebSockets(self._keep_listed)
        self._dropped = 0
        is_blank = tab.frames.main.url == "about:blank"
        missed = "" if is_blank else "; requests before that are not in it"
        self._began = f"The log began at {time.strftime('%X')}{missed}."
        self._starting: list[PendingCall[Any]] = []
        self._undo = undo = ExitStack()
        undo.enter_context(tab.part(Documents).left_to_log())
        undo.callback(set_up_sessions(tab, self._set_up, workers=True, service_workers=True))
        self._starting = [session.start(_ENABLE) for session in tab.sessions()]
        undo.callback(tab.events.action.listen(self._note_action))

    def stop(self) -> None:
        self._undo.close()

    async def started(self) -> None:
        if not self.count:
            await confirm(self._tab, self._starting, "logging requests")

    def entries(self) -> Entries[Request]:
        for chain in self._chains.values():
            request = chain.latest
            if (
                request
                and not (request.existing_response or request.failure)
                and self._is_abandoned(chain)
            ):
                request.failure = "unanswered when its page was left"
        return Entries(self._requests, "requests", self._began, self._dropped)

    def clear(self) -> None:
        self._requests.clear()
        self.sockets.clear()
        self._dropped, self._began = 0, f"The log was cleared at {time.strftime('%X')}."

    def is_for_page(self, request: Request) -> bool:
        """Whether a service worker only passes it on, so that the page's response is another."""
        return request.by_service_worker and any(
            other.url == request.url and not other.by_service_worker and not other.failure
            for other in self._requests
            if other.existing_response is None or other.number > self.before_action
        )

    def responses_since_action(self) -> list[Response]:
        return [
            request.existing_response
            for request in self._requests
            if request.number > self.before_action and request.existing_response is not None
            if request.resource_type != "websocket" and not self.is_for_page(request)
        ]

    def _keep_listed(self, request: Request) -> None:
        """A WebSocket that was cleared or dropped comes back with its next message."""
        if not self._requests or request.number < self._requests[0].number:
            request.number = self.count = self.count + 1
            self._dropped += len(self._requests) == MOST_ENTRIES
            self._requests.append(request)

    def _note_action(self) -> None:
        self.before_action = self.count

    def _set_up(self, session: Session, undo: ExitStack) -> None:
        def on(kind: Any, handle: Callable[[_Chain, _Event], None]) -> None:
            def deliver(event: _Event) -> None:
                if event.request and event.request.url.startswith("data:"):
                    return
                chain = self._chains.setdefault(event.request_id, _Chain(session))
                if len(self._chains) > 2 * MOST_ENTRIES:
                    del self._chains[next(iter(self._chains))]
                if not event.headers:
                    # A frame's document begins in its parent's session and ends in its own.
                    chain.session = session
                handle(chain, event)
                chain.merge_headers()
                self._tab.notify()

            undo.callback(session.listen(kind, _Event, deliver))

        self.sockets.set_up(session, undo)
        on(network.RequestWillBeSent, self._on_request)
        on(network.ResponseReceived, lambda chain, e: self._respond(chain, e, e.response))
        on(network.LoadingFinished, self._on_end)
        on(network.LoadingFailed, self._on_end)
        on(network.RequestWillBeSentExtraInfo, lambda c, e: c.sent.append(lower_names(e.headers)))
        on(
            network.ResponseReceivedExtraInfo,
            lambda c, e: c.received.append(lower_names(e.headers)),
        )
        undo.enter_context(session.enabled(_ENABLE, network.Disable(), overrides=True))

    def _on_request(self, chain: _Chain, event: _Event) -> None:
        if event.request is None:
            return
        worker = service_worker_of(self._tab, chain.session)
        is_new = chain.latest is None
        if is_new and worker and may_be_for_others(worker, event.request.headers, [self._tab]):
            return
        if chain.latest is not None:
            if event.redirect_response is None:
                return  # Reported by two sessions.
            self._respond(chain, event, event.redirect_response)
            chain.latest.is_finished = True
            self.ended.emit(chain.latest)
            if not event.redirect_has_extra_info:
                chain.on_the_wire.pop()
        request = Request.of(event.request, event.type)
        request._tab = request._more_headers_from = self._tab
        request._frame_id = event.frame_id
        if chain.latest is not None:
            chain.latest.redirected_to, request.redirected_from = request, chain.latest
        chain.latest = request
        request.by_service_worker = worker is not None
        request.url = shorten(request.url, 16_000)
        if len(request.post_data_buffer or b"") > LARGEST_POST:
            request.post_data_buffer = None
        chain.frame_id, chain.loader_id = event.frame_id, event.loader_id
        chain.on_the_wire.append(request)
        self._keep_listed(request)
        self.requested.emit(request)

    def _respond(self, chain: _Chain, event: _Event, reply: WireResponse | None) -> None:
        request = chain.latest
        if request is None or reply is None or request.existing_response is not None:
            return

        def read(timeout: float | None) -> Awaitable[bytes]:
            return self._read_body(chain, event.request_id, request, timeout)

        chain.is_replaced = event.request_id in self._tab.part(Replaced).bodies
        request.failure, request.existing_response = None, Response.of(request, reply, read)
        has_more = (
            event.redirect_has_extra_info if event.redirect_response else event.has_extra_info
        )
        if not has_more:
            request._more_headers_from = None
        elif not chain.is_replaced:
            request.existing_response._more_headers_from = self._tab
        chain.merge_headers()
        self.responded.emit(request.existing_response)

    def _on_end(self, chain: _Chain, event: _Event) -> None:
        if request := chain.latest:
            was_finished, request.is_finished = request.is_finished, True
            # The browser calls it aborted when a response has no body to read.
            is_empty = request.existing_response is not None and has_no_body(request)
            if not is_empty:
                request.failure = event.error_text or event.blocked_reason or None
            if request.failure:
                request._more_headers_from = None
            if not was_finished:
                self.ended.emit(request)

    def _is_abandoned(self, chain: _Chain) -> bool:
        """The browser reports no end for a request whose page has gone."""
        request = chain.latest
        if not chain.loader_id or request is None or request.is_navigation_request():
            return False
        frame = self._tab.frames.by_id.get(chain.frame_id)
        return frame is None or frame.document.loader_id not in ("", chain.loader_id)

    async def _held_body(self, chain: _Chain, request_id: str) -> bytes | None:
        if chain.is_replaced:
            return self._tab.part(Replaced).bodies.get(request_id)
        for session in dict.fromkeys([chain.session, self._tab.session]):
            with suppress(ProtocolError, TabClosedError):
                reply = await session.start(network.GetResponseBody(request_id=request_id))
                return base64.b64decode(reply.body) if reply.base64_encoded else reply.body.encode()
        return None

    async def _read_body(
        self, chain: _Chain, request_id: str, request: Request, timeout: float | None
    ) -> bytes:
        if chain.latest is not request:
            raise BodyUnavailableError(
                f"A redirect has no body: {request}", hint="Read the request that followed it."
            )
        if has_no_body(request):
            return b""
        seconds = seconds_or(self._tab.timeout, timeout)
        with anyio.move_on_after(seconds):
            while not request.is_finished and not self._is_abandoned(chain):
                # A fetch that the page never reads never finishes, though all of it may be here.
                is_fetch = request.resource_type == "fetch"
                if is_fetch and (body := await self._held_body(chain, request_id)):
                    return body
                with anyio.move_on_after(_POLL_SECONDS):
                    await self._tab.until(lambda: request.is_finished)
            if (body := await self._held_body(chain, request_id)) is not None:
                return body
            self._tab.session.raise_if_unusable()
            raise BodyUnavailableError(
                f"The browser does not hold the body of {request}",
                hint="It keeps the latest bodies of up to 10 MB, and some hosts only until the "
                "page navigates. Make the request again.",
            )
        raise CdpTimeoutError(
            f"The body was still arriving after {seconds:g} s: {request}",
            hint="It may be a stream that never ends, or the page may not be reading it.",
        )


async def read_requests(tab: Tab, *, clear: bool, timeout: float | None) -> Entries[Request]:
    with start_deadline("Starting the request log", timeout, tab.timeout):
        log = tab.part(RequestLog)
        await log.started()
    entries = log.entries()
    if clear:
        log.clear()
    return entries
