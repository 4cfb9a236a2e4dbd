"""The tabs of a flow, by number. Exported scripts import `FlowTabs` from here."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Generic, Protocol, Self, TypeVar

import anyio

from cdp_client.contexts.new_tabs import watch_new_tabs
from cdp_client.contexts.targets import Targets
from cdp_client.errors import TabClosedError, TabNotFoundError
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.tab import Tab

PageT = TypeVar("PageT", covariant=True)


class NumberedTabs:
    """Tab 0 is the one that a flow starts in. Tab n is the nth that it or those tabs opened."""

    def __init__(self, first: Tab, targets: Targets, opened: list[str]) -> None:
        self.first = first
        self._targets = targets
        self._opened = opened

    async def tab(self, number: int, timeout: float | None) -> Tab:
        """That tab, once it has been opened."""
        if number == 0:
            return self.first
        with start_deadline(
            f"Waiting for tab {number}", timeout, self.first.timeout, span="wait"
        ) as deadline:
            while len(self._opened) < number:
                deadline.obstacle = TabNotFoundError(
                    f"The step is for new tab {number}, but {len(self._opened)} opened."
                )
                await anyio.sleep(0.02)
            deadline.reach("it does not answer")
            tab_id = self._opened[number - 1]
            if tab_id not in self._targets.known:
                raise TabClosedError(f"Tab {number} of the flow has closed.")
            return await self._targets.attach(tab_id, deadline.remaining)


@contextmanager
def numbering_tabs(first: Tab, targets: Targets) -> Iterator[NumberedTabs]:
    with watch_new_tabs(targets, first) as opened:
        yield NumberedTabs(first, targets, opened)


class ScriptPage(Protocol[PageT]):
    """A `Page`, which this folder lies below."""

    _tab: Tab
    _targets: Targets

    def _page_of(self, tab: Tab) -> PageT: ...


class FlowTabs(Generic[PageT]):
    """`NumberedTabs` for an exported script: a `with` block that gives pages."""

    def __init__(self, page: ScriptPage[PageT]) -> None:
        self._first = page
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        first = self._first
        self._tabs = self._stack.enter_context(numbering_tabs(first._tab, first._targets))
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    async def page(self, number: int, *, timeout: float | None = None) -> PageT:
        """That tab, once it has been opened."""
        return self._first._page_of(await self._tabs.tab(number, timeout))
