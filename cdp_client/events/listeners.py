"""A user's function on one kind of event, and the thing whose events they are."""

from __future__ import annotations

import inspect
import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import ExitStack, suppress
from difflib import get_close_matches
from functools import partial

import anyio

from cdp_client.errors import (
    BrowserClosedError,
    CdpError,
    EventOverflowError,
    InvalidInputError,
    TabClosedError,
)
from cdp_client.util.text import quote
from cdp_client.wire.events import DEFAULT_BUFFER
from cdp_client.wire.handlers import Handlers


class Listener:
    def __init__(
        self, subject: Subject, event: str, handler: Callable[..., object], *, once: bool = False
    ) -> None:
        self.event = event
        self.handler = handler
        self.handlers = subject.handlers
        self.undo = ExitStack()
        self.has_fired = False
        # Whether the browser's own request for the site's icon counts.
        self.hears_icon = False
        # For a wait's timeout: how far an event has got that is still on its way.
        self.progress = ""
        # What has been given, where several tabs may report the same thing.
        self.given: set[str] = set()
        self._subject = subject
        self._once = once
        self._call = with_payload(handler)
        self._is_active = True
        self._backlog: deque[object] = deque()
        self._awaited = 0
        # A handler of the sync API has a queue of its own, which it shares with the others.
        self._most_awaited = DEFAULT_BUFFER if getattr(handler, "keeps_order", None) is True else 1
        self._has_overflowed = False
        self._completing: set[anyio.CancelScope] = set()

    @property
    def is_idle(self) -> bool:
        return not (self._awaited or self._completing)

    def emit(self, payload: object) -> None:
        """Safe in the reader."""
        self.handlers.soon(partial(self._deliver, payload))

    def emit_later(self, complete: Callable[[], Awaitable[object]]) -> None:
        """For a payload that takes questions to the browser. If they fail, there is none."""
        scope = anyio.CancelScope()

        async def run() -> None:
            with scope, suppress(CdpError):
                self.emit(await complete())
                await self.handlers.caught_up()
            self._completing.discard(scope)
            self.handlers.changed.notify()

        if not self.handlers.is_over:
            self._completing.add(scope)
            self.handlers.start_soon(run)

    def stop(self) -> None:
        self._is_active = False
        self.undo.close()
        for scope in self._completing:
            scope.cancel()

    def _deliver(self, payload: object) -> Awaitable[None] | None:
        if not self._is_active:
            return None
        self.has_fired = True
        if self._once:
            self.stop()
        if self._awaited == self._most_awaited:
            self._keep(payload)
            return None
        try:
            result = self._call(payload)
        except BaseException as error:
            self._fail(error)
            return None
        if not inspect.isawaitable(result):
            return None
        self._awaited += 1
        return self._finish(result)

    def _keep(self, payload: object) -> None:
        if len(self._backlog) < DEFAULT_BUFFER:
            self._backlog.append(payload)
        elif not self._has_overflowed:
            self._has_overflowed = True
            error = EventOverflowError(
                f"A handler is {DEFAULT_BUFFER:,} events behind, so it misses some.", dropped=1
            )
            error.hint = "Make it quicker, or let it only collect the events."
            self._fail(error)

    async def _finish(self, result: object) -> None:
        """Await the handler, and then give it the events that came meanwhile."""
        while inspect.isawaitable(result) or self._backlog:
            try:
                if inspect.isawaitable(result):
                    work, result = result, None
                    await work
                else:
                    result = self._call(self._backlog.popleft())
            except BaseException as error:
                self._fail(error)
        self._awaited -= 1
        self._has_overflowed = False
        self.handlers.changed.notify()

    def _fail(self, error: BaseException) -> None:
        """Not only an `Exception`: `pytest.fail` raises none."""
        is_ending = anyio.current_effective_deadline() == -math.inf
        stops = isinstance(error, KeyboardInterrupt | SystemExit | GeneratorExit)
        if stops or (is_ending and not isinstance(error, Exception)):
            raise error
        if isinstance(error, anyio.get_cancelled_exc_class()):
            return  # The handler gave us a task, which its owner has cancelled.
        # Closing a page under a handler that reads it is no fault of the handler.
        if not (isinstance(error, TabClosedError | BrowserClosedError) and self._subject.has_left):
            error.add_note(f"It was raised by a handler of the event {quote(self.event)}.")
            self.handlers.fail(error, self._subject.owners)


def with_payload(function: Callable[..., object]) -> Callable[[object], object]:
    if not callable(function):
        raise InvalidInputError(
            f"A handler or a predicate is a function, not {type(function).__name__}.",
            hint="Give the function itself, without calling it.",
        )
    with suppress(TypeError, ValueError):  # Some built-in functions have no signature.
        if not inspect.signature(function).parameters:
            return lambda _: function()
    return function


class Subject(ABC):
    """A page, a context or a WebSocket, as its listeners and waits see it."""

    noun: str
    names: Collection[str]
    handlers: Handlers
    timeout: float
    # Those from `on` and `once`.
    listeners: list[Listener]

    @property
    @abstractmethod
    def owners(self) -> Sequence[object]:
        """The tabs and contexts whose next call raises a handler's error. Its own is first."""

    @property
    @abstractmethod
    def has_left(self) -> bool:
        """Whether a tab that a handler was working on may have closed."""

    @abstractmethod
    def connect(self, listener: Listener) -> None:
        """Feed it without waiting, and leave on its stack what undoes that."""

    @abstractmethod
    async def until(self, condition: Callable[[], object], event: str) -> None:
        """Wait, and fail once no such event can come. `wake` has the condition checked again."""

    def wake(self) -> None:
        self.handlers.changed.notify()

    def listen(self, event: str, handler: Callable[..., object], *, once: bool = False) -> Listener:
        self.check(event)
        listener = Listener(self, event, handler, once=once)
        self.handlers.is_used = True
        self.connect(listener)
        return listener

    def add(self, event: str, handler: Callable[..., object], *, once: bool) -> None:
        """A function listens once to an event, however often it is added."""
        listener = self.listen(event, handler, once=once)
        self.remove(event, handler)
        self.listeners.append(listener)
        listener.undo.callback(self.listeners.remove, listener)

    def remove(self, event: str, handler: Callable[..., object]) -> None:
        self.check(event)
        for listener in list(self.listeners):
            if listener.event == event and listener.handler == handler:
                listener.stop()

    def check(self, event: str) -> None:
        if not isinstance(event, str) or event not in self.names:
            nearest = get_close_matches(str(event).lower(), self.names, n=1)
            guess = f" Did you mean {quote(nearest[0])}?" if nearest else ""
            raise InvalidInputError(
                f"A {self.noun} has no event {quote(str(event))}.{guess}",
                hint=f"Its events are {', '.join(sorted(self.names))}.",
            )
