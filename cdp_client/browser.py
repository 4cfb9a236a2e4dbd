"""Attaching to a browser or launching one, and choosing its tabs."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager

from cdp_client.driver.tab import Tab
from cdp_client.driver.targets import Targets, read_version
from cdp_client.engine.deadline import checked_seconds, deadline
from cdp_client.engine.tabs import choose_tab
from cdp_client.model.refs import RefCounter
from cdp_client.model.results import TabInfo
from cdp_client.page import Page
from cdp_client.wire.connection import open_connection
from cdp_client.wire.dial import dial
from cdp_client.wire.endpoint import EndpointLike
from cdp_client.wire.session import Session

# A tab that is already open answers at once, unless it is blocked.
_ATTACH_PATIENCE = 3.0


class Browser:
    """A connected browser. Get one from `connect` or `launch`."""

    def __init__(self, targets: Targets, version: str, address: str, page_id: str | None) -> None:
        self.version = version
        self.address = address
        #: The browser's process id, if we launched it.
        self.pid: int | None = None
        self._targets = targets
        self._page_id = page_id
        self._pages: dict[str, Page] = {}

    @property
    def session(self) -> Session:
        """For commands to the browser itself."""
        return self._targets.connection.root

    @property
    def ref_counter(self) -> RefCounter:
        """Numbers the refs of all tabs. Carry it over to keep refs distinct across connections."""
        return self._targets.counter

    @property
    def is_connected(self) -> bool:
        return self.session.ended is None

    async def tabs(self, *, timeout: float | None = None) -> list[TabInfo]:
        """The open tabs. Listing them attaches to none."""
        with deadline("Listing tabs", timeout, self._timeout):
            return [info.as_tab() for info in await self._targets.tabs()]

    async def page(self, match: str | None = None, *, timeout: float | None = None) -> Page:
        """An open tab: the one whose id, URL or title matches, or else the one in front."""
        with deadline("Attaching to the tab", timeout, self._timeout) as progress:
            infos = await self._targets.tabs()
            wanted = match or self._page_id
            has_choice = wanted is None and len(infos) > 1
            in_front = await self._targets.in_front(infos) if has_choice else ()
            chosen = choose_tab([info.as_tab() for info in infos], wanted, in_front)
            patience = progress.remaining * 0.9
            if self.pid is None and timeout is None:
                patience = min(patience, _ATTACH_PATIENCE)
            return self._page_of(await self._targets.attach(chosen.id, patience))

    async def new_page(self, url: str | None = None, *, timeout: float | None = None) -> Page:
        """Open a tab, without taking the user's focus, and load `url` in it."""
        target_id = None
        try:
            with deadline("Opening a tab", timeout, self._timeout) as progress:
                target_id = await self._targets.create()
                page = self._page_of(await self._targets.attach(target_id, progress.remaining))
            if url is not None:
                await page.goto(url, timeout=timeout)
        except BaseException:
            if target_id is not None:
                await self._targets.discard(target_id)
            raise
        return page

    @property
    def _timeout(self) -> float:
        return self._targets.connection.timeout

    def _page_of(self, tab: Tab) -> Page:
        self._pages = {key: page for key, page in self._pages.items() if not page.is_closed}
        known = self._pages.get(tab.id)
        if known is None or known.session is not tab.session:
            self._pages[tab.id] = Page(tab, self._targets)
        return self._pages[tab.id]

    def __repr__(self) -> str:
        return f"<Browser {self.version} at {self.address}>"


@asynccontextmanager
async def connect(
    endpoint: EndpointLike, *, headers: Mapping[str, str] | None = None, timeout: float = 30.0
) -> AsyncIterator[Browser]:
    """Attach to a running browser, and leave it as it was on exit.

    `endpoint` is a port, "host:port", an http(s) or ws(s) URL, or a profile folder. `timeout`
    bounds the connecting and is the default for every later call.
    """
    checked_seconds(timeout)
    async with (
        dial(endpoint, headers=headers, timeout=timeout) as link,
        open_connection(link.transport, timeout) as connection,
    ):
        version = await read_version(connection, link.address)
        yield Browser(Targets(connection, RefCounter()), version, link.address, link.page_id)


@asynccontextmanager
async def launch(
    *,
    executable: str | os.PathLike[str] | None = None,
    headless: bool = True,
    args: Iterable[str] = (),
    user_data_dir: str | os.PathLike[str] | None = None,
    timeout: float = 30.0,
) -> AsyncIterator[Browser]:
    """Start Chrome, Chromium or Edge with a temporary profile, and end it on exit."""
    from cdp_client.driver.launcher import start_browser

    async with (
        start_browser(
            executable=executable,
            headless=headless,
            args=args,
            user_data_dir=user_data_dir,
            timeout=checked_seconds(timeout),
        ) as process,
        connect(process.ws_url, timeout=timeout) as browser,
    ):
        browser.pid = process.pid
        yield browser
