"""Python functions that a page's scripts can call, in every frame and every later document."""

from __future__ import annotations

import inspect
import json
import secrets
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec

from cdp_client.contexts.popups import hold_popups
from cdp_client.contexts.targets import Targets
from cdp_client.errors import CdpError, InvalidInputError
from cdp_client.network.console import ConsoleLog
from cdp_client.protocol import page, runtime
from cdp_client.tab.child_targets import confirm, set_up_sessions
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.group import TabGroup, Undo
from cdp_client.tab.tab import Tab
from cdp_client.tab.values import UNPACK, WRITE, pack, read_written
from cdp_client.util.text import quote, shorten
from cdp_client.util.typed_secrets import typed_secrets
from cdp_client.wire.call import PendingCall
from cdp_client.wire.session import Session

# No script can replace these.
_FIXED_NAMES = ("window", "document", "location", "top", "undefined", "NaN", "Infinity")
_ANSWER = f"""function (channel, id, failure, ...packed) {{
  globalThis[Symbol.for(channel)]?.answer(id, failure, ...{UNPACK}(...packed))
}}"""


class _Called(msgspec.Struct, rename="camel"):
    name: str
    payload: str
    execution_context_id: int


class _Navigated(msgspec.Struct):
    type: str = ""


class _Added(msgspec.Struct):
    identifier: str


class _Names(set[str]):
    """Those that are taken in a tab or a context."""

    def __init__(self, owner: Tab | TabGroup) -> None:
        super().__init__()


@cache
def _script() -> str:
    return Path(__file__).with_name("exposed_function.js").read_text("utf-8")


class _ExposedFunction:
    def __init__(self, name: str, callback: Callable[..., Any]) -> None:
        if not isinstance(name, str) or not name.strip() or name in _FIXED_NAMES:
            raise InvalidInputError(
                f"A page's function cannot be called {shorten(repr(name))}.",
                hint='Give a name such as "save".',
            )
        if not callable(callback):
            raise InvalidInputError(
                f"What is exposed as {quote(shorten(name))} must be a function.",
                hint="Pass the function itself, without calling it.",
            )
        self.name = name
        self._callback = callback
        self._channel = f"cdp_function_{secrets.token_hex(8)}"
        self._installs: dict[Session, PendingCall[_Added]] = {}
        # Context ids begin anew in another process, where an answer would reach a stranger.
        self._page_counts: dict[Session, int] = {}

    def take_name(self, own: _Names, others: list[_Names], undo: ExitStack) -> None:
        if any(self.name in names for names in (own, *others)):
            raise InvalidInputError(
                f"A function called {quote(shorten(self.name))} is exposed already.",
                hint="Give this one another name.",
            )
        own.add(self.name)
        undo.callback(own.discard, self.name)

    def add_to(self, tab: Tab) -> Undo:
        # Once the Runtime domain is on, the browser would not repeat messages for a later log.
        tab.part(ConsoleLog)
        undo = ExitStack()
        undo.callback(set_up_sessions(tab, self._set_up))
        undo.callback(tab.events.prerender.listen(lambda: self._catch_up(tab.session)))
        return undo.close

    async def arrival_in(self, tab: Tab) -> None:
        calls = [self._installs[session] for session in tab.sessions() if session in self._installs]
        await confirm(tab, calls, "exposing functions")

    def _set_up(self, session: Session, undo: ExitStack) -> None:
        def on_new_page(_: object) -> None:
            self._page_counts[session] += 1

        def on_navigated(event: _Navigated) -> None:
            if event.type == "BackForwardCacheRestore":
                self._catch_up(session)

        self._page_counts[session] = 0
        undo.callback(session.listen(page.FrameNavigated, _Navigated, on_navigated))
        undo.callback(session.listen(runtime.ExecutionContextsCleared, dict, on_new_page))
        undo.callback(
            session.listen(runtime.BindingCalled, _Called, partial(self._on_call, session))
        )
        # New documents get a binding only while the domain is on.
        undo.enter_context(session.enabled(runtime.Enable(), runtime.Disable()))
        self._installs[session] = self._install(session)
        undo.callback(self._remove, session)

    def _install(self, session: Session) -> PendingCall[_Added]:
        session.post(runtime.AddBinding(name=self._channel))
        source = f"({_script()})({json.dumps(self.name)}, {json.dumps(self._channel)}, {WRITE})"
        return session.start_despite_block(_in_every_document(source), _Added)

    def _catch_up(self, session: Session) -> None:
        """For a page that was loaded earlier and out of our sight, and is shown now."""
        session.post(runtime.RemoveBinding(name=self._channel))
        extra = self._install(session)

        def drop_extra() -> None:
            if extra.has_reply:
                identifier = extra.result().identifier
                session.post(page.RemoveScriptToEvaluateOnNewDocument(identifier=identifier))

        extra.on_done = drop_extra

    def _remove(self, session: Session) -> None:
        """It sends all at once, as the connection may be about to close."""
        del self._installs[session], self._page_counts[session]
        session.post(runtime.RemoveBinding(name=self._channel))
        channel = json.dumps(self._channel)
        session.post(_in_every_document(f"globalThis[Symbol.for({channel})]?.remove()"))

    def _on_call(self, session: Session, call: _Called) -> None:
        if call.name == self._channel:
            session.connection.tasks.start_soon(
                self._answer, session, call, self._page_counts[session]
            )

    async def _answer(self, session: Session, call: _Called, page_count: int) -> None:
        call_id, _, arguments = call.payload.partition(" ")
        failure = None
        try:
            result = self._callback(*read_written(arguments))
            packed = _packed(await result if inspect.isawaitable(result) else result)
        except Exception as error:
            # Without the traceback, which is none of the page's business.
            message = error.message if isinstance(error, CdpError) else str(error)
            failure = {"name": type(error).__name__, "message": typed_secrets.mask(message)}
            packed = pack([None])
        if self._page_counts.get(session) == page_count:
            plain = [runtime.CallArgument(value=it) for it in (self._channel, call_id, failure)]
            session.post(
                runtime.CallFunctionOn(
                    function_declaration=_ANSWER,
                    execution_context_id=call.execution_context_id,
                    arguments=[*plain, *packed],
                )
            )


