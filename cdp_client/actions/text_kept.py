"""Whether a field kept a text, and how a result or an error shows that text."""

from __future__ import annotations

from collections.abc import Callable

from cdp_client.actions.readback import has_lines, is_reformatting, keeps_layout
from cdp_client.actions.run import ActionRun
from cdp_client.actions.value_kept import ValueCheck
from cdp_client.elements.by_ref import Found
from cdp_client.elements.field_state import Field, FieldAnswer
from cdp_client.errors import (
    ValueRejectedError,
)
from cdp_client.model.states import MASK
from cdp_client.tab.frames import Handle
from cdp_client.util.text import quote, shorten

SPREAD = "The page spread it over this field and those after it."
UNCONFIRMED = (
    "Its popup is open, and the page may drop the text unless you confirm it: "
    "press Enter, or choose in the popup."
)


def shown(text: str, field: Field) -> str:
    return MASK if field.secret and text else quote(shorten(text, 200))


async def keep_secret(control: Handle, field: Field) -> None:
    field.secret = True
    await control.world.call(None, "keepSecret", control.arg)


def holds_text(before: Field, wanted: str) -> Callable[[Field], bool]:
    def holds(field: Field) -> bool:
        value = field.value or ""
        if before.type == "password":
            return value == wanted
        # Inline completion appends its suggestion, selected.
        start, end = field.selection or (0, 0)
        typed = value[:start] if start < end == len(value) else value
        return any(is_reformatting(wanted, t) and keeps_layout(wanted, t) for t in (value, typed))

    return holds


async def confirm_text(
    run: ActionRun,
    found: Found,
    value_check: ValueCheck,
    before: Field,
    wanted: str,
    holds: Callable[[Field], bool],
    answer: FieldAnswer | None = None,
    *,
    leaves: bool = True,
) -> None:
    field = await value_check.final(holds, answer, leaves=leaves)
    field.secret |= before.secret
    value = field.value or ""
    has_left = value_check.has_lost_focus and not (value and field.connected and field.visible)
    if has_left and wanted and await value_check.control.world.call(bool, "hasMovedText"):
        run.result.notes.append("The page took the text out of the field, and shows it.")
        return
    if not holds(field):
        if len(value) == 1 and await _is_spread(value_check.control, wanted):
            run.result.value = MASK if field.secret else wanted
            run.result.notes.append(SPREAD)
            return
        when, hint = "", None
        if value_check.has_lost_focus:
            when = " when it lost the focus"
            hint = "If it needs Enter, press Control+a in it, then type the text and a newline."
        elif has_lines(wanted) and value.split() == wanted.split() and run.result.action == "type":
            hint = "The page changed its white space. Use fill, which an editor does not indent."
        raise ValueRejectedError(
            f"{found} did not keep {shown(wanted, field)}{when}: "
            f"it now holds {shown(value, field)}.",
            hint=hint,
        )
    run.result.value = MASK if field.secret else value
    is_added = run.result.action == "type" and before.selection is None
    if wanted.strip() not in value if is_added else value.rstrip("\n") != wanted.rstrip("\n"):
        run.result.notes.append(f"The page reformatted it to {shown(value, field)}.")
    # Beside a password it is a list of rules, and Enter would send the form.
    if value_check.has_open_popup and wanted and before.type != "password":
        run.result.notes.append(UNCONFIRMED)


async def _is_spread(control: Handle, wanted: str) -> bool:
    held = await control.world.call(str | None, "textAcrossBoxes", control.arg)
    return held is not None and is_reformatting(wanted, held)
