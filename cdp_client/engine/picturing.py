"""Screenshots of the viewport, the whole page or a region, with or without refs drawn on them."""

from __future__ import annotations

from dataclasses import dataclass

from cdp_client.driver.foreground import as_if_in_front
from cdp_client.driver.screenshot import (
    Format,
    Picture,
    capture_beyond,
    capture_viewport,
    compose,
    read_layout,
    size_of,
    without_scrollbars,
)
from cdp_client.driver.tab import Tab
from cdp_client.engine.deadline import NotYet, Progress, retry
from cdp_client.engine.placing import boxes_of_refs, reveal, scrolling_back, shown_box
from cdp_client.engine.regions import Area, resolve_region
from cdp_client.engine.views import look, tree_of
from cdp_client.errors import NotActionableError
from cdp_client.model.geometry import Box
from cdp_client.model.node import Node
from cdp_client.model.regions import Region


@dataclass(frozen=True)
class Shot:
    data: bytes
    # The controls whose refs are drawn on it.
    marked: list[Node]


@dataclass(frozen=True)
class _Taken:
    tiles: list[Picture]
    box: Box
    marks: dict[str, Box]


def not_shown(region: Region) -> NotActionableError:
    return NotActionableError(
        f"The region {region} does not show: it is hidden, empty or outside the page.",
        hint="Bring it into view first, or name another region.",
    )


async def take_screenshot(
    tab: Tab,
    progress: Progress,
    region: Region | None,
    *,
    full_page: bool,
    annotate: bool,
    format: Format,
) -> Shot:
    async def attempt() -> Shot:
        main = tab.frames.main.document
        area = await resolve_region(tab, region, progress) if region else Area(main)
        # Another action's aim would be spoiled by our scrolling.
        async with tab.input_lock:
            camera = _Camera(tab, progress, area, annotate, full_page)
            with scrolling_back(tab) as scrolled:
                if area.nodes:
                    await reveal(area, scrolled)
                taken = await camera.take()
        if taken is None:
            assert region is not None
            raise (NotYet(not_shown(region)) if area.nodes else not_shown(region))
        data = await compose(tab, taken.tiles, taken.box, taken.marks, format)
        return Shot(data, [camera.controls[ref] for ref in taken.marks])

    progress.reach("the tab painted no picture; if its window is minimised, restore it")
    with as_if_in_front(tab):
        return await retry(progress, attempt)


class _Camera:
    def __init__(
        self, tab: Tab, progress: Progress, area: Area, annotate: bool, full_page: bool
    ) -> None:
        self._tab, self._progress, self._area = tab, progress, area
        self._annotate, self._full_page = annotate, full_page
        self.controls: dict[str, Node] = {}

    async def take(self) -> _Taken | None:
        """None if the area does not show."""
        tab, area = self._tab, self._area
        layout = await read_layout(tab)
        if self._full_page:
            box: Box | None = layout.whole
        elif area.nodes:
            box = await shown_box(area)
            box = box and box.intersect(layout.whole)
        else:
            box = layout.screen.intersect(area.box or layout.screen)
        if box is None:
            return None
        if not _fits(box, layout.screen):
            return await self._take_beyond()
        marks = await self._marks(box)
        picture = await capture_viewport(tab)
        if not (area.nodes or area.box):
            width, height = size_of(picture.data)
            box = Box(box.x, box.y, width / picture.scale, height / picture.scale)
        return _Taken([picture], box, marks)

    async def _take_beyond(self) -> _Taken | None:
        tab = self._tab
        world = tab.frames.main.document.world
        scale = (await capture_viewport(tab, quick=True)).scale
        with without_scrollbars(tab):
            # Or else what is fixed to the top of the screen would lie across the middle.
            await world.call(None, "pictureFromTop")
            await world.call(None, "picturePainted")
            whole = (await read_layout(tab)).whole
            box = whole if self._full_page else await shown_box(self._area)
            box = box and box.intersect(whole)
            if box is None:
                return None
            marks = await self._marks(box)
            return _Taken(await capture_beyond(tab, box, scale), box, marks)

    async def _marks(self, within: Box) -> dict[str, Box]:
        if not self._annotate:
            return {}
        tab, progress = self._tab, self._progress
        if self._full_page:
            root = (await look(tab, progress)).root
        else:
            root = await tree_of(tab, self._area, progress)
        self.controls = {node.ref: node for node in root.walk() if node.ref and node.is_control}
        boxes = await boxes_of_refs(tab, list(self.controls), progress)
        return {ref: part for ref, box in boxes.items() if (part := box.intersect(within))}


def _fits(box: Box, screen: Box) -> bool:
    part = box.intersect(screen)
    return part is not None and part.width > box.width - 1 and part.height > box.height - 1
