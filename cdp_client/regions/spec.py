"""A part of a page, as users name it."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cdp_client.elements.parse import parse_selector
from cdp_client.elements.selectors import Selector, spell
from cdp_client.errors import InvalidInputError
from cdp_client.util.geometry import Box
from cdp_client.util.text import quote, shorten, squash

_LANDMARKS = {
    "main": "main",
    "header": "banner",
    "banner": "banner",
    "footer": "contentinfo",
    "contentinfo": "contentinfo",
    "nav": "navigation",
    "navigation": "navigation",
    "aside": "complementary",
    "sidebar": "complementary",
    "complementary": "complementary",
    "form": "form",
    "search": "search",
    "region": "region",
    "dialog": "dialog",
    "modal": "dialog",
}
_FORMS = (
    'Use a landmark (main, header, "navigation Main"), dialog, viewport, a ref, a selector, '
    "near=TEXT, seen=TEXT or box=X,Y,WIDTH,HEIGHT."
)


@dataclass(frozen=True)
class Landmark:
    role: str
    name: str = ""

    def __str__(self) -> str:
        return f"{self.role} {quote(self.name)}" if self.name else self.role


@dataclass(frozen=True)
class Selected:
    selector: Selector

    def __str__(self) -> str:
        return spell(self.selector)


@dataclass(frozen=True)
class Near:
    """The block around some text: the page's own, or with `seen` text that is read from pixels."""

    text: str
    seen: bool = False

    def __str__(self) -> str:
        return f"{'seen' if self.seen else 'near'}={quote(self.text)}"


@dataclass(frozen=True)
class OnScreen:
    """What shows in a box of the viewport, or in all of it."""

    box: Box | None = None

    def __str__(self) -> str:
        return "box=" + ",".join(f"{value:g}" for value in self.box) if self.box else "viewport"


Region = Landmark | Selected | Near | OnScreen
RegionLike = str | Mapping[str, Any] | Sequence[float] | Region


def parse_region(value: RegionLike) -> Region:
    """From text, from `{"near" | "seen" | "box": …}`, or from a box's four numbers."""
    if isinstance(value, Region):
        return value
    if isinstance(value, str):
        return _from_text(value.strip())
    if (
        isinstance(value, Mapping)
        and len(value) == 1
        and next(iter(value)) in ("near", "seen", "box")
    ):
        [(kind, inner)] = value.items()
        return _box(inner) if kind == "box" else _near(inner, kind == "seen")
    if isinstance(value, Mapping | Sequence):
        return _box(value)
    raise InvalidInputError(f"{shorten(repr(value))} is not a region.", hint=_FORMS)


def _from_text(text: str) -> Region:
    if text.lower() == "viewport":
        return OnScreen()
    if anchored := re.fullmatch(r"(near|seen|box)\s*[=: ]\s*(.*)", text, re.DOTALL):
        kind, rest = anchored.groups()
        if kind == "box":
            return _box(re.split(r"[\s,]+", rest))
        return _near(_unquoted(rest), kind == "seen")
    word, _, name = text.partition(" ")
    # `main .card` and `nav > a` are CSS.
    is_css = not name.startswith(('"', "'")) and re.search(r"^[.#*]|[>\[+~]|\w[.#:]\w", name)
    if word.lower() in _LANDMARKS and not is_css and " >> " not in name:
        return Landmark(_LANDMARKS[word.lower()], _unquoted(name.strip()))
    if not text:
        raise InvalidInputError("The region is empty.", hint=_FORMS)
    return Selected(parse_selector(text))


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def _near(text: object, seen: bool) -> Near:
    if not isinstance(text, str) or not squash(text):
        raise InvalidInputError("A region near some text needs that text.", hint=_FORMS)
    return Near(squash(text), seen)


def _box(value: Any) -> OnScreen:
    try:
        numbers = [value[key] for key in Box._fields] if isinstance(value, Mapping) else value
        box = Box(*map(float, numbers))
    except (KeyError, TypeError, ValueError):
        box = None
    if box is None or not all(map(math.isfinite, box)) or min(box.width, box.height) <= 0:
        raise InvalidInputError(f"{shorten(repr(value))} is not a box or a region.", hint=_FORMS)
    return OnScreen(box)
