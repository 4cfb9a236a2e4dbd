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


class Option(msgspec.Struct):
    node: int
    label: str
    value: str | None = None
    # The first line of an option that also has a description.
    heading: str = ""
    selected: bool = False
    disabled: bool = False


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
    for name in {own, option.heading.casefold(), (option.value or "").casefold()} - {""}:
        rest = shown
        for label in map(str.casefold, labels):
            if name in label and label not in (name, own):
                rest = re.sub(rf"(?<!\w){re.escape(label)}(?!\w)", "|", rest)
        if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", rest):
            return True
    return False


def choose(options: Sequence[Option], query: OptionQuery, owner: str) -> Option:
    """By label, then by value, then by label in any case. Never by a mere part of a label."""
    text = squash(query.text)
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
    for test in tests:
        matching = [option for option in options if test(option)]
        matching = [option for option in matching if not option.disabled] or matching
        values = {option.node if option.value is None else option.value for option in matching}
        if len(values) > 1:
            listed = ", ".join(quote(option.value or option.label) for option in matching)
            raise AmbiguousError(
                f"{owner} has {len(matching)} options called {quote(text)}: {listed}.",
                hint="Choose one by its value, or click its ref.",
            )
        if matching:
            return matching[0]
    labels = [option.label for option in options]
    if len(labels) > _MOST_LISTED:
        labels = get_close_matches(text, labels, _MOST_LISTED, cutoff=0)
    listed = ", ".join(quote(shorten(label, 40)) for label in labels) or "none"
    more = f" and {len(options) - len(labels)} more" if len(options) > len(labels) else ""
    raise OptionNotFoundError(f"{owner} has no option {quote(text)}. It offers: {listed}{more}.")
