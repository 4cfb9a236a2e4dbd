"""The keeper's side: take calls on a loopback port until there is no reason to stay."""

from __future__ import annotations

import hmac
import math
import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress

import anyio
from anyio.abc import SocketAttribute, SocketStream
from anyio.streams.buffered import BufferedByteReceiveStream

from cdp_client.errors import BrowserClosedError, CdpError
from cdp_client.keeper import messages
from cdp_client.keeper.address import Address, code_version
from cdp_client.keeper.messages import Accepted, CommandLine, Declined
from cdp_client.keeper.ref_counter import RefCounterFile
from cdp_client.keeper.saved_browser import SavedBrowser
from cdp_client.keeper.state_dir import StateDir, folder_name
from cdp_client.ops.calls import Answer, Call, Failure, answer, failure_from
from cdp_client.ops.definition import TextFormat
from cdp_client.ops.session_state import SessionState, open_session

_FIRST_CALL_TIMEOUT = 30.0
_MESSAGE_TIMEOUT = 10.0
_SAVING_TIMEOUT = 10.0
_LONGEST_KNOCK = 200
_LONGEST_CALL = 64 << 20
_CONNECTION_ERRORS = (
    OSError,
    anyio.EndOfStream,
    anyio.IncompleteRead,
    anyio.DelimiterNotFound,
    anyio.BrokenResourceError,
)

#: Parses a command line. None or an error means that the caller must deal with it.
CommandParser = Callable[[CommandLine], tuple[Call, TextFormat] | None]


class Keeper:
    def __init__(self, state_dir: StateDir, idle_seconds: float, parse: CommandParser) -> None:
        self._parse = parse
        self._state_dir = state_dir
        self._idle_seconds = idle_seconds
        self._told_to_stop = False
        self._has_served = False
        self._last_used = time.monotonic()
        self._calls: set[anyio.CancelScope] = set()
        self._call_ended = anyio.Event()
        self._knock, self._reply = secrets.token_hex(32), secrets.token_hex(32)

    def stop(self) -> None:
        """Safe in a signal handler."""
        self._told_to_stop = True

    async def run(self) -> None:
        counter_file, saved = RefCounterFile(self._state_dir.refs), SavedBrowser(self._state_dir)
        try:
            async with open_session(counter_file.number, lasts=True) as state:
                state.profile = saved.profile
                with suppress(OSError):
                    state.tab_id = self._state_dir.tab.read_text(errors="replace") or None
                state.on_choice = self._remember_tab
                await self._listen(state, saved)
                if state.browser is None or not state.browser.is_connected:
                    self._state_dir.tab.unlink(missing_ok=True)
                elif not (state.is_released or self._state_dir.saved.exists()):
                    await _save(state, saved, by_choice=False)
        finally:
            counter_file.close()
            if not self._state_dir.saved.exists():
                self._state_dir.remove_browser()

    def _remember_tab(self, tab_id: str) -> None:
        with suppress(OSError):
            self._state_dir.tab.write_text(tab_id)

    async def _listen(self, state: SessionState, saved: SavedBrowser) -> None:
        listener = await anyio.create_tcp_listener(local_host="127.0.0.1")
        async with listener, anyio.create_task_group() as tasks:
            port = listener.extra(SocketAttribute.local_port)
            tasks.start_soon(listener.serve, lambda stream: self._serve(state, saved, stream))
            self._state_dir.write_address(
                Address(
                    pid=os.getpid(),
                    port=port,
                    knock=self._knock,
                    reply=self._reply,
                    code_version=code_version(),
                )
            )
            while not self._is_done(state):
                with anyio.move_on_after(0.25):
                    await self._call_ended.wait()
                    self._call_ended = anyio.Event()
                await self._stop_if_idle(state, saved)
            self.stop()
            with suppress(OSError):
                self._state_dir.address.unlink()
            for call in self._calls:
                call.cancel()
            with anyio.move_on_after(_MESSAGE_TIMEOUT):
                while self._calls:  # Each tells its caller why it ended.
                    await anyio.sleep(0.005)
            tasks.cancel_scope.cancel()

    def _is_done(self, state: SessionState) -> bool:
        if self._told_to_stop or state.is_released:
            return True
        if self._calls:
            return False
        if not self._state_dir.address.exists():  # Nobody could find it again.
            return True
        if state.browser is None:
            return self._has_served or time.monotonic() - self._last_used > _FIRST_CALL_TIMEOUT
        return not state.browser.is_connected

    async def _stop_if_idle(self, state: SessionState, saved: SavedBrowser) -> None:
        since = self._last_used
        if self._calls or state.browser is None or time.monotonic() - since < self._idle_seconds:
            return
        if not await _save(state, saved, by_choice=True):
            self._last_used = time.monotonic()
        elif self._calls or self._last_used != since:  # A command came meanwhile.
            saved.drop()
        else:
            self.stop()

    async def _serve(self, state: SessionState, saved: SavedBrowser, stream: SocketStream) -> None:
        lines = BufferedByteReceiveStream(stream)
        async with stream:
            with suppress(*_CONNECTION_ERRORS):
                with anyio.fail_after(_MESSAGE_TIMEOUT):
                    knock = await lines.receive_until(b"\n", _LONGEST_KNOCK)
                # A caller that is turned away here has sent nothing yet, and starts a successor.
                if not hmac.compare_digest(knock, self._knock.encode()) or self._is_done(state):
                    return
                self._calls.add(work := anyio.CancelScope())
                is_used = False
                try:
                    await stream.send(self._reply.encode() + b"\n")
                    with anyio.fail_after(_MESSAGE_TIMEOUT):
                        line = await lines.receive_until(b"\n", _LONGEST_CALL)
                    if line == messages.STOP:
                        self.stop()
                    elif call := await self._accept(line, stream):
                        is_used = True
                        await _respond(state, saved, call, stream, work)
                finally:
                    self._calls.remove(work)
                    if is_used:
                        self._has_served, self._last_used = True, time.monotonic()
                    self._call_ended.set()

    async def _accept(self, line: bytes, stream: SocketStream) -> Call | None:
        """The call to perform. If there is none, the caller has been told."""
        try:
            request = messages.decode_request(line)
        except Exception as error:
            await stream.send(messages.encode(failure_from(error)))
            return None
        if isinstance(request, Call):
            return request
        call = None
        response: Accepted | Declined = Declined()
        with suppress(Exception):  # The caller meets the same error, and reports it.
            parsed = self._parse(request)
            if parsed and folder_name(parsed[0].settings) == self._state_dir.folder.name:
                call, text_format = parsed
                response = Accepted(call.as_json, text_format, messages.seconds_allowed(call))
        await stream.send(messages.encode(response))
        return call


