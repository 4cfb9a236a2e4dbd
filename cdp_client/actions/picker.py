"""Working a picker as a person would: open it, find the option, click it, see that it took."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

import anyio

from cdp_client.actions.click_guard import click_element
from cdp_client.actions.hover import hover_element
from cdp_client.actions.key_guard import replace_selection
from cdp_client.actions.option_list import OPENING, OptionList, branch_hint
from cdp_client.actions.option_match import Option, OptionQuery, is_named_in, list_labels
from cdp_client.actions.readback import is_reformatting
from cdp_client.actions.run import ActionRun
from cdp_client.actions.value_kept import ValueCheck, relocate
from cdp_client.elements.by_ref import Found
from cdp_client.elements.field_state import Field, read_back
from cdp_client.elements.hit_test import NotActionable
from cdp_client.errors import (
    AmbiguousError,
    NotActionableError,
    PageChangedError,
    ValueRejectedError,
)
from cdp_client.tab.frames import Handle
from cdp_client.tab.keys import key_for
from cdp_client.util.text import quote, shorten, squash

# In seconds, for a choice to show.
_SHOWING = 1.5


def _summary(shown: Sequence[str]) -> str:
    return quote(shorten(", ".join(shown), 100))


class Picker:
    def __init__(
        self, run: ActionRun, found: Found, control: Handle, field: Field, value_check: ValueCheck
    ) -> None:
        self._run = run
        self._found = found
        self._field = field
        self._value_check = value_check
        self._list = OptionList(run, found, control, field, value_check)
        self._takes_several = field.multiple
        self._has_stand_in = False
        self._shown_before: list[str] = []
        # The page took the control away, as a table does a cell's editor.
        self._is_gone = False

    async def select(self, queries: Sequence[OptionQuery], or_text: bool) -> None:
        if self._field.disabled:
            raise NotActionable("is disabled")
        options, result = self._list, self._run.result
        options.control.world.post("notePlace", options.control.arg)
        options.is_control = await options.ask("isList")
        self._shown_before = await self._shown()
        try:
            await options.open()
            self._takes_several |= await options.ask("takesSeveral")
            self._has_stand_in = (await options.state()).has_stand_in
            queries = [await options.by_label(query) for query in queries]
            await self._refuse_early(queries)
            may_type = or_text and options.is_editable and len(queries) == 1
            if may_type and await self._keeps_as_text(queries[0]):
                return
            chosen = [await self._pick(query) for query in queries]
            result.value = ", ".join(option.label for option in chosen)
            if not self._is_gone:
                await self._keep_only(chosen)
        except (NotActionableError, AmbiguousError, NotActionable):
            if self._run.committed:
                await options.back_out()
            raise
        if not self._is_gone:
            await options.close()
        if self._run.committed:
            await self._require_kept(chosen)
        if not (options.is_control or self._is_gone):
            await self._account_for(chosen)

    async def _refuse_early(self, queries: Sequence[OptionQuery]) -> None:
        # These may gather tags without declaring it.
        may_gather = self._list.is_editable or self._has_stand_in
        if len(queries) > 1 and not (may_gather or self._list.is_control):
            may_gather = (await self._list.state()).has_checkboxes
        if len(queries) != 1 and not (self._takes_several or (queries and may_gather)):
            hint = "If it gathers several all the same, choose them one at a time."
            raise ValueRejectedError(
                f"{self._found} takes one option, not {len(queries)}.",
                hint=hint if queries and not self._list.is_control else None,
            )
        for query in queries if len(queries) > 1 else ():
            if query.text not in self._shown_before and not await self._list.search_field():
                await self._find(query)

    async def _keeps_as_text(self, query: OptionQuery) -> bool:
        """Type a text that names no option, and see that it outlasts the popup and the focus."""
        options, text = self._list, query.text
        is_tag = text in self._shown_before and not self._field.value
        if is_tag or "\n" in text or await options.drawn(query):
            return False
        if await options.search(options.control, query, 0):
            return False
        if squash(text) != text:
            await options.type_search(options.control, text)
        field = await read_back(options.control)
        start, end = field.selection or (0, 0)
        if 0 < start < end == len(field.value or ""):
            # Inline completion has appended its suggestion, selected.
            await replace_selection(self._run, options.control, "")

        def holds(field: Field) -> bool:
            return is_reformatting(text, field.value or "")

        field = await self._value_check.left(holds)
        options.control = self._value_check.control
        if holds(field) and field.connected and await options.ask("isOpen"):
            await options.close()
            if not holds(field := await read_back(options.control)):
                # Escape has cleared it, so its suggestions have to stay.
                await options.type_search(options.control, text)
                field = await read_back(options.control)
        if holds(field) and field.connected and field.visible:
            note = "No option was chosen; it holds the text as typed."
        elif await options.control.world.call(bool, "hasMovedText"):
            note = "The page took the text out of the field, and shows it."
        elif not field.connected:
            raise ValueRejectedError(f"{self._found} went away without keeping {_summary([text])}.")
        else:
            await options.back_out()
            await options.open()
            return False
        self._run.result.value = field.value if holds(field) else text
        self._run.result.notes.append(note)
        return True

    async def _find(self, query: OptionQuery) -> Option:
        if (option := await self._list.find(query)) is None:
            raise await self._list.missing(query)
        if option.disabled:
            raise NotActionable(f"has the option {list_labels([option])} disabled")
        return option

    async def _pick(self, query: OptionQuery) -> Option:
        options = self._list
        if self._is_gone:
            raise ValueRejectedError(f"{self._found} went away after its first option.")
        if self._takes_several and not options.is_control and query.text in self._shown_before:
            # It is one of the tags already, and may have left the list for that reason.
            return Option(0, query.text)
        await options.open()
        option = await self._with_state(query, await self._find(query))
        is_tag = not self._field.value and self._names(option, self._shown_before)
        # On a combobox, aria-selected may mark only the highlighted option.
        if option.selected and (
            option.has_tick
            or options.is_control
            or self._takes_several
            or (is_tag if self._is_search_shown else await self._shows(option))
        ):
            await options.undo_search()
            return option
        await self._choose(query, option)
        if not (options.is_editable or self._is_gone) and await options.ask("isOpen"):
            await options.undo_search()
        options.searched = None
        return option

    async def _with_state(self, query: OptionQuery, option: Option) -> Option:
        """A stand-in tells only of the items around the one that is highlighted."""
        if option.has_state or not (self._shown_before and (await self._list.state()).has_stand_in):
            return option
        await self._on_option(query, partial(hover_element, self._run))
        now = await self._run.poll(
            lambda: self._list.drawn(query), lambda seen: seen and seen.has_state, OPENING / 3
        )
        return now or option

    async def _choose(self, query: OptionQuery, option: Option) -> None:
        options, url = self._list, self._run.frame.url
        times_before = 0 if option.has_role else await self._times_shown(option)

        async def has_taken() -> bool:
            if await self._has_taken(option):
                return True
            # A link or a button may show its choice anywhere, or lead to it.
            return not option.has_role and (
                self._run.frame.url.rstrip("#") != url.rstrip("#")
                or await self._times_shown(option) > times_before
            )

        await self._click(query, adds=options.is_control and self._takes_several)
        self._run.result.value = option.label
        if await self._run.poll(has_taken, bool, _SHOWING):
            return
        was_held = option.selected or self._names(option, self._shown_before)
        if was_held and not options.is_control and await options.ask("isOpen"):
            # It was chosen already, with no sure sign of that, and the click took it out.
            await self._click(query, adds=False)
            if await self._run.poll(has_taken, bool, _SHOWING):
                return
        if options.is_control and not any(other.has_state for other in options.seen.values()):
            self._run.result.notes.append("It was clicked; the list does not say what is chosen.")
            return
        raise ValueRejectedError(
            f"{list_labels([option])} was clicked, but {self._found} shows "
            f"{_summary(await self._held())}.",
            hint=f"It holds other options. {branch_hint()}" if option.is_branch else None,
        )

    async def _click(self, query: OptionQuery, adds: bool) -> None:
        # Where a plain click replaces the selection, this one changes only its own option.
        keys = [key_for("ControlOrMeta", self._run.tab.is_mac)] if adds else []
        await self._on_option(query, partial(click_element, self._run, keys=keys))
        self._run.result.notes.clear()

    async def _on_option(
        self, query: OptionQuery, act: Callable[[Handle], Awaitable[None]]
    ) -> None:
        """The list may still be sliding open or redrawing, so each try finds the option anew."""
        document = self._list.control.document
        while True:
            option = await self._find(query)
            was_committed = self._run.committed
            self._run.retract()
            try:
                return await act(Handle(document, option.node))
            except (NotActionable, PageChangedError):
                is_final = self._run.committed or not document.is_current
                if is_final or self._run.deadline.remaining < OPENING:
                    raise
            finally:
                if was_committed:
                    self._run.commit()
            await anyio.sleep(0.03)

    @property
    def _is_search_shown(self) -> bool:
        """What the control shows is our own typing, and so proves nothing."""
        return self._list.searched is not None and self._list.is_editable

    async def _shown(self) -> list[str]:
        control = self._list.control
        if self._is_gone:
            return [await control.world.call(str, "shownInPlace")]
        return await control.world.call(list[str], "shownChoice", control.arg)

    async def _times_shown(self, option: Option) -> int:
        control = self._list.control
        text = option.parts[0].label if option.parts else option.heading or option.label
        return await control.world.call(int, "timesShown", control.arg, text)

    def _names(self, option: Option, shown: Sequence[str]) -> bool:
        return is_named_in(option, " ".join(shown), self._list.seen)

    async def _shows(self, option: Option) -> bool:
        return self._names(option, await self._shown())

    async def _held(self) -> list[str]:
        if self._list.is_control and not self._is_gone:
            return [option.label for option in await self._list.options() if option.selected]
        return await self._shown()

    async def _follow_control(self) -> Field:
        options = self._list
        field = await read_back(options.control)
        if not field.connected or field.node != options.control.node_id:
            with suppress(PageChangedError):
                options.control = await relocate(self._run, options.control)
            field = await read_back(options.control)
        is_there = field.connected and field.node == options.control.node_id
        self._is_gone = not is_there or (self._field.visible and not field.visible)
        return field

    async def _has_taken(self, option: Option) -> bool:
        options = self._list
        field = await self._follow_control()
        if self._is_gone:
            # Its row may have gone with it, so only another option in its place says no.
            return await self._shows(option) or (await self._shown())[0] not in options.seen
        listed = [other for other in await options.options() if other.label == option.label]
        if listed and ((self._is_search_shown and field.value) or options.is_control):
            return any(other.selected for other in listed)
        # A menu's button goes on showing its own name.
        is_button = self._found.role == "button" and not self._field.has_popup
        is_menu = not listed and (
            is_button or (self._found.role == "menu" and not options.is_control)
        )
        may_tick = self._takes_several or not options.is_editable or self._has_stand_in
        is_ticked = any(other.has_tick or (may_tick and other.selected) for other in listed)
        is_unticked = option.selected and bool(listed) and self._has_stand_in and not is_ticked
        return is_menu or is_ticked or (not is_unticked and await self._shows(option))

    async def _keep_only(self, chosen: list[Option]) -> None:
        options = self._list
        wanted = {option.label for option in chosen}

        async def surplus() -> list[Option]:
            return [o for o in await options.options() if o.selected and o.label not in wanted]

        if self._takes_several:
            await options.open()
            for option in await surplus():
                await options.open()
                await self._click(OptionQuery(option.label, "label"), adds=options.is_control)
            if left := await self._run.poll(surplus, lambda now: not now, _SHOWING):
                raise ValueRejectedError(f"{self._found} still holds {list_labels(left)} too.")
        elif not options.is_control and await options.ask("isOpen"):
            for tag in await self._earlier_tags(chosen):
                await self._remove_tag(tag)

    async def _earlier_tags(self, chosen: list[Option]) -> list[str]:
        """What it showed before and still does, beside all that was chosen."""
        shown = await self._shown()
        if not all(self._names(option, shown) for option in chosen):
            return []
        others = [tag for tag in shown if not any(self._names(o, [tag]) for o in chosen)]
        return [tag for tag in others if tag in self._shown_before]

    async def _remove_tag(self, tag: str) -> None:
        query = OptionQuery(tag, "label")
        is_listed = await self._list.drawn(query) or await self._list.ask("hasUndrawnOptions")
        option = await self._list.find(query, 0) if is_listed else None
        if option and not option.disabled and (await self._with_state(query, option)).selected:
            await self._click(query, adds=False)
            if tag in await self._run.poll(self._shown, lambda now: tag not in now, _SHOWING):
                raise ValueRejectedError(f"{self._found} still holds {list_labels([option])} too.")
        await self._list.undo_search()

    async def _require_kept(self, chosen: list[Option]) -> None:
        held = await self._held()
        taken = [option for option in chosen if self._names(option, held)]
        self._value_check.control = self._list.control
        await self._value_check.answered()
        if self._value_check.is_navigating():
            return
        self._list.control = self._value_check.control
        await self._follow_control()
        held = await self._held()
        lost = [option for option in taken if not self._names(option, held)]
        if lost and (not self._is_gone or held[0] in self._list.seen):
            raise ValueRejectedError(
                f"{self._found} did not keep {list_labels(lost)}: it now shows {_summary(held)}."
            )
        if self._is_gone:
            is_shown = all(self._names(option, held) for option in chosen)
            proof = "its place shows the choice" if is_shown else "could not be read back"
            self._run.result.notes.append(f"It went away once chosen, and {proof}.")

    async def _put_back(self) -> list[str] | None:
        """Choose again the one option that it held before, and give what it shows then."""
        if not (earlier := [text for text in self._shown_before if text in self._list.seen]):
            return None
        with suppress(NotActionableError, AmbiguousError, NotActionable):
            await self._pick(OptionQuery(earlier[0], "label"))
        await self._list.back_out()
        return await self._shown()

    async def _account_for(self, chosen: list[Option]) -> None:
        shown = await self._shown()
        missing = [option for option in chosen if not self._names(option, shown)]
        # With no room for all of its tags, it counts the rest, and is not showing just the last.
        is_single = missing == chosen[:-1] and not self._takes_several
        if len(chosen) > 1 and is_single:
            shown = await self._put_back() or shown
            raise ValueRejectedError(f"{self._found} takes one option; it shows {_summary(shown)}.")
        others = set(shown) & set(self._shown_before) - {option.label for option in chosen}
        may_gather = self._takes_several or self._list.is_editable
        if (others and may_gather) or (missing and len(chosen) > 1):
            self._run.result.notes.append(f"It now shows {_summary(shown)}.")
