"""A picker's list: opening it, finding an option by searching or scrolling, and closing it."""

from __future__ import annotations

from contextlib import suppress

import anyio
import msgspec

from cdp_client.actions import keyboard
from cdp_client.actions.click_guard import click_element
from cdp_client.actions.effects import optional_wait
from cdp_client.actions.focus import take_focus
from cdp_client.actions.key_guard import guarded_keys, replace_selection
from cdp_client.actions.option_match import Option, OptionQuery, list_offered, match, no_such_option
from cdp_client.actions.run import ActionRun
from cdp_client.actions.value_kept import ValueCheck
from cdp_client.elements.by_ref import Found
from cdp_client.elements.field_state import Field, read_back
from cdp_client.elements.hit_test import NotActionable
from cdp_client.errors import NotActionableError, PageChangedError
from cdp_client.spelling import command, timeout_option
from cdp_client.tab.frames import Handle
from cdp_client.tab.keys import key_for
from cdp_client.util.text import quote, shorten, squash

# In seconds: for a popup to open, for a search to show, for options to be fetched, and to close.
OPENING = 0.7
FILTERING = 0.8
FETCHING = 3.0
_CLOSING = 0.15


class ListState(msgspec.Struct, rename="camel"):
    exists: bool
    # Its ARIA options have no size, and stand for items that are drawn elsewhere.
    has_stand_in: bool
    has_checkboxes: bool
    is_busy: bool
    # It holds something, in which no item could be made out.
    is_unread: bool
    # How many options it says that it has, or 0.
    size: int


def branch_hint() -> str:
    follow = command("follow", python="`follow_path`")
    return f"Click the control, and give {follow} each label on the way to the option."


async def read_options(control: Handle) -> list[Option]:
    return await control.world.call(list[Option], "options", control.arg)


