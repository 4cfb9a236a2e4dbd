"""Perform one call in this process, and clean up even when a signal ends it."""

from __future__ import annotations

import asyncio
import logging
import signal
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path

import anyio

from cdp_client.cli.commands import Call
from cdp_client.errors import InvalidInputError
from cdp_client.ops.definition import Result
from cdp_client.ops.workspace import Workspace


class Interrupted(Exception):
    """A signal ended the call, and its clean-up has run."""

    def __init__(self, signal_number: int) -> None:
        super().__init__(signal_number)
        self.signal_number = signal_number


def perform(call: Call, note: Callable[[str], None]) -> Result:
    # With no handler at all, libraries' log records reach stderr, tracebacks included.
    logging.getLogger().addHandler(logging.NullHandler())
    return anyio.run(_perform, call, note)


async def _perform(call: Call, note: Callable[[str], None]) -> Result:
    with anyio.CancelScope() as scope, _cancel_on_signals(scope):
        async with AsyncExitStack() as resources:
            workspace = Workspace(
                settings=call.settings, folder=_folder(), note=note, resources=resources
            )
            result = await call.operation.handler(workspace, call.request)
    return result


def _folder() -> Path:
    try:
        return Path.cwd()
    except OSError:
        raise InvalidInputError(
            "The current folder no longer exists.", hint="Change to one that does."
        ) from None


@contextmanager
def _cancel_on_signals(scope: anyio.CancelScope) -> Iterator[None]:
    """Turn a signal into a cancellation, and the cancellation into `Interrupted`."""
    loop = asyncio.get_running_loop()
    received: list[int] = []

    def cancel(number: int, _frame: object) -> None:
        received.append(number)
        loop.call_soon_threadsafe(scope.cancel)

    # anyio's signal receiver is not available on Windows.
    numbers = [signal.SIGINT, signal.SIGTERM]
    hangup = getattr(signal, "SIGHUP", None)
    if hangup is not None and signal.getsignal(hangup) is not signal.SIG_IGN:  # nohup
        numbers.append(hangup)
    previous = {number: signal.signal(number, cancel) for number in numbers}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
        # This also replaces any error: Ctrl-C can reach the browser first and break the call.
        if received:
            raise Interrupted(received[0])
