"""Compare parts of pictures without reading them. Needs the visual extra."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from typing import Any

import anyio.to_thread

from cdp_client.errors import UnsupportedError
from cdp_client.model.pixel_targets import Colour
from cdp_client.ocr import extra
from cdp_client.ocr.detections import Detection
from cdp_client.ocr.extra import INSTALL_HINT
from cdp_client.ocr.languages import MissingLanguageError, choose_language
from cdp_client.tab.screenshot import Picture, capture_viewport
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box


@dataclass(frozen=True)
class DecodedImage:
    """A decoded picture of the viewport."""

    picture: Picture
    pixels: Any
    tab: Tab

    async def read(self, box: Box) -> list[Detection]:
        """If the page's language is not installed, things are found but get no words."""
        try:
            language = await choose_language(self.tab)
        except MissingLanguageError:
            found = await extra.read(self.picture, box)
            return [replace(one, text="", kind="shape") for one in found]
        return await extra.read(self.picture, box, language.tesseract)

    def _patch(self, box: Box) -> Any:
        screen, scale = self.picture.box, self.picture.scale
        x, y, width, height = screen.intersect(box) or Box(screen.x, screen.y, 0, 0)
        left, top = round((x - screen.x) * scale), round((y - screen.y) * scale)
        return self.pixels[top : top + round(height * scale), left : left + round(width * scale)]

    def digest(self, box: Box) -> bytes:
        patch = self._patch(box)
        return hashlib.sha256(repr(patch.shape).encode() + patch.tobytes()).digest()

    def colour(self, box: Box) -> Colour | None:
        patch = self._patch(Box(*box.at(0.25, 0.25), box.width / 2, box.height / 2))
        if not patch.size:
            return None
        blue, green, red = map(int, patch.mean(axis=(0, 1)))
        return red, green, blue


class _Latest:
    """A tab's last picture. One with the same bytes need not be decoded."""

    def __init__(self, tab: Tab) -> None:
        self.image: DecodedImage | None = None


async def decoded(tab: Tab) -> DecodedImage:
    extra.require()
    picture = await capture_viewport(tab, quick=True)
    latest = tab.part(_Latest)
    if latest.image is not None and latest.image.picture.data == picture.data:
        pixels = latest.image.pixels
    else:
        pixels = await anyio.to_thread.run_sync(_decode, picture.data, abandon_on_cancel=True)
    latest.image = DecodedImage(picture, pixels, tab)
    return latest.image


def _decode(png: bytes) -> Any:
    try:
        import cv2
        import numpy as np
    except (ImportError, OSError) as error:
        raise UnsupportedError(
            f"The visual extra does not load: {error}",
            hint=INSTALL_HINT,
        ) from error
    pixels = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)
    if pixels is None:
        raise UnsupportedError("The browser sent a screenshot that cannot be decoded.")
    return pixels
