"""A user's script, under a deadline and a dialog policy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cdp_client.driver.evaluate import evaluate
from cdp_client.driver.journal import DialogPolicy
from cdp_client.driver.tab import Tab
from cdp_client.engine.deadline import deadline, retry
from cdp_client.engine.resolve import Finder
from cdp_client.errors import InvalidInputError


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
    with deadline("The script", timeout, tab.timeout) as progress:
        element = (await retry(progress, lambda: find(progress))).handle if find else None
        session = element.document.session if element else tab.session
        progress.reach("it has not finished, or the page is busy")
        with tab.journal(dialog) as journal:
            return await evaluate(
                session, script, args, element, lambda: tab.close_journal(journal)
            )
