"""Conditions: what must be true of a page, and waiting until it is."""

from __future__ import annotations

import secrets
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, suppress
from difflib import get_close_matches
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

from cdp_client.chains.js_regex import pattern_matches
from cdp_client.elements.chain import Chain, Strategy, Text
from cdp_client.elements.field_state import read_field
from cdp_client.elements.find import name_element
from cdp_client.elements.query import ask_each, query
from cdp_client.errors import CdpError, ConditionError, InvalidInputError
from cdp_client.tab.deadline import Deadline, Retry, retry, start_deadline
from cdp_client.tab.foreground import in_front_if_slow
from cdp_client.tab.frames import Handle
from cdp_client.tab.results import show_url
from cdp_client.tab.tab import Tab
from cdp_client.tab.world import Evaluated
from cdp_client.util.text import printable, quote, shorten, squash
from cdp_client.wire.call import PendingCall

# A chain, or a CSS selector.
Where = Chain | Text
StateName = Literal[
    "expanded",
    "collapsed",
    "checked",
    "unchecked",
    "selected",
    "pressed",
    "disabled",
    "enabled",
    "focused",
    "required",
    "readonly",
    "invalid",
    "busy",
    "modal",
]


def as_chain(where: Where) -> Chain:
    return Chain([Strategy("css", where)]) if isinstance(where, str) else where


class AttributeIs(msgspec.Struct, omit_defaults=True):
    """The element has this attribute and, if `value` is given, with that value."""

    selector: Where
    name: Text
    value: str | None = None


class ValueIs(msgspec.Struct, omit_defaults=True):
    """What a field holds, or the text of any other element."""

    selector: Where
    equals: str | None = None
    contains: str | None = None
    not_empty: bool | None = None

    def __post_init__(self) -> None:
        if self.equals is None and self.contains is None and self.not_empty is None:
            raise ValueError("Expected one of `equals`, `contains` and `not_empty`")


class StateIs(msgspec.Struct, omit_defaults=True):
    """The element is in this state or, with `value` false, is not."""

    selector: Where
    state: StateName
    value: bool | Literal["mixed"] = True


