"""Scroll the page, an area of it, or what a canvas draws."""

from __future__ import annotations

from contextlib import suppress
from typing import Literal, get_args

from cdp_client.actions import mouse
from cdp_client.actions.hover import hover_element
from cdp_client.actions.run import ActionRun
from cdp_client.elements.hit_test import OutOfReach, find_click_point
from cdp_client.errors import InvalidInputError
from cdp_client.snapshots.capture import owner_of
from cdp_client.tab.frames import Handle

Direction = Literal["up", "down", "left", "right", "top", "bottom"]

_WHEEL, _WHEEL_TO_END = 300, 100_000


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
    run.commit()
    moved, position, end = await document.world.call(
        tuple[int, int, int], "scroll", element and element.arg, direction, amount
    )
    await document.world.call(None, "nextFrame")
    what = f"Scrolled {abs(moved)} px" if moved else "It did not move"
    run.result.notes.append(f"{what}; now at {abs(position)} of {end} px.")


async def _turn_wheel(
    run: ActionRun, drawn: Handle, direction: Direction, amount: float | None
) -> None:
    """What is drawn has no scroll position to set."""
    await hover_element(run, drawn)
    pixels = _WHEEL_TO_END if direction in ("top", "bottom") else amount or _WHEEL
    pixels *= -1 if direction in ("up", "left", "top") else 1
    await mouse.wheel(run.tab, (pixels, 0) if direction in ("left", "right") else (0, pixels))
    await drawn.world.call(None, "nextFrame")
    run.result.notes.append(f"Turned the wheel by {abs(pixels):g} px over it.")


async def scroll_into_view(run: ActionRun, element: Handle) -> None:
    # It need not be free of covers, only in view.
    with suppress(OutOfReach):
        await find_click_point(element, needs_enabled=False, allow_nested=True)
