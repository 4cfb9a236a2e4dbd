"""A form control's kind and present state."""

from __future__ import annotations

from typing import Literal

import msgspec

from cdp_client.errors import PageChangedError
from cdp_client.tab.frames import Handle

Kind = Literal[
    "text", "rich", "picker", "select", "toggle", "file", "stepper", "chooser", "option", "other"
]


class Field(msgspec.Struct, rename="camel"):
    node: int
    kind: Kind
    # An input's type, or any other element's tag.
    type: str
    role: str
    connected: bool
    visible: bool
    disabled: bool
    readonly: bool
    secret: bool
    value: str | None
    checked: str
    max_length: int | None
    selection: tuple[int, int] | None
    multiple: bool
    takes_folder: bool
    has_popup: bool
    min: float | None
    max: float | None
    vertical: bool
    files: list[str]
    # A toggle, or an item of a list that shows whether it is chosen.
    checkable: bool = False
    # It keeps its text to itself, and `value` is what it draws: None on a canvas.
    editor: Literal["code", "terminal"] | None = None
    # It holds more text than it draws.
    is_partial: bool = False
    has_focus: bool = False
    # In full view in the top frame, under no backdrop or dialog.
    is_clear: bool = False
    # Hidden, with nothing drawn in its place, as forms do to catch robots.
    is_trap: bool = False


class FieldAnswer(msgspec.Struct, rename="camel"):
    """A control after input, and what the page has put off in answer."""

    field: Field
    timer: bool = False
    frame: bool = False
    # It had set a timer or asked for a frame before the input.
    was_busy: bool = False
    # The focus was taken from the control, and is yet to be given back.
    is_away: bool = False


async def read_field(element: Handle) -> tuple[Handle, Field]:
    """The control that the element is, labels or wraps."""
    field = await element.world.call(Field, "field", element.arg)
    if not field.connected:
        raise PageChangedError("The element was removed from the page.")
    return Handle(element.document, field.node), field


async def read_back(control: Handle) -> Field:
    return await control.world.call(Field, "readBack", control.arg)


async def read_answer(control: Handle) -> FieldAnswer:
    return await control.world.call(FieldAnswer, "answer", control.arg)
