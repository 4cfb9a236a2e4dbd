"""Read a page as its accessibility tree."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from cdp_client.errors import InvalidInputError
from cdp_client.model.urls import redact_url
from cdp_client.ops.definition import Request, Result, Tab, about, operation
from cdp_client.ops.locations import resolve_location
from cdp_client.ops.workspace import Workspace, current_page, temporary_page

if TYPE_CHECKING:
    from cdp_client import Navigation, Page, Snapshot


class SnapshotRequest(Request, frozen=True, kw_only=True):
    url: Annotated[
        str | None,
        about("A page to load. Without it, an open tab.", positional=True, metavar="URL-OR-FILE"),
    ] = None
    interactive: Annotated[
        bool, about("Keep only controls, their context and alerts.", short="-i")
    ] = False
    urls: Annotated[bool, about("Show where links lead.")] = False
    tab: Tab = None


class SnapshotResult(Result):
    snapshot: Snapshot

    def __str__(self) -> str:
        return str(self.snapshot)

    def to_json(self) -> str:
        return self.snapshot.to_json()


@operation(SnapshotRequest, text_format="snapshot")
async def snapshot(workspace: Workspace, request: SnapshotRequest) -> SnapshotResult:
    """Print a page's accessibility snapshot.

    A URL or file is loaded in a throwaway headless browser or, given an endpoint, in a new tab
    that is closed again. Without one, an open tab is read as it is.
    """
    if request.url is None:
        return await _capture(await current_page(workspace, request.tab), request)
    if request.tab is not None:
        raise InvalidInputError(
            "A URL is loaded in a tab of its own, so it cannot be combined with --tab.",
            hint="Leave out the URL to read that tab, or --tab to load the URL.",
        )
    url = resolve_location(request.url, workspace.folder)
    async with temporary_page(workspace) as page:
        if surprise := _surprise(await page.goto(url), url):
            workspace.note(surprise)
        return await _capture(page, request)


async def _capture(page: Page, request: SnapshotRequest) -> SnapshotResult:
    return SnapshotResult(await page.snapshot(interactive=request.interactive, urls=request.urls))


def _surprise(navigation: Navigation, url: str) -> str | None:
    if navigation.kind == "download":
        return f"{redact_url(url)} is a download, not a page, so the snapshot is of a blank tab."
    if navigation.kind == "no_content":
        return f"{redact_url(url)} answered with no content, so the snapshot is of a blank tab."
    if navigation.status is not None and navigation.status >= 400:
        return f"{redact_url(navigation.url)} answered with HTTP {navigation.status}."
    return None