def _packed(result: object) -> list[runtime.CallArgument]:
    try:
        return pack([result])
    except InvalidInputError as error:
        raise TypeError(error.message.replace("An argument", "The result", 1)) from None


def _in_every_document(source: str) -> page.AddScriptToEvaluateOnNewDocument:
    """Those that are open now, and later ones until the session ends."""
    return page.AddScriptToEvaluateOnNewDocument(source=source, run_immediately=True)


async def expose_in_tab(
    targets: Targets, tab: Tab, name: str, callback: Callable[..., Any], timeout: float | None
) -> None:
    function = _ExposedFunction(name, callback)
    with start_deadline("Exposing the function", timeout, tab.timeout), ExitStack() as undo:
        tab.session.raise_if_unusable()
        function.take_name(tab.part(_Names), [targets.context_of(tab.id).group.part(_Names)], undo)
        undo.callback(function.add_to(tab))
        await function.arrival_in(tab)
        targets.part(_Removals).keep(tab.session, undo.pop_all())


async def expose_in_group(
    targets: Targets, group: TabGroup, name: str, callback: Callable[..., Any]
) -> None:
    """For a context's tabs, present and future. The caller supplies the deadline."""
    function = _ExposedFunction(name, callback)
    with ExitStack() as undo:
        for tab in group.tabs:
            tab.session.raise_if_unusable()
        function.take_name(group.part(_Names), [tab.part(_Names) for tab in group.tabs], undo)
        undo.callback(group.apply_to_tabs(function.add_to))
        for tab in group.tabs:
            await function.arrival_in(tab)
        await hold_popups(targets)
        targets.part(_Removals).keep(targets.connection.root, undo.pop_all())


class _Removals:
    """Takes the functions out of the pages when we leave, and keeps no closed tab alive."""

    def __init__(self, targets: Targets) -> None:
        self._kept: list[tuple[Session, ExitStack]] = []
        targets.leaving.callback(self._remove_all)

    def keep(self, session: Session, undo: ExitStack) -> None:
        self._kept = [*(kept for kept in self._kept if not kept[0].ended), (session, undo)]

    def _remove_all(self) -> None:
        for _, undo in self._kept:
            undo.close()
