"""One tab of a recording: what its documents report, and where it navigates."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import anyio
import msgspec

from cdp_client.actions.run import action_listeners
from cdp_client.chains.build import Evidence, last_resort, make_strategies
from cdp_client.chains.clippi import unique_in_clippi
from cdp_client.chains.describe import frame_scope, in_frame
from cdp_client.elements.chain import Strategy
from cdp_client.elements.query import Query
from cdp_client.protocol import page
from cdp_client.recorder.own_actions import ActionRecorder
from cdp_client.recorder.page_events import DocumentRecorder, SessionRecorder
from cdp_client.recorder.steps import RecordedAction, Report
from cdp_client.snapshots.take import live_frames
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.frames import Document, Frame, FrameInfo
from cdp_client.tab.tab import Tab
from cdp_client.util.text import quote, shorten
from cdp_client.wire.session import Session

# A navigation that the page starts later than this is not the last step's doing.
_CAUSING_SECONDS = 10.0
_QUERY_SECONDS = 5.0
_ASKS_FOR_SECRET = re.compile(
    r"pass(word|code|phrase)|secret|token|\b(pin|key|cv[cv]|t?otp|2fa|card number)\b"
    r"|(security|verification|authenticat\w+|one.time|digit) code",
    re.I,
)
_ACTIONS_BEHIND = {"click": ("click",), "press": ("press",), "fill": ("fill", "type", "set")}
_ACTIONS_BEHIND["type"] = _ACTIONS_BEHIND["fill"]
_WARNINGS = {
    "drag": "A drag from or to another frame or window could not be written as a step.",
    "idle drag": "A drag that changed nothing on the page was left out.",
    "gesture": "A long press, or a gesture of several fingers, could not be written as a step.",
    "hidden": "Input to an element that is no field could not be recorded.",
    "undrawn": "Typing in a terminal, or in an editor that shows only a part, was left out.",
    "fault": "An event could not be recorded",
}


class _PageEvent(msgspec.Struct, rename="camel"):
    """The fields that we read, from any of the Page domain's events."""

    frame_id: str = ""
    frame: FrameInfo | None = None
    url: str = ""
    type: str = ""
    disposition: str = "currentTab"
    message: str = ""
    result: bool = False
    user_input: str = ""
    backend_node_id: int = 0


@dataclass
class _Reported:
    """An action that a document reported, and what its chain is made from."""

    recorded: RecordedAction
    evidence: Evidence | None = None
    document: Document | None = None
    shares_tab: bool = False
    is_ours: bool = False


class TabOwner(Protocol):
    """What a tab needs of the recording that it belongs to."""

    recorded_actions: list[RecordedAction]
    test_id_attribute: str

    def add(self, source: RecordedTab, recorded: RecordedAction) -> None: ...

    def remove(self, recorded: RecordedAction) -> None: ...

    def warn(self, text: str) -> None: ...

    def expect_tab(self) -> None: ...

    def soon(self, work: Callable[[], Awaitable[None]]) -> None: ...

    def changed(self) -> None: ...

    def save(self) -> None: ...


