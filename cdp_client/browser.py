"""Attaching to a browser or launching one, and choosing its tabs."""

from __future__ import annotations

import os
import sys
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Literal, Unpack

from cdp_client.config.arguments import with_defaults
from cdp_client.context import BrowserContext, context_for, context_of, warn_of
from cdp_client.contexts import lifecycle
from cdp_client.contexts.choose_tab import choose_tab
from cdp_client.contexts.targets import Targets, read_version
from cdp_client.emulation.settings import check_emulation
from cdp_client.model.refs import RefCounter
from cdp_client.new_context import ContextOptions, NewContext
from cdp_client.page import Page, page_of
from cdp_client.tab.deadline import checked_seconds, start_deadline
from cdp_client.tab.results import TabInfo
from cdp_client.util.flag import Flag
from cdp_client.util.test_ids import checked_attribute
from cdp_client.wire.connect import connect_socket
from cdp_client.wire.connection import open_connection
from cdp_client.wire.endpoint import EndpointLike
from cdp_client.wire.session import Session

if TYPE_CHECKING:
    from cdp_client.contexts.storage import StateLike
    from cdp_client.emulation.settings import Emulation
    from cdp_client.explore.report import Exploration
    from cdp_client.launcher.launch import BrowserProcess
    from cdp_client.network.patterns import UrlFilter
    from cdp_client.util.proxy import ProxyLike

# A tab that is already open answers at once, unless it is blocked.
_ATTACH_TIMEOUT = 3.0


class Browser:
    """A connected browser. Get one from `connect` or `launch`.

    Attributes:
        version: The browser's name and version.
        address: Where it is connected to.
        pid: Its process id if `launch` started it, or else None.
    """

    def __init__(self, targets: Targets, version: str, address: str, page_id: str | None) -> None:
        self.version = version
        self.address = address
        #: The browser's process id, if we launched it.
        self.pid: int | None = None
        self._targets = targets
        self._page_id = page_id

    @property
    def session(self) -> Session:
        """The browser's own protocol session, for raw commands that concern no one tab."""
        return self._targets.connection.root

    @property
    def ref_counter(self) -> RefCounter:
        """Numbers the refs of all tabs. Carry it over to keep refs distinct across connections."""
        return self._targets.counter

    @property
    def is_connected(self) -> Flag:
        """Whether the connection is still open. `is_connected()` works too."""
        return Flag(self.session.ended is None)

    async def tabs(self, *, timeout: float | None = None) -> list[TabInfo]:
        """List the open tabs, without attaching to any."""
        with start_deadline("Listing tabs", timeout, self._timeout, span="pages"):
            return [info.as_tab() for info in await self._targets.tabs()]

    async def page(self, match: str | None = None, *, timeout: float | None = None) -> Page:
        """Attach to a tab that is already open, and wait until it answers.

        Args:
            match: The tab's id, or a part of its URL or title. By default, the tab in front.
            timeout: Seconds for the whole call.

        Raises:
            TabNotFoundError: No tab matches, or several do.
            TabBlockedError: The tab does not answer, as when it already shows a dialog.
        """
        with start_deadline(
            "Attaching to the tab", timeout, self._timeout, span="page"
        ) as deadline:
            infos = await self._targets.tabs()
            wanted = match or self._page_id
            has_choice = wanted is None and len(infos) > 1
            in_front = await self._targets.in_front(infos) if has_choice else ()
            chosen = choose_tab([info.as_tab() for info in infos], wanted, in_front)
            max_wait = deadline.remaining * 0.9
            if self.pid is None and timeout is None:
                max_wait = min(max_wait, _ATTACH_TIMEOUT)
            tab = await self._targets.attach(chosen.id, max_wait)
            return page_of(tab, self._targets, context_of)

    async def new_page(self, url: str | None = None, *, timeout: float | None = None) -> Page:
        """Open a tab without taking the user's focus. With a `url`, wait until that has loaded.

        Raises:
            UnsupportedError: This host cannot open tabs; use `page()`.
            NavigationError: The server could not be reached. The tab is closed again.
        """
        return await self.contexts[0].new_page(url, timeout=timeout)

    @property
    def contexts(self) -> list[BrowserContext]:
        """The browser's own context, then those that `new_context` has open."""
        return [context_for(self._targets, kept) for kept in self._targets.profiles.values()]

    def new_context(
        self,
        *,
        base_url: str | None = None,
        ignore_https_errors: bool = False,
        storage_state: StateLike | None = None,
        proxy: ProxyLike | None = None,
        downloads_path: str | os.PathLike[str] | None = None,
        extra_http_headers: Mapping[str, str] | None = None,
        http_credentials: Mapping[str, str] | None = None,
        record_har_path: str | os.PathLike[str] | None = None,
        record_har_url_filter: UrlFilter = None,
        record_har_content: Literal["embed", "omit"] | None = None,
        permissions: Iterable[str] | None = None,
        timeout: float | None = None,
        **emulation: Unpack[Emulation],
    ) -> NewContext:
        """Make a set of tabs with cookies and storage of their own.

        Use it with `async with`, or await it. It is disposed of when the block ends, on `close()`,
        or when the connection ends.

        Args:
            base_url: What relative URLs are joined to, in `goto`, `to_have_url` and URL patterns.
            ignore_https_errors: Accept any certificate, even if the browser as a whole does not.
            storage_state: A saved login to start with: a file or dict from `storage_state()`.
            proxy: The proxy that its requests go through.
            downloads_path: The folder for its downloads.
            extra_http_headers: Headers to send to every site.
            http_credentials: A dict of `username`, `password` and `origin`.
            record_har_path: A HAR file to write its requests to when it closes, secrets masked.
            record_har_url_filter: A glob or regular expression for the URLs to record.
            record_har_content: `"omit"` leaves the bodies of responses out of the HAR.
            permissions: Those to grant to every site, as `grant_permissions` does.
            timeout: Seconds for making it.
            **emulation: The settings of `Page.emulate`, for all its tabs.

        Raises:
            UnsupportedError: This host cannot make contexts.
        """
        if self._targets.device is not None:
            emulation.setdefault("device", self._targets.device)
        har = None
        if record_har_path is not None:
            har = record_har_path, record_har_url_filter, record_har_content
        options = ContextOptions(
            base_url,
            storage_state,
            proxy,
            downloads_path,
            extra_http_headers,
            http_credentials,
            har,
            ignore_https_errors,
            permissions,
            emulation,
        )
        return NewContext(self._targets, options, timeout)

    async def explore(
        self,
        url: str,
        path: str | os.PathLike[str] | None = None,
        *,
        storage_state: StateLike | None = None,
        depth: int = 3,
        max_pages: int = 100,
        max_time: float = 300,
        timeout: float | None = None,
        on_progress: Callable[[str], object] | None = None,
    ) -> Exploration:
        """Find an app's controls and the clicks that lead to each, and make a manifest of them.

        It works in a context of its own, submits no form, and lets out only GET and HEAD requests.

        Args:
            url: Where to start. It stays on that site.
            path: The manifest to write or add to. It is written even if the call is cancelled.
            storage_state: A saved login: a file or dict from `storage_state()`.
            depth: The most clicks before a control shows.
            max_pages: The most pages to visit.
            max_time: Seconds after which it stops with what it has.
            timeout: Seconds for each step.
            on_progress: Called with a line of text as it goes.

        Raises:
            ManifestError: The file exists and is not a manifest. Nothing was done.
            NavigationError: The start page did not load, or led to another site.
            UnsupportedError: This host cannot make contexts.
        """
        from cdp_client.explore.run import Explorer

        explorer = Explorer(
            url,
            path,
            depth=depth,
            max_pages=max_pages,
            max_time=max_time,
            timeout=timeout,
            on_progress=on_progress,
        )
        async with self.new_context(storage_state=storage_state, timeout=timeout) as context:
            return await explorer.run(self._targets, context._context_state)

    @property
    def _timeout(self) -> float:
        return self._targets.connection.timeout

    def __repr__(self) -> str:
        return f"<Browser {self.version} at {self.address}>"


