"""A set of tabs that share cookies, storage and settings."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Literal, Unpack
from weakref import WeakValueDictionary

import msgspec

from cdp_client.contexts import lifecycle
from cdp_client.contexts.state import ContextState
from cdp_client.contexts.targets import Targets
from cdp_client.emulation.settings import Emulation, Geolocation, check_emulation
from cdp_client.errors import InvalidInputError, TabClosedError
from cdp_client.events.emitter import Emitter
from cdp_client.page import Page, page_of
from cdp_client.spelling import command
from cdp_client.tab.calls import in_step_with_handlers
from cdp_client.tab.deadline import Deadline, checked_seconds, start_deadline
from cdp_client.tab.tab import Tab

if TYPE_CHECKING:
    from contextlib import AbstractAsyncContextManager

    from cdp_client.contexts.awaited import Awaited
    from cdp_client.contexts.cookies import CookieStore, Filter
    from cdp_client.contexts.storage import StateLike, Transfer
    from cdp_client.contexts.storage_state import State
    from cdp_client.events.listeners import Subject
    from cdp_client.network.log_buffer import ConsoleMessage
    from cdp_client.network.patterns import UrlFilter, UrlPattern
    from cdp_client.network.routing import Behavior, Handler
    from cdp_client.tracing.control import Tracing


@in_step_with_handlers(lambda it: (it._targets.connection.handlers, it._context_state))
class BrowserContext(Emitter):
    """A set of tabs that share cookies, storage and settings.

    Get one from `browser.new_context()`, `browser.contexts` or `page.context`. Once it is closed,
    using it raises `TabClosedError`.
    """

    def __init__(
        self, targets: Targets, context_state: ContextState, tab: Tab | None = None
    ) -> None:
        self._targets = targets
        self._context_state = context_state
        # Among contexts that we did not make, this tab tells whose cookies are meant.
        self._tab = tab

    @property
    def pages(self) -> list[Page]:
        """Its tabs that are attached to. `browser.tabs()` lists the others too."""
        return [
            page_of(tab, self._targets, context_of)
            for tab in self._targets.tabs_in(self._context_state)
        ]

    @property
    def tracing(self) -> Tracing:
        """Records what happens in its tabs, and writes that as one HTML file."""
        from cdp_client.tracing.control import Tracing

        state = self._context_state
        if not isinstance(state.tracing, Tracing):
            state.tracing = Tracing(self._targets, state)
        return state.tracing

    def set_default_timeout(self, timeout: float) -> None:
        """Set the default seconds of its calls and its pages. A page's own default wins."""
        self._context_state.timeout = checked_seconds(timeout)
        for tab in self._targets.tabs_in(self._context_state):
            tab.context_timeout = timeout

    async def new_page(self, url: str | None = None, *, timeout: float | None = None) -> Page:
        """Open a tab without taking the user's focus. With a `url`, wait until that has loaded.

        Raises:
            UnsupportedError: This host cannot open tabs.
            NavigationError: The server could not be reached. The tab is closed again.
        """
        targets, target_id = self._targets, None
        try:
            with self._deadline("Opening a tab", timeout, "new_page") as deadline:
                target_id = await targets.create(self._context_state.id)
                tab = await targets.attach(target_id, deadline.remaining)
                page = page_of(tab, targets, context_of)
            if url is not None:
                await page.goto(url, timeout=timeout)
        except BaseException:
            if target_id is not None:
                await targets.discard(target_id)
            raise
        return page

    def _subject(self) -> Subject:
        from cdp_client.events.subjects import ContextSubject

        targets = self._targets
        return ContextSubject(
            self, targets, self._context_state, lambda tab: page_of(tab, targets, context_of)
        )

    def expect_page(
        self, predicate: Callable[[Page], object] | None = None, *, timeout: float | None = None
    ) -> AbstractAsyncContextManager[Awaited[Page]]:
        """Wait for a tab that you or one of its pages opens, as `expect_event` does."""
        return self.expect_event("page", predicate, timeout=timeout)

    def expect_console_message(
        self,
        predicate: Callable[[ConsoleMessage], object] | None = None,
        *,
        timeout: float | None = None,
    ) -> AbstractAsyncContextManager[Awaited[ConsoleMessage]]:
        """Wait for a console message from any of its pages, as `expect_event` does."""
        return self.expect_event("console", predicate, timeout=timeout)

    async def cookies(
        self, urls: str | Iterable[str] | None = None, *, timeout: float | None = None
    ) -> list[dict[str, Any]]:
        """All cookies, or those that would be sent to these URLs."""
        from cdp_client.util.urls import normalize_url

        wanted = [normalize_url(url) for url in ([urls] if isinstance(urls, str) else urls or ())]
        with self._deadline("Reading cookies", timeout, "read") as deadline:
            cookies = await (await self._store(deadline)).read_sent_to(wanted)
        return [msgspec.to_builtins(cookie) for cookie in cookies]

    async def add_cookies(
        self, cookies: Iterable[Mapping[str, Any]], *, timeout: float | None = None
    ) -> None:
        """Set cookies. Each is a dict with a `name`, a `value`, and a `url` or a `domain`.

        It raises if a cookie is malformed, or if the browser does not keep it.
        """
        from cdp_client.contexts.storage_state import check_cookies

        checked = check_cookies(cookies)
        with self._deadline("Setting cookies", timeout) as deadline:
            await (await self._store(deadline)).add(checked)

    async def clear_cookies(
        self,
        *,
        name: Filter = None,
        domain: Filter = None,
        path: Filter = None,
        timeout: float | None = None,
    ) -> None:
        """Remove all cookies, or those that fit every filter: a whole text or a pattern."""
        with self._deadline("Removing cookies", timeout) as deadline:
            await (await self._store(deadline)).remove_matching(name, domain, path)

    async def storage_state(
        self, path: str | os.PathLike[str] | None = None, *, timeout: float | None = None
    ) -> dict[str, Any]:
        """Save a login: the cookies, web storage and IndexedDB, in Playwright's format.

        With a `path` it is also written to a file that only you can read. Whatever could not be
        saved is named in a warning.
        """
        state, missing = await self._save(path, timeout)
        warn_of(missing)
        document: dict[str, Any] = msgspec.to_builtins(state)
        return document

    async def add_storage_state(self, state: StateLike, *, timeout: float | None = None) -> None:
        """Load a file or dict of `storage_state`, and keep the cookies and items it lacks."""
        from cdp_client.contexts.storage import read_state

        warn_of((await self._load(read_state(state), timeout)).left_out)

    async def set_storage_state(self, state: StateLike, *, timeout: float | None = None) -> None:
        """Like `add_storage_state`, but all other cookies and storage are removed."""
        from cdp_client.contexts.storage import read_state

        warn_of((await self._load(read_state(state), timeout, clear=True)).left_out)

    async def emulate(self, *, timeout: float | None = None, **settings: Unpack[Emulation]) -> None:
        """Like `page.emulate`, for the tabs in use, later ones and their popups."""
        check_emulation(settings)
        with self._deadline("Emulating", timeout):
            await lifecycle.emulate(self._targets, self._context_state, settings)

    async def set_geolocation(
        self, geolocation: Geolocation | None, *, timeout: float | None = None
    ) -> None:
        """Emulate a position, or with None that there is none. Grant `"geolocation"` too."""
        place: Any = "unavailable" if geolocation is None else geolocation
        await self.emulate(geolocation=place, timeout=timeout)

    async def set_offline(self, offline: bool, *, timeout: float | None = None) -> None:
        """Cut its tabs, their frames and their workers off from the network, or end that."""
        await self.emulate(offline=offline, timeout=timeout)

    async def grant_permissions(
        self, permissions: Iterable[str], *, origin: str | None = None, timeout: float | None = None
    ) -> None:
        """Allow these without a prompt, until you disconnect. Others stay as they are.

        Args:
            permissions: Names such as `"geolocation"`, `"notifications"` or `"camera"`.
            origin: The site. By default every site, even in tabs that a person uses.
            timeout: Seconds for the whole call.

        Raises:
            UnsupportedError: This host cannot grant one of them.
        """
        from cdp_client.contexts.permissions import grant

        with self._deadline("Granting permissions", timeout):
            await grant(self._targets, self._context_state, self._tab, permissions, origin)

    async def clear_permissions(self, *, timeout: float | None = None) -> None:
        """Take back what `grant_permissions` gave. A person's own choices hold again."""
        from cdp_client.contexts.permissions import clear

        with self._deadline("Clearing permissions", timeout):
            await clear(self._targets, self._context_state)

    async def add_init_script(
        self,
        script: str | None = None,
        *,
        path: str | os.PathLike[str] | None = None,
        timeout: float | None = None,
    ) -> None:
        """Like `page.add_init_script`, for the tabs in use, later ones and their popups."""
        source = lifecycle.script_source(script, path)
        with self._deadline("Adding the init script", timeout):
            await lifecycle.add_script(self._targets, self._context_state, source)

    async def clear_init_scripts(self, *, timeout: float | None = None) -> None:
        """Remove the init scripts of the context and of its tabs."""
        with self._deadline("Removing init scripts", timeout):
            await lifecycle.clear_scripts(self._targets, self._context_state)

    async def expose_function(
        self, name: str, callback: Callable[..., Any], *, timeout: float | None = None
    ) -> None:
        """Like `page.expose_function`, for the tabs in use, later ones and their popups."""
        from cdp_client.additions.exposed_functions import expose_in_group

        with self._deadline("Exposing the function", timeout):
            await expose_in_group(self._targets, self._context_state.group, name, callback)

    async def route(
        self,
        url: UrlPattern,
        handler: Handler,
        *,
        times: int | None = None,
        timeout: float | None = None,
    ) -> None:
        """Like `page.route`, for the tabs in use, later ones and their popups."""
        from cdp_client.network.routing import Routes

        with self._deadline("Adding the route", timeout):
            await self._context_state.group.part(Routes).add(url, handler, times)
            await self._extend_rules()

    async def route_from_har(
        self,
        har: str | os.PathLike[str],
        *,
        url: UrlFilter = None,
        not_found: Literal["abort", "fallback"] | None = None,
        update: bool | None = None,
        timeout: float | None = None,
    ) -> None:
        """Like `page.route_from_har`, for the tabs in use, later ones and their popups."""
        from cdp_client.contexts.har import route_from_har

        state = self._context_state
        with self._deadline("Adding the HAR", timeout):
            await route_from_har(
                self._targets, state, state.group, har, url=url, not_found=not_found, update=update
            )

    async def unroute(
        self,
        url: UrlPattern | None = None,
        handler: Handler | None = None,
        *,
        behavior: Behavior | None = None,
    ) -> None:
        """Like `page.unroute`, for the context's routes. Also called `unroute_all`."""
        from cdp_client.network.routing import Routes

        await self._context_state.group.part(Routes).unroute(url, handler, behavior)

    unroute_all = unroute

    async def set_extra_http_headers(
        self, headers: Mapping[str, str], *, timeout: float | None = None
    ) -> None:
        """Send these to every site from all its tabs. A page's own header of that name wins."""
        from cdp_client.network.credentials import ExtraHeaders

        with self._deadline("Setting the headers", timeout):
            await self._context_state.group.part(ExtraHeaders).set_headers(headers, None)
            await self._extend_rules()

    async def set_http_credentials(
        self, credentials: Mapping[str, str] | None, *, timeout: float | None = None
    ) -> None:
        """A dict of username, password and origin, which by default is the next one opened."""
        from cdp_client.network.credentials import ExtraHeaders

        with self._deadline("Setting the credentials", timeout):
            await self._context_state.group.part(ExtraHeaders).set_credentials(
                credentials, None, None, "Server"
            )
            await self._extend_rules()

    async def _extend_rules(self) -> None:
        from cdp_client.contexts.requests import extend_rules

        await extend_rules(self._targets, self._context_state, self._context_state.group)

    async def close(self) -> None:
        """Close its tabs and forget its cookies and storage.

        Raises:
            InvalidInputError: It is the browser's own context, which cannot be closed.
        """
        if self._context_state.id is None:
            raise InvalidInputError(
                "The browser's own context cannot be closed.",
                hint=f"Close its pages, or make one with {_new_context()}.",
            )
        await lifecycle.dispose(self._targets, self._context_state)

    async def __aenter__(self) -> BrowserContext:
        return self

    async def __aexit__(self, *_: object) -> None:
        await lifecycle.dispose(self._targets, self._context_state)

    async def _save(self, path: str | os.PathLike[str] | None, timeout: float | None) -> Transfer:
        from cdp_client.contexts import storage
        from cdp_client.contexts.origins import OriginTabs
        from cdp_client.util.files import checked_path

        file = None if path is None else checked_path(path)
        with self._deadline("Saving the storage state", timeout) as deadline:
            async with OriginTabs(self._targets, self._context_state, self._tab, deadline) as tabs:
                saved = await storage.save_state(tabs, await self._store(deadline))
        if file is not None:
            storage.write_state(file, saved.state)
        return saved

    async def _load(
        self, state: State, timeout: float | None, *, clear: bool = False, lasts: bool = True
    ) -> Transfer:
        from cdp_client.contexts.origins import OriginTabs
        from cdp_client.contexts.storage import load_state

        with self._deadline("Loading the storage state", timeout) as deadline:
            async with OriginTabs(self._targets, self._context_state, self._tab, deadline) as tabs:
                store = await self._store(deadline)
                loaded = await load_state(tabs, store, state, clear=clear, lasts=lasts)
        return loaded

    async def _store(self, deadline: Deadline) -> CookieStore:
        from cdp_client.contexts.storage import open_cookie_store

        return await open_cookie_store(self._targets, self._context_state, self._tab, deadline)

    def _deadline(
        self, doing: str, timeout: float | None, span: str = "operation"
    ) -> AbstractContextManager[Deadline]:
        if self._context_state.id not in self._targets.profiles:
            raise TabClosedError(
                "The context has been closed.", hint=f"Make another with {_new_context()}."
            )
        default = self._context_state.timeout or self._targets.connection.timeout
        return start_deadline(doing, timeout, default, span)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BrowserContext) and other._context_state is self._context_state

    def __hash__(self) -> int:
        return hash(self._context_state)

    def __repr__(self) -> str:
        return f"<BrowserContext {(self._context_state.id or 'default')[:8]}>"


def context_of(targets: Targets, tab: Tab) -> BrowserContext:
    """What a `Page` is given to find its context with, so that it need not import this file."""
    state = targets.context_of(tab.id)
    return BrowserContext(targets, state, tab) if state.id is None else context_for(targets, state)


_contexts: WeakValueDictionary[int, BrowserContext] = WeakValueDictionary()


def context_for(targets: Targets, state: ContextState) -> BrowserContext:
    """The same object each time, so that `page.context is context`."""
    return _contexts.setdefault(id(state), BrowserContext(targets, state))


def warn_of(sentences: list[str]) -> None:
    for sentence in sentences:
        warnings.warn(sentence, stacklevel=4)


def _new_context() -> str:
    return command("tab-new", "--isolated", python="`browser.new_context()`")
