"""Replace what a text field, picker or rich editor holds."""

from __future__ import annotations

import re

import msgspec

from cdp_client.actions import keyboard
from cdp_client.actions.focus import expect_dialogs, require_focus, require_writable, take_focus
from cdp_client.actions.key_guard import (
    SELECT_ALL,
    KeyOutcome,
    overwrite,
    press_shortcut,
    replace_selection,
    unless_strayed,
)
from cdp_client.actions.listeners import Listeners, ask_for_listeners, listeners_in
from cdp_client.actions.readback import is_outside, is_reformatting
from cdp_client.actions.run import ActionRun
from cdp_client.actions.secret_text import note_secret
from cdp_client.actions.text_kept import confirm_text, holds_text, shown
from cdp_client.actions.value_kept import watch_answer
from cdp_client.elements.by_ref import Found
from cdp_client.elements.field_state import Field, FieldAnswer, read_back
from cdp_client.elements.hit_test import NotActionable
from cdp_client.errors import (
    PageChangedError,
    TabClosedError,
    ValueRejectedError,
)
from cdp_client.tab.frames import Handle
from cdp_client.util.text import printable

_FORMATS = {
    "date": "2027-03-09",
    "time": "14:30",
    "month": "2027-03",
    "week": "2027-W10",
    "datetime-local": "2027-03-09T14:30",
    "color": "#ff8800",
    "number": "12.5",
    "range": "a number on one of its steps",
}
# Sent after text and then deleted, so that an editor's rules for the last character do not apply.
PADDING = "x"


class _Tried(msgspec.Struct):
    value: str
    fault: str


def _refusal(found: Found, reason: str, hint: str | None = None) -> ValueRejectedError:
    return ValueRejectedError(f"{found} {reason}. It was left as it was.", hint=hint)


def _check_length(found: Found, field: Field, text: str) -> None:
    length = len(text.encode("utf-16-le", "surrogatepass")) // 2
    if field.max_length is not None and length > field.max_length:
        raise _refusal(
            found,
            f"takes {field.max_length} characters at most, not {length}",
            "Shorten the text. For a row of one-character boxes, type into the first.",
        )


def _check_range(found: Found, field: Field, text: str) -> None:
    if is_outside(text, field.min, field.max):
        ends = {"at least": field.min, "at most": field.max}
        limits = " and ".join(f"{word} {end:.12g}" for word, end in ends.items() if end is not None)
        raise _refusal(found, f"takes a number of {limits}, not {shown(text, field)}")


async def _check_format(found: Found, control: Handle, field: Field, text: str) -> str:
    """The text as an input with a fixed format would hold it."""
    tried = await control.world.call(_Tried, "tryValue", control.arg, text)
    if field.type == "color":
        fits = tried.value == text.lower() or tried.value != "#000000"
    elif field.type == "range":
        fits = is_reformatting(text, tried.value)
    else:
        fits = bool(tried.value) or not text
    if not fits:
        near = f" (the nearest is {tried.value})" if field.type == "range" else ""
        reason = f"is a {field.type} field and cannot hold {shown(text, field)}{near}"
        raise _refusal(found, reason, f"Give a value such as {_FORMATS[field.type]}.")
    if tried.fault:
        raise _refusal(found, f"refuses {shown(text, field)}: {printable(tried.fault).rstrip('.')}")
    return tried.value


async def fill_text(run: ActionRun, found: Found, control: Handle, field: Field, text: str) -> None:
    """Replace what a text field, picker or editor holds, and read it back."""
    await require_writable(run, control, field)
    text = text.replace("\r\n", "\n")
    if field.secret:
        note_secret(run.tab, text)
    if field.kind == "picker" or field.type == "number":
        text = await _check_format(found, control, field, text.strip())
    elif field.kind == "text" and field.type != "textarea" and re.search("[\r\n]", text):
        raise _refusal(found, "holds one line only", "Leave out the line break; press Enter after.")
    _check_length(found, field, text)
    _check_range(found, field, text)
    with watch_answer(run, control) as value_check:
        answer, listeners = None, Listeners()
        if field.kind == "picker":
            await take_focus(run, control, "all")
            run.commit()
            await control.world.call(None, "setValue", control.arg, text)
            await keyboard.press(run.tab, [keyboard.UNIDENTIFIED])
        elif field.kind == "rich":
            answer, listeners = await _replace_rich_text(run, control, field, text)
        else:
            answer, listeners = await _replace_all(run, control, text)
        holds, leaves = holds_text(field, text), listeners.for_leaving
        await confirm_text(run, found, value_check, field, text, holds, answer, leaves=leaves)


async def _replace_rich_text(
    run: ActionRun, control: Handle, field: Field, text: str
) -> tuple[FieldAnswer | None, Listeners]:
    await _clear_formats(run, control)
    answer, listeners = await _replace_all(run, control, text)
    if not text or text[-1].isalnum() or answer is None or holds_text(field, text)(answer.field):
        return answer, listeners
    if holds_text(field, text)(await read_back(control)):
        return None, listeners
    # The editor may have read the end of the text as markup, such as **bold**.
    await _clear_formats(run, control)
    await take_focus(run, control, "all")
    await replace_selection(run, control, text + PADDING)
    if ((await read_back(control)).value or "").endswith(PADDING):
        await replace_selection(run, control, "")
    return None, listeners


async def _clear_formats(run: ActionRun, control: Handle) -> None:
    """Or the new text would become a heading, if the old began with one."""
    await take_focus(run, control)
    # The first deletion may leave one empty heading or item.
    for _ in range(2):
        if not await control.world.call(bool, "hasFormattedBlocks", control.arg):
            return
        await press_shortcut(run, control, SELECT_ALL)
        await replace_selection(run, control, "")
        await read_back(control)


async def _replace_all(
    run: ActionRun, control: Handle, text: str
) -> tuple[FieldAnswer | None, Listeners]:
    """`take_focus`, `replace_selection` and a read back, in half their round trips."""
    world, is_sent = control.world, False
    # Asked first, as input overtakes calls that have not been answered.
    arriving = world.start("keysArrived")
    answering = world.begin(KeyOutcome, "answerToKeys", control.arg)
    try:
        expect_dialogs(run)
        focusing = world.begin(str | None, "takeFocus", control.arg, "all", True)
        asked = ask_for_listeners(control.document.frame)
        require_focus(await focusing)
        listeners = listeners_in(await world.checked(asked))
        run.commit()
        is_sent = True
        if as_key := bool(text) and listeners.for_keys:
            await keyboard.insert_as_key(run.tab, control.document, text)
        else:
            await overwrite(run, text)
        run.activity.flush = world.start("keysSent", as_key)
        outcome = await answering
    except BaseException as error:
        world.post("releaseKeys")
        has_gone = isinstance(error, PageChangedError | TabClosedError)
        if has_gone and is_sent and not await world.has_confirmed(arriving):
            raise NotActionable(
                "was gone before the text reached it, which is not sent again"
            ) from None
        raise
    return unless_strayed(outcome).answer, listeners
