"""Settings that must reach every process of a tab before it runs any of the page's code."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from typing import Any

import anyio
import msgspec

from cdp_client.errors import CdpError, ProtocolError, UnsupportedError
from cdp_client.protocol import inspector, runtime, target
from cdp_client.tab.tab import Tab, TargetInfo
from cdp_client.wire.call import PendingCall
from cdp_client.wire.session import Session

# Sets a session up without waiting, and leaves on the stack what undoes that.
Setup = Callable[[Session, ExitStack], None]

_FRAME_TIMEOUT = 1.0


class _Attached(msgspec.Struct, rename="camel"):
    session_id: str
    target_info: TargetInfo


class _Detached(msgspec.Struct, rename="camel"):
    session_id: str


class ChildSetup:
    def __init__(self, setup: Setup, kinds: set[str]) -> None:
        self.setup = setup
        self.kinds = kinds
        self.undos: dict[str, ExitStack] = {}

    def apply(self, session: Session) -> None:
        if session.id not in self.undos:
            self.undos[session.id] = undo = ExitStack()
            self.setup(session, undo)


class _ChildTargets:
    """While anything covers the tab, new frames and workers wait until they are set up."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._setups: list[ChildSetup] = []
        self.workers: dict[Session, TargetInfo] = {}
        self._heard: set[str] = set()

    def add(self, cover: ChildSetup) -> None:
        self._setups.append(cover)
        for session in self._tab.sessions():
            # Asking again brings back the service workers that nobody wanted before.
            if len(self._setups) == 1 or "service_worker" in cover.kinds:
                self._hold_children(session)
            cover.apply(session)
        for session, info in self.workers.items():
            if info.type in cover.kinds:
                cover.apply(session)

    def remove(self, cover: ChildSetup) -> None:
        if cover not in self._setups:
            return
        self._setups.remove(cover)
        for undo in cover.undos.values():
            undo.close()
        if self._setups:
            return
        for worker in self.workers:
            _detach(worker)
        self.workers.clear()
        only_frames = [target.FilterEntry(type="iframe")]
        for session in self._tab.sessions():
            session.post(_auto_attach(wait=False, kinds=only_frames))

    def _hold_children(self, session: Session) -> None:
        if session.id not in self._heard:
            # For good: a child may be on its way when the last cover goes.
            self._heard.add(session.id)
            session.listen(target.AttachedToTarget, _Attached, lambda e: self._on_child(session, e))
            session.listen(target.DetachedFromTarget, _Detached, self._on_gone)
        # Unfiltered, as a worker that a filter leaves out would wait for ever.
        session.post(_auto_attach(wait=True, kinds=None))

    def _on_child(self, parent: Session, event: _Attached) -> None:
        session, kind = parent.connection.sessions[event.session_id], event.target_info.type
        if kind == "page" and parent.parent is None:
            return  # On a page's own socket, this is someone attaching to another tab.
        covers = [cover for cover in self._setups if kind in cover.kinds]
        is_covered = bool(self._setups if kind == "worker" else covers)
        try:
            if is_covered and kind == "service_worker":
                # One that has stopped waits for us again when it restarts.
                resume = runtime.RunIfWaitingForDebugger()
                session.listen(
                    inspector.TargetReloadedAfterCrash, dict, lambda _: session.post(resume)
                )
            elif is_covered:
                self._hold_children(session)
            if is_covered and kind != "iframe":
                self.workers[session] = event.target_info
            for cover in covers:
                cover.apply(session)
        finally:
            resumed = session.start(runtime.RunIfWaitingForDebugger())
            if not is_covered and kind != "iframe":
                resumed.on_done = lambda: _detach(session)

    def _on_gone(self, event: _Detached) -> None:
        live = self._tab.session.connection.sessions
        self._heard.intersection_update(live)
        self.workers = {worker: info for worker, info in self.workers.items() if worker.id in live}
        for cover in self._setups:
            for key in [key for key in cover.undos if key not in live]:
                cover.undos.pop(key).close()


def _auto_attach(*, wait: bool, kinds: list[target.FilterEntry] | None) -> target.SetAutoAttach:
    return target.SetAutoAttach(
        auto_attach=True, wait_for_debugger_on_start=wait, flatten=True, filter=kinds
    )


def _detach(session: Session) -> None:
    if session.parent is not None and session.ended is None:
        session.parent.post(target.DetachFromTarget(session_id=session.id))


def set_up_sessions(
    tab: Tab, setup: Setup, *, workers: bool = False, service_workers: bool = False
) -> Callable[[], None]:
    """Run `setup` on each of the tab's sessions, present and future. Returns the undo."""
    wanted = {"iframe": True, "worker": workers, "service_worker": service_workers}
    kinds = {kind for kind, is_wanted in wanted.items() if is_wanted}
    child_targets, added = tab.part(_ChildTargets), ChildSetup(setup, kinds)
    child_targets.add(added)
    return lambda: child_targets.remove(added)


def service_worker_of(tab: Tab, session: Session) -> TargetInfo | None:
    """The service worker that this session is attached to, if it is to one."""
    info = tab.part(_ChildTargets).workers.get(session)
    return info if info is not None and info.type == "service_worker" else None


async def confirm(tab: Tab, calls: Iterable[PendingCall[Any]], feature: str) -> None:
    """Wait for set-up calls. A frame that is busy or gone does not fail the tab."""
    pending = list(calls)
    for call in pending:
        if call.session is tab.session:
            await call.arrival()
            try:
                call.result()
            except ProtocolError as error:
                raise UnsupportedError(
                    f"This host does not support {feature}: {error.message}",
                    hint="Use Chrome, or a newer version of the host.",
                ) from error
    with anyio.move_on_after(_FRAME_TIMEOUT):
        for call in pending:
            with suppress(CdpError):
                await call.arrival()
