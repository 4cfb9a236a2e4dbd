"""Extending routes, headers and credentials to the requests of service workers."""

from __future__ import annotations

from collections import Counter
from contextlib import ExitStack
from typing import Any

import anyio

from cdp_client.contexts.state import ContextState
from cdp_client.contexts.targets import Targets
from cdp_client.contexts.workers import hold_workers
from cdp_client.network.interception import GroupRules, intercept_worker
from cdp_client.tab.group import TabGroup, Undo
from cdp_client.tab.tab import Attached
from cdp_client.wire.call import PendingCall
from cdp_client.wire.session import Session

_BUSY_SECONDS = 2.0


class _Interceptions:
    """All workers of a context: a tab learns of one only after it has served the tab's page."""

    def __init__(self, targets: Targets) -> None:
        self.lock = anyio.Lock()
        self._targets = targets
        self._users: Counter[ContextState] = Counter()
        self._undos: dict[ContextState, Undo] = {}

    async def add(self, context_state: ContextState) -> None:
        targets = self._targets
        enabling: list[PendingCall[Any]] | None = []

        def set_up(session: Session, event: Attached, undo: ExitStack) -> bool:
            info = event.target_info
            context = targets.profiles.get(info.browser_context_id, targets.profiles[None])
            if context is not context_state or not info.url.startswith("http"):
                return False
            call = intercept_worker(session, info, lambda: targets.tabs_in(context), undo)
            if enabling is not None:
                enabling.append(call)
            return True

        if not self._users[context_state]:
            self._undos[context_state] = await hold_workers(targets, set_up, ("service_worker",))
        self._users[context_state] += 1
        running, enabling = enabling or [], None
        try:
            with anyio.move_on_after(_BUSY_SECONDS):
                for call in running:
                    await call.arrival()
        except BaseException:
            self.remove(context_state)
            raise

    def remove(self, context_state: ContextState) -> None:
        self._users[context_state] -= 1
        if not self._users[context_state]:
            del self._users[context_state]
            self._undos.pop(context_state)()


async def cover_service_workers(
    targets: Targets, context_state: ContextState, group: TabGroup
) -> None:
    """For as long as the group has rules."""
    interceptions, rules = targets.part(_Interceptions), group.part(GroupRules)
    async with interceptions.lock:
        if rules.covers_workers or not rules.count:
            return
        await interceptions.add(context_state)
        if rules.count:
            rules.covers_workers = True
            rules.undo.callback(interceptions.remove, context_state)
        else:
            interceptions.remove(context_state)
