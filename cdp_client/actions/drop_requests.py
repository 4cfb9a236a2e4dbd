"""Whether a page told its server of something, for input that need leave no other mark."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import msgspec

from cdp_client.network.in_flight import WITHOUT_BODIES
from cdp_client.protocol import network
from cdp_client.tab.tab import Tab

_BY_SCRIPTS = ("XHR", "Fetch", "Ping", "Document")


class _HttpMessage(msgspec.Struct):
    url: str = ""
    method: str = ""
    status: int = 0


class _DropRequestEvent(msgspec.Struct, rename="camel"):
    request_id: str = ""
    type: str = ""
    request: _HttpMessage = msgspec.field(default_factory=_HttpMessage)
    response: _HttpMessage = msgspec.field(default_factory=_HttpMessage)
    error_text: str = ""


class Sent:
    """What was sent since `begin`. An address that is also read outside the input is polled."""

    def __init__(self) -> None:
        self.failure = ""
        self._has_begun = False
        self._has_ended = False
        self.has_written = False
        self._read: set[str] = set()
        self._polled: set[str] = set()
        self._waiting: set[str] = set()

    def begin(self) -> None:
        self._has_begun = True

    def end(self) -> None:
        self._has_ended = True

    @property
    def is_waiting(self) -> bool:
        return bool(self._waiting)

    @property
    def was_accepted(self) -> bool:
        return bool(self.has_written or self._read - self._polled) and not self.failure

    def on_request(self, event: _DropRequestEvent) -> None:
        request = event.request
        if (self._has_ended or not self._has_begun) and request.method == "GET":
            self._polled.add(request.url)
        is_polling = request.method == "GET" and request.url in self._polled
        if self._has_begun and event.type in _BY_SCRIPTS and not is_polling:
            if request.method == "GET":
                self._read.add(request.url)
            else:
                self.has_written = True
            self._waiting.add(event.request_id)

    def on_answer(self, event: _DropRequestEvent) -> None:
        if event.request_id in self._waiting:
            self._waiting.remove(event.request_id)
            status = event.response.status
            self.failure = self.failure or (f"HTTP {status}" if status >= 400 else event.error_text)

    def on_socket_message(self, event: _DropRequestEvent) -> None:
        self.has_written |= self._has_begun


@contextmanager
def watch_sending(tab: Tab) -> Iterator[Sent]:
    sent = Sent()
    with ExitStack() as undo:
        for session in tab.sessions():
            for event, handle in (
                (network.RequestWillBeSent, sent.on_request),
                (network.ResponseReceived, sent.on_answer),
                (network.LoadingFailed, sent.on_answer),
                (network.WebSocketFrameSent, sent.on_socket_message),
            ):
                undo.callback(session.listen(event, _DropRequestEvent, handle))
            undo.enter_context(session.enabled(WITHOUT_BODIES, network.Disable()))
        yield sent
