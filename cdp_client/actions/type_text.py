"""Type into a field, with a key for each character."""

from __future__ import annotations

import re
from collections.abc import Callable

import anyio

from cdp_client.actions import keyboard
from cdp_client.actions.focus import require_usable, require_writable, take_focus
from cdp_client.actions.key_guard import guarded_keys
from cdp_client.actions.readback import has_lines, is_reformatting
from cdp_client.actions.run import ActionRun
from cdp_client.actions.secret_text import note_if_focus_is_secret, note_secret
from cdp_client.actions.text_kept import SPREAD, confirm_text, holds_text, keep_secret, shown
from cdp_client.actions.value_kept import watch_answer
from cdp_client.elements.by_ref import Found
from cdp_client.elements.field_state import Field, read_field
from cdp_client.errors import (
    NotActionableError,
    ValueRejectedError,
)
from cdp_client.model.states import MASK
from cdp_client.tab.frames import Handle

# For an editor to draw what it got, or for a shell to echo it.
ECHO_SECONDS = 1.0
_READS_KEYS = ("application", "canvas", "grid", "gridcell", "tree", "textbox", "searchbox")


async def type_in_field(
    run: ActionRun, found: Found, control: Handle, field: Field, text: str, secret: bool
) -> None:
    """Press a key for each character, after what the field holds."""
    is_field = field.kind in ("text", "rich")
    takes_keys = (
        field.kind in ("picker", "select", "chooser", "stepper") or found.role in _READS_KEYS
    )
    if not (is_field or takes_keys or (found.role == "generic" and field.kind == "other")):
        raise NotActionableError(
            f"Cannot type into {found}: it is not a field.", hint="Name a field, or press a key."
        )
    if is_field:
        await require_writable(run, control, field)
    else:
        await require_usable(run, control, field, writable=False)
    if secret:
        await keep_secret(control, field)
    text = text.replace("\r\n", "\n")
    takes_lines = field.type == "textarea" or field.kind == "rich"
    # After Enter or Tab, the page is expected to move on. Among lines, a tab is indentation.
    moves_on = r"[\t\n]" if not takes_lines else r"\n+\Z" if has_lines(text) else r"\t|\n+\Z"
    own = re.split(moves_on, text, maxsplit=1)[0]
    with watch_answer(run, control) as value_check:
        await take_focus(run, control, "end")
        _, field = await read_field(control)
        if field.secret:
            note_secret(run.tab, re.split(r"[\t\n]", text)[0], field.value or "")
        outcome = await guarded_keys(run, control, lambda: type_with_tabs(run, own))
        if outcome.spread is not None:
            if not is_reformatting(own, outcome.spread):
                raise ValueRejectedError(
                    f"{found} and the boxes after it did not keep {shown(own, field)}: "
                    f"they now hold {shown(outcome.spread, field)}."
                )
            run.result.value = MASK if field.secret else outcome.spread
            run.result.notes.append(SPREAD)
        elif outcome.is_consumed and await _is_echoed(run, control, field, own):
            run.result.notes.append("The page took the keys, and shows them outside the field.")
        elif is_field and own:
            await confirm_text(
                run, found, value_check, field, *_expected(field, own), leaves=own == text
            )
    # A tab leads on to another field, which may be the password's.
    for part in re.findall(r"[\t\n]|[^\t\n]+", text[len(own) :]):
        await note_if_focus_is_secret(run.tab, part)
        await type_keys(run, part)


async def _is_echoed(run: ActionRun, control: Handle, before: Field, text: str) -> bool:
    """Whether a textarea only passes its keys on, to a console that shows them."""
    if before.type != "textarea" or (await read_field(control))[1].value != before.value:
        return False
    return await run.poll(
        lambda: control.world.call(bool, "hasEchoed", control.arg, text), bool, ECHO_SECONDS
    )


async def type_keys(run: ActionRun, text: str) -> None:
    for place, character in enumerate(text):
        if place and run.arguments.delay:
            run.frame.document.world.post("stillTyping")
            await anyio.sleep(run.arguments.delay)
        run.require_page_stays()
        await keyboard.type_keys(run.tab, character)


async def type_with_tabs(run: ActionRun, text: str) -> None:
    for index, part in enumerate(text.split("\t")):
        if index:
            await keyboard.insert_text(run.tab, "\t")
        await type_keys(run, part)


def _expected(before: Field, text: str) -> tuple[str, Callable[[Field], bool]]:
    """What the field should hold once the text is typed, and the test of that."""
    old = before.value or ""
    units = old.encode("utf-16-le", "surrogatepass")
    start, end = before.selection or (len(units), len(units))
    left, right = (
        part.decode("utf-16-le", "replace") for part in (units[: start * 2], units[end * 2 :])
    )
    # In an input mask, typing fills the template's blanks.
    is_template = not any(c.isalnum() for c in right) and "_" in right
    whole = left + text + ("" if is_template else right)
    holds_whole = holds_text(before, whole)
    if before.selection is not None:
        return whole, holds_whole

    def holds(field: Field) -> bool:
        # The caret's place is unknown, so the text may be anywhere in it.
        value = field.value or ""
        wanted, was, now = ("".join(words.split()) for words in (text, old, value))
        has_text = text.strip("\n").rstrip() in value if has_lines(text) else wanted in now
        return (has_text and value != old and (now != was or not wanted)) or holds_whole(field)

    return text, holds
