"""A subscriber's own bounded queue of events."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Generic, Self, TypeVar

import anyio
import anyio.lowlevel
import msgspec

from cdp_client.errors import CdpError, CdpTimeoutError, EventOverflowError, InvalidInputError
from cdp_client.wire.call import seconds_or

E = TypeVar("E")

DEFAULT_BUFFER = 10_000
_MAX_BUFFERED_BYTES = 128 * 1024 * 1024


class Signal:
    """Wakes every waiter whenever something may have changed."""

    def __init__(self) -> None:
        self._event: anyio.Event | None = None

    def notify(self) -> None:
        if self._event is not None:
            self._event.set()
            self._event = None

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._event = self._event or anyio.Event()
            await self._event.wait()


class EventStream(Generic[E]):
    """Collects events from the moment it is made; use it with `with` or `async with`.

    The reader never waits for it. When it is full, new events are counted instead of kept, and
    reading raises `EventOverflowError` at the place where they are missing.
    """

    def __init__(
        self,
        decode: Callable[[str, msgspec.Raw], E],
        buffer: int,
        timeout: float,
        unsubscribe: Callable[[], None],
    ) -> None:
        self._decode = decode
        self._buffer = buffer
        self._timeout = timeout
        self._unsubscribe = unsubscribe
        self._queue: deque[tuple[str, msgspec.Raw] | int] = deque()
        self._bytes = 0
        self._closed = False
        self._failure: CdpError | None = None
        self._changed = Signal()

    def push(self, method: str, params: msgspec.Raw) -> None:
        """Internal: add an event, or count it as dropped if the stream is full."""
        queue = self._queue
        if len(queue) < self._buffer and self._bytes < _MAX_BUFFERED_BYTES:
            queue.append((method, params))
            self._bytes += len(params)
        elif queue and isinstance(dropped := queue[-1], int):
            queue[-1] = dropped + 1
        else:
            queue.append(1)
        self._changed.notify()

    def fail(self, error: CdpError) -> None:
        """End the stream with an error, after what it already holds."""
        self._failure = self._failure or error
        self._changed.notify()

    def close(self) -> None:
        """Stop collecting events. Leaving the `with` block does this."""
        self._closed = True
        self._unsubscribe()
        self._changed.notify()

    async def receive(self, timeout: float | None = None) -> E:
        """Wait for the next event, for at most `timeout` seconds.

        Raises:
            CdpTimeoutError: None came in time.
            EventOverflowError: Events were dropped here. The stream can be read on.
        """
        seconds = seconds_or(self._timeout, timeout)
        with anyio.move_on_after(seconds):
            async for event in self:
                return event
            raise InvalidInputError(
                "The event stream is closed.", hint="Read it inside its `with` block."
            )
        raise CdpTimeoutError(
            f"No event came in {seconds:g} s.",
            hint="Enable the event's domain, and open the stream before triggering the event.",
        )

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> E:
        await anyio.lowlevel.checkpoint_if_cancelled()
        await self._changed.until(lambda: self._queue or self._closed or self._failure)
        if not self._queue:
            raise self._failure or StopAsyncIteration
        item = self._queue.popleft()
        if isinstance(item, int):
            raise EventOverflowError(
                f"{item:,} events were dropped here: the stream's buffer was full.", dropped=item
            )
        self._bytes -= len(item[1])
        return self._decode(*item)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        self.close()
