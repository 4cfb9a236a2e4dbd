"""Steps as the recorder holds them, and what a page reports to it."""

from __future__ import annotations

from dataclasses import dataclass, field

import msgspec

from cdp_client.chains.build import Evidence
from cdp_client.elements.chain import Strategy
from cdp_client.util.geometry import Position

Value = str | bool | list[str] | None


class Report(msgspec.Struct):
    """One message from the scripts in js/. `id` numbers the steps of its document."""

    kind: str
    id: int = 0
    action: str = ""
    element: int = 0
    evidence: Evidence | None = None
    role: str = ""
    name: str = ""
    value: Value = None
    secret: bool = False
    prefilled: bool = False
    button: str = "left"
    modifiers: list[str] = []
    position: Position | None = None
    focusing: bool = False
    state: str = ""
    # For a drag: the element that it ended on.
    to: Report | None = None


@dataclass(eq=False)
class RecordedAction:
    """Something that was done. It may hold a password, so it is never shown as it is."""

    action: str
    tab: int = 0
    value: Value = field(default=None, repr=False)
    secret: bool = False
    # The field had text before.
    prefilled: bool = False
    # Equal for two actions on the same element.
    element: object = None
    role: str = ""
    name: str = ""
    strategies: list[Strategy] = field(default_factory=list)
    clippi: list[Strategy] | None = None
    by_position: bool = False
    button: str = "left"
    modifiers: list[str] = field(default_factory=list)
    position: Position | None = None
    # For a drag: the element and the position that it ended on.
    to: RecordedAction | None = None
    # A click into a field, which typing there makes needless.
    focusing: bool = False
    # An action of ours that may yet fail.
    is_pending: bool = False
    # For an upload: the values are whole paths, where a page gives only names.
    has_paths: bool = False
    dialog: str | None = None
    prompt_text: str | None = field(default=None, repr=False)
    prompt_is_secret: bool = False
    url_before: str = ""
    url_after: str | None = None
    # The role and name of a dialog that appeared, or else a state that the element took on.
    appeared: tuple[str, str] | None = None
    state: str = ""


def without_repeats(recorded_actions: list[RecordedAction]) -> list[RecordedAction]:
    """Only the last value that a field was given in one visit counts."""
    kept: list[RecordedAction] = []
    for recorded in recorded_actions:
        while kept and _supersedes(recorded, kept[-1]):
            if (last := kept.pop()).action == "fill":
                recorded.prefilled = last.prefilled
        kept.append(recorded)
    return kept


def _supersedes(recorded: RecordedAction, last: RecordedAction) -> bool:
    is_same = recorded.element == last.element or recorded.strategies == last.strategies
    if not (is_same and recorded.strategies and recorded.tab == last.tab) or last.dialog:
        return False
    if last.focusing:
        return recorded.action in ("fill", "type") or recorded.focusing
    return recorded.action == last.action and recorded.action in ("fill", "select", "hover")
