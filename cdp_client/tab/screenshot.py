"""Take a picture of a tab, even of one in the background, without bringing it forward."""

from __future__ import annotations

import base64
import math
import struct
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal

import msgspec

from cdp_client.errors import CdpError, UnsupportedError
from cdp_client.protocol import emulation, page
from cdp_client.tab.foreground import in_front_if_late
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box

Format = Literal["png", "jpeg"]

# In device pixels. A capture larger than the graphics card's textures repeats itself.
_LARGEST_TILE = 8192
_LONGEST_SIDE = 65_000
_MOST_PIXELS = 120_000_000
_SMALLER = "Take the viewport, or a smaller region."


@dataclass(frozen=True)
class Picture:
    """A PNG. Scrollbars may lie beyond its box."""

    data: bytes
    # What it shows, in CSS pixels from the viewport's corner, and its pixels to the CSS pixel.
    box: Box
    scale: float

    @property
    def has_alpha(self) -> bool:
        return self.data[25:26] == b"\x06"  # The header's colour type is RGBA.


class _Viewport(msgspec.Struct, rename="camel"):
    client_width: float
    client_height: float
    offset_x: float = 0
    offset_y: float = 0
    page_x: float = 0
    page_y: float = 0
    scale: float = 1
    zoom: float = 1


class _Size(msgspec.Struct):
    width: float
    height: float


class Layout(msgspec.Struct, rename="camel"):
    css_layout_viewport: _Viewport
    css_visual_viewport: _Viewport
    css_content_size: _Size

    @property
    def screen(self) -> Box:
        """What shows, without scrollbars. It leaves the viewport's corner only if pinched."""
        visual = self.css_visual_viewport
        return Box(visual.offset_x, visual.offset_y, visual.client_width, visual.client_height)

    @property
    def whole(self) -> Box:
        window, size = self.css_layout_viewport, self.css_content_size
        return Box(-window.page_x, -window.page_y, size.width, size.height)


class _Data(msgspec.Struct):
    data: str


async def read_layout(tab: Tab) -> Layout:
    return await tab.session.start_as(page.GetLayoutMetrics(), Layout)


def size_of(png: bytes) -> tuple[int, int]:
    width, height = struct.unpack(">II", png[16:24])
    return width, height


async def capture_viewport(tab: Tab, *, quick: bool = False) -> Picture:
    """Unlike a clip, this does not disturb the view. A `quick` picture is less compressed."""
    async with in_front_if_late(tab):
        # The page is measured while the browser waits for a frame.
        taking = tab.session.start_as(page.CaptureScreenshot(optimize_for_speed=quick), _Data)
        layout = await read_layout(tab)
        outer, _ = await tab.frames.main.document.world.call(tuple[float, float], "viewportSize")
        data = base64.b64decode((await taking).data)
    scrollbar = max(0, outer - layout.css_layout_viewport.client_width)
    width = layout.screen.width + scrollbar / layout.css_visual_viewport.scale
    return Picture(data, layout.screen, size_of(data)[0] / width)


@contextmanager
def without_scrollbars(tab: Tab) -> Iterator[None]:
    """The browser drops them to capture beyond the viewport, which moves what we have measured."""
    hide, show = (emulation.SetScrollbarsHidden(hidden=hidden) for hidden in (True, False))
    world = tab.frames.main.document.world
    try:
        with tab.session.enabled(hide, show):
            world.post("pictureLayOut")
            yield
    finally:
        with suppress(CdpError):
            world.post("pictureLayOut")


async def capture_beyond(tab: Tab, box: Box, scale: float) -> list[Picture]:
    """Tiles that cover a box, which may reach past the viewport. `scale` is the viewport's."""
    width, height = round(box.width * scale), round(box.height * scale)
    if max(width, height) > _LONGEST_SIDE or width * height > _MOST_PIXELS:
        raise UnsupportedError(
            f"A picture of {width} by {height} pixels is more than the browser can make.",
            hint=_SMALLER,
        )
    layout = await read_layout(tab)
    whole, zoom = layout.whole, layout.css_visual_viewport.zoom
    # A clip counts in whole pixels of the document, as large as they are without browser zoom.
    left, top = math.floor((box.x - whole.x) * zoom), math.floor((box.y - whole.y) * zoom)
    right = math.ceil((box.x + box.width - whole.x) * zoom)
    bottom = math.ceil((box.y + box.height - whole.y) * zoom)
    step = int(_LARGEST_TILE * zoom / max(scale, 1)) // 8 * 8
    tiles = []
    for y in range(top, bottom, step):
        for x in range(left, right, step):
            across, down = min(step, right - x), min(step, bottom - y)
            clip = page.Viewport(x=x, y=y, width=across, height=down, scale=1)
            command = page.CaptureScreenshot(clip=clip, capture_beyond_viewport=True)
            data = await _capture(tab, command)
            shown = Box(x / zoom + whole.x, y / zoom + whole.y, across / zoom, down / zoom)
            tiles.append(Picture(data, shown, size_of(data)[0] / shown.width))
    return tiles


async def compose(
    tab: Tab,
    tiles: Sequence[Picture],
    box: Box,
    marks: Mapping[str, Box],
    format: Format,
    covers: Sequence[Box] = (),
) -> bytes:
    """Cut a box out of the tiles with the browser's codecs, paint `covers` and draw marks."""
    first = tiles[0]
    is_as_taken = size_of(first.data) == tuple(round(side * first.scale) for side in box[2:])
    if (
        len(tiles) == 1
        and is_as_taken
        and not first.has_alpha
        and box[:2] == first.box[:2]
        and (format, marks) == ("png", {})
        and not covers
    ):
        return first.data
    laid = [(base64.b64encode(tile.data).decode(), *tile.box[:2]) for tile in tiles]
    labelled = [(ref, list(where)) for ref, where in marks.items()]
    world = tab.frames.main.document.world
    drawing = labelled, [list(cover) for cover in covers]
    data = await world.call(str, "pictureCompose", laid, list(box), first.scale, *drawing, format)
    if not data:
        raise UnsupportedError("The picture is larger than the browser can draw.", hint=_SMALLER)
    return base64.b64decode(data)


async def _capture(tab: Tab, command: page.CaptureScreenshot) -> bytes:
    return base64.b64decode((await tab.session.start_as(command, _Data)).data)
