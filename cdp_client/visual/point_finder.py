"""A point of the viewport as the target of an action. It needs no picture."""

from __future__ import annotations

from dataclasses import replace

from cdp_client.elements.by_ref import Found
from cdp_client.elements.find import name_element
from cdp_client.elements.pixel_handle import handle_on_pixels
from cdp_client.errors import InvalidInputError
from cdp_client.model.pixel_targets import LocatedPixels, PixelTarget
from cdp_client.snapshots.take import live_frames
from cdp_client.tab.deadline import Deadline
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box, Point
from cdp_client.visual.element_at import underlying
from cdp_client.visual.pixel_refs import share_of


class PointFinder:
    """Finds that very point of the element that is there. A retry keeps to the same element."""

    def __init__(self, tab: Tab, point: Point) -> None:
        self._tab, self._point = tab, point
        self._found: Found | None = None

    async def __call__(self, deadline: Deadline) -> Found:
        self._found = self._found or await self._find(deadline)
        return self._found

    async def _find(self, deadline: Deadline) -> Found:
        tab, (x, y) = self._tab, self._point
        frames = await live_frames(tab, deadline) if len(tab.frames.by_id) > 1 else []
        [under] = await underlying(tab.frames.main.document, [(x, y)], frames)
        if under is None:
            raise await outside_viewport(tab, (x, y))
        found, box = (await name_element(under.element))[0], under.facts.box
        spot = PixelTarget("point", "", share_of(Box(x - 1, y - 1, 2, 2), box))
        pixels = LocatedPixels(found.ref, spot, (box.width, box.height))
        return replace(found, handle=handle_on_pixels(under.element, pixels))


async def outside_viewport(tab: Tab, point: Point) -> InvalidInputError:
    width, height = await tab.frames.main.document.world.call(Point, "viewportSize")
    return InvalidInputError(
        f"{point[0]:g},{point[1]:g} is outside the viewport, which is {width:g} by {height:g}.",
        hint="Give CSS pixels from the viewport's top left corner; scroll to what is beyond.",
    )
