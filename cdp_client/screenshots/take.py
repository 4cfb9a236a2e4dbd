"""Screenshots of the viewport, the whole page or a region, with or without refs drawn in."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass, replace
from pathlib import Path

import anyio.to_thread

from cdp_client.errors import InvalidInputError, NotActionableError
from cdp_client.model.node import Node
from cdp_client.regions.resolve import Area, resolve_region
from cdp_client.regions.snapshot import read_region, tree_of
from cdp_client.regions.spec import Region
from cdp_client.screenshots.placement import boxes_of_refs, reveal, scrolling_back, shown_box
from cdp_client.snapshots.capture import owner_of
from cdp_client.snapshots.take import live_frames, reading_frame
from cdp_client.tab.deadline import Deadline, Retry, retry, start_deadline
from cdp_client.tab.foreground import as_if_in_front
from cdp_client.tab.frames import Frame
from cdp_client.tab.screenshot import (
    Format,
    Picture,
    capture_beyond,
    capture_viewport,
    compose,
    read_layout,
    size_of,
    without_scrollbars,
)
from cdp_client.tab.tab import Tab
from cdp_client.util.access import limits
from cdp_client.util.files import PICTURE, FilePath, replace_file
from cdp_client.util.geometry import Box
from cdp_client.util.text import printable

_FORMATS: dict[str, Format] = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg"}


def format_of(path: object) -> Format:
    if path is None:
        return "png"
    name = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if isinstance(name, str) and (format := _FORMATS.get(Path(name).suffix.lower())):
        return format
    raise InvalidInputError(
        f"{printable(repr(name or path))} is not the name of a PNG or JPEG file.",
        hint="End the name in .png, .jpg or .jpeg. To picture an element, give it as the region.",
    )


_IMAGE_SECONDS = 3.0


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


async def screenshot(
    tab: Tab,
    path: FilePath | None,
    region: Region | None,
    *,
    full_page: bool = False,
    annotate: bool = False,
    timeout: float | None = None,
) -> Shot:
    """Take a picture, and save it if there is a `path`."""
    format = format_of(path)
    if full_page and region is not None:
        raise InvalidInputError(
            "A screenshot is of the full page or of a region, not both.",
            hint="Leave one out. An element is pictured whole, even if it is taller than the view.",
        )
    with start_deadline("The screenshot", timeout, tab.timeout, span="screenshot") as deadline:
        shot = await take_screenshot(
            tab, deadline, region, full_page=full_page, annotate=annotate, format=format
        )
        if path is None and len(shot.data) > limits().picture_bytes:
            shot = await take_screenshot(
                tab, deadline, region, full_page=full_page, annotate=annotate, format="jpeg"
            )
    if path is not None:
        await anyio.to_thread.run_sync(replace_file, path, shot.data, PICTURE)
    return shot


async def take_screenshot(
    tab: Tab,
    deadline: Deadline,
    region: Region | None,
    *,
    full_page: bool,
    annotate: bool,
    format: Format,
) -> Shot:
    async def attempt() -> Shot:
        main = tab.frames.main.document
        area = await resolve_region(tab, region, deadline) if region else Area(main)
        # Another action's aim would be spoiled by our scrolling.
        async with tab.input_lock:
            screenshotter = _Screenshotter(tab, deadline, area, annotate, full_page)
            with scrolling_back(tab) as scrolled:
                if area.nodes:
                    await reveal(area, scrolled)
                taken = await screenshotter.take()
        if taken is None:
            assert region is not None
            raise (Retry(not_shown(region)) if area.nodes else not_shown(region))
        data = await compose(tab, taken.tiles, taken.box, taken.marks, format)
        return Shot(data, [screenshotter.controls[ref] for ref in taken.marks])

    deadline.reach("the tab painted no picture; if its window is minimised, restore it")
    with as_if_in_front(tab):
        return await retry(deadline, attempt)


class _Screenshotter:
    def __init__(
        self, tab: Tab, deadline: Deadline, area: Area, annotate: bool, full_page: bool
    ) -> None:
        self._tab, self._deadline, self._area = tab, deadline, area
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
            max_wait = min(_IMAGE_SECONDS, self._deadline.remaining / 3) * 1000
            await tab.frames.main.document.world.call(
                None, "pictureLoadImages", list(box), max_wait
            )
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
            tiles = await capture_beyond(tab, box, scale)
            frames = await live_frames(tab, self._deadline)
            for frame in frames:
                if frame.parent is tab.frames.main:
                    with reading_frame(frame):
                        inner = [one for one in frames if frame in one.ancestors()]
                        tiles += await self._take_frame(frame, inner, box, scale)
            return _Taken(tiles, box, marks)

    async def _take_frame(
        self, frame: Frame, inner: list[Frame], within: Box, scale: float
    ) -> list[Picture]:
        """A frame of another origin paints only on screen, so it is scrolled to and taken again."""
        tab = self._tab
        owner = await owner_of(frame)
        world, area = owner.world, Area(owner.document, (owner,))
        if not await world.call(bool, "pictureIsForeign", owner.arg):
            return []
        start, place = await read_layout(tab), await shown_box(area)
        part = place and place.intersect(within)
        if place is None or part is None or _fits(part, start.screen):
            return []
        tiles = []
        try:
            right = down = 0.0
            for band in _bands(part, start.screen):
                await world.call(None, "pictureCentre", list(_moved(band, -right, -down)))
                whole = (await read_layout(tab)).whole
                right, down = start.whole.x - whole.x, start.whole.y - whole.y
                now = await shown_box(area)
                if now is None or abs(now.y + down - place.y) > 1:
                    break  # It is fixed to the screen.
                for one in (tab.frames.main, frame, *inner):
                    await one.document.world.call(None, "picturePainted")
                taken = await capture_beyond(tab, _moved(band, -right, -down), scale)
                tiles += [replace(tile, box=_moved(tile.box, right, down)) for tile in taken]
        finally:
            world.post("pictureFromTop")
        return tiles

    async def _marks(self, within: Box) -> dict[str, Box]:
        if not self._annotate:
            return {}
        tab, deadline = self._tab, self._deadline
        if self._full_page:
            root = (await read_region(tab, deadline)).root
        else:
            root = await tree_of(tab, self._area, deadline)
        self.controls = {node.ref: node for node in root.walk() if node.ref and node.is_control}
        boxes = await boxes_of_refs(tab, list(self.controls), deadline)
        return {ref: part for ref, box in boxes.items() if (part := box.intersect(within))}


def _bands(box: Box, screen: Box) -> list[Box]:
    """Parts that fit the middle of the screen, clear of bars that stick to its top or bottom."""
    across, down = max(1, int(screen.width)), max(1, int(screen.height * 0.6))
    return [
        Box(box.x + x, box.y + y, min(across, box.width - x), min(down, box.height - y))
        for y in range(0, math.ceil(box.height), down)
        for x in range(0, math.ceil(box.width), across)
    ]


def _moved(box: Box, right: float, down: float) -> Box:
    return Box(box.x + right, box.y + down, box.width, box.height)


def _fits(box: Box, screen: Box) -> bool:
    part = box.intersect(screen)
    return part is not None and part.width > box.width - 1 and part.height > box.height - 1
