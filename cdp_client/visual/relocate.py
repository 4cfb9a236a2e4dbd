"""Refs to pixels: giving them out, and finding what they show again just before each use."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import anyio

from cdp_client.elements.by_ref import Found, PixelResolver, resolve_ref
from cdp_client.elements.hit_test import NotActionable, OutOfReach, find_click_point
from cdp_client.elements.pixel_handle import handle_on_pixels, part_of
from cdp_client.elements.read import bounding_box
from cdp_client.errors import PageChangedError, StaleRefError
from cdp_client.model.pixel_targets import LocatedPixels, PixelTarget, VisualEntry
from cdp_client.ocr.compare import DecodedImage, decoded
from cdp_client.ocr.detections import Detection, grown
from cdp_client.tab.frames import Document, Handle
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box
from cdp_client.visual.canvas import canvas_digest, canvas_shows
from cdp_client.visual.element_at import Underlying
from cdp_client.visual.evidence import Promotions
from cdp_client.visual.pixel_refs import (
    holds,
    looks_like,
    middle,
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
class ElementDetections:
    """What was seen on one element in one picture."""

    view: DecodedImage
    # The element's box in the viewport, and the share of it that was read.
    whole: Box
    looked_at: Box
    marks: list[PixelTarget]
    # None until it is first needed.
    canvas_digest: str | None = None

    @classmethod
    def of(
        cls, view: DecodedImage, whole: Box, read: Box, detections: Sequence[Detection]
    ) -> ElementDetections:
        detected = cls(view, whole, share_of(read, whole), [])
        detected.marks = [
            detected.pixel_target(one) for one in detections if holds(whole, middle(one.box))
        ]
        return detected

    @property
    def size(self) -> tuple[float, float]:
        return self.whole.width, self.whole.height

    def pixel_target(self, seen: Detection) -> PixelTarget:
        colour = None if seen.text else self.view.colour(seen.box)
        return PixelTarget(seen.kind, seen.text, share_of(seen.box, self.whole), colour)

    def counterpart(self, seen: Detection) -> PixelTarget:
        """Its own mark for what another reading of the same picture saw."""
        pixel_target = self.pixel_target(seen)
        there = (one for one in self.marks if same_place(one, pixel_target, self.size))
        return next((one for one in there if read_alike(one.text, pixel_target.text)), pixel_target)

    @cached_property
    def digest(self) -> bytes:
        return self.view.digest(self.whole)


async def detect_in_element(view: DecodedImage, whole: Box) -> ElementDetections:
    shown = view.picture.box.intersect(grown(whole, MARGIN, MARGIN))
    detections = await view.read(shown) if shown else []
    return ElementDetections.of(view, whole, shown or Box(0, 0, 0, 0), detections)


async def ref_for(
    tab: Tab, under: Underlying, detected: ElementDetections, pixel_target: PixelTarget
) -> str:
    """The ref that the mark already has, or a new one."""
    refs, node, now = under.document.refs, under.facts.surface, anyio.current_time()
    is_bare = pixel_target.kind == "point"
    digest = (
        detected.view.digest(part_of(pixel_target.box, detected.whole))
        if is_bare
        else detected.digest
    )
    # Where a canvas is clear, a bare point may mean something beneath it.
    own_digest = "" if is_bare else await _canvas_digest(under, detected)
    anchor = None
    if not (under.facts.is_picture or under.facts.over_picture or under.facts.is_page):
        with suppress(PageChangedError):
            anchor = (await durable(tab, under.surface)).ref
    like = [
        entry
        for entry in refs.visual.values()
        if (entry.node, entry.anchor, entry.promoted_to) == (node, anchor, None)
        and looks_like(entry.pixel_target, pixel_target)
    ]
    for entry in like:
        if entry.digest == digest:
            is_same = same_place(entry.latest, pixel_target, detected.size)
        else:
            # Judging each duplicate against each would cost more than a new ref does.
            is_likely = not is_bare and (
                len(like) == 1 or same_place(entry.pixel_target, pixel_target, detected.size)
            )
            is_same = (
                is_likely
                and recognise(entry, detected.marks, detected.looked_at, detected.size)
                == pixel_target
            )
        if is_same:
            entry.latest, entry.digest, entry.seen_at = pixel_target, digest, now
            entry.canvas_digest = own_digest
            return entry.ref
    ref = refs.counter.next()
    tab.part(PixelResolver).find = find_again
    refs.visual[ref] = VisualEntry(
        ref,
        node,
        pixel_target,
        detected.marks,
        detected.looked_at,
        now,
        pixel_target,
        digest,
        anchor,
        canvas_digest=own_digest,
    )
    if len(refs.visual) > _MOST_REFS:
        refs.retire(next(iter(refs.visual)), "has expired, as newer refs to pixels replaced it")
    return ref


async def _canvas_digest(under: Underlying, detected: ElementDetections) -> str:
    if detected.canvas_digest is None:
        detected.canvas_digest = await canvas_digest(under.surface, detected.view)
    return detected.canvas_digest


def expire(tab: Tab) -> None:
    """End the refs to pixels, and forget the evidence, that have outlived the settings."""
    promotions, now = tab.part(Promotions), anyio.current_time()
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
        pixels = await _pixels_on(tab, surface, entry)
    except StaleRefError:
        tab.part(Promotions).log("stale", entry.ref)
        raise
    if not document.is_current:
        raise PageChangedError("The page navigated while its pixels were being read.")
    handle = handle_on_pixels(surface, pixels)
    return Found(handle, entry.pixel_target.kind, entry.pixel_target.text, entry.ref)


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


async def _bring_into_view(surface: Handle, pixels: LocatedPixels) -> str:
    """What keeps the pointer from the pixels, if anything."""
    element = handle_on_pixels(surface, pixels)
    try:
        try:
            await find_click_point(element, needs_enabled=False)
        except OutOfReach:
            down = middle(pixels.pixel_target.box)[1]
            await surface.world.call(None, "underlyingCentre", surface.arg, down)
            await find_click_point(element, needs_enabled=False)
    except NotActionable as obstacle:
        return obstacle.reason
    return ""


async def _pixels_on(tab: Tab, surface: Handle, entry: VisualEntry) -> LocatedPixels:
    known, spot = entry.canvas_digest, middle(entry.latest.box)
    if known and await canvas_shows(tab, surface, known, spot):
        whole, obstacle = await _box_of(surface, entry), ""
    else:
        entry.canvas_digest = ""
        whole, obstacle = await _look_again(tab, surface, entry)
    if not obstacle:
        entry.seen_at = anyio.current_time()
        tab.part(Promotions).log("verified", entry.ref)
    return LocatedPixels(entry.ref, entry.latest, (whole.width, whole.height), obstacle)


async def _look_again(tab: Tab, surface: Handle, entry: VisualEntry) -> tuple[Box, str]:
    """Find it in a new screenshot. Returns its element's box, and why it must wait, if it must."""
    view, whole = await decoded(tab), await _box_of(surface, entry)
    if _looks_the_same(entry, view, whole):
        return whole, ""
    pixels = LocatedPixels(entry.ref, entry.latest, (whole.width, whole.height))
    obstacle = await _bring_into_view(surface, pixels)
    if (scrolled := await _box_of(surface, entry)) != whole:
        view, whole = await decoded(tab), scrolled
    if _looks_the_same(entry, view, whole):
        return whole, ""
    return whole, await _follow(tab, entry, view, whole, obstacle)


