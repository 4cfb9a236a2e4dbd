"""The record of one attached tab: its sessions, frames and open dialog."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import anyio
import msgspec

from cdp_client.errors import CdpError, DialogOpenError
from cdp_client.model.refs import RefCounter
from cdp_client.protocol import inspector, page, target
from cdp_client.tab.activity import ActivityLog, DialogPolicy
from cdp_client.tab.events import TabEvents
from cdp_client.tab.frames import Document, Frame, FrameInfo, FrameTree, FrameTreeInfo
from cdp_client.tab.keys import Key
from cdp_client.tab.results import Dialog, Download, NavigationKind, TabInfo
from cdp_client.tab.steps import Tracer
from cdp_client.util.geometry import Point
from cdp_client.wire.call import PendingCall
from cdp_client.wire.events import Signal
from cdp_client.wire.session import Session

T = TypeVar("T")
S = TypeVar("S", bound="_Stoppable")

_LOADED = {"DOMContentLoaded", "load"}


class _Stoppable(Protocol):
    def stop(self) -> None: ...


@dataclass(slots=True)
class _Part:
    record: Any
    uses: int = 0


class TargetInfo(msgspec.Struct, rename="camel"):
    target_id: str
    type: str = ""
    subtype: str = ""
    title: str = ""
    url: str = ""
    opener_id: str = ""
    parent_frame_id: str = ""
    browser_context_id: str = ""
    embedder_data: dict[str, Any] | None = None

    def as_tab(self) -> TabInfo:
        return TabInfo(self.target_id, self.url, self.title, self.type)


class Attached(msgspec.Struct, rename="camel"):
    session_id: str
    target_info: TargetInfo
    waiting_for_debugger: bool = False


class _Tree(msgspec.Struct, rename="camel"):
    frame_tree: FrameTreeInfo


class _Navigated(msgspec.Struct):
    frame: FrameInfo
    type: str = ""


class _FrameEvent(msgspec.Struct, rename="camel"):
    """The fields that we read, from any of the Page domain's events about a frame."""

    frame_id: str = ""
    parent_frame_id: str | None = None
    loader_id: str = ""
    name: str = ""
    url: str = ""
    reason: str = ""
    disposition: str = "currentTab"
    suggested_filename: str = ""
    guid: str = ""


