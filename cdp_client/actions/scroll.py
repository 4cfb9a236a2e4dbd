"""Scroll the page, an area of it, or what a canvas draws."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import Literal, get_args

import msgspec

from cdp_client.actions import mouse
from cdp_client.actions.effects import optional_wait
from cdp_client.actions.hover import hover_element
from cdp_client.actions.run import ActionRun
from cdp_client.elements.hit_test import NotActionable, OutOfReach, find_click_point
from cdp_client.errors import InvalidInputError
from cdp_client.snapshots.capture import owner_of, pointer_listeners
from cdp_client.tab.frames import Document, Handle
from cdp_client.util.geometry import Point

Direction = Literal["up", "down", "left", "right", "top", "bottom"]

_WHEEL, _WHEEL_TO_END = 300, 100_000
_WHEEL_ANSWER_SECONDS = 0.3


class _WheelArea(msgspec.Struct, rename="camel"):
    node: int
    size: float
    # It is known to take the wheel.
    listens: bool
    # It is mostly a canvas, whose movement we cannot see.
    is_drawn: bool


def check_scroll(direction: object, amount: object) -> None:
    if direction not in get_args(Direction):
        raise InvalidInputError(
            f"{direction!r} is not a direction.", hint=f"Use {', '.join(get_args(Direction))}."
        )
    if amount is not None and not (isinstance(amount, int | float) and 0 < amount < 1e9):
        raise InvalidInputError(f"{amount!r} is not a positive number of pixels.")


async def scroll_area(
    run: ActionRun, element: Handle | None, direction: Direction, amount: float | None
) -> None:
    if element is not None and element.pixels is not None:
        await _turn_wheel(run, element, direction, amount)
        return
    document = element.document if element else run.tab.frames.main.document
    for frame in run.tab.frames.children(document.frame) if element else ():
        # Scrolling an <iframe> means scrolling what it shows.
        if await owner_of(frame) == element:
            document, element = frame.document, None
            break
    await document.world.install()
    if await _scroll_by_wheel(run, document, element, direction, amount):
        return
    run.commit()
    moved, position, end = await document.world.call(
        tuple[int, int, int], "scroll", element and element.arg, direction, amount
    )
    await document.world.call(None, "nextFrame")
    what = f"Scrolled {abs(moved)} px" if moved else "It did not move"
    run.result.notes.append(f"{what}; now at {abs(position)} of {end} px.")


async def _scroll_by_wheel(
    run: ActionRun,
    document: Document,
    element: Handle | None,
    direction: Direction,
    amount: float | None,
) -> bool:
    """Whether it is a list that has no scroll position, and moves its content itself."""
    world, target = document.world, element and element.arg
    if await world.call(bool, "scrollsItself", target, direction):
        return False
    await pointer_listeners(document)
    if (found := await world.call(_WheelArea | None, "wheelArea", target, direction)) is None:
        return False
    area = Handle(document, found.node)
    world.post("keepScrollAround", area.arg)
    try:
        await hover_element(run, area)
    except NotActionable:
        world.post("restoreScrollAround")
        return False
    delta = _wheel_delta(direction, amount or round(found.size * 0.85))

    async def turn() -> bool:
        read = partial(world.call, str, "contentPlaces", area.arg)
        before = await read()
        await mouse.wheel(run.tab, delta)
        return await run.poll(read, before.__ne__, _WHEEL_ANSWER_SECONDS) != before

    has_moved = await turn()
    if has_moved:
        world.post("noteMovedByWheel", area.arg)
    if not (has_moved or found.is_drawn):
        world.post("restoreScrollAround")
        # A list that only may take the wheel, and does not, leaves it to what is around it.
        if not found.listens:
            return False
    outcome = "its content moved" if has_moved else "it did not move"
    if has_moved and direction in ("top", "bottom"):
        # Some lists take one step for each turn, however far.
        with optional_wait(run.deadline, run.deadline.remaining / 2) as waiting:
            while await turn():
                pass
        outcome = "it is not at the end yet" if waiting.cancelled_caught else "it is at the end"
    run.result.notes.append(
        f"Turned the wheel over it{'' if found.is_drawn else f', and {outcome}'}."
    )
    return True


def _wheel_delta(direction: Direction, pixels: float) -> Point:
    pixels = _WHEEL_TO_END if direction in ("top", "bottom") else pixels
    pixels *= -1 if direction in ("up", "left", "top") else 1
    return (pixels, 0) if direction in ("left", "right") else (0, pixels)


async def _turn_wheel(
    run: ActionRun, drawn: Handle, direction: Direction, amount: float | None
) -> None:
    """What is drawn has no scroll position to set."""
    await hover_element(run, drawn)
    delta = _wheel_delta(direction, amount or _WHEEL)
    await mouse.wheel(run.tab, delta)
    await drawn.world.call(None, "nextFrame")
    run.result.notes.append(f"Turned the wheel by {abs(sum(delta)):g} px over it.")


async def scroll_into_view(run: ActionRun, element: Handle) -> None:
    # It need not be free of covers, only in view.
    with suppress(OutOfReach):
        await find_click_point(element, needs_enabled=False, allow_nested=True)
