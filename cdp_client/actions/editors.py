"""Fill and type in code editors and terminals, which keep their text to themselves."""

from __future__ import annotations

import re

from cdp_client.actions import keyboard
from cdp_client.actions.fill_text import PADDING
from cdp_client.actions.focus import require_writable, take_focus
from cdp_client.actions.key_guard import SELECT_ALL, guarded_keys, press_shortcut
from cdp_client.actions.readback import is_typed_in
from cdp_client.actions.run import ActionRun
from cdp_client.actions.secret_text import note_secret
from cdp_client.actions.text_kept import keep_secret, shown
from cdp_client.actions.type_text import ECHO_SECONDS, type_keys, type_with_tabs
from cdp_client.actions.value_kept import watch_answer
from cdp_client.elements.by_ref import Found
from cdp_client.elements.field_state import Field, read_back
from cdp_client.errors import NotActionableError, ValueRejectedError
from cdp_client.model.states import MASK
from cdp_client.tab.frames import Handle
from cdp_client.tab.keys import parse_chord

_TO_THE_END = ("Control+End", "Meta+ArrowDown")
_UNVERIFIED = "Every key was sent, but {}, so that is all that is known. Do not type it again."


async def _select_all(run: ActionRun, control: Handle) -> str | None:
    """Gives the selected text, if the editor tells it."""
    await press_shortcut(run, control, SELECT_ALL)
    return await control.world.call(str | None, "copySelection", control.arg)


def _letters(text: str | None) -> str:
    return "".join((text or "").split())


def _as_drawn(text: str) -> str:
    """White space at the end of a line cannot be seen."""
    return re.sub(r"[ \t]+$", "", text, flags=re.MULTILINE).rstrip("\n")


def _holds(field: Field) -> str:
    return f"{'shows, in part,' if field.is_partial else 'holds'} {shown(field.value or '', field)}"


async def fill(run: ActionRun, found: Found, control: Handle, field: Field, text: str) -> None:
    """Select all and paste, which no editor indents or completes; then copy it all to compare."""
    if field.editor == "terminal":
        raise NotActionableError(
            f"Cannot fill {found}: it is a terminal, whose text cannot be replaced.",
            hint="Use type. A newline at the end runs the command.",
        )
    await require_writable(run, control, field)
    text = text.replace("\r\n", "\n")
    if field.secret:
        note_secret(run.tab, text)
    with watch_answer(run, control) as value_check:
        await take_focus(run, control)
        old = await _select_all(run, control)
        # Hints and other widgets are drawn too, so the two need not be equal.
        if _letters(old) and len(_letters(old)) * 2 < len(_letters(field.value)):
            raise ValueRejectedError(
                f"{found} does not select all of its text on the usual keys, so none was replaced.",
                hint="If it has the keys of Vim or Emacs, use press and type.",
            )
        await _paste(run, control, text)
        after = await value_check.answered()
        control = value_check.control
    if after.value is not None and after.value == field.value and text not in (old, field.value):
        after = await _once_drawn(run, control, field)
    if len(text) == 1 and not text.isalnum() and after.value not in (text, field.value):
        after = await _paste_bracket(run, control, after, text)
    after.secret |= field.secret
    is_drawn = not after.is_partial and after.value == text
    if text and (old or not is_drawn):
        whole = await _select_all(run, control)
        await press_shortcut(run, control, _TO_THE_END)
    else:
        whole = None
    if whole is not None:
        after.value, after.is_partial, is_kept = whole, False, whole == text
    elif after.value is None:
        run.result.notes.append("It was given the text, but draws it where it cannot be read back.")
        return
    elif after.is_partial:
        is_kept = bool(text) and _as_drawn(after.value) in _as_drawn(text)
        run.result.notes.append("Only the part that it draws could be checked.")
    else:
        is_kept = _as_drawn(after.value) == _as_drawn(text)
    if not is_kept:
        raise ValueRejectedError(
            f"{found} did not keep {shown(text, after)}: it now {_holds(after)}."
        )
    run.result.value = MASK if after.secret else text


