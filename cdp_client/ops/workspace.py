"""What handlers work on: a browser, reached on first use, and its current tab."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from cdp_client.errors import CdpError, NoBrowserError, TabClosedError, UnsupportedError
from cdp_client.ops.settings import Settings

if TYPE_CHECKING:
    from cdp_client import Browser, Page

_CLOSE_SECONDS = 3


class Workspace(msgspec.Struct, kw_only=True):
    settings: Settings
    folder: Path  # The caller's, against which relative paths are read.
    note: Callable[[str], None]  # Tells the caller something beside the result.
    resources: AsyncExitStack  # Its owner closes it, which lets go of the browser.
    browser: Browser | None = None
    page: Page | None = None


async def any_browser(workspace: Workspace) -> Browser:
    """The browser at the endpoint or, if none was given, a throwaway headless one."""
    if workspace.browser is None:
        from cdp_client import connect, launch

        settings = workspace.settings
        workspace.browser = await workspace.resources.enter_async_context(
            launch(timeout=settings.timeout)
            if settings.cdp is None
            else connect(settings.cdp, headers=settings.headers(), timeout=settings.timeout)
        )
    return workspace.browser


async def running_browser(workspace: Workspace) -> Browser:
    """The browser in use, for work that would mean nothing in a fresh one."""
    if workspace.browser is None and workspace.settings.cdp is None:
        raise NoBrowserError(
            "No running browser was named, so there is no tab to look at.",
            hint="Name one with --cdp 9222 or CDP_URL, or load a page with `cdp snapshot URL`.",
        )
    return await any_browser(workspace)


async def current_page(workspace: Workspace, tab: str | None = None) -> Page:
    """The tab in use; naming another makes that one current."""
    if workspace.page is None or tab is not None:
        browser = await running_browser(workspace)
        workspace.page = await browser.page(tab)
    return workspace.page


@asynccontextmanager
async def temporary_page(workspace: Workspace) -> AsyncIterator[Page]:
    """A new blank tab, closed again however the work ends."""
    import anyio

    browser = await any_browser(workspace)
    try:
        page = await browser.new_page()
    except UnsupportedError as error:
        raise UnsupportedError(
            error.message,
            hint="Navigate the host's own tab with `cdp open URL`, then run `cdp snapshot` "
            "without a URL.",
        ) from error
    try:
        yield page
    finally:
        with anyio.move_on_after(_CLOSE_SECONDS, shield=True) as closing:
            problem = await _try_to_close(page)
        if closing.cancelled_caught:
            problem = "the browser did not answer"
        if problem and workspace.settings.cdp is not None:
            workspace.note(f"The temporary tab {page.id} may still be open: {problem}")


async def _try_to_close(page: Page) -> str | None:
    try:
        await page.close()
    except (TabClosedError, NoBrowserError):
        return None
    except CdpError as error:
        return error.message
    return None
