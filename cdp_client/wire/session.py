"""One target's share of the connection: its commands and its events."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol, TypeVar

import anyio
import anyio.lowlevel
import msgspec
from anyio.abc import TaskGroup

from cdp_client.errors import CdpError, CdpTimeoutError, InvalidInputError, TabCrashedError
from cdp_client.protocol import Command, Event
from cdp_client.wire.call import PendingCall, seconds_or
from cdp_client.wire.codec import decode_payload
from cdp_client.wire.events import DEFAULT_BUFFER, EventStream
from cdp_client.wire.handlers import Handlers

R = TypeVar("R")
E = TypeVar("E", bound=Event)
Listener = Callable[[str, msgspec.Raw], None]

# The browser process answers these itself, so they work while a renderer is blocked or dead.
_WITHOUT_RENDERER = (
    "Browser.",
    "Fetch.",
    "Inspector.",
    "Target.",
    "Page.bringToFront",
    "Page.close",
    "Page.getNavigationHistory",
    "Page.handleJavaScriptDialog",
    "Page.navigate",
    "Page.reload",
    "Page.stopLoading",
)
# What we switch on for a while, and must not switch off under a user who has it on.
_SWITCHES = (".enable", ".startScreencast", ".setInterceptFileChooserDialog")


class RawEvent(NamedTuple):
    method: str
    params: dict[str, Any]


def _renewed(error: CdpError) -> CdpError:
    """A copy, so that callers do not share one traceback."""
    return copy.copy(error)


def _same_domain(method: str, other: str) -> bool:
    return method.partition(".")[0] == other.partition(".")[0]


class SharedConnection(Protocol):
    """The `Connection`, as its sessions see it."""

    timeout: float
    chrome_version: int
    is_mac: bool
    pending: dict[int, PendingCall[Any]]
    handlers: Handlers
    root: Session
    sessions: dict[str, Session]
    tasks: TaskGroup

    @property
    def test_id_attribute(self) -> str: ...

    def write(self, method: str, params: object, session_id: str) -> int: ...
    def shielded(self, handler: Callable[..., None], *args: object) -> None: ...


class Session:
    """Sends raw protocol commands to a tab or to the browser, and hands out its events.

    Get one from `page.session` or `browser.session`. Most programs need only `send`, `send_raw`,
    `events` and `raw_events`.
    """

    def __init__(
        self, connection: SharedConnection, session_id: str, parent: Session | None
    ) -> None:
        self.connection = connection
        self.id = session_id
        self.parent = parent
        self.ended: CdpError | None = None
        self.blocked: CdpError | None = None
        # Called when the session ends, is blocked or is unblocked.
        self.on_change: Callable[[], None] | None = None
        # How often the user has turned a domain off, which may drop what we had built on it.
        self.disables_by_user = 0
        self._listeners: dict[str, list[Listener]] = {}
        self._streams: set[EventStream[Any]] = set()
        self._leases: Counter[str] = Counter()
        self._leased_with: dict[str, Command[Any]] = {}
        self._enabled_by_user: set[str] = set()

    async def send(self, command: Command[R], *, timeout: float | None = None) -> R:
        """Send a command from `cdp_client.protocol`, and wait for its typed result.

        Raises:
            ProtocolError: The browser answered with an error.
            CdpTimeoutError: It did not answer in time.
        """
        seconds = seconds_or(self.connection.timeout, timeout)
        await anyio.lowlevel.checkpoint_if_cancelled()
        return await self._within(self.start(command), seconds)

    async def send_raw(
        self, method: str, params: Mapping[str, Any] | None = None, *, timeout: float | None = None
    ) -> dict[str, Any]:
        """Like `send`, for a command by name (`"Page.reload"`), with dicts in and out."""
        if not isinstance(method, str) or not isinstance(params, Mapping | None):
            raise InvalidInputError(
                "`send_raw` takes a command's name and a dict of parameters.",
                hint='Write send_raw("Page.navigate", {"url": url}), or `send` a typed command.',
            )
        seconds = seconds_or(self.connection.timeout, timeout)
        await anyio.lowlevel.checkpoint_if_cancelled()
        return await self._within(self._start(method, dict(params or {}), dict), seconds)

    def events(self, *kinds: type[E], buffer: int = DEFAULT_BUFFER) -> EventStream[E]:
        """Open a stream of these events. Open it before you trigger them."""
        if not all(isinstance(kind, type) and issubclass(kind, Event) for kind in kinds):
            raise InvalidInputError(
                "`events` takes event classes from cdp_client.protocol.",
                hint="Use `raw_events` to name events by their wire names.",
            )
        shapes = {kind.__method__: kind for kind in kinds}
        return self._stream(
            list(shapes), lambda method, raw: decode_payload(raw, shapes[method], method), buffer
        )

    def raw_events(self, *methods: str, buffer: int = DEFAULT_BUFFER) -> EventStream[RawEvent]:
        """Like `events`, by wire name and with plain JSON."""
        if not all(isinstance(method, str) for method in methods):
            raise InvalidInputError(
                '`raw_events` takes names such as "Page.loadEventFired".',
                hint="Use `events` for event classes.",
            )
        return self._stream(
            list(dict.fromkeys(methods)),
            lambda method, raw: RawEvent(method, decode_payload(raw, dict, method)),
            buffer,
        )

    def start(self, command: Command[R]) -> PendingCall[R]:
        """Send now and await later, to pipeline commands. The caller supplies the deadline."""
        if not isinstance(command, Command):
            raise InvalidInputError(
                f"`send` takes a command from cdp_client.protocol, not {type(command).__name__}.",
                hint="Use `send_raw` to send a command by its name.",
            )
        return self._start(command.__method__, command, command.__result__)

    def start_as(self, command: Command[Any], shape: type[R]) -> PendingCall[R]:
        """Like `start`, decoding only the fields that `shape` has."""
        return self._start(command.__method__, command, shape)

    def start_despite_block(self, command: Command[Any], shape: type[R]) -> PendingCall[R]:
        """For clean-up that needs its reply, which comes once the dialog or the crash is over."""
        return self._start(command.__method__, command, shape, outlasts_block=True)

    def post(self, command: Command[Any]) -> None:
        """Send and forget; safe in clean-up, as it neither waits nor fails."""
        if self.ended is None:
            self.connection.write(command.__method__, command, self.id)

    def listen(
        self, event: type[Event], shape: type[R], handle: Callable[[R], None]
    ) -> Callable[[], None]:
        """Call `handle` inside the reader, where it must not block. Returns the undo."""
        return self._subscribe(
            [event.__method__], lambda method, raw: handle(decode_payload(raw, shape, method))
        )

    @contextmanager
    def enabled(
        self, enable: Command[Any], disable: Command[Any], *, overrides: bool = False
    ) -> Iterator[None]:
        """Keep a domain on for a while, and leave it on if anyone else asked for it.

        With `overrides`, its settings replace those of a domain that is already on.
        """
        method = enable.__method__
        if overrides or not self.is_enabled(method):
            self.post(enable)
        if overrides or not self._leases[method]:
            self._leased_with[method] = enable
        self._leases[method] += 1
        try:
            yield
        finally:
            self._leases[method] -= 1
            if not self._leases[method] and method not in self._enabled_by_user:
                self.post(disable)

    def keep_enabled(self, enable: Command[Any]) -> None:
        """For a domain that costs nothing while it is on. It ends with the session."""
        method = enable.__method__
        if not self._leases[method]:
            self._leases[method], self._leased_with[method] = 1, enable
            self.post(enable)

    def is_enabled(self, method: str) -> bool:
        """Whether a domain is on, given its command's name, such as `"Network.enable"`."""
        return bool(self._leases[method]) or method in self._enabled_by_user

    def dispatch(self, method: str, params: msgspec.Raw) -> None:
        """Internal: pass an event from the socket to its listeners."""
        for listener in self._listeners.get(method, ()):
            self.connection.shielded(listener, method, params)

    def block(self, error: CdpError | None) -> None:
        """Fail every call that needs the renderer with this error, until blocked with None."""
        if error is None and isinstance(self.blocked, TabCrashedError):
            # What was switched on as the renderer died never reached it.
            for method in +self._leases:
                self.post(self._leased_with[method])
        self.blocked = error
        if error is not None:
            self._fail_calls(error, spare=_WITHOUT_RENDERER)
        self._announce()

    def end(self, error: CdpError) -> None:
        """Internal: mark the session as over, so that its calls and streams fail with `error`."""
        if self.ended is not None:
            return
        self.ended = error
        self.connection.sessions.pop(self.id, None)
        for child in [s for s in self.connection.sessions.values() if s.parent is self]:
            child.end(error)
        self._fail_calls(error, spare=())
        self.fail_streams(error)
        self._announce()

    def fail_streams(self, error: CdpError) -> None:
        """Internal: end every open event stream with this error."""
        for stream in self._streams:
            stream.fail(_renewed(error))

    def raise_if_unusable(self) -> None:
        """Raise the error that ended or blocks this session, if there is one."""
        if error := self.ended or self.blocked:
            raise _renewed(error)

    def _announce(self) -> None:
        if self.on_change is not None:
            self.connection.shielded(self.on_change)

    def _fail_calls(self, error: CdpError, spare: tuple[str, ...]) -> None:
        for call in list(self.connection.pending.values()):
            is_spared = call.method.startswith(spare) or (call.outlasts_block and not self.ended)
            if call.session is self and not is_spared:
                call.abandon()
                self.connection.shielded(call.finish, _renewed(error))

    def _start(
        self, method: str, params: object, shape: type[R], *, outlasts_block: bool = False
    ) -> PendingCall[R]:
        call = PendingCall(self, self.connection.pending, method, shape)
        call.outlasts_block = outlasts_block
        if self.ended is not None:
            call.finish(_renewed(self.ended))
        elif self.blocked is not None and not (
            outlasts_block or method.startswith(_WITHOUT_RENDERER)
        ):
            call.finish(_renewed(self.blocked))
        else:
            call.id = self.connection.write(method, params, self.id)
            self.connection.pending[call.id] = call
        return call

    async def _within(self, call: PendingCall[R], seconds: float) -> R:
        if call.method.endswith(_SWITCHES):
            self._enabled_by_user.add(call.method)
        elif call.method.endswith((".disable", ".stopScreencast")):
            switch = call.method.replace(".disable", ".enable").replace(".stop", ".start")
            self._enabled_by_user.discard(switch)
            self.disables_by_user += 1
            # A log or a rule that needs the domain must not end unnoticed.
            for method, command in self._leased_with.items():
                if self._leases[switch] and self._leases[method] and _same_domain(method, switch):
                    self.post(command)
        with anyio.move_on_after(seconds):
            return await call
        raise CdpTimeoutError(f"{call.method} got no reply in {seconds:g} s.")

    def _subscribe(self, methods: list[str], listener: Listener) -> Callable[[], None]:
        # The lists are replaced, never changed, so a listener may unsubscribe during dispatch.
        for method in methods:
            self._listeners[method] = [*self._listeners.get(method, ()), listener]

        def unsubscribe() -> None:
            for method in methods:
                self._listeners[method] = [x for x in self._listeners[method] if x is not listener]

        return unsubscribe

    def _stream(
        self, methods: list[str], decode: Callable[[str, msgspec.Raw], R], buffer: int
    ) -> EventStream[R]:
        if not methods or buffer < 1:
            raise InvalidInputError("An event stream needs an event and a buffer of 1 or more.")

        def close() -> None:
            unsubscribe()
            self._streams.discard(stream)

        stream = EventStream(decode, buffer, self.connection.timeout, close)
        unsubscribe = self._subscribe(methods, stream.push)
        self._streams.add(stream)
        if self.ended is not None:
            stream.fail(_renewed(self.ended))
        return stream
