"""The steps of gestures. Each lands under the click guard, and is judged as a drag is."""

from __future__ import annotations

import math
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import ExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial
from itertools import pairwise

import anyio

from cdp_client.actions import mouse
from cdp_client.actions.click_guard import (
    guarded_press,
    guarded_touch,
    require_click,
    require_press,
)
from cdp_client.actions.drag import PAUSE_BEFORE_RELEASE, require_gesture_taken
from cdp_client.actions.drop_requests import watch_sending
from cdp_client.actions.keyboard import with_modifiers
from cdp_client.actions.run import ActionRun
from cdp_client.actions.touch import Fingers
from cdp_client.elements.hit_test import (
    ClickPoint,
    NotActionable,
    OutOfReach,
    reaching,
    wait_for_click_point,
)
from cdp_client.errors import NotActionableError, PageChangedError
from cdp_client.tab.frames import Handle
from cdp_client.tab.keys import Key
from cdp_client.tab.screenshot import read_layout
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Point

# In pixels. The browser takes a shorter move for a tap.
SHORTEST_SWIPE = 20
_USUAL_SWIPE = 300
# From the middle to each finger, widest first: the browser ignores a narrow pinch.
_PINCH_RADII = (200, 140, 100, 70, 50, 35, 24, 16, 10, 6)
_PINCH_AXES = ((1, 0), (0, 1), (0.7, 0.7), (0.7, -0.7))
_STEPS = 8
_PATH_STEP_PIXELS = 20
_PINCH_SECONDS = 0.3
# How long the click that the browser makes of a touch may take to follow it.
_CLICK_LAG = 1.0
_CLICK_LAG_AFTER_HOLD = 0.1
_LONGEST_GLIDE = 1.5
_DOUBLE_TAP_SECONDS = 0.45
_DOUBLE_TAP_PIXELS = 50
# A phone asks for a context menu after this long.
_MENU_HOLD = 0.5


class _Earlier:
    """What would make something else of the next tap."""

    def __init__(self, tab: Tab) -> None:
        # The browser glides on after a swipe, even where nothing scrolls. A tap only stops it.
        self.glide_ends_at = -math.inf
        self.tapped_at, self._point, self._node_id = -math.inf, (0.0, 0.0), 0

    def note_tap(self, aim: ClickPoint) -> None:
        self.tapped_at = anyio.current_time()
        self._point, self._node_id = aim.point, aim.element.node_id

    async def wait_out(self, aim: ClickPoint) -> None:
        # The browser goes by the distance, and some libraries only by the element.
        is_near = math.dist(aim.point, self._point) < _DOUBLE_TAP_PIXELS
        is_near |= aim.element.node_id == self._node_id
        until = max(self.glide_ends_at, self.tapped_at + _DOUBLE_TAP_SECONDS * is_near)
        if until > anyio.current_time():
            await anyio.sleep_until(until)
            raise NotActionable("is in a page that was just touched")  # So it is found again.


async def tap(run: ActionRun, element: Handle, *, keys: Sequence[Key] | None) -> None:
    start, earlier = await _aim(element, run.arguments.force), run.tab.part(_Earlier)
    await earlier.wait_out(start)
    with with_modifiers(run.tab, keys), Fingers(run.tab) as fingers:

        async def send() -> None:
            # Together, or a slow page would make a long press of it.
            for call in [fingers.press(start.point), fingers.lift()]:
                await call

        if run.arguments.force:
            run.commit()
            await send()
            earlier.note_tap(start)
            # With no guard to report it, this is for the click that the browser makes of a touch.
            await element.world.call(None, "nextFrame")
            return
        outcome = await guarded_touch(run.tab, start, "click", run.commit, send, _CLICK_LAG)
    if outcome.pressed:
        earlier.note_tap(start)
    if outcome.pressed and not (outcome.completed or outcome.reacted or outcome.obstacle):
        raise NotActionable("was touched, but the browser made no click of it")
    await require_click(run, element, outcome, may_retract=True)


async def long_press(run: ActionRun, element: Handle, *, seconds: float) -> None:
    start = await _aim(element)
    async with _judged(run, element, counts_attributes=True) as landed:
        with Fingers(run.tab) as fingers:

            async def send() -> None:
                await fingers.press(start.point)
                if not await element.world.call(bool, "wasSwallowed"):
                    await landed()
                    await anyio.sleep(seconds)
                    if seconds >= _MENU_HOLD:
                        await element.world.call(None, "askForContextMenu")
                await _lift(run, element, fingers.lift)

            # Guarded to its end, so that a menu that comes up under the finger is not clicked.
            outcome = await guarded_touch(
                run.tab, start, "click", run.commit, send, _CLICK_LAG_AFTER_HOLD
            )
        require_press(run, outcome, may_retract=True)


