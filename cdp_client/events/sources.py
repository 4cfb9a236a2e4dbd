"""Where each event of a page comes from. A source turns on only what its listener needs."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import anyio

from cdp_client.contexts.downloads import DownloadedFile
from cdp_client.contexts.new_tabs import first_page_of, watch_new_tabs
from cdp_client.errors import CdpError
from cdp_client.events.listeners import Listener
from cdp_client.network.console import ConsoleLog
from cdp_client.network.log_buffer import ConsoleMessage, PageError
from cdp_client.network.messages import Request
from cdp_client.network.request_log import RequestLog
from cdp_client.protocol import Empty, Event, inspector, page
from cdp_client.tab.dialogs import leave_open
from cdp_client.tab.events import Hook
from cdp_client.tab.frames import Frame
from cdp_client.tab.results import Dialog, Download
from cdp_client.tab.tab import Tab

if TYPE_CHECKING:
    from cdp_client.page import Page

# For an answer from another task, once the handlers of a dialog have returned.
_LATE_ANSWER_SECONDS = 0.5
# The browser asks for it on its own, at a time of its choice.
_ICON = "/favicon.ico"


class Feed:
    """One tab's events on their way to one listener."""

    def __init__(self, public: Page, listener: Listener, *, is_new: bool) -> None:
        self.page, self.tab, self.targets = public, public._tab, public._targets
        self.listener, self.emit = listener, listener.emit
        # The tab came after the listener, so all that it has had is news.
        self.is_new = is_new
        self.undo = ExitStack()

    def start(self, event: str) -> Callable[[], None]:
        """Returns the undo."""
        if self.tab.session.ended is None:
            SOURCES[event](self)
            self.hear(self.tab.events.close, self.undo.close)
        return self.undo.close

    def hear(self, hook: Hook[...], listener: Callable[..., object]) -> None:
        self.undo.callback(hook.listen(listener))

    def prepare(
        self, set_up: Callable[[], Awaitable[object]], *, even_if_new: bool = False
    ) -> None:
        """A tab that cannot be set up says so at its next call."""

        async def quietly() -> None:
            with suppress(CdpError):
                await set_up()

        if even_if_new or not self.is_new:
            self.listener.handlers.prepare(quietly)


def _of_the_page(kind: type[Event], feed: Feed) -> None:
    feed.undo.callback(feed.tab.session.listen(kind, Empty, lambda _: feed.emit(feed.page)))


def _close(feed: Feed) -> None:
    feed.hear(feed.tab.events.close, lambda: feed.emit(feed.page))


def _of_frames(hook: str, feed: Feed) -> None:
    feed.hear(getattr(feed.tab.frames, hook), lambda it: feed.emit(feed.page._frame_of(it)))


def _console(feed: Feed, *, thrown: bool) -> None:
    def on_logged(entry: ConsoleMessage, is_earlier: bool) -> None:
        is_news = (feed.is_new or not is_earlier) and not entry.url.endswith(_ICON)
        if is_news and isinstance(entry, PageError) == thrown:
            feed.emit(replace(entry, page=feed.page))

    log = feed.undo.enter_context(feed.tab.borrow(ConsoleLog))
    if not thrown:
        log.keeping_values.add(feed)
        feed.undo.callback(log.keeping_values.discard, feed)
    feed.hear(log.logged, on_logged)
    feed.prepare(log.catch_up)