def targets_of(owner: Browser | Page) -> Targets:
    """The tabs behind a browser or one of its pages, for the front ends of this package."""
    return owner._targets


class _Connector:
    """The settings that `connect` and `launch` share, checked before either does anything."""

    def __init__(self, device: str | None, timeout: float, test_id_attribute: str) -> None:
        checked_seconds(timeout)
        check_emulation({"device": device})
        checked_attribute(test_id_attribute)
        self._device, self._timeout, self._test_id_attribute = device, timeout, test_id_attribute

    @asynccontextmanager
    async def connect(
        self,
        endpoint: EndpointLike,
        headers: Mapping[str, str] | None = None,
        ignore_https_errors: bool = False,
    ) -> AsyncIterator[Browser]:
        device, timeout = self._device, self._timeout
        async with (
            connect_socket(endpoint, headers=headers, timeout=timeout) as link,
            open_connection(link.transport, timeout, is_to_tab=bool(link.page_id)) as connection,
        ):
            connection.own_test_id_attribute = self._test_id_attribute
            version = await read_version(connection, link.address)
            targets = Targets(connection, RefCounter())
            # So that a request can name its frame, even in a popup that nobody has asked for.
            targets.apply_to_tabs(lambda tab: page_of(tab, targets, context_of))
            if ignore_https_errors:
                from cdp_client.contexts import certificates

                with start_deadline("Setting the browser up", None, timeout):
                    await certificates.ignore_https_errors(targets, targets.profiles[None])
            if device is not None:
                targets.device = device
                with start_deadline("Setting the browser up", None, timeout):
                    await lifecycle.emulate(targets, targets.profiles[None], {"device": device})
            with targets.leaving:
                async with AsyncExitStack() as finishing:
                    try:
                        yield Browser(targets, version, link.address, link.page_id)
                    finally:
                        for context_state in targets.profiles.values():
                            finishing.push_async_callback(context_state.finish)


