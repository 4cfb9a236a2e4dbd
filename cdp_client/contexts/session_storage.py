"""Loaded session storage that waits for a tab, as only a tab at its origin can hold it."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from cdp_client.contexts.storage_state import origin_of
from cdp_client.errors import CdpError
from cdp_client.protocol import page
from cdp_client.tab.frames import FrameInfo
from cdp_client.util.json_text import dump_json

if TYPE_CHECKING:
    from collections.abc import Callable

    from cdp_client.tab.tab import Tab

_FILL = """(([origin, items]) => {
  if (window !== top || `${location.protocol}//${location.host}` !== origin) return;
  for (const [name, value] of items) sessionStorage.setItem(name, value);
})"""


class _Navigated(msgspec.Struct):
    frame: FrameInfo
    type: str = ""


class WaitingItems:
    """The first tab to reach the origin gets them, before the page's scripts run.

    No later document does, or a reload would undo a logout.
    """

    def __init__(self, origin: str, items: dict[str, str]) -> None:
        self.origin, self.items = origin, items
        self.is_waiting = True
        self._undo: list[Callable[[], None]] = []

    def offer(self, tab: Tab) -> None:
        if not self.is_waiting:
            return
        session = tab.session
        source = f"{_FILL}({dump_json([self.origin, list(self.items.items())])})"
        script = page.AddScriptToEvaluateOnNewDocument(source=source, world_name="cdp_client")
        added = session.start(script)

        def remove() -> None:
            if not added.done:
                added.on_done = remove
                return
            with suppress(CdpError):
                identifier = added.result().identifier
                session.post(page.RemoveScriptToEvaluateOnNewDocument(identifier=identifier))

        self._undo += [remove, session.listen(page.FrameNavigated, _Navigated, self._on_commit)]

    def withdraw(self) -> None:
        self.is_waiting = False
        while self._undo:
            self._undo.pop()()

    def _on_commit(self, event: _Navigated) -> None:
        is_new_page = event.frame.parent_id is None and event.type != "BackForwardCacheRestore"
        if is_new_page and origin_of(event.frame.url) == self.origin:
            self.withdraw()
