"""The steps of a path through menus: which item each means, and what came of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import Any, Literal

import msgspec

from cdp_client.errors import InvalidInputError
from cdp_client.model.results import ActionResult, show_url
from cdp_client.model.text import quote, shorten, squash
from cdp_client.model.typed_secrets import masks_typed_secrets
from cdp_client.model.urls import redact_url

_MOST_NEAREST = 6
_MISSPELT = 0.75


class PathItem(msgspec.Struct, rename="camel"):
    """An element that has a step's label."""

    node: int
    exact: bool
    shown: bool
    # It was not in sight before the previous step.
    revealed: bool
    # It is in the previous item's submenu or panel.
    owned: bool
    # The next step's label is in its own submenu or panel.
    leads_on: bool
    # It is a control, or shows a pointer, or has a listener.
    acts: bool
    prose: bool
    place: Literal["navigation", "content", "footer"]
    destination: str
    # The previous item is a tab that is still not selected.
    stranded: bool
    # The button beside it that opens a submenu.
    toggle: int | None
    click_only: bool
    expanded: bool
    closed: bool

    @property
    def is_usable(self) -> bool:
        """A heading or a sentence with the same words is no item."""
        return self.shown and (self.acts or self.leads_on or not self.prose)


@masks_typed_secrets
class Followed(msgspec.Struct):
    """What was done for each label (`click`, `hover` or `already open`), and where it led."""

    steps: list[ActionResult]
    url: str
    title: str

    def to_dict(self) -> dict[str, Any]:
        steps = [step.to_dict() for step in self.steps]
        return {"steps": steps, "url": redact_url(self.url), "title": self.title}

    def __str__(self) -> str:
        lines = [f"{number}. {step}" for number, step in enumerate(self.steps, 1)]
        return "\n".join([*lines, f"Now at {quote(shorten(self.title))} {show_url(self.url)}"])


def checked_path(path: object) -> list[str]:
    """A list of labels, or one text with ` > ` between them."""
    labels = path.split(" > ") if isinstance(path, str) else path
    if not isinstance(labels, Sequence) or not labels:
        labels = [""]
    if not all(isinstance(label, str) and squash(label) for label in labels):
        raise InvalidInputError(
            "A path is a list of one or more labels, none of them empty.",
            hint='Give them in order, such as "Products", "Laptops".',
        )
    return [squash(label) for label in labels]


def best_items(items: Sequence[PathItem], *, is_first: bool) -> list[PathItem]:
    """The one that is meant, or all that are equally likely and lead to different places."""
    # A path starts in the navigation, and goes on in what that brought up.
    places = ("footer", "content", "navigation") if is_first else ("footer",)

    def standing(item: PathItem) -> tuple[int, ...]:
        place = places.index(item.place) if item.place in places else len(places)
        return item.owned, item.revealed, item.leads_on, item.acts, item.exact, place

    top = max(map(standing, items), default=None)
    best: dict[object, PathItem] = {}
    for item in items:
        if standing(item) == top:
            best.setdefault(item.destination or id(item), item)
    return list(best.values())


def _likeness(label: str, name: str) -> float:
    return SequenceMatcher(None, label.casefold(), name.casefold()).ratio()


def is_misspelt(label: str, names: Iterable[str]) -> bool:
    return any(_likeness(label, name) >= _MISSPELT for name in names)


def nearest_names(label: str, names: Iterable[str]) -> str:
    wordy = (name for name in dict.fromkeys(names) if any(map(str.isalnum, name)))
    best = sorted(wordy, key=lambda name: -_likeness(label, name))[:_MOST_NEAREST]
    return ", ".join(quote(shorten(name, 50)) for name in best)
