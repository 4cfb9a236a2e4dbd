"""The frame around every action: find, check and retry under one deadline, then report."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import TypedDict, TypeVar

import anyio

from cdp_client.actions.effects import await_consequences, report, spare_time
from cdp_client.actions.new_documents import NewDocuments
from cdp_client.actions.observe import Observer
from cdp_client.elements.by_ref import Finder, Found
from cdp_client.elements.hit_test import Obstacle
from cdp_client.errors import (
    BrowserClosedError,
    CdpError,
    DialogOpenError,
    InvalidInputError,
    NotActionableError,
    TabClosedError,
)
from cdp_client.recorder.own_actions import Intent, Testimony
from cdp_client.tab.activity import DialogPolicy, Journal
from cdp_client.tab.deadline import NotYet, Progress, deadline, retry
from cdp_client.tab.foreground import in_front_if_slow
from cdp_client.tab.frames import Frame
from cdp_client.tab.results import ActionResult
from cdp_client.tab.tab import Tab
from cdp_client.tab.world import PageChangedError

T = TypeVar("T")

_RELEASING_SECONDS = 2.0


class ActionOptions(TypedDict, total=False):
    """What every action takes."""

    timeout: float | None
    # Wait for the page to settle, and report what changed.
    observe: bool
    dialog: DialogPolicy | None
    prompt_text: str | None


@dataclass
class Act:
    """One action in progress."""

    tab: Tab
    progress: Progress
    journal: Journal
    result: ActionResult
    frame: Frame
    find: Finder | None = None
    new_documents: NewDocuments | None = None
    # Input has reached the page, so there is no second attempt.
    committed: bool = False
    # What stopped the last attempt, which explains a timeout again if the input is retracted.
    _obstacle: CdpError | None = None

    def commit(self) -> None:
        self._obstacle = self.progress.obstacle or self._obstacle
        self.committed = True
        # Only from here on is a dialog or a navigation this action's doing.
        if self.journal not in self.tab.journals:
            self.tab.open_journal(self.journal)
        self.progress.reach("input was sent and may have acted, but the page is not answering")

    def retract(self) -> None:
        """Nothing that was sent has changed the page, so another attempt is safe."""
        self.committed, self.progress.stage = False, ""
        self.progress.obstacle = self._obstacle

    async def poll(
        self, look: Callable[[], Awaitable[T]], done: Callable[[T], object], most: float
    ) -> T:
        """The last of the looks taken until `done`, or for `most` seconds within the deadline."""
        seen = await look()
        with spare_time(self.progress, most):
            while not done(seen):
                await anyio.sleep(0.02)
                seen = await look()
        return seen


Verb = Callable[[Act, Found], Awaitable[None]]
PageVerb = Callable[[Act], Awaitable[None]]


async def perform(
    tab: Tab,
    action: str,
    find: Finder,
    verb: Verb,
    options: ActionOptions,
    intent: Intent | None = None,
) -> ActionResult:
    """An action on an element."""
    testimony = Testimony(tab, action, intent or Intent())

    async def attempt(act: Act, observer: Observer | None) -> None:
        act.find = find
        testimony.withdraw()
        found = await find(act.progress)
        _note_target(act.result, found)
        if observer is not None and await observer.begin(found.handle.document):
            # The look took time, in which the element may have become another.
            found = await find(act.progress)
            _note_target(act.result, found)
        while await testimony.prepare(found, act.progress):
            described, found = found, await find(act.progress)
            _note_target(act.result, found)
            if found.handle == described.handle:
                break
        act.frame = found.handle.document.frame
        testimony.begin()
        act.new_documents = NewDocuments(tab)
        try:
            with act.new_documents.guarded(act.frame):
                await verb(act, found)
        except Obstacle as obstacle:
            raise NotYet(
                NotActionableError(f"Cannot {action} {found}: it {obstacle.reason}.")
            ) from None
        if observer is not None and found.handle.spot is not None:
            act.result.notes.append("Changes to pixels are not listed; a visual scan shows them.")

    return await _run(tab, action, attempt, options, testimony)


async def perform_on_page(
    tab: Tab, action: str, verb: PageVerb, options: ActionOptions
) -> ActionResult:
    """An action that has no element, such as raw input."""

    async def attempt(act: Act, observer: Observer | None) -> None:
        if observer is not None:
            await observer.begin(act.frame.document)
        await verb(act)

    return await _run(tab, action, attempt, options)


def _note_target(result: ActionResult, found: Found) -> None:
    result.role, result.name, result.ref = found.role, found.name, found.ref
    result.strategy, result.strategy_index = found.strategy, found.strategy_index
    result.healed |= found.healed
    result.renamed_from = result.renamed_from or found.renamed_from


def check_options(action: str, options: ActionOptions) -> None:
    if unknown := options.keys() - ActionOptions.__optional_keys__:
        raise InvalidInputError(
            f"{action} has no option {min(unknown)!r}.",
            hint=f"Every action takes {', '.join(ActionOptions.__annotations__)}.",
        )


def within(progress: Progress, options: ActionOptions) -> ActionOptions:
    """For an action inside an operation. It ends first, so that its own error is the one raised."""
    return {**options, "timeout": max(0.01, round(progress.remaining - 0.05, 2))}


async def _run(
    tab: Tab,
    action: str,
    attempt: Callable[[Act, Observer | None], Awaitable[None]],
    options: ActionOptions,
    testimony: Testimony | None = None,
) -> ActionResult:
    check_options(action, options)
    result = ActionResult(action)
    journal = Journal(options.get("dialog"), options.get("prompt_text"))
    with deadline(action.capitalize(), options.get("timeout"), tab.timeout) as progress:
        async with tab.input_lock, in_front_if_slow(tab):
            tab.session.raise_if_unusable()
            with ExitStack() as undo:
                undo.callback(tab.close_journal, journal)
                if testimony is not None:
                    undo.callback(testimony.withdraw)
                act = Act(tab, progress, journal, result, tab.frames.main)
                observer = Observer(tab, progress, undo) if options.get("observe") else None
                try:
                    await retry(progress, lambda: _once(act, lambda: attempt(act, observer)))
                except CdpError as error:
                    error.message += "".join(f"\n{d}: {d.outcome}" for d in journal.dialogs[:5])
                    raise
                progress.reach("it was done, but the page has not answered since")
                # A dialog that is held, or the end of the tab, is an outcome and no failure.
                with suppress(DialogOpenError, TabClosedError, BrowserClosedError):
                    await await_consequences(tab, act.frame, journal, progress)
                    await _require_keys_arrived(act)
                    if observer is not None:
                        await observer.finish(journal, result)
                await report(tab, journal, result, progress)
                if testimony is not None:
                    await testimony.confirm(result, progress)
    return result


async def _require_keys_arrived(act: Act) -> None:
    if (arrivals := act.new_documents) is None:
        return
    if not arrivals.is_settled:
        with spare_time(act.progress, _RELEASING_SECONDS):
            await act.tab.until(lambda: arrivals.is_settled)
    if arrivals.swallowed_keys:
        raise NotActionableError(
            f"Cannot {act.result.action}: the page navigated before all of the keys had reached "
            "it. The new page got none of them.",
            hint="Take a snapshot to see where the tab is now.",
        )


async def _once(act: Act, attempt: Callable[[], Awaitable[None]]) -> None:
    """Once input has reached the page, nothing that goes wrong leads to another attempt."""
    try:
        document = act.tab.frames.main.document
        if not document.takes_input:
            await document.world.call(None, "untilInputIsTaken")
            document.takes_input = True
        await attempt()
    except NotYet as failure:
        if act.committed:
            if act.tab.session.ended:
                act.tab.session.raise_if_unusable()
            raise failure.error from None
        raise
    except (PageChangedError, DialogOpenError, TabClosedError):
        if not act.committed:
            raise
        act.result.notes.append("The page moved on before the outcome could be read back.")
