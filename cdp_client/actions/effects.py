"""What an action set off: a navigation, a new tab, a download or a dialog."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

import anyio

from cdp_client.errors import CdpError
from cdp_client.protocol import Empty, runtime, target
from cdp_client.tab.activity import Journal
from cdp_client.tab.deadline import Progress
from cdp_client.tab.frames import Frame
from cdp_client.tab.results import ActionResult, Navigation, show_url
from cdp_client.tab.tab import Tab
from cdp_client.wire.call import Call
from cdp_client.wire.session import Session

# How long something that was announced may take to appear.
_ANNOUNCED_SECONDS = 2.0
_DOWNLOAD_LAG_SECONDS = 0.5
# A longer download is reported as still in progress.
_DOWNLOAD_SECONDS = 5.0
# Kept back from the deadline, so that an action that was done is reported as done.
_RESERVE_SECONDS = 0.15


def spare_time(progress: Progress, most: float | None = None) -> anyio.CancelScope:
    left = max(0.0, progress.remaining - _RESERVE_SECONDS)
    return anyio.move_on_after(left if most is None else min(left, most))


def start_flush(session: Session) -> Call[Empty]:
    """Input is acknowledged by another route than events come by; this reply comes after them."""
    return session.start_as(runtime.Evaluate(expression="0"), Empty)


async def await_consequences(tab: Tab, frame: Frame, journal: Journal, progress: Progress) -> None:
    """Wait for what the page has already begun in answer to an action in this frame."""
    main = tab.frames.main

    async def briefly(condition: Callable[[], object]) -> None:
        if not condition():
            with spare_time(progress, _ANNOUNCED_SECONDS):
                await tab.until(condition)

    flushed = journal.flush or start_flush(frame.session)
    flushed.on_done = tab.notify
    await briefly(lambda: flushed.done or journal.began)
    flushed.abandon()

    def is_loading(moving: Frame) -> bool:
        if moving.id not in journal.began or tab.frames.by_id.get(moving.id) is not moving:
            return False
        if journal.commits.get(moving.id) == "document":
            return moving.navigating or "DOMContentLoaded" not in moving.document.reached
        refused = any(d.type == "beforeunload" and d.outcome != "accepted" for d in journal.dialogs)
        return moving.navigating and not refused

    if is_loading(main):
        with spare_time(progress):
            await tab.until(lambda: not is_loading(main))
    await briefly(lambda: not is_loading(frame))
    if journal.expects_download:
        await briefly(lambda: journal.downloads)
    elif {main.id, frame.id} & journal.began and not journal.commits:
        # A navigation that turns into a download ends a moment before the download is announced.
        with spare_time(progress, _DOWNLOAD_LAG_SECONDS):
            await tab.until(lambda: journal.downloads)
    if journal.windows_requested:
        await briefly(lambda: journal.new_tab_ids or journal.downloads or journal.commits)
    if journal.new_tab_ids:
        known = tab.known_tabs
        await briefly(lambda: all(i not in known or known[i].url for i in journal.new_tab_ids))


async def report(tab: Tab, journal: Journal, result: ActionResult, progress: Progress) -> None:
    main = tab.frames.main
    result.dialogs, result.downloads = journal.dialogs, journal.downloads
    if journal.downloads:
        with spare_time(progress, _DOWNLOAD_SECONDS), suppress(CdpError):
            # The browser's own word of a download follows the tab's, and precedes this reply.
            await tab.session.connection.root.start_as(target.GetTargetInfo(), Empty).arrival()
            await tab.until(lambda: all(d.state != "in_progress" for d in journal.downloads))
    known = tab.known_tabs
    result.new_tabs = [known[i].as_tab() for i in journal.new_tab_ids if i in known]
    if tab.session.ended is not None:
        result.notes.append("The tab has closed.")
        return
    if kind := journal.commits.get(main.id):
        result.navigation = Navigation(main.url, None, kind)
        if main.document.is_error_page:
            result.notes.append(f"{show_url(main.url)} could not be loaded.")
        if kind == "document" and not main.navigating:
            with spare_time(progress, _ANNOUNCED_SECONDS), suppress(CdpError):
                result.navigation.status = await main.document.world.call(int, "status") or None
    if main.id in journal.began and main.navigating and not journal.dialogs:
        result.notes.append("A navigation has begun, and its server has not answered yet.")
