"""Visits to many pages at once, each in a tab of its own, and none failed by a neighbour."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import anyio
import msgspec

from cdp_client.driver.tab import Tab
from cdp_client.driver.targets import Targets
from cdp_client.errors import CdpError, TabCrashedError
from cdp_client.protocol import browser, page, runtime

_PING_SECONDS = 1.0


class Turns:
    """Visits share the browser, but one may ask to have it alone."""

    def __init__(self) -> None:
        self._door = anyio.Lock()
        self._inside = 0
        self._left = anyio.Event()

    @asynccontextmanager
    async def take(self, *, alone: bool) -> AsyncIterator[None]:
        async with self._door:
            if alone:
                while self._inside:
                    self._left = anyio.Event()
                    await self._left.wait()
                yield
                return
            self._inside += 1
        try:
            yield
        finally:
            self._inside -= 1
            self._left.set()


class Neighbours:
    """The tabs in use. Some may share a renderer, which then spins or crashes for them all."""

    def __init__(self) -> None:
        self.stalls = 0
        self._tabs: set[Tab] = set()

    @contextmanager
    def joined_by(self, tab: Tab) -> Iterator[None]:
        self._tabs.add(tab)
        try:
            yield
        finally:
            self._tabs.remove(tab)

    async def may_be_to_blame(self, failed: Tab, stalls_before: int) -> bool:
        """Whether another tab's renderer stalled too. If none did, the fault is this tab's own."""
        silent: set[Tab] = set()

        async def ping(tab: Tab) -> None:
            if await _is_stalled(tab):
                silent.add(tab)

        async with anyio.create_task_group() as pings:
            for tab in self._tabs:
                pings.start_soon(ping, tab)
        others_stalled = self.stalls > stalls_before
        if failed not in silent:
            # Its own renderer is well, but the one that it was moving to may not have been.
            return others_stalled and not failed.frames.main.url.startswith("http")
        self.stalls += 1
        if others_stalled or len(silent) > 1:
            return True
        # A loop would outlive the tab, in a renderer that one of the user's tabs keeps going.
        failed.session.post(runtime.TerminateExecution())
        return False


async def _is_stalled(tab: Tab) -> bool:
    with anyio.move_on_after(_PING_SECONDS) as waiting:
        try:
            await tab.session.start(runtime.Evaluate(expression="0"))
        except CdpError as error:
            return isinstance(error, TabCrashedError)
    return waiting.cancelled_caught


class _Download(msgspec.Struct):
    guid: str = ""


def cancel_downloads(tab: Tab) -> None:
    """This tab's alone: the browser's setting would also stop those of the person at it."""

    def cancel(download: _Download) -> None:
        tab.session.connection.root.post(browser.CancelDownload(guid=download.guid))

    tab.session.listen(page.DownloadWillBegin, _Download, cancel)


async def close_with_popups(targets: Targets, tab_id: str) -> None:
    """Works while being cancelled, too."""
    family = [tab_id]
    for member in family:
        family += [info.target_id for info in targets.known.values() if info.opener_id == member]
    for member in family:
        with suppress(CdpError):
            await targets.discard(member)
