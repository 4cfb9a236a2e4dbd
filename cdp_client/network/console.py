"""A tab's console messages and uncaught errors, from every frame and worker."""

from __future__ import annotations

import itertools
import re
import time
from collections import deque
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any, cast

import anyio
import msgspec

from cdp_client.errors import CdpError
from cdp_client.network.log_buffer import MOST_ENTRIES, ConsoleMessage, Entries, PageError
from cdp_client.protocol import log, runtime
from cdp_client.tab.child_targets import confirm, set_up_sessions
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.events import Hook
from cdp_client.tab.frames import Frame
from cdp_client.tab.held import Held, new_group
from cdp_client.tab.tab import Tab
from cdp_client.tab.world import Remote
from cdp_client.util.text import shorten
from cdp_client.wire.call import PendingCall
from cdp_client.wire.session import Session

_LONGEST_TEXT = 10_000
_RELEASE_EVERY = 50
_PREVIEW_TIMEOUT = 1.0


class _Property(msgspec.Struct):
    name: str = ""
    type: str = ""
    value: str = ""


class _Preview(msgspec.Struct):
    overflow: bool = False
    properties: list[_Property] = []


class _Value(msgspec.Struct, rename="camel"):
    type: str = ""
    subtype: str = ""
    value: Any = None
    description: str | None = None
    preview: _Preview | None = None
    object_id: str = ""
    unserializable_value: str | None = None

    @property
    def lacks_preview(self) -> bool:
        return self.type == "object" and self.subtype in ("", "array") and self.preview is None

    def __str__(self) -> str:
        if self.type == "string":
            return str(self.value)
        if self.preview is None or self.subtype not in ("", "array"):
            return self.description or self.subtype or _WORDS.get(self.value, self.type)
        is_list, parts = self.subtype == "array", []
        for it in self.preview.properties:
            value = repr(it.value) if it.type == "string" else it.value or it.type
            parts.append(value if is_list else f"{it.name}: {value}")
        inside = ", ".join([*parts, "…"] if self.preview.overflow else parts)
        return f"[{inside}]" if is_list else f"{{{inside}}}"


_WORDS = {True: "true", False: "false"}


class _Previewed(msgspec.Struct):
    result: _Value


class _Place(msgspec.Struct, rename="camel"):
    url: str = ""
    line_number: int = -1
    column_number: int = -1


class _Stack(msgspec.Struct, rename="camel"):
    call_frames: list[_Place] = []


class _Details(_Place, rename="camel"):
    text: str = ""
    exception: _Value | None = None
    source: str = ""
    level: str = ""
    timestamp: float = 0


class _Context(msgspec.Struct, rename="camel"):
    id: int
    aux_data: dict[str, Any] = {}


class _Created(msgspec.Struct):
    context: _Context


class _Event(msgspec.Struct, rename="camel"):
    type: str = ""
    args: list[_Value] = []
    timestamp: float = 0
    stack_trace: _Stack | None = None
    exception_details: _Details | None = None
    entry: _Details | None = None
    execution_context_id: int = 0


def _formatted(args: list[_Value]) -> str:
    rest = deque(args)

    def substitute(mark: re.Match[str]) -> str:
        if mark[0] == "%%" or not rest:
            return "%" if mark[0] == "%%" else mark[0]
        value = str(rest.popleft())
        return "" if mark[0] == "%c" else value

    first = []
    if len(rest) > 1 and rest[0].type == "string":
        first = [re.sub("%[sdifoOc%]", substitute, str(rest.popleft()))]
    return " ".join([*first, *map(str, rest)])


def _message(kind: str, text: str, at: _Place, milliseconds: float) -> ConsoleMessage:
    place = (shorten(at.url, 2_000), at.line_number + 1, at.column_number + 1)
    return ConsoleMessage(kind, shorten(text, _LONGEST_TEXT), *place, milliseconds / 1000)


