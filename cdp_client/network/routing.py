"""Routes: users' handlers of requests. Whatever a handler does, its request gets an answer."""

from __future__ import annotations

import inspect
import logging
import os
import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import anyio

from cdp_client.errors import InvalidInputError, NoBrowserError, ProtocolError, TabClosedError
from cdp_client.network.in_flight import WITHOUT_BODIES
from cdp_client.network.interception import Paused, Rule, fit_rules, start_rule
from cdp_client.network.messages import Request
from cdp_client.network.patterns import Stub, UrlPattern, as_bytes, checked_headers, url_test
from cdp_client.network.redaction import Redactor
from cdp_client.protocol import network
from cdp_client.tab.child_targets import set_up_sessions
from cdp_client.tab.group import TabGroup, Undo
from cdp_client.tab.tab import Tab
from cdp_client.util.text import quote, shorten
from cdp_client.wire.call import PendingCall
from cdp_client.wire.session import Session

log = logging.getLogger("cdp_client.route")

Handler = Callable[..., object]

_KNOWN_REASONS: tuple[network.ErrorReason, ...] = (
    *("Failed", "Aborted", "TimedOut", "AccessDenied", "BlockedByClient", "BlockedByResponse"),
    *("ConnectionClosed", "ConnectionReset", "ConnectionRefused", "ConnectionAborted"),
    *("ConnectionFailed", "NameNotResolved", "InternetDisconnected", "AddressUnreachable"),
)
_REASONS = {reason.lower(): reason for reason in _KNOWN_REASONS}


class Route:
    """A request that waits for a handler given to `page.route`.

    The handler must call one of these methods, once, before it returns.

    Attributes:
        request: The request.
    """

    def __init__(self, paused: Paused) -> None:
        self.request = Request.of(paused.request, paused.resource_type)
        self._paused = paused
        self._is_handled = False

    async def abort(self, error_code: str = "failed") -> None:
        """Make the request fail, with a network error such as `"failed"` or `"timedout"`.

        Raises:
            InvalidInputError: There is no such error code.
        """
        reason = _REASONS.get(str(error_code).lower())
        if reason is None:
            raise InvalidInputError(
                f"There is no error code {error_code!r}.", hint=f"Use one of {', '.join(_REASONS)}."
            )
        await _accepted(self._take().abort(reason))

    async def fulfill(
        self,
        *,
        status: int = 200,
        headers: Mapping[str, str] | None = None,
        body: str | bytes | None = None,
        json: object = None,
        path: str | os.PathLike[str] | None = None,
        content_type: str | None = None,
    ) -> None:
        """Answer it without asking the server. The body is `body`, `json` or the file at `path`."""
        stub = Stub.of(
            status=status,
            headers=headers,
            body=body,
            json=json,
            path=path,
            content_type=content_type,
        )
        await self._answer_with(stub)

    async def continue_(
        self,
        *,
        url: str | None = None,
        method: str | None = None,
        headers: Mapping[str, str] | None = None,
        post_data: object = None,
    ) -> None:
        """Send it, perhaps changed, without asking older routes."""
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
        self._change(url, method, headers, post_data)
        self._take().pass_on()

    async def _answer_with(self, stub: Stub) -> None:
        headers = stub.headers_for(self.request.headers)
        await _accepted(self._take().fulfill(stub.status, headers, stub.body))

    def _change(
        self, url: str | None, method: str | None, headers: Mapping[str, str] | None, data: object
    ) -> None:
        if not isinstance(url, str | None) or not isinstance(method, str | None):
            raise InvalidInputError("A request's URL and method are text.")
        self._paused.change(
            url=url,
            method=method,
            headers=None if headers is None else checked_headers(headers),
            body=None if data is None else as_bytes(data),
        )

    def _take(self) -> Paused:
        if self._is_handled:
            raise InvalidInputError(
                "This request has already been answered.",
                hint="Answer it once, before the handler returns.",
            )
        self._is_handled = True
        return self._paused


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


@dataclass(eq=False)
class _Entry:
    pattern: UrlPattern
    handler: Handler
    times: int | None
    label: str = ""
    uses: int = 0
    running: int = 0
    undo: ExitStack = field(default_factory=ExitStack)


def _without_cache(session: Session, undo: ExitStack) -> None:
    """What comes from the page's memory is never offered to a route."""
    undo.enter_context(session.enabled(WITHOUT_BODIES, network.Disable()))
    off, on = (network.SetCacheDisabled(cache_disabled=flag) for flag in (True, False))
    undo.enter_context(session.enabled(off, on))


