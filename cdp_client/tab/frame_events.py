"""Keeps a tab's frames and their loading up to date, from the browser's events."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from cdp_client.errors import CdpError, DialogOpenError
from cdp_client.protocol import inspector, page, target
from cdp_client.tab.frames import Document, Frame, FrameInfo, FrameTreeInfo
from cdp_client.tab.results import Download, NavigationKind
from cdp_client.tab.tab import Attached, Tab
from cdp_client.wire.call import PendingCall
from cdp_client.wire.session import Session

_LOADED = {"DOMContentLoaded", "load"}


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


class FrameEvents:
    """Begins when it is made: `tab.part(FrameEvents)`, which is the first thing a new tab needs."""

    def __init__(self, tab: Tab) -> None:
        self._tab, self._frames = tab, tab.frames
        # The browser prerenders nothing while we are attached, so only this one can have done so.
        self._first_document: Document | None = None
        self.setup = self._watch(tab.session)
        tab.session.listen(inspector.TargetReloadedAfterCrash, _FrameEvent, self._on_revived)
        tab.session.post(inspector.Enable())

    def _watch(self, session: Session) -> tuple[PendingCall[Any], PendingCall[Any]]:
        """Follow a session. The calls are done when its frames, then its children, are known."""

        def on(event: Any, handle: Callable[[Frame, _FrameEvent], None]) -> None:
            def deliver(event: _FrameEvent) -> None:
                if frame := self._frames.by_id.get(event.frame_id):
                    handle(frame, event)
                    self._tab.notify()

            session.listen(event, _FrameEvent, deliver)

        def on_frame_attached(event: _FrameEvent) -> None:
            self._frames.ensure(event.frame_id, event.parent_frame_id, session)

        def on_frame_detached(frame: Frame, event: _FrameEvent) -> None:
            if event.reason != "swap":
                self._frames.remove(frame)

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
                self._frames.merge(call.result().frame_tree, session)
                self._first_document = self._first_document or self._frames.main.document
                for frame in self._frames:
                    self._tab.events.visit.emit(frame.url)
            if then is not None:
                then()
            self._tab.notify()

        call.on_done = merge
        return call

    def look_for_prerendered_page(self) -> None:
        """One takes the tab over as a new main frame, and its commit is not announced."""
        main = self._frames.main
        leaving = main.document
        if not main.navigating or leaving is not self._first_document or main.url == "about:blank":
            return
        call = self._tab.session.start_as(page.GetFrameTree(), _Tree)

        def catch_up() -> None:
            with suppress(CdpError):
                tree = call.result().frame_tree
                if leaving.is_current and tree.frame.id != main.id:
                    self._on_commit(self._tab.session, _Navigated(tree.frame))
                    self._frames.merge(tree, self._tab.session)
                    self._tab.events.prerender.emit()
                    # This repeats the events that the page has had so far.
                    self._tab.session.post(page.SetLifecycleEventsEnabled(enabled=True))

        call.on_done = catch_up

    def _on_revived(self, event: _FrameEvent) -> None:
        """A tab that had crashed before we attached refused our set-up, so it is sent again."""
        main = self._frames.main
        if main.document.loader_id:
            return
        unknown = main.document

        def catch_up() -> None:
            # The commit that revives it may come before its events are on.
            if main.document is unknown and main.url:
                self._note_commit(main, "document")

        self.setup = self._enable(self._tab.session, catch_up)
        if self._tab.is_awake:
            self._tab.is_awake = False
            self._tab.wake()

    def _on_child(self, parent: Session, event: Attached) -> None:
        info = event.target_info
        if info.type != "iframe":
            return
        session = parent.connection.sessions[event.session_id]
        known = self._frames.by_id.get(info.target_id)
        top = next(f for f in self._frames if f.session is parent and f.is_session_root)
        parent_id = info.parent_frame_id or (known.parent_id if known else top.id)
        frame = self._frames.ensure(info.target_id, parent_id, session)
        frame.url = info.url or frame.url
        _, frame.ping = self._watch(session)
        self._tab.events.session.emit(session)

    def _on_session_change(self, session: Session) -> None:
        if session.ended is not None:
            for frame in self._frames:
                if frame.session is session:
                    self._on_session_lost(frame)
            if session is self._tab.session:
                self._tab.events.close.emit()
        self._tab.notify()

    def _on_session_lost(self, frame: Frame) -> None:
        """A frame that navigates to its parent's site loses its session before it arrives."""
        parent = frame.parent
        if parent is None or parent.session.ended or frame.is_detached or not frame.navigating:
            self._frames.remove(frame)
            return
        from cdp_client.protocol import dom

        arriving = self._frames.ensure(frame.id, parent.id, parent.session).document
        owner = parent.session.start_despite_block(dom.GetFrameOwner(frame_id=frame.id), dict)

        def remove_if_gone() -> None:
            if not owner.has_reply and arriving.is_current:
                self._frames.remove(frame)
                self._tab.notify()

        owner.on_done = remove_if_gone

    def _on_rewritten(self, event: _Navigated) -> None:
        """`document.open()` drops all nodes and listeners, though nothing has navigated."""
        if frame := self._frames.by_id.get(event.frame.id):
            old = frame.document
            frame.replace_document(old.loader_id)
            # The page may never close the document, and it would then seem to load for ever.
            frame.document.reached = old.reached.copy()
            self._tab.notify()

    def _on_commit(self, session: Session, event: _Navigated) -> None:
        main_id = self._frames.main.id
        frame = self._frames.commit(event.frame, session)
        for activity in self._tab.activity_logs:
            if main_id in activity.began:
                activity.began.add(self._frames.main.id)
        self._tab.events.visit.emit(frame.url)
        if frame is self._frames.main and not isinstance(session.blocked, DialogOpenError):
            session.block(None)
        if event.type != "BackForwardCacheRestore":
            self._note_commit(frame, "document")
            return
        document = frame.document

        def restore() -> None:
            if document.is_current:
                frame.navigating = False
                for restored in self._frames:
                    restored.document.reached |= {*_LOADED, "networkIdle"}
                self._note_commit(frame, "cache_restore")

        # A restored page announces none of its frames, so it has arrived once we have read them.
        frame.navigating = True
        self._read_frames(session, then=restore)

    def _on_same_document(self, frame: Frame, event: _FrameEvent) -> None:
        frame.url = event.url
        self._note_commit(frame, "same_document")

    def _note_commit(self, frame: Frame, kind: NavigationKind) -> None:
        for activity in self._tab.activity_logs:
            if kind != "same_document" or frame.id not in activity.commits:
                activity.commits[frame.id] = kind
        self._frames.navigated.emit(frame)
        self._tab.notify()

    def _on_navigating(self, frame: Frame, event: _FrameEvent) -> None:
        if event.disposition != "currentTab":
            self._on_window_open(event)
            return
        frame.navigating = True
        for activity in self._tab.activity_logs:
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
        for activity in self._tab.activity_logs:
            activity.windows_requested += 1

    def _on_download(self, event: _FrameEvent) -> None:
        if frame := self._frames.by_id.get(event.frame_id):
            frame.navigating = False
        self._tab.note_download(Download(event.url, event.suggested_filename, event.guid))
