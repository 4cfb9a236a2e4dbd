"""A user's script, under a deadline and a dialog policy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cdp_client.elements.by_ref import Finder
from cdp_client.errors import InvalidInputError
from cdp_client.tab.activity import DialogPolicy
from cdp_client.tab.deadline import retry, start_deadline
from cdp_client.tab.evaluate import evaluate
from cdp_client.tab.tab import Tab


async def run_script(
    tab: Tab,
    find: Finder | None,
    script: str,
    args: Sequence[object],
    timeout: float | None,
    dialog: DialogPolicy | None,
) -> Any:
    if not isinstance(script, str):
        raise InvalidInputError("The script must be a string of JavaScript.")
    with start_deadline("The script", timeout, tab.timeout, span="evaluate") as deadline:
        element = (await retry(deadline, lambda: find(deadline))).handle if find else None
        session = element.document.session if element else tab.session
        deadline.reach("it has not finished, or the page is busy")
        with tab.activity(dialog) as activity:
            return await evaluate(
                session, script, args, element, lambda: tab.close_activity_log(activity)
            )
