"""Choosing options, in native selects and in ARIA comboboxes, listboxes and radio groups."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import anyio

from cdp_client.actions import keyboard, text_input
from cdp_client.actions.click_guard import click_element
from cdp_client.actions.effects import optional_wait
from cdp_client.actions.option_match import Option, OptionQuery, choose, is_named_in
from cdp_client.actions.run import ActionRun
from cdp_client.actions.value_kept import ValueCheck, relocate, watch_answer
from cdp_client.elements.by_ref import Found
from cdp_client.elements.field_state import Field, read_back, read_field
from cdp_client.elements.hit_test import NotActionable
from cdp_client.errors import (
    AmbiguousError,
    NotActionableError,
    OptionNotFoundError,
    ValueRejectedError,
)
from cdp_client.tab.deadline import Retry
from cdp_client.tab.frames import Handle
from cdp_client.tab.keys import key_for
from cdp_client.tab.world import NodeArg, PageChangedError
from cdp_client.util.text import quote, shorten

# In seconds: for a popup to open, for its options to come, for a choice to show, and to close.
_OPENING = 0.7
_FETCHING = 3.0
_SHOWING = 1.5
_CLOSING = 0.15


async def _options(control: Handle) -> list[Option]:
    return await control.world.call(list[Option], "options", control.arg)


def _labels(options: Sequence[Option]) -> str:
    return ", ".join(quote(shorten(option.label, 60)) for option in options) or "nothing"


async def select(run: ActionRun, found: Found, queries: Sequence[OptionQuery]) -> None:
    control, field = await read_field(found.handle)
    if field.kind == "select":
        await _select_native(run, found, control, field, queries)
    elif field.kind == "chooser" or (field.kind in ("text", "rich") and field.has_popup):
        with watch_answer(run, control) as value_check:
            await _AriaChooser(run, found, control, field).select(queries, value_check)
    elif field.kind == "text" and found.role == "combobox":
        # An input with a <datalist>: its suggestions are only ever typed.
        if len(queries) > 1:
            raise ValueRejectedError(f"{found} takes one option, not {len(queries)}.")
        await text_input.fill_text(run, found, control, field, queries[0].text if queries else "")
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
        for index, other in enumerate(await _options(control))
        if other.node == option.node_id or (adds and field.multiple and other.selected)
    ]
    await _select_native(run, found, control, field, queries)
    return True


async def _select_native(
    run: ActionRun, found: Found, control: Handle, field: Field, queries: Sequence[OptionQuery]
) -> None:
    await text_input.require_usable(control, field)
    if len(queries) > 1 and not field.multiple:
        raise ValueRejectedError(f"{found} takes one option, not {len(queries)}.")
    options = await _options(control)
    try:
        chosen = [choose(options, query, str(found)) for query in queries]
    except OptionNotFoundError as error:
        # The page may still be fetching them.
        raise Retry(error) from None
    if disabled := [option for option in chosen if option.disabled]:
        raise NotActionable(f"has the option {_labels(disabled)} disabled")
    with watch_answer(run, control) as value_check:
        with suppress(NotActionable):
            await text_input.take_focus(run, control)
        run.commit()
        await control.world.call(None, "choose", control.arg, [NodeArg(o.node) for o in chosen])
        first = min(chosen, key=options.index).value if chosen else ""
        await value_check.final(lambda now: now.value == first)
    selected = [option for option in await _options(value_check.control) if option.selected]
    if {option.value for option in selected} != {option.value for option in chosen}:
        raise ValueRejectedError(
            f"{found} did not keep {_labels(chosen)}: it now holds {_labels(selected)}."
        )
    run.result.value = ", ".join(option.label for option in selected)


class _AriaChooser:
    """Works a widget as a person would: open it, find the option, click it, see that it took."""

    def __init__(self, run: ActionRun, found: Found, control: Handle, field: Field) -> None:
        self._run = run
        self._found = found
        self._control = control
        self._field = field
        self._is_list = False
        self._takes_several = field.multiple
        # The field that holds a search of ours.
        self._searched: Handle | None = None
        self._labels_seen: set[str] = set()

    async def _ask(self, function: str, *args: object) -> bool:
        return await self._control.world.call(bool, function, self._control.arg, *args)

    async def _options(self) -> list[Option]:
        options = await _options(self._control)
        self._labels_seen.update(option.label for option in options)
        return options

    async def select(self, queries: Sequence[OptionQuery], value_check: ValueCheck) -> None:
        if self._field.disabled:
            raise NotActionable("is disabled")
        self._is_list = await self._ask("isList")
        shown_before = await self._shown()
        try:
            await self._open()
            self._takes_several |= await self._ask("takesSeveral")
            await self._refuse_early(queries, shown_before)
            chosen = [await self._pick(query, shown_before) for query in queries]
            if self._takes_several:
                await self._keep_only(chosen)
        except (OptionNotFoundError, AmbiguousError, ValueRejectedError, NotActionable):
            if self._run.committed:
                await self._back_out()
            raise
        await self._close()
        self._run.result.value = ", ".join(option.label for option in chosen)
        if self._run.committed:
            await self._require_kept(chosen, value_check)
        if not self._is_list:
            await self._account_for(chosen, shown_before)

    async def _held(self) -> list[str]:
        if self._is_list:
            return [option.label for option in await self._options() if option.selected]
        return await self._shown()

    async def _require_kept(self, chosen: list[Option], value_check: ValueCheck) -> None:
        def among(held: list[str]) -> list[Option]:
            return [o for o in chosen if is_named_in(o, " ".join(held), self._labels_seen)]

        taken = among(await self._held())
        value_check.control = self._control
        if not (await value_check.answered()).visible or value_check.is_navigating():
            return
        self._control = value_check.control
        held = await self._held()
        if lost := [option for option in taken if option not in among(held)]:
            raise ValueRejectedError(
                f"{self._found} did not keep {_labels(lost)}: "
                f"it now shows {quote(shorten(', '.join(held), 100))}."
            )

    async def _refuse_early(self, queries: Sequence[OptionQuery], shown: list[str]) -> None:
        # An editable box may gather tags without declaring it.
        may_gather = self._takes_several or (self._is_editable and queries)
        if len(queries) != 1 and not may_gather:
            raise ValueRejectedError(f"{self._found} takes one option, not {len(queries)}.")
        for query in queries if len(queries) > 1 else ():
            if query.text not in shown and not await self._search_field():
                await self._find_enabled(query)

    async def _account_for(self, chosen: list[Option], shown_before: list[str]) -> None:
        shown = await self._shown()
        summary = quote(shorten(", ".join(shown), 100))
        is_in_doubt = len(chosen) > 1 and not self._takes_several
        if is_in_doubt and not all([await self._shows(option) for option in chosen]):
            raise ValueRejectedError(f"{self._found} takes one option; it shows {summary}.")
        others = set(shown) & set(shown_before) - {option.label for option in chosen}
        if others and (self._takes_several or self._is_editable):
            self._run.result.notes.append(f"It now shows {summary}.")

    async def _find_enabled(self, query: OptionQuery) -> Option:
        option = await self._find(query)
        if option.disabled:
            raise NotActionable(f"has the option {_labels([option])} disabled")
        return option

    async def _pick(self, query: OptionQuery, shown_before: list[str]) -> Option:
        if self._takes_several and not self._is_list and query.text in shown_before:
            # It is one of the tags already, and may have left the list for that reason.
            return Option(0, query.text)
        await self._open()
        option = await self._find_enabled(query)
        # On a combobox, aria-selected may mark only the highlighted option.
        is_chosen = option.selected and (
            self._is_list
            or self._takes_several
            or (not self._is_search_shown and await self._shows(option))
        )
        if is_chosen:
            await self._back_out()
            return option
        option = await self._click(query, adds=self._is_list and self._takes_several)
        if not await self._run.poll(lambda: self._has_taken(option), bool, _SHOWING):
            shown = ", ".join(await self._held())
            raise ValueRejectedError(
                f"{_labels([option])} was clicked, but {self._found} shows "
                f"{quote(shorten(shown, 100))}."
            )
        self._searched = None
        return option

    @property
    def _is_search_shown(self) -> bool:
        """What the control shows is our own typing, and so proves nothing."""
        return self._searched is not None and self._is_editable

    async def _shown(self) -> list[str]:
        return await self._control.world.call(list[str], "shownChoice", self._control.arg)

    async def _shows(self, option: Option) -> bool:
        return is_named_in(option, " ".join(await self._shown()), self._labels_seen)

    async def _has_taken(self, option: Option) -> bool:
        if not (await read_back(self._control)).connected:
            self._control = await relocate(self._run, self._control)
        listed = [other for other in await self._options() if other.label == option.label]
        if listed and (self._is_search_shown or self._is_list):
            return any(other.selected for other in listed)
        # A menu's button goes on showing its own name.
        is_menu = not listed and self._found.role == "button" and not self._field.has_popup
        is_ticked = (self._takes_several or not self._is_editable) and any(
            other.selected for other in listed
        )
        return is_menu or is_ticked or await self._shows(option)

    async def _open(self) -> None:
        if await self._ask("isOpen"):
            return
        opener = await self._control.world.call(int, "opener", self._control.arg)
        try:
            await click_element(self._run, Handle(self._control.document, opener))
        except NotActionable:
            # It may open on the press, and put its list under the pointer.
            if not (self._run.committed and await self._ask("isOpen")):
                raise
        self._run.result.notes.clear()
        if self._is_editable:
            await self._run.poll(self._options, bool, _OPENING / 3)
            return
        has_options = await self._run.poll(self._options, bool, _OPENING)
        if not has_options and not await self._ask("isOpen"):
            await text_input.take_focus(self._run, self._control)
            await keyboard.press(self._run.tab, [key_for("ArrowDown")])

    @property
    def _is_editable(self) -> bool:
        return self._field.kind != "chooser" and not self._field.readonly

    async def _search_field(self) -> Handle | None:
        if self._is_editable or self._is_list:
            return self._control if self._is_editable else None
        node = await self._control.world.call(int | None, "searchField", self._control.arg)
        return None if node is None else Handle(self._control.document, node)

    async def _find_option(self, query: OptionQuery) -> Option | OptionNotFoundError:
        try:
            return choose(await self._options(), query, str(self._found))
        except OptionNotFoundError as error:
            return error

    async def _find(self, query: OptionQuery) -> Option:
        seen = first = await self._find_option(query)
        if isinstance(seen, Option):
            return seen
        offered = [option for option in await self._options() if not option.disabled]
        if query.by != "index" and (field := await self._search_field()):
            await self._search(field, query.text)
        else:
            with optional_wait(self._run.deadline, self._run.deadline.remaining * 0.6):
                await self._scroll_to(query)
        max_wait = min(_FETCHING, self._run.deadline.remaining * 0.6)
        seen = await self._run.poll(
            lambda: self._find_option(query), lambda now: isinstance(now, Option), max_wait
        )
        if isinstance(seen, Option):
            return seen
        assert isinstance(first, OptionNotFoundError)
        raise first if offered else seen

    async def _scroll_to(self, query: OptionQuery) -> None:
        has_moved = await self._ask("scrollOptions", True)
        while has_moved and not isinstance(await self._find_option(query), Option):
            has_moved = await self._ask("scrollOptions", False)

    async def _search(self, field: Handle, text: str) -> None:
        self._searched = field
        text = " ".join(text.split())
        await text_input.take_focus(self._run, field, "all")
        if text[:-1]:
            await text_input.replace_selection(self._run, field, text[:-1])
        # Some widgets search only on a real key.
        last = [key_for(text[-1:] or "ArrowDown")]
        await text_input.guarded_keys(self._run, field, lambda: keyboard.press(self._run.tab, last))

    async def _click(self, query: OptionQuery, adds: bool) -> Option:
        """The list may still be sliding open or redrawing, so each try finds the option anew."""
        # Where a plain click replaces the selection, this one changes only its own option.
        keys = [key_for("ControlOrMeta")] if adds else []
        while True:
            option = await self._find(query)
            was_committed = self._run.committed
            self._run.retract()
            try:
                target = Handle(self._control.document, option.node)
                await click_element(self._run, target, keys=keys)
            except (NotActionable, PageChangedError):
                is_final = self._run.committed or not self._control.document.is_current
                if is_final or self._run.deadline.remaining < _OPENING:
                    raise
            else:
                self._run.result.notes.clear()
                return option
            finally:
                if was_committed:
                    self._run.commit()
            await anyio.sleep(0.03)

    async def _keep_only(self, chosen: list[Option]) -> None:
        async def surplus() -> list[Option]:
            wanted = {option.label for option in chosen}
            return [o for o in await self._options() if o.selected and o.label not in wanted]

        await self._open()
        for option in await surplus():
            await self._open()
            await self._click(OptionQuery(option.label, "label"), adds=self._is_list)
        if left := await self._run.poll(surplus, lambda options: not options, _SHOWING):
            raise ValueRejectedError(f"{self._found} still holds {_labels(left)} too.")

    async def _back_out(self) -> None:
        """Put back its text and close its popup."""
        with suppress(NotActionable, PageChangedError):
            if self._is_search_shown and (await read_back(self._control)).value:
                await text_input.take_focus(self._run, self._control, "all")
                await text_input.replace_selection(
                    self._run, self._control, self._field.value or ""
                )
            self._searched = None
            await self._close()

    async def _close(self) -> None:
        async def is_open() -> bool:
            await read_back(self._control)
            return await self._ask("isOpen")

        if self._is_list:
            return
        # With the popup already shut, Escape would close a dialog around it.
        if await self._run.poll(is_open, lambda now: not now, _CLOSING):
            await keyboard.press(self._run.tab, [key_for("Escape")])
        # A list that is opened again while it fades may stay hidden.
        await self._run.poll(self._options, lambda options: not options, _OPENING)
