"""Find drawn faces, such as buttons and thumbs, with OpenCV. Needs the visual extra."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

# Rows of BGR pixels, or a mask.
Pixels: TypeAlias = NDArray[Any]

# A step in any channel that counts as an edge. Gradients and soft shadows stay under it.
_EDGE = 10
_INK = 48
# In CSS pixels.
_SMALLEST = 6
_TALLEST = 140
_WIDEST = 1400
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


class Rect(NamedTuple):
    """In the picture's own pixels."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def of(self, pixels: Pixels) -> Pixels:
        return pixels[max(0, self.y) : self.bottom, max(0, self.x) : self.right]

    def grown(self, by: int) -> Rect:
        return Rect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def moved(self, right: int, down: int) -> Rect:
        return Rect(self.x + right, self.y + down, self.width, self.height)

    def share_in(self, other: Rect) -> float:
        """How much of this lies in the other, from 0 to 1."""
        across = min(self.right, other.right) - max(self.x, other.x)
        down = min(self.bottom, other.bottom) - max(self.y, other.y)
        return max(0, across) * max(0, down) / max(1, self.width * self.height)


class Shape(NamedTuple):
    """A convex patch of one colour or gradient, which an edge goes round."""

    rect: Rect
    solidity: float
    # What is drawn on it, if anything: a rectangle for each row.
    ink: list[Rect]


def find_shapes(pixels: Pixels, scale: float) -> list[Shape]:
    """Filled and outlined things look alike from inside: both are flat up to an edge."""
    blue, green, red = cv2.split(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, _CROSS))
    flat = (np.maximum(np.maximum(blue, green), red) < _EDGE).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(flat, connectivity=4)
    widths, heights = stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT]
    shorter = np.minimum(widths, heights)
    fits = (shorter >= _SMALLEST * scale) & (shorter <= _TALLEST * scale)
    fits &= np.maximum(widths, heights) <= _WIDEST * scale
    shapes = []
    for label in np.flatnonzero(fits[1:]) + 1:
        rect = Rect(*map(int, stats[label, :4]))
        if shape := _shape(pixels, rect, (rect.of(labels) == label).astype(np.uint8), scale):
            shapes.append(shape)
    return shapes


def find_writing(pixels: Pixels, scale: float) -> list[Rect]:
    """Rows of close, sharp marks, which may be words."""
    edges = cv2.morphologyEx(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), cv2.MORPH_GRADIENT, _CROSS)
    across = np.ones((1, round(12 * scale) | 1), np.uint8)
    rows = cv2.morphologyEx((edges > _INK).astype(np.uint8), cv2.MORPH_CLOSE, across)
    return [
        Rect(x, y, width, height)
        for x, y, width, height, area in cv2.connectedComponentsWithStats(rows)[2][1:].tolist()
        if 8 * scale <= height <= 60 * scale and width > 1.5 * height and area > width * height / 2
    ]


def _shape(pixels: Pixels, rect: Rect, patch: Pixels, scale: float) -> Shape | None:
    outline = max(_contours(patch), key=cv2.contourArea)
    filled = cv2.drawContours(np.zeros_like(patch), [outline], -1, (1,), cv2.FILLED)
    hull = cv2.fillConvexPoly(np.zeros_like(patch), cv2.convexHull(outline), (1,))
    solidity = float(filled.sum() / hull.sum())
    height, width = pixels.shape[:2]
    sides_cut = [rect.x == 0, rect.y == 0, rect.right == width, rect.bottom == height]
    if sum(sides_cut) > 1:
        return None
    if solidity < 0.85:
        return _bulge(rect, filled, scale)
    # A ring, such as a thick border or the margin around one button, is not a face.
    if patch.sum() < 0.3 * filled.sum():
        return None
    ink = _ink(rect.of(pixels), patch, cv2.erode(hull, _CROSS, borderValue=(0,)), scale)
    return Shape(rect.grown(1), solidity, [row.moved(rect.x, rect.y) for row in ink])


def _bulge(rect: Rect, filled: Pixels, scale: float) -> Shape | None:
    """A thumb that has the colour of its track: the one place where a thin bar is thick."""
    is_upright = rect.height > rect.width
    thickness = filled.sum(axis=1 if is_upright else 0)
    thickest, thinnest = int(thickness.max()), float(np.percentile(thickness, 20))
    thick = np.flatnonzero(thickness > thinnest + 1)
    if not thick.size or thickest < max(8 * scale, 1.6 * thinnest):
        return None
    start, length = int(thick[0]), int(thick[-1] - thick[0]) + 1
    if not 0.3 * thickest <= length <= 2 * thickest or thick.size < length:
        return None
    if is_upright:
        return Shape(Rect(rect.x, rect.y + start, rect.width, length).grown(1), 0.8, [])
    return Shape(Rect(rect.x + start, rect.y, length, rect.height).grown(1), 0.8, [])


def _ink(pixels: Pixels, patch: Pixels, inside: Pixels, scale: float) -> list[Rect]:
    background = np.median(pixels[patch > 0], axis=0)
    stands_out = np.abs(pixels - background).max(axis=2) > _INK
    marks = (stands_out & (inside > 0) & (patch == 0)).astype(np.uint8)
    rows = np.flatnonzero(marks.any(axis=1))
    if not rows.size:
        return []
    bands = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    spans = [[int(band[0]), int(band[-1]) + 1] for band in bands]
    tallest = max(6 * scale, *(bottom - top for top, bottom in spans))
    joined = spans[:1]
    for top, bottom in spans[1:]:
        # Dots and accents belong to the row beside them.
        if min(bottom - top, joined[-1][1] - joined[-1][0]) < tallest / 2:
            joined[-1][1] = bottom
        else:
            joined.append([top, bottom])
    return [Rect(*cv2.boundingRect(marks[top:bottom])).moved(0, top) for top, bottom in joined]


def _contours(mask: Pixels) -> list[Pixels]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