def _answer_preflight(paused: Paused, headers: Mapping[str, str]) -> bool:
    """The real server may not exist, or may not allow the request that the route is for."""
    method = headers.get("access-control-request-method")
    if paused.request.method != "OPTIONS" or method is None:
        return False
    allowed = {
        "access-control-allow-methods": method,
        "access-control-allow-headers": headers.get("access-control-request-headers", "*"),
        "access-control-max-age": "0",
    }
    paused.fulfill(204, Stub(204, allowed, b"").headers_for(headers), b"")
    return True


def _takes_request(handler: Handler) -> bool:
    try:
        inspect.signature(handler).bind(None)
    except TypeError:
        return True
    except ValueError:  # A built-in may have no signature.
        pass
    return False


class Routes:
    def __init__(self, group: TabGroup) -> None:
        self._group = group
        self._entries: list[_Entry] = []

    async def add(self, pattern: UrlPattern, handler: Handler, times: int | None) -> _Entry:
        matches = url_test(pattern)
        if not callable(handler):
            raise InvalidInputError(
                "A route's handler is a function.", hint="Try `lambda route: route.abort()`."
            )
        if times is not None and (not isinstance(times, int) or times < 1):
            raise InvalidInputError(f"`times` is a count from 1, not {times!r}.")
        entry = _Entry(pattern, handler, times)

        def on_request(tab: Tab, paused: Paused) -> bool:
            if entry not in self._entries or not matches(paused.url):
                return False
            route, tasks = Route(paused), tab.session.connection.tasks
            if _answer_preflight(paused, route.request.headers):
                return True
            assert tasks is not None
            entry.uses += 1
            entry.running += 1
            tasks.start_soon(self._run, entry, route, tab.timeout)
            if entry.uses == entry.times:
                self._retire(entry)
            return True

        def setup(tab: Tab) -> Undo:
            rule = Rule(on_request=partial(on_request, tab), is_of_context=self._group.is_context)
            undo = ExitStack()
            undo.callback(set_up_sessions(tab, _without_cache))
            undo.callback(start_rule(tab, rule))
            return undo.close

        self._entries.insert(0, entry)
        try:
            entry.undo.callback(await fit_rules(self._group, setup))
        except BaseException:
            self._retire(entry)
            raise
        return entry

    async def add_fixed(self, pattern: UrlPattern, stub: Stub | None) -> None:
        """Always block, or always give this answer, in place of the pattern's earlier route."""

        async def handler(route: Route) -> None:
            await (route.abort("blockedbyclient") if stub is None else route._answer_with(stub))

        older = [entry for entry in self._entries if entry.pattern == pattern]
        added = await self.add(pattern, handler, None)
        added.label = "blocked" if stub is None else f"{stub.status}, {len(stub.body):,} bytes"
        for entry in older:
            self._retire(entry)

    def remove(self, pattern: UrlPattern | None, handler: Handler | None = None) -> int:
        meant = [
            entry
            for entry in self._entries
            if pattern in (None, entry.pattern) and handler in (None, entry.handler)
        ]
        for entry in meant:
            self._retire(entry)
        return len(meant)

    def describe(self) -> list[str]:
        def line(entry: _Entry) -> str:
            text = Redactor().url(str(getattr(entry.pattern, "pattern", entry.pattern)))
            return f"{quote(shorten(text, 200))}: {entry.label} (matched {entry.uses})"

        return [line(entry) for entry in self._entries]

    def _retire(self, entry: _Entry) -> None:
        if entry in self._entries:
            self._entries.remove(entry)
        # Ending interception would release the requests that its handlers still hold.
        if not entry.running:
            entry.undo.close()

    async def _run(self, entry: _Entry, route: Route, seconds: float) -> None:
        problem = ""
        try:
            with anyio.move_on_after(seconds) as waiting:
                extra = (route.request,) if _takes_request(entry.handler) else ()
                outcome = entry.handler(route, *extra)
                if inspect.isawaitable(outcome):
                    await outcome
            if not route._is_handled:
                late = waiting.cancelled_caught
                problem = f"took over {seconds:g} s" if late else "returned without an answer"
        except anyio.get_cancelled_exc_class():
            raise
        except BaseException as error:
            # Test frameworks' failures are not Exceptions, and must not end the connection.
            if isinstance(error, KeyboardInterrupt | SystemExit | GeneratorExit):
                raise
            problem = f"raised {type(error).__name__}: {Redactor().text(str(error))}"
        finally:
            if not route._is_handled:
                route._take().abort("Failed")
                problem += "; the request was aborted"
            entry.running -= 1
            if entry not in self._entries:
                self._retire(entry)
        if problem:
            log.error("The route handler for %s %s", Redactor().url(route.request.url), problem)