async def swipe(
    run: ActionRun, element: Handle, *, heading: Point, distance: float | None, seconds: float
) -> None:
    start = await _aim_to_slide(element)
    room = _room(start, heading, await _screen_size(run))
    if room < (distance or SHORTEST_SWIPE):
        raise NotActionableError(
            f"Cannot swipe: the viewport ends {room:.0f} pixels that way from the finger.",
            hint="Give a shorter distance, or start from another position.",
        )
    end = _times(heading, distance or min(room, _USUAL_SWIPE))
    stops = [[_plus(start.point, offset)] for offset in _between((0, 0), end, _STEPS)]
    await _slide(run, [start], stops, seconds=seconds, rest=0)


async def pinch(run: ActionRun, element: Handle, *, scale: float) -> None:
    middle = await _aim_to_slide(element)
    first = await _finger_offset(middle, max(scale, 1), await _screen_size(run))
    starts = [replace(middle, point=point) for point in _either_side(middle.point, first)]
    offsets = _between(first, _times(first, scale), _STEPS)
    stops = [_either_side(middle.point, offset) for offset in offsets]
    await _slide(run, starts, stops, seconds=_PINCH_SECONDS)


async def drag_along(
    run: ActionRun, element: Handle, *, path: Sequence[Point], hold: float, touch: bool
) -> None:
    start = await (_aim_to_slide(element) if touch else _aim(element))
    width, height = await _screen_size(run)
    for offset in path:
        x, y = _plus(start.point, offset)
        if not (0 <= x < width and 0 <= y < height):
            raise NotActionableError(
                f"Cannot drag along the path: {offset[0]:g},{offset[1]:g} is outside the viewport.",
                hint="Its points count from the press, which is at "
                f"{start.point[0]:.0f},{start.point[1]:.0f} of {width:g} by {height:g}.",
            )
    offsets = [
        offset
        for one, other in pairwise([(0.0, 0.0), *path])
        for offset in _between(
            one, other, min(_STEPS, math.ceil(math.dist(one, other) / _PATH_STEP_PIXELS))
        )
    ]
    stops = [_plus(start.point, offset) for offset in offsets]
    if touch:
        await _slide(run, [start], [[stop] for stop in stops], hold=hold)
    else:
        await _drag_mouse(run, start, stops, hold)


async def _aim_to_slide(element: Handle) -> ClickPoint:
    """A finger that slides clicks nothing, so it may land on the links that fill a carousel."""
    try:
        return await _aim(element)
    except OutOfReach:
        return await _aim(element, nested=True)


async def _aim(element: Handle, force: bool = False, *, nested: bool = False) -> ClickPoint:
    """Touches go through the tab's session, whose routing may lag, so pages above are guarded."""
    start = await wait_for_click_point(element, force=force, allow_nested=nested)
    above = [frame.document for frame in element.document.frame.ancestors()]
    return replace(start, point=start.page_point, local_ancestors=above, allows_nested=nested)


async def _slide(
    run: ActionRun,
    starts: Sequence[ClickPoint],
    stops: Sequence[Sequence[Point]],
    *,
    hold: float = 0,
    seconds: float = 0,
    rest: float = PAUSE_BEFORE_RELEASE,
) -> None:
    """Put a finger on each start, move them through the stops, and lift them after a `rest`."""
    element, top_world = starts[0].element, run.tab.frames.main.document.world
    async with _judged(run, element) as landed:
        with Fingers(run.tab) as fingers:
            for start in starts:
                press = partial(fingers.press, start.point)
                outcome = await guarded_touch(run.tab, start, "pointerdown", run.commit, press)
                require_press(run, outcome, may_retract=start is starts[0])
            await landed()
            await anyio.sleep(hold)
            began = anyio.current_time()
            for nth, points in enumerate(stops, 1):
                await anyio.sleep_until(began + seconds * nth / len(stops))
                # Points count in CSS pixels, which grow as the browser zooms under the fingers.
                shrink = 1 / await top_world.call(float, "gestureZoom") if len(starts) > 1 else 1
                _require_same_page(run, element)
                moving = fingers.move([_times(point, shrink) for point in points])
                if not rest and nth == len(stops):
                    # Any wait would take the speed out of a swipe.
                    await fingers.lift()
                    run.tab.part(_Earlier).glide_ends_at = anyio.current_time() + _LONGEST_GLIDE
                await moving
            if rest:
                await anyio.sleep(rest)
                await _lift(run, element, fingers.lift)


