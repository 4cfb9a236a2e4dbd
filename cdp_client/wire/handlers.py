"""Running users' handlers in order and outside the reader, and keeping their errors for them."""

from __future__ import annotations

from collections import deque
from collections.abc import Awaitable, Callable, Collection, Coroutine
from contextvars import ContextVar
from typing import Any

import anyio

from cdp_client.wire.debug_log import log
from cdp_client.wire.events import Signal

# It never raises. What it returns is awaited while the later jobs go on.
Job = Callable[[], Awaitable[None] | None]

_MOST_FAILURES = 100
_PREPARING_SECONDS = 2.0
_is_in_handler = ContextVar("is_in_handler", default=False)


class Handlers:
    """Those of one connection."""

    def __init__(
        self, start_soon: Callable[[Callable[[], Coroutine[Any, Any, None]]], object]
    ) -> None:
        self.start_soon = start_soon
        self.is_used = False
        self.is_over = False
        # Told whenever a handler has finished with an event.
        self.changed = Signal()
        self._jobs: deque[Job] = deque()
        self._follow_ups: list[Job] | None = None
        self._is_dispatching = False
        self._preparing = 0
        self._failures: list[tuple[BaseException, Collection[object]]] = []

    def soon(self, job: Job) -> None:
        """Queue a job. One that another job queues comes straight after that one."""
        if self._follow_ups is not None:
            self._follow_ups.append(job)
        elif not self.is_over:
            self._jobs.append(job)
            if not self._is_dispatching:
                self._is_dispatching = True
                self.start_soon(self._dispatch)

    async def _dispatch(self) -> None:
        _is_in_handler.set(True)
        while self._jobs:
            self._follow_ups = []
            try:
                work = self._jobs.popleft()()
            finally:
                self._jobs.extendleft(reversed(self._follow_ups))
                self._follow_ups = None
            if work is not None:
                # This task stays with the handler, so that it has begun before the next does.
                self.start_soon(self._dispatch)
                return await work
        self._is_dispatching = False
        return None

    async def caught_up(self) -> None:
        """Wait until the events so far have been handed out. It waits for no async handler."""
        if self._jobs and not self.is_over:
            reached = anyio.Event()
            self._jobs.append(reached.set)
            await reached.wait()

    def prepare(self, set_up: Callable[[], Awaitable[object]]) -> None:
        """Finish setting a listener up before the next call, as `on` cannot wait itself."""

        async def run() -> None:
            try:
                with anyio.move_on_after(_PREPARING_SECONDS):
                    await set_up()
            finally:
                self._preparing -= 1
                self.changed.notify()

        if not self.is_over:
            self._preparing += 1
            self.start_soon(run)

    async def prepared(self) -> None:
        await self.changed.until(lambda: not self._preparing)

    def fail(self, error: BaseException, owners: Collection[object]) -> None:
        """Keep a handler's error for the next call on one of these tabs or contexts."""
        self.is_used = True
        if self.is_over or len(self._failures) >= _MOST_FAILURES:
            _log(error)
        else:
            self._failures.append((error, owners))

    def raise_failure(self, owner: object) -> None:
        """Raise the first error that is kept for it, and log the others."""
        if self._failures and not _is_in_handler.get():
            errors = [error for error, owners in self._failures if owner in owners]
            self._failures = [kept for kept in self._failures if owner not in kept[1]]
            for error in errors[1:]:
                _log(error)
            if errors:
                raise errors[0]

    def end(self, failure: BaseException | None) -> BaseException | None:
        """What leaving the connection raises: its own failure, or else a handler's."""
        self.is_over = True
        errors, self._failures = [error for error, _ in self._failures], []
        if failure is None and errors:
            failure = errors.pop(0)
        for error in errors:
            _log(error)
        return failure


def _log(error: BaseException) -> None:
    """Without its message, which may quote a page's secrets."""
    import traceback

    place = "".join(traceback.format_tb(error.__traceback__, limit=-1)).rstrip()
    log.error("A handler of an event raised %s\n%s", type(error).__name__, place)
