"""Download a file, and say where downloads went."""

from __future__ import annotations

import os
from typing import Annotated

import anyio
import msgspec

from cdp_client.config.fields import about
from cdp_client.errors import CdpTimeoutError, InvalidInputError
from cdp_client.ops.actions.common import DialogChoice, locate
from cdp_client.ops.call_context import DOWNLOADS_FOLDER, CallContext, current_page
from cdp_client.ops.definition import Result, operation
from cdp_client.ops.request import LOADING_SECONDS, OperationRequest, Tab
from cdp_client.spelling import option
from cdp_client.tab.results import ActionResult, Download
from cdp_client.util.urls import redact_url


class DownloadRequest(OperationRequest, frozen=True, kw_only=True):
    target: Annotated[
        str | None, about("What to click. Without it, list the downloads.", positional=True)
    ] = None
    path: Annotated[str | None, about("A file name or a folder/.", positional=True)] = None
    dialog: DialogChoice = None
    tab: Tab = None


class Downloaded(Result):
    downloads: list[Download]

    def __post_init__(self) -> None:
        self.downloads = [msgspec.structs.replace(d, url=redact_url(d.url)) for d in self.downloads]

    def __str__(self) -> str:
        return "\n".join(map(str, self.downloads)) or "This tab has downloaded nothing."


@operation(DownloadRequest, seconds=LOADING_SECONDS)
async def download(ctx: CallContext, request: DownloadRequest) -> Downloaded:
    """Click, wait for the download, and give its path. No file is overwritten."""
    from cdp_client.browser import targets_of
    from cdp_client.contexts.download_events import move_beside
    from cdp_client.contexts.downloads import await_downloads
    from cdp_client.contexts.new_tabs import with_popups
    from cdp_client.page import tab_of

    if request.target is None:
        if request.path is not None:
            raise InvalidInputError("A path needs a target to click.")
        page = await current_page(ctx, request.tab)
        tabs = with_popups(targets_of(page), tab_of(page))
        with anyio.move_on_after(ctx.timeout):
            for tab in tabs:
                await await_downloads(tab, ctx.timeout)
        return Downloaded(list({d.id: d for tab in tabs for d in tab.downloads}.values()))
    text = request.path or f"{DOWNLOADS_FOLDER}/"
    path = ctx.path(text, writing=True)
    is_folder = text.endswith(("/", os.sep)) or os.path.isdir(path)
    page = await current_page(ctx, request.tab)
    folder, seconds = path if is_folder else path.parent, ctx.timeout
    click: ActionResult | None = None
    try:
        async with (
            ctx.state.turn_to_act(seconds),
            page.expect_download(folder=folder, timeout=seconds) as awaited,
        ):
            element = locate(ctx, page, request.target)
            click = await element.click(timeout=seconds, dialog=request.dialog)
    except CdpTimeoutError as error:
        if click is not None and not click.downloads:
            _add_click(error, click)
        raise
    file = await awaited.value
    saved = await file.path()
    if not is_folder and saved != path:
        try:
            file.download.path = str(move_beside(saved, path))
        except OSError as error:
            ctx.note(f"It could not be given that name: {error.strerror}.")
    return Downloaded([file.download])


def _add_click(error: CdpTimeoutError, click: ActionResult) -> None:
    """What the click did instead often tells why no file came."""
    error.message += f"\nThis was done: {click}"
    if any(dialog.outcome == "dismissed" for dialog in click.dialogs):
        error.hint = f"To agree to the dialog, set {option('dialog')} to accept."
    elif click.new_tabs or click.navigation:
        error.hint = "If the browser shows the file instead of saving it, read it in that tab."
