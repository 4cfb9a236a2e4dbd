"""A command's side: find the keeper or start it, and hand it one call. Imports stay light."""

from __future__ import annotations

import os
import signal
import socket
import time
from collections.abc import Callable
from contextlib import closing, suppress

from cdp_client.errors import KeeperError
from cdp_client.keeper import messages
from cdp_client.keeper.locks import is_locked, locked
from cdp_client.keeper.state_dir import Address, StateDir, code_version
from cdp_client.ops.calls import Answer, Call, Failure
from cdp_client.ops.request import LOADING_SECONDS

# Covers a start on a loaded machine, and the end of a predecessor's browser.
_START_TIMEOUT = 40.0
_GREETING_TIMEOUT = 10.0
_STOP_TIMEOUT = 3.0
# A call's steps have deadlines of their own: connect, attach, await its turn, act, observe.
_MOST_STEPS = 6


class _Line:
    """A connection to a keeper that has proved who it is."""

    def __init__(self, address: Address, max_wait: float) -> None:
        self._socket = socket.socket()
        self._received = bytearray()
        try:
            self._socket.settimeout(max_wait)
            self._socket.connect(("127.0.0.1", address.port))
            self.send(address.knock.encode() + b"\n")
            if self.read(time.monotonic() + max_wait) != address.reply.encode():
                raise ConnectionError("not the keeper")
        except BaseException:
            self.close()
            raise

    def send(self, data: bytes) -> None:
        self._socket.settimeout(_GREETING_TIMEOUT)
        self._socket.sendall(data)

    def read(self, deadline: float) -> bytes:
        # In short waits, as Ctrl-C does not interrupt one on Windows.
        self._socket.settimeout(0.2)
        while (end := self._received.find(b"\n")) < 0:
            if time.monotonic() > deadline:
                raise TimeoutError
            with suppress(TimeoutError):
                if not (chunk := self._socket.recv(1 << 20)):
                    raise ConnectionError("the keeper hung up")
                self._received += chunk
        line = bytes(self._received[:end])
        del self._received[: end + 1]
        return line

    def close(self) -> None:
        self._socket.close()


def ask(
    state_dir: StateDir,
    call: Call,
    note: Callable[[str], None],
    *,
    start: bool,
    ending: bool = False,
) -> Answer | Failure | None:
    """The keeper's answer, or None if there is no keeper and `start` is false.

    A saved browser starts one in any case. With `ending`, the keeper and any saved browser are
    gone on return, even if it had stopped answering.
    """
    try:
        reached = _reach(state_dir, note, start=start, ending=ending)
        outcome = None if reached is None else _converse(reached[1], call, note)
        if ending:
            if reached is not None:
                _await_end(state_dir, reached[0])
            state_dir.tab.unlink(missing_ok=True)
            with locked(state_dir.gate, _START_TIMEOUT):
                if not is_locked(state_dir.alive):
                    if outcome is None and state_dir.saved.exists():
                        outcome = _closed(call)
                    state_dir.remove_browser()
    except OSError as error:
        raise KeeperError(f"The keeper cannot be used: {error}.") from None
    return outcome


def _closed(call: Call) -> Answer:
    from cdp_client.ops.navigation import Closed

    closed = Closed("browser")
    return Answer(closed.to_json() if call.as_json else str(closed))


def _converse(line: _Line, call: Call, note: Callable[[str], None]) -> Answer | Failure:
    allowed = (call.settings.timeout or LOADING_SECONDS) * _MOST_STEPS + _START_TIMEOUT
    deadline = time.monotonic() + allowed
    with closing(line):
        try:
            line.send(messages.encode(call))
            while isinstance(said := messages.decode_response(line.read(deadline)), messages.Note):
                note(said.text)
                deadline = time.monotonic() + allowed  # A long flow reports each step.
        except OSError as error:
            what = "stopped answering" if isinstance(error, TimeoutError) else "ended"
            # Never sent again: that could be a second click.
            raise KeeperError(
                f"The keeper {what} during the command, which may or may not have taken effect.",
                hint="Take a snapshot to see the page as it is now.",
            ) from None
    return said


def _reach(
    state_dir: StateDir, note: Callable[[str], None], *, start: bool, ending: bool
) -> tuple[Address, _Line] | None:
    deadline = time.monotonic() + _START_TIMEOUT
    version = code_version()
    while time.monotonic() < deadline:
        with locked(state_dir.gate, _START_TIMEOUT):
            # Only a live keeper's port is dialled; a dead one's may be anybody's by now.
            is_new = not is_locked(state_dir.alive)
            if is_new:
                state_dir.address.unlink(missing_ok=True)
                if not (start or (state_dir.saved.exists() and not ending)):
                    return None
                from cdp_client.keeper.spawn import start_keeper

                start_keeper(state_dir, deadline)
            address = state_dir.read_address()
        if address is not None and (line := _greet(state_dir, address, note, ending)):
            if is_new or address.code_version == version:
                return address, line
            with closing(line):
                line.send(messages.STOP + b"\n")
            note(
                "The keeper ran another version of cdp and was ended, "
                "along with its refs and any browser that it had launched."
            )
            _await_end(state_dir, address)
        time.sleep(0.01)
    raise KeeperError(f"No keeper was ready within {_START_TIMEOUT:g} s.")


def _greet(
    state_dir: StateDir, address: Address, note: Callable[[str], None], ending: bool
) -> _Line | None:
    try:
        return _Line(address, _STOP_TIMEOUT if ending else _GREETING_TIMEOUT)
    except ConnectionError:
        return None  # It is on its way out.
    except TimeoutError:
        if not ending:
            raise KeeperError(f"The keeper (process {address.pid}) does not answer.") from None
    with locked(state_dir.gate, _START_TIMEOUT):
        # While the lock is held and the address unchanged, that process id is still the keeper's.
        if is_locked(state_dir.alive) and state_dir.read_address() == address:
            os.kill(address.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
            note("The keeper did not answer, so it was killed.")
    return None


def _await_end(state_dir: StateDir, address: Address) -> None:
    deadline = time.monotonic() + _START_TIMEOUT
    while time.monotonic() < deadline:
        with locked(state_dir.gate, _START_TIMEOUT):
            if not is_locked(state_dir.alive) or state_dir.read_address() not in (None, address):
                return
        time.sleep(0.01)
    raise KeeperError(f"The keeper (process {address.pid}) did not end.")
