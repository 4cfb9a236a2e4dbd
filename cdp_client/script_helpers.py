"""What a script from `cdp export` uses to treat its pages as a replay treats its tabs."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Self

from cdp_client.context import context_of
from cdp_client.flows.replay import require_success
from cdp_client.flows.tabs import numbering_tabs
from cdp_client.page import Page, page_of
from cdp_client.tab.results import ActionResult


def check_outcome(page: Page, result: ActionResult, dialog: str | None = None) -> ActionResult:
    """Fail an action that met a question it had no answer for, or led to no page."""
    return require_success(page._tab, result, dialog)


class FlowTabs:
    """Within its `with` block, tab 0 is `page` and tab n the nth that it or those tabs opened."""

    def __init__(self, page: Page) -> None:
        self._first = page
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._tabs = self._stack.enter_context(
            numbering_tabs(self._first._tab, self._first._targets)
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    async def page(self, number: int, *, timeout: float | None = None) -> Page:
        """That tab, once it has been opened."""
        return page_of(await self._tabs.tab(number, timeout), self._first._targets, context_of)
