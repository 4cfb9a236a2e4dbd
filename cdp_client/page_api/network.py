"""A page's console and requests. Each log begins at its first use, and lasts as long as the tab."""

from __future__ import annotations

from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import TYPE_CHECKING, cast

from cdp_client.contexts.popups import hold_popups
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.group import TabGroup, own_scope

if TYPE_CHECKING:
    from cdp_client.network.log_buffer import ConsoleMessage, Entries, PageError
    from cdp_client.network.messages import Request, Response
    from cdp_client.network.patterns import UrlPattern
    from cdp_client.network.request_details import ResponseInfo, Wanted
    from cdp_client.network.routing import Handler
    from cdp_client.page import Page


async def read_console(
    page: Page, *, thrown: bool | None = None, clear: bool, timeout: float | None
) -> Entries[ConsoleMessage]:
    """What was thrown, what was logged or, by default, both."""
    from cdp_client.network.console import ConsoleLog

    with start_deadline("Reading the console", timeout, page._tab.timeout, span="read"):
        log = page._tab.part(ConsoleLog)
        await log.catch_up()
    entries = log.entries().where(lambda it: thrown in (None, it.type == "pageerror"))
    if clear:
        log.clear(messages=thrown is not True, errors=thrown is not False)
    return entries


async def console_messages(
    page: Page, *, clear: bool = False, timeout: float | None = None
) -> Entries[ConsoleMessage]:
    """The latest messages, beginning with those of the page that is open at the first call."""
    return await read_console(page, thrown=False, clear=clear, timeout=timeout)


async def page_errors(
    page: Page, *, clear: bool = False, timeout: float | None = None
) -> Entries[PageError]:
    """The latest uncaught exceptions and rejections."""
    errors = await read_console(page, thrown=True, clear=clear, timeout=timeout)
    errors.noun = "errors"
    return cast("Entries[PageError]", errors)


async def requests(
    page: Page, *, clear: bool = False, timeout: float | None = None
) -> Entries[Request]:
    """The latest requests. The first call begins the log, so make it before the page loads."""
    from cdp_client.network.request_log import RequestLog

    with start_deadline("Starting the request log", timeout, page._tab.timeout):
        log = page._tab.part(RequestLog)
        await log.started()
    entries = log.entries()
    if clear:
        log.clear()
    return entries


def expect_response(
    page: Page, url_or_predicate: Wanted, *, timeout: float | None = None
) -> AbstractAsyncContextManager[ResponseInfo]:
    """Wait for a response that an `async with` block causes; then `await info.value`."""
    from cdp_client.network.request_details import expecting_response

    return expecting_response(page._tab, url_or_predicate, timeout)


async def wait_for_response(
    page: Page, url_or_predicate: Wanted, *, timeout: float | None = None
) -> Response:
    """The next such response or, if the log was on, one since the latest action began."""
    from cdp_client.network.request_details import expecting_response

    async with expecting_response(page._tab, url_or_predicate, timeout, since_action=True) as info:
        return await info.value


@asynccontextmanager
async def changing_requests(
    page: Page, doing: str, timeout: float | None
) -> AsyncIterator[TabGroup]:
    """The scope of the tab and its popups, to be changed under a deadline."""
    with start_deadline(doing, timeout, page._tab.timeout):
        yield own_scope(page._tab)
        await hold_popups(page._targets)


async def route(
    page: Page,
    url: UrlPattern,
    handler: Handler,
    *,
    times: int | None = None,
    timeout: float | None = None,
) -> None:
    """Hand matching requests, also those of popups, to `handler(route)`, the newest route first.

    If it raises, is too slow or gives no answer, the request is aborted and the cause is logged.
    """
    from cdp_client.network.routing import Routes

    async with changing_requests(page, "Adding the route", timeout) as group:
        await group.part(Routes).add(url, handler, times)


async def unroute(
    page: Page, url: UrlPattern | None = None, handler: Handler | None = None
) -> None:
    """Remove the routes with this pattern and handler; with neither, all of them."""
    from cdp_client.network.routing import Routes

    own_scope(page._tab).part(Routes).remove(url, handler)


async def set_extra_http_headers(
    page: Page,
    headers: Mapping[str, str],
    *,
    origin: str | None = None,
    timeout: float | None = None,
) -> None:
    """Send these to every site, or only to `origin`, in place of those set before."""
    from cdp_client.network.credentials import ExtraHeaders

    async with changing_requests(page, "Setting the headers", timeout) as group:
        await group.part(ExtraHeaders).set_headers(headers, origin)


async def set_http_credentials(
    page: Page,
    username: str | Mapping[str, str] | None,
    password: str | None = None,
    *,
    origin: str | None = None,
    proxy: bool = False,
    timeout: float | None = None,
) -> None:
    """Answer one origin's challenges, or the proxy's. None stops; Playwright's dict also works.

    The origin is by default the page's or, in a blank tab, that of the next URL opened.
    """
    from cdp_client.network.credentials import ExtraHeaders

    source = "Proxy" if proxy else "Server"
    async with changing_requests(page, "Setting the credentials", timeout) as group:
        await group.part(ExtraHeaders).set_credentials(username, password, origin, source)
