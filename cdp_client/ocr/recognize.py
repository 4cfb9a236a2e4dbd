"""From a picture to the texts, buttons and shapes in it. Needs the visual extra."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from cdp_client.errors import UnsupportedError
from cdp_client.ocr.detections import Detection, in_reading_order
from cdp_client.ocr.shapes import Pixels, Rect, Shape, find_shapes
from cdp_client.ocr.text import digest, find_lines, read_line
from cdp_client.tab.screenshot import Picture
from cdp_client.util.geometry import Box

_LEAST_CONFIDENCE = 0.6
# The built-in model is surer than the first of its own letters, and mostly under the second of
# letters that it lacks.
_SURE, _DOUBTFUL = 0.94, 0.8
_MOST_REMEMBERED = 64
# In CSS pixels.
_SMALLEST_BUTTON = 14
_SMALLEST_SHAPE = 9
# What OCR makes of a plain disc or square.
_BLOBS = frozenset("oO0·•●○■□口。.-_—")
# Alone on a button, these are signs that OCR cannot tell from characters of other scripts.
_SIGNS = {"十": "+", "+": "+", "一": "-", "—": "-", "–": "-", "−": "-", "-": "-"}  # noqa: RUF001
_OTHER_NUMERALS = frozenset("二三四五六七八九")

_busy = threading.Lock()
_pictures: dict[tuple[bytes, float, str], list[Detection]] = {}


def read_picture(
    picture: Picture, box: Box, check_cancelled: Callable[[], None], tesseract: str = ""
) -> list[Detection]:
    """What shows in a box of the picture. The same pixels are read once, wherever they are."""
    whole = _decode(picture)
    scale, (x, y, _, _) = picture.scale, picture.box
    left, top = round((box.x - x) * scale), round((box.y - y) * scale)
    pixels = Rect(left, top, math.ceil(box.width * scale), math.ceil(box.height * scale)).of(whole)
    if min(pixels.shape[:2]) < 4:
        return []
    key = (digest(pixels), round(scale, 2), tesseract)
    found = _pictures.get(key)
    if found is None:
        with _busy:
            check_cancelled()
            found = _pictures[key] = recognise(pixels, scale, check_cancelled, tesseract)
            if len(_pictures) > _MOST_REMEMBERED:
                del _pictures[next(iter(_pictures))]
    return [one.placed((x + left / scale, y + top / scale), scale) for one in found]


def _decode(picture: Picture) -> Pixels:
    """On white, where the host leaves a page without a background transparent, as CEF does."""
    mode = cv2.IMREAD_UNCHANGED if picture.has_alpha else cv2.IMREAD_COLOR
    pixels = cv2.imdecode(np.frombuffer(picture.data, np.uint8), mode)
    if pixels is None:
        raise UnsupportedError("The browser sent a screenshot that cannot be decoded.")
    if not picture.has_alpha:
        return pixels
    alpha = cv2.cvtColor(pixels[..., 3], cv2.COLOR_GRAY2BGR)
    return ~cv2.multiply(~cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), alpha, scale=1 / 255)


def recognise(
    pixels: Pixels, scale: float, check_cancelled: Callable[[], None], tesseract: str = ""
) -> list[Detection]:
    """With boxes in the picture's own pixels."""
    if (pixels == pixels[0, 0]).all():
        return []
    outlines = find_shapes(pixels, scale)
    found: list[Detection] = []
    buttons: list[Rect] = []
    for outline in outlines:
        check_cancelled()
        if not _could_be_button(outline, outlines, scale) or _is_letter(pixels, outline):
            continue
        if button := _read_button(pixels, outline, tesseract):
            found.append(button)
            buttons.append(outline.rect)
    found = with_signs(found)
    texts: list[Rect] = []
    unread: list[Rect] = []
    for line in find_lines(pixels, scale):
        for part in _outside(line, buttons):
            check_cancelled()
            text, confidence = read_line(part.of(pixels), tesseract)
            is_blob = set(text) <= _BLOBS and any(
                _is_plain_blob(outline, part) for outline in outlines
            )
            if text and confidence >= _LEAST_CONFIDENCE and not is_blob:
                found.append(Detection(text, Box(*part), round(confidence, 3)))
                texts.append(part)
            elif part.width > 2 * part.height and not (text and is_blob):
                unread.append(part)
    if not tesseract and _is_other_script(found, unread):
        found = [_without_guess(one) for one in found]
        found += [Detection("", Box(*line), _LEAST_CONFIDENCE) for line in unread]
        texts += unread
    return in_reading_order(found + _shapes(outlines, buttons, texts, scale))


def _is_other_script(found: list[Detection], unread: list[Rect]) -> bool:
    """Whether a third of the lines read badly. Then the rest may be lookalikes, as 3 for a Ze."""
    worded = [one for one in found if any(map(str.isalpha, one.text))]
    bad = len(unread) + sum(len(one.text) > 2 and one.confidence < _DOUBTFUL for one in worded)
    return bad > 0 and 3 * bad >= len(worded) + len(unread)


def _without_guess(one: Detection) -> Detection:
    is_guess = one.confidence < _SURE and any(map(str.isalpha, one.text))
    return replace(one, text="", kind="text") if is_guess else one


