"""The requests that a page may have made in answer to our input."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from time import monotonic

import msgspec

from cdp_client.network.in_flight import WITHOUT_BODIES
from cdp_client.protocol import Empty, network
from cdp_client.tab.tab import Tab
from cdp_client.wire.session import Session

_MAY_ANSWER = ("Fetch", "XHR", "Script")
# In seconds: a long poll is renewed as soon as it is answered.
_RENEWAL = 0.03


class _WithUrl(msgspec.Struct):
    url: str = ""


class _InputRequestEvent(msgspec.Struct, rename="camel"):
    request_id: str
    type: str = ""
    request: _WithUrl = msgspec.field(default_factory=_WithUrl)
    response: _WithUrl = msgspec.field(default_factory=_WithUrl)


@dataclass
class Requests:
    # Each request's URL without its query, by id, until `take_new`.
    new: dict[str, str] = field(default_factory=dict)
    unanswered: set[str] = field(default_factory=set)
    unfinished: set[str] = field(default_factory=set)
    # A WebSocket message was sent. Nothing marks its reply.
    has_messaged: bool = False
    _taken: set[str] = field(default_factory=set)

    def take_new(self) -> set[str]:
        """The ids of those begun since the last call. To ask one address again is to poll it."""
        ids = {request_id for request_id, url in self.new.items() if url not in self._taken}
        self._taken.update(self.new.values())
        self.new.clear()
        return ids


@contextmanager
def watch_requests(tab: Tab, session: Session) -> Iterator[Requests]:
    """Those that were under way already are never seen, and their renewals are passed over."""
    requests = Requests()
    earlier_answered_at: dict[str, float] = {}

    def on_request(event: _InputRequestEvent) -> None:
        url = event.request.url.partition("?")[0]
        is_renewal = monotonic() - earlier_answered_at.get(url, 0) < _RENEWAL
        if event.type in _MAY_ANSWER and not is_renewal:
            requests.new[event.request_id] = url
            requests.unanswered.add(event.request_id)
            requests.unfinished.add(event.request_id)

    def on_response(event: _InputRequestEvent) -> None:
        if event.request_id not in requests.unanswered:
            earlier_answered_at[event.response.url.partition("?")[0]] = monotonic()
        requests.unanswered.discard(event.request_id)
        tab.notify()

    def on_end(event: _InputRequestEvent) -> None:
        requests.unanswered.discard(event.request_id)
        requests.unfinished.discard(event.request_id)
        tab.notify()

    def on_message(_: Empty) -> None:
        requests.has_messaged = True

    with ExitStack() as undo:
        undo.callback(session.listen(network.RequestWillBeSent, _InputRequestEvent, on_request))
        undo.callback(session.listen(network.ResponseReceived, _InputRequestEvent, on_response))
        undo.callback(session.listen(network.LoadingFinished, _InputRequestEvent, on_end))
        undo.callback(session.listen(network.LoadingFailed, _InputRequestEvent, on_end))
        undo.callback(session.listen(network.WebSocketFrameSent, Empty, on_message))
        undo.enter_context(session.enabled(WITHOUT_BODIES, network.Disable()))
        yield requests
