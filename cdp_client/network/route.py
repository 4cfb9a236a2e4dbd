"""A request that a route holds, and the ways to answer it."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import anyio

from cdp_client.errors import InvalidInputError, NoBrowserError, ProtocolError, TabClosedError
from cdp_client.network.fetching import fetch_response
from cdp_client.network.messages import Request, Response
from cdp_client.network.patterns import Stub, as_bytes, checked_headers, for_new_body
from cdp_client.network.paused import Paused
from cdp_client.network.replaced import Replaced
from cdp_client.protocol import network
from cdp_client.tab.deadline import checked_seconds
from cdp_client.tab.tab import Tab
from cdp_client.wire.call import PendingCall

_KNOWN_REASONS: tuple[network.ErrorReason, ...] = (
    *("Failed", "Aborted", "TimedOut", "AccessDenied", "BlockedByClient", "BlockedByResponse"),
    *("ConnectionClosed", "ConnectionReset", "ConnectionRefused", "ConnectionAborted"),
    *("ConnectionFailed", "NameNotResolved", "InternetDisconnected", "AddressUnreachable"),
)
_REASONS = {reason.lower(): reason for reason in _KNOWN_REASONS}
WENT_ON = "its route was removed, so it went on"


class Route:
    """A request that waits for a handler given to `page.route`.

    It takes one answer: `fulfill`, `abort`, `continue_` or `fallback`. That may come after the
    handler has returned, until the page's timeout has passed.

    Attributes:
        request: The request.
    """

    def __init__(self, tab: Tab, paused: Paused) -> None:
        self.request: Request = Request.of(paused.request, paused.resource_type)
        self.request._tab, self.request._frame_id = tab, paused.frame_id
        self._tab = tab
        self._paused = paused
        self._is_handled = False
        self._has_fetched = False
        # What we did with it for want of an answer.
        self._fate = ""
        self._waiting = anyio.CancelScope(deadline=anyio.current_time() + tab.timeout)

    async def abort(self, error_code: str | None = "failed") -> None:
        """Make the request fail, with a network error such as `"failed"` or `"timedout"`.

        Raises:
            InvalidInputError: There is no such error code.
        """
        reason = _REASONS.get(str(error_code or "failed").lower())
        if reason is None:
            raise InvalidInputError(
                f"There is no error code {error_code!r}.", hint=f"Use one of {', '.join(_REASONS)}."
            )
        await _accepted(self._take().abort(reason))

    async def fulfill(
        self,
        *,
        status: int | None = None,
        headers: Mapping[str, str] | None = None,
        body: str | bytes | None = None,
        json: object = None,
        path: str | os.PathLike[str] | None = None,
        content_type: str | None = None,
        response: Response | None = None,
    ) -> None:
        """Answer it yourself. The body is `body`, `json` or the file at `path`.

        A `response`, as from `fetch`, gives the status, headers and body that you leave out.
        """
        if not isinstance(response, Response | None):
            raise InvalidInputError("`response` is what `await route.fetch()` returns.")
        if response is not None:
            status = response.status if status is None else status
            if headers is None:
                headers = for_new_body(response.headers, is_utf8=isinstance(body, str))
            if json is not None:
                content_type = content_type or "application/json"
            elif body is None and path is None:
                body = await response.body()
        stub = Stub.of(
            status=200 if status is None else status,
            headers=headers,
            body=body,
            json=json,
            path=path,
            content_type=content_type,
        )
        await self._answer_with(stub)

    async def fetch(
        self,
        *,
        url: str | None = None,
        method: str | None = None,
        headers: Mapping[str, str] | None = None,
        post_data: object = None,
        max_redirects: int | None = None,
        timeout: float | None = None,
    ) -> Response:
        """Send it, perhaps changed, and return the response before the page gets it.

        The browser sends it, with its cookies and through its proxy. Then give the page your
        version with `fulfill(response=...)`, or the server's with `continue_()`.

        Args:
            url: Where to send it instead.
            method: Another method.
            headers: Headers in place of its own.
            post_data: Another body: text, bytes, or data to send as JSON.
            max_redirects: How many redirects to follow, 20 by default. With 0, the first is
                returned.
            timeout: Seconds for the response and all of its body.

        Raises:
            NavigationError: The server could not be reached, or redirected too often.
            InvalidInputError: It has been fetched or answered before.
        """
        redirects = 20 if max_redirects is None else max_redirects
        if not isinstance(redirects, int) or redirects < 0:
            raise InvalidInputError(f"`max_redirects` is a count from 0, not {redirects!r}.")
        seconds = checked_seconds(self._tab.timeout if timeout is None else timeout)
        if self._has_fetched:
            raise InvalidInputError(
                "This request has already been fetched.", hint="Keep the first response."
            )
        self._change(url, method, headers, post_data)
        self._has_fetched = True
        # The handler has its usual time again afterwards, also to make up for a timeout.
        self._waiting.deadline = anyio.current_time() + seconds + self._tab.timeout
        try:
            return await fetch_response(self._tab, self._paused, redirects, seconds)
        finally:
            self._waiting.deadline = anyio.current_time() + self._tab.timeout

    async def continue_(
        self,
        *,
        url: str | None = None,
        method: str | None = None,
        headers: Mapping[str, str] | None = None,
        post_data: object = None,
    ) -> None:
        """Send it, perhaps changed, without asking older routes."""
        if self._went_on(url, method, headers, post_data):
            return
        self._change(url, method, headers, post_data)
        await _accepted(self._take().send())

    async def fallback(
        self,
        *,
        url: str | None = None,
        method: str | None = None,
        headers: Mapping[str, str] | None = None,
        post_data: object = None,
    ) -> None:
        """Leave it, perhaps changed, to older routes."""
        if self._went_on(url, method, headers, post_data):
            return
        self._change(url, method, headers, post_data)
        self._take().pass_on()

    async def _answer_with(self, stub: Stub) -> None:
        headers = stub.headers_for(self.request.headers)
        paused = self._take()
        if (paused.reply or paused.is_away) and not 300 <= stub.status < 400:
            self._tab.part(Replaced).note(paused.network_id, stub.body)
        await _accepted(paused.fulfill(stub.status, headers, stub.body))

    def _went_on(self, *changes: object) -> bool:
        return self._fate == WENT_ON and all(change is None for change in changes)

    def _change(
        self, url: str | None, method: str | None, headers: Mapping[str, str] | None, data: object
    ) -> None:
        self._require_unanswered()
        is_sent = self._has_fetched or self._paused.reply is not None
        if is_sent and any(it is not None for it in (url, method, headers, data)):
            raise InvalidInputError(
                "This request has been sent, so it cannot be changed.",
                hint="Give the changes to the first `route.fetch()`.",
            )
        if not isinstance(url, str | None) or not isinstance(method, str | None):
            raise InvalidInputError("A request's URL and method are text.")
        self._paused.change(
            url=url,
            method=method,
            headers=None if headers is None else checked_headers(headers),
            body=None if data is None else as_bytes(data),
        )

    def _require_unanswered(self) -> None:
        if self._fate:
            raise InvalidInputError(
                f"It is too late to answer this request: {self._fate}.",
                hint="Answer within the page's timeout, and before you remove the route.",
            )
        if self._is_handled:
            raise InvalidInputError(
                "This request has already been answered.", hint="Answer it only once."
            )

    def _take(self, fate: str = "") -> Paused:
        self._require_unanswered()
        self._is_handled, self._fate = True, fate
        self._tab.notify()
        return self._paused

    def __repr__(self) -> str:
        return f"<Route {self.request}>"


async def _accepted(call: PendingCall[Any] | None) -> None:
    if call is None:
        return
    await call.arrival()
    try:
        with suppress(TabClosedError, NoBrowserError):
            call.result()
    except ProtocolError as error:
        # The page may have given the request up, or the route may have been removed.
        if not re.search("InterceptionId|not enabled", error.message):
            raise
