"""Conditions: what must be true of a page, as plain data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Literal

import msgspec

from cdp_client.errors import InvalidInputError
from cdp_client.model.flows.chains import Chain, Strategy, Text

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
    """Every key that is given must hold."""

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
        return msgspec.to_builtins(self)  # type: ignore[no-any-return]


ConditionLike = Condition | Mapping[str, Any]
