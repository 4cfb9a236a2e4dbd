"""Giving a control a value by whichever means its kind needs."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from cdp_client.actions import editors, pixel_input, select_option, slider, value_text
from cdp_client.actions.click_guard import click_element
from cdp_client.actions.effects import optional_wait
from cdp_client.actions.file_drop import drop_files
from cdp_client.actions.fill_text import fill_text
from cdp_client.actions.option_match import OptionQuery
from cdp_client.actions.readback import as_boolean, is_reformatting
from cdp_client.actions.run import ActionRun
from cdp_client.actions.text_kept import UNCONFIRMED, keep_secret, shown
from cdp_client.actions.trial import try_pointer
from cdp_client.actions.type_text import type_in_field
from cdp_client.actions.upload import Upload, catching_choosers, existing_paths, give_files
from cdp_client.actions.value_kept import relocate, watch_answer
from cdp_client.elements.by_ref import Found
from cdp_client.elements.field_state import Field, read_answer, read_back, read_field
from cdp_client.elements.hit_test import NotActionable
from cdp_client.elements.positions import at_position
from cdp_client.errors import (
    DialogOpenError,
    NotActionableError,
    PageChangedError,
    TabClosedError,
    ValueRejectedError,
)
from cdp_client.tab.frames import Handle

Value = str | bool | int | float | Sequence[str]

# In seconds: for a toggle to show its new state, and for a button to open a file chooser.
_TOGGLING = 2.0
_CHOOSER = 2.0
_OTHER_ACTIONS = {"toggle": "check or uncheck", "file": "set_input_files (`cdp upload`)"}


async def fill(run: ActionRun, found: Found, text: str, secret: bool = False) -> None:
    control, field = (found.handle, found.field) if found.field else await read_field(found.handle)
    if secret:
        await keep_secret(control, field)
    if field.editor:
        await editors.fill(run, found, control, field, text)
    elif not secret and await value_text.is_value_text(control, field, text):
        await value_text.step_to(run, found, control, field, text)
    elif field.kind in ("text", "rich", "picker"):
        await fill_text(run, found, control, field, text)
    elif field.kind == "stepper" and not secret:
        await slider.slide(run, found, control, field, text)
    elif field.kind in ("select", "chooser") and found.role != "button" and not secret:
        await select_option.select(run, found, [OptionQuery(text)])
    elif field.readonly or field.disabled:
        raise NotActionable("is disabled" if field.disabled else "is read-only")
    else:
        hint = "Take a snapshot and name a textbox."
        if other := _OTHER_ACTIONS.get(field.kind):
            hint = f"Use {other}."
        elif found.role in ("gridcell", "cell"):
            hint = "Click or double-click the cell, and fill the field that it shows then."
        message = f"Cannot fill {found}: it is not a field that takes text."
        raise NotActionableError(message, hint=hint)


async def type_text(run: ActionRun, found: Found, text: str, secret: bool) -> None:
    if found.handle.pixels is not None:
        await pixel_input.type_text(run, found, text, secret)
        return
    control, field = await read_field(found.handle)
    step = editors.type_text if field.editor else type_in_field
    await step(run, found, control, field, text, secret)


async def set_checked(run: ActionRun, found: Found, wanted: bool) -> None:
    control, field = await read_field(found.handle)
    if not field.checkable:
        raise NotActionableError(
            f"Cannot {run.result.action} {found}: it is not a checkbox, radio button or switch.",
            hint="Click it instead.",
        )
    goal = "true" if wanted else "false"
    state = "checked" if wanted else "unchecked"
    run.result.value = None if run.arguments.trial else state
    if field.checked == goal:
        run.result.notes.append(f"It was {state} already.")
        return
    if not wanted and "radio" in field.role:
        raise NotActionableError(
            f"Cannot uncheck {found}: a radio button stays checked.",
            hint="Check another one of its group.",
        )
    if field.readonly:
        raise NotActionable("is read-only")

    async def place() -> Handle:
        if (position := run.arguments.position) is not None:
            return await at_position(found, position)
        return control if field.visible else found.handle

    if run.arguments.trial:
        await try_pointer(run, await place())
        return
    with watch_answer(run, control) as value_check:
        # From the mixed state, the first click may lead either way.
        for _ in range(2 if field.checked == "mixed" else 1):
            before = field.checked
            await click_element(run, await place())
            control, field = await _await_toggle(run, control, before)
            if field.checked in (goal, before):
                break
        if field.checked != goal:
            raise ValueRejectedError(f"{found} was clicked, but it is still {_state(field)}.")
        value_check.control = control
        after = await value_check.final(lambda now: now.checked == goal)
    # A form that has closed may be reset for its next use.
    if after.checked != goal and (after.visible or not field.visible):
        raise ValueRejectedError(
            f"{found} was clicked, but the page took that back: it is still {_state(after)}."
        )


async def require_unchanged(found: Found, control: Handle, then: Field, notes: list[str]) -> None:
    """Raise if a control that is still shown has lost the value that it was given, with `notes`."""
    try:
        _, now = await read_field(control)
    except (PageChangedError, DialogOpenError, TabClosedError):
        return
    if now.kind == "toggle":
        is_kept, holds = now.checked == then.checked, f"is now {_state(now)}"
    else:
        now.secret |= then.secret
        is_kept = now.kind in ("file", "chooser") or is_reformatting(
            then.value or "", now.value or ""
        )
        holds = f"now holds {shown(now.value or '', now)}"
    if is_kept or not now.visible:
        return
    if UNCONFIRMED in notes:
        raise ValueRejectedError(
            f"{found} lost a text that was not confirmed in its popup: it {holds}.",
            hint="Fill it by itself, and then press Enter or choose in the popup.",
        )
    raise ValueRejectedError(
        f"{found} was changed by a later field: it {holds}.", hint="Give it after that field."
    )


def _state(field: Field) -> str:
    return {"true": "checked", "false": "unchecked"}.get(field.checked, field.checked)


async def _await_toggle(run: ActionRun, control: Handle, before: str) -> tuple[Handle, Field]:
    async def read_toggle() -> tuple[Handle, Field]:
        field = (await read_answer(control)).field
        if field.connected and field.node == control.node_id:
            return control, field
        return await read_field(await relocate(run, control))

    return await run.poll(read_toggle, lambda seen: seen[1].checked != before, _TOGGLING)


async def upload(
    run: ActionRun, found: Found, paths: Sequence[Upload], *, is_chosen: bool = False
) -> None:
    """With `is_chosen`, it is an input whose chooser has opened."""
    run.result.value = ", ".join(path.name for path in paths)
    is_unread = is_chosen or found.handle.pixels
    control, field = (found.handle, None) if is_unread else await read_field(found.handle)
    if field is None or field.kind != "file":
        if (
            chosen := control
            if is_chosen
            else await _open_chooser_or_drop(run, found, field, paths)
        ) is None:
            run.result.notes.append("The files were dropped on it, and the page read them.")
            return
        # The input need not be in the page at all.
        control, field = chosen, await chosen.world.call(Field, "field", chosen.arg)
    elif field.disabled:
        raise NotActionable("is disabled")
    if len(paths) > 1 and not field.multiple:
        raise ValueRejectedError(f"{found} takes one file, not {len(paths)}.")
    if any(path.is_dir() != field.takes_folder for path in paths):
        kind, other = ("a folder", "files") if field.takes_folder else ("files", "a folder")
        raise ValueRejectedError(f"{found} takes {kind}, not {other}.")
    run.deadline.reach("the files were still on their way to the browser, so the page got none")
    await give_files(control, paths, run.commit)
    # Pages often empty the input once they have taken its files, so that is no rejection.
    if paths and not (await read_back(control)).files and not field.takes_folder:
        run.result.notes.append(
            "The page has emptied the input: it took the files or refused them."
        )


async def _open_chooser_or_drop(
    run: ActionRun, found: Found, field: Field | None, paths: Sequence[Upload]
) -> Handle | None:
    """The input whose chooser a click opened, or None if the page took the files as a drop."""
    element = found.handle
    may_open = field is None or field.kind in ("other", "chooser")
    may_drop = bool(paths) and (field is None or field.kind in ("other", "chooser", "text", "rich"))
    if not (may_open or may_drop):
        raise NotActionableError(
            f"Cannot give files to {found}.",
            hint="Name a file input, the button that opens one, or a drop zone.",
        )
    # A page that takes drops anywhere may have another use for the files of a button.
    clicks_first = may_open and (
        field is None or await element.world.call(bool, "looksClickable", element.arg)
    )
    if may_drop and not clicks_first and await drop_files(run, element, paths):
        return None
    if may_open and (chosen := await _open_chooser(run, element)):
        return chosen
    with suppress(NotActionable):  # The click may have covered it.
        if may_drop and clicks_first and await drop_files(run, element, paths):
            return None
    tried = ["was clicked, but it opened no file chooser"] * may_open
    tried += ["is no drop zone: nothing took the files"] * may_drop
    raise NotActionableError(
        f"{found} {', and it '.join(tried)}.",
        hint="Name the file input itself, such as input[type=file], even if it is hidden.",
    )


async def _open_chooser(run: ActionRun, element: Handle) -> Handle | None:
    with catching_choosers(run.tab) as inputs:
        await click_element(run, element)
        with optional_wait(run.deadline, _CHOOSER):
            await run.tab.until(lambda: inputs)
    return inputs[0] if inputs else None


async def check_value(found: Found, value: Value, secret: bool) -> None:
    """Raise what `set_state` would for this kind of control, without touching it."""
    if found.handle.pixels is not None:  # Only a click tells what is behind pixels.
        return
    _, field = await read_field(found.handle)
    chooses = field.kind in ("select", "chooser") or field.has_popup
    if field.kind in ("other", "option") and not field.has_popup:
        raise NotActionableError(
            f"{found} is not a control that takes a value.", hint="Click it instead."
        )
    if secret and field.kind not in ("text", "rich", "picker"):
        raise ValueRejectedError(f"{found} is not a field that takes text.")
    if field.kind == "toggle":
        as_boolean(value)
    elif field.kind == "file":
        existing_paths([str(value)] if isinstance(value, str | int | float) else value)
    elif not chooses and (isinstance(value, bool) or not isinstance(value, str | int | float)):
        raise ValueRejectedError(f"{found} takes text or a number, not {type(value).__name__}.")


async def set_state(run: ActionRun, found: Found, value: Value) -> None:
    _, field = await read_field(found.handle)
    is_single = isinstance(value, str | int | float)
    texts = [str(value)] if isinstance(value, str | int | float) else [str(item) for item in value]
    if field.kind == "toggle":
        await set_checked(run, found, as_boolean(value))
    elif field.kind == "file":
        await upload(run, found, existing_paths(texts))
    elif field.kind in ("select", "chooser") or (field.has_popup and texts != [""]):
        await select_option.select(run, found, [OptionQuery(text) for text in texts], or_text=True)
    elif is_single and not isinstance(value, bool):
        await fill(run, found, texts[0])
    else:
        raise ValueRejectedError(f"{found} takes text or a number, not {type(value).__name__}.")
