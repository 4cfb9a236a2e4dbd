"""Holds pages to the confinement: redirects, links, scripts, popups and frames.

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

from cdp_client.errors import CdpError, CdpTimeoutError, ProtocolError, UnsupportedError
from cdp_client.mcp.confinement import Confinement
from cdp_client.ops.workspace import DOWNLOADS_FOLDER
from cdp_client.protocol import fetch

if TYPE_CHECKING:
    from cdp_client import Browser

_PATIENCE = 10
_MOST_KEPT = 20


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


class Guard:
    def __init__(self, browser: Browser, confinement: Confinement) -> None:
        self.is_on = False
        self._browser = browser
        self._confinement = confinement
        self._refusals: deque[Refusal] = deque(maxlen=_MOST_KEPT)
        browser.session.listen(fetch.RequestPaused, _Paused, self._judge)

    async def start(self) -> None:
        with anyio.move_on_after(_PATIENCE):
            await self._intercept()
            await self._confine_downloads()
            self.is_on = True
            return
        raise CdpTimeoutError(f"The browser did not answer in {_PATIENCE} s.")

    async def _confine_downloads(self) -> None:
        """In a folder of their own, as it is the page that names them."""
        folder = self._confinement.check_path(Path(DOWNLOADS_FOLDER))
        downloads = self._browser._targets.downloads
        if self._browser.pid is None:
            # The browser's setting would hold for the person's own downloads too.
            await downloads.collect_in(folder)
            return
        with suppress(UnsupportedError):
            await downloads.save_in(None, folder)

    async def _intercept(self) -> None:
        patterns = [fetch.RequestPattern(url_pattern="file:*")]
        if self._confinement.origins:
            patterns.append(fetch.RequestPattern(resource_type="Document"))
        try:
            await self._browser.session.start(fetch.Enable(patterns=patterns))
        except ProtocolError as error:
            # Without origins, the check of each tab before it is used still covers files.
            if self._confinement.origins:
                raise UnsupportedError(
                    f"This host cannot hold pages to the allowed origins ({error.reason}).",
                    hint="The user can start the server without --allowed-origins.",
                ) from None

    def take_refusals(self) -> list[Refusal]:
        taken = list(self._refusals)
        self._refusals.clear()
        return taken

    def _judge(self, event: _Paused) -> None:
        session = self._browser.session
        try:
            is_code = self._confinement.is_application_code(event.request.url, event.resource_type)
            if not (is_code or self._is_the_persons(event.frame_id)):
                self._confinement.check_url(event.request.url)
        except CdpError as error:
            is_of_tab = event.frame_id in self._browser._targets.known
            self._refusals.append(Refusal(error, is_of_tab and event.resource_type == "Document"))
            # Unlike other failures, this one leaves the page that was there.
            session.post(fetch.FailRequest(request_id=event.request_id, error_reason="Aborted"))
        else:
            session.post(fetch.ContinueRequest(request_id=event.request_id))

    def _is_the_persons(self, frame_id: str) -> bool:
        """Whether it is a tab of an attached browser that we neither use nor caused."""
        targets = self._browser._targets
        if self._browser.pid is not None or frame_id not in targets.known:
            return False
        line: set[str] = set()
        while frame_id and frame_id not in line:
            line.add(frame_id)
            frame_id = info.opener_id if (info := targets.known.get(frame_id)) else ""
        return line.isdisjoint({*targets.attached, *targets._attaching})
