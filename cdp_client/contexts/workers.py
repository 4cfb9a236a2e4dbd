"""Setting shared and service workers up before they run. They belong to an origin, not a tab."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field

from cdp_client.contexts.popups import hold_popups, hold_targets
from cdp_client.contexts.targets import Targets
from cdp_client.protocol import inspector, runtime, target
from cdp_client.tab.group import Undo
from cdp_client.tab.tab import Attached
from cdp_client.wire.session import Session

KINDS = ("shared_worker", "service_worker")
_RESUME = runtime.RunIfWaitingForDebugger()

# Says whether it wants the worker, and leaves on the stack what undoes its set-up.
WorkerSetup = Callable[[Session, Attached, ExitStack], bool]


@dataclass
class _Worker:
    session: Session
    event: Attached
    undos: dict[WorkerSetup, ExitStack] = field(default_factory=dict)
    stop_resuming: Undo | None = None

    def offer(self, set_up: WorkerSetup) -> None:
        if set_up(self.session, self.event, undo := ExitStack()):
            self.undos[set_up] = undo
            # One that has stopped waits for us again when it restarts. This listener comes last.
            if self.stop_resuming:
                self.stop_resuming()
            self.stop_resuming = self.session.listen(
                inspector.TargetReloadedAfterCrash, dict, lambda _: self.session.post(_RESUME)
            )


class _Workers:
    def __init__(self, targets: Targets) -> None:
        self._targets = targets
        self._root = targets.connection.root
        self._kinds: dict[WorkerSetup, tuple[str, ...]] = {}
        self._workers: list[_Worker] = []
        self._root.listen(target.AttachedToTarget, Attached, self._on_attached)

    async def add(self, set_up: WorkerSetup, kinds: tuple[str, ...]) -> None:
        self._kinds[set_up] = kinds
        for worker in self._live():
            if worker.event.target_info.type in kinds:
                worker.offer(set_up)
        await hold_targets(self._targets, *self._wanted()).arrival()

    def remove(self, set_up: WorkerSetup) -> None:
        del self._kinds[set_up]
        hold_targets(self._targets, *self._wanted())
        for worker in self._live():
            if undo := worker.undos.pop(set_up, None):
                undo.close()
            if not worker.undos:
                self._detach(worker.session)

    def _wanted(self) -> set[str]:
        return {kind for kinds in self._kinds.values() for kind in kinds}

    def _live(self) -> list[_Worker]:
        self._workers = [it for it in self._workers if it.undos and not it.session.ended]
        return self._workers

    def _on_attached(self, event: Attached) -> None:
        kind = event.target_info.type
        if kind not in KINDS or not (event.waiting_for_debugger or kind in self._wanted()):
            return
        session = self._targets.connection.sessions[event.session_id]
        worker = _Worker(session, event)
        for set_up, kinds in self._kinds.items():
            if kind in kinds:
                worker.offer(set_up)
        resumed = session.start(_RESUME)
        if worker.undos:
            self._workers = [*self._live(), worker]
        else:
            resumed.on_done = lambda: self._detach(session)

    def _detach(self, session: Session) -> None:
        self._root.post(target.DetachFromTarget(session_id=session.id))


async def hold_workers(
    targets: Targets, set_up: WorkerSetup, kinds: tuple[str, ...] = KINDS
) -> Undo:
    """Popups, and present and future workers of these kinds too. Returns the undo."""
    await hold_popups(targets)
    workers = targets.part(_Workers)
    try:
        await workers.add(set_up, kinds)
    except BaseException:
        workers.remove(set_up)
        raise
    return lambda: workers.remove(set_up)
