"""The local files that an attached browser was showing when the server first reached it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import anyio
import msgspec

from cdp_client.browser import targets_of
from cdp_client.errors import CdpError
from cdp_client.mcp.allow_list import AllowList
from cdp_client.protocol import page

if TYPE_CHECKING:
    from cdp_client import Browser

_TIMEOUT = 3.0


class _Resource(msgspec.Struct):
    url: str = ""
    failed: bool = False


class _Tree(msgspec.Struct, rename="camel"):
    frame: _Resource
    resources: list[_Resource] = []
    child_frames: list[_Tree] = []

    def urls(self) -> Iterator[str]:
        yield from (it.url for it in (self.frame, *self.resources) if not it.failed)
        for child in self.child_frames:
            yield from child.urls()


class _Reply(msgspec.Struct, rename="camel"):
    frame_tree: _Tree


async def allow_shown_files(browser: Browser, allow_list: AllowList) -> None:
    """Naming an application's endpoint allows its pages, and what those have loaded."""

    async def allow_resources(tab_id: str) -> None:
        with anyio.move_on_after(_TIMEOUT * 2), suppress(CdpError):
            tab = await targets_of(browser).attach(tab_id, _TIMEOUT)
            try:
                reply = await tab.session.start_as(page.GetResourceTree(), _Reply)
            finally:
                targets_of(browser).detach(tab)
            for url in reply.frame_tree.urls():
                allow_list.allow_shown(url)

    shown = [tab for tab in await browser.tabs() if tab.url.startswith("file:")]
    async with anyio.create_task_group() as tasks:
        for tab in shown:
            allow_list.allow_shown(tab.url, is_page=True)
            tasks.start_soon(allow_resources, tab.id)
