"""One websocket shared by every session: a writer, a reader, and the calls in flight."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
import msgspec
from anyio.abc import TaskGroup

from cdp_client.errors import (
    BrowserClosedError,
    ProtocolError,
    SchemaMismatchError,
    TabClosedError,
    TabCrashedError,
)
from cdp_client.util.test_ids import USUAL_ATTRIBUTE, attribute_in_force
from cdp_client.wire.call import PendingCall
from cdp_client.wire.codec import (
    Addressed,
    Envelope,
    ErrorReply,
    decode_payload,
    decode_repairing,
    encode_request,
)
from cdp_client.wire.debug_log import log, trace
from cdp_client.wire.events import Signal
from cdp_client.wire.handlers import Handlers
from cdp_client.wire.session import Session
from cdp_client.wire.transport import CLOSE_GRACE, Transport

_LARGEST_ID = 2**31 - 1
_UNKNOWN_SESSION = -32001
_CLOSED = "The tab or frame was closed."


class _Attachment(msgspec.Struct, rename="camel"):
    session_id: str


class Connection:
    """Matches replies to calls and routes events. The reader never awaits anyone else's code."""

    def __init__(
        self, transport: Transport, tasks: TaskGroup, timeout: float, is_to_tab: bool
    ) -> None:
        self.timeout = timeout
        # Of the browser itself, whatever a tab emulates. They are set once it has told us.
        self.chrome_version = 0
        self.is_mac = False
        self.own_test_id_attribute = USUAL_ATTRIBUTE
        self.pending: dict[int, PendingCall[Any]] = {}
        self.root = Session(self, "", None)
        self.sessions: dict[str, Session] = {"": self.root}
        # For work that the reader must not await, such as users' handlers. Cancelled on closing.
        self.tasks = tasks
        self.handlers = Handlers(tasks.start_soon)
        self.root.on_change = self.handlers.changed.notify
        self._transport = transport
        self._is_to_tab = is_to_tab
        self._last_id = 0
        self._has_just_written = False
        self._outbox: deque[bytes] = deque()
        self._outbox_changed = Signal()

    @property
    def test_id_attribute(self) -> str:
        return attribute_in_force(self.own_test_id_attribute)

    def write(self, method: str, params: object, session_id: str) -> int:
        """Send or queue a request. No caller waits on the socket, so cancelling cannot tear it."""
        self._last_id = self._last_id % _LARGEST_ID + 1
        frame = encode_request(self._last_id, method, params, session_id)
        if log.isEnabledFor(logging.DEBUG):
            trace("->", frame, self._last_id, method)
        # A lone call is quickest sent at once, and many are quickest in one write.
        if self._outbox or self._has_just_written or not self._send_at_once([frame]):
            self._outbox.append(frame)
            self._outbox_changed.notify()
        self._has_just_written = True
        return self._last_id

    def _send_at_once(self, frames: Iterable[bytes]) -> bool:
        """Only some transports can write without waiting."""
        send = getattr(self._transport, "send_at_once", None)
        return send is not None and bool(send(frames))

    def shielded(self, handler: Callable[..., None], *args: object) -> None:
        """Run a handler whose failure must not take the connection down."""
        try:
            handler(*args)
        except Exception:
            log.exception("A message from the browser could not be handled")

    async def _write_forever(self) -> None:
        try:
            while True:
                await self._outbox_changed.until(lambda: self._outbox)
                if self._send_at_once(self._outbox):
                    self._outbox.clear()
                else:
                    # It stays queued meanwhile, so that no later request overtakes it.
                    await self._transport.send(self._outbox[0])
                    self._outbox.popleft()
                self._outbox_changed.notify()
        except BrowserClosedError as error:
            self._on_dropped(error)

    async def _drain(self) -> None:
        """What is still queued on leaving is clean-up, such as the release of a key."""
        if self._outbox and self.root.ended is None:
            with anyio.move_on_after(CLOSE_GRACE, shield=True):
                await self._outbox_changed.until(lambda: not self._outbox)

    async def _read_forever(self) -> None:
        try:
            while True:
                self.shielded(self._route, await self._transport.receive())
        except BrowserClosedError as error:
            self._on_dropped(error)

    def _on_dropped(self, error: BrowserClosedError) -> None:
        if not self._is_to_tab:
            self.root.end(error)
            return
        # The browser's word that the tab closed may be lost with the socket, so we wait for none.
        hint = "Connect to the browser's port to reach its other tabs."
        message = "The tab that we connected to was closed, or its connection was cut."
        self.root.end(TabClosedError(message, hint=hint))

    def _route(self, frame: bytes) -> None:
        self._has_just_written = False
        try:
            message = decode_repairing(frame, Envelope)
        except (msgspec.DecodeError, RecursionError) as error:
            self._reject(frame, error)
            return
        call = None if message.id is None else self.pending.pop(message.id, None)
        if log.isEnabledFor(logging.DEBUG):
            trace("<-", frame, message.id, call.method if call else message.method)
        if call is not None:
            call.finish(_translate(message.error, call) if message.error else message.result)
        elif message.method and (session := self.sessions.get(message.session_id)):
            self._track_sessions(session, message)
            session.dispatch(message.method, message.params)
            if message.method == "Inspector.targetCrashed":
                crash = TabCrashedError("The tab crashed.")
                session.block(crash)
                session.fail_streams(crash)

    def _reject(self, frame: bytes, error: Exception) -> None:
        call = None
        with suppress(msgspec.DecodeError, RecursionError):
            call = self.pending.pop(decode_repairing(frame, Addressed).id or 0, None)
        if call is None:
            log.warning("Dropped an unreadable message of %d bytes", len(frame))
        else:
            call.finish(SchemaMismatchError(f"The reply to {call.method} is unreadable: {error}"))

    def _track_sessions(self, session: Session, event: Envelope) -> None:
        """Done in the reader, so that a new session's first event already has a home."""
        if event.method == "Target.attachedToTarget":
            child_id = decode_payload(event.params, _Attachment, event.method).session_id
            self.sessions.setdefault(child_id, Session(self, child_id, session))
        elif event.method == "Target.detachedFromTarget":
            child_id = decode_payload(event.params, _Attachment, event.method).session_id
            if child := self.sessions.get(child_id):
                child.end(TabClosedError(_CLOSED))
        elif event.method == "Inspector.targetReloadedAfterCrash":
            session.block(None)