class Condition(msgspec.Struct, omit_defaults=True):
    """Something to wait for or assert. Every field that is given must hold.

    A dict with the same keys does as well: `{"visible": "#done", "url_contains": "/thanks"}`.

    Attributes:
        url_contains: The URL holds this text.
        url_matches: The URL matches this JavaScript regular expression.
        visible: This selector's element is visible.
        exists: This selector's element is in the page, visible or not.
        attribute: The element of `selector` has the attribute `name`, with `value` if given.
        value: What the element of `selector` holds `equals` or `contains` a text.
        click: A click has reached this selector's element or, if true, the step's own.
        aria_state: The element of `selector` is in `state` or, with `value` false, is not.
    """

    url_contains: Text | None = None
    url_matches: Annotated[str, msgspec.Meta(min_length=1, max_length=1000)] | None = None
    visible: Where | None = None
    exists: Where | None = None
    attribute: AttributeIs | None = None
    value: ValueIs | None = None
    click: bool | Where | None = None
    aria_state: StateIs | None = None

    @classmethod
    def from_data(cls, data: ConditionLike) -> Condition:
        """A condition to use alone, outside a step."""
        hint = f"A condition is an object with any of {', '.join(cls.__struct_fields__)}."
        try:
            condition = data if isinstance(data, Condition) else msgspec.convert(data, cls)
        except (msgspec.ValidationError, RecursionError, UnicodeError) as error:
            raise InvalidInputError(f"Not a condition: {error}", hint=hint) from None
        for key in data if isinstance(data, Mapping) else ():
            if key not in cls.__struct_fields__:
                near = get_close_matches(key, cls.__struct_fields__, 1)
                raise InvalidInputError(
                    f"{key!r} is not a condition.",
                    hint=f"Did you mean {near[0]}?" if near else hint,
                )
        if condition.is_empty:
            raise InvalidInputError("The condition is empty.", hint=hint)
        if condition.click is True:
            raise InvalidInputError(
                "Outside a step, `click` must name an element.",
                hint='Give it a selector, as in {"click": "#save"}.',
            )
        for _, chain in condition.chains():
            chain.as_step()
        return condition

    @property
    def is_empty(self) -> bool:
        """Whether it asks for nothing."""
        return not any(msgspec.structs.astuple(self))

    def chains(self) -> Iterator[tuple[str, Chain]]:
        """Each selector in it, with its JSON path."""
        for key in ("visible", "exists", "click", "attribute", "value", "aria_state"):
            part = getattr(self, key)
            if isinstance(part, Chain | str):
                yield key, as_chain(part)
            elif isinstance(part, AttributeIs | ValueIs | StateIs):
                yield f"{key}.selector", as_chain(part.selector)

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, as a manifest holds it."""
        return msgspec.to_builtins(self)  # type: ignore[no-any-return]


ConditionLike = Condition | Mapping[str, Any]


# A state that is another's opposite, and whether the other's absence counts as it.
_OPPOSITES = {
    "collapsed": ("expanded", False),
    "unchecked": ("checked", False),
    "enabled": ("disabled", True),
}


def _unmet(key: str, detail: str) -> Retry:
    return Retry(ConditionError(f"The condition {key} does not hold: {detail}."))


def _name(where: Where) -> str:
    return shorten(printable(str(where)), 200)


def _shown(text: str | None) -> str:
    return "absent" if text is None else quote(shorten(text))


async def _matches(tab: Tab, key: str, where: Where, deadline: Deadline) -> list[Handle]:
    """CSS may match several elements where any will do; a chain always means one."""
    elements = await query(tab, (as_chain(where).as_step(),), deadline)
    if not elements:
        raise _unmet(key, f"nothing matches {_name(where)}")
    any_will_do = isinstance(where, str) and key in ("visible", "exists", "click")
    if len(elements) > 1 and not any_will_do:
        raise _unmet(key, f"{_name(where)} matches {len(elements)} elements")
    return elements


async def _check_attribute(element: Handle, wanted: AttributeIs) -> None:
    value: str | None = await element.world.call(str | None, "attribute", element.arg, wanted.name)
    if value is None or wanted.value not in (None, value):
        subject = f"{_shown(wanted.name)} of {_name(wanted.selector)}"
        if value and wanted.name.lower() == "value" and (await read_field(element))[1].secret:
            raise _unmet("attribute", f"{subject} is another secret")
        expected = "" if wanted.value is None else f", not {_shown(wanted.value)}"
        raise _unmet("attribute", f"{subject} is {_shown(value)}{expected}")


async def _check_value(element: Handle, wanted: ValueIs) -> None:
    _, field = await read_field(element)
    value, equals, contains = field.value, wanted.equals, wanted.contains
    if value is None:
        value = squash(await element.world.call(str, "textContent", element.arg))
        equals, contains = equals and squash(equals), contains and squash(contains)
    if equals not in (None, value):
        miss = f"is not {_shown(equals)}"
    elif contains is not None and contains not in value:
        miss = f"lacks {_shown(contains)}"
    elif wanted.not_empty not in (None, bool(value.strip())):
        miss = "is empty" if wanted.not_empty else "is not empty"
    else:
        return
    held = "another secret" if field.secret and value else _shown(value)
    why = "" if field.secret else f", which {miss}"
    raise _unmet("value", f"{_name(wanted.selector)} holds {held}{why}")


async def _check_state(element: Handle, wanted: StateIs) -> None:
    found, node = await name_element(element)
    name, absence_counts = _OPPOSITES.get(wanted.state, (wanted.state, False))
    state: object = node.states.get(name)
    if state is None:  # The browser drops a state that the element's role does not take.
        spelt = await element.world.call(str | None, "attribute", element.arg, f"aria-{name}")
        state = {"true": True, "false": False, "mixed": "mixed"}.get(spelt or "")
    if name != wanted.state and state != "mixed":
        state = absence_counts if state is None else not state
    if (state or False) != wanted.value:
        now = "mixed" if state == "mixed" else wanted.state if state else f"not {wanted.state}"
        raise _unmet("aria_state", f"{found} is {now}")


async def _check(tab: Tab, condition: Condition, deadline: Deadline) -> None:
    tab.session.raise_if_unusable()
    url = tab.frames.main.url
    if (part := condition.url_contains) is not None and part not in url:
        raise _unmet("url_contains", f"{show_url(url)} lacks {_shown(show_url(part))}")
    if (pattern := condition.url_matches) and not await pattern_matches(tab, pattern, url):
        raise _unmet("url_matches", f"{show_url(url)} does not match {_shown(pattern)}")
    if condition.exists is not None:
        await _matches(tab, "exists", condition.exists, deadline)
    if condition.visible is not None:
        elements = await _matches(tab, "visible", condition.visible, deadline)
        if not any(await ask_each(elements, "areVisible")):
            raise _unmet("visible", f"{_name(condition.visible)} is hidden")
    if (attribute := condition.attribute) is not None:
        [element] = await _matches(tab, "attribute", attribute.selector, deadline)
        await _check_attribute(element, attribute)
    if (value := condition.value) is not None:
        [element] = await _matches(tab, "value", value.selector, deadline)
        await _check_value(element, value)
    if (state := condition.aria_state) is not None:
        [element] = await _matches(tab, "aria_state", state.selector, deadline)
        await _check_state(element, state)


class _ClickWatch:
    """Listens on whichever elements match, as a page may redraw them while we wait."""

    def __init__(self, tab: Tab, where: Where) -> None:
        self._tab = tab
        self._where = where
        self._waits: dict[Handle, tuple[str, PendingCall[Evaluated]]] = {}

    async def listen(self, deadline: Deadline) -> None:
        for element in await _matches(self._tab, "click", self._where, deadline):
            if element not in self._waits:
                wait_id = secrets.token_hex(8)
                call = element.world.start("untilClicked", element.arg, wait_id)
                self._waits[element] = wait_id, call

    async def check(self, deadline: Deadline) -> None:
        for element, (_, call) in list(self._waits.items()):
            if call.done:
                del self._waits[element]
                with suppress(CdpError):  # Its document left without a click.
                    if await element.world.read(call, bool) is True:
                        return
        await self.listen(deadline)
        raise _unmet("click", f"{_name(self._where)} was not clicked")

    def stop(self) -> None:
        for element, (wait_id, call) in self._waits.items():
            element.world.post("stopAwaitingClick", wait_id)
            call.abandon()


@asynccontextmanager
async def expecting(tab: Tab, condition: Condition, timeout: float | None) -> AsyncIterator[None]:
    """Wait for the condition after the block. A click counts from the block's start."""
    where = condition.click
    watch = None if where is None or isinstance(where, bool) else _ClickWatch(tab, where)
    doing = "Waiting for the condition"
    try:
        if watch is not None:
            with start_deadline(doing, timeout, tab.timeout, span="wait") as deadline:
                await retry(deadline, lambda: watch.listen(deadline))
        yield
        with start_deadline(doing, timeout, tab.timeout, span="wait") as deadline:
            async with in_front_if_slow(tab):
                if watch is not None:
                    await retry(deadline, lambda: watch.check(deadline))
                if not replace(condition, click=None).is_empty:
                    await retry(deadline, lambda: _check(tab, condition, deadline))
    finally:
        if watch is not None:
            watch.stop()


_EXPECT_SECONDS = 5.0


async def wait_for_condition(tab: Tab, condition: ConditionLike, timeout: float | None) -> None:
    async with expecting(tab, Condition.from_data(condition), timeout):
        pass


async def expect_condition(tab: Tab, condition: ConditionLike, timeout: float | None) -> None:
    """An assertion gives up sooner than a wait."""
    seconds = min(_EXPECT_SECONDS, tab.timeout) if timeout is None else timeout
    await wait_for_condition(tab, condition, seconds)
