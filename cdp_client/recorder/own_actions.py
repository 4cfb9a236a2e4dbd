"""Record our own actions: one step for each, whatever input it takes to carry it out."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol
from weakref import WeakKeyDictionary

from cdp_client.actions.effects import optional_wait
from cdp_client.actions.run import ActionRun, action_listeners
from cdp_client.actions.upload import existing_paths
from cdp_client.chains.describe import describe
from cdp_client.elements.by_ref import Found
from cdp_client.elements.field_state import Field, read_field
from cdp_client.errors import AmbiguousError, CdpError
from cdp_client.recorder.steps import RecordedAction, Value
from cdp_client.tab.frames import Handle
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Position

_UNRECORDED = ("focus", "scroll", "scroll to")
# A manifest has no step for these.
_WITHOUT_STEP = ("long-press", "swipe", "pinch", "drag-along", "dispatch", "select-text", "blur")


class StepSink(Protocol):
    def begin(self, recorded: RecordedAction | None) -> None:
        """Input is ours from now on, and what follows it is this action's doing."""

    def end(self, *, succeeded: bool) -> None: ...

    def warn(self, text: str) -> None: ...


@dataclass
class _Pending:
    """What is known of an action in progress."""

    recorded: RecordedAction | None = None
    control: tuple[Handle, Field] | None = None
    # The element that this attempt has described, or has tried to.
    described: Handle | None = None
    has_begun: bool = False


class ActionRecorder:
    """The `ActionListener` that gives a recording our own actions."""

    def __init__(self, sink: StepSink) -> None:
        self._sink = sink
        self._pending: WeakKeyDictionary[ActionRun, _Pending] = WeakKeyDictionary()

    async def before(self, run: ActionRun, found: Found) -> bool:
        pending = self._pending.setdefault(run, _Pending())
        is_step = _has_step(run) and not found.handle.pixels
        recorded_element = pending.recorded and pending.recorded.element
        if is_step and found.handle not in (pending.described, recorded_element):
            await _describe(run, found, pending)
            return True
        pending.has_begun = True
        self._sink.begin(pending.recorded)
        return False

    def failed(self, run: ActionRun) -> None:
        pending = self._pending[run]
        pending.described = None
        if pending.has_begun:
            pending.has_begun = False
            self._sink.end(succeeded=False)

    async def after(self, run: ActionRun) -> None:
        pending, action, arguments = self._pending[run], run.result.action, run.arguments
        if (recorded := pending.recorded) is not None and pending.control is not None:
            control, before = pending.control
            recorded.action, recorded.value = _as_step(run, before)
            recorded.secret = arguments.secret or before.secret
            recorded.prefilled = bool(before.value)
            recorded.has_paths = True
            if action == "type":
                held = None
                with optional_wait(run.deadline, 1), suppress(CdpError):
                    held = (await read_field(control))[1].value
                if _needs_keys(before, str(arguments.value), held):
                    recorded.action, recorded.value = "type", arguments.value
                else:
                    recorded.value = held or recorded.value
            if action == "tap":
                self._sink.warn("A tap was recorded as a click, which is replayed with the mouse.")
            if arguments.force or arguments.delay:
                self._sink.warn(f"A {action} was recorded without its force or delay.")
            if arguments.clicks > 2:
                self._sink.warn("A click of three or more presses was recorded as one.")
        elif action not in _UNRECORDED and not arguments.trial:
            self._sink.warn(f"A {action} could not be written as a step.")
        del self._pending[run]
        self._sink.end(succeeded=True)


def _has_step(run: ActionRun) -> bool:
    action = run.result.action
    is_from_memory = action == "upload" and run.arguments.value is None
    return not (action in (*_UNRECORDED, *_WITHOUT_STEP) or run.arguments.trial or is_from_memory)


def is_recorded(tab: Tab) -> bool:
    return any(isinstance(listener, ActionRecorder) for listener in action_listeners(tab))


async def _describe(run: ActionRun, found: Found, pending: _Pending) -> None:
    """Make the element's chain now, as the action may remove it."""
    pending.described = found.handle
    pending.recorded = recorded = await _recorded_on(run, found, run.arguments.position)
    if recorded is None:
        return
    pending.control = await read_field(found.handle)
    if (find_target := run.arguments.find_target) is not None:
        pending.recorded = pending.described = None  # Should the target not be there yet.
        target = await find_target(run.deadline)
        recorded.to = await _recorded_on(run, target, run.arguments.target_position)
        pending.recorded, pending.described = recorded.to and recorded, found.handle


async def _recorded_on(
    run: ActionRun, found: Found, position: Position | None
) -> RecordedAction | None:
    """None if no lasting selector finds it."""
    if found.handle.pixels is not None:
        return None
    try:
        described = await describe(run.tab, found, run.deadline)
    except AmbiguousError:
        return None
    return RecordedAction(
        run.result.action,
        element=found.handle,
        role=described.role,
        name=described.name,
        strategies=described.chain.strategies,
        clippi=described.chain.clippi,
        by_position=described.by_position,
        button=run.arguments.button,
        modifiers=list(run.arguments.modifiers),
        position=position,
        is_pending=True,
    )


def _as_step(run: ActionRun, control: Field) -> tuple[str, Value]:
    """The action and the value, as a manifest has them."""
    result = run.result
    action, value = result.action, run.arguments.value
    texts = value if isinstance(value, list) else [str(value)]
    if action == "set":
        is_choice = control.kind in ("select", "chooser") or (control.has_popup and any(texts))
        usual = {"toggle": "check", "file": "upload"}.get(control.kind, "fill")
        action = "select" if is_choice else usual
    spellings: dict[str, Callable[[], tuple[str, Value]]] = {
        "check": lambda: ("check", result.value != "unchecked"),
        "tap": lambda: ("click", None),
        "uncheck": lambda: ("check", False),
        "type": lambda: ("fill", (control.value or "") + texts[0]),
        "fill": lambda: ("fill", texts[0]),
        "upload": lambda: ("upload", [str(path) for path in existing_paths(texts)]),
        "select": lambda: ("select", _labels(texts, result.value)),
    }
    return spellings[action]() if action in spellings else (action, value)


def _needs_keys(control: Field, text: str, held: str | None) -> bool:
    """Whether typing did more than a fill: pressed Enter or Tab, or went on to other boxes."""
    if control.editor:  # What it shows may be only a part of what it holds.
        return True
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
