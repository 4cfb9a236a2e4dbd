"""The frame around every action: find, check and retry under one deadline, then report."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import TypedDict, TypeVar

import anyio

from cdp_client.actions.effects import await_consequences, optional_wait, report
from cdp_client.actions.new_documents import NewDocuments
from cdp_client.actions.observe import Observer
from cdp_client.elements.by_ref import Finder, Found
from cdp_client.elements.hit_test import NotActionable
from cdp_client.errors import (
    BrowserClosedError,
    CdpError,
    DialogOpenError,
    InvalidInputError,
    NotActionableError,
    TabClosedError,
)
from cdp_client.recorder.own_actions import ActionArguments, ActionRecorder
from cdp_client.tab.activity import ActivityLog, DialogPolicy
from cdp_client.tab.deadline import Deadline, Retry, retry, start_deadline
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
class ActionRun:
    """One action in progress."""

    tab: Tab
    deadline: Deadline
    activity: ActivityLog
    result: ActionResult
    frame: Frame
    find: Finder | None = None
    new_documents: NewDocuments | None = None
    # Input has reached the page, so there is no second attempt.
    committed: bool = False
    # What stopped the last attempt, which explains a timeout again if the input is retracted.
    _obstacle: CdpError | None = None

    def commit(self) -> None:
        self._obstacle = self.deadline.obstacle or self._obstacle
        self.committed = True
        # Only from here on is a dialog or a navigation this action's doing.
        if self.activity not in self.tab.activity_logs:
            self.tab.open_activity_log(self.activity)
        self.deadline.reach("input was sent and may have acted, but the page is not answering")

    def retract(self) -> None:
        """Nothing that was sent has changed the page, so another attempt is safe."""
        self.committed, self.deadline.stage = False, ""
        self.deadline.obstacle = self._obstacle

    async def poll(
        self, look: Callable[[], Awaitable[T]], done: Callable[[T], object], most: float
    ) -> T:
        """The last of the looks taken until `done`, or for `most` seconds within the deadline."""
        seen = await look()
        with optional_wait(self.deadline, most):
            while not done(seen):
                await anyio.sleep(0.02)
                seen = await look()
        return seen


ActionStep = Callable[[ActionRun, Found], Awaitable[None]]
PageActionStep = Callable[[ActionRun], Awaitable[None]]


async def perform(
    tab: Tab,
    action: str,
    find: Finder,
    step: ActionStep,
    options: ActionOptions,
    arguments: ActionArguments | None = None,
) -> ActionResult:
    """An action on an element."""
    action_recorder = ActionRecorder(tab, action, arguments or ActionArguments())

    async def attempt(run: ActionRun, observer: Observer | None) -> None:
        run.find = find
        action_recorder.withdraw()
        found = await find(run.deadline)
        _note_target(run.result, found)
        if observer is not None and await observer.begin(found.handle.document):
            # The look took time, in which the element may have become another.
            found = await find(run.deadline)
            _note_target(run.result, found)
        while await action_recorder.prepare(found, run.deadline):
            described, found = found, await find(run.deadline)
            _note_target(run.result, found)
            if found.handle == described.handle:
                break
        run.frame = found.handle.document.frame
        action_recorder.begin()
        run.new_documents = NewDocuments(tab)
        try:
            with run.new_documents.guarded(run.frame):
                await step(run, found)
        except NotActionable as obstacle:
            raise Retry(
                NotActionableError(f"Cannot {action} {found}: it {obstacle.reason}.")
            ) from None
        if observer is not None and found.handle.pixels is not None:
            run.result.notes.append("Changes to pixels are not listed; a visual scan shows them.")

    return await _run(tab, action, attempt, options, action_recorder)


async def perform_on_page(
    tab: Tab, action: str, step: PageActionStep, options: ActionOptions
) -> ActionResult:
    """An action that has no element, such as raw input."""

    async def attempt(run: ActionRun, observer: Observer | None) -> None:
        if observer is not None:
            await observer.begin(run.frame.document)
        await step(run)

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


def within(deadline: Deadline, options: ActionOptions) -> ActionOptions:
    """For an action inside an operation. It ends first, so that its own error is the one raised."""
    return {**options, "timeout": max(0.01, round(deadline.remaining - 0.05, 2))}


async def _run(
    tab: Tab,
    action: str,
    attempt: Callable[[ActionRun, Observer | None], Awaitable[None]],
    options: ActionOptions,
    action_recorder: ActionRecorder | None = None,
) -> ActionResult:
    check_options(action, options)
    result = ActionResult(action)
    activity = ActivityLog(options.get("dialog"), options.get("prompt_text"))
    with start_deadline(
        action.capitalize(), options.get("timeout"), tab.timeout, span=action.split()[0]
    ) as deadline:
        async with tab.input_lock, in_front_if_slow(tab):
            tab.session.raise_if_unusable()
            with ExitStack() as undo:
                undo.callback(tab.close_activity_log, activity)
                if action_recorder is not None:
                    undo.callback(action_recorder.withdraw)
                run = ActionRun(tab, deadline, activity, result, tab.frames.main)
                observer = Observer(tab, deadline, undo) if options.get("observe") else None
                try:
                    await retry(deadline, lambda: _once(run, lambda: attempt(run, observer)))
                except CdpError as error:
                    error.message += "".join(f"\n{d}: {d.outcome}" for d in activity.dialogs[:5])
                    raise
                deadline.reach("it was done, but the page has not answered since")
                # A dialog that is held, or the end of the tab, is an outcome and no failure.
                with suppress(DialogOpenError, TabClosedError, BrowserClosedError):
                    await await_consequences(tab, run.frame, activity, deadline)
                    await _require_keys_arrived(run)
                    if observer is not None:
                        await observer.finish(activity, result)
                await report(tab, activity, result, deadline)
                if action_recorder is not None:
                    await action_recorder.confirm(result, deadline)
    return result


async def _require_keys_arrived(run: ActionRun) -> None:
    if (arrivals := run.new_documents) is None:
        return
    if not arrivals.is_settled:
        with optional_wait(run.deadline, _RELEASING_SECONDS):
            await run.tab.until(lambda: arrivals.is_settled)
    if arrivals.swallowed_keys:
        raise NotActionableError(
            f"Cannot {run.result.action}: the page navigated before all of the keys had reached "
            "it. The new page got none of them.",
            hint="Take a snapshot to see where the tab is now.",
        )


async def _once(run: ActionRun, attempt: Callable[[], Awaitable[None]]) -> None:
    """Once input has reached the page, nothing that goes wrong leads to another attempt."""
    try:
        document = run.tab.frames.main.document
        if not document.takes_input:
            await document.world.call(None, "untilInputIsTaken")
            document.takes_input = True
        await attempt()
    except Retry as failure:
        if run.committed:
            if run.tab.session.ended:
                run.tab.session.raise_if_unusable()
            raise failure.error from None
        raise
    except (PageChangedError, DialogOpenError, TabClosedError):
        if not run.committed:
            raise
        run.result.notes.append("The page moved on before the outcome could be read back.")
