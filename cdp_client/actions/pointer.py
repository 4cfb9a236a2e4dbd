"""Actions with the pointer: click, hover and scroll."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, get_args

from cdp_client.actions import mouse
from cdp_client.actions.keyboard import holding
from cdp_client.actions.mouse import Button, guarded_click
from cdp_client.actions.run import ActionRun
from cdp_client.elements.hit_test import (
    Alignment,
    ClickPoint,
    NotActionable,
    OutOfReach,
    find_click_point,
)
from cdp_client.errors import InvalidInputError
from cdp_client.snapshots.capture import owner_of
from cdp_client.tab.frames import Handle
from cdp_client.tab.keys import Key
from cdp_client.util.text import printable

Direction = Literal["up", "down", "left", "right", "top", "bottom"]

_ALIGNMENTS: tuple[Alignment, ...] = ("center", "end", "start")
_WHEEL, _WHEEL_TO_END = 300, 100_000


async def wait_for_click_point(
    element: Handle, *, needs_enabled: bool = True, allow_nested: bool = False
) -> ClickPoint:
    """Try other scroll positions too: a sticky bar covers only some of them."""
    obstacles = []
    for alignment in (None, *_ALIGNMENTS):
        try:
            return await find_click_point(
                element, needs_enabled=needs_enabled, allow_nested=allow_nested, alignment=alignment
            )
        except OutOfReach as obstacle:
            obstacles.append(obstacle)
    raise obstacles[1] if obstacles[1].cover else obstacles[0]


async def aim_anywhere_on(element: Handle) -> ClickPoint:
    """For hovering and dropping, where a control inside the element does no harm."""
    with suppress(OutOfReach):
        return await find_click_point(element, needs_enabled=False)
    return await wait_for_click_point(element, needs_enabled=False, allow_nested=True)


async def click(
    run: ActionRun,
    element: Handle,
    button: Button = "left",
    count: int = 1,
    keys: Sequence[Key] = (),
) -> None:
    was_committed = run.committed
    is_simple = (button, count) == ("left", 1) and not keys
    verdict = await mouse.click_if_plain(run.tab, element, run.commit) if is_simple else None
    if verdict is None:
        click_point = await wait_for_click_point(element)
        with holding(run.tab, keys):
            verdict = await guarded_click(run.tab, click_point, button, count, run.commit)
    run.activity.expects_download |= verdict.downloads
    obstacle = printable(verdict.obstacle)
    if verdict.completed:
        return
    if verdict.pressed and (verdict.reacted or not obstacle):
        run.result.notes.append("It reacted to the press, before a whole click could reach it.")
    elif verdict.pressed:
        raise NotActionable(f"was pressed, but {obstacle} took its place before the release")
    elif obstacle:
        if not was_committed:
            run.retract()
        raise NotActionable(f"is covered by {obstacle}")
    else:
        raise NotActionable("never received the click that was sent, which is not repeated")


async def hover(run: ActionRun, element: Handle) -> None:
    click_point = await aim_anywhere_on(element)
    run.commit()
    await mouse.move(run.tab, click_point.page_point)
    if element.document.session is not run.tab.session:
        # The page's own routing may lag behind a scroll; the frame's session does not.
        await element.document.session.start(mouse.mouse_event("mouseMoved", click_point.point))
    if not element.document.is_current:
        raise NotActionable("was gone as the pointer reached it")


def check_scroll(direction: object, amount: object) -> None:
    if direction not in get_args(Direction):
        raise InvalidInputError(
            f"{direction!r} is not a direction.", hint=f"Use {', '.join(get_args(Direction))}."
        )
    if amount is not None and not (isinstance(amount, int | float) and 0 < amount < 1e9):
        raise InvalidInputError(f"{amount!r} is not a positive number of pixels.")


async def scroll(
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
    await hover(run, drawn)
    pixels = _WHEEL_TO_END if direction in ("top", "bottom") else amount or _WHEEL
    pixels *= -1 if direction in ("up", "left", "top") else 1
    await mouse.wheel(run.tab, (pixels, 0) if direction in ("left", "right") else (0, pixels))
    await drawn.world.call(None, "nextFrame")
    run.result.notes.append(f"Turned the wheel by {abs(pixels):g} px over it.")


async def scroll_into_view(run: ActionRun, element: Handle) -> None:
    # It need not be free of covers, only in view.
    with suppress(OutOfReach):
        await find_click_point(element, needs_enabled=False, allow_nested=True)
