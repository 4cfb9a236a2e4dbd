"""Routes: users' handlers of requests. Whatever a handler does, its request gets an answer."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, get_args

import anyio

from cdp_client.errors import InvalidInputError
from cdp_client.network.fetching import until_or_closed
from cdp_client.network.in_flight import WITHOUT_BODIES
from cdp_client.network.interception import fit_rules, start_rule
from cdp_client.network.messages import lower_names
from cdp_client.network.patterns import Stub, UrlPattern, url_test
from cdp_client.network.paused import Paused, Rule
from cdp_client.network.redaction import Redactor
from cdp_client.network.route import WENT_ON, Route
from cdp_client.protocol import network
from cdp_client.tab.child_targets import set_up_sessions
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.group import TabGroup, Undo, base_url_of
from cdp_client.tab.tab import Tab
from cdp_client.util.text import quote, shorten
from cdp_client.util.urls import with_base
from cdp_client.wire.session import Session

log = logging.getLogger("cdp_client.route")

Handler = Callable[..., object]
Behavior = Literal["default", "wait", "ignoreErrors"]


@dataclass(eq=False)
class _Entry:
    pattern: UrlPattern
    handler: Handler
    times: int | None
    label: str = ""
    uses: int = 0
    held: list[Route] = field(default_factory=list)
    is_removed: bool = False
    logs_errors: bool = True
    undo: ExitStack = field(default_factory=ExitStack)


class HeldRoutes:
    """A tab's requests that wait for a user's answer."""

    def __init__(self, tab: Tab) -> None:
        self.routes: set[Route] = set()

    def abort(self) -> None:
        """Once we have left, the browser would send them to the server."""
        for route in self.routes:
            if not route._is_handled:
                route._take("the browser was left").abort("Failed")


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
        # Those that take no more requests, but still hold some.
        self._ending: list[_Entry] = []

    async def add(
        self,
        pattern: UrlPattern,
        handler: Handler,
        times: int | None,
        *,
        matches: Callable[[str], object] | None = None,
    ) -> _Entry:
        group = self._group
        base = base_url_of(group.owner) if group.owner else group.base_url
        test = matches or url_test(with_base(base, pattern))
        if not callable(handler):
            raise InvalidInputError(
                "A route's handler is a function.", hint="Try `lambda route: route.abort()`."
            )
        if times is not None and (not isinstance(times, int) or times < 1):
            raise InvalidInputError(f"`times` is a count from 1, not {times!r}.")
        entry = _Entry(pattern, handler, times)

        def on_request(tab: Tab, paused: Paused) -> bool:
            fits = entry in self._entries and test(paused.url)
            if inspect.isawaitable(fits):
                tab.session.connection.tasks.start_soon(self._ask, entry, tab, paused, fits)
                return True
            if fits:
                self._take(entry, tab, paused)
            return bool(fits)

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
        count = len(self._entries)
        for entry in self._meant(pattern, handler):
            entry.is_removed = True
            self._retire(entry)
            for route in entry.held:
                route._tab.notify()
        return count - len(self._entries)

    async def unroute(
        self, pattern: UrlPattern | None, handler: Handler | None, behavior: Behavior | None
    ) -> None:
        if behavior not in (None, *get_args(Behavior)):
            raise InvalidInputError(
                f'`behavior` is "default", "wait" or "ignoreErrors", not {behavior!r}.'
            )
        meant = self._meant(pattern, handler)
        self.remove(pattern, handler)
        for entry in meant:
            entry.logs_errors = behavior != "ignoreErrors"
            while behavior == "wait" and entry.held:
                route = entry.held[0]
                with start_deadline("Removing the route", None, route._tab.timeout) as deadline:
                    deadline.reach(f"its handler is still at work on {route.request}")
                    await until_or_closed(route._tab, partial(_has_let_go, entry, route))
                if route._tab.session.ended:
                    self._let_go(entry, route)

    def _meant(self, pattern: UrlPattern | None, handler: Handler | None) -> list[_Entry]:
        return [
            entry
            for entry in (*self._entries, *self._ending)
            if pattern in (None, entry.pattern) and handler in (None, entry.handler)
        ]

    def describe(self) -> list[str]:
        def line(entry: _Entry) -> str:
            text = Redactor().url(str(getattr(entry.pattern, "pattern", entry.pattern)))
            return f"{quote(shorten(text, 200))}: {entry.label} (matched {entry.uses})"

        return [line(entry) for entry in self._entries]

    def _retire(self, entry: _Entry) -> None:
        if entry in self._entries:
            self._entries.remove(entry)
            self._ending.append(entry)
        # Ending interception would release the requests that its handlers still hold.
        if entry in self._ending and not entry.held:
            self._ending.remove(entry)
            entry.undo.close()

    async def _ask(self, entry: _Entry, tab: Tab, paused: Paused, fits: Awaitable[object]) -> None:
        """For a test of the URL that has to be awaited."""
        route = self._hold(entry, tab, paused)

        async def decide() -> None:
            is_meant = await fits and entry in self._entries
            route._take()
            if is_meant:
                self._take(entry, tab, paused)
            else:
                paused.pass_on()

        await self._run(entry, route, decide)

    def _take(self, entry: _Entry, tab: Tab, paused: Paused) -> None:
        if _answer_preflight(paused, lower_names(paused.request.headers)):
            return
        route = self._hold(entry, tab, paused)

        def handle() -> object:
            return entry.handler(route, *[route.request] * _takes_request(entry.handler))

        tab.session.connection.tasks.start_soon(self._run, entry, route, handle)
        entry.uses += 1
        if entry.uses == entry.times:
            self._retire(entry)

    def _hold(self, entry: _Entry, tab: Tab, paused: Paused) -> Route:
        route = Route(tab, paused)
        entry.held.append(route)
        tab.part(HeldRoutes).routes.add(route)
        return route

    def _let_go(self, entry: _Entry, route: Route) -> None:
        if route in entry.held:
            entry.held.remove(route)
        route._tab.part(HeldRoutes).routes.discard(route)
        route._tab.notify()
        if entry in self._ending:
            self._retire(entry)

    async def _run(self, entry: _Entry, route: Route, handle: Callable[[], object]) -> None:
        tab, paused = route._tab, route._paused
        try:
            problem = await _await_answer(entry, route, handle)
            if problem and not route._is_handled:
                route._take(f"it was aborted, as its handler {problem}").abort("Failed")
                problem += "; the request was aborted"
            elif not route._is_handled and not tab.session.ended:
                route._take(WENT_ON).pass_on()
            if problem and entry.logs_errors and not tab.session.ended:
                log.error("The route handler for %s %s", Redactor().url(route.request.url), problem)
            # An answer to one that is being fetched can only be given once the server has replied.
            with anyio.move_on_after(tab.timeout):
                await until_or_closed(tab, lambda: not paused.is_away)
        finally:
            if not (route._is_handled or tab.session.ended):
                route._take("its handler was interrupted").abort("Failed")
            self._let_go(entry, route)


def _has_let_go(entry: _Entry, route: Route) -> bool:
    return route not in entry.held


async def _await_answer(entry: _Entry, route: Route, handle: Callable[[], object]) -> str:
    """Returns what went wrong, if anything."""
    seconds = route._tab.timeout
    try:
        with route._waiting:
            outcome = handle()
            if inspect.isawaitable(outcome):
                await outcome
            await until_or_closed(route._tab, lambda: route._is_handled or entry.is_removed)
    except anyio.get_cancelled_exc_class():
        raise
    except BaseException as error:
        # Test frameworks' failures are not Exceptions, and must not end the connection.
        if isinstance(error, KeyboardInterrupt | SystemExit | GeneratorExit):
            raise
        return f"raised {type(error).__name__}: {Redactor().text(str(error))}"
    is_late = route._waiting.cancelled_caught and not route._is_handled
    return f"took over {seconds:g} s without an answer" if is_late else ""
