"""A tab's requests, watched only for as long as an operation needs them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import anyio
import msgspec

from cdp_client.protocol import network
from cdp_client.tab.tab import Tab

WITHOUT_BODIES = network.Enable(
    max_total_buffer_size=0, max_resource_buffer_size=0, max_post_data_size=1
)
_MOST_TRACKED = 1_000
_IDLE_SECONDS = 0.5
# A page is not waiting for these.
_ENDLESS = ("EventSource", "WebSocket", "Media", "Ping", "Prefetch", "Other")


class _Message(msgspec.Struct):
    url: str = ""
    method: str = ""
    status: int = 0


class _RequestEvent(msgspec.Struct, rename="camel"):
    request_id: str
    loader_id: str = ""
    frame_id: str = ""
    type: str = ""
    request: _Message | None = None
    response: _Message | None = None
    status_code: int = 0
    error_text: str = ""
    canceled: bool = False


@dataclass
class Traffic:
    # The status of each document by its loader id, and the main frame's latest response.
    statuses: dict[str, int] = field(default_factory=dict)
    last_status: int | None = None
    last_error: str = ""
    # The id of the main frame's request for a document, until its server answers.
    awaited_document: str | None = None
    in_flight: dict[str, _Message] = field(default_factory=dict)
    # When one last left `in_flight`, by anyio's clock.
    answered_at: float = 0.0
    # Method, URL and what went wrong.
    failures: list[tuple[str, str, str]] = field(default_factory=list)

    async def until_idle(self, most_seconds: float) -> None:
        """Gives up silently, since a page may poll for ever."""
        with anyio.move_on_after(most_seconds):
            while self.in_flight or anyio.current_time() < self.answered_at + _IDLE_SECONDS:
                await anyio.sleep(_IDLE_SECONDS / 10)


@contextmanager
def watch_traffic(tab: Tab, *, all_frames: bool = False) -> Iterator[Traffic]:
    traffic = Traffic()

    def fail(request_id: str, reason: str) -> None:
        request = traffic.in_flight.get(request_id)
        if request is not None and len(traffic.failures) < _MOST_TRACKED:
            traffic.failures.append((request.method, request.url, reason))

    def forget(request_id: str) -> None:
        if traffic.in_flight.pop(request_id, None) is not None:
            traffic.answered_at = anyio.current_time()

    def on_request(event: _RequestEvent) -> None:
        if event.type == "Document" and event.frame_id == tab.frames.main.id:
            traffic.awaited_document = event.request_id
        has_room = len(traffic.in_flight) < _MOST_TRACKED
        if event.request and event.type not in _ENDLESS and has_room:
            traffic.in_flight[event.request_id] = event.request

    def on_headers(event: _RequestEvent) -> None:
        """Unlike the response, these are reported while the page's process is busy."""
        is_redirect = 300 <= event.status_code < 400 and event.status_code != 304
        if event.request_id == traffic.awaited_document and not is_redirect:
            traffic.awaited_document = None
            tab.notify()

    def on_response(event: _RequestEvent) -> None:
        status = event.response.status if event.response else 0
        if status >= 400:
            fail(event.request_id, f"HTTP {status}")
        # An unread body never finishes, and a frame's document finishes in another session.
        forget(event.request_id)
        if event.type == "Document" and event.response and event.response.url.startswith("http"):
            traffic.statuses[event.loader_id] = status
            if event.frame_id == tab.frames.main.id:
                traffic.last_status = status
        tab.notify()

    def on_end(event: _RequestEvent) -> None:
        if event.error_text and not event.canceled:
            fail(event.request_id, event.error_text)
            if event.type == "Document":
                traffic.last_error = event.error_text
        forget(event.request_id)
        tab.notify()

    with ExitStack() as undo:
        for session in tab.sessions() if all_frames else [tab.session]:
            undo.callback(session.listen(network.RequestWillBeSent, _RequestEvent, on_request))
            undo.callback(session.listen(network.ResponseReceived, _RequestEvent, on_response))
            undo.callback(
                session.listen(network.ResponseReceivedExtraInfo, _RequestEvent, on_headers)
            )
            undo.callback(session.listen(network.LoadingFinished, _RequestEvent, on_end))
            undo.callback(session.listen(network.LoadingFailed, _RequestEvent, on_end))
            undo.enter_context(session.enabled(WITHOUT_BODIES, network.Disable()))
        yield traffic
