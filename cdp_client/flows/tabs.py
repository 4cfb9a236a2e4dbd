"""The tabs of a flow, by number."""

from __future__ import annotations

from typing import Self

import anyio
import msgspec

from cdp_client.errors import TabClosedError, TabNotFoundError
from cdp_client.page import Page
from cdp_client.protocol import target
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.tab import TargetInfo


class _Created(msgspec.Struct, rename="camel"):
    target_info: TargetInfo


class FlowTabs:
    """Within its `with` block, tab 0 is `page` and tab n the nth that it or those tabs opened."""

    def __init__(self, page: Page) -> None:
        self._first = page
        self._targets = page._targets
        self._ids = [page.id]
        self._known_before = set(self._targets.known)

    def __enter__(self) -> Self:
        root = self._targets.connection.root
        self._stop = root.listen(target.TargetCreated, _Created, self._on_created)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def _on_created(self, event: _Created) -> None:
        info = event.target_info
        if info.target_id in self._known_before or info.target_id not in self._targets.known:
            return
        ours = [tab for tab in self._targets.attached.values() if tab.id in self._ids]
        # A tab that a modifier key opens has no opener, but the action's journal has claimed it.
        is_claimed = any(info.target_id in j.new_tab_ids for tab in ours for j in tab.activity_logs)
        if (is_claimed or info.opener_id in self._ids) and info.target_id not in self._ids:
            self._ids.append(info.target_id)

    async def page(self, number: int, *, timeout: float | None = None) -> Page:
        """That tab, once it has been opened."""
        if number == 0:
            return self._first
        with start_deadline(
            f"Waiting for tab {number}", timeout, self._first._tab.timeout, span="wait"
        ) as deadline:
            while len(self._ids) <= number:
                deadline.obstacle = TabNotFoundError(
                    f"The step is for new tab {number}, but {len(self._ids) - 1} opened."
                )
                await anyio.sleep(0.02)
            deadline.reach("it does not answer")
            if self._ids[number] not in self._targets.known:
                raise TabClosedError(f"Tab {number} of the flow has closed.")
            tab = await self._targets.attach(self._ids[number], deadline.remaining)
        return Page(tab, self._targets)