class _KeptLog:
    """Keeps the request log on until the page is left, for the bodies of what was given out."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._held = ExitStack()

    def keep(self) -> None:
        tab, main = self._tab, self._tab.frames.main
        shown, pages_left = main.document, 2 if main.navigating else 1

        def on_navigated(frame: Frame) -> None:
            nonlocal shown, pages_left
            pages_left -= main.document is not shown
            shown = main.document
            if not pages_left:
                self._held.close()

        with self._held:
            self._held = ExitStack()
            self._held.enter_context(tab.borrow(RequestLog))
            self._held.callback(tab.frames.navigated.listen(on_navigated))


def _request_log(feed: Feed) -> RequestLog:
    tab = feed.tab
    log = feed.undo.enter_context(tab.borrow(RequestLog))

    def keep_if_used() -> None:
        if feed.listener.has_fired and tab.session.ended is None:
            tab.part(_KeptLog).keep()

    feed.undo.callback(keep_if_used)
    feed.prepare(log.started)
    return log


def _of_requests(hook: str, feed: Feed, *, failed: bool | None = None) -> None:
    log = _request_log(feed)

    def on_step(payload: Any) -> None:
        request = payload if isinstance(payload, Request) else payload.request
        is_icon = request.resource_type == "other" and request.url.endswith(_ICON)
        if is_icon and not feed.listener.hears_icon:
            return
        if failed in (None, request.failure is not None) and not log.is_for_page(request):
            feed.emit(payload)

    feed.hear(getattr(log, hook), on_step)


def _websocket(feed: Feed) -> None:
    from cdp_client.events.web_socket import WebSocket

    sockets = _request_log(feed).sockets
    feed.hear(sockets.opened, lambda request: feed.emit(WebSocket(feed.page, sockets, request)))


def _filechooser(feed: Feed) -> None:
    from cdp_client.events.file_chooser import catch_choosers

    feed.undo.callback(catch_choosers(feed.page, feed.listener.emit_later))


def _dialog(feed: Feed) -> None:
    tab = feed.tab
    listeners = tab.part(_dialog_listeners)

    def on_dialog(dialog: Dialog) -> None:
        vars(dialog)["_page"] = feed.page
        feed.emit(dialog)
        if dialog.outcome == "open" and listeners[0] is feed.listener:
            tab.session.connection.tasks.start_soon(
                _leave_if_unanswered, tab, dialog, list(listeners)
            )

    listeners.append(feed.listener)
    feed.undo.callback(listeners.remove, feed.listener)
    feed.hear(tab.events.dialog, on_dialog)


def _dialog_listeners(tab: Tab) -> list[Listener]:
    return []


async def _leave_if_unanswered(tab: Tab, dialog: Dialog, listeners: list[Listener]) -> None:
    """So that the action that opened it ends, and later calls say what blocks them."""
    handlers = tab.session.connection.handlers
    with anyio.move_on_after(tab.timeout):
        await handlers.caught_up()
        await handlers.changed.until(lambda: all(listener.is_idle for listener in listeners))
        await anyio.sleep(_LATE_ANSWER_SECONDS)
    leave_open(tab, dialog)


def _download(feed: Feed) -> None:
    tab, given = feed.tab, feed.listener.given
    earlier = {download.id for download in tab.downloads}

    def on_download(download: Download) -> None:
        if download.id not in earlier and download.id not in given:
            given.add(download.id)
            feed.emit(DownloadedFile(download, tab, feed.targets, feed.page))

    feed.hear(tab.events.download, on_download)
    feed.prepare(feed.targets.downloads.watch, even_if_new=True)


def _popup(feed: Feed) -> None:
    def on_opened(new_id: str) -> None:
        if feed.targets.known[new_id].opener_id in ("", feed.tab.id):
            feed.listener.emit_later(partial(arrived, feed, new_id))

    feed.undo.enter_context(watch_new_tabs(feed.targets, feed.tab, on_opened=on_opened))


async def arrived(feed: Feed, tab_id: str) -> Page:
    """A popup, once it shows its first page."""
    feed.listener.progress = "it opened, but its server has not answered"
    popup = await first_page_of(feed.targets, tab_id, feed.tab)
    feed.listener.progress = ""
    return feed.page._page_of(popup)


SOURCES: dict[str, Callable[[Feed], None]] = {
    "close": _close,
    "console": partial(_console, thrown=False),
    "crash": partial(_of_the_page, inspector.TargetCrashed),
    "dialog": _dialog,
    "domcontentloaded": partial(_of_the_page, page.DomContentEventFired),
    "download": _download,
    "filechooser": _filechooser,
    "frameattached": partial(_of_frames, "attached"),
    "framedetached": partial(_of_frames, "detached"),
    "framenavigated": partial(_of_frames, "navigated"),
    "load": partial(_of_the_page, page.LoadEventFired),
    "pageerror": partial(_console, thrown=True),
    "popup": _popup,
    "request": partial(_of_requests, "requested"),
    "requestfailed": partial(_of_requests, "ended", failed=True),
    "requestfinished": partial(_of_requests, "ended", failed=False),
    "response": partial(_of_requests, "responded"),
    "websocket": _websocket,
}
