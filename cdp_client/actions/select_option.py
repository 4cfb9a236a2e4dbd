"""Choosing options, in native selects and in ARIA comboboxes, listboxes and radio groups."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from cdp_client.actions.fill_text import fill_text
from cdp_client.actions.focus import require_usable, take_focus
from cdp_client.actions.option_list import read_options
from cdp_client.actions.option_match import OptionQuery, list_labels, match, no_such_option
from cdp_client.actions.picker import Picker
from cdp_client.actions.run import ActionRun
from cdp_client.actions.value_kept import watch_answer
from cdp_client.elements.by_ref import Found
from cdp_client.elements.field_state import Field, read_field
from cdp_client.elements.hit_test import NotActionable
from cdp_client.errors import (
    NotActionableError,
    ValueRejectedError,
)
from cdp_client.tab.deadline import Retry
from cdp_client.tab.frames import Handle
from cdp_client.tab.world import NodeArg


async def select(
    run: ActionRun, found: Found, queries: Sequence[OptionQuery], *, or_text: bool = False
) -> None:
    """With `or_text`, an editable combobox may keep a text that is none of its options."""
    control, field = await read_field(found.handle)
    if field.kind == "other" and found.role == "generic":
        inner = await control.world.call(int | None, "comboboxIn", control.arg)
        if inner is not None:
            control, field = await read_field(Handle(control.document, inner))
    if field.kind == "select":
        await _select_native(run, found, control, field, queries)
    elif field.kind == "chooser" or (field.kind in ("text", "rich") and field.has_popup):
        with watch_answer(run, control) as value_check:
            await Picker(run, found, control, field, value_check).select(queries, or_text)
    elif field.kind == "text" and found.role == "combobox":
        # An input with a <datalist>: its suggestions are only ever typed.
        if len(queries) > 1:
            raise ValueRejectedError(f"{found} takes one option, not {len(queries)}.")
        await fill_text(run, found, control, field, queries[0].text if queries else "")
    else:
        raise NotActionableError(
            f"Cannot select in {found}: it has no options.",
            hint="Name a combobox, a listbox or a radio group, or click the choice itself.",
        )


async def click_native_option(run: ActionRun, found: Found, adds: bool) -> bool:
    """An <option> has no box to press, so choose it in its <select>. False if it is not one."""
    option = found.handle
    select_id = await option.world.call(int | None, "selectOf", option.arg)
    if select_id is None:
        return False
    control, field = await read_field(Handle(option.document, select_id))
    queries = [
        OptionQuery(str(index), "index")
        for index, other in enumerate(await read_options(control))
        if other.node == option.node_id or (adds and field.multiple and other.selected)
    ]
    await _select_native(run, found, control, field, queries)
    return True


async def _select_native(
    run: ActionRun, found: Found, control: Handle, field: Field, queries: Sequence[OptionQuery]
) -> None:
    await require_usable(run, control, field)
    if len(queries) > 1 and not field.multiple:
        raise ValueRejectedError(f"{found} takes one option, not {len(queries)}.")
    options = await read_options(control)
    chosen = []
    for query in queries:
        if (option := match(options, query, str(found))) is None:
            # The page may still be fetching them.
            raise Retry(no_such_option(options, query, str(found)))
        chosen.append(option)
    if disabled := [option for option in chosen if option.disabled]:
        raise NotActionable(f"has the option {list_labels(disabled)} disabled")
    with watch_answer(run, control) as value_check:
        with suppress(NotActionable):
            await take_focus(run, control)
        run.commit()
        await control.world.call(None, "choose", control.arg, [NodeArg(o.node) for o in chosen])
        first = min(chosen, key=options.index).value if chosen else ""
        await value_check.final(lambda now: now.value == first)
    selected = [option for option in await read_options(value_check.control) if option.selected]
    if {option.value for option in selected} != {option.value for option in chosen}:
        raise ValueRejectedError(
            f"{found} did not keep {list_labels(chosen)}: it now holds {list_labels(selected)}."
        )
    run.result.value = ", ".join(option.label for option in selected)