class Tab:
    def __init__(
        self,
        target_id: str,
        session: Session,
        counter: RefCounter,
        known_tabs: dict[str, TargetInfo],
        opener: Tab | None = None,
    ) -> None:
        self.id = target_id
        self.session = session
        self.opener = opener
        self.known_tabs = known_tabs
        self.own_timeout: float | None = None
        self.context_timeout: float | None = None
        self.frames = FrameTree(target_id, session, counter)
        self.dialog: Dialog | None = None
        self.dialogs: deque[Dialog] = deque(maxlen=20)
        # Run once, when the open dialog closes.
        self.after_dialog: list[Callable[[], None]] = []
        self.held_keys: set[Key] = set()
        self.held_buttons: set[str] = set()
        self.pointer: Point = (0, 0)
        self.activity_logs: list[ActivityLog] = []
        # One action at a time has the pointer and the keyboard.
        self.input_lock = anyio.Lock(fast_acquire=True)
        # The record of our latest navigation, which supersedes any before it.
        self.latest_navigation: ActivityLog | None = None
        self.events = TabEvents()
        self.tracer: Tracer | None = None
        self.downloads: deque[Download] = deque(maxlen=50)
        # The public object for this tab, so that there is only one.
        self.public_page: object = None
        self._parts: dict[object, _Part] = {}
        self._changed = Signal()
        self._awake = False
        # The browser prerenders nothing while we are attached, so only this one can have done so.
        self._first_document: Document | None = None
        self.setup = self._watch(session)
        session.listen(inspector.TargetReloadedAfterCrash, _FrameEvent, self._on_revived)
        session.post(inspector.Enable())

    def sessions(self) -> list[Session]:
        return list(dict.fromkeys(frame.session for frame in self.frames))

    def part(self, make: Callable[[Tab], T]) -> T:
        """A feature's own record of this tab, made on first use."""
        if make not in self._parts:
            self._parts[make] = _Part(make(self))
        part = self._parts[make]
        part.uses += 1
        found: T = part.record
        return found

    @contextmanager
    def borrow(self, make: Callable[[Tab], S]) -> Iterator[S]:
        """A use of `part` that ends with the block. The record is stopped if no other is left."""
        record, part = self.part(make), self._parts[make]
        try:
            yield record
        finally:
            part.uses -= 1
            if not part.uses:
                self._parts.pop(make).record.stop()

    def note_download(self, download: Download) -> None:
        """The tab and the browser each announce it, and only the browser follows it up."""
        for listed in (self.downloads, *(activity.downloads for activity in self.activity_logs)):
            place = next((n for n, known in enumerate(listed) if known.id == download.id), None)
            if place is None:
                listed.append(download)
            elif download.state != "begun":
                listed[place] = download
        self.events.download.emit(download)
        self.notify()

    def notify(self) -> None:
        self._changed.notify()
        if self.opener is not None:
            self.opener._changed.notify()

    async def until(self, condition: Callable[[], object], *, despite_block: bool = False) -> None:
        """Wait for a condition on this record; fail if the tab closes, crashes or is blocked."""
        session = self.session
        known = session.blocked if despite_block else None
        await self._changed.until(
            lambda: condition() or session.ended or session.blocked not in (None, known)
        )
        if not condition():
            session.raise_if_unusable()

    async def until_in(self, frame: Frame, condition: Callable[[], object]) -> None:
        """Like `until`, and fail if this frame goes."""
        await self.until(lambda: condition() or frame.is_detached)
        frame.require_attached()

    @contextmanager
    def activity(
        self, policy: DialogPolicy | None = None, prompt_text: str | None = None
    ) -> Iterator[ActivityLog]:
        """Record what happens, and answer dialogs, until the block ends."""
        activity = ActivityLog(policy, prompt_text)
        self.open_activity_log(activity)
        try:
            yield activity
        finally:
            self.close_activity_log(activity)

    def open_activity_log(self, activity: ActivityLog) -> None:
        if not self.activity_logs:
            self.events.action.emit()
        self.activity_logs.append(activity)

    def close_activity_log(self, activity: ActivityLog) -> None:
        with suppress(ValueError):
            self.activity_logs.remove(activity)

    @property
    def timeout(self) -> float:
        """The seconds of a call that is given none."""
        return self.own_timeout or self.context_timeout or self.session.connection.timeout

    @property
    def is_mac(self) -> bool:
        """Whether the browser runs on macOS, and so takes its shortcuts."""
        return self.session.connection.is_mac

    @property
    def is_awake(self) -> bool:
        return self._awake

    def wake(self) -> None:
        """Let a background tab take input without bringing it forward. Ends when we detach."""
        if not self._awake:
            from cdp_client.protocol import emulation

            self._awake = True
            self.session.post(emulation.SetFocusEmulationEnabled(enabled=True))

    def _watch(self, session: Session) -> tuple[PendingCall[Any], PendingCall[Any]]:
        """Follow a session. The calls are done when its frames, then its children, are known."""

        def on(event: Any, handle: Callable[[Frame, _FrameEvent], None]) -> None:
            def deliver(event: _FrameEvent) -> None:
                if frame := self.frames.by_id.get(event.frame_id):
                    handle(frame, event)
                    self.notify()

            session.listen(event, _FrameEvent, deliver)

        def on_frame_attached(event: _FrameEvent) -> None:
            self.frames.ensure(event.frame_id, event.parent_frame_id, session)

        def on_frame_detached(frame: Frame, event: _FrameEvent) -> None:
            if event.reason != "swap":
                self.frames.remove(frame)

        session.on_change = lambda: self._on_session_change(session)
        session.listen(target.AttachedToTarget, Attached, lambda e: self._on_child(session, e))
        session.listen(page.FrameAttached, _FrameEvent, on_frame_attached)
        session.listen(page.FrameNavigated, _Navigated, lambda e: self._on_commit(session, e))
        session.listen(page.DocumentOpened, _Navigated, self._on_rewritten)
        session.listen(page.WindowOpen, _FrameEvent, self._on_window_open)
        session.listen(page.DownloadWillBegin, _FrameEvent, self._on_download)
        on(page.FrameDetached, on_frame_detached)
        on(page.FrameRequestedNavigation, self._on_navigating)
        on(page.FrameStartedLoading, self._on_navigating)
        on(page.FrameStoppedLoading, self._on_stopped)
        on(page.NavigatedWithinDocument, self._on_same_document)
        on(page.LifecycleEvent, self._on_lifecycle)
        return self._enable(session)

    def _enable(
        self, session: Session, then: Callable[[], None] | None = None
    ) -> tuple[PendingCall[Any], PendingCall[Any]]:
        session.post(page.Enable())
        tree = self._read_frames(session, then)
        session.post(page.SetLifecycleEventsEnabled(enabled=True))
        # Nothing is paused, so no frame or worker ever waits for us.
        only_frames = [target.FilterEntry(type="iframe")]
        attach = target.SetAutoAttach(
            auto_attach=True, wait_for_debugger_on_start=False, flatten=True, filter=only_frames
        )
        return tree, session.start(attach)

    def _read_frames(
        self, session: Session, then: Callable[[], None] | None = None
    ) -> PendingCall[_Tree]:
        call = session.start_as(page.GetFrameTree(), _Tree)

        def merge() -> None:
            with suppress(CdpError):
                self.frames.merge(call.result().frame_tree, session)
                self._first_document = self._first_document or self.frames.main.document
                for frame in self.frames:
                    self.events.visit.emit(frame.url)
            if then is not None:
                then()
            self.notify()

        call.on_done = merge
        return call

    def look_for_prerendered_page(self) -> None:
        """One takes the tab over as a new main frame, and its commit is not announced."""
        main = self.frames.main
        leaving = main.document
        if not main.navigating or leaving is not self._first_document or main.url == "about:blank":
            return
        call = self.session.start_as(page.GetFrameTree(), _Tree)

        def catch_up() -> None:
            with suppress(CdpError):
                tree = call.result().frame_tree
                if leaving.is_current and tree.frame.id != main.id:
                    self._on_commit(self.session, _Navigated(tree.frame))
                    self.frames.merge(tree, self.session)
                    self.events.prerender.emit()
                    # This repeats the events that the page has had so far.
                    self.session.post(page.SetLifecycleEventsEnabled(enabled=True))

        call.on_done = catch_up

    def _on_revived(self, event: _FrameEvent) -> None:
        """A tab that had crashed before we attached refused our set-up, so it is sent again."""
        main = self.frames.main
        if main.document.loader_id:
            return
        unknown = main.document

        def catch_up() -> None:
            # The commit that revives it may come before its events are on.
            if main.document is unknown and main.url:
                self._note_commit(main, "document")

        self.setup = self._enable(self.session, catch_up)
        if self._awake:
            self._awake = False
            self.wake()

    def _on_child(self, parent: Session, event: Attached) -> None:
        info = event.target_info
        if info.type != "iframe":
            return
        session = parent.connection.sessions[event.session_id]
        known = self.frames.by_id.get(info.target_id)
        top = next(f for f in self.frames if f.session is parent and f.is_session_root)
        parent_id = info.parent_frame_id or (known.parent_id if known else top.id)
        frame = self.frames.ensure(info.target_id, parent_id, session)
        frame.url = info.url or frame.url
        _, frame.ping = self._watch(session)
        self.events.session.emit(session)

    def _on_session_change(self, session: Session) -> None:
        if session.ended is not None:
            for frame in self.frames:
                if frame.session is session:
                    self._on_session_lost(frame)
            if session is self.session:
                self.events.close.emit()
        self.notify()

    def _on_session_lost(self, frame: Frame) -> None:
        """A frame that navigates to its parent's site loses its session before it arrives."""
        parent = frame.parent
        if parent is None or parent.session.ended or frame.is_detached or not frame.navigating:
            self.frames.remove(frame)
            return
        from cdp_client.protocol import dom

        arriving = self.frames.ensure(frame.id, parent.id, parent.session).document
        owner = parent.session.start_despite_block(dom.GetFrameOwner(frame_id=frame.id), dict)

        def remove_if_gone() -> None:
            if not owner.has_reply and arriving.is_current:
                self.frames.remove(frame)
                self.notify()

        owner.on_done = remove_if_gone

    def _on_rewritten(self, event: _Navigated) -> None:
        """`document.open()` drops all nodes and listeners, though nothing has navigated."""
        if frame := self.frames.by_id.get(event.frame.id):
            old = frame.document
            frame.replace_document(old.loader_id)
            # The page may never close the document, and it would then seem to load for ever.
            frame.document.reached = old.reached.copy()
            self.notify()

    def _on_commit(self, session: Session, event: _Navigated) -> None:
        main_id = self.frames.main.id
        frame = self.frames.commit(event.frame, session)
        for activity in self.activity_logs:
            if main_id in activity.began:
                activity.began.add(self.frames.main.id)
        self.events.visit.emit(frame.url)
        if frame is self.frames.main and not isinstance(session.blocked, DialogOpenError):
            session.block(None)
        if event.type != "BackForwardCacheRestore":
            self._note_commit(frame, "document")
            return
        document = frame.document

        def restore() -> None:
            if document.is_current:
                frame.navigating = False
                for restored in self.frames:
                    restored.document.reached |= {*_LOADED, "networkIdle"}
                self._note_commit(frame, "cache_restore")

        # A restored page announces none of its frames, so it has arrived once we have read them.
        frame.navigating = True
        self._read_frames(session, then=restore)

    def _on_same_document(self, frame: Frame, event: _FrameEvent) -> None:
        frame.url = event.url
        self._note_commit(frame, "same_document")

    def _note_commit(self, frame: Frame, kind: NavigationKind) -> None:
        for activity in self.activity_logs:
            if kind != "same_document" or frame.id not in activity.commits:
                activity.commits[frame.id] = kind
        self.frames.navigated.emit(frame)
        self.notify()

    def _on_navigating(self, frame: Frame, event: _FrameEvent) -> None:
        if event.disposition != "currentTab":
            self._on_window_open(event)
            return
        frame.navigating = True
        for activity in self.activity_logs:
            activity.began.add(frame.id)

    def _on_stopped(self, frame: Frame, event: _FrameEvent) -> None:
        frame.navigating = False
        # A load that was cut short never fires its events.
        if not frame.document.is_set_content:
            frame.document.reached |= _LOADED

    def _on_lifecycle(self, frame: Frame, event: _FrameEvent) -> None:
        if event.loader_id == frame.document.loader_id:
            frame.document.reached.add(event.name)

    def _on_window_open(self, event: _FrameEvent) -> None:
        for activity in self.activity_logs:
            activity.windows_requested += 1

    def _on_download(self, event: _FrameEvent) -> None:
        if frame := self.frames.by_id.get(event.frame_id):
            frame.navigating = False
        self.note_download(Download(event.url, event.suggested_filename, event.guid))
