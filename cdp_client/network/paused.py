"""A request that the browser has paused: the rules that see it, its answer, its held response."""

from __future__ import annotations

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from cdp_client.errors import CdpError
from cdp_client.network.patterns import origin_of
from cdp_client.protocol import Command, fetch, network
from cdp_client.wire.call import PendingCall
from cdp_client.wire.debug_log import log
from cdp_client.wire.session import Session

_MOST_AWAY = 1_000
REDIRECT_STATUSES = (301, 302, 303, 307, 308)


class _Part(msgspec.Struct):
    bytes: str = ""


class WireRequest(msgspec.Struct, rename="camel"):
    url: str = ""
    method: str = "GET"
    headers: dict[str, str] = {}
    post_data: str | None = None
    post_data_entries: list[_Part] = []
    has_post_data: bool = False

    @property
    def body(self) -> bytes | None:
        if self.post_data_entries:
            return b"".join(base64.b64decode(part.bytes) for part in self.post_data_entries)
        return None if self.post_data is None else self.post_data.encode()


class Challenge(msgspec.Struct):
    source: str = "Server"  # Or "Proxy".
    origin: str = ""
    scheme: str = ""


class FetchEvent(msgspec.Struct, rename="camel"):
    request_id: str
    request: WireRequest
    frame_id: str = ""
    resource_type: str = ""
    auth_challenge: Challenge | None = None
    network_id: str = ""
    redirected_request_id: str = ""
    response_error_reason: str = ""
    response_status_code: int = 0
    response_status_text: str = ""
    response_headers: list[fetch.HeaderEntry] = []

    @property
    def is_redirect(self) -> bool:
        has_location = any(it.name.lower() == "location" for it in self.response_headers)
        return self.response_status_code in REDIRECT_STATUSES and has_location


@dataclass(eq=False, frozen=True)
class Rule:
    #: Returns False to pass the request on. True takes it: answer it, now or later.
    on_request: Callable[[Paused], bool] | None = None
    #: Returns a user name and password, or None. Asked once for each request and challenger.
    on_challenge: Callable[[Challenge], tuple[str, str] | None] | None = None
    #: Only requests of this resource type, such as "Document", are paused for this rule.
    resource_type: network.ResourceType | None = None
    #: Guards are asked before all other rules; otherwise the newest rule is asked first.
    is_guard: bool = False
    #: A context's rules are asked after a tab's own.
    is_of_context: bool = False


