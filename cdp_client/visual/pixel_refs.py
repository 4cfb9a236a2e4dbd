"""Refs to things that exist only as pixels: how to know them again, and read them."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice

from cdp_client.model.pixel_targets import Colour, PixelTarget, VisualEntry
from cdp_client.util.geometry import Box, Point
from cdp_client.util.text import quote, shorten

# Marks that OCR confuses in any font.
_ALIKE = str.maketrans("Il|Oo", "11100", " ")
_SAME_PLACE_PIXELS = 6
_SAME_SIZE = 0.2
# For each channel: enough for a hover's tint, not for another colour.
_SAME_COLOUR = 48


def share_of(box: Box, whole: Box) -> Box:
    width, height = whole.width or 1, whole.height or 1
    return Box(
        (box.x - whole.x) / width,
        (box.y - whole.y) / height,
        box.width / width,
        box.height / height,
    )


def middle(box: Box) -> Point:
    return box.at(0.5, 0.5)


def holds(box: Box, point: Point) -> bool:
    return box.x <= point[0] <= box.x + box.width and box.y <= point[1] <= box.y + box.height


def _plain(text: str) -> str:
    return (text.strip(" .,:;'\"_") or text).translate(_ALIKE).casefold()


def read_alike(one: str, other: str) -> bool:
    """The same words. One letter may be all that tells two buttons apart, so none is forgiven."""
    return _plain(one) == _plain(other) or one.casefold() == other.casefold()


def same_colour(one: Colour | None, other: Colour | None) -> bool:
    if one is None or other is None:
        return one is other
    return all(abs(a - b) <= _SAME_COLOUR for a, b in zip(one, other, strict=True))


def _distance(one: PixelTarget, other: PixelTarget, size: Point) -> float:
    (x, y), (u, v) = middle(one.box), middle(other.box)
    return math.hypot((x - u) * size[0], (y - v) * size[1])


def same_place(one: PixelTarget, other: PixelTarget, size: Point) -> bool:
    return _distance(one, other, size) <= _SAME_PLACE_PIXELS


def looks_like(one: PixelTarget, other: PixelTarget) -> bool:
    if one.text or other.text:
        return one.kind == other.kind and read_alike(one.text, other.text)
    sides = zip(one.box[2:], other.box[2:], strict=True)
    is_as_large = all(math.isclose(a, b, rel_tol=_SAME_SIZE) for a, b in sides)
    return is_as_large and same_colour(one.colour, other.colour)


def _in_row(pixel_target: PixelTarget, detected: Sequence[PixelTarget]) -> list[PixelTarget]:
    y = middle(pixel_target.box)[1]
    row = (one for one in detected if abs(middle(one.box)[1] - y) < pixel_target.box.height / 2)
    return sorted(row, key=lambda one: one.box.x)


def _has_words(pixel_target: PixelTarget) -> bool:
    return re.search(r"[^\W\d_]{2}", pixel_target.text) is not None


class _Duplicates:
    """Marks that look the same, and the words around them that tell them apart."""

    def __init__(
        self, marks: list[PixelTarget], detected: Sequence[PixelTarget], size: Point
    ) -> None:
        self.marks, self._size = marks, size
        counts = Counter(_plain(one.text) for one in detected)
        self._labels = [m for m in detected if m.text and counts[_plain(m.text)] == 1]
        self._labels = [label for label in self._labels if label not in marks]

    def row_label(self, pixel_target: PixelTarget) -> str:
        if len(_in_row(pixel_target, self.marks)) > 1:
            return ""
        row = _in_row(pixel_target, self._labels)
        return next((_plain(one.text) for one in [*filter(_has_words, row), *row]), "")

    def labels(self, pixel_target: PixelTarget) -> list[str]:
        """Its row's or, as on a card, the nearest that are nearer to it than to any duplicate."""
        if label := self.row_label(pixel_target):
            return [label]
        near = sorted(
            self._labels, key=lambda one: (not _has_words(one), self._gap(one, pixel_target))
        )
        own = (one for one in near if min(self.marks, key=partial(self._gap, one)) == pixel_target)
        return [_plain(one.text) for one in islice(own, 2)]

    def _gap(self, one: PixelTarget, other: PixelTarget) -> float:
        return _distance(one, other, self._size)


def _record_of(pixel_target: PixelTarget, detected: Sequence[PixelTarget]) -> str:
    """The words that lead its row. What follows a colon is a value, and may change."""
    before = (one for one in _in_row(pixel_target, detected) if one.box.x < pixel_target.box.x)
    label = next((one.text for one in before if one.kind == "text" and _has_words(one)), "")
    return _plain(label.partition(":")[0]) if pixel_target.text else ""


def recognise(
    entry: VisualEntry, detected: Sequence[PixelTarget], looked_at: Box, size: Point
) -> PixelTarget | str:
    """The entry's mark among new detections, or why none is certain to be it."""
    then = entry.pixel_target
    duplicates = [pixel_target for pixel_target in entry.detected if looks_like(pixel_target, then)]
    alike = [pixel_target for pixel_target in detected if looks_like(pixel_target, then)]
    if not alike:
        # An outline may come or go under the pointer; the words and the place remain.
        worded = (m for m in detected if then.text and read_alike(m.text, then.text))
        alike = [
            pixel_target
            for pixel_target in worded
            if holds(entry.latest.box, middle(pixel_target.box))
        ]
    if not alike:
        there = (m.text for m in detected if m.text and holds(entry.latest.box, middle(m.box)))
        text = next(there, None)
        return f"is gone: {quote(shorten(text))} is in its place" if text else "is no longer drawn"
    # What lies outside the part first looked at may have been there all along.
    around = [
        pixel_target
        for pixel_target in detected
        if holds(entry.looked_at, middle(pixel_target.box))
    ]
    known = [pixel_target for pixel_target in alike if pixel_target in around]
    if not known:
        return "has left the part that was scanned"
    if len(duplicates) <= 1 and len(known) == 1:
        records = {_record_of(then, entry.detected), _record_of(known[0], around)} - {""}
        return known[0] if len(records) < 2 else "is now in a row with another label"
    duplicate = _same_duplicate(
        then, _Duplicates(duplicates, entry.detected, size), _Duplicates(known, around, size), size
    )
    if isinstance(duplicate, PixelTarget):
        return duplicate
    # Without a label to follow, it is known by its place among duplicates that all kept theirs.
    in_view = [
        pixel_target for pixel_target in duplicates if holds(looked_at, middle(pixel_target.box))
    ]
    if duplicate and len(known) == len(in_view):
        kept = (any(same_place(old, new, size) for new in known) for old in in_view)
        if all(kept):
            return duplicate[0]
    return "cannot be told from others like it, now that the picture has changed"


def _same_duplicate(
    then: PixelTarget, old: _Duplicates, new: _Duplicates, size: Point
) -> PixelTarget | list[PixelTarget]:
    """The one in the row with its label; or else, as a list, any with its place and labels."""
    if label := old.row_label(then):
        return next(
            (pixel_target for pixel_target in new.marks if new.row_label(pixel_target) == label), []
        )
    here = [pixel_target for pixel_target in new.marks if same_place(pixel_target, then, size)]
    return here if len(here) == 1 and old.labels(then) == new.labels(here[0]) else []
