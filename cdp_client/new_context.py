"""Making a context with the options of `browser.new_context()`."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from cdp_client.context import BrowserContext, context_for, warn_of
from cdp_client.contexts import lifecycle
from cdp_client.contexts.targets import Targets
from cdp_client.emulation.settings import Emulation, check_emulation
from cdp_client.tab.deadline import start_deadline

if TYPE_CHECKING:
    from cdp_client.contexts.storage import StateLike
    from cdp_client.network.patterns import UrlFilter
    from cdp_client.util.proxy import ProxyLike


class ContextOptions(NamedTuple):
    base_url: str | None
    storage_state: StateLike | None
    proxy: ProxyLike | None
    downloads_path: str | os.PathLike[str] | None
    extra_http_headers: Mapping[str, str] | None
    http_credentials: Mapping[str, str] | None
    har: tuple[str | os.PathLike[str], UrlFilter, str | None] | None
    ignore_https_errors: bool
    permissions: Iterable[str] | None
    emulation: Emulation


class NewContext:
    """What `browser.new_context()` returns: await it, or enter it with `async with`."""

    def __init__(self, targets: Targets, options: ContextOptions, timeout: float | None) -> None:
        self._targets, self._options, self._timeout = targets, options, timeout

    def __await__(self) -> Generator[Any, None, BrowserContext]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> BrowserContext:
        from cdp_client.contexts.storage import read_state
        from cdp_client.util.proxy import parse_proxy
        from cdp_client.util.urls import checked_base_url

        targets, options = self._targets, self._options
        check_emulation(options.emulation)
        base_url = None if options.base_url is None else checked_base_url(options.base_url)
        proxy = None if options.proxy is None else parse_proxy(options.proxy)
        state = None if options.storage_state is None else read_state(options.storage_state)
        context_state = None
        try:
            with start_deadline("Making a context", self._timeout, targets.connection.timeout):
                context_state = await lifecycle.create(targets, proxy)
                context_state.group.base_url = base_url
                self._context = context = context_for(targets, context_state)
                await lifecycle.keep_downloads(targets, context_state, options.downloads_path)
                await lifecycle.log_in_to_proxy(targets, context_state, proxy)
                if options.ignore_https_errors:
                    from cdp_client.contexts import certificates

                    await certificates.ignore_https_errors(targets, context_state)
                if options.emulation.get("timezone_id"):
                    await context.new_page()  # Only a tab can tell whether the browser knows it.
                if options.emulation:
                    await lifecycle.emulate(targets, context_state, options.emulation)
                for page in context.pages:
                    await page.close()
                if options.permissions is not None:
                    await context.grant_permissions(options.permissions)
                if state is not None:
                    warn_of((await context._load(state, self._timeout)).left_out)
                # Last, as loading a state opens origins that the credentials are not meant for.
                if options.extra_http_headers is not None:
                    await context.set_extra_http_headers(options.extra_http_headers)
                if options.http_credentials is not None:
                    await context.set_http_credentials(options.http_credentials)
                if options.har is not None:
                    from cdp_client.contexts.har import record

                    await record(targets, context_state, context_state.group, *options.har)
        except BaseException:
            if context_state is not None:
                await lifecycle.dispose(targets, context_state)
            raise
        return context

    async def __aexit__(self, *_: object) -> None:
        await self._context.close()