async def _save(state: SessionState, saved: SavedBrowser, *, by_choice: bool) -> bool:
    """Whether the browser can now be let go of. A keeper that has the choice loses nothing."""
    from cdp_client.keeper.idle import has_settings, has_unsaved_work, is_in_use

    browser = state.browser
    assert browser is not None
    if has_settings(state, browser) or (by_choice and is_in_use(state, browser)):
        return False
    if browser.pid is None:
        return True
    # A page that does not answer may hold anything.
    with anyio.move_on_after(_SAVING_TIMEOUT), suppress(CdpError, OSError):
        if state.profile is not None and not (by_choice and await has_unsaved_work(browser)):
            await saved.save(state, browser)
            return True
    return False


async def _respond(
    state: SessionState,
    saved: SavedBrowser,
    call: Call,
    stream: SocketStream,
    work: anyio.CancelScope,
) -> None:
    say, notes = anyio.create_memory_object_stream[str](math.inf)
    outcome: Answer | Failure = failure_from(
        BrowserClosedError(
            "The session was closed while this command ran.",
            hint="Start again with `cdp open URL` or `cdp snapshot`.",
        )
    )

    async def cancel_on_hang_up() -> None:
        with suppress(*_CONNECTION_ERRORS):
            await stream.receive()
        work.cancel()

    async def send_notes() -> None:
        with notes, suppress(*_CONNECTION_ERRORS):
            async for text in notes:
                with anyio.fail_after(_MESSAGE_TIMEOUT):
                    await stream.send(messages.encode(messages.Note(text)))

    def note(text: str) -> None:
        with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
            say.send_nowait(text)

    async with anyio.create_task_group() as watching:
        watching.start_soon(cancel_on_hang_up)
        async with anyio.create_task_group() as sending:
            sending.start_soon(send_notes)
            with say, work:
                try:
                    if call.name != "close":
                        await saved.resume(state, call, note)
                except Exception as error:
                    outcome = failure_from(error)
                else:
                    outcome = await answer(call, state, note)
        watching.cancel_scope.cancel()
    with anyio.fail_after(_MESSAGE_TIMEOUT):
        await stream.send(messages.encode(outcome))


def idle_seconds() -> float:
    text = os.environ.get("CDP_IDLE_TIMEOUT") or "600"
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise SystemExit("CDP_IDLE_TIMEOUT must be a positive number of seconds.")