def _read(event: _Event) -> ConsoleMessage | None:
    if entry := event.entry:
        kind = "debug" if entry.level == "verbose" else entry.level
        # A worker's own session reports its messages in full.
        return (
            None if entry.source == "worker" else _message(kind, entry.text, entry, entry.timestamp)
        )
    if details := event.exception_details:
        thrown = details.exception
        stack = shorten(str(thrown or details.text), _LONGEST_TEXT)
        text = stack.partition("\n    at ")[0]
        name, _, message = (
            text.partition(": ") if thrown and thrown.subtype == "error" else ("", "", text)
        )
        plain = _message("pageerror", text, details, event.timestamp)
        return PageError(**vars(plain), name=name, message=message, stack=stack)
    frames = event.stack_trace.call_frames if event.stack_trace else []
    at = frames[0] if frames else _Place()
    return _message(event.type, _formatted(event.args), at, event.timestamp)


class ConsoleLog:
    """Begins when it is made: `tab.part(ConsoleLog)`."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        # Apart, so that chatter cannot push the errors out.
        self._messages: deque[ConsoleMessage] = deque(maxlen=MOST_ENTRIES)
        self._errors: deque[ConsoleMessage] = deque(maxlen=MOST_ENTRIES)
        self._seen: deque[int] = deque(maxlen=2 * MOST_ENTRIES)
        self._previews: deque[PendingCall[Any]] = deque(maxlen=MOST_ENTRIES)
        self._count = self._dropped = 0
        earlier = (
            "without earlier messages, as the Runtime domain was already in use"
            if tab.session.is_enabled("Runtime.enable")
            else f"with what the page then open had logged (the browser keeps {MOST_ENTRIES:,})"
        )
        is_blank = tab.frames.main.url == "about:blank"
        self._began = f"The log began at {time.strftime('%X')}{'' if is_blank else ', ' + earlier}."
        #: With whether it is an earlier one, which the browser repeats as the log begins.
        self.logged: Hook[ConsoleMessage, bool] = Hook()
        # The listeners that may ask for what was logged, which the page then has to keep.
        self.keeping_values: set[object] = set()
        self._beginning: PendingCall[Any] | None = None
        self._undo = set_up_sessions(tab, self._set_up, workers=True)
        # The frames and workers that are there already are announced before this reply.
        self._beginning = tab.session.start(runtime.GetIsolateId())

    def stop(self) -> None:
        self._undo()

    async def catch_up(self) -> None:
        """A reply follows all that its process had to report. A blocked tab keeps its log."""
        if self._tab.session.ended or (self._tab.session.blocked and self._count):
            return
        if self._count and self._tab.frames.main.navigating:
            return
        calls = [session.start(runtime.GetIsolateId()) for session in self._tab.sessions()]
        await confirm(self._tab, calls, "reading the console")
        with anyio.move_on_after(_PREVIEW_TIMEOUT):
            while self._previews:
                await self._previews.pop().arrival()

    def entries(self) -> Entries[ConsoleMessage]:
        merged = sorted([*self._messages, *self._errors], key=lambda entry: entry.timestamp)
        return Entries(merged, "messages", self._began, self._dropped)

    def clear(self, *, messages: bool = True, errors: bool = True) -> None:
        if messages:
            self._messages.clear()
        if errors:
            self._errors.clear()
        if messages and errors:
            self._dropped, self._began = 0, f"The log was cleared at {time.strftime('%X')}."

    def _add_previews(self, session: Session, event: _Event, entry: ConsoleMessage) -> None:
        """The browser replays an object as only "Object", so we ask what it holds now."""
        calls = {
            place: session.start_as(
                runtime.CallFunctionOn(
                    function_declaration="function () { return this; }",
                    object_id=arg.object_id,
                    generate_preview=True,
                ),
                _Previewed,
            )
            for place, arg in enumerate(event.args)
            if arg.lacks_preview
        }

        def rewrite() -> None:
            with suppress(CdpError, ValueError):
                for place, call in calls.items():
                    event.args[place] = call.result().result
                self._messages[self._messages.index(entry)] = _read(event) or entry

        last = calls[max(calls)]
        last.on_done = rewrite
        self._previews.append(last)

    def _held(self, values: list[_Value], frame: Frame | None) -> list[Held] | None:
        """A worker has no frame, so only its plain values can be read."""
        if frame is None and any(value.object_id for value in values):
            return None
        document = (frame or self._tab.frames.main).document
        remotes = (
            Remote(it.type, it.subtype, it.object_id, "", it.value, it.unserializable_value)
            for it in values
        )
        return [Held(document, remote, new_group(), is_logged=True) for remote in remotes]

    def _set_up(self, session: Session, undo: ExitStack) -> None:
        earlier: set[int] = set()
        objects = itertools.count(1)
        frame_contexts: dict[str, int] = {}

        def on_context(event: _Created) -> None:
            if (about := event.context.aux_data).get("isDefault"):
                frame_contexts[about.get("frameId", "")] = event.context.id

        def with_values(entry: ConsoleMessage, event: _Event) -> ConsoleMessage:
            context = event.execution_context_id
            frames = (it for it in self._tab.frames if frame_contexts.get(it.id) == context)
            return replace(entry, _held=self._held(event.args, next(frames, None)))

        def on_new_document(event: _Event) -> None:
            # A page that returns from the back-forward cache reports its messages again.
            nonlocal earlier
            earlier = set(self._seen)
            frame_contexts.clear()

        def on_entry(event: _Event) -> None:
            entry = _read(event)
            if entry is None or hash(entry) in earlier:
                return
            self._seen.append(hash(entry))
            kept = self._errors if isinstance(entry, PageError) else self._messages
            self._dropped += len(kept) == MOST_ENTRIES
            kept.append(entry)
            self._count += 1
            told = with_values(entry, event) if self.keeping_values else entry
            self.logged.emit(told, repeating is not None and not repeating.done)
            if any(arg.lacks_preview for arg in event.args):
                self._add_previews(session, event, entry)
            elif self.keeping_values:
                return
            elif any(arg.preview for arg in event.args) and next(objects) % _RELEASE_EVERY == 0:
                # Otherwise the page could never free what it has logged.
                session.post(runtime.ReleaseObjectGroup(object_group="console"))

        for kind in (runtime.ConsoleAPICalled, runtime.ExceptionThrown, log.EntryAdded):
            undo.callback(session.listen(kind, _Event, on_entry))
        undo.callback(session.listen(runtime.ExecutionContextsCleared, _Event, on_new_document))
        undo.callback(session.listen(runtime.ExecutionContextCreated, _Created, on_context))
        undo.enter_context(session.enabled(runtime.Enable(), runtime.Disable()))
        undo.enter_context(session.enabled(log.Enable(), log.Disable()))
        was_there = self._beginning is None or not self._beginning.done
        repeating = session.start(runtime.GetIsolateId()) if was_there else None


async def read_console(
    tab: Tab, *, thrown: bool | None = None, clear: bool, timeout: float | None
) -> Entries[ConsoleMessage]:
    """What was thrown, what was logged or, by default, both."""
    with start_deadline("Reading the console", timeout, tab.timeout, span="read"):
        console = tab.part(ConsoleLog)
        await console.catch_up()
    entries = console.entries().where(lambda it: thrown in (None, it.type == "pageerror"))
    if clear:
        console.clear(messages=thrown is not True, errors=thrown is not False)
    return entries


async def read_errors(tab: Tab, *, clear: bool, timeout: float | None) -> Entries[PageError]:
    errors = await read_console(tab, thrown=True, clear=clear, timeout=timeout)
    errors.noun = "errors"
    return cast("Entries[PageError]", errors)
