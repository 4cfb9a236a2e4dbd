"""Which tab a service worker's request is for. A worker serves every tab of its origin, and the
browser does not say on whose behalf it asks."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import ExitStack

import anyio
import msgspec

from cdp_client.network.in_flight import WITHOUT_BODIES
from cdp_client.network.patterns import origin_of
from cdp_client.protocol import Empty, network, runtime
from cdp_client.tab.child_targets import set_up_sessions
from cdp_client.tab.group import Undo
from cdp_client.tab.tab import Tab, TargetInfo
from cdp_client.wire.events import Signal
from cdp_client.wire.session import Session

_MOST_TRACKED = 1_000
_BUSY_SECONDS = 2.0


class _Request(msgspec.Struct):
    url: str = ""


class _Event(msgspec.Struct, rename="camel"):
    request_id: str
    request: _Request | None = None


class Unanswered:
    """The URLs that a tab has asked for and is waiting for."""

    def __init__(self, tab: Tab) -> None:
        self.urls: dict[str, str] = {}
        self.watchers: list[Signal] = []
        self._tab = tab

    def watch(self) -> Undo:
        return set_up_sessions(self._tab, self._set_up, workers=True)

    def _set_up(self, session: Session, undo: ExitStack) -> None:
        for kind in (network.RequestWillBeSent, network.ResponseReceived, network.LoadingFailed):
            undo.callback(session.listen(kind, _Event, self._note))
        undo.enter_context(session.enabled(WITHOUT_BODIES, network.Disable()))

    def _note(self, event: _Event) -> None:
        self.urls.pop(event.request_id, None)
        if event.request is not None and event.request.url.startswith("http"):
            self.urls[event.request_id] = event.request.url
            if len(self.urls) > _MOST_TRACKED:
                del self.urls[next(iter(self.urls))]
            for watcher in self.watchers:
                watcher.notify()


def may_be_for_others(worker: TargetInfo, headers: dict[str, str], tabs: Collection[Tab]) -> bool:
    """Whether the worker may be passing on the request of a tab that is not one of these."""
    if any(name.lower() == "referer" and it == worker.url for name, it in headers.items()):
        return False
    ours, origin = {tab.id for tab in tabs}, origin_of(worker.url)
    return any(
        info.target_id not in ours
        and info.browser_context_id == worker.browser_context_id
        and origin_of(info.url) == origin
        for tab in tabs
        for info in tab.known_tabs.values()
    )


async def tab_served(
    worker: TargetInfo, url: str, headers: dict[str, str], tabs: list[Tab]
) -> Tab | None:
    """The one that waits for this URL. The worker's own requests go to one that it serves."""

    def asking() -> Tab | None:
        return next((tab for tab in tabs if url in tab.part(Unanswered).urls.values()), None)

    origin = origin_of(worker.url)
    served = [tab for tab in tabs if any(origin_of(frame.url) == origin for frame in tab.frames)]
    if found := asking():
        return found
    if not served:
        return None
    is_doubtful = may_be_for_others(worker, headers, served)
    if is_doubtful or len(served) > 1:
        # The worker's request can overtake the news of the page's, which these replies cannot.
        changed, flush = Signal(), runtime.Evaluate(expression="0")
        calls = [session.start_as(flush, Empty) for tab in served for session in tab.sessions()]
        with anyio.move_on_after(_BUSY_SECONDS), ExitStack() as undo:
            for call in calls:
                call.on_done = changed.notify
                undo.callback(call.abandon)
            for tab in served:
                tab.part(Unanswered).watchers.append(changed)
                undo.callback(tab.part(Unanswered).watchers.remove, changed)
            await changed.until(lambda: asking() or all(call.done for call in calls))
    return asking() or (None if is_doubtful else served[0])
