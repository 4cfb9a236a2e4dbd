"""The server's desk, which is replaced when its browser goes."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

import anyio
from anyio.abc import TaskGroup, TaskStatus

from cdp_client.errors import CdpError
from cdp_client.mcp.options import Options
from cdp_client.mcp.origin_filter import Guard, Refusal
from cdp_client.mcp.shown_files import allow_shown_files
from cdp_client.network.console import ConsoleLog
from cdp_client.ops.session_state import Desk, open_desk
from cdp_client.protocol import browser

if TYPE_CHECKING:
    from collections.abc import Callable

    from cdp_client.model.refs import RefCounter

_PING_SECONDS = 2
_RESTARTED = (
    "The browser had gone, so this is a new start: earlier refs, tabs, settings and any recording "
    "have ended."
)


def _keep_console(desk: Desk) -> None:
    """In an attached browser too, or what earlier pages logged would be lost."""
    if desk.page is not None:
        desk.page._tab.part(ConsoleLog)


class Bench:
    def __init__(self, tasks: TaskGroup, options: Options) -> None:
        self._tasks = tasks
        self._options = options
        self._desk: Desk | None = None
        self._guard: Guard | None = None
        self._counter: RefCounter | None = None
        self._cleared = anyio.Event()
        self._changing = anyio.Lock()
        self._was_lost = False
        self._has_attached = False

    async def desk(self, note: Callable[[str], None], *, with_browser: bool) -> Desk:
        async with self._changing:
            if self._desk is not None and await self._has_gone(self._desk):
                self._was_lost = True
                self.clear()
            if self._desk is None:
                self._cleared = anyio.Event()
                with anyio.CancelScope(shield=True):
                    self._desk = await self._tasks.start(self._hold, self._cleared)
            desk, options = self._desk, self._options
            assert desk is not None
            if with_browser:
                reached = await desk.reach(
                    options.settings, headed=options.headed, proxy=options.proxy
                )
                # Only once: later on, it may be the agent who has sent a tab to a file.
                if reached.pid is None and not self._has_attached:
                    await allow_shown_files(reached, options.confinement)
                    self._has_attached = True
                self._guard = self._guard or Guard(reached, options.confinement)
                if not self._guard.is_on:
                    await self._guard.start()
                if self._was_lost:
                    self._was_lost = False
                    note(_RESTARTED)
            return desk

    def take_refusals(self) -> list[Refusal]:
        return self._guard.take_refusals() if self._guard else []

    def clear(self) -> None:
        """Let go of the browser, which ends it if we launched it."""
        self._cleared.set()
        self._desk = self._guard = None

    async def _has_gone(self, desk: Desk) -> bool:
        if desk.browser is None:
            return False
        # A browser that was killed a moment ago still looks connected.
        with anyio.move_on_after(_PING_SECONDS), suppress(CdpError):
            await desk.browser.session.start_as(browser.GetVersion(), dict)
        return not desk.browser.is_connected

    async def _hold(self, cleared: anyio.Event, *, task_status: TaskStatus[Desk]) -> None:
        # Leaving a browser that has died may fail, and must not end the server.
        with suppress(Exception):
            async with open_desk(self._number_refs, lasts=True) as desk:
                for secret in self._options.secrets.values():
                    desk.secrets.add(secret)
                desk.on_choice = lambda _: _keep_console(desk)
                task_status.started(desk)
                await cleared.wait()

    def _number_refs(self, counter: RefCounter) -> None:
        if self._counter is not None:
            counter.issued = self._counter.issued
        self._counter = counter
