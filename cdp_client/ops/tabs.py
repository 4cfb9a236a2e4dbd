"""List a running browser's tabs."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec

from cdp_client.model.text import printable
from cdp_client.model.urls import redact_url
from cdp_client.ops.definition import Request, Result, operation
from cdp_client.ops.workspace import Workspace, running_browser

if TYPE_CHECKING:
    from cdp_client import Browser

_SHOWN_ID_LENGTH = 8
_SHOWN_TEXT_LENGTH = 200


class TabsRequest(Request, frozen=True, kw_only=True):
    pass


class TabRow(msgspec.Struct):
    id: str
    url: str
    title: str
    type: str


class TabsResult(Result):
    tabs: list[TabRow]

    def __str__(self) -> str:
        short_ids = {tab.id[:_SHOWN_ID_LENGTH] for tab in self.tabs}
        id_length = _SHOWN_ID_LENGTH if len(short_ids) == len(self.tabs) else None
        return "\n".join(_line(tab, id_length) for tab in self.tabs)


@operation(TabsRequest)
async def tabs(workspace: Workspace, request: TabsRequest) -> TabsResult:
    """List a running browser's tabs: id, title and URL."""
    result = await list_tabs(await running_browser(workspace))
    if not result.tabs:
        workspace.note("The browser has no open tabs.")
    return result


async def list_tabs(browser: Browser) -> TabsResult:
    # A page without a title is listed under its URL, so titles are redacted too.
    return TabsResult(
        [
            TabRow(tab.id, redact_url(tab.url), redact_url(tab.title), tab.type)
            for tab in await browser.tabs()
        ]
    )


def _line(tab: TabRow, id_length: int | None) -> str:
    cells = [tab.id[:id_length], _clipped(tab.title), _clipped(tab.url)]
    if tab.type != "page":
        cells.append(f"[{tab.type}]")
    return "  ".join(map(printable, cells))


def _clipped(text: str) -> str:
    return text if len(text) <= _SHOWN_TEXT_LENGTH else f"{text[:_SHOWN_TEXT_LENGTH]}…"
