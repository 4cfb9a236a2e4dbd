"""In an attached browser, which requests are the agent's and which the person's."""

from __future__ import annotations

from contextlib import ExitStack, suppress

import anyio
import msgspec

from cdp_client.contexts.targets import Targets
from cdp_client.errors import CdpError
from cdp_client.mcp.allow_list import AllowList
from cdp_client.protocol import page, target
from cdp_client.tab.child_targets import set_up_sessions
from cdp_client.tab.tab import Tab, TargetInfo
from cdp_client.wire.session import Session

_TIMEOUT = 1.0


class _Frame(msgspec.Struct, rename="camel"):
    frame_id: str


class _Described(msgspec.Struct, rename="camel"):
    target_info: TargetInfo


class _FramesEver:
    """A frame can send a beacon as it is removed."""

    def __init__(self, tab: Tab) -> None:
        self.ids: set[str] = set()
        set_up_sessions(tab, self._set_up)

    def _set_up(self, session: Session, undo: ExitStack) -> None:
        undo.callback(session.listen(page.FrameDetached, _Frame, self._add))

    def _add(self, event: _Frame) -> None:
        self.ids.add(event.frame_id)


class Ownership:
    def __init__(self, targets: Targets, allow_list: AllowList) -> None:
        self._targets = targets
        self._allow_list = allow_list
        self._frames_of_closed: set[str] = set()
        self._used: list[Tab] = []
        targets.apply_to_tabs(self._note)

    def _note(self, tab: Tab) -> None:
        for closed in [it for it in self._used if it.session.ended and self._is_usable(it)]:
            self._frames_of_closed |= {closed.id, *closed.frames.by_id}
        self._used = [*(it for it in self._used if not it.session.ended), tab]
        tab.part(_FramesEver)

    def is_our_worker(self, info: TargetInfo) -> bool:
        """Shared and service workers belong to an origin, not to a tab."""
        return info.url.startswith(("data:", "blob:null")) or self._allow_list.allows_url(info.url)

    async def is_ours(self, frame_id: str, *, is_document: bool) -> bool:
        """`frame_id` is a worker's own id for some of the requests of workers."""
        targets = self._targets
        if self._is_in_our_tab(frame_id, is_document):
            return True
        if frame_id in targets.known and frame_id not in targets.attached:
            return self._was_opened_by_us(frame_id)
        # A request can overtake the news of its frame, or of the navigation that led to it.
        with anyio.move_on_after(_TIMEOUT):
            sessions = [it for tab in targets.attached.values() for it in tab.sessions()]
            for call in [it.start_as(page.GetFrameTree(), dict) for it in sessions]:
                with suppress(CdpError):
                    await call
        if self._is_in_our_tab(frame_id, is_document):
            return True
        with suppress(CdpError):
            asking = target.GetTargetInfo(target_id=frame_id)
            info = (await targets.connection.root.start_as(asking, _Described)).target_info
            if info.type == "page":
                return frame_id not in targets.attached and self._was_opened_by_us(frame_id)
            if info.type == "worker" and info.parent_frame_id:
                return self._is_in_our_tab(info.parent_frame_id, False)
            return info.type.endswith("worker") and self.is_our_worker(info)
        return False

    def _is_in_our_tab(self, frame_id: str, is_document: bool) -> bool:
        if is_document and frame_id in self._targets.attached:
            return True
        # The agent cannot use a tab that is elsewhere, so what that page loads is not its doing.
        return frame_id in self._frames_of_closed or any(
            self._is_usable(tab)
            for tab in self._used
            if frame_id in tab.frames.by_id or frame_id in tab.part(_FramesEver).ids
        )

    def _is_usable(self, tab: Tab) -> bool:
        return self._allow_list.allows_url(tab.frames.main.url)

    def _was_opened_by_us(self, tab_id: str) -> bool:
        targets = self._targets
        line: set[str] = set()
        while tab_id and tab_id not in line:
            line.add(tab_id)
            tab_id = info.opener_id if (info := targets.known.get(tab_id)) else ""
        return any(it in targets.attached or targets.is_attaching(it) for it in line)