async def _drag_mouse(run: ActionRun, start: ClickPoint, stops: list[Point], hold: float) -> None:
    tab, element = run.tab, start.element
    # What hovering alone brings up is no effect of the drag.
    await mouse.move(tab, start.page_point)
    await element.world.call(None, "nextFrame")
    async with _judged(run, element, touch=False) as landed:
        try:
            require_press(run, await guarded_press(tab, start, run.commit), may_retract=True)
            await landed()
            await anyio.sleep(hold)
            for point in stops:
                _require_same_page(run, element)
                await mouse.move(tab, point)
            await anyio.sleep(PAUSE_BEFORE_RELEASE)
            # Some pages decide on the drop zone only at the second move over it.
            await mouse.move(tab, tab.pointer)
            await _lift(run, element, partial(mouse.release, tab, "left"))
        finally:
            if tab.held_buttons:
                mouse.abort_drag(tab, start.point)


@asynccontextmanager
async def _judged(
    run: ActionRun, element: Handle, *, touch: bool = True, counts_attributes: bool = False
) -> AsyncIterator[Callable[[], Awaitable[None]]]:
    """Fail unless the block's input had an effect. It calls what this gives once it has landed."""
    # What a frame does not scroll, the page around it does.
    frame = element.document.frame
    worlds = [element.document.world, *(above.document.world for above in frame.ancestors())]
    with ExitStack() as undo:
        sent = undo.enter_context(watch_sending(run.tab))
        for world in worlds:
            undo.callback(world.post, "endDrag")
            source = element.arg if world is worlds[0] else None
            await world.call(bool, "watchDrag", source, None, run.deadline.remaining * 1000)
            if touch:
                undo.callback(world.post, "endFingers")
                await world.call(None, "watchFingers", run.deadline.remaining * 1000)

        async def landed() -> None:
            sent.begin()
            for world in worlds:
                await world.call(None, "gestureBegins", counts_attributes)

        try:
            yield landed
        except PageChangedError:
            if run.committed and not (run.activity.began or run.activity.commits):
                raise NotActionable("was pressed, but its page went away before the end") from None
            raise
        await require_gesture_taken(run, element, worlds, sent)


async def _lift(run: ActionRun, element: Handle, lift: Callable[[], Awaitable[object]]) -> None:
    """The browser drops input while a dialog is open, and the page answers only after it."""
    await element.world.call(bool, "wasSwallowed")
    _require_same_page(run, element)
    await lift()


def _require_same_page(run: ActionRun, element: Handle) -> None:
    run.require_page_stays()
    if not element.document.is_current:
        raise PageChangedError("The page navigated during the gesture.")


async def _finger_offset(middle: ClickPoint, growth: float, screen: Point) -> Point:
    """The widest at which both fingers land on the element, and stay in the viewport."""
    offsets = [
        _times(axis, radius)
        for radius in _PINCH_RADII
        for axis in _PINCH_AXES
        if radius * growth <= min(_room(middle, way, screen) for way in (axis, _times(axis, -1)))
    ]
    points = [point for offset in offsets for point in _either_side(middle.frame_point, offset)]
    nested = middle.allows_nested
    hits = await reaching(middle.element, points, every=True, nested=nested) if points else []
    for nth, offset in enumerate(offsets):
        if 2 * nth in hits and 2 * nth + 1 in hits:
            return offset
    raise NotActionable("has no room for two fingers")


async def _screen_size(run: ActionRun) -> Point:
    screen = (await read_layout(run.tab)).screen
    return screen.width, screen.height


def _room(start: ClickPoint, heading: Point, screen: Point) -> float:
    """How many times `heading` fits between the start and the viewport's edge."""
    return min(
        (size - 1 - at) / step if step > 0 else at / -step
        for at, step, size in zip(start.point, heading, screen, strict=True)
        if step
    )


def _plus(point: Point, offset: Point) -> Point:
    return point[0] + offset[0], point[1] + offset[1]


def _times(offset: Point, factor: float) -> Point:
    return offset[0] * factor, offset[1] * factor


def _either_side(middle: Point, offset: Point) -> list[Point]:
    return [_plus(middle, _times(offset, -1)), _plus(middle, offset)]


def _between(start: Point, end: Point, steps: int) -> list[Point]:
    """Even steps that leave out the start."""
    way = _plus(end, _times(start, -1))
    return [_plus(start, _times(way, nth / steps)) for nth in range(1, steps + 1)]
