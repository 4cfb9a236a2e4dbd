"""Which of a control's options is meant."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import Literal, NamedTuple

import msgspec

from cdp_client.errors import AmbiguousError, InvalidInputError, OptionNotFoundError
from cdp_client.util.text import quote, shorten, squash

By = Literal["any", "label", "index"]

_MOST_LISTED = 15


class OptionPart(msgspec.Struct):
    node: int
    label: str


class Option(msgspec.Struct, rename="camel"):
    node: int
    label: str
    value: str | None = None
    # The first line of an option that also has a description.
    heading: str = ""
    selected: bool = False
    disabled: bool = False
    # Unlike aria-selected, a tick never marks a mere highlight.
    has_tick: bool = False
    # False for a link, a button, a row or a plain block.
    has_role: bool = True
    # Such an item's cells or lines, and whether anything tells if it is selected.
    parts: list[OptionPart] = []
    has_state: bool = True
    # It may be a heading, or say "No results".
    is_doubtful: bool = False
    # It holds other options, which it shows once it is opened.
    is_branch: bool = False


class OptionQuery(NamedTuple):
    text: str
    by: By = "any"


def option_queries(values: object, labels: object, indexes: object) -> list[OptionQuery]:
    if values is labels is indexes is None:
        raise InvalidInputError("No option was named.", hint="Give a label, a value or an index.")
    queries = []
    given: list[tuple[object, By]] = [(values, "any"), (labels, "label"), (indexes, "index")]
    for items, by in given:
        for item in items if isinstance(items, list | tuple) else [] if items is None else [items]:
            if not isinstance(item, int if by == "index" else str | int):
                raise InvalidInputError(f"{item!r} does not name an option.")
            queries.append(OptionQuery(str(item), by))
    return queries


def is_named_in(option: Option, shown: str, labels: Iterable[str]) -> bool:
    """Whether the text names the option, other than within a longer label: Apple in Apple pie."""
    shown, own = shown.casefold(), option.label.casefold()
    others = [label for label in map(str.casefold, labels) if label != own]
    # A picker may show any one cell of the row, which proves nothing if other rows have it too.
    parts = [part.label.casefold() for part in option.parts]
    parts = parts[:1] + [part for part in parts[1:] if not any(part in o for o in others)]
    for name in {own, option.heading.casefold(), (option.value or "").casefold(), *parts} - {""}:
        rest = shown
        for label in others:
            if name in label and label != name:
                rest = re.sub(rf"(?<!\w){re.escape(label)}(?!\w)", "|", rest)
        if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", rest):
            return True
    return False


def list_labels(options: Sequence[Option]) -> str:
    return ", ".join(quote(shorten(option.label, 60)) for option in options) or "nothing"


def match(options: Sequence[Option], query: OptionQuery, owner: str) -> Option | None:
    """By label, value, label in any case, then a whole line or cell. Never by a few words."""
    text = squash(query.text)
    if query.by == "index":
        options = [option for option in options if not option.is_doubtful]

    def parts_named(option: Option) -> list[OptionPart]:
        return [part for part in option.parts if part.label.casefold() == text.casefold()]

    tests: list[Callable[[Option], bool]] = []
    if query.by == "index":
        tests.append(lambda option: option in options[int(text) :][:1])
    if query.by in ("any", "label"):
        tests.append(lambda option: option.label == text)
    if query.by == "any":
        tests.append(lambda option: option.value == query.text)
    if query.by in ("any", "label"):
        tests.append(lambda option: option.label.casefold() == text.casefold())
        tests.append(lambda option: bool(text) and option.heading.casefold() == text.casefold())
        tests.append(lambda option: any(part in option.parts[:1] for part in parts_named(option)))
        tests.append(lambda option: bool(parts_named(option)))
    for test in tests:
        matching = [option for option in options if test(option)]
        matching = [option for option in matching if not option.disabled] or matching
        matching = [option for option in matching if not option.is_doubtful] or matching
        values = {option.node if option.value is None else option.value for option in matching}
        if len(values) > 1:
            listed = ", ".join(quote(option.value or option.label) for option in matching)
            raise AmbiguousError(
                f"{owner} has {len(matching)} options called {quote(text)}: {listed}.",
                hint="Choose one by its value, or click its ref.",
            )
        if matching and (parts := parts_named(matching[0])):
            # In a calendar's row, for one, each cell is a choice of its own.
            return msgspec.structs.replace(
                matching[0], node=parts[0].node, parts=parts[:1] + matching[0].parts
            )
        if matching:
            return matching[0]
    return None


def list_offered(options: Sequence[Option], text: str) -> str:
    """All of their labels, or those most like the text."""
    labels = [option.label for option in options]
    if len(labels) > _MOST_LISTED:
        labels = get_close_matches(text, labels, _MOST_LISTED, cutoff=0)
    listed = ", ".join(quote(shorten(label, 40)) for label in labels) or "none"
    more = f" and {len(options) - len(labels)} more" if len(options) > len(labels) else ""
    return listed + more


def no_such_option(
    options: Sequence[Option], query: OptionQuery, owner: str
) -> OptionNotFoundError:
    text = squash(query.text)
    return OptionNotFoundError(
        f"{owner} has no option {quote(text)}. It offers: {list_offered(options, text)}."
    )
