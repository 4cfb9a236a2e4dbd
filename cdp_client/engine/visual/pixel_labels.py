"""Names for nameless controls, read from what they show."""

from __future__ import annotations

from cdp_client.driver.tab import Tab
from cdp_client.driver.visual import vision
from cdp_client.engine.deadline import Progress
from cdp_client.engine.discovery.controls import obscured
from cdp_client.engine.visual.seeing import read_pixels
from cdp_client.errors import PageChangedError
from cdp_client.model import roles
from cdp_client.model.discovery.candidates import Candidate, count_names
from cdp_client.model.geometry import Box, bounds
from cdp_client.model.visual.sightings import Sighting, grown

# In CSS pixels. Anything taller holds content, not a label.
_TALLEST = 300
_INSIDE = 0.7


async def label_from_pixels(tab: Tab, progress: Progress, candidates: list[Candidate]) -> None:
    """Only controls that are on screen and uncovered are read; nothing is scrolled."""
    vision.require()
    document = tab.frames.main.document
    wanted = [one for one in candidates if _could_show_label(one)]
    covered = await obscured(tab, wanted)
    wanted = [one for one in wanted if one not in covered]
    if not wanted:
        return
    corners = [n for one in wanted for n in (*one.looks.box.at(0, 0), *one.looks.box.at(1, 1))]
    sightings = await read_pixels(tab, grown(bounds(corners), 4, 4), progress)
    for one in wanted:
        box = one.looks.box
        seen = [sighting for sighting in sightings if sighting.text and _share(sighting, box) > 0.1]
        if any(_share(sighting, box) < _INSIDE for sighting in seen):
            # Neighbours were read as one line.
            seen = await read_pixels(tab, box, progress)
        text = " ".join(sighting.text for sighting in seen if sighting.text)
        if any(map(str.isalnum, text)):
            one.name, one.named_by_pixels = text, True
    if not document.is_current:
        raise PageChangedError("The page navigated while its pixels were being read.")
    count_names(candidates)


def _could_show_label(one: Candidate) -> bool:
    node, looks = one.node, one.looks
    # What a field shows is its value, which may be a secret.
    holds_value = node.role in roles.FIELDS or "editable" in node.states
    is_small = looks.shown and looks.on_screen and looks.box.height <= _TALLEST
    return one.is_nameless and is_small and not holds_value and "scrollable" not in node.states


def _share(sighting: Sighting, box: Box) -> float:
    inside = sighting.box.intersect(box)
    return (
        inside.width * inside.height / (sighting.box.width * sighting.box.height) if inside else 0
    )
