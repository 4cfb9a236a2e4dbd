"""A page among others: its context, its popups and its downloads."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import TYPE_CHECKING, Generic, TypeVar

import msgspec

from cdp_client.errors import InvalidInputError
from cdp_client.protocol import target
from cdp_client.protocol.page import BringToFront
from cdp_client.tab.deadline import checked_seconds, start_deadline
from cdp_client.tab.tab import TargetInfo

if TYPE_CHECKING:
    from cdp_client.contexts.downloads import DownloadedFile
    from cdp_client.page import Page

T = TypeVar("T")


class _Created(msgspec.Struct, rename="camel"):
    target_info: TargetInfo


class Awaited(Generic[T]):
    """What a block waited for. After the block, `await info.value` gives it."""

    def __init__(self) -> None:
        self._found: list[T] = []

    @property
    async def value(self) -> T:
        if not self._found:
            raise InvalidInputError(
                "There is no value yet.", hint="Await it after the `async with` block."
            )
        return self._found[0]


async def opener(page: Page, *, timeout: float | None = None) -> Page | None:
    """The page that opened this one, if it is still open."""
    from cdp_client.page import page_of

    targets = page._targets
    info = targets.known.get(page.id)
    opener_id = page._tab.opener.id if page._tab.opener else info and info.opener_id
    if not opener_id or opener_id not in targets.known:
        return None
    with start_deadline(
        "Attaching to the tab", timeout, page._tab.timeout, span="page"
    ) as deadline:
        return page_of(await targets.attach(opener_id, deadline.remaining), targets)


async def bring_to_front(page: Page, *, timeout: float | None = None) -> None:
    """Show this tab to the person at the browser. No action needs that."""
    with start_deadline("Bringing the tab forward", timeout, page._tab.timeout):
        await page.session.start(BringToFront())


# Undecorated, since mypy cannot type a decorated function that `Page` binds in an import cycle.
def expect_popup(
    page: Page, *, timeout: float | None = None
) -> AbstractAsyncContextManager[Awaited[Page]]:
    """Wait for the first tab or window that the page opens during or after the block."""
    return _expecting_popup(page, timeout)


@asynccontextmanager
async def _expecting_popup(page: Page, timeout: float | None) -> AsyncIterator[Awaited[Page]]:
    from cdp_client.page import page_of

    tab, targets = page._tab, page._targets
    seconds = checked_seconds(tab.timeout if timeout is None else timeout)
    known_before, opened = set(targets.known), list[str]()

    def on_created(event: _Created) -> None:
        info = event.target_info
        is_claimed = any(info.target_id in activity.new_tab_ids for activity in tab.activity_logs)
        is_new = info.target_id in targets.known.keys() - known_before
        if is_new and (is_claimed or info.opener_id == tab.id):
            opened.append(info.target_id)
            tab.notify()

    awaited: Awaited[Page] = Awaited()
    stop = targets.connection.root.listen(target.TargetCreated, _Created, on_created)
    try:
        yield awaited
        with start_deadline("Waiting for a popup", None, seconds, span="wait") as deadline:
            deadline.reach("the page opened none")
            await tab.until(lambda: opened)
            deadline.reach("it opened, but its server has not answered")
            popup = await targets.attach(opened[0], deadline.remaining)
            # Until its first page arrives, it shows a blank one and lists no URL.
            listed, main = targets.known, popup.frames.main
            await popup.until(
                lambda: (
                    popup.session.blocked
                    or main.url not in ("", ":", "about:blank")
                    or (popup.id in listed and listed[popup.id].url.startswith("about:blank"))
                )
            )
    finally:
        stop()
    awaited._found.append(page_of(popup, targets))


def expect_download(
    page: Page, *, folder: str | os.PathLike[str] | None = None, timeout: float | None = None
) -> AbstractAsyncContextManager[Awaited[DownloadedFile]]:
    """Wait until the first download that begins during or after the block is complete.

    It goes to `folder`, the context's `downloads_path`, or a folder that lasts as long as the
    connection. Afterwards the browser's download settings are as before.
    """
    return _expecting_download(page, folder, timeout)


@asynccontextmanager
async def _expecting_download(
    page: Page, folder: str | os.PathLike[str] | None, timeout: float | None
) -> AsyncIterator[Awaited[DownloadedFile]]:
    from cdp_client.contexts.downloads import DownloadedFile, finished, saving_in

    tab = page._tab
    seconds = checked_seconds(tab.timeout if timeout is None else timeout)
    awaited: Awaited[DownloadedFile] = Awaited()
    async with saving_in(page._targets, tab, folder, seconds):
        earlier = {download.id for download in tab.downloads}
        yield awaited
        download = await finished(page._targets, tab, earlier, seconds)
    awaited._found.append(DownloadedFile(download))
