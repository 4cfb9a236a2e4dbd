"""Read the texts, buttons and shapes that show in a part of the viewport."""

from __future__ import annotations

from cdp_client.driver import vision
from cdp_client.driver.screenshot import capture_viewport
from cdp_client.driver.tab import Tab
from cdp_client.engine.deadline import Progress
from cdp_client.model.geometry import Box
from cdp_client.model.sightings import Sighting


async def read_pixels(tab: Tab, box: Box | None, progress: Progress) -> list[Sighting]:
    """In reading order. Boxes are in the viewport's CSS pixels; what is off screen is not seen."""
    vision.require()
    picture = await capture_viewport(tab)
    shown = picture.box.intersect(box or picture.box)
    if shown is None:
        return []
    stage = progress.stage
    progress.stage = "its pixels were still being read; name a smaller region, or allow more time"
    sightings = await vision.read(picture, shown)
    progress.stage = stage
    return sightings
