"""A browser's tabs: listing them, attaching to the one in use, opening and closing."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import anyio
import msgspec

from cdp_client.contexts.state import ContextState
from cdp_client.errors import (
    BrowserClosedError,
    BrowserTooOldError,
    CdpError,
    CdpTimeoutError,
    NotCdpEndpointError,
    ProtocolError,
    SchemaMismatchError,
    TabBlockedError,
    TabClosedError,
    TabCrashedError,
    TabNotFoundError,
    UnsupportedError,
)
from cdp_client.model.refs import RefCounter
from cdp_client.protocol import browser, target
from cdp_client.spelling import command
from cdp_client.tab.dialogs import watch_dialogs
from cdp_client.tab.events import Hook
from cdp_client.tab.frame_events import FrameEvents
from cdp_client.tab.tab import Tab, TargetInfo
from cdp_client.util.text import quote, shorten
from cdp_client.wire.call import PendingCall
from cdp_client.wire.connection import Connection
from cdp_client.wire.session import Session

if TYPE_CHECKING:
    from cdp_client.contexts.download_events import Downloads

T = TypeVar("T")

# The first with everything that the snapshot and the click stand on.
OLDEST_CHROMIUM = 121
_CHROMIUM_VERSION = re.compile(r"(?:Chrome|Chromium)/(\d+)[\d.]*")
_NO_SUCH_METHOD = -32601
_CLOSING_SECONDS = 5.0
_GREETING_SECONDS = 5.0


class _Version(msgspec.Struct, rename="camel"):
    product: str = ""
    user_agent: str = ""


class _Targets(msgspec.Struct, rename="camel"):
    target_infos: list[TargetInfo] = []


class _TargetEvent(msgspec.Struct, rename="camel"):
    target_info: TargetInfo | None = None
    target_id: str = ""


async def read_version(connection: Connection, address: str) -> str:
    """The browser's name and version, once it has proved to be one that we can drive."""
    version = None
    # A hosted service may start its browser only once it has accepted the socket.
    is_hosted = address.startswith(("wss://", "https://"))
    max_wait = connection.timeout if is_hosted else min(connection.timeout, _GREETING_SECONDS)
    with anyio.move_on_after(max_wait):
        try:
            version = await connection.root.start_as(browser.GetVersion(), _Version)
        except (BrowserClosedError, SchemaMismatchError):
            pass
        except ProtocolError as error:
            if error.number != _NO_SUCH_METHOD:
                raise NotCdpEndpointError(
                    f"{address} accepted a websocket but refused Browser.getVersion: "
                    f"{quote(shorten(error.reason))}"
                ) from None
            raise BrowserTooOldError(
                f"{address} is not a Chromium of version {OLDEST_CHROMIUM} or later: it does not "
                "know Browser.getVersion."
            ) from None
    if version is None or not (version.product or version.user_agent):
        raise NotCdpEndpointError(
            f"{address} accepted a websocket but does not answer the DevTools protocol.",
            hint="Check the URL. An embedded host may also be frozen by a dialog of its own.",
        )
    # Embedded hosts put their own name in `product`.
    found = _CHROMIUM_VERSION.search(version.product) or _CHROMIUM_VERSION.search(
        version.user_agent
    )
    if found and int(found[1]) < OLDEST_CHROMIUM:
        raise BrowserTooOldError(
            f"{address} runs Chromium {found[1]}; version {OLDEST_CHROMIUM} or later is needed."
        )
    connection.chrome_version = int(found[1]) if found else OLDEST_CHROMIUM
    connection.is_mac = "Macintosh" in version.user_agent
    if found and found[0] not in version.product:
        return f"{version.product} ({found[0]})" if version.product else found[0]
    return version.product


def _is_tab(info: TargetInfo) -> bool:
    is_page = info.type in ("page", "webview", "app") and info.subtype != "prerender"
    return is_page and not info.url.startswith("devtools://")


class Owner:
    """Leads from an adopted tab to its browser's `Targets`."""

    targets: Targets

    def __init__(self, tab: Tab) -> None: ...


