"""The element under each of some points of the page's viewport, through every frame."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from cdp_client.elements.hit_test import NotActionable, content_quad
from cdp_client.elements.pixel_handle import part_of
from cdp_client.errors import PageChangedError
from cdp_client.snapshots.capture import owner_of
from cdp_client.tab.frames import Document, Frame, Handle
from cdp_client.util.geometry import Box, Point, bounds
from cdp_client.visual.pixel_refs import share_of


class _Facts(msgspec.Struct, rename="camel"):
    hit: int
    # The control that the hit belongs to, or else the hit itself.
    element: int
    # What drew the pixels, if they are no element's own text.
    surface: int
    box: Box
    surface_box: Box
    texts: list[str]
    hint: str
    is_control: bool
    # A control by its tag or role, not merely by a listener or a cursor.
    is_native: bool
    is_page: bool
    is_frame: bool
    is_picture: bool
    over_picture: bool
    # It shows many things but is one element: a canvas, a clear layer over one, a large image.
    is_surface: bool
    is_surface_if_listened_to: bool
    secret: bool


@dataclass
class Underlying:
    """What is under a point. Its boxes are in the page's viewport."""

    document: Document
    facts: _Facts

    @property
    def may_be_control(self) -> bool:
        """Whether a listener, which no script can see, would change what it is."""
        facts = self.facts
        return not (facts.is_native or facts.is_page or facts.is_surface_if_listened_to)

    @property
    def element(self) -> Handle:
        return Handle(self.document, self.facts.element)

    @property
    def surface(self) -> Handle:
        return Handle(self.document, self.facts.surface)


async def underlying(
    document: Document, points: Sequence[Point], frames: Sequence[Frame]
) -> list[Underlying | None]:
    """None for a point outside the viewport. Only `frames` are entered."""
    answers = await document.world.call(list[_Facts | None], "underlying", points)
    found = [Underlying(document, facts) if facts else None for facts in answers]
    owners = {facts.hit for facts in answers if facts and facts.is_frame}
    for frame in frames if owners else ():
        if frame.parent is not document.frame:
            continue
        with suppress(PageChangedError, NotActionable):
            owner = await owner_of(frame)
            places = [i for i, facts in enumerate(answers) if facts and facts.hit == owner.node_id]
            if places:
                inner = await _within(owner, frame, [points[i] for i in places], frames)
                for place, one in zip(places, inner, strict=True):
                    found[place] = one or found[place]
    return found


async def _within(
    owner: Handle, frame: Frame, points: list[Point], frames: Sequence[Frame]
) -> list[Underlying | None]:
    shown = bounds(await content_quad(owner))
    own = Box(0, 0, *await frame.document.world.call(Point, "viewportSize"))
    inside = [part_of(share_of(Box(*point, 0, 0), shown), own)[:2] for point in points]
    found = await underlying(frame.document, inside, frames)
    for facts in (one.facts for one in found if one):
        facts.box = part_of(share_of(facts.box, own), shown)
        facts.surface_box = part_of(share_of(facts.surface_box, own), shown)
    return found
