"""Setting a popup up before it loads anything."""

from __future__ import annotations

from cdp_client.driver.tab import Attached
from cdp_client.driver.targets import Targets
from cdp_client.protocol import runtime, target


async def hold_popups(targets: Targets) -> None:
    """From now on, a tab that one of ours opens waits until we have adopted it."""
    if targets.holds_popups:
        return
    targets.holds_popups = True
    connection = targets.connection
    root = connection.root
    already_open: set[str] = set()

    def on_attached(event: Attached) -> None:
        info = event.target_info
        if not event.waiting_for_debugger:
            if not call.done and info.type == "page":
                already_open.add(event.session_id)
            return
        session = connection.sessions[event.session_id]
        opener = targets.attached.get(info.opener_id)
        is_ours = opener is not None or targets.is_attaching(info.target_id)
        is_adopted = is_ours and info.type == "page" and info.target_id not in targets.attached
        if is_adopted:
            targets.known.setdefault(info.target_id, info)
            connection.shielded(targets.adopt, info.target_id, session, opener)
        session.post(runtime.RunIfWaitingForDebugger())
        if not is_adopted and info.type == "page":
            root.post(target.DetachFromTarget(session_id=session.id))

    def leave_the_others() -> None:
        # Asking for new tabs also attaches to every open one.
        for session_id in already_open - {tab.session.id for tab in targets.attached.values()}:
            root.post(target.DetachFromTarget(session_id=session_id))

    pages = [target.FilterEntry(type="page")]
    call = root.start(
        target.SetAutoAttach(
            auto_attach=True, wait_for_debugger_on_start=True, flatten=True, filter=pages
        )
    )
    call.on_done = leave_the_others
    root.listen(target.AttachedToTarget, Attached, on_attached)
    await call.arrival()
