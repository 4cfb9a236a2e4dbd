"""A path's labels, the elements that have one, and which of them is meant."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import Literal

import msgspec

from cdp_client.errors import InvalidInputError
from cdp_client.util.text import quote, shorten, squash

_MOST_NEAREST = 6
_MISSPELT = 0.75

# How a row of a tree is opened: by a click on one of its parts, or by the right arrow key.
Way = Literal["expander", "icon", "label", "key"]


class TreeRow(msgspec.Struct):
    """What may open a row of a tree."""

    # An icon that is named for that, and the first picture before the label.
    expander: int | None
    icon: int | None


class PathItem(msgspec.Struct, rename="camel"):
    """An element that has a step's label."""

    node: int
    # The part of it to press.
    label: int
    exact: bool
    shown: bool
    # It was not visible before the previous step.
    revealed: bool
    # It is in the previous item's submenu or panel.
    owned: bool
    # The next step's label is in its own submenu or panel.
    leads_on: bool
    # It is a control, or shows a pointer, or has a listener.
    acts: bool
    prose: bool
    # It is in something that lies over the page, as an open menu does.
    floats: bool
    place: Literal["navigation", "content", "footer"]
    destination: str
    # Its link does more than change the URL's fragment.
    leaves_page: bool
    # The previous item is a tab that is still not selected.
    stranded: bool
    # The button beside it that opens a submenu.
    toggle: int | None
    tree: TreeRow | None
    click_only: bool
    expanded: bool
    closed: bool

    @property
    def is_usable(self) -> bool:
        """A heading or a sentence with the same words is no item."""
        return self.shown and (self.acts or self.leads_on or not self.prose)

    def part_for(self, way: Way) -> int | None:
        row = self.tree or TreeRow(None, None)
        parts = {"expander": self.toggle or row.expander, "icon": row.icon, "label": self.label}
        return parts.get(way)

    def ways_to_expand(self) -> list[Way]:
        """In the order to try them. A link's label comes last, as it leads away."""
        if self.part_for("expander"):
            return ["expander", "key"]
        icon: list[Way] = ["icon"] if self.part_for("icon") else []
        return ["key", *icon, "label"] if self.destination else ["label", "key", *icon]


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
