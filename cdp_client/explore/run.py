"""One exploration, from its checked arguments to its file."""

from __future__ import annotations

from collections.abc import Callable
from urllib.parse import parse_qsl, urlsplit

import anyio

from cdp_client.contexts.state import ContextState
from cdp_client.contexts.storage import open_cookie_store
from cdp_client.contexts.storage_state import origin_of
from cdp_client.contexts.targets import Targets
from cdp_client.errors import (
    InvalidInputError,
    NavigationError,
    NoBrowserError,
    TabClosedError,
    TabCrashedError,
)
from cdp_client.explore.guide import Guide
from cdp_client.explore.report import Ending, Exploration
from cdp_client.explore.search import Search
from cdp_client.explore.visitor import Visitor
from cdp_client.flows.guard import Guard, leave_page
from cdp_client.network.in_flight import watch_traffic
from cdp_client.tab.deadline import checked_seconds, start_deadline
from cdp_client.tab.results import show_url
from cdp_client.tab.tab import Tab
from cdp_client.util.files import FilePath, checked_path
from cdp_client.util.secret_names import is_secret_name
from cdp_client.util.urls import normalize_url

_STEP_SECONDS = 30.0


class Explorer:
    """Wrong arguments and a wrong file are refused when it is made, before a browser is needed."""

    def __init__(
        self,
        url: str,
        path: FilePath | None,
        *,
        depth: int,
        max_pages: int,
        max_time: float,
        timeout: float | None,
        on_progress: Callable[[str], object] | None,
    ) -> None:
        self._url = normalize_url(url)
        if not self._url.lower().startswith(("http://", "https://")):
            raise InvalidInputError(
                f"{show_url(self._url)} is not on a web server, so it has no site to stay within.",
                hint="Serve its folder, as with `python -m http.server`, and give that URL.",
            )
        for what, value, least in (("depth", depth, 0), ("number of pages", max_pages, 1)):
            if type(value) is not int or value < least:
                raise InvalidInputError(f"The {what} must be a whole number from {least} up.")
        self._max_time = checked_seconds(max_time)
        self._timeout = checked_seconds(_STEP_SECONDS if timeout is None else timeout)
        self._path = None if path is None else checked_path(path)
        self._guide = Guide(self._path, self._url)
        self._guard = Guard(self._url)
        say = on_progress or (lambda _: None)
        self._search = Search(self._guide, self._guard, depth, max_pages, say)
        self._scope: anyio.CancelScope | None = None
        self._ended: Ending | None = None

    def interrupt(self) -> None:
        """Have `run` write what it has, and return."""
        self._ended = "interrupted"
        if self._scope is not None:
            self._scope.cancel()

    async def run(self, targets: Targets, context_state: ContextState) -> Exploration:
        """Explore in a context that was made for this, and that the caller then closes."""
        search, guide = self._search, self._guide
        try:
            with anyio.move_on_after(0 if self._ended else self._max_time) as self._scope:
                await self._explore(targets, context_state)
                is_cut = search.has_left_pages
                self._ended = "size" if guide.is_full else "max_pages" if is_cut else "finished"
        except (NoBrowserError, TabClosedError, TabCrashedError):
            if not (guide.targets or self._ended):
                raise
            self._ended = self._ended or "browser_closed"
        finally:
            manifest, added = guide.save()
        return Exploration(
            manifest,
            None if self._path is None else str(self._path),
            len(guide.targets),
            added,
            len(search.pages),
            self._ended or "max_time",
            dict(self._guard.blocked),
            list(dict.fromkeys(search.failures)),
        )

    async def _explore(self, targets: Targets, context_state: ContextState) -> None:
        with start_deadline("Opening a tab to explore in", None, self._timeout) as deadline:
            await self._guard.start(targets, context_state, context_state.group)
            await targets.downloads.refuse(context_state.id)
            tab = await targets.attach(await targets.create(context_state.id), deadline.remaining)
        try:
            with watch_traffic(tab) as traffic:
                visitor = Visitor(tab, targets, traffic, self._url, self._timeout)
                start = await visitor.start()
                self._settle_on_site(start.view.url)
                await self._keep_login_out(tab, targets, context_state, visitor)
                if start.view.asks_for_password:
                    self._search.failures.append(
                        "The start page asks for a password. To get past it, give a saved login."
                    )
                await self._search.run(visitor, start)
        finally:
            for one in targets.tabs_in(context_state):
                await leave_page(one)

    def _settle_on_site(self, landed: str) -> None:
        asked, reached = (urlsplit(url).hostname or "" for url in (self._url, landed))
        if not f".{reached}".endswith(f".{asked.removeprefix('www.')}"):
            raise NavigationError(
                f"{show_url(self._url)} led to another site, {show_url(landed)}.",
                hint="If that is a sign-in page, give a saved login. Otherwise explore that URL.",
            )
        self._guard.site = origin_of(landed)

    async def _keep_login_out(
        self, tab: Tab, targets: Targets, context_state: ContextState, visitor: Visitor
    ) -> None:
        with start_deadline("Reading cookies", None, self._timeout) as deadline:
            cookies = await (await open_cookie_store(targets, context_state, tab, deadline)).read()
        named = [*parse_qsl(urlsplit(self._url).query)]
        named += [item for area in visitor.stored for item in area.items()]
        self._guide.keep_out(cookie.value for cookie in cookies)
        self._guide.keep_out(value for name, value in named if is_secret_name(name))
