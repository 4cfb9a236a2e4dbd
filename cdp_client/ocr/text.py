"""Find and read lines of text in a picture. Needs the visual extra; one thread at a time."""

from __future__ import annotations

import hashlib
import os
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime
import rapidocr

from cdp_client.errors import UnsupportedError
from cdp_client.ocr import tesseract as program
from cdp_client.ocr.shapes import Pixels, Rect, find_writing

_MOST_THREADS = 4
_MOST_REMEMBERED = 2048
_MOST_REREADS = 16
# In CSS pixels. Wide enough to keep columns apart.
_WIDEST_GAP = 64
# A step of colour that belongs to a gradient, not to a letter.
_FAINT = 4
# In pixels. Tesseract misreads lines as small as those on a screen.
_TESSERACT_HEIGHT = 64
_lines: dict[tuple[bytes, str], tuple[str, float]] = {}


def digest(pixels: Pixels) -> bytes:
    return hashlib.sha256(repr(pixels.shape).encode() + pixels.tobytes()).digest()


def _threads() -> int:
    """Half the cores, so that the browser keeps the rest."""
    usable = getattr(os, "sched_getaffinity", None)
    cores = len(usable(0)) if usable else os.cpu_count() or 1
    return max(1, min(_MOST_THREADS, cores // 2))


def _model(kind: str) -> str:
    """RapidOCR downloads any model that it is not given a path to, so it gets the wheel's own."""
    found = sorted(Path(rapidocr.__file__).with_name("models").glob(f"PP-OCR*_{kind}_small.onnx"))
    if not found:
        raise UnsupportedError(
            "The installed rapidocr lacks the OCR models that its wheel comes with.",
            hint='Run: pip install --force-reinstall "rapidocr>=3.10,<4"',
        )
    return str(found[-1])


@cache
def _engine() -> Any:
    onnxruntime.disable_telemetry_events()
    return rapidocr.RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "EngineConfig.onnxruntime.intra_op_num_threads": _threads(),
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
            "Det.model_path": _model("det"),
            # The default enlarges every small picture to 736 pixels a side.
            "Det.limit_side_len": 32,
            "Rec.model_path": _model("rec"),
            # The default pads every short label to 320 pixels.
            "Rec.rec_img_shape": [3, 48, 96],
        }
    )


def _without_gaps(pixels: Pixels) -> Pixels:
    """The numbers of the rows that are left when each long run of like rows loses its middle."""
    steps = cv2.absdiff(pixels[1:], pixels[:-1]).max(axis=(1, 2)) if len(pixels) > 1 else []
    runs = np.split(np.arange(len(pixels)), np.flatnonzero(np.greater(steps, _FAINT)) + 1)
    half = _WIDEST_GAP // 2
    return np.concatenate([np.delete(run, slice(half, -half)) for run in runs])


def find_lines(pixels: Pixels, scale: float) -> list[Rect]:
    """What looks like writing, but was passed over, gets a second look from close by."""
    lines = _detect(pixels, scale)
    missed = [
        mark
        for mark in find_writing(pixels, scale)
        if not any(mark.share_in(line) for line in lines)
    ]
    for mark in missed[:_MOST_REREADS]:
        around = mark.grown(mark.height)
        for line in _detect(around.of(pixels), scale):
            line = line.moved(max(0, around.x), max(0, around.y))
            if mark.share_in(line) > 0.5 and all(line.share_in(one) < 0.3 for one in lines):
                lines.append(line)
    return lines


def _detect(pixels: Pixels, scale: float) -> list[Rect]:
    """Finding needs no more than a pixel to the CSS pixel, and its cost grows with the area."""
    height, width = pixels.shape[:2]
    shrink = max(scale, 1.0, max(height, width) / 2000)
    size = (max(1, round(width / shrink)), max(1, round(height / shrink)))
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    # The network loses words in a picture that is mostly empty.
    rows, columns = _without_gaps(small), _without_gaps(small.swapaxes(0, 1))
    small = small[rows][:, columns]
    # It takes multiples of 32, and misses text that touches the edge.
    margin = 8
    below, right = (margin + -(side + 2 * margin) % 32 for side in small.shape[:2])
    padded = cv2.copyMakeBorder(small, margin, below, margin, right, cv2.BORDER_REPLICATE)
    quads = _engine()(padded, use_det=True, use_rec=False).boxes
    lines = []
    for quad in () if quads is None else quads:
        xs, ys = (quad - margin).T
        xs = np.interp(xs, range(len(columns) + 1), [*columns, size[0]])
        ys = np.interp(ys, range(len(rows) + 1), [*rows, size[1]])
        corners = np.clip(np.stack([xs, ys], axis=1) * shrink, 0, (width, height)).round()
        (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
        if right > left and bottom > top:
            lines.append(Rect(int(left), int(top), int(right - left), int(bottom - top)))
    return lines


def read_line(pixels: Pixels, tesseract: str = "") -> tuple[str, float]:
    """The text and the confidence. A line that has only moved is not read again."""
    key = digest(pixels), tesseract
    if key not in _lines:
        line = _by_tesseract(pixels, tesseract) if tesseract else _by_rapidocr(pixels)
        if len(_lines) >= _MOST_REMEMBERED:
            del _lines[next(iter(_lines))]
        _lines[key] = line
    return _lines[key]


def _by_rapidocr(pixels: Pixels) -> tuple[str, float]:
    result = _engine()(np.ascontiguousarray(pixels), use_det=False, use_rec=True)
    texts = result.txts
    return (" ".join(texts[0].split()), float(result.scores[0])) if texts else ("", 0.0)


def _by_tesseract(pixels: Pixels, languages: str) -> tuple[str, float]:
    """It wants large dark letters on white, with a margin."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    paper = np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]))
    ink = cv2.absdiff(grey, np.full_like(grey, paper))
    by = _TESSERACT_HEIGHT / len(ink)
    ink = cv2.resize(ink, None, fx=by, fy=by, interpolation=cv2.INTER_CUBIC)
    ink = cv2.normalize(ink, ink, 0, 255, cv2.NORM_MINMAX)
    image = cv2.imencode(".png", 255 - np.pad(ink, _TESSERACT_HEIGHT // 4))[1]
    return program.read_line(image.tobytes(), languages)
