"""Find a point at which the pointer reaches an element, through every frame."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import msgspec

from cdp_client.errors import PageChangedError, ProtocolError
from cdp_client.protocol import dom
from cdp_client.snapshots.capture import owner_of
from cdp_client.tab.frames import Document, Handle
from cdp_client.util.geometry import Box, Point, Quad, bounds, candidate_points, project
from cdp_client.util.text import printable

if TYPE_CHECKING:
    from cdp_client.model.pixel_targets import LocatedPixels

Alignment = Literal["center", "start", "end"]

_ALIGNMENTS: tuple[Alignment, ...] = ("center", "end", "start")


class NotActionable(Exception):
    """Why an element cannot be acted on just now, worded to follow its name."""

    def __init__(self, reason: str, cover: Handle | None = None, hint: str | None = None) -> None:
        super().__init__(reason)
        self.hint = hint
        self.reason = reason
        self.cover = cover


class OutOfReach(NotActionable):
    """The element is covered or out of view. Another scroll position may help."""


class _Readiness(msgspec.Struct):
    problem: str = ""
    surface: int = 0
    boxed: int = 0
    pieces: int = 0
    motion: str | None = None


class Measure(msgspec.Struct):
    quads: list[list[float]]
    windows: list[Box]
    size: Point
    # Places on the stroke of an SVG line.
    spots: list[list[float]] = []
    # The words of a tree's row.
    label: list[list[float]] = []


class _HitTest(msgspec.Struct, rename="camel"):
    reaching: list[int]
    obstacle: str = ""
    obstacle_node: int = 0
    nested: bool = False
    passes_through: bool = False


class _Model(msgspec.Struct):
    content: list[float]
    border: list[float]


class _BoxModel(msgspec.Struct):
    model: _Model


@dataclass(frozen=True)
class ClickPoint:
    element: Handle
    # In the coordinates of the element's session, and of the whole page.
    point: Point
    page_point: Point
    # In its own frame's viewport.
    frame_point: Point
    # The documents above the element's that share its session.
    local_ancestors: list[Document]
    # Whether a control inside the element may take the press.
    allows_nested: bool = False


async def wait_for_click_point(
    element: Handle, *, needs_enabled: bool = True, allow_nested: bool = False, force: bool = False
) -> ClickPoint:
    """Try other scroll positions too: a sticky bar covers only some of them."""
    if force:
        return await find_click_point(element, needs_enabled=False, allow_nested=True, force=True)
    failures = []
    for alignment in (None, *_ALIGNMENTS):
        try:
            return await find_click_point(
                element, needs_enabled=needs_enabled, allow_nested=allow_nested, alignment=alignment
            )
        except OutOfReach as failure:
            failures.append(failure)
    raise failures[1] if failures[1].cover else failures[0]


async def find_hover_point(element: Handle) -> ClickPoint:
    """For hovering and dropping, where a control inside the element does no harm."""
    with suppress(OutOfReach):
        return await find_click_point(element, needs_enabled=False)
    return await wait_for_click_point(element, needs_enabled=False, allow_nested=True)


async def find_click_point(
    element: Handle,
    *,
    needs_enabled: bool = True,
    allow_nested: bool = False,
    alignment: Alignment | None = None,
    force: bool = False,
) -> ClickPoint:
    """Bring the element into view and find its point, or raise the `NotActionable`.

    With `force`, it may be moving or covered.
    """
    world, frame = element.world, element.document.frame
    options = {"needsEnabled": needs_enabled, "preferLabel": alignment is not None}
    state = await world.call(_Readiness, "readiness", element.arg, options)
    if state.problem == "detached":
        raise PageChangedError("The element was removed from the page.")
    if state.problem:
        raise NotActionable(f"is {state.problem}")
    surface = Handle(element.document, state.surface)
    if element.pixels is not None:
        _reveal_pixels(element, element.pixels)
    elif alignment is not None:
        await world.call(None, "scrollTo", Handle(element.document, state.boxed).arg, alignment)
    else:
        world.session.post(dom.ScrollIntoViewIfNeeded(backend_node_id=state.boxed))
    owners = [await owner_of(inner) for inner in [frame, *frame.ancestors()][:-1]]
    await _require_still(surface, None if force else state.motion)
    for owner in owners:
        outer = await owner.world.call(_Readiness, "readiness", owner.arg, {})
        if outer.problem:
            raise NotActionable("is in a frame that is not visible")
        # A scroll reaches a parent in another process only with its next frame.
        crosses = owner.document.session is not world.session
        await _require_still(owner, outer.motion or ("scripted" if crosses else None))

    quads, measure = await _measure(surface, state.pieces)
    if element.pixels is not None and quads:
        quads = [_core_of(element.pixels, bounds([value for quad in quads for value in quad]))]
    elif measure.spots:
        quads = [*quads[:1], *measure.spots]
    else:
        quads = [*measure.label, *quads]
    points = candidate_points(quads, measure.windows)
    points = [points[i] for i in await reaching(element, points, bool(owners), allow_nested, force)]
    session_points = frame_points = points
    for owner in owners:
        quad = await content_quad(owner)
        points = [project(point, measure.size, quad) for point in points]
        measure = await owner.world.call(Measure, "measure", owner.arg)
        kept = await reaching(owner, points, True, False, force)
        points = [points[i] for i in kept]
        frame_points = [frame_points[i] for i in kept]
        is_local = owner.document.session is world.session
        session_points = points if is_local else [session_points[i] for i in kept]
    local = [owner.document for owner in owners if owner.document.session is world.session]
    # Under pinch zoom, the mouse counts from the corner of what is on screen.
    screen = measure.windows[-1]
    page_point = (points[0][0] - screen.x, points[0][1] - screen.y)
    in_page_session = len(local) == len(owners)
    point = page_point if in_page_session else session_points[0]
    return ClickPoint(element, point, page_point, frame_points[0], local)


def _reveal_pixels(element: Handle, pixels: LocatedPixels) -> None:
    """No other scroll position is tried, since a picture may be redrawn as the page scrolls."""
    if pixels.obstacle:
        raise NotActionable(pixels.obstacle)
    (x, y, width, height), (across, down) = pixels.pixel_target.box, pixels.size
    rect = dom.Rect(x=x * across, y=y * down, width=width * across, height=height * down)
    element.document.session.post(
        dom.ScrollIntoViewIfNeeded(backend_node_id=element.node_id, rect=rect)
    )


def _core_of(pixels: LocatedPixels, whole: Box) -> Quad:
    """Only the middle of a drawn thing is sure to be part of it."""
    steps = ((0.4, 0.4), (0.6, 0.4), (0.6, 0.6), (0.4, 0.6))
    return [value for step in steps for value in whole.at(*pixels.pixel_target.box.at(*step))]


async def _require_still(element: Handle, motion: str | None) -> None:
    if motion is None:
        return
    if motion == "finite" or not await element.world.call(
        bool, "isStill", element.arg, motion == "endless"
    ):
        raise NotActionable("is still moving")


async def _measure(surface: Handle, pieces: int) -> tuple[list[Quad], Measure]:
    """The element's quads in its own frame's viewport."""
    world, session = surface.world, surface.document.session
    measuring = world.begin(Measure, "measure", surface.arg)
    quads: list[Quad] = []
    # In a frame that shares its parent's process, the browser's figures go wrong under CSS zoom.
    if surface.document.frame.is_session_root:
        with suppress(ProtocolError):
            if pieces == 1:
                box = session.start_as(dom.GetBoxModel(backend_node_id=surface.node_id), _BoxModel)
                quads = [(await world.checked(box)).model.border]
            else:
                content = session.start(dom.GetContentQuads(backend_node_id=surface.node_id))
                quads = list((await world.checked(content)).quads)
    measure = await measuring
    sized = (quad for quad in quads if bounds(quad).width and bounds(quad).height)
    return [_shifted(quad, measure.windows[-1]) for quad in sized] or list(measure.quads), measure


async def content_quad(owner: Handle) -> Quad:
    """Where a frame's owner shows it, in the owner's own viewport."""
    if not owner.document.frame.is_session_root:
        return await owner.world.call(list[float], "contentQuad", owner.arg)
    screen = (await owner.world.call(Measure, "measure", owner.arg)).windows[-1]
    try:
        box = owner.document.session.start_as(
            dom.GetBoxModel(backend_node_id=owner.node_id), _BoxModel
        )
        return _shifted((await owner.world.checked(box)).model.content, screen)
    except ProtocolError:
        raise NotActionable("is in a frame that is not visible") from None


def _shifted(quad: Quad, screen: Box) -> Quad:
    """The browser counts from the corner of what is on screen; scripts do not, if it is pinched."""
    return [value + (screen.y if index % 2 else screen.x) for index, value in enumerate(quad)]


async def reaching(
    element: Handle, points: list[Point], every: bool, nested: bool, force: bool = False
) -> list[int]:
    options = {"most": len(points) if every else 1, "allowNested": nested}
    hits = await element.world.call(_HitTest, "hitTest", element.arg, points, options)
    if hits.reaching:
        return hits.reaching
    if not hits.obstacle:
        raise OutOfReach("is outside the viewport and cannot be scrolled into it")
    if force:
        return [0]
    if hits.passes_through:
        raise OutOfReach("does not take the pointer (pointer-events: none)")
    how = "has no point of its own: it is filled by" if hits.nested else "is covered by"
    cover = Handle(element.document, hits.obstacle_node)
    raise OutOfReach(f"{how} {printable(hits.obstacle)}", cover)