def _looks_the_same(entry: VisualEntry, view: DecodedImage, whole: Box) -> bool:
    is_bare = entry.pixel_target.kind == "point"
    shows = holds(view.picture.box, middle(part_of(entry.latest.box, whole)))
    return shows and entry.digest == view.digest(
        part_of(entry.pixel_target.box, whole) if is_bare else whole
    )


async def _follow(
    tab: Tab, entry: VisualEntry, view: DecodedImage, whole: Box, obstacle: str
) -> str:
    """Bring the entry up to date with a changed picture. Returns why it must wait, if it must."""
    detected = None if entry.pixel_target.kind == "point" else await detect_in_element(view, whole)
    pixel_target = detected and recognise(entry, detected.marks, detected.looked_at, detected.size)
    if detected is None or not isinstance(pixel_target, PixelTarget):
        # Under a cover it may be there still.
        if obstacle:
            return obstacle
        raise _stale(entry, str(pixel_target or "no longer looks as it did"))
    if not same_place(entry.latest, pixel_target, detected.size):
        tab.part(Promotions).log("moved", entry.ref)
    entry.latest, entry.digest = pixel_target, b""
    if not await _is_there_still(tab, detected, pixel_target):
        return "is still moving or changing"
    entry.digest = detected.digest
    return ""


async def _is_there_still(tab: Tab, detected: ElementDetections, pixel_target: PixelTarget) -> bool:
    """Reading takes time, in which a picture may have moved on."""
    view, whole = await decoded(tab), detected.whole
    box = part_of(pixel_target.box, whole)
    has_duplicates = sum(looks_like(pixel_target, other) for other in detected.marks) > 1
    # A duplicate is known by its row.
    patch = Box(whole.x, box.y, whole.width, box.height) if has_duplicates else box
    if view.digest(patch) == detected.view.digest(patch):
        return True
    near = view.picture.box.intersect(grown(box, 2 * MARGIN, 2 * MARGIN))
    if has_duplicates or near is None:
        return False
    # It may only be pulsing, or lie on a moving background. So small a part is read quickly.
    core = Box(*box.at(0.4, 0.4), box.width / 5, box.height / 5)
    return any(
        holds(core, middle(one.box))
        and (
            read_alike(one.text, pixel_target.text)
            if pixel_target.text
            else looks_like(detected.pixel_target(one), pixel_target)
        )
        for one in await view.read(near)
    )
