"""Read the texts, buttons and shapes that show in a part of the viewport."""

from __future__ import annotations

from cdp_client.ocr import extra
from cdp_client.ocr.detections import Detection, grown, likeness
from cdp_client.ocr.languages import choose_language
from cdp_client.tab.deadline import Deadline
from cdp_client.tab.screenshot import capture_viewport
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box


async def read_pixels(tab: Tab, box: Box | None, deadline: Deadline) -> list[Detection]:
    """In reading order. Boxes are in the viewport's CSS pixels; what is off screen is not seen."""
    extra.require()
    language = await choose_language(tab)
    picture = await capture_viewport(tab, quick=True)
    shown = picture.box.intersect(box or picture.box)
    if shown is None:
        return []
    stage = deadline.stage
    deadline.stage = "its pixels were still being read; name a smaller region, or allow more time"
    detections = await extra.read(picture, shown, language.tesseract)
    deadline.stage = stage
    return detections


async def still_shows(tab: Tab, detection: Detection, deadline: Deadline) -> bool:
    """Whether its text is where it was. Only that box is read."""
    now = await read_pixels(tab, grown(detection.box, 8, 8), deadline)
    return any(likeness(detection.text, one.text) == 1 for one in now)
