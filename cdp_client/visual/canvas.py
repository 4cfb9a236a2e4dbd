"""Know that a canvas is unchanged from its own pixels, sooner than a screenshot would say."""

from __future__ import annotations

from contextlib import suppress

import anyio.to_thread
import msgspec

from cdp_client.errors import PageChangedError
from cdp_client.ocr.compare import DecodedImage
from cdp_client.tab.foreground import in_front_if_late
from cdp_client.tab.frames import Handle
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box, Point


class _Copy(msgspec.Struct):
    png: bytes
    box: Box
    digest: str


async def canvas_digest(surface: Handle, view: DecodedImage) -> str:
    """Empty unless it is a canvas whose own pixels are just what the screenshot shows there.

    That rules out layers, WebGL that keeps no buffer, and a redraw since the screenshot.
    """
    # A frame learns late of what covers it.
    if surface.document.frame.parent is None:
        with suppress(PageChangedError):
            copy = await surface.world.call(_Copy | None, "canvasCopy", surface.arg)
            if copy is None:
                return ""
            if await anyio.to_thread.run_sync(view.shows_only, copy.png, copy.box):
                return copy.digest
    return ""


async def canvas_shows(tab: Tab, canvas: Handle, digest: str, share: Point) -> bool:
    """Whether it still has that digest, is uncovered, and is in view at this share of its box."""
    with suppress(PageChangedError):
        async with in_front_if_late(tab):
            return await canvas.world.call(bool, "canvasShows", canvas.arg, digest, share)
    return False