async def _paste(run: ActionRun, control: Handle, text: str) -> None:
    async def send() -> None:
        if not text:
            await keyboard.press(run.tab, parse_chord("Backspace"))
        elif not await control.world.call(bool, "paste", control.arg, text):
            await keyboard.insert_text(run.tab, text)

    await guarded_keys(run, control, send)


async def _once_drawn(run: ActionRun, control: Handle, before: Field) -> Field:
    """An editor may put a paste off, and drops it if a key comes first."""
    return await run.poll(
        lambda: read_back(control), lambda now: now.value != before.value, ECHO_SECONDS
    )


async def _paste_bracket(run: ActionRun, control: Handle, field: Field, bracket: str) -> Field:
    """For an editor that takes a lone bracket or quote for a typed one, even if it is pasted."""
    await _select_all(run, control)
    await _paste(run, control, bracket + PADDING)
    field = await _once_drawn(run, control, field)
    if field.value != bracket + PADDING:
        return field
    await _paste(run, control, "")
    return await _once_drawn(run, control, field)


async def type_text(
    run: ActionRun, found: Found, control: Handle, field: Field, text: str, secret: bool
) -> None:
    """Type at the caret, or at the end if the editor lacked the focus, and look for the text."""
    is_terminal = field.editor == "terminal"
    await require_writable(run, control, field)
    text = text.replace("\r\n", "\n")
    # A terminal goes on to show other things, so there only the secret itself is masked.
    if secret and not is_terminal:
        await keep_secret(control, field)
    if secret or field.secret:
        note_secret(run.tab, text.rstrip("\n"))
    await take_focus(run, control)
    if not (is_terminal or field.has_focus):
        await press_shortcut(run, control, _TO_THE_END)
    # A line is looked for before its Enter, which may clear the screen.
    own = re.split(r"[\t\n]" if is_terminal else r"\n+\Z", text, maxsplit=1)[0]
    before = await read_back(control)
    outcome = await guarded_keys(run, control, lambda: type_with_tabs(run, own))
    if before.value is None:
        run.result.notes.append(_UNVERIFIED.format("it draws its text on a canvas"))
    elif own.strip():
        after = await run.poll(
            lambda: read_back(control), lambda now: _has_gained(before, now, own), ECHO_SECONDS
        )
        after.secret |= field.secret or secret
        if is_terminal or outcome.is_consumed:
            is_shown = _has_gained(before, after, own)
            run.result.notes.append(
                f"It showed {shown(own, after)} as it was typed."
                if is_shown
                else _UNVERIFIED.format("it did not show the text")
            )
        else:
            _require_typed(run, found, before, after, own)
    await type_keys(run, text[len(own) :])
    if run.result.value and own != text and not (field.secret or secret):
        # Enter takes the suggestion that is on offer, if there is one.
        now = await read_back(control)
        if len(_letters(now.value)) > len(_letters(run.result.value)) and not now.is_partial:
            run.result.value = now.value
            run.result.notes.append("On Enter, the editor added text of its own.")


def _has_gained(before: Field, after: Field, text: str) -> bool:
    """White space aside, as long lines are wrapped."""
    return after.value != before.value and _letters(text) in _letters(after.value)


def _require_typed(run: ActionRun, found: Found, before: Field, after: Field, text: str) -> None:
    value = after.value or ""
    if value == (before.value or ""):
        raise ValueRejectedError(
            f"{found} was sent every key, but still {_holds(after)}.",
            hint="It may be read-only. Take a snapshot before you type again.",
        )
    if not is_typed_in(value, text, is_partial=after.is_partial):
        raise ValueRejectedError(
            f"{found} got every key, but changed the text as it was typed: it now {_holds(after)}.",
            hint="Typing again would add to that. Use fill, which replaces it all exactly.",
        )
    run.result.value = MASK if after.secret else value
    if after.is_partial:
        run.result.notes.append("That is only the part that the editor draws.")
    elif len(_letters(value)) > len(_letters(before.value)) + len(_letters(text)):
        run.result.notes.append("The editor added text of its own, such as a closing bracket.")
