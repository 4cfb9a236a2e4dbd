"""Read the texts, buttons and shapes that show in a part of the viewport."""

from __future__ import annotations

from cdp_client.ocr import extra
from cdp_client.ocr.detections import Sighting, grown, likeness
from cdp_client.tab.deadline import Progress
from cdp_client.tab.screenshot import capture_viewport
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box


async def read_pixels(tab: Tab, box: Box | None, progress: Progress) -> list[Sighting]:
    """In reading order. Boxes are in the viewport's CSS pixels; what is off screen is not seen."""
    extra.require()
    picture = await capture_viewport(tab, quick=True)
    shown = picture.box.intersect(box or picture.box)
    if shown is None:
        return []
    stage = progress.stage
    progress.stage = "its pixels were still being read; name a smaller region, or allow more time"
    sightings = await extra.read(picture, shown)
    progress.stage = stage
    return sightings


async def still_shows(tab: Tab, sighting: Sighting, progress: Progress) -> bool:
    """Whether its text is where it was. Only that spot is read."""
    now = await read_pixels(tab, grown(sighting.box, 8, 8), progress)
    return any(likeness(sighting.text, one.text) == 1 for one in now)
