"""Refs to pixels: giving them out, and finding what they show again just before each use."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import anyio

from cdp_client.elements.by_ref import Found, resolve_ref
from cdp_client.elements.hit_test import Obstacle, OutOfReach, take_aim
from cdp_client.elements.read import bounding_box
from cdp_client.errors import PageChangedError, StaleRefError
from cdp_client.ocr import extra
from cdp_client.ocr.compare import Glance, glance
from cdp_client.ocr.detections import Sighting, grown
from cdp_client.tab.frames import Document, Handle
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box
from cdp_client.visual.element_at import Underlying
from cdp_client.visual.pixel_refs import (
    Mark,
    Spot,
    VisualEntry,
    holds,
    looks_like,
    middle,
    part_of,
    read_alike,
    recognise,
    same_place,
    share_of,
)
from cdp_client.visual.promote import durable

# In pixels: an outline at the edge of what is read would be missed.
MARGIN = 8
_MOST_REFS = 2_000
_SCAN_AGAIN = "Run a visual scan to see what is drawn now, and use a ref from that."


@dataclass
class Scene:
    """What was seen on one element in one picture."""

    view: Glance
    # The element's box in the viewport, and the share of it that was read.
    whole: Box
    looked_at: Box
    marks: list[Mark]

    @classmethod
    def of(cls, view: Glance, whole: Box, read: Box, sightings: Sequence[Sighting]) -> Scene:
        scene = cls(view, whole, share_of(read, whole), [])
        scene.marks = [scene.mark(one) for one in sightings if holds(whole, middle(one.box))]
        return scene

    @property
    def size(self) -> tuple[float, float]:
        return self.whole.width, self.whole.height

    def mark(self, seen: Sighting) -> Mark:
        colour = None if seen.text else self.view.colour(seen.box)
        return Mark(seen.kind, seen.text, share_of(seen.box, self.whole), colour)

    def counterpart(self, seen: Sighting) -> Mark:
        """Its own mark for what another reading of the same picture saw."""
        mark = self.mark(seen)
        there = (one for one in self.marks if same_place(one, mark, self.size))
        return next((one for one in there if read_alike(one.text, mark.text)), mark)

    @cached_property
    def digest(self) -> bytes:
        return self.view.digest(self.whole)


async def read_scene(view: Glance, whole: Box) -> Scene:
    shown = view.picture.box.intersect(grown(whole, MARGIN, MARGIN))
    sightings = await extra.read(view.picture, shown) if shown else []
    return Scene.of(view, whole, shown or Box(0, 0, 0, 0), sightings)


async def ref_for(tab: Tab, under: Underlying, scene: Scene, mark: Mark) -> str:
    """The ref that the mark already has, or a new one."""
    refs, node, now = under.document.refs, under.facts.surface, anyio.current_time()
    is_bare = mark.kind == "point"
    digest = scene.view.digest(part_of(mark.box, scene.whole)) if is_bare else scene.digest
    anchor = None
    if not (under.facts.is_picture or under.facts.over_picture or under.facts.is_page):
        with suppress(PageChangedError):
            anchor = (await durable(tab, under.surface)).ref
    like = [
        entry
        for entry in refs.visual.values()
        if (entry.node, entry.anchor, entry.promoted_to) == (node, anchor, None)
        and looks_like(entry.mark, mark)
    ]
    for entry in like:
        if entry.digest == digest:
            is_same = same_place(entry.latest, mark, scene.size)
        else:
            # Judging each twin against each would cost more than a new ref does.
            is_likely = not is_bare and (len(like) == 1 or same_place(entry.mark, mark, scene.size))
            is_same = (
                is_likely and recognise(entry, scene.marks, scene.looked_at, scene.size) == mark
            )
        if is_same:
            entry.latest, entry.digest, entry.seen_at = mark, digest, now
            return entry.ref
    ref = refs.counter.next()
    refs.visual[ref] = VisualEntry(
        ref, node, mark, scene.marks, scene.looked_at, now, mark, digest, anchor
    )
    if len(refs.visual) > _MOST_REFS:
        refs.retire(next(iter(refs.visual)), "has expired, as newer refs to pixels replaced it")
    return ref


def expire(tab: Tab) -> None:
    """End the refs to pixels, and forget the evidence, that have outlived the settings."""
    promotions, now = tab.frames.promotions, anyio.current_time()
    settings = promotions.settings
    for refs in (frame.document.refs for frame in tab.frames):
        for entry in list(refs.visual.values()):
            if entry.promoted_to is None and now - entry.seen_at > settings.visual_lifetime:
                unseen = f"its pixels were last seen over {settings.visual_lifetime:g} s ago"
                refs.retire(entry.ref, f"has expired: {unseen}")
                promotions.log("expired", entry.ref, unseen)
        for ref, (_, since) in list(refs.evidence.items()):
            if now - since > settings.promotion_lifetime:
                del refs.evidence[ref]
                promotions.log("expired", ref, "its evidence; the element keeps the ref")


async def find_again(tab: Tab, document: Document, entry: VisualEntry) -> Found:
    expire(tab)
    if entry.ref in document.refs.retired or entry.promoted_to:
        return await resolve_ref(tab, entry.promoted_to or entry.ref)
    try:
        surface = await _surface_of(tab, document, entry)
        spot = await _spot_on(tab, surface, entry)
    except StaleRefError:
        tab.frames.promotions.log("stale", entry.ref)
        raise
    if not document.is_current:
        raise PageChangedError("The page navigated while its pixels were being read.")
    handle = Handle(document, surface.node_id, spot)
    return Found(handle, entry.mark.kind, entry.mark.text, entry.ref)


def _stale(entry: VisualEntry, reason: str) -> StaleRefError:
    return StaleRefError(f"{entry} {reason}.", hint=_SCAN_AGAIN)


async def _surface_of(tab: Tab, document: Document, entry: VisualEntry) -> Handle:
    if entry.anchor is not None:
        try:
            return (await resolve_ref(tab, entry.anchor)).handle
        except StaleRefError as error:
            raise _stale(entry, f"was on an element that changed: {error.message[:-1]}") from None
    surface = Handle(document, entry.node)
    with suppress(PageChangedError):
        if await surface.world.call(bool, "underlyingIsConnected", surface.arg):
            return surface
    raise _stale(entry, "was drawn on an element that has been removed")


async def _box_of(surface: Handle, entry: VisualEntry) -> Box:
    box = await bounding_box(surface)
    if box is None:
        raise _stale(entry, "was drawn on an element that is now hidden")
    return Box(**box)


async def _bring_into_view(surface: Handle, spot: Spot) -> str:
    """What keeps the pointer from the spot, if anything."""
    element = Handle(surface.document, surface.node_id, spot)
    try:
        try:
            await take_aim(element, needs_enabled=False)
        except OutOfReach:
            down = middle(spot.mark.box)[1]
            await surface.world.call(None, "underlyingCentre", surface.arg, down)
            await take_aim(element, needs_enabled=False)
    except Obstacle as obstacle:
        return obstacle.reason
    return ""


async def _spot_on(tab: Tab, surface: Handle, entry: VisualEntry) -> Spot:
    view, whole = await glance(tab), await _box_of(surface, entry)
    size = whole.width, whole.height
    if not _looks_the_same(entry, view, whole):
        obstacle = await _bring_into_view(surface, Spot(entry.ref, entry.latest, size))
        if (scrolled := await _box_of(surface, entry)) != whole:
            view, whole = await glance(tab), scrolled
        if not _looks_the_same(entry, view, whole):
            obstacle = await _follow(tab, entry, view, whole, obstacle)
            if obstacle:
                return Spot(entry.ref, entry.latest, size, obstacle)
    entry.seen_at = anyio.current_time()
    tab.frames.promotions.log("verified", entry.ref)
    return Spot(entry.ref, entry.latest, size)


def _looks_the_same(entry: VisualEntry, view: Glance, whole: Box) -> bool:
    is_bare = entry.mark.kind == "point"
    shows = holds(view.picture.box, middle(part_of(entry.latest.box, whole)))
    return shows and entry.digest == view.digest(
        part_of(entry.mark.box, whole) if is_bare else whole
    )


async def _follow(tab: Tab, entry: VisualEntry, view: Glance, whole: Box, obstacle: str) -> str:
    """Bring the entry up to date with a changed picture. Returns why it must wait, if it must."""
    scene = None if entry.mark.kind == "point" else await read_scene(view, whole)
    mark = scene and recognise(entry, scene.marks, scene.looked_at, scene.size)
    if scene is None or not isinstance(mark, Mark):
        # Under a cover it may be there still.
        if obstacle:
            return obstacle
        raise _stale(entry, str(mark or "no longer looks as it did"))
    if not same_place(entry.latest, mark, scene.size):
        tab.frames.promotions.log("moved", entry.ref)
    entry.latest, entry.digest = mark, b""
    if not await _is_there_still(tab, scene, mark):
        return "is still moving or changing"
    entry.digest = scene.digest
    return ""


async def _is_there_still(tab: Tab, scene: Scene, mark: Mark) -> bool:
    """Reading takes time, in which a picture may have moved on."""
    view, whole = await glance(tab), scene.whole
    box = part_of(mark.box, whole)
    has_twins = sum(looks_like(mark, other) for other in scene.marks) > 1
    # A twin is known by its row.
    patch = Box(whole.x, box.y, whole.width, box.height) if has_twins else box
    if view.digest(patch) == scene.view.digest(patch):
        return True
    near = view.picture.box.intersect(grown(box, 2 * MARGIN, 2 * MARGIN))
    if has_twins or near is None:
        return False
    # It may only be pulsing, or lie on a moving background. So small a part is read quickly.
    core = Box(*box.at(0.4, 0.4), box.width / 5, box.height / 5)
    return any(
        holds(core, middle(one.box))
        and (read_alike(one.text, mark.text) if mark.text else looks_like(scene.mark(one), mark))
        for one in await extra.read(view.picture, near)
    )
