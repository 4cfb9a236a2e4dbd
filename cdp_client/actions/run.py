"""The steps of every action: find, observe, act, wait for effects, report."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol, TypedDict, TypeVar

import anyio

from cdp_client.actions.effects import (
    await_consequences,
    await_downloads,
    await_input,
    optional_wait,
    report,
)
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
    PageChangedError,
    TabClosedError,
)
from cdp_client.tab.activity import ActivityLog, DialogPolicy
from cdp_client.tab.deadline import Deadline, Retry, retry_pauses, start_deadline
from cdp_client.tab.foreground import in_front_if_slow
from cdp_client.tab.frames import Document
from cdp_client.tab.results import ActionResult
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Position

T = TypeVar("T")
ActionStep = Callable[["ActionRun", Found], Awaitable[None]]
PageActionStep = Callable[["ActionRun"], Awaitable[None]]

_RELEASING_SECONDS = 2.0


class ActionOptions(TypedDict, total=False):
    """The keyword arguments that every action takes.

    Attributes:
        timeout: Seconds for the whole action. The default is the page's.
        observe: Wait for the page to settle, and put what changed in the result's `diff`.
        dialog: What to do with a dialog that the action raises: `"accept"`, `"dismiss"` or
            `"hold"`. By default an alert is accepted, and a question is dismissed.
        prompt_text: What to type into a prompt that is accepted.
        no_wait_after: Do not wait for a navigation, a tab or a download that the action begins.
    """

    timeout: float | None
    observe: bool
    dialog: DialogPolicy | None
    prompt_text: str | None
    no_wait_after: bool | None


def check_options(action: str, options: ActionOptions) -> None:
    if unknown := options.keys() - ActionOptions.__optional_keys__:
        raise InvalidInputError(
            f"{action} has no option {min(unknown)!r}.",
            hint=f"Every action takes {', '.join(ActionOptions.__annotations__)}.",
        )


def within(deadline: Deadline, options: ActionOptions) -> ActionOptions:
    """For an action inside an operation. It ends first, so that its own error is the one raised."""
    return {**options, "timeout": max(0.01, round(deadline.remaining - 0.05, 2))}


@dataclass(frozen=True)
class ActionArguments:
    """What an action was given, for its listeners."""

    value: str | bool | list[str] | None = field(default=None, repr=False)
    secret: bool = False
    button: str = "left"
    modifiers: tuple[str, ...] = ()
    clicks: int = 1
    position: Position | None = None
    force: bool = False
    trial: bool = False
    # Seconds that a button or key is held, or that pass between typed keys.
    delay: float = 0
    # How many moves take the pointer there.
    steps: int | None = None
    # Where a drag ends.
    find_target: Finder | None = None
    target_position: Position | None = None


class ActionListener(Protocol):
    """Is told of each action on an element of a tab. The recorder is one."""

    async def before(self, run: ActionRun, found: Found) -> bool:
        """An attempt is about to act on `found`.

        Return True after work that took time: the element is then found again, and this is
        called again.
        """

    def failed(self, run: ActionRun) -> None:
        """That attempt failed or was cancelled. Another may follow."""

    async def after(self, run: ActionRun) -> None:
        """The action is done, and `run.result` is complete."""


def action_listeners(tab: Tab) -> list[ActionListener]:
    """The tab's own list. Append to it to listen."""
    return tab.part(_new_listener_list)


def _new_listener_list(tab: Tab) -> list[ActionListener]:
    return []


