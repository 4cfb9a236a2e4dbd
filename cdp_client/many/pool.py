"""Visits to many pages at once, over a pool of tabs, and none failed by a neighbour."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field

import anyio
import msgspec

from cdp_client.contexts.targets import Targets
from cdp_client.errors import CdpError, TabCrashedError
from cdp_client.protocol import page, runtime
from cdp_client.tab.tab import Tab

_PING_SECONDS = 1.0
# A tab's history and its renderer's memory grow with each page.
_MOST_VISITS = 25
_FORGET = "sessionStorage.clear(); window.name = ''"


class SharedOrAloneLock:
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


@dataclass
class _Use:
    targets: Targets
    visits: int = 0
    held: ExitStack = field(default_factory=ExitStack)


class TabPool:
    """The open tabs. Some may share a renderer, which then spins or crashes for them all."""

    def __init__(self) -> None:
        self.stalls = 0
        self._open: dict[Tab, _Use] = {}
        self._idle: list[Tab] = []

    async def add(self, tab: Tab, targets: Targets) -> None:
        use = self._open[tab] = _Use(targets)
        use.held.enter_context(tab.activity())  # While one is open, dialogs are answered.
        _cancel_downloads(tab, targets)
        with anyio.move_on_after(tab.timeout):
            await targets.downloads.watch()

    async def reuse(self, url: str) -> Tab | None:
        """An idle tab of this origin, which saves starting a renderer; or else make room."""
        if not self._idle:
            return None
        alike = [tab for tab in self._idle if _origin(tab.frames.main.url) == _origin(url)]
        tab = (alike or self._idle)[0]
        self._idle.remove(tab)
        # A URL with a fragment might only scroll the page that is there.
        if alike and _origin(url) and "#" not in url:
            with anyio.move_on_after(_PING_SECONDS), suppress(CdpError):
                await tab.session.start(runtime.Evaluate(expression=_FORGET))
                if not tab.frames.main.navigating:
                    tab.dialogs.clear()
                    return tab
        await self.close(tab)
        return None

    async def put_back(self, tab: Tab) -> None:
        use = self._open[tab]
        use.visits += 1
        if use.visits < _MOST_VISITS and not _popups(use.targets, tab):
            self._idle.append(tab)
        else:
            await self.close(tab)

    async def close(self, tab: Tab) -> None:
        """With its popups. This works while being cancelled, too."""
        use = self._open.pop(tab)
        with use.held:
            for target_id in (tab.id, *_popups(use.targets, tab)):
                await use.targets.discard(target_id)

    async def close_all(self) -> None:
        self._idle.clear()
        for tab in list(self._open):
            await self.close(tab)

    async def may_be_innocent(self, failed: Tab, stalls_before: int, *, is_inherited: bool) -> bool:
        """Whether another page may have stalled this tab: a neighbour, or the one still in it."""
        silent: set[Tab] = set()

        async def ping(tab: Tab) -> None:
            if await _is_stalled(tab):
                silent.add(tab)

        async with anyio.create_task_group() as pings:
            for tab in self._open:
                pings.start_soon(ping, tab)
        others_stalled = self.stalls > stalls_before
        if failed not in silent:
            # Its own renderer is well, but the one that it was moving to may not have been.
            return others_stalled and failed.frames.main.url == "about:blank"
        self.stalls += 1
        if others_stalled or len(silent) > 1 or is_inherited:
            return True
        # A loop would outlive the tab, in a renderer that one of the user's tabs keeps going.
        failed.session.post(runtime.TerminateExecution())
        return False


def _origin(url: str) -> list[str]:
    return url.split("/", 3)[:3] if url.startswith(("http:", "https:", "file:")) else []


def _popups(targets: Targets, tab: Tab) -> list[str]:
    family = [tab.id]
    for member in family:
        family += [info.target_id for info in targets.known.values() if info.opener_id == member]
    return family[1:]


async def _is_stalled(tab: Tab) -> bool:
    with anyio.move_on_after(_PING_SECONDS) as waiting:
        try:
            await tab.session.start(runtime.Evaluate(expression="0"))
        except CdpError as error:
            return isinstance(error, TabCrashedError)
    return waiting.cancelled_caught


class _Download(msgspec.Struct):
    guid: str = ""


def _cancel_downloads(tab: Tab, targets: Targets) -> None:
    """This tab's alone: the browser's setting would also stop those of the person at it."""

    def cancel(download: _Download) -> None:
        targets.downloads.discard(download.guid)

    tab.session.listen(page.DownloadWillBegin, _Download, cancel)