def _could_be_button(outline: Shape, outlines: list[Shape], scale: float) -> bool:
    """It has a label of a row or two near its middle, and holds no other such thing."""
    rect, ink = outline.rect, outline.ink
    if not 1 <= len(ink) <= 2 or min(rect.width, rect.height) < _SMALLEST_BUTTON * scale:
        return False
    left, right = min(row.x for row in ink), max(row.right for row in ink)
    top, bottom = ink[0].y, ink[-1].bottom
    off_across = abs((left - rect.x) - (rect.right - right)) / rect.width
    off_down = abs((top - rect.y) - (rect.bottom - bottom)) / rect.height
    if off_across > 0.35 or off_down > 0.35 or rect.height > 2 * rect.width:
        return False
    return not any(
        other.rect != rect
        and other.rect.share_in(rect) > 0.95
        and other.ink
        and other.rect.height >= max(_SMALLEST_BUTTON * scale, 0.9 * (bottom - top))
        for other in outlines
    )


def _is_letter(pixels: Pixels, outline: Shape) -> bool:
    """A large O or B is a face too, but what is on it is a solid hole, and fills most of it."""
    rect, first, last = outline.rect, outline.ink[0], outline.ink[-1]
    if rect.width > 1.3 * rect.height or last.bottom - first.y < 0.5 * rect.height:
        return False
    grey = cv2.cvtColor(first.of(pixels), cv2.COLOR_BGR2GRAY)
    outside = cv2.cvtColor(rect.grown(1).of(pixels), cv2.COLOR_BGR2GRAY)
    corners = outside[[0, 0, -1, -1], [0, -1, 0, -1]]
    holes = np.abs(grey - np.median(corners)) < 40
    # An 8 or a B has a waist, which no button has.
    return outline.solidity < 0.95 or bool(holes.mean() > 0.55)


def _read_button(pixels: Pixels, outline: Shape, tesseract: str) -> Detection | None:
    rows = [read_line(_label(pixels, outline, row), tesseract) for row in outline.ink]
    text = " ".join(text for text, _ in rows).strip()
    confidence = min(confidence for _, confidence in rows)
    if text in _SIGNS:
        # Its confidence was shared among the lookalikes.
        confidence = max(confidence, min(0.9, 2 * confidence))
    if not text or confidence < _LEAST_CONFIDENCE:
        return None
    return Detection(text, Box(*outline.rect), round(confidence * outline.solidity, 3), "button")


def with_signs(buttons: list[Detection]) -> list[Detection]:
    """Lookalikes of plus and minus become those, unless they stand among Chinese numerals."""
    kept = "十一" if any(one.text in _OTHER_NUMERALS for one in buttons) else ""
    return [
        one if one.text in kept else replace(one, text=_SIGNS.get(one.text, one.text))
        for one in buttons
    ]


def _label(pixels: Pixels, outline: Shape, row: Rect) -> Pixels:
    """The row with a margin of the face's colour, since a border would be read as a letter."""
    ink = row.grown(1).of(pixels)
    colour = np.median(outline.rect.grown(-1).of(pixels), axis=(0, 1)).tolist()
    # A minus sign is a row too, and needs the room that a letter would have.
    height = max(round(row.height * 1.4), min(round(row.width * 1.4), outline.rect.height // 2))
    margin = max(2, (height - ink.shape[0]) // 2)
    return cv2.copyMakeBorder(ink, *[margin] * 4, cv2.BORDER_CONSTANT, value=colour)


def _outside(line: Rect, buttons: list[Rect]) -> list[Rect]:
    """The parts of a line that are no button's label: a row of buttons may pass for one line."""
    middle = line.y + line.height / 2
    crossed = sorted(b for b in buttons if b.y <= middle <= b.bottom and line.share_in(b))
    if not crossed:
        return [line]
    starts = [line.x, *(button.right for button in crossed)]
    ends = [*(button.x for button in crossed), line.right]
    spans = zip(starts, ends, strict=True)
    return [Rect(a, line.y, b - a, line.height) for a, b in spans if b - a > line.height * 0.8]


def _is_plain_blob(outline: Shape, line: Rect) -> bool:
    is_square = 0.85 < outline.rect.width / outline.rect.height < 1.18
    return is_square and outline.rect.share_in(line) > 0.6 and outline.rect.height > line.height / 2


def _shapes(
    outlines: list[Shape], buttons: list[Rect], texts: list[Rect], scale: float
) -> list[Detection]:
    """Faces without words. The inside of a letter is none."""
    shapes = []
    for outline in outlines:
        rect = outline.rect
        if (
            min(rect.width, rect.height) >= _SMALLEST_SHAPE * scale
            and not any(rect.share_in(other) > 0.6 for other in buttons + texts)
            and not any(other.share_in(rect) > 0.5 for other in buttons + texts)
        ):
            # The longer it is, the likelier a track, a rule or a gap between other things.
            squareness = min(rect.width, rect.height) / max(rect.width, rect.height)
            confidence = outline.solidity * (0.5 + 0.4 * squareness)
            shapes.append(Detection("", Box(*rect), round(confidence, 3), "shape"))
    return shapes
