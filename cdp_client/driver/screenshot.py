"""Take a picture of a tab, even of one in the background, without bringing it forward."""

from __future__ import annotations

import base64
import struct
from dataclasses import dataclass

import msgspec

from cdp_client.driver.foreground import as_if_in_front
from cdp_client.driver.tab import Tab
from cdp_client.model.geometry import Box
from cdp_client.protocol import page


@dataclass(frozen=True)
class Picture:
    data: bytes
    # What it shows, in CSS pixels from the viewport's corner, and its pixels to the CSS pixel.
    box: Box
    scale: float


class _Viewport(msgspec.Struct, rename="camel"):
    client_width: float
    client_height: float
    page_x: float = 0
    page_y: float = 0
    scale: float = 1
    zoom: float = 1


class _Metrics(msgspec.Struct, rename="camel"):
    css_layout_viewport: _Viewport
    css_visual_viewport: _Viewport


class _Data(msgspec.Struct):
    data: str


async def capture_viewport(tab: Tab) -> Picture:
    """A PNG of what shows. Unlike a clip, it does not disturb the view."""
    with as_if_in_front(tab):
        metrics = await tab.session.start_as(page.GetLayoutMetrics(), _Metrics)
        outer, _ = await tab.frames.main.document.world.call(tuple[float, float], "viewportSize")
        command = page.CaptureScreenshot(format="png", optimize_for_speed=True)
        data = base64.b64decode((await tab.session.start_as(command, _Data)).data)
    visual = metrics.css_visual_viewport
    scrollbar = max(0, outer - metrics.css_layout_viewport.client_width) / visual.scale
    width, _ = struct.unpack(">II", data[16:24])
    scale = width / (visual.client_width + scrollbar)
    return Picture(data, Box(0, 0, visual.client_width, visual.client_height), scale)