class RecordedTab:
    def __init__(self, recording: TabOwner, tab: Tab, number: int | None) -> None:
        self.tab = tab
        #: Its place among the tabs that steps opened; None if it was opened by hand.
        self.number = number
        self.url = tab.frames.main.url
        self.listeners: list[SessionRecorder] = []
        self._recording = recording
        self._reported: dict[tuple[DocumentRecorder, int], _Reported] = {}
        self._scopes: dict[str, Strategy | None] = {}
        self._naming: dict[DocumentRecorder, bool] = {}
        self._last: RecordedAction | None = None
        self._last_at = 0.0
        self._is_ours = False
        self._ours: RecordedAction | None = None
        # The URL that the page asked for and the step behind that; one that came from outside.
        self._requested: tuple[str, RecordedAction | None] | None = None
        self._entered: str | None = None
        self._dialog = _PageEvent()
        self._agreed_to_leave = False
        self._undo = undo = ExitStack()
        action_recorder = ActionRecorder(self)
        action_listeners(tab).append(action_recorder)
        undo.callback(action_listeners(tab).remove, action_recorder)
        undo.callback(tab.events.session.listen(self._watch))
        self._on(tab.session, page.FrameStartedNavigating, self._on_started)
        self._on(tab.session, page.FrameNavigated, self._on_commit)
        self._on(tab.session, page.NavigatedWithinDocument, self._on_same_document)
        self._on(tab.session, page.JavascriptDialogOpening, self._on_dialog)
        self._on(tab.session, page.JavascriptDialogClosed, self._on_answer)
        for session in tab.sessions():
            self._watch(session)

    def close(self) -> None:
        self._undo.close()

    def _on(self, session: Session, event: Any, handle: Callable[[_PageEvent], None]) -> None:
        self._undo.callback(session.listen(event, _PageEvent, handle))

    def _watch(self, session: Session) -> None:
        listener = SessionRecorder(session, self._on_report, self._recording.test_id_attribute)
        self.listeners.append(listener)
        self._undo.callback(listener.close)
        self._on(session, page.FrameRequestedNavigation, self._on_requested)
        self._on(session, page.FileChooserOpened, lambda event: self._on_chooser(listener, event))

    def _on_chooser(self, listener: SessionRecorder, event: _PageEvent) -> None:
        for document_recorder in listener.document_recorders.values():
            if document_recorder.frame_id == event.frame_id and event.backend_node_id:
                self._recording.soon(partial(document_recorder.hand_over, event.backend_node_id))

    def _add(self, recorded: RecordedAction) -> None:
        recorded.url_before = self.url
        self._recording.add(self, recorded)
        if recorded.action != "hover":
            self._last, self._last_at = recorded, anyio.current_time()

    # Our own actions

    def begin(self, recorded: RecordedAction | None) -> None:
        self._is_ours, self._ours = True, recorded
        if recorded is not None:
            self._add(recorded)

    def end(self, *, succeeded: bool) -> None:
        recorded, self._ours, self._is_ours = self._ours, None, False
        if recorded is not None and succeeded:
            recorded.is_pending = False
            self._recording.save()
        elif recorded is not None:
            self._recording.remove(recorded)

    def warn(self, text: str) -> None:
        self._recording.warn(text)

    # What documents report

    def _on_report(self, document_recorder: DocumentRecorder, report: Report) -> None:
        reported = self._reported.get((document_recorder, report.id))
        if report.kind == "host":
            self._recording.soon(document_recorder.supply_shadow_roots)
        elif report.kind == "unnamed":
            if document_recorder not in self._naming:
                self._recording.soon(lambda: self._name(document_recorder))
            self._naming[document_recorder] = True
        elif report.kind == "outcome" and reported is not None:
            reported.recorded.appeared = (report.role, report.name) if report.role else None
            reported.recorded.state = report.state
        elif report.kind == "step":
            self._on_step(document_recorder, report)
        elif report.kind == "named" and reported is not None and reported.evidence is not None:
            reported.recorded.role, reported.recorded.name = report.role, report.name
            self._describe(reported)
        elif self._is_ours:
            return
        elif report.kind in _WARNINGS:
            self.warn(
                _WARNINGS[report.kind]
                + (f" ({quote(shorten(report.name))})." if report.name else "")
            )
        elif reported is not None and not (reported.is_ours and report.kind == "retract"):
            self._amend(reported.recorded, report)
        if report.kind not in ("host", "unnamed"):
            self._recording.changed()

    def _amend(self, recorded: RecordedAction, report: Report) -> None:
        recorded_actions = self._recording.recorded_actions
        if report.kind == "retract":
            self._recording.remove(recorded)
        elif report.kind == "value":
            if recorded_actions[-1:] != [recorded]:
                # The person has been to another frame or tab meanwhile.
                self._recording.remove(recorded)
                self._add(recorded)
            recorded.value, recorded.secret = report.value, recorded.secret or report.secret
        elif (
            report.kind == "double"
            and recorded_actions[-1:] == [recorded]
            and len(recorded_actions) > 1
        ):
            first = recorded_actions[-2]
            if first.element == recorded.element and first.action == "click":
                first.action, first.state, self._last = "dblclick", "", first
                self._recording.remove(recorded)

    def _on_step(self, document_recorder: DocumentRecorder, report: Report) -> None:
        if self._is_ours:
            # What the document says of it later is about our action, if that is this one event.
            if self._ours is not None and self._ours.action in _ACTIONS_BEHIND.get(
                report.action, ()
            ):
                self._reported[document_recorder, report.id] = _Reported(self._ours, is_ours=True)
            return
        self._add(self._recorded_from(document_recorder, report))

    def _recorded_from(self, document_recorder: DocumentRecorder, report: Report) -> RecordedAction:
        recorded = RecordedAction(
            report.action,
            value=report.value,
            secret=report.secret,
            prefilled=report.prefilled,
            element=(document_recorder, report.element),
            role=report.role,
            name=report.name,
            button=report.button,
            modifiers=report.modifiers,
            position=report.position,
            focusing=report.focusing,
            to=self._recorded_from(document_recorder, report.to) if report.to else None,
        )
        frame = self.tab.frames.by_id.get(document_recorder.frame_id)
        reported = _Reported(
            recorded,
            report.evidence,
            frame.document if frame else None,
            len(self.tab.frames.by_id) > 1,
        )
        self._reported[document_recorder, report.id] = reported
        self._describe(reported)
        return recorded

    def _describe(self, reported: _Reported) -> None:
        recorded, evidence = reported.recorded, reported.evidence
        if evidence is None:
            return
        strategies = make_strategies(evidence, recorded.role, recorded.name)
        recorded.by_position = not strategies
        recorded.strategies = strategies = strategies or [last_resort(evidence)]
        recorded.clippi = unique_in_clippi(strategies, evidence)
        recorded.name = recorded.name or next((s.value for s in strategies if s.type == "text"), "")
        if (document := reported.document) is None or not reported.shares_tab:
            return
        # It is confined to its frame until that proves needless, as the page may be gone soon.
        if document.frame.parent is None or document.frame.id in self._scopes:
            scope = self._scopes.get(document.frame.id)
            recorded.strategies = [in_frame(one, scope) for one in strategies]
        self._recording.soon(lambda: self._confine_if_needed(recorded, strategies, document))

    async def _confine_if_needed(
        self, recorded: RecordedAction, strategies: list[Strategy], document: Document
    ) -> None:
        name = recorded.name
        with start_deadline("Looking for duplicates", _QUERY_SECONDS, _QUERY_SECONDS) as deadline:
            query = Query(self.tab, await live_frames(self.tab, deadline))
            checked = []
            for strategy in strategies:
                matches = await query.run(strategy.steps(), None)
                if recorded.by_position or any(match.document is not document for match in matches):
                    strategy = in_frame(strategy, await self._scope_of(document.frame))
                checked.append(strategy)
        if document.is_current and recorded.name == name:
            recorded.strategies = checked
            self._recording.changed()

    async def _scope_of(self, frame: Frame) -> Strategy | None:
        if frame.parent is not None and frame.id not in self._scopes:
            with start_deadline("Naming the frame", _QUERY_SECONDS, _QUERY_SECONDS) as deadline:
                query = Query(self.tab, await live_frames(self.tab, deadline))
                self._scopes[frame.id] = await frame_scope(query, frame)
        return self._scopes.get(frame.id)

    async def _name(self, document_recorder: DocumentRecorder) -> None:
        try:
            while self._naming[document_recorder]:
                self._naming[document_recorder] = False
                await self.tab.until(lambda: self.tab.dialog is None, despite_block=True)
                await document_recorder.supply_names()
        finally:
            del self._naming[document_recorder]
        if frame := self.tab.frames.by_id.get(document_recorder.frame_id):
            await self._scope_of(frame)

    # Navigations and dialogs

    def _cause(self) -> RecordedAction | None:
        is_recent = anyio.current_time() - self._last_at < _CAUSING_SECONDS
        return self._last if is_recent or self._is_ours else None

    def _on_requested(self, event: _PageEvent) -> None:
        if event.disposition in ("newTab", "newWindow"):
            self._recording.expect_tab()
        elif event.frame_id == self.tab.frames.main.id:
            self._requested, self._entered = (event.url, self._cause()), None

    def _on_started(self, event: _PageEvent) -> None:
        if event.frame_id == self.tab.frames.main.id:
            is_requested = self._requested is not None and self._requested[0] == event.url
            self._entered = None if is_requested else event.url

    def _on_commit(self, event: _PageEvent) -> None:
        if event.frame is None or event.frame.parent_id is not None:
            return
        if event.type == "BackForwardCacheRestore":
            self.listeners[0].install()
        requested, entered, was = self._requested, self._entered, self.url
        self._requested = self._entered = None
        url = event.frame.url + event.frame.url_fragment
        if event.frame.unreachable_url:
            return
        if requested is not None and entered is None:
            self._arrive(url, requested[1])
        elif self.number and self._last is None and was in ("", ":", "about:blank"):
            self.url = url  # The step that opened this tab loads it.
        else:
            self._go_to(entered or url, url)

    def _on_same_document(self, event: _PageEvent) -> None:
        if event.frame_id != self.tab.frames.main.id:
            return
        if self._entered == event.url:
            self._entered = None
            self._go_to(event.url, event.url)
        else:
            self._arrive(event.url, self._cause())

    def _arrive(self, url: str, cause: RecordedAction | None) -> None:
        self.url = url
        if cause is not None and cause.action != "goto":
            cause.url_after = url
            self._recording.changed()

    def _go_to(self, entered: str, reached: str) -> None:
        self._last = None
        recorded = RecordedAction(
            "goto", value=entered, dialog="accept" if self._agreed_to_leave else None
        )
        self._agreed_to_leave = False
        self.url = reached
        self._recording.add(self, recorded)

    def _on_dialog(self, event: _PageEvent) -> None:
        self._dialog = event

    def _on_answer(self, event: _PageEvent) -> None:
        kind, recorded = self._dialog.type, self._last
        if kind == "beforeunload" and self._requested is None:
            self._agreed_to_leave = event.result
        elif recorded is not None and (kind != "alert" or recorded.dialog is None):
            recorded.dialog = "accept" if event.result or kind == "alert" else "dismiss"
            if kind == "prompt" and event.result:
                recorded.prompt_text = event.user_input
                recorded.prompt_is_secret = bool(_ASKS_FOR_SECRET.search(self._dialog.message))
            self._last_at = anyio.current_time()
            self._recording.changed()
