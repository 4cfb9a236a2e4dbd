"""What a ref to pixels stands for, as plain data."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from cdp_client.util.geometry import Box, Point
from cdp_client.util.text import mention, quote, shorten

Colour = tuple[int, int, int]


@dataclass(frozen=True)
class PixelTarget:
    """Something drawn. Its box is in shares of its element's, so that scrolling leaves it true."""

    kind: str
    text: str
    box: Box
    # For what has no words to be known by.
    colour: Colour | None = None


@dataclass(frozen=True)
class LocatedPixels:
    """The part of an element that a visual ref means, as it was just seen."""

    ref: str
    pixel_target: PixelTarget
    # The element's width and height.
    size: Point
    # Why it could not be seen just now, if so. Then it takes no input.
    obstacle: str = ""

    def __str__(self) -> str:
        return mention(self.pixel_target.kind, self.pixel_target.text, self.ref)


@dataclass(slots=True)
class VisualEntry:
    ref: str
    # The element that it is drawn on.
    node: int
    pixel_target: PixelTarget
    # All that was seen on that element at the time, itself included, and the part looked at.
    detected: Sequence[PixelTarget]
    looked_at: Box
    seen_at: float
    # Where it was last seen, and a digest of its element's pixels then.
    latest: PixelTarget
    digest: bytes
    # The ref of that element, unless it is a picture: it may be reused for another record.
    anchor: str | None = None
    promoted_to: str | None = None
    # Of a canvas's own pixels when it was last seen, if they are known to be what was seen.
    canvas_digest: str = ""

    def __str__(self) -> str:
        return f"{self.ref} ({mention(self.pixel_target.kind, self.pixel_target.text)})"


class PromotionEvidence(msgspec.Struct, frozen=True):
    """Why some pixels, or a point, were taken to be an element.

    Attributes:
        source: The kind of call that made the link.
        point: Where in the viewport the element was found.
        text: What was read there, or the pointer's intent.
        similarity: How like the element's words that text is; None if either has no words.
        confidence: How sure the link is, from 0 to 1.
    """

    source: Literal["scan", "pointer", "promote"]
    point: Point
    text: str
    similarity: float | None
    confidence: float

    def __str__(self) -> str:
        words = "" if self.similarity is None else f", {self.similarity:.2f} like "
        return (
            f"hit at {self.point[0]:.0f},{self.point[1]:.0f}"
            f"{words}{words and quote(shorten(self.text, 60))}, confidence {self.confidence:.2f}"
        )
