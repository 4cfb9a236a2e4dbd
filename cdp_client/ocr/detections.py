"""What was seen in pixels, and which of it answers to a text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal

from cdp_client.util.geometry import Box, Point, bounds

DetectionKind = Literal["text", "button", "shape"]

_LEAST_LIKENESS = 0.75
# In CSS pixels, sideways and up and down.
_REACH = (160, 100)


@dataclass(frozen=True, slots=True)
class Detection:
    """A line of text, a drawn button with its label, or a shape. Unread text is empty."""

    text: str
    box: Box
    confidence: float
    kind: DetectionKind = "text"

    def placed(self, origin: Point, scale: float = 1.0) -> Detection:
        """From a picture with `scale` pixels to the CSS pixel, whose corner is at `origin`."""
        x, y, width, height = (value / scale for value in self.box)
        values = (x + origin[0], y + origin[1], width, height)
        return replace(self, box=Box(*(round(value, 1) for value in values)))


def in_reading_order(detections: Sequence[Detection]) -> list[Detection]:
    """Rows from the top, each from the left, though things in a row differ in height."""
    rows: list[list[Detection]] = []
    for one in sorted(detections, key=lambda one: one.box.at(0.5, 0.5)[::-1]):
        first = rows[-1][0].box if rows else None
        if first and one.box.at(0, 0.5)[1] - first.at(0, 0.5)[1] < min(first[3], one.box[3]) / 2:
            rows[-1].append(one)
        else:
            rows.append([one])
    return [one for row in rows for one in sorted(row, key=lambda one: one.box.x)]


def likeness(wanted: str, seen: str) -> float:
    """From 0 to 1. Case and spaces, which OCR gets wrong most, do not count; digits must agree."""
    wanted_words, words = wanted.casefold().split(), seen.casefold().split()
    goal = "".join(wanted_words)
    best = 0.0
    for start in range(len(words)):
        for end in range(start + 1, min(len(words), start + len(wanted_words) + 1) + 1):
            part = "".join(words[start:end])
            if _digits(goal) and _digits(part) != _digits(goal):
                continue
            is_whole = end - start == len(words)
            best = max(best, SequenceMatcher(None, goal, part).ratio() * (1 if is_whole else 0.9))
    return best


def most_like(wanted: str, detections: Sequence[Detection]) -> list[Detection]:
    """The best match and any that tie with it; none if nothing comes close."""
    scored = [(likeness(wanted, one.text), one) for one in detections]
    top = max((score for score, _ in scored), default=0.0)
    return [one for score, one in scored if score >= max(_LEAST_LIKENESS, top - 0.01)]


def surroundings(anchor: Detection, detections: Sequence[Detection]) -> Box:
    """The box around a detection, widened so that it cuts through none of its neighbours."""
    reach = grown(anchor.box, *_REACH)
    boxes = [reach, *(grown(one.box, 4, 4) for one in detections if one.box.intersect(reach))]
    corners = (corner for box in boxes for corner in (box.at(0, 0), box.at(1, 1)))
    return bounds([max(0, round(value)) for corner in corners for value in corner])


def grown(box: Box, across: float, down: float) -> Box:
    return Box(box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down)


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))
