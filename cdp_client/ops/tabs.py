"""List a running browser's tabs, and switch between them."""

from __future__ import annotations

from typing import Annotated

import msgspec

from cdp_client.errors import TabClosedError
from cdp_client.model.text import printable
from cdp_client.model.urls import redact_url
from cdp_client.ops.definition import Request, Result, about, operation
from cdp_client.ops.workspace import Workspace, current_page, running_browser

_SHOWN_ID_LENGTH = 8
_SHOWN_TEXT_LENGTH = 200


class TabsRequest(Request, frozen=True, kw_only=True):
    pass


class TabRequest(Request, frozen=True, kw_only=True):
    match: Annotated[
        str, about("Its id, the start of it, or part of its URL or title.", positional=True)
    ]


class TabRow(msgspec.Struct):
    id: str
    url: str
    title: str
    type: str
    current: bool = False


class TabsResult(Result):
    tabs: list[TabRow]

    def __str__(self) -> str:
        short_ids = {tab.id[:_SHOWN_ID_LENGTH] for tab in self.tabs}
        id_length = _SHOWN_ID_LENGTH if len(short_ids) == len(self.tabs) else None
        return "\n".join(_line(tab, id_length) for tab in self.tabs)


@operation(TabsRequest)
async def tabs(workspace: Workspace, request: TabsRequest) -> TabsResult:
    """List a running browser's tabs: id, title and URL. The current one is marked."""
    result = await list_tabs(workspace)
    if not result.tabs:
        workspace.note("The browser has no open tabs.")
    return result


@operation(TabRequest)
async def tab(workspace: Workspace, request: TabRequest) -> TabsResult:
    """Make another tab the current one. What the browser shows does not change."""
    page = await current_page(workspace, request.match)
    rows = [row for row in (await list_tabs(workspace)).tabs if row.id == page.id]
    if not rows:
        raise TabClosedError("The tab closed just as it was chosen.")
    return TabsResult(rows)


async def list_tabs(workspace: Workspace) -> TabsResult:
    browser = await running_browser(workspace)
    current = workspace.desk.tab_id
    # A page without a title is listed under its URL, so titles are redacted too.
    return TabsResult(
        [
            TabRow(tab.id, redact_url(tab.url), redact_url(tab.title), tab.type, tab.id == current)
            for tab in await browser.tabs(timeout=workspace.timeout)
        ]
    )


def _line(tab: TabRow, id_length: int | None) -> str:
    cells = [tab.id[:id_length], _clipped(tab.title), _clipped(tab.url)]
    if tab.type != "page":
        cells.append(f"[{tab.type}]")
    if tab.current:
        cells.append("[current]")
    return "  ".join(map(printable, cells))


def _clipped(text: str) -> str:
    return text if len(text) <= _SHOWN_TEXT_LENGTH else f"{text[:_SHOWN_TEXT_LENGTH]}…"
