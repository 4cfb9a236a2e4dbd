"""Holds pages to the confinement: every request of a tab, its frames, popups and workers.

It intercepts on the browser's own session, which sees a popup's first request before anyone could
attach to it, and leaves each tab's Fetch domain to routes.
"""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import anyio
import msgspec

from cdp_client.browser import targets_of
from cdp_client.errors import CdpError, CdpTimeoutError, ProtocolError, UnsupportedError
from cdp_client.mcp.allow_list import AllowList, NotAllowedError
from cdp_client.mcp.ownership import Ownership
from cdp_client.mcp.sockets import SocketGuard
from cdp_client.ops.call_context import DOWNLOADS_FOLDER
from cdp_client.protocol import fetch, network
from cdp_client.tab.results import show_url
from cdp_client.util.text import shorten

if TYPE_CHECKING:
    from cdp_client import Browser

_TIMEOUT = 10
_MOST_KEPT = 20
_MOST_NAMED = 4
_MOST_ORIGINS = 1_000


class _Request(msgspec.Struct):
    url: str


class _Paused(msgspec.Struct, rename="camel"):
    request_id: str
    request: _Request
    frame_id: str = ""
    resource_type: str = ""


class Refusal(NamedTuple):
    error: CdpError
    is_of_tab: bool


class OriginFilter:
    def __init__(self, browser: Browser, allow_list: AllowList) -> None:
        self.is_on = False
        self._browser = browser
        self._allow_list = allow_list
        self._refusals: deque[Refusal] = deque(maxlen=_MOST_KEPT)
        # The first request to each origin, of those that were not for a document.
        self._blocked: dict[str, str] = {}
        self._blocked_count = 0
        targets = targets_of(browser)
        self._ownership = Ownership(targets, allow_list) if browser.pid is None else None
        browser.session.listen(fetch.RequestPaused, _Paused, self._judge)

    async def start(self) -> None:
        with anyio.move_on_after(_TIMEOUT):
            await self._intercept()
            if self._allow_list.origins:
                sockets = SocketGuard(
                    targets_of(self._browser), self._allow_list, self._note_blocked
                )
                await sockets.start(self._ownership)
            await self._confine_downloads()
            self.is_on = True
            return
        raise CdpTimeoutError(f"The browser did not answer in {_TIMEOUT} s.")

    async def _confine_downloads(self) -> None:
        """In a folder of their own, as it is the page that names them."""
        folder = self._allow_list.check_path(Path(DOWNLOADS_FOLDER))
        downloads = targets_of(self._browser).downloads
        if self._browser.pid is None:
            # The browser's setting would hold for the person's own downloads too.
            await downloads.collect_in(folder)
            return
        with suppress(UnsupportedError):
            await downloads.save_in(None, folder)

    async def _intercept(self) -> None:
        patterns = [fetch.RequestPattern(url_pattern="file:*")]
        if self._allow_list.origins:
            patterns.append(fetch.RequestPattern(resource_type="Document"))
            patterns.append(fetch.RequestPattern(url_pattern="http*"))
        try:
            await self._browser.session.start(fetch.Enable(patterns=patterns))
        except ProtocolError as error:
            # Without origins, the check of each tab before it is used still covers files.
            if self._allow_list.origins:
                raise UnsupportedError(
                    f"This host cannot hold pages to the allowed origins ({error.reason}).",
                    hint="The user can start the server without --allowed-origins.",
                ) from None

    def take_refusals(self) -> list[Refusal]:
        taken = list(self._refusals)
        self._refusals.clear()
        if self._blocked:
            named = [shorten(show_url(url), 90) for url in self._blocked.values()][:_MOST_NAMED]
            others = len(self._blocked) - len(named)
            error = NotAllowedError(
                f"{self._blocked_count:,} of the page's requests, outside --allowed-origins, so "
                f"it may not work fully: {', '.join(named)}"
                + (f", and {others} more origins" if others else "")
            )
            taken.insert(0, Refusal(error, False))
        self._blocked, self._blocked_count = {}, 0
        return taken

    def _note_blocked(self, url: str) -> None:
        self._blocked_count += 1
        if len(self._blocked) < _MOST_ORIGINS:
            self._blocked.setdefault("/".join(url.split("/")[:3]), url)

    def _judge(self, event: _Paused) -> None:
        try:
            if not self._allow_list.is_application_code(event.request.url, event.resource_type):
                self._allow_list.check_url(event.request.url)
        except CdpError as error:
            self._browser.session.connection.tasks.start_soon(self._refuse_if_ours, event, error)
        else:
            self._browser.session.post(fetch.ContinueRequest(request_id=event.request_id))

    async def _refuse_if_ours(self, event: _Paused, error: CdpError) -> None:
        session, is_document = self._browser.session, event.resource_type == "Document"
        ownership = self._ownership
        if ownership and not await ownership.is_ours(event.frame_id, is_document=is_document):
            session.post(fetch.ContinueRequest(request_id=event.request_id))
            return
        is_of_tab = is_document and event.frame_id in targets_of(self._browser).known
        if is_of_tab or not event.request.url.startswith("http"):
            self._refusals.append(Refusal(error, is_of_tab))
        else:
            self._note_blocked(event.request.url)
        # Unlike other failures, an abort leaves the document that was there.
        reason: network.ErrorReason = "Aborted" if is_document else "BlockedByClient"
        session.post(fetch.FailRequest(request_id=event.request_id, error_reason=reason))
