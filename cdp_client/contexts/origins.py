"""Finding a tab at an origin, to reach its storage."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import AsyncExitStack, suppress

import anyio

from cdp_client.contexts.state import ContextState
from cdp_client.contexts.storage_state import origin_of
from cdp_client.contexts.targets import Targets
from cdp_client.errors import CdpError, TabNotFoundError, UnsupportedError
from cdp_client.navigation.navigate import navigate
from cdp_client.network.interception import add_rule
from cdp_client.network.paused import Paused, Rule
from cdp_client.protocol import network, target
from cdp_client.tab.deadline import Deadline
from cdp_client.tab.dialogs import watch_dialogs
from cdp_client.tab.frame_events import FrameEvents
from cdp_client.tab.tab import Tab
from cdp_client.util.access import limits
from cdp_client.util.text import printable

_ANSWERING_SECONDS = 3.0


class OriginTabs(AsyncExitStack):
    """A context's open tabs, and a spare one that never asks a server."""

    def __init__(
        self, targets: Targets, context_state: ContextState, current: Tab | None, deadline: Deadline
    ) -> None:
        super().__init__()
        self.targets, self.context_state, self.current = targets, context_state, current
        self.deadline = deadline
        #: The origins of open tabs that do not answer.
        self.silent: set[str] = set()
        self._borrowed: list[Tab] = []
        self._spare: Tab | None = None

    async def attach_to_others(self, origins: Collection[str] | None) -> None:
        """Attach for now to the tabs that are not in use and show one of these, or any origin."""
        targets, in_use = self.targets, {tab.id: tab for tab in self._in_use()}
        infos = [
            i for i in await targets.tabs() if targets.context_of(i.target_id) is self.context_state
        ]
        async with anyio.create_task_group() as group:
            for info in infos:
                self.context_state.note_visit(info.url)
                origin = origin_of(info.url)
                if origin is None or not (origins is None or origin in origins):
                    continue
                if info.target_id not in in_use:
                    group.start_soon(self._borrow, info.target_id, info.url, origin)
                elif in_use[info.target_id].session.blocked:
                    self.silent.add(origin)

    def showing(self, origin: str) -> list[Tab]:
        """The current tab comes first."""
        tabs = [tab for tab in (*self._in_use(), *self._borrowed) if _shows(tab, origin)]
        return sorted(tabs, key=lambda tab: tab is not self.current)

    async def at(self, origin: str) -> Tab:
        shown = self.showing(origin)
        if shown and shown[0] not in self._borrowed:
            return shown[0]
        try:
            # Before a tab that is not in use, as a frozen one never opens a database.
            return await self._spare_at(origin)
        except CdpError:
            if not shown:
                raise
            return shown[0]

    def _in_use(self) -> list[Tab]:
        return self.targets.tabs_in(self.context_state)

    async def _borrow(self, target_id: str, url: str, origin: str) -> None:
        with anyio.move_on_after(_ANSWERING_SECONDS), suppress(CdpError):
            limits().check_url(url)
            tab = await self._attach(target_id)
            await tab.frames.main.document.world.install()
            self._borrowed.append(tab)
            return
        self.silent.add(origin)

    async def _attach(self, target_id: str) -> Tab:
        """Not adopted, so that no init script or emulation reaches it."""
        targets, root = self.targets, self.targets.connection.root
        attached = await root.start(target.AttachToTarget(target_id=target_id, flatten=True))
        self.callback(root.post, target.DetachFromTarget(session_id=attached.session_id))
        if (session := targets.connection.sessions.get(attached.session_id)) is None:
            raise TabNotFoundError("The tab closed as we attached to it.")
        tab = Tab(target_id, session, targets.counter, targets.known)
        setup = tab.part(FrameEvents).setup
        watch_dialogs(tab)
        tab.own_timeout = self.deadline.seconds
        for call in setup:
            await call.arrival()
        return tab

    async def _spare_at(self, origin: str) -> Tab:
        hint = f"Open a page of {printable(origin)} first."
        # Any other scheme might start another program.
        if not origin.startswith(("http://", "https://", "file://")):
            raise UnsupportedError("No tab shows it.", hint=hint)
        try:
            spare = self._spare = self._spare or await self._open_spare()
        except UnsupportedError:
            raise UnsupportedError(
                "This host opens no tabs, and none shows it.", hint=hint
            ) from None
        doing = f"Reaching the storage of {printable(origin)}"
        await navigate(spare, doing, lambda attempt: attempt.goto(f"{origin}/"), "load", None, None)
        if not _shows(spare, origin):
            raise UnsupportedError("The browser will not open it.", hint=hint)
        return spare

    async def _open_spare(self) -> Tab:
        target_id = await self.targets.create(self.context_state.id)
        self.push_async_callback(self.targets.discard, target_id)
        tab = await self._attach(target_id)
        self.push_async_callback(self.targets.discard, target_id, tab)
        self.enter_context(tab.session.enabled(network.Enable(), network.Disable()))
        tab.session.post(network.SetBypassServiceWorker(bypass=True))
        await add_rule(tab, Rule(on_request=serve_nothing))
        return tab


def _shows(tab: Tab, origin: str) -> bool:
    main, session = tab.frames.main, tab.session
    is_lost = session.ended or session.blocked or main.navigating or main.document.is_error_page
    return not is_lost and origin_of(main.url) == origin


def serve_nothing(request: Paused) -> bool:
    request.fulfill(200, {"Content-Type": "text/html"}, b'<link rel=icon href="data:,">')
    return True
