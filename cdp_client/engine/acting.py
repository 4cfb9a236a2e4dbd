"""The frame around every action: find, check and retry under one deadline, then report."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypedDict

from cdp_client.driver.aiming import Obstacle
from cdp_client.driver.journal import DialogPolicy, Journal
from cdp_client.driver.tab import Tab
from cdp_client.driver.world import PageChangedError
from cdp_client.engine.deadline import NotYet, Progress, deadline, retry
from cdp_client.engine.effects import await_consequences, report
from cdp_client.engine.resolve import Finder, Found
from cdp_client.errors import (
    BrowserClosedError,
    DialogOpenError,
    NotActionableError,
    TabClosedError,
)
from cdp_client.model.results import ActionResult


class ActionOptions(TypedDict, total=False):
    """What every action takes."""

    timeout: float | None
    dialog: DialogPolicy | None
    prompt_text: str | None


@dataclass
class Act:
    """One action in progress."""

    tab: Tab
    progress: Progress
    journal: Journal
    result: ActionResult
    # Input has reached the page, so there is no second attempt.
    committed: bool = False

    def commit(self) -> None:
        self.committed = True
        # Only from here on is a dialog or a navigation this action's doing.
        if self.journal not in self.tab.journals:
            self.tab.journals.append(self.journal)
        self.progress.reach(
            "the input was sent, so it may have acted, but the page is not answering"
        )

    def retract(self) -> None:
        """The input was swallowed before the page saw it."""
        self.committed, self.progress.stage = False, ""


Verb = Callable[[Act, Found], Awaitable[None]]


async def perform(
    tab: Tab, action: str, find: Finder, verb: Verb, options: ActionOptions
) -> ActionResult:
    result = ActionResult(action)
    with deadline(action.capitalize(), options.get("timeout"), tab.timeout) as progress:
        async with tab.input_lock:
            tab.wake()
            journal = Journal(options.get("dialog"), options.get("prompt_text"))
            act = Act(tab, progress, journal, result)
            try:
                found = await retry(progress, lambda: _attempt(act, find, verb))
                progress.reach("it was done, but the page has not answered since")
                # A dialog that is held, or the end of the tab, is an outcome and no failure.
                with suppress(DialogOpenError, TabClosedError, BrowserClosedError):
                    await await_consequences(tab, found.handle.document.frame, journal, progress)
                await report(tab, journal, result, progress)
            finally:
                tab.close_journal(journal)
    return result


async def _attempt(act: Act, find: Finder, verb: Verb) -> Found:
    found = await find(act.progress)
    result = act.result
    result.role, result.name, result.ref = found.role, found.name, found.ref
    result.healed |= found.healed
    result.renamed_from = result.renamed_from or found.renamed_from
    try:
        await verb(act, found)
    except Obstacle as obstacle:
        error = NotActionableError(f"Cannot {result.action} {found}: it {obstacle.reason}.")
        if act.committed:
            raise error from None
        raise NotYet(error) from None
    except (PageChangedError, DialogOpenError):
        if not act.committed:
            raise
        result.notes.append("The page moved on before the outcome could be read back.")
    return found
