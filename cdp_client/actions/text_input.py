"""Actions with the keyboard: focus, fill, type and press."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable, Sequence

import msgspec

from cdp_client.actions import keyboard, pixel_input
from cdp_client.actions.effects import start_flush
from cdp_client.actions.listeners import Listeners, ask_for_listeners, listeners_in
from cdp_client.actions.readback import has_lines, is_outside, is_reformatting, keeps_layout
from cdp_client.actions.run import ActionRun
from cdp_client.actions.secret_text import note_if_focus_is_secret, note_secret
from cdp_client.actions.value_kept import ValueCheck, watch_answer
from cdp_client.elements.by_ref import Found
from cdp_client.elements.field_state import Field, FieldAnswer, read_back, read_field
from cdp_client.elements.hit_test import NotActionable
from cdp_client.errors import (
    NotActionableError,
    PageChangedError,
    TabClosedError,
    ValueRejectedError,
)
from cdp_client.model.states import MASK
from cdp_client.protocol import dom
from cdp_client.snapshots.capture import owner_of
from cdp_client.tab.frames import Handle
from cdp_client.tab.keys import Key, key_for, parse_chord
from cdp_client.util.text import printable, quote, shorten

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
# For an editor to draw what it got, or for a shell to echo it.
ECHO_SECONDS = 1.0
# A shortcut, and its form on Apple's keyboards.
SELECT_ALL = ("Control+a", "Meta+a")
# Sent after text and then deleted, so that an editor's rules for the last character do not apply.
PADDING = "x"
_READS_KEYS = ("application", "canvas", "grid", "gridcell", "tree", "textbox", "searchbox")


class _KeyOutcome(msgspec.Struct, rename="camel"):
    strayed_to: str | None = None
    # What the boxes hold together, if each filled up and moved the focus on to the next.
    spread: str | None = None
    # The page took letters for itself, as a terminal does.
    is_consumed: bool = False
    answer: FieldAnswer | None = None


class _Tried(msgspec.Struct):
    value: str
    fault: str


def shown(text: str, field: Field) -> str:
    return MASK if field.secret and text else quote(shorten(text, 200))


async def require_usable(control: Handle, field: Field, *, writable: bool = True) -> None:
    """What the pointer checks, for controls that are worked without it."""
    if not field.visible:
        raise NotActionable("is not visible")
    if field.disabled:
        raise NotActionable("is disabled")
    if writable and field.is_trap:
        raise NotActionable("is a field that no person can see, so it may be a trap for robots")
    if not field.is_clear:
        await _require_uncovered(control)
    if writable and field.readonly:
        raise NotActionable("is read-only")


async def require_writable(run: ActionRun, control: Handle, field: Field) -> None:
    """Some fields are read-only until they get the focus, to keep autofill out."""
    if field.readonly and not field.has_focus and not field.is_trap:
        await require_usable(control, field, writable=False)
        await take_focus(run, control)
        field = await read_back(control)
    await require_usable(control, field)


async def _require_uncovered(control: Handle) -> None:
    control.document.session.post(dom.ScrollIntoViewIfNeeded(backend_node_id=control.node_id))
    frame = control.document.frame
    for element in [control, *[await owner_of(f) for f in [frame, *frame.ancestors()][:-1]]]:
        if layer := await element.world.call(str | None, "layerOver", element.arg):
            raise NotActionable(f"is covered by {printable(layer)}")


async def take_focus(run: ActionRun, control: Handle, caret: str | None = None) -> None:
    _expect_dialogs(run)
    _require_focus(await control.world.call(str | None, "takeFocus", control.arg, caret))


def _expect_dialogs(run: ActionRun) -> None:
    """A focus handler may open a dialog, and that is ours to answer."""
    was_committed = run.committed
    run.commit()
    if not was_committed:
        run.retract()


def _require_focus(holder: str | None) -> None:
    if holder is not None:
        raise NotActionable(f"does not keep the focus, which is on {printable(holder)}")


async def focus(run: ActionRun, found: Found) -> None:
    if found.handle.pixels is not None:
        await pixel_input.focus(run, found)
        return
    control, field = await read_field(found.handle)
    await require_usable(control, field, writable=False)
    await take_focus(run, control)


async def guarded_keys(
    run: ActionRun, control: Handle, send: Callable[[], Awaitable[None]]
) -> _KeyOutcome:
    """Send input that the page swallows if the focus has left the control by then."""
    world = control.world
    try:
        await world.call(None, "guardKeys", control.arg)
        run.commit()
        await send()
        outcome = await world.call(_KeyOutcome, "releaseKeys")
    except BaseException:
        world.post("releaseKeys")
        raise
    return _unless_strayed(outcome)


def _unless_strayed(outcome: _KeyOutcome) -> _KeyOutcome:
    if outcome.strayed_to is not None:
        raise NotActionable(
            f"lost the focus to {printable(outcome.strayed_to)}, which was sent nothing"
        )
    return outcome


async def press_shortcut(run: ActionRun, control: Handle, chords: tuple[str, str]) -> None:
    chord = parse_chord(chords[await control.world.call(bool, "hasAppleKeys")])
    await guarded_keys(run, control, lambda: keyboard.press(run.tab, chord))


async def press(run: ActionRun, found: Found, chord: Sequence[Key]) -> None:
    await focus(run, found)
    if len(chord) == 1 and len(chord[0].key) == 1:
        await note_if_focus_is_secret(run.tab, chord[0].key)
    run.commit()
    await keyboard.press(run.tab, chord)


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


async def keep_secret(control: Handle, field: Field) -> None:
    field.secret = True
    await control.world.call(None, "keepSecret", control.arg)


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
        holds, leaves = _holding(field, text), listeners.for_leaving
        await _confirm(run, found, value_check, field, text, holds, answer, leaves=leaves)


async def _replace_rich_text(
    run: ActionRun, control: Handle, field: Field, text: str
) -> tuple[FieldAnswer | None, Listeners]:
    await _clear_formats(run, control)
    answer, listeners = await _replace_all(run, control, text)
    if not text or text[-1].isalnum() or answer is None or _holding(field, text)(answer.field):
        return answer, listeners
    if _holding(field, text)(await read_back(control)):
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
    answering = world.begin(_KeyOutcome, "answerToKeys", control.arg)
    try:
        _expect_dialogs(run)
        focusing = world.begin(str | None, "takeFocus", control.arg, "all", True)
        asked = ask_for_listeners(control.document.frame)
        _require_focus(await focusing)
        listeners = listeners_in(await world.checked(asked))
        run.commit()
        is_sent = True
        if as_key := bool(text) and listeners.for_keys:
            await keyboard.insert_as_key(run.tab, control.document, text)
        else:
            await _overwrite(run, text)
        world.post("keysSent", as_key)
        run.activity.flush = start_flush(world.session)
        outcome = await answering
    except BaseException as error:
        world.post("releaseKeys")
        has_gone = isinstance(error, PageChangedError | TabClosedError)
        if has_gone and is_sent and not await world.has_confirmed(arriving):
            raise NotActionable(
                "was gone before the text reached it, which is not sent again"
            ) from None
        raise
    return _unless_strayed(outcome).answer, listeners


async def _overwrite(run: ActionRun, text: str) -> None:
    if text:
        await keyboard.insert_text(run.tab, text)
    else:
        await keyboard.press(run.tab, [key_for("Backspace")])


async def replace_selection(run: ActionRun, control: Handle, text: str) -> None:
    await guarded_keys(run, control, lambda: _overwrite(run, text))


def _holding(before: Field, wanted: str) -> Callable[[Field], bool]:
    def holds(field: Field) -> bool:
        value = field.value or ""
        if before.type == "password":
            return value == wanted
        # Inline completion appends its suggestion, selected.
        start, end = field.selection or (0, 0)
        typed = value[:start] if start < end == len(value) else value
        return any(is_reformatting(wanted, t) and keeps_layout(wanted, t) for t in (value, typed))

    return holds


async def _confirm(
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


async def type_text(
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
        await require_usable(control, field, writable=False)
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
            run.result.notes.append("The page spread it over this field and those after it.")
        elif outcome.is_consumed and await _is_echoed(run, control, field, own):
            run.result.notes.append("The page took the keys, and shows them outside the field.")
        elif is_field and own:
            await _confirm(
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
    for character in text:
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
    holds_whole = _holding(before, whole)
    if before.selection is not None:
        return whole, holds_whole

    def holds(field: Field) -> bool:
        # The caret's place is unknown, so the text may be anywhere in it.
        value = field.value or ""
        wanted, was, now = ("".join(words.split()) for words in (text, old, value))
        has_text = text.strip("\n").rstrip() in value if has_lines(text) else wanted in now
        return (has_text and value != old and (now != was or not wanted)) or holds_whole(field)

    return text, holds
