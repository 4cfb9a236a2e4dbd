"""Choosing options, in native selects and in ARIA comboboxes, listboxes and radio groups."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

import anyio

from cdp_client.driver import keyboard
from cdp_client.driver.aiming import Obstacle
from cdp_client.driver.fields import Field, read_back, read_field
from cdp_client.driver.frames import Handle
from cdp_client.driver.world import NodeArg, PageChangedError
from cdp_client.engine import keying, pointing
from cdp_client.engine.acting import Act
from cdp_client.engine.deadline import NotYet
from cdp_client.engine.resolve import Found
from cdp_client.errors import (
    AmbiguousError,
    NotActionableError,
    OptionNotFoundError,
    StaleRefError,
    ValueRejectedError,
)
from cdp_client.model.choices import Option, Wish, choose
from cdp_client.model.keys import key_for
from cdp_client.model.text import quote, shorten

# In seconds: for a popup to open, for its options to be fetched, and for a choice to show.
_OPENING = 0.7
_FETCHING = 3.0
_SHOWING = 1.5
_MOST_SCREENFULS = 200


async def _options(control: Handle) -> list[Option]:
    return await control.world.call(list[Option], "options", control.arg)


def _labels(options: Sequence[Option]) -> str:
    return ", ".join(quote(shorten(option.label, 60)) for option in options) or "nothing"


async def select(act: Act, found: Found, wishes: Sequence[Wish]) -> None:
    control, field = await read_field(found.handle)
    if field.kind == "select":
        await _select_native(act, found, control, field, wishes)
    elif field.kind == "chooser" or (field.kind in ("text", "rich") and field.has_popup):
        await _AriaChooser(act, found, control, field).select(wishes)
    elif field.kind == "text" and found.role == "combobox":
        # An input with a <datalist>: its suggestions are only ever typed.
        await keying.fill_text(act, found, control, field, wishes[0].text if wishes else "")
    else:
        raise NotActionableError(
            f"Cannot select in {found}: it has no options.",
            hint="Name a combobox, a listbox or a radio group, or click the choice itself.",
        )


async def click_native_option(act: Act, found: Found, adds: bool) -> bool:
    """An <option> has no box to press, so choose it in its <select>. False if it is not one."""
    option = found.handle
    select_id = await option.world.call(int | None, "selectOf", option.arg)
    if select_id is None:
        return False
    control, field = await read_field(Handle(option.document, select_id))
    wishes = [
        Wish(str(index), "index")
        for index, other in enumerate(await _options(control))
        if other.node == option.node_id or (adds and field.multiple and other.selected)
    ]
    await _select_native(act, found, control, field, wishes)
    return True


async def _select_native(
    act: Act, found: Found, control: Handle, field: Field, wishes: Sequence[Wish]
) -> None:
    await keying.require_usable(control, field)
    if len(wishes) > 1 and not field.multiple:
        raise ValueRejectedError(f"{found} takes one option, not {len(wishes)}.")
    options = await _options(control)
    try:
        chosen = [choose(options, wish, str(found)) for wish in wishes]
    except OptionNotFoundError as error:
        # The page may still be fetching them.
        raise NotYet(error) from None
    if disabled := [option for option in chosen if option.disabled]:
        raise Obstacle(f"has the option {_labels(disabled)} disabled")
    with suppress(Obstacle):
        await keying.take_focus(act, control)
    act.commit()
    await control.world.call(None, "choose", control.arg, [NodeArg(o.node) for o in chosen])
    after = await read_back(control)
    selected = [o for o in await _options(Handle(control.document, after.node)) if o.selected]
    if {option.value for option in selected} != {option.value for option in chosen}:
        raise ValueRejectedError(
            f"{found} did not keep {_labels(chosen)}: it now holds {_labels(selected)}."
        )
    act.result.value = ", ".join(option.label for option in selected)


class _AriaChooser:
    """Works a widget as a person would: open it, find the option, click it, see that it took."""

    def __init__(self, act: Act, found: Found, control: Handle, field: Field) -> None:
        self._act = act
        self._found = found
        self._control = control
        self._field = field
        self._has_typed = False

    async def _ask(self, function: str, *args: object) -> bool:
        return await self._control.world.call(bool, function, self._control.arg, *args)

    async def select(self, wishes: Sequence[Wish]) -> None:
        if self._field.disabled:
            raise Obstacle("is disabled")
        is_list = await self._ask("isList")
        if is_list and len(wishes) > 1 and not self._field.multiple:
            raise ValueRejectedError(f"{self._found} takes one option, not {len(wishes)}.")
        try:
            if is_list and len(wishes) > 1:
                for wish in wishes:
                    await self._find(wish)
            chosen = [await self._pick(wish) for wish in wishes]
        except (OptionNotFoundError, AmbiguousError, Obstacle):
            if not is_list and self._act.committed:
                await self._back_out()
            raise
        if is_list and self._field.multiple:
            await self._keep_only(chosen)
        self._act.result.value = ", ".join(option.label for option in chosen)

    async def _pick(self, wish: Wish) -> Option:
        await self._open()
        option = await self._find(wish)
        if option.disabled:
            raise Obstacle(f"has the option {_labels([option])} disabled")
        # On a combobox, aria-selected may mark only the highlighted option.
        if not (option.selected and await self._is_settled_on(option)):
            option = await self._click(wish)
            if not await self._act.poll(lambda: self._has_taken(option), bool, _SHOWING):
                shown = quote(shorten(await self._shown_choice(), 100))
                raise ValueRejectedError(
                    f"{_labels([option])} was clicked, but {self._found} shows {shown}."
                )
        elif not await self._ask("isList"):
            await self._back_out()
        return option

    async def _is_settled_on(self, option: Option) -> bool:
        return await self._ask("isList") or (not self._has_typed and await self._shows(option))

    async def _shown_choice(self) -> str:
        return await self._control.world.call(str, "shownChoice", self._control.arg)

    async def _shows(self, option: Option) -> bool:
        shown = (await self._shown_choice()).casefold()
        names = (option.label, option.heading, option.value or "")
        return any(
            re.search(rf"(?<!\w){re.escape(name.casefold())}(?!\w)", shown)
            for name in names
            if name
        )

    async def _has_taken(self, option: Option) -> bool:
        if not (await read_back(self._control)).connected:
            self._control = await relocate(self._act, self._control)
        listed = [other for other in await _options(self._control) if other.label == option.label]
        if listed and (self._has_typed or await self._ask("isList")):
            return listed[0].selected
        # A menu's button goes on showing its own name.
        is_menu = not listed and self._found.role == "button" and not self._field.has_popup
        return is_menu or await self._shows(option) or any(other.selected for other in listed)

    async def _open(self) -> None:
        if await self._ask("isOpen"):
            return
        opener = await self._control.world.call(int, "opener", self._control.arg)
        await pointing.click(self._act, Handle(self._control.document, opener))
        self._act.result.notes.clear()
        if self._is_editable:
            await self._act.poll(lambda: _options(self._control), bool, _OPENING / 3)
            return
        has_options = await self._act.poll(lambda: _options(self._control), bool, _OPENING)
        if not has_options and not await self._ask("isOpen"):
            await keying.take_focus(self._act, self._control)
            await keyboard.press(self._act.tab, [key_for("ArrowDown")])

    @property
    def _is_editable(self) -> bool:
        return self._field.kind != "chooser" and not self._field.readonly

    async def _look_for(self, wish: Wish) -> Option | OptionNotFoundError:
        try:
            return choose(await _options(self._control), wish, str(self._found))
        except OptionNotFoundError as error:
            return error

    async def _find(self, wish: Wish) -> Option:
        seen = first = await self._look_for(wish)
        if isinstance(seen, Option):
            return seen
        offered = await _options(self._control)
        if self._is_editable:
            self._has_typed = True
            await keying.take_focus(self._act, self._control, "all")
            await keying.replace_selection(self._act, self._control, wish.text[:-1])
            # Some widgets search only on a real key.
            last = [key_for(wish.text[-1:] or "ArrowDown")]
            await keying.guarded_keys(
                self._act, self._control, lambda: keyboard.press(self._act.tab, last)
            )
        elif await self._ask("scrollOptions", True):
            for _ in range(_MOST_SCREENFULS):
                seen = await self._look_for(wish)
                if isinstance(seen, Option) or not await self._ask("scrollOptions", False):
                    break
        patience = min(_FETCHING, self._act.progress.remaining * 0.6)
        seen = await self._act.poll(
            lambda: self._look_for(wish), lambda look: isinstance(look, Option), patience
        )
        if isinstance(seen, Option):
            return seen
        assert isinstance(first, OptionNotFoundError)
        raise first if offered else seen

    async def _click(self, wish: Wish) -> Option:
        """The list may still be sliding open or redrawing, so each try finds the option anew."""
        while True:
            option = await self._find(wish)
            was_committed = self._act.committed
            self._act.retract()
            try:
                await pointing.click(self._act, Handle(self._control.document, option.node))
            except (Obstacle, PageChangedError):
                is_final = self._act.committed or not self._control.document.is_current
                if is_final or self._act.progress.remaining < _OPENING:
                    raise
            else:
                self._act.result.notes.clear()
                return option
            finally:
                if was_committed:
                    self._act.commit()
            await anyio.sleep(0.03)

    async def _keep_only(self, chosen: list[Option]) -> None:
        wanted = {option.label for option in chosen}
        for option in await _options(self._control):
            if option.selected != (option.label in wanted):
                # Where a plain click replaces the selection, this one adds to it.
                keys = [key_for("ControlOrMeta")]
                await pointing.click(
                    self._act, Handle(self._control.document, option.node), keys=keys
                )
        selected = [option for option in await _options(self._control) if option.selected]
        if {option.label for option in selected} != wanted:
            raise ValueRejectedError(f"{self._found} now holds {_labels(selected)}.")

    async def _back_out(self) -> None:
        """Put back its text and close its popup."""
        with suppress(Obstacle, PageChangedError):
            if self._has_typed:
                await keying.take_focus(self._act, self._control, "all")
                if (await read_back(self._control)).value:
                    await keying.replace_selection(
                        self._act, self._control, self._field.value or ""
                    )
            # With the popup already shut, Escape would close a dialog around it.
            if await self._ask("isOpen"):
                await keyboard.press(self._act.tab, [key_for("Escape")])


async def relocate(act: Act, control: Handle) -> Handle:
    """The control that the page drew in place of the one that was acted on."""
    if act.find is not None and control.document.is_current:
        with suppress(NotYet, StaleRefError, AmbiguousError):
            return (await read_field((await act.find(act.progress)).handle))[0]
    raise PageChangedError("The element was removed from the page.")