class OptionList:
    def __init__(
        self, run: ActionRun, found: Found, control: Handle, field: Field, value_check: ValueCheck
    ) -> None:
        self._run = run
        self._name = str(found)
        self._field = field
        self._value_check = value_check
        # The page may draw another in its place.
        self.control = control
        self.is_editable = field.kind != "chooser" and not field.readonly
        # The control is the list itself, and has no popup.
        self.is_control = False
        # Every option so far, by its label.
        self.seen: dict[str, Option] = {}
        # The field that holds a search of ours.
        self.searched: Handle | None = None
        self._was_searched = False
        # Some of its rows were never drawn, or there was no time to scroll to them.
        self._is_cut_short = False

    async def ask(self, function: str) -> bool:
        return await self.control.world.call(bool, function, self.control.arg)

    async def state(self) -> ListState:
        return await self.control.world.call(ListState, "listState", self.control.arg)

    async def options(self) -> list[Option]:
        options = await read_options(self.control)
        self.seen |= {option.label: option for option in options if not option.is_doubtful}
        return options

    @property
    def _has_branches(self) -> bool:
        return any(option.is_branch for option in self.seen.values())

    async def drawn(self, query: OptionQuery) -> Option | None:
        return match(await self.options(), query, self._name)

    async def _has_closed(self) -> bool:
        """A page may hide the list and leave aria-expanded on."""
        # A list is also hidden while it loads, and when a search finds nothing.
        is_loading = self._run.committed and not self.seen
        if is_loading or self.is_editable or self._was_searched:
            return False
        return await self.ask("isListHidden")

    async def open(self) -> None:
        says_open = await self.ask("isOpen")
        if says_open and not await self._run.poll(self._has_closed, lambda now: not now, OPENING):
            return
        opener = await self.control.world.call(int, "opener", self.control.arg)
        try:
            await click_element(self._run, Handle(self.control.document, opener))
        except NotActionable:
            # It may open on the press, and put its list under the pointer.
            if not (self._run.committed and await self.ask("isOpen")):
                raise
        self._run.result.notes.clear()
        if self.is_editable:
            await self._run.poll(self.options, bool, OPENING / 3)
            # One that says it is open is about to draw its list.
            if not self.seen and await self.ask("isOpen"):
                await self._run.poll(self.options, bool, OPENING / 3)
            return
        has_options = await self._run.poll(self.options, bool, OPENING)
        if not has_options and not await self.ask("isOpen"):
            await take_focus(self._run, self.control)
            await keyboard.press(self._run.tab, [key_for("ArrowDown")])

    async def close(self) -> None:
        async def is_open() -> bool:
            field = await read_back(self.control)
            return field.connected and await self.ask("isOpen") and not await self._has_closed()

        if self.is_control:
            return
        # With the popup already shut, Escape would close a dialog around it.
        if await self._run.poll(is_open, lambda now: not now, _CLOSING):
            # A click on an item may leave the focus nowhere, and then no key reaches the picker.
            if await self.ask("isFocusLost"):
                with suppress(NotActionable):
                    await take_focus(self._run, self.control)
            await keyboard.press(self._run.tab, [key_for("Escape")])
        # A list that is opened again while it fades may stay hidden.
        await self._run.poll(self.options, lambda options: not options, OPENING)

    async def search_field(self) -> Handle | None:
        if self.is_editable or self.is_control:
            return self.control if self.is_editable else None
        node = await self.control.world.call(int | None, "searchField", self.control.arg)
        return self.searched if node is None else Handle(self.control.document, node)

    async def type_search(self, field: Handle, text: str) -> None:
        self.searched, self._was_searched = field, True
        await take_focus(self._run, field, "all")
        if text[:-1]:
            await replace_selection(self._run, field, text[:-1])
        # Some widgets search only on a real key.
        last = [key_for(text[-1:] or "ArrowDown")]
        await guarded_keys(self._run, field, lambda: keyboard.press(self._run.tab, last))

    async def undo_search(self) -> None:
        field, self.searched = self.searched, None
        if field is None:
            return
        before = (self._field.value or "") if self.is_editable else ""
        with suppress(NotActionable, PageChangedError):
            # In an empty field, Backspace would remove a tag.
            if ((await read_back(field)).value or "") != before:
                await take_focus(self._run, field, "all")
                await replace_selection(self._run, field, before)

    async def back_out(self) -> None:
        await self.undo_search()
        with suppress(NotActionable, PageChangedError):
            await self.close()

    async def find(self, query: OptionQuery, wait_seconds: float = FETCHING) -> Option | None:
        """Bring the option into the page. `wait_seconds` is for options that are yet to come."""
        if option := await self.drawn(query):
            return option
        if query.by == "index" or not (field := await self.search_field()):
            return await self._browse(query, wait_seconds)
        # A list that is still opening can look shorter than it is.
        opening = OPENING / 2 if self.seen or await self.ask("isOpen") else 0
        is_partial = await self._run.poll(lambda: self.ask("hasUndrawnOptions"), bool, opening)
        option = await self.search(field, query, 0 if is_partial else wait_seconds)
        if option or not is_partial:
            return option
        # A search may go by values, and so pass over a label.
        await self.back_out()
        return await self._browse_anew(query)

    async def _browse_anew(self, query: OptionQuery) -> Option | None:
        """Twice if a long list showed nothing new, as it may not scroll until it has opened."""
        known = len(self.seen)
        for _ in range(2):
            await self.open()
            await self._run.poll(self.options, bool, OPENING)
            option = await self._browse(query, 0)
            if option or len(self.seen) > known or not await self.ask("hasUndrawnOptions"):
                break
        return option

    async def search(self, field: Handle, query: OptionQuery, wait_seconds: float) -> Option | None:
        text = squash(query.text)
        # Nested options are found by their own label, and then listed with their whole path.
        await self.type_search(field, text.rpartition(" / ")[2] if self._has_branches else text)
        most = min(FILTERING, self._run.deadline.remaining * 0.3)
        option = await self._run.poll(lambda: self.drawn(query), bool, most)
        is_fetching = self._value_check.awaits_response or (await self.state()).is_busy
        return option or await self._browse(query, FETCHING if is_fetching else wait_seconds - most)

    async def by_label(self, query: OptionQuery) -> OptionQuery:
        """A place counts from the start of the whole list, not from the first row drawn."""
        if query.by != "index":
            return query
        if not (await self.ask("hasUndrawnOptions") or (await self.state()).has_stand_in):
            return query
        place = int(query.text)
        self._is_cut_short = True
        with optional_wait(self._run.deadline, self._run.deadline.remaining * 0.5):
            while await self._scroll(up=True) == "moved":
                pass
            self.seen.clear()
            outcome = "moved"
            while await self.options() and outcome == "moved" and not 0 <= place < len(self.seen):
                outcome = await self._scroll(up=False)
            self._is_cut_short = outcome == "stuck"
        if self._is_cut_short or not (labels := list(self.seen)[place:][:1]):
            raise await self.missing(query)
        return OptionQuery(labels[0], "label")

    async def _scroll(self, *, up: bool) -> str:
        return await self.control.world.call(str, "scrollOptions", self.control.arg, up)

    async def _browse(self, query: OptionQuery, wait_seconds: float) -> Option | None:
        """Scroll through the list, and on through any options that its end brings."""
        self._is_cut_short = True
        with optional_wait(self._run.deadline, self._run.deadline.remaining * 0.7):
            while await self._scroll(up=True) == "moved":
                pass
            while not (option := await self.drawn(query)):
                self._is_cut_short = True
                if (outcome := await self._scroll(up=False)) != "moved":
                    self._is_cut_short = outcome == "stuck"
                    if not await self._has_changed_within(query, wait_seconds):
                        break
            return option
        return None

    async def _has_changed_within(self, query: OptionQuery, seconds: float) -> bool:
        known = len(self.seen)
        with anyio.move_on_after(max(seconds, 0.1)):
            while not await self.drawn(query) and len(self.seen) == known:
                await anyio.sleep(0.02)
            return True
        return False

    async def missing(self, query: OptionQuery) -> NotActionableError:
        """Why it was not found. Only a list that was seen whole is said to lack the option."""
        state, seen = await self.state(), list(self.seen.values())
        text = squash(query.text)
        wait = f"Try again with a longer {timeout_option()}."
        look = f"Click it, and look for the option with {command('snapshot')}."
        if state.is_busy or self._value_check.awaits_response:
            reason, hint = "its options were still loading", "Try again once they have loaded."
        elif self._is_cut_short and seen:
            reason, hint = "its list could not be scrolled to the end", wait
        elif state.is_unread or not (seen or (state.exists and self._was_searched)):
            reason, hint = "no options could be seen in it", look
        elif state.size > max(len(seen), len(await self.options())) and not self._was_searched:
            reason, hint = f"only {len(seen)} of its {state.size} options could be seen", look
        elif self._has_branches and not self._was_searched:
            reason, hint = "some of its options hold others", branch_hint()
        else:
            error = no_such_option(seen, query, self._name)
            if self.is_editable and self._run.result.action == "select":
                set_text = command("set", python="`set_state`")
                error.hint += f" If it also takes other text, use {set_text}."
            return error
        offered = f" Seen so far: {list_offered(seen, text)}." if seen else ""
        return NotActionableError(
            f"Cannot tell if {self._name} has the option {quote(shorten(text))}: "
            f"{reason}.{offered}",
            hint=hint,
        )