def _translate(failure: ErrorReply, call: PendingCall[Any]) -> ProtocolError | TabClosedError:
    if failure.code == _UNKNOWN_SESSION:
        return TabClosedError(_CLOSED)
    reason = f"{failure.message} ({failure.data})" if failure.data else failure.message
    return ProtocolError(reason, method=call.method, number=failure.code)


@asynccontextmanager
async def open_connection(
    transport: Transport, timeout: float, *, is_to_tab: bool = False
) -> AsyncIterator[Connection]:
    failure: BaseException | None = None
    async with anyio.create_task_group() as tasks:
        connection = Connection(transport, tasks, timeout, is_to_tab)
        tasks.start_soon(_run_to_the_end, connection._read_forever, reading := _shield())
        tasks.start_soon(_run_to_the_end, connection._write_forever, writing := _shield())
        try:
            yield connection
        except BaseException as error:
            # Raised again outside the task group, which would wrap it in an ExceptionGroup.
            failure = error
        try:
            if not isinstance(failure, GeneratorExit):
                await connection._drain()
        finally:
            connection.root.end(BrowserClosedError("The connection to the browser is closed."))
            reading.cancel()
            writing.cancel()
            tasks.cancel_scope.cancel()
    if (failure := connection.handlers.end(failure)) is not None:
        raise failure


def _shield() -> anyio.CancelScope:
    """Keeps the socket served while a cancelled owner cleans up, such as releasing a key."""
    return anyio.CancelScope(shield=True)


async def _run_to_the_end(loop: Callable[[], Any], scope: anyio.CancelScope) -> None:
    with scope:
        await loop()
