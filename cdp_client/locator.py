"""A way to name an element, and what can be asked of it and done to it."""

from __future__ import annotations

import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, TypeVar, Unpack

from cdp_client.actions import drag, pointer, set_value, text_input
from cdp_client.actions import select_option as choosing
from cdp_client.actions.mouse import Button, checked_button
from cdp_client.actions.option_match import option_queries
from cdp_client.actions.run import ActionOptions, ActionRun, ActionStep, perform
from cdp_client.actions.upload import Paths, existing_paths
from cdp_client.chains import describe as describing
from cdp_client.chains.describe import Description
from cdp_client.elements import read
from cdp_client.elements.by_ref import Found
from cdp_client.elements.evaluate import run_script
from cdp_client.elements.field_state import read_field
from cdp_client.elements.find import SelectorFinder, lasting_ref, name_element
from cdp_client.elements.selectors import (
    ByRef,
    Has,
    HasText,
    Nth,
    Selector,
    Step,
    Visible,
    Wording,
    Words,
    spell,
)
from cdp_client.errors import InvalidInputError
from cdp_client.locating import LocatorRoot
from cdp_client.model.node import State
from cdp_client.recorder.own_actions import ActionArguments
from cdp_client.regions.spec import Region, RegionLike, Selected, parse_region
from cdp_client.tab.activity import DialogPolicy
from cdp_client.tab.frames import Handle
from cdp_client.tab.keys import parse_chord, parse_modifiers
from cdp_client.tab.results import ActionResult
from cdp_client.tab.tab import Tab
from cdp_client.visual.positions import at_position, checked_position
from cdp_client.wire.session import Session

T = TypeVar("T")


def _text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InvalidInputError(f"Text is needed, not {type(value).__name__}.")
    return str(value)


