"""A command that has been sent, and its reply to come."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator
from typing import Any, Generic, TypeVar

import anyio
import msgspec

from cdp_client.errors import CdpError, InvalidInputError
from cdp_client.wire.codec import decode_payload

R = TypeVar("R")


def seconds_or(default: float, timeout: object) -> float:
    if timeout is None:
        return default
    if isinstance(timeout, int | float) and 0 <= timeout < math.inf:
        return timeout
    raise InvalidInputError(
        f"The timeout {timeout!r} is not a number of seconds.",
        hint="Give one such as 5. Nothing waits without a deadline.",
    )


class PendingCall(Generic[R]):
    """Await it for the result. It has no deadline of its own: await it under one."""

    __slots__ = (
        "_arrived",
        "_outcome",
        "_pending",
        "_shape",
        "id",
        "method",
        "on_done",
        "outlasts_block",
        "session",
    )

    def __init__(
        self, session: object, pending: dict[int, PendingCall[Any]], method: str, shape: type[R]
    ) -> None:
        self.id = 0
        self.session = session
        self.method = method
        # Runs inside the reader, so it sees the reply in order with the events around it.
        self.on_done: Callable[[], None] | None = None
        self.outlasts_block = False
        self._pending = pending
        self._shape = shape
        self._outcome: msgspec.Raw | CdpError | None = None
        self._arrived: anyio.Event | None = None

    @property
    def done(self) -> bool:
        return self._outcome is not None

    @property
    def has_reply(self) -> bool:
        return isinstance(self._outcome, msgspec.Raw)

    def finish(self, outcome: msgspec.Raw | CdpError) -> None:
        self._outcome = outcome
        if self._arrived is not None:
            self._arrived.set()
        if self.on_done is not None:
            self.on_done()

    def result(self) -> R:
        """The result of a call that is done."""
        assert self._outcome is not None
        if isinstance(self._outcome, CdpError):
            raise self._outcome
        return decode_payload(self._outcome, self._shape, self.method)

    def abandon(self) -> None:
        """Stop waiting; a late reply is dropped."""
        self._pending.pop(self.id, None)

    async def arrival(self) -> None:
        """Wait until it is done, and leave it pending if cancelled."""
        if self._outcome is None:
            self._arrived = self._arrived or anyio.Event()
            await self._arrived.wait()

    async def _wait(self) -> R:
        try:
            await self.arrival()
        finally:
            self.abandon()
        return self.result()

    def __await__(self) -> Generator[Any, None, R]:
        return self._wait().__await__()
