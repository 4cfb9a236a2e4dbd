"""The record of one attached tab: its sessions, frames and open dialog."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import anyio
import msgspec

from cdp_client.model.refs import RefCounter
from cdp_client.tab.activity import ActivityLog, DialogPolicy
from cdp_client.tab.events import TabEvents
from cdp_client.tab.frames import Frame, FrameTree
from cdp_client.tab.keys import Key
from cdp_client.tab.results import Dialog, Download, TabInfo
from cdp_client.tab.steps import Tracer
from cdp_client.util.geometry import Point
from cdp_client.wire.events import Signal
from cdp_client.wire.session import Session

T = TypeVar("T")
S = TypeVar("S", bound="_Stoppable")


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
        self.is_awake = False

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

    def wake(self) -> None:
        """Let a background tab take input without bringing it forward. Ends when we detach."""
        if not self.is_awake:
            from cdp_client.protocol import emulation

            self.is_awake = True
            self.session.post(emulation.SetFocusEmulationEnabled(enabled=True))
