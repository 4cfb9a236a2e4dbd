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

# For each channel: enough for two ways of scaling, and too little for anything that could be read.
_SAME_SHADE = 20
_MOST_COMPARED = 9_000_000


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

    def shows_only(self, png: bytes, box: Box) -> bool:
        """Whether the box holds this image, stretched to fit, over one colour and under nothing."""
        import cv2
        import numpy as np

        screen, scale = self.picture.box, self.picture.scale
        shown = screen.intersect(box)
        image = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED)
        if shown is None or image is None or box.width * box.height * scale**2 > _MOST_COMPARED:
            return False

        def edges(one: Box) -> list[int]:
            x, y = one.x - screen.x, one.y - screen.y
            return [int((end * scale + 0.5) // 1) for end in (x, y, x + one.width, y + one.height)]

        (x, y, far_x, far_y), (left, top, right, bottom) = edges(box), edges(shown)
        seen = self.pixels[top:bottom, left:right]
        if not seen.size:
            return False
        image = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2RGBA), cv2.COLOR_RGBA2mRGBA)
        image = cv2.resize(image, (far_x - x, far_y - y))
        image = image[top - y :, left - x :][: seen.shape[0], : seen.shape[1]]
        clearness = (255 - image[..., 3:]) / np.float32(255)
        clearest = np.unravel_index(clearness.argmax(), seen.shape[:2])
        behind = seen[clearest] - image[clearest][:3].astype(np.float32)
        behind /= max(clearness.max(), 1 / 255)
        expected = image[..., :3] + clearness * behind
        return bool(np.abs(expected - seen).max() <= _SAME_SHADE)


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
