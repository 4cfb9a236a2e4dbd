"""Whether a control keeps a new value, once the page has answered it and the focus has left."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal

import anyio

from cdp_client.actions.effects import optional_wait, start_flush
from cdp_client.actions.input_requests import Requests, watch_requests
from cdp_client.actions.run import ActionRun
from cdp_client.elements.field_state import Field, FieldAnswer, read_answer, read_back, read_field
from cdp_client.errors import AmbiguousError, PageChangedError, StaleRefError
from cdp_client.tab.deadline import Retry
from cdp_client.tab.frames import Handle

# In seconds. A timer's length cannot be read, so the wait for one covers the usual debounces.
_TIMER = 0.6
_TIMER_AFTER_RESPONSE = 0.35
_MOMENT = 0.05
# A body that the page does not read never finishes.
_BODY = 0.3
_LONGEST = 3.0
# For a page to echo input through its own state.
_ECHOING = 0.3
_MOST_ROUNDS = 3

_Left = FieldAnswer | Literal["popup"] | None


@contextmanager
def watch_answer(run: ActionRun, control: Handle) -> Iterator[ValueCheck]:
    """Enter it before the input is sent."""
    with watch_requests(run.tab, control.world.session) as requests:
        control.world.post("watchAnswer", control.arg)
        try:
            yield ValueCheck(run, control, requests)
        finally:
            control.world.post("stopAnswer")


class ValueCheck:
    def __init__(self, run: ActionRun, control: Handle, requests: Requests) -> None:
        self._run = run
        self._requests = requests
        self._ends_at: float | None = None
        # The page may draw another in its place.
        self.control = control
        self.has_lost_focus = False
        # It kept the focus for the sake of a popup, such as a calendar.
        self.has_open_popup = False

    async def final(
        self,
        holds: Callable[[Field], bool],
        answer: FieldAnswer | None = None,
        *,
        leaves: bool = True,
    ) -> Field:
        """The control as it stays. With `leaves`, it also loses the focus for a moment."""
        field = await self._echoed(await self.answered(answer), holds)
        if not (leaves and holds(field) and field.connected) or self.is_navigating():
            return field
        return await self._leave(field, holds, closes_popup=False)

    async def left(self, holds: Callable[[Field], bool]) -> Field:
        """A combobox after it has lost the focus, which is when it drops a text it won't take."""
        field = await self._leave(await read_back(self.control), holds, closes_popup=True)
        # The next input gets a wait of its own.
        self._ends_at = None
        return field

    @property
    def awaits_response(self) -> bool:
        return bool(self._requests.unanswered)

    async def _leave(
        self, field: Field, holds: Callable[[Field], bool], *, closes_popup: bool
    ) -> Field:
        world = self.control.world
        leaving = world.begin(_Left, "leave", self.control.arg, closes_popup)
        self._run.activity.flush = start_flush(world.session)
        if not isinstance(answer := await leaving, FieldAnswer):
            self.has_open_popup = answer == "popup"
            return field
        self.has_lost_focus = True
        field = await self.answered(answer)
        if answer.is_away and not self.is_navigating():
            field = await world.call(Field, "comeBack", self.control.arg)
        return await self._echoed(field, holds)

    async def answered(self, answer: FieldAnswer | None = None) -> Field:
        """The control after the timers and requests that the page began; at once if none."""
        answer = answer or await read_answer(self.control)
        requests = self._requests
        has_timer = answer.timer or requests.has_messaged
        pause = _TIMER if has_timer else _MOMENT if answer.frame or answer.was_busy else 0
        # What goes on at all times is no reason to wait longer.
        is_background = answer.was_busy and not answer.frame
        requests.has_messaged = False
        for _ in range(_MOST_ROUNDS):
            if not (pause or requests.new):
                break
            await self._wait(lambda: False, pause)
            had_requests = await self._await_responses()
            if self.is_navigating():
                return answer.field
            answer = await self.control.world.call(FieldAnswer, "answerAgain", self.control.arg)
            if had_requests:
                pause = _TIMER_AFTER_RESPONSE if answer.timer else 0
            else:
                pause = _TIMER if answer.timer and pause == _MOMENT and not is_background else 0
        return await self._or_replacement(answer.field)

    async def _await_responses(self) -> bool:
        requests = self._requests
        if not (ids := requests.take_new()):
            return False
        await self._wait(lambda: not ids & requests.unanswered, _LONGEST)
        await self._wait(lambda: not ids & requests.unfinished, _BODY)
        await self._wait(lambda: False, _MOMENT)
        note = "A request that the page made meanwhile is still unanswered."
        if ids & requests.unanswered and note not in self._run.result.notes:
            self._run.result.notes.append(note)
        return True

    async def _wait(self, condition: Callable[[], object], most: float) -> None:
        run, now = self._run, anyio.current_time()
        self._ends_at = self._ends_at or now + min(_LONGEST, run.deadline.remaining * 0.7)
        with optional_wait(run.deadline, min(most, self._ends_at - now)):
            await run.tab.until(lambda: condition() or self.is_navigating())

    def is_navigating(self) -> bool:
        """A document that is being replaced answers no call."""
        document = self.control.document
        frames = [document.frame, *document.frame.ancestors()]
        began = self._run.activity.began
        return not document.is_current or any(f.navigating and f.id in began for f in frames)

    async def _or_replacement(self, field: Field) -> Field:
        if not field.connected:
            with suppress(PageChangedError):
                self.control, duplicate = await read_field(await relocate(self._run, self.control))
                if field.secret:
                    duplicate.secret = True
                    await self.control.world.call(None, "keepSecret", self.control.arg)
                return duplicate
        self.control = Handle(self.control.document, field.node)
        return field

    async def _echoed(self, field: Field, holds: Callable[[Field], bool]) -> Field:
        if holds(field) or self.is_navigating():
            return field
        return await self._run.poll(lambda: read_back(self.control), holds, _ECHOING)


async def relocate(run: ActionRun, control: Handle) -> Handle:
    """The control that the page drew in place of the one that was acted on."""
    if run.find is not None and control.document.is_current:
        with suppress(Retry, StaleRefError, AmbiguousError):
            other = (await read_field((await run.find(run.deadline)).handle))[0]
            if await other.world.call(bool, "isInSameRow", other.arg):
                return other
    raise PageChangedError("The element was removed from the page.")