class Paused:
    """A request that waits for one answer. Later answers are ignored."""

    def __init__(
        self, session: Session, event: FetchEvent, rules: Sequence[Rule], away: dict[str, Paused]
    ) -> None:
        self.request = event.request
        self.url = event.request.url
        self.frame_id = event.frame_id
        self.resource_type = event.resource_type
        self.is_answered = False
        self.network_id = event.network_id
        self.session = session
        #: After `send_and_hold`: the server's answer, or why none will come.
        self.reply: FetchEvent | None = None
        self.failure = ""
        #: Headers that do not follow it if its URL is changed to another origin.
        self.own_headers = {
            name.lower(): value
            for name, value in event.request.headers.items()
            if name.lower() == "cookie"
        }
        self._first_url = event.request.url
        self._id = event.request_id
        self._guards = [rule for rule in rules if rule.is_guard]
        self._rules = iter(rules)
        self._changes: dict[str, Any] = {}
        self._away = away
        self._redirects_left = 0
        self._on_back: Callable[[], None] = lambda: None
        self._late_answer: Callable[[str], Command[Any]] | None = None

    @property
    def is_away(self) -> bool:
        """Whether it has been sent, and cannot be answered until its response has come."""
        return self._id in self._away

    def send_and_hold(self, redirects: int, on_back: Callable[[], None]) -> None:
        """Send it, and hold the response. An answer that is given meanwhile waits for that."""
        self._redirects_left, self._on_back = redirects, on_back
        self._send_away(intercept_response=True, **self._changes)

    def give_up(self, failure: str) -> None:
        """The request has ended while it was away."""
        if self._away.pop(self._id, None):
            self.failure = failure
            self._on_back()

    def _send_away(self, **changes: Any) -> None:
        def note_refusal() -> None:
            try:
                call.result()
            except CdpError as error:
                self.give_up(error.message)

        self._away[self._id] = self
        if len(self._away) > _MOST_AWAY:
            next(iter(self._away.values())).give_up("too many others were waiting")
        call = self.session.start(fetch.ContinueRequest(request_id=self._id, **changes))
        call.on_done = note_refusal
        if call.done:
            note_refusal()

    def come_back(self, event: FetchEvent) -> None:
        """It was paused again: at a response, or before it follows a redirect."""

        def follow(hop: Paused) -> bool:
            del self._away[self._id]
            self._id = hop._id
            self._send_away(intercept_response=True, **hop._changes)
            return True

        if not (event.response_status_code or event.response_error_reason):
            Paused(self.session, event, [*self._guards, Rule(follow)], self._away).pass_on()
            return
        del self._away[self._id]
        self._id, self._changes = event.request_id, {}
        if event.is_redirect and self._redirects_left and self._late_answer is None:
            self._redirects_left -= 1
            self._send_away()
            return
        self.reply, self.failure = event, event.response_error_reason
        if self._late_answer is not None:
            self._start(self._late_answer(self._id))
        self._on_back()

    def read_body(self) -> PendingCall[fetch.GetResponseBodyResult]:
        return self.session.start(fetch.GetResponseBody(request_id=self._id))

    def change(
        self,
        *,
        url: str | None = None,
        method: str | None = None,
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
    ) -> None:
        """Alter what will be sent. Later rules see the changes."""
        request = self.request
        if url is not None:
            self.url = request.url = self._changes["url"] = url
        if method is not None:
            request.method = self._changes["method"] = method
        if headers is None and url is not None and "headers" in self._changes:
            headers = request.headers
        if headers is not None and origin_of(self.url) != origin_of(self._first_url):
            own = self.own_headers
            headers = {name: it for name, it in headers.items() if own.get(name.lower()) != it}
        if headers is not None:
            request.headers, self._changes["headers"] = dict(headers), _entries(headers)
        if body is not None:
            self._changes["post_data"] = encoded = base64.b64encode(body).decode()
            request.post_data_entries = [_Part(encoded)]

    def pass_on(self) -> None:
        """Offer it to the remaining rules, and send it if none takes it."""
        for rule in self._rules:
            if rule.on_request is None or rule.resource_type not in (None, self.resource_type):
                continue
            try:
                if rule.on_request(self):
                    return
            except Exception:
                log.exception("A rule for requests failed, so the request was aborted")
                self.abort("Failed")
                return
        self.send()

    def send(self) -> PendingCall[Any] | None:
        return self._answer(lambda key: fetch.ContinueRequest(request_id=key, **self._changes))

    def abort(self, reason: network.ErrorReason = "BlockedByClient") -> PendingCall[Any] | None:
        """A navigation that fails as "Aborted" leaves the old page in place."""
        return self._answer(lambda key: fetch.FailRequest(request_id=key, error_reason=reason))

    def fulfill(
        self, status: int, headers: Mapping[str, str], body: bytes
    ) -> PendingCall[Any] | None:
        from http.client import responses

        return self._answer(
            lambda key: fetch.FulfillRequest(
                request_id=key,
                response_code=status,
                response_phrase=responses.get(status, "Unknown"),
                response_headers=_entries(headers),
                body=base64.b64encode(body).decode(),
            )
        )

    def _answer(self, command_for: Callable[[str], Command[Any]]) -> PendingCall[Any] | None:
        if self.is_answered:
            return None
        call = None
        if self.is_away:
            self._late_answer = command_for
        else:
            call = self._start(command_for(self._id))
        self.is_answered = True
        return call

    def _start(self, command: Command[Any]) -> PendingCall[Any]:
        call = self.session.start(command)

        def fail_if_refused() -> None:
            try:
                call.result()
            except Exception:
                # An answer that the browser refuses would leave the request paused.
                self.session.post(fetch.FailRequest(request_id=self._id, error_reason="Failed"))

        call.on_done = fail_if_refused
        return call


def is_back(event: FetchEvent, away: dict[str, Paused]) -> bool:
    paused = away.get(event.request_id) or away.get(event.redirected_request_id)
    if paused is None or event.auth_challenge is not None:
        return False
    paused.come_back(event)
    return True


def _entries(headers: Mapping[str, str]) -> list[fetch.HeaderEntry]:
    """The browser joins repeated headers with line breaks."""
    return [
        fetch.HeaderEntry(name=name, value=line)
        for name, value in headers.items()
        for line in value.split("\n")
    ]
