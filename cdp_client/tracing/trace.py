"""Follow tabs, run their steps, and look at the page after each."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import TypeVar

import anyio

from cdp_client.errors import CdpError
from cdp_client.tab.deadline import Deadline, retry
from cdp_client.tab.group import TabGroup, Undo
from cdp_client.tab.results import ActionResult
from cdp_client.tab.tab import Tab
from cdp_client.tracing import steps
from cdp_client.tracing.changes import Changes
from cdp_client.tracing.logs import Logs
from cdp_client.tracing.picture import StepPictures
from cdp_client.tracing.secrets import TraceSecrets
from cdp_client.tracing.steps import Step
from cdp_client.util.text import mention, shorten

__tracebackhide__ = True

T = TypeVar("T")

_MOST_STEPS = 1_000
_MOST_PICTURE_BYTES = 20_000_000
_LOOKING_SECONDS = 4.0

# Filled while a call runs, as the calls that it makes are part of it. A task that it starts
# inherits the list, and finds it empty once the call is over.
_outer_call: ContextVar[list[str]] = ContextVar("outer_call")


class Trace:
    def __init__(self, title: str, *, screenshots: bool = True, snapshots: bool = True) -> None:
        self.title = title
        self.screenshots, self.snapshots = screenshots, snapshots
        self.started_at = time.time()
        self.secrets = TraceSecrets()
        self.logs = Logs(self.secrets)
        self.steps: deque[Step] = deque(maxlen=_MOST_STEPS)
        self.step_count = self.failure_count = self.tab_count = 0
        self._began = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def follow(self, group: TabGroup) -> Undo:
        """A context's tabs, present and future."""
        present = {tab.id for tab in group.tabs}
        return group.apply_to_tabs(lambda tab: TabTrace(self, tab, tab.id not in present).stop)

    def add_step(self, action: str, target: str, tab: int, began: float) -> Step:
        self.step_count += 1
        self.steps.append(Step(self.step_count, action, target, tab, began))
        return self.steps[-1]

    def end_step(self, step: Step, error: str = "") -> None:
        step.seconds, step.error = self.seconds - step.began, error
        self.failure_count += bool(error)
        self.secrets.note_typed()

    def drop_old_pictures(self) -> None:
        """Those of failed steps go last."""
        room = _MOST_PICTURE_BYTES
        for step in sorted(self.steps, key=lambda it: (not it.error, -it.number)):
            if step.picture is not None and (room := room - step.picture.size) < 0:
                step.picture, step.remark = None, "The picture made room for later ones."


class TabTrace:
    """A tab's `tracer`."""

    def __init__(self, trace: Trace, tab: Tab, is_new: bool) -> None:
        self._trace, self._tab = trace, tab
        self._pictures, self._changes = StepPictures(tab, trace.secrets), Changes(tab)
        self._looking = anyio.Lock()
        self._number = 0
        self._undo = undo = ExitStack()
        # It stays when the tab closes, as a call that then fails is a step too.
        self._earlier = tab.tracer if isinstance(tab.tracer, TabTrace) else None
        self._is_stopped = False
        tab.tracer = self
        undo.callback(tab.events.close.listen(undo.close))
        with suppress(CdpError):
            trace.logs.follow(tab, undo, lambda: trace.step_count, is_new=is_new)

    def stop(self) -> None:
        self._undo.close()
        self._is_stopped = True
        if self._tab.tracer is self:
            self._tab.tracer = self._other_trace()

    def _other_trace(self) -> TabTrace | None:
        """One that began before and goes on, as pytest's does beside a test's own."""
        while self._earlier is not None and self._earlier._is_stopped:
            self._earlier = self._earlier._earlier
        return self._earlier

    async def step(
        self,
        action: str,
        subject: str,
        arguments: Mapping[str, object],
        run: Callable[[], Awaitable[T]],
    ) -> T:
        if _outer_call.get(None):
            return await run()
        return await self._record(action, subject, arguments, run)

    async def _record(
        self,
        action: str,
        subject: str,
        arguments: Mapping[str, object],
        run: Callable[[], Awaitable[T]],
    ) -> T:
        if other := self._other_trace():
            run = partial(other._record, action, subject, arguments, run)
        trace = self._trace
        trace.secrets.declare(steps.declared_secrets(arguments))
        target, began = steps.target_text(subject, arguments), trace.seconds
        step = self.add_step(action, target, began) if steps.is_always_a_step(action) else None
        try:
            with _as_outer_call(action):
                result = await run()
        except BaseException as error:
            is_cancelled = not isinstance(error, Exception)
            # With no result, nothing says where the secret went.
            self._pictures.hides_canvases |= bool(arguments.get("secret"))
            if step is not None or not is_cancelled:
                step = step or self.add_step(action, target, began)
                trace.end_step(step, steps.error_text(error))
                if not is_cancelled:
                    await self.look(step)
            raise
        if step is not None:
            step.result, ref = steps.result_text(action, result), None
            if isinstance(result, ActionResult) and result.role:
                step.element, ref = mention(result.role, result.name), result.ref
                is_pixels = any(ref in frame.document.refs.visual for frame in self._tab.frames)
                if arguments.get("secret") and (is_pixels or result.role == "canvas"):
                    self._pictures.hides_canvases = True
            trace.end_step(step)
            await self.look(step, ref)
        return result

    def add_step(self, action: str, target: str, began: float) -> Step:
        if not self._number:
            self._number = self._trace.tab_count = self._trace.tab_count + 1
        return self._trace.add_step(action, target, self._number, began)

    async def look(self, step: Step, ref: str | None = None) -> None:
        """Nothing that goes wrong here is the step's failure."""
        step.url = shorten(self._tab.frames.main.url, 2_000)
        self._trace.secrets.note_tokens(step.url, {})
        with anyio.move_on_after(_LOOKING_SECONDS) as scope:
            deadline = Deadline("Tracing", _LOOKING_SECONDS, scope.deadline)
            try:
                async with self._looking:
                    await retry(deadline, lambda: self._look(step, ref, deadline))
            except Exception as error:
                cause = error.message if isinstance(error, CdpError) else repr(error)
                step.remark = shorten(f"The page could not be read: {cause}", 1_000)
        if scope.cancelled_caught:
            step.remark = f"The page could not be read within {_LOOKING_SECONDS:g} s."

    async def _look(self, step: Step, ref: str | None, deadline: Deadline) -> None:
        self._tab.session.raise_if_unusable()
        if self._trace.screenshots:
            step.picture = await self._pictures.take(deadline, ref, step.action)
            step.remark = "" if step.picture else "There is no picture, as a secret kept moving."
            self._trace.drop_old_pictures()
        else:
            await self._pictures.survey(deadline)
        if self._trace.snapshots:
            step.diff = await self._changes.since_last_step(deadline)


@contextmanager
def _as_outer_call(action: str) -> Iterator[None]:
    token = _outer_call.set(running := [action])
    try:
        yield
    finally:
        running.clear()
        _outer_call.reset(token)
