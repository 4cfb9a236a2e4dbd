"""Our own actions as deeds: one for each verb, whatever input it takes to carry it out."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol
from weakref import WeakKeyDictionary

from cdp_client.actions.effects import optional_wait
from cdp_client.actions.upload import existing_paths
from cdp_client.chains.describe import describe
from cdp_client.elements.by_ref import Found
from cdp_client.elements.field_state import Field, read_field
from cdp_client.errors import AmbiguousError, CdpError
from cdp_client.recorder.steps import RecordedAction, Value
from cdp_client.tab.deadline import Deadline
from cdp_client.tab.frames import Handle
from cdp_client.tab.results import ActionResult
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Position

_UNRECORDED = ("focus", "scroll", "scroll to")


@dataclass(frozen=True)
class ActionArguments:
    """An action's arguments, for a recorder."""

    value: Value = field(default=None, repr=False)
    secret: bool = False
    button: str = "left"
    modifiers: tuple[str, ...] = ()
    clicks: int = 1
    position: Position | None = None


class StepSink(Protocol):
    def begin(self, recorded: RecordedAction | None) -> None:
        """Input is ours from now on, and what follows it is this deed's doing."""

    def end(self, *, succeeded: bool) -> None: ...

    def warn(self, text: str) -> None: ...


witnesses: WeakKeyDictionary[Tab, StepSink] = WeakKeyDictionary()


class ActionRecorder:
    """Tells a tab's recorder, if it has one, of one action."""

    def __init__(self, tab: Tab, action: str, arguments: ActionArguments) -> None:
        self._tab, self._action, self._arguments = tab, action, arguments
        self._sink = witnesses.get(tab)
        self._recorded: RecordedAction | None = None
        self._control: tuple[Handle, Field] | None = None
        self._has_begun = False

    async def prepare(self, found: Found, deadline: Deadline) -> bool:
        """Describe the element before it is acted on. True if that took time."""
        if self._sink is None or self._action in (*_UNRECORDED, "drag") or found.handle.pixels:
            return False
        if self._recorded is not None and self._recorded.element == found.handle:
            return False
        try:
            described = await describe(self._tab, found, deadline)
        except AmbiguousError:
            self._recorded = None
            return True
        self._control = await read_field(found.handle)
        self._recorded = RecordedAction(
            self._action,
            element=found.handle,
            role=described.role,
            name=described.name,
            strategies=described.chain.strategies,
            by_position=described.by_position,
            button=self._arguments.button,
            modifiers=list(self._arguments.modifiers),
            position=self._arguments.position,
            is_pending=True,
        )
        return True

    def begin(self) -> None:
        if self._sink is not None:
            self._has_begun = True
            self._sink.begin(self._recorded)

    def withdraw(self) -> None:
        if self._sink is not None and self._has_begun:
            self._has_begun = False
            self._sink.end(succeeded=False)

    async def confirm(self, result: ActionResult, deadline: Deadline) -> None:
        if self._sink is None:
            return
        if self._recorded is not None and self._control is not None:
            control, before = self._control
            self._recorded.action, self._recorded.value = self._step(before, result)
            self._recorded.secret = self._arguments.secret or before.secret
            self._recorded.has_paths = True
            if self._action == "type":
                held = None
                with optional_wait(deadline, 1), suppress(CdpError):
                    held = (await read_field(control))[1].value
                if _needs_keys(before, str(self._arguments.value), held):
                    self._recorded.action, self._recorded.value = "type", self._arguments.value
                else:
                    self._recorded.value = held or self._recorded.value
            if self._arguments.clicks > 2:
                self._sink.warn("A click of three or more presses was recorded as one.")
        elif self._action not in _UNRECORDED:
            self._sink.warn(f"A {self._action} could not be written as a step.")
        self._has_begun = False
        self._sink.end(succeeded=True)

    def _step(self, control: Field, result: ActionResult) -> tuple[str, Value]:
        action, value = self._action, self._arguments.value
        texts = value if isinstance(value, list) else [str(value)]
        if action == "set":
            is_choice = control.kind in ("select", "chooser") or (control.has_popup and any(texts))
            usual = {"toggle": "check", "file": "upload"}.get(control.kind, "fill")
            action = "select" if is_choice else usual
        spellings: dict[str, Callable[[], tuple[str, Value]]] = {
            "check": lambda: ("check", result.value != "unchecked"),
            "uncheck": lambda: ("check", False),
            "type": lambda: ("fill", (control.value or "") + texts[0]),
            "fill": lambda: ("fill", texts[0]),
            "upload": lambda: ("upload", [str(path) for path in existing_paths(texts)]),
            "select": lambda: ("select", _labels(texts, result.value)),
        }
        return spellings[action]() if action in spellings else (action, value)


def _needs_keys(control: Field, text: str, held: str | None) -> bool:
    """Whether typing did more than a fill: pressed Enter or Tab, or went on to other boxes."""
    is_multiline = control.type == "textarea" or control.kind == "rich"
    moves_on = "\t" in text or text.endswith("\n") or ("\n" in text and not is_multiline)
    has_spread = bool(held) and held != text and text.startswith(held or "")
    return control.kind not in ("text", "rich", "picker") or moves_on or has_spread


def _labels(queries: list[str], chosen: str | None) -> Value:
    """Labels outlast values and indexes. `chosen` has them joined by commas."""
    if len(queries) == 1:
        return chosen or queries[0]
    labels = (chosen or "").split(", ")
    return labels if len(labels) == len(queries) else queries