class Targets:
    def __init__(self, connection: Connection, counter: RefCounter) -> None:
        self.connection = connection
        self.counter = counter
        self.attached: dict[str, Tab] = {}
        # In the order that we learned of them.
        self.known: dict[str, TargetInfo] = {}
        # While there are any, each new tab is attached to at once. They get all that we attach to.
        self.followers: list[Callable[[Tab], None]] = []
        # By the id of a context that we made, or None for all others.
        self.profiles: dict[str | None, ContextState] = {None: ContextState()}
        self.holds_popups = False
        # What a new context emulates, unless it names another.
        self.device: str | None = None
        self._setups: list[Callable[[Tab], object]] = []
        # Only a window's selected tab is granted full screen. For a browser that nobody sees.
        self.opens_windows = False
        # What is undone when we let go of the browser.
        self.leaving = ExitStack()
        self.context_made: Hook[ContextState] = Hook()
        self.left: Hook[[]] = Hook()
        self.leaving.callback(self.left.emit)
        self._attaching: dict[str, PendingCall[target.AttachToTargetResult]] = {}
        self._parts: dict[object, Any] = {}
        root = connection.root
        root.listen(target.TargetCreated, _TargetEvent, self._on_created)
        root.listen(target.TargetInfoChanged, _TargetEvent, self._on_changed)
        root.listen(target.TargetDestroyed, _TargetEvent, self._on_destroyed)
        root.post(target.SetDiscoverTargets(discover=True))

    @cached_property
    def downloads(self) -> Downloads:
        from cdp_client.contexts.download_events import Downloads

        return Downloads(self.connection.root, self.attached, self.known, self.leaving)

    def part(self, make: Callable[[Targets], T]) -> T:
        """A feature's own record of this browser, made on first use."""
        if make not in self._parts:
            self._parts[make] = make(self)
        found: T = self._parts[make]
        return found

    def context_of(self, target_id: str) -> ContextState:
        info = self.known.get(target_id)
        return self.profiles.get(info.browser_context_id if info else None, self.profiles[None])

    def tabs_in(self, context_state: ContextState) -> list[Tab]:
        """Those that we are attached to."""
        tabs = self.attached.values()
        return [t for t in tabs if not t.session.ended and self.context_of(t.id) is context_state]

    def is_attaching(self, target_id: str) -> bool:
        return target_id in self._attaching

    def adopt(self, target_id: str, session: Session, opener: Tab | None) -> None:
        tab = self.attached[target_id] = Tab(target_id, session, self.counter, self.known, opener)
        tab.part(FrameEvents)
        tab.part(Owner).targets = self
        watch_dialogs(tab)
        self.context_of(target_id).apply_to(tab)
        for set_up in (*self._setups, *self.followers):
            set_up(tab)

    def apply_to_tabs(self, setup: Callable[[Tab], object]) -> None:
        """Apply it to every tab that we attach to, in any context. It may run in the reader."""
        self._setups.append(setup)
        for tab in self.attached.values():
            setup(tab)

    async def tabs(self) -> list[TargetInfo]:
        reply = await self.connection.root.start_as(target.GetTargets(), _Targets)
        order = {target_id: place for place, target_id in enumerate(self.known)}
        tabs = [info for info in reply.target_infos if _is_tab(info)]
        return sorted(tabs, key=lambda info: order.get(info.target_id, len(order)))

    async def in_front(self, tabs: list[TargetInfo]) -> set[str]:
        """The ids of each window's selected tab. Older and embedded browsers do not say."""
        request = target.GetTargets(filter=[target.FilterEntry(type="tab")])
        front: set[str] = set()
        with suppress(ProtocolError, TabClosedError):
            for holder in (await self.connection.root.start_as(request, _Targets)).target_infos:
                if (holder.embedder_data or {}).get("tabActive"):
                    alike = {tab.target_id for tab in tabs if tab.url == holder.url}
                    front |= alike if len(alike) == 1 else await self._pages_in(holder)
        return front

    async def _pages_in(self, holder: TargetInfo) -> set[str]:
        """A "tab" target names its page only to a client that attaches to it."""
        root = self.connection.root
        attached = await root.start(target.AttachToTarget(target_id=holder.target_id, flatten=True))
        found: set[str] = set()

        def note(event: _TargetEvent) -> None:
            if event.target_info is not None:
                found.add(event.target_info.target_id)

        try:
            if session := self.connection.sessions.get(attached.session_id):
                session.listen(target.AttachedToTarget, _TargetEvent, note)
                await session.start(
                    target.SetAutoAttach(
                        auto_attach=True, wait_for_debugger_on_start=False, flatten=True
                    )
                )
        finally:
            root.post(target.DetachFromTarget(session_id=attached.session_id))
        return found

    async def attach(self, target_id: str, max_wait: float) -> Tab:
        """The tab's record, once its renderer has answered."""
        if target_id not in self.attached or self.attached[target_id].session.ended:
            call = self.begin_attach(target_id, None)
            await call.arrival()
            try:
                call.result()
            except ProtocolError as error:
                raise TabNotFoundError(f"The tab cannot be attached to: {error.reason}") from None
        tab = self.attached.get(target_id)
        if tab is None:
            raise TabNotFoundError("The tab closed as we attached to it.")
        frames_known, children_known = tab.part(FrameEvents).setup
        with anyio.move_on_after(max_wait):
            await frames_known.arrival()
            await children_known.arrival()
            # Navigating or answering the dialog mends these, and needs the tab.
            with suppress(TabCrashedError, TabBlockedError):
                frames_known.result()
            return tab
        self.detach(tab)
        raise TabBlockedError(
            f"The tab did not answer in {max_wait:g} s. It is blocked by a dialog that opened "
            "before we attached, or it is asleep, busy, or waiting for a server."
        )

    def detach(self, tab: Tab) -> None:
        self.attached.pop(tab.id, None)
        self.connection.root.post(target.DetachFromTarget(session_id=tab.session.id))

    async def create(self, context_id: str | None = None, *, hidden: bool = False) -> str:
        # In the background, so that the person at the browser keeps their tab and their focus.
        request = target.CreateTarget(
            url="about:blank",
            background=True,
            new_window=(self.opens_windows and not hidden) or None,
            hidden=hidden or None,
            browser_context_id=context_id,
        )
        call = self.connection.root.start(request)
        try:
            await call.arrival()
        except anyio.get_cancelled_exc_class():
            # The tab opens all the same.
            with anyio.move_on_after(2, shield=True), suppress(CdpError):
                await self.discard((await call).target_id)
            raise
        try:
            return call.result().target_id
        except ProtocolError as error:
            raise UnsupportedError(
                f"This host cannot open tabs ({error.reason}).",
                hint="Navigate one of its own tabs instead: "
                + command("open", "URL", python="`browser.page()` and `page.goto`")
                + ".",
            ) from None

    async def close(self, tab: Tab) -> None:
        if tab.session.ended is not None:
            return
        request = target.CloseTarget(target_id=tab.id)
        with anyio.move_on_after(_CLOSING_SECONDS):
            while True:
                try:
                    await self.connection.root.start(request)
                    # A navigation that commits just then makes the browser forget the request.
                    with anyio.move_on_after(1):
                        await tab.until(lambda: tab.session.ended, despite_block=True)
                except CdpError:
                    await anyio.sleep(0.05)
                if tab.session.ended is not None:
                    return
        raise CdpTimeoutError(
            "The host was asked to close the tab, and has not.",
            hint="Some embedded hosts ignore this; close the window in the application.",
        )

    async def discard(self, target_id: str, tab: Tab | None = None) -> None:
        """Close a tab that we opened and could not hand over, even while being cancelled."""
        with anyio.move_on_after(2, shield=True), suppress(CdpError):
            if tab := tab or self.attached.get(target_id):
                await self.close(tab)
            else:
                await self.connection.root.start(target.CloseTarget(target_id=target_id))

    def begin_attach(
        self, target_id: str, opener: Tab | None
    ) -> PendingCall[target.AttachToTargetResult]:
        if call := self._attaching.get(target_id):
            return call
        started = self.connection.root.start(
            target.AttachToTarget(target_id=target_id, flatten=True)
        )

        def register() -> None:
            del self._attaching[target_id]
            try:
                session = self.connection.sessions[started.result().session_id]
            except (CdpError, KeyError):
                return
            held = self.attached.get(target_id)
            if held is None or held.session.ended:
                self.adopt(target_id, session, opener)
            else:
                held.opener = held.opener or opener
                self.connection.root.post(target.DetachFromTarget(session_id=session.id))

        if not started.done:
            started.on_done = register
            self._attaching[target_id] = started
        return started

    def _on_created(self, event: _TargetEvent) -> None:
        info = event.target_info
        if info is None or not _is_tab(info):
            return
        self.known[info.target_id] = info
        # A tab opened with a modifier key has no opener, so it goes to whoever expects one.
        expecting = (
            tab
            for tab in self.attached.values()
            if any(j.windows_requested > len(j.new_tab_ids) for j in tab.activity_logs)
        )
        opener = self.attached.get(info.opener_id) if info.opener_id else next(expecting, None)
        if opener is not None and opener.activity_logs:
            for activity in opener.activity_logs:
                activity.new_tab_ids.append(info.target_id)
            # Only a client that is attached when a dialog opens can answer it.
            self.begin_attach(info.target_id, opener)
            opener.notify()
        elif self.followers and info.target_id not in self.attached:
            self.begin_attach(info.target_id, opener)

    def _on_changed(self, event: _TargetEvent) -> None:
        info = event.target_info
        if info is not None and _is_tab(info):
            self.known[info.target_id] = info
            if tab := self.attached.get(info.target_id):
                tab.part(FrameEvents).look_for_prerendered_page()
                tab.notify()

    def _on_destroyed(self, event: _TargetEvent) -> None:
        self.known.pop(event.target_id, None)
        if tab := self.attached.pop(event.target_id, None):
            tab.notify()