class ActionRun:
    """One action. `on_element` or `on_page` runs it, and passes it to the step that sends input."""

    # Set when the run starts.
    deadline: Deadline

    def __init__(
        self,
        tab: Tab,
        action: str,
        options: ActionOptions,
        arguments: ActionArguments | None = None,
    ) -> None:
        check_options(action, options)
        self.tab = tab
        self.arguments = arguments or ActionArguments()
        self.result = ActionResult(action)
        self.activity = ActivityLog(options.get("dialog"), options.get("prompt_text"))
        self.frame = tab.frames.main
        self.find: Finder | None = None
        self.new_documents: NewDocuments | None = None
        # Input has reached the page, so there is no second attempt.
        self.committed = False
        self._options = options
        self._observer: Observer | None = None
        # Those that were told of this attempt, and not yet of its end.
        self._listeners: list[ActionListener] = []
        # What stopped the last attempt, which explains a timeout again if the input is retracted.
        self._last_error: CdpError | None = None

    async def on_element(self, find: Finder, step: ActionStep) -> ActionResult:
        """Run `step` on the element that `find` gives, until it succeeds or has sent input."""
        self.find = find
        return await self._perform(partial(self._attempt_on_element, find, step))

    async def on_page(self, step: PageActionStep) -> ActionResult:
        """Run a step that has no element, such as raw input."""
        return await self._perform(partial(self._attempt_on_page, step))

    async def _perform(self, attempt: Callable[[], Awaitable[None]]) -> ActionResult:
        tab, action, timeout = self.tab, self.result.action, self._options.get("timeout")
        with start_deadline(
            action.capitalize(), timeout, tab.timeout, span=action.split()[0]
        ) as self.deadline:
            async with tab.input_lock, in_front_if_slow(tab):
                tab.session.raise_if_unusable()
                with ExitStack() as undo:
                    undo.callback(tab.close_activity_log, self.activity)
                    undo.callback(self._tell_failed)
                    if self._options.get("observe"):
                        self._observer = Observer(tab, self.deadline, undo)
                    await self._repeat(attempt)
                    await self._wait_for_effects()
                    await self._report()
        return self.result

    async def _repeat(self, attempt: Callable[[], Awaitable[None]]) -> None:
        """Until an attempt succeeds or fails for good, or the deadline passes."""
        for pause in retry_pauses():
            try:
                await self._try_once(attempt)
                return
            except (Retry, PageChangedError) as failure:
                self.deadline.note_failure(failure)
            except CdpError as error:
                error.message += "".join(f"\n{d}: {d.outcome}" for d in self.activity.dialogs[:5])
                raise
            await anyio.sleep(pause)

    async def _try_once(self, attempt: Callable[[], Awaitable[None]]) -> None:
        """Once input has reached the page, nothing that goes wrong leads to another attempt."""
        try:
            document = self.tab.frames.main.document
            if not document.takes_input:
                await document.world.call(None, "untilInputIsTaken")
                document.takes_input = True
            await attempt()
        except Retry as failure:
            if self.committed:
                if self.tab.session.ended:
                    self.tab.session.raise_if_unusable()
                raise failure.error from None
            raise
        except (PageChangedError, DialogOpenError, TabClosedError):
            if not self.committed:
                raise
            self.result.notes.append("The page moved on before the outcome could be read back.")

    async def _attempt_on_element(self, find: Finder, step: ActionStep) -> None:
        self._tell_failed()
        found = await self._find(find)
        # Observing and listening take time, in which the element may become another.
        if await self._observe(found.handle.document):
            found = await self._find(find)
        for listener in list(action_listeners(self.tab)):
            self._listeners.append(listener)
            while await listener.before(self, found):
                found = await self._find(find)
        await self._act(step, found)

    async def _attempt_on_page(self, step: PageActionStep) -> None:
        await self._observe(self.frame.document)
        await step(self)

    # The five steps

    async def _find(self, find: Finder) -> Found:
        found, result = await find(self.deadline), self.result
        result.role, result.name, result.ref = found.role, found.name, found.ref
        result.strategy, result.strategy_index = found.strategy, found.strategy_index
        result.healed |= found.healed
        result.renamed_from = result.renamed_from or found.renamed_from
        return found

    async def _observe(self, document: Document) -> bool:
        """Note how the page is now, to report what changes. True if that took time."""
        return self._observer is not None and await self._observer.begin(document)

    async def _act(self, step: ActionStep, found: Found) -> None:
        self.frame = found.handle.document.frame
        self.new_documents = NewDocuments(self.tab)
        try:
            with self.new_documents.guarded(self.frame):
                await step(self, found)
        except NotActionable as failure:
            message = f"Cannot {self.result.action} {found}: it {failure.reason}."
            raise Retry(NotActionableError(message, hint=failure.hint)) from None
        if self.arguments.trial:
            self.result.notes.append(
                "It was only a trial: the element is ready, and was left alone."
            )
        elif self.arguments.force and self.committed and self.arguments.value is None:
            self.result.notes.append("It was forced, so another element may have got the input.")
        if self._observer is not None and found.handle.pixels is not None:
            self.result.notes.append("Changes to pixels are not listed; a visual scan shows them.")

    async def _wait_for_effects(self) -> None:
        self.deadline.reach("it was done, but the page has not answered since")
        # A dialog that is held, or the end of the tab, is an outcome and no failure.
        with suppress(DialogOpenError, TabClosedError, BrowserClosedError):
            await await_input(self.tab, self.frame, self.activity, self.deadline)
            if not self._options.get("no_wait_after"):
                await await_consequences(self.tab, self.frame, self.activity, self.deadline)
            await self._require_keys_arrived()
            if self._observer is not None:
                await self._observer.finish(self.activity, self.result)

    async def _report(self) -> None:
        if not self._options.get("no_wait_after"):
            await await_downloads(self.tab, self.activity, self.deadline)
        await report(self.tab, self.activity, self.result, self.deadline)
        while self._listeners:
            await self._listeners[0].after(self)
            del self._listeners[0]

    def _tell_failed(self) -> None:
        while self._listeners:
            self._listeners.pop().failed(self)

    async def _require_keys_arrived(self) -> None:
        if (documents := self.new_documents) is None:
            return
        if not documents.is_settled:
            with optional_wait(self.deadline, _RELEASING_SECONDS):
                await self.tab.until(lambda: documents.is_settled)
        if documents.swallowed_keys:
            raise NotActionableError(
                f"Cannot {self.result.action}: the page navigated before all of the keys had "
                "reached it. The new page got none of them.",
                hint="Take a snapshot to see where the tab is now.",
            )

    # What a step calls

    def commit(self) -> None:
        """Input is about to be sent, so there is no second attempt."""
        self.require_page_stays()
        self._last_error = self.deadline.obstacle or self._last_error
        self.committed = True
        # Only from here on is a dialog or a navigation this action's doing.
        if self.activity not in self.tab.activity_logs:
            self.tab.open_activity_log(self.activity)
        self.deadline.reach("input was sent and may have acted, but the page is not answering")

    def require_page_stays(self) -> None:
        if self.new_documents is not None and self.new_documents.is_traversing_history:
            raise NotActionable("is in a page that went back or forward before it had all input")

    def retract(self) -> None:
        """Nothing that was sent has changed the page, so another attempt is safe."""
        self.committed, self.deadline.stage = False, ""
        self.deadline.obstacle = self._last_error

    async def poll(
        self, read: Callable[[], Awaitable[T]], done: Callable[[T], object], most: float
    ) -> T:
        """Read until `done`, or for `most` seconds within the deadline. Give the last value."""
        seen = await read()
        with optional_wait(self.deadline, most):
            while not done(seen):
                await anyio.sleep(0.02)
                seen = await read()
        return seen
