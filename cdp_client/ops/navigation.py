"""Open a page, move through its history, and let go of the browser."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec

from cdp_client.config.fields import about
from cdp_client.errors import InvalidInputError
from cdp_client.ops.actions.common import DialogChoice
from cdp_client.ops.call_context import CallContext, any_browser, current_page, follow_downloads
from cdp_client.ops.definition import Result, operation
from cdp_client.ops.downloads import Downloaded
from cdp_client.ops.locations import resolve_location
from cdp_client.ops.request import LOADING_SECONDS, OperationRequest, Tab
from cdp_client.spelling import command, option
from cdp_client.tab.results import Download
from cdp_client.util.json_text import dump_json
from cdp_client.util.urls import redact_url

if TYPE_CHECKING:
    from cdp_client import Navigation, Page

ExpectUrl = Annotated[
    str | None, about("Fail unless the URL then holds this, or fits this glob.", metavar="TEXT")
]
ExpectTitle = Annotated[
    str | None, about("Fail unless the title then holds this, or fits this glob.", metavar="TEXT")
]


class NavigateRequest(OperationRequest, frozen=True, kw_only=True):
    wait_until: Annotated[
        Literal["commit", "domcontentloaded", "load", "networkidle"],
        about("The stage of loading to wait for."),
    ] = "load"
    dialog: DialogChoice = None
    tab: Tab = None


class OpenRequest(NavigateRequest, frozen=True, kw_only=True):
    url: Annotated[str, about("The page to load.", positional=True, metavar="URL-OR-FILE")]
    new_tab: Annotated[bool, about("Load it in a new tab, which becomes the current one.")] = False
    expect_url: ExpectUrl = None
    expect_title: ExpectTitle = None

    def __post_init__(self) -> None:
        if self.new_tab and self.tab is not None:
            raise InvalidInputError(
                f"{option('tab')} names an open tab and {option('new-tab')} asks for another.",
                hint="Give one of them.",
            )


class ReloadRequest(NavigateRequest, frozen=True, kw_only=True):
    resend: Annotated[bool, about("If the page is the answer to a form, send that again.")] = False


class CloseRequest(OperationRequest, frozen=True, kw_only=True):
    pass


class Navigated(Result):
    navigation: Navigation
    downloads: list[Download] = msgspec.field(default_factory=list)

    def __str__(self) -> str:
        dialogs = (f"{dialog}: {dialog.outcome}" for dialog in self.navigation.dialogs)
        return "\n".join([str(self.navigation), *dialogs, *map(str, self.downloads)])

    def to_json(self) -> str:
        shown = msgspec.structs.replace(self.navigation, url=redact_url(self.navigation.url))
        data = msgspec.to_builtins(shown)
        if self.downloads:
            data |= msgspec.to_builtins(Downloaded(self.downloads))
        return dump_json(data)


class Closed(Result):
    closed: Literal["browser", "connection", "nothing"]

    def __str__(self) -> str:
        return {
            "browser": "Closed the browser.",
            "connection": "Let go of the browser, which is still running.",
            "nothing": "Nothing was open.",
        }[self.closed]


@operation(OpenRequest, seconds=LOADING_SECONDS, reach="launches")
async def open_page(ctx: CallContext, request: OpenRequest) -> Navigated:
    """Load a URL or a file in the current tab, launching a browser if there is none."""
    from cdp_client.contexts.downloads import await_downloads
    from cdp_client.page import tab_of

    url = resolve_location(request.url, ctx.folder)
    state = ctx.state
    browser = await any_browser(ctx)
    if ctx.settings.cdp is None and (unmet := ctx.launch.unmet_defaults(state.launched)):
        ctx.note(
            f"This session's browser was started without your default for {', '.join(unmet)}. "
            f"For that, run {command('close')} first."
        )
    async with state.turn_to_act(ctx.timeout):
        if request.new_tab or not await browser.tabs(timeout=ctx.timeout):
            # A new tab stays in the current one's context, and so behind its proxy.
            is_open = state.page is not None and not state.page.is_closed
            context = state.page.context if state.page and is_open else browser.contexts[0]
            state.choose(await context.new_page(timeout=ctx.timeout))
        page = await current_page(ctx, request.tab)
        await follow_downloads(ctx, page)
        earlier = {download.id for download in page.downloads}
        navigation = await page.goto(
            url,
            wait_until=request.wait_until,
            expect_url=request.expect_url,
            expect_title=request.expect_title,
            timeout=ctx.timeout,
            dialog=request.dialog,
        )
    if navigation.kind != "download":
        return Navigated(navigation)
    await await_downloads(tab_of(page), ctx.timeout, earlier)
    return Navigated(navigation, [d for d in page.downloads if d.id not in earlier])


async def _travel(
    ctx: CallContext,
    request: NavigateRequest,
    way: Callable[[Page], Callable[..., Awaitable[Navigation]]],
) -> Navigated:
    go = way(await current_page(ctx, request.tab))
    timeout = ctx.timeout
    async with ctx.state.turn_to_act(timeout):
        return Navigated(
            await go(wait_until=request.wait_until, timeout=timeout, dialog=request.dialog)
        )


@operation(NavigateRequest, seconds=LOADING_SECONDS)
async def back(ctx: CallContext, request: NavigateRequest) -> Navigated:
    """Go back in the tab's history."""
    return await _travel(ctx, request, lambda page: page.go_back)


@operation(NavigateRequest, seconds=LOADING_SECONDS)
async def forward(ctx: CallContext, request: NavigateRequest) -> Navigated:
    """Go forward in the tab's history."""
    return await _travel(ctx, request, lambda page: page.go_forward)


@operation(ReloadRequest, seconds=LOADING_SECONDS)
async def reload(ctx: CallContext, request: ReloadRequest) -> Navigated:
    """Load the page again."""
    return await _travel(ctx, request, lambda page: partial(page.reload, resend=request.resend))


@operation(CloseRequest, reach="releases")
async def close(ctx: CallContext, request: CloseRequest) -> Closed:
    """End the session. Its browser is closed only if the session launched it."""
    browser = ctx.state.browser
    ctx.state.release()
    if browser is None:
        return Closed("nothing")
    return Closed("connection" if browser.pid is None else "browser")