class Locator(LocatorRoot):
    """Names an element, and finds it anew for each use. Several matches are an error."""

    def __init__(self, tab: Tab, selector: Selector) -> None:
        self._tab = tab
        self._selector = selector

    def __str__(self) -> str:
        return spell(self._selector)

    def __repr__(self) -> str:
        return f"<Locator {self}>"

    def _narrowed(self, *steps: Step) -> Locator:
        return Locator(self._tab, (*self._selector, *steps))

    def _finder(self) -> SelectorFinder:
        return SelectorFinder(self._tab, self._selector)

    async def _read(self, question: Callable[[Found], Awaitable[T]], timeout: float | None) -> T:
        return await read.read(self._tab, self._selector, question, timeout)

    async def _ask(self, shape: Any, function: str, timeout: float | None, *args: object) -> Any:
        return await self._read(
            lambda f: f.handle.world.call(shape, function, f.handle.arg, *args), timeout
        )

    async def _act(
        self,
        action: str,
        step: ActionStep,
        options: ActionOptions,
        arguments: ActionArguments | None = None,
    ) -> ActionResult:
        return await perform(self._tab, action, self._finder(), step, options, arguments)

    # Narrowing

    def filter(
        self,
        *,
        has_text: Wording | None = None,
        has_not_text: Wording | None = None,
        has: Locator | None = None,
        has_not: Locator | None = None,
        visible: bool | None = None,
    ) -> Locator:
        texts = ((has_text, True), (has_not_text, False))
        inners = ((has, True), (has_not, False))
        return self._narrowed(
            *(HasText(Words(text), wanted) for text, wanted in texts if text is not None),
            *(Has(inner._selector, wanted) for inner, wanted in inners if inner is not None),
            *(() if visible is None else (Visible(visible),)),
        )

    def nth(self, index: int) -> Locator:
        """Counted from 0, or from the end if negative."""
        if not isinstance(index, int):
            raise InvalidInputError(f"{index!r} is not an index.")
        return self._narrowed(Nth(index))

    @property
    def first(self) -> Locator:
        return self.nth(0)

    @property
    def last(self) -> Locator:
        return self.nth(-1)

    # Reading

    async def count(self, *, timeout: float | None = None) -> int:
        """How many match now."""

        async def size(elements: list[Handle]) -> int:
            return len(elements)

        return await read.read_all(self._tab, self._selector, size, timeout)

    async def all(self, *, timeout: float | None = None) -> list[Locator]:
        """A locator for each position that matches now."""
        return [self.nth(index) for index in range(await self.count(timeout=timeout))]

    async def all_inner_texts(self, *, timeout: float | None = None) -> list[str]:
        async def texts(elements: list[Handle]) -> list[str]:
            return [await element.world.call(str, "innerText", element.arg) for element in elements]

        return await read.read_all(self._tab, self._selector, texts, timeout)

    async def inner_text(self, *, timeout: float | None = None) -> str:
        text: str = await self._ask(str, "innerText", timeout)
        return text

    async def text_content(self, *, timeout: float | None = None) -> str:
        text: str = await self._ask(str, "textContent", timeout)
        return text

    async def get_attribute(self, name: str, *, timeout: float | None = None) -> str | None:
        value: str | None = await self._ask(str | None, "attribute", timeout, _text(name))
        return value

    async def input_value(self, *, masked: bool = False, timeout: float | None = None) -> str:
        """What a field holds. `masked` hides a password field's value, or one given as a secret."""
        return await self._read(lambda found: read.value_of(found, masked), timeout)

    async def bounding_box(self, *, timeout: float | None = None) -> dict[str, float] | None:
        """`x`, `y`, `width` and `height` in the page's viewport; None if it is not visible."""
        return await self._read(lambda found: read.bounding_box(found.handle), timeout)

    async def screenshot(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        annotate: bool = False,
        timeout: float | None = None,
    ) -> bytes:
        """A picture of it, as `Page.screenshot` takes one. Any scrolling is undone."""
        from cdp_client.page_api.pictures import shoot

        return (await shoot(self, path, False, self, annotate, timeout)).data

    async def highlight(
        self, *, seconds: float = 2.0, timeout: float | None = None
    ) -> dict[str, float]:
        """Scroll to it and light it up for a while. Returns its box."""
        from cdp_client.page_api.pictures import light_up

        return await light_up(self, self, seconds, timeout)

    async def states(self, *, timeout: float | None = None) -> dict[str, State]:
        """Its states, as a snapshot would give them."""
        return (await self._read(lambda found: name_element(found.handle), timeout))[1].states

    async def ref(self, *, timeout: float | None = None) -> str:
        return await self._read(lasting_ref, timeout)

    async def describe(self, *, timeout: float | None = None) -> Description:
        """Its durable selector (`.chain`), with an instruction and the same in Python."""
        return await describing.describe_match(self._tab, self._finder(), timeout)

    async def is_visible(self, *, timeout: float | None = None) -> bool:
        """Answers at once; False if nothing matches."""
        return await read.is_visible(self._tab, self._selector, timeout)

    async def is_hidden(self, *, timeout: float | None = None) -> bool:
        return not await self.is_visible(timeout=timeout)

    async def is_checked(self, *, timeout: float | None = None) -> bool:
        return await self._read(read.is_checked, timeout)

    async def is_disabled(self, *, timeout: float | None = None) -> bool:
        return (await self._read(lambda found: read_field(found.handle), timeout))[1].disabled

    async def is_enabled(self, *, timeout: float | None = None) -> bool:
        return not await self.is_disabled(timeout=timeout)

    async def is_editable(self, *, timeout: float | None = None) -> bool:
        _, field = await self._read(lambda found: read_field(found.handle), timeout)
        return field.value is not None and not (field.disabled or field.readonly)

    async def wait_for(
        self, state: read.WaitState = "visible", *, timeout: float | None = None
    ) -> None:
        await read.wait_for(self._tab, self._selector, state, timeout)

    async def evaluate(
        self,
        script: str,
        *args: object,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> Any:
        """Call a function with the element, then `args`."""
        return await run_script(self._tab, self._finder(), script, args, timeout, dialog)

    async def element(self, *, timeout: float | None = None) -> Element:
        async def hold(found: Found) -> Element:
            return Element(self._tab, found)

        return await self._read(hold, timeout)

    # Acting

    async def click(
        self,
        *,
        button: Button = "left",
        modifiers: Sequence[str] = (),
        click_count: int = 1,
        position: Mapping[str, float] | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        checked_button(button, click_count)
        keys = parse_modifiers(modifiers)
        point = None if position is None else checked_position(position)

        async def step(run: ActionRun, found: Found) -> None:
            if point is not None:
                element = await at_position(found, point)
                await pointer.click(run, element, button, click_count, keys)
            elif found.role != "option" or not await choosing.click_native_option(
                run, found, bool(keys)
            ):
                await pointer.click(run, found.handle, button, click_count, keys)

        held = tuple(key.key for key in keys)
        arguments = ActionArguments(
            button=button, modifiers=held, clicks=click_count, position=point
        )
        return await self._act(
            "dblclick" if click_count == 2 else "click", step, options, arguments
        )

    async def dblclick(
        self,
        *,
        button: Button = "left",
        modifiers: Sequence[str] = (),
        position: Mapping[str, float] | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        return await self.click(
            button=button, modifiers=modifiers, click_count=2, position=position, **options
        )

    async def hover(self, **options: Unpack[ActionOptions]) -> ActionResult:
        return await self._act("hover", lambda run, f: pointer.hover(run, f.handle), options)

    async def focus(self, **options: Unpack[ActionOptions]) -> ActionResult:
        return await self._act("focus", text_input.focus, options)

    async def fill(
        self, text: str, *, secret: bool = False, **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Replace a field's value and read it back. A `secret` is masked like a password."""
        value = _text(text)
        return await self._act(
            "fill",
            lambda run, f: set_value.fill(run, f, value, secret),
            options,
            ActionArguments(value, secret),
        )

    async def clear(self, **options: Unpack[ActionOptions]) -> ActionResult:
        return await self.fill("", **options)

    async def type(
        self, text: str, *, secret: bool = False, **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Press a key for each character, adding to what the field holds."""
        value = _text(text)
        return await self._act(
            "type",
            lambda run, f: text_input.type_text(run, f, value, secret),
            options,
            ActionArguments(value, secret),
        )

    press_sequentially = type

    async def press(self, key: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """Focus it and press a key or a chord, such as `Enter` or `Control+a`."""
        chord = parse_chord(key)
        return await self._act(
            "press",
            lambda run, f: text_input.press(run, f, chord),
            options,
            ActionArguments(str(key)),
        )

    async def check(self, **options: Unpack[ActionOptions]) -> ActionResult:
        return await self.set_checked(True, **options)

    async def uncheck(self, **options: Unpack[ActionOptions]) -> ActionResult:
        return await self.set_checked(False, **options)

    async def set_checked(self, checked: bool, **options: Unpack[ActionOptions]) -> ActionResult:
        action = "check" if checked else "uncheck"
        return await self._act(
            action, lambda run, f: set_value.set_checked(run, f, checked), options
        )

    async def select_option(
        self,
        value: str | Sequence[str] | None = None,
        *,
        label: str | Sequence[str] | None = None,
        index: int | Sequence[int] | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Choose by an option's label or value, in a select, combobox, listbox or radio group."""
        queries = option_queries(value, label, index)
        arguments = ActionArguments([query.text for query in queries])
        return await self._act(
            "select", lambda run, f: choosing.select(run, f, queries), options, arguments
        )

    async def set_state(
        self, value: set_value.Value, **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Type, choose, toggle or slide, whichever this kind of control needs."""
        if not isinstance(value, str | int | float | Sequence):
            raise InvalidInputError(f"A control cannot be set to {value!r}.")
        arguments = ActionArguments(
            str(value) if isinstance(value, str | int | float) else [*map(str, value)]
        )
        return await self._act(
            "set", lambda run, f: set_value.set_state(run, f, value), options, arguments
        )

    async def set_input_files(self, files: Paths, **options: Unpack[ActionOptions]) -> ActionResult:
        """Give files to a file input, or to the button that opens one. An empty list clears it."""
        paths = existing_paths(files)
        arguments = ActionArguments([str(path) for path in paths])
        return await self._act(
            "upload", lambda run, f: set_value.upload(run, f, paths), options, arguments
        )

    async def drag_to(self, target: Locator, **options: Unpack[ActionOptions]) -> ActionResult:
        if not isinstance(target, Locator) or target._tab is not self._tab:
            raise InvalidInputError("The target of a drag must be a locator of the same page.")
        find_target = target._finder()
        return await self._act(
            "drag", lambda run, f: drag.drag(run, f.handle, find_target), options
        )

    async def scroll(
        self,
        direction: pointer.Direction | None = None,
        amount: float | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Scroll it, or the area that it is in, by `amount` pixels or most of a screenful.

        With no direction, scroll it into view.
        """
        if direction is None and amount is None:
            return await self.scroll_into_view_if_needed(**options)
        way = direction or "down"
        pointer.check_scroll(way, amount)
        return await self._act(
            "scroll", lambda run, f: pointer.scroll(run, f.handle, way, amount), options
        )

    async def scroll_into_view_if_needed(self, **options: Unpack[ActionOptions]) -> ActionResult:
        return await self._act(
            "scroll to", lambda run, f: pointer.scroll_into_view(run, f.handle), options
        )


class Element(Locator):
    """An element that has been found, with the ids that raw commands need."""

    def __init__(self, tab: Tab, found: Found) -> None:
        super().__init__(tab, (ByRef(found.ref),))
        self.role = found.role
        self.name = found.name
        #: For a chain: the type of the strategy that matched, and its place.
        self.strategy = found.strategy
        self.strategy_index = found.strategy_index
        self.backend_node_id = found.handle.node_id
        #: The session in which `backend_node_id` is valid; a cross-site frame has its own.
        self.session: Session = found.handle.document.session


def as_region(region: RegionLike | Locator | None) -> Region | None:
    if isinstance(region, Locator):
        return Selected(region._selector)
    return None if region is None else parse_region(region)