@with_defaults
@asynccontextmanager
async def connect(
    endpoint: EndpointLike,
    *,
    headers: Mapping[str, str] | None = None,
    ignore_https_errors: bool = False,
    device: str | None = None,
    timeout: float = 30.0,
    test_id_attribute: str = "data-testid",
    config: str | os.PathLike[str] | Literal[False] | None = None,
) -> AsyncIterator[Browser]:
    """Attach to a running browser for an `async with` block, and leave it as it was on exit.

    Args:
        endpoint: A port, `"host:port"`, an http(s) or ws(s) URL, a profile folder, or `"auto"`
            for the one browser or app of yours that has debugging on.
        headers: Headers for the connection, such as a hosted browser's token.
        ignore_https_errors: Accept any certificate in the tabs that you use, until you leave.
        device: One to emulate in the tabs that you use and in new contexts, as `"Pixel 7"`.
        timeout: Seconds for connecting, and the default for every later call.
        test_id_attribute: The attribute that `get_by_test_id`, `testid=` and new chains go by.
        config: A TOML file of defaults to trust, for the arguments that you leave out. By
            default one is looked for. With False, neither files nor variables give defaults.

    Raises:
        NothingListeningError: Nothing accepts connections there.
        NotCdpEndpointError: What answers is not a browser's debugging port.
        AccessDeniedError: The endpoint refused us.
        BrowserTooOldError: Its Chromium is too old.
    """
    connector = _Connector(device, timeout, test_id_attribute)
    async with connector.connect(endpoint, headers, ignore_https_errors) as browser:
        yield browser


@with_defaults
@asynccontextmanager
async def launch(
    *,
    executable: str | os.PathLike[str] | None = None,
    channel: str | None = None,
    headless: bool = True,
    args: Iterable[str] = (),
    profile: str | os.PathLike[str] | None = None,
    user_data_dir: str | os.PathLike[str] | None = None,
    storage_state: StateLike | None = None,
    ignore_https_errors: bool = False,
    extensions: Iterable[str | os.PathLike[str]] = (),
    proxy: ProxyLike | None = None,
    downloads_path: str | os.PathLike[str] | None = None,
    device: str | None = None,
    timeout: float = 30.0,
    test_id_attribute: str = "data-testid",
    config: str | os.PathLike[str] | Literal[False] | None = None,
) -> AsyncIterator[Browser]:
    """Start Chrome, Chromium, Edge or Brave for an `async with` block, and end it on exit.

    Args:
        executable: The browser's path. By default an installed one is looked for.
        channel: The brand to look for, such as `"chrome"`, `"msedge"` or `"brave"`.
        headless: Whether it runs without a window.
        args: More command-line flags for it.
        profile: The name or folder of a private profile that keeps logins. By default a
            temporary one is used.
        user_data_dir: A profile folder to hand to the browser as it is.
        storage_state: A saved login to start with: a file or dict from `storage_state()`.
        ignore_https_errors: Accept any certificate, in every context.
        extensions: The folders of unpacked extensions to load.
        proxy: The proxy that its requests go through.
        downloads_path: The folder for downloads. By default a temporary one, removed on exit.
        device: One to emulate in every context, such as `"Pixel 7"`.
        timeout: Seconds for starting, and the default for every later call.
        test_id_attribute: The attribute that `get_by_test_id`, `testid=` and new chains go by.
        config: A TOML file of defaults to trust, for the arguments that you leave out. By
            default one is looked for. With False, neither files nor variables give defaults.

    Raises:
        BrowserNotFoundError: No browser is installed where we looked.
        LaunchError: It did not start, its profile is in use, or it refused an extension.
    """
    from cdp_client.launcher.extensions import LISTING, load_extensions, require_listed
    from cdp_client.launcher.plan import LaunchPlan

    plan = LaunchPlan(
        executable=executable,
        channel=channel,
        headless=headless,
        args=args,
        profile=profile,
        user_data_dir=user_data_dir,
        ignore_https_errors=ignore_https_errors,
        extensions=extensions,
        proxy=proxy,
    )
    connector = _Connector(device, timeout, test_id_attribute)
    login = None
    if storage_state is not None:
        from cdp_client.contexts.storage import read_state

        login = read_state(storage_state)

    async def set_up(browser: Browser, process: BrowserProcess, by_flag: bool) -> bool:
        browser.pid = process.pid
        targets = browser._targets
        # It runs here, whatever a `--user-agent` among its flags says.
        targets.connection.is_mac = sys.platform == "darwin"
        targets.opens_windows = headless
        with start_deadline("Setting the browser up", None, timeout):
            await lifecycle.keep_downloads(targets, targets.profiles[None], downloads_path)
            await lifecycle.log_in_to_proxy(targets, targets.profiles[None], plan.proxy)
            if not by_flag:
                return await load_extensions(browser.session, plan.extensions)
        page = await browser.new_page(LISTING)
        require_listed(plan.extensions, await page.evaluate("document.body.innerText"))
        await page.close()
        return True

    async with plan.start(lambda it: connector.connect(it.ws_url), set_up, timeout) as browser:
        if login is not None:
            warn_of((await browser.contexts[0]._load(login, None)).left_out)
        yield browser
