"""Mouse events, and the click that is judged in the page as it arrives."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, Literal

import anyio
import msgspec

from cdp_client.actions.keyboard import held_modifiers
from cdp_client.elements.hit_test import ClickPoint, NotActionable
from cdp_client.errors import (
    BrowserClosedError,
    CdpError,
    DialogOpenError,
    InvalidInputError,
    TabCrashedError,
)
from cdp_client.protocol import input as input_
from cdp_client.tab import world
from cdp_client.tab.frames import Handle
from cdp_client.tab.tab import Tab
from cdp_client.tab.world import Evaluated, World
from cdp_client.util.geometry import Point
from cdp_client.wire.call import Call
from cdp_client.wire.session import Session

Button = Literal["left", "right", "middle"]

BUTTON_BITS: dict[str, int] = {"left": 1, "right": 2, "middle": 4}


class ClickOutcome(msgspec.Struct):
    """What the guard in the page saw of a click."""

    pressed: bool = False
    completed: bool = False
    # What the swallowed events were bound for.
    obstacle: str = ""
    # The press alone changed the element, as it does for a menu.
    reacted: bool = False
    downloads: bool = False


def _stale_at() -> float:
    """A guard ends by itself, so one whose arming took half of its lifetime is not used."""
    return anyio.current_time() + world.GUARD_SECONDS / 2


def mouse_event(
    kind: input_.DispatchMouseEventType, point: Point, **details: Any
) -> input_.DispatchMouseEvent:
    return input_.DispatchMouseEvent(type=kind, x=point[0], y=point[1], **details)


def checked_button(button: object, count: object = 1) -> None:
    if button not in BUTTON_BITS:
        raise InvalidInputError(
            f"{button!r} is not a mouse button.", hint="Use left, right or middle."
        )
    if count not in (1, 2, 3):
        raise InvalidInputError(f"{count!r} is not a click count.", hint="Use 1, 2 or 3.")


def _at_pointer(tab: Tab, kind: input_.DispatchMouseEventType, **details: Any) -> Call[Any]:
    buttons = sum(BUTTON_BITS[button] for button in tab.held_buttons)
    details |= {
        "buttons": buttons,
        "modifiers": held_modifiers(tab),
        "force": 0.5 if buttons else 0,
    }
    return tab.session.start(mouse_event(kind, tab.pointer, **details))


async def move(tab: Tab, to: Point, steps: int = 1) -> None:
    (x, y), steps = tab.pointer, max(1, steps)
    for step in range(1, steps + 1):
        tab.pointer = (x + (to[0] - x) * step / steps, y + (to[1] - y) * step / steps)
        await _at_pointer(tab, "mouseMoved", button=min(tab.held_buttons, default="none"))


def press(tab: Tab, button: Button) -> Call[Any]:
    tab.held_buttons.add(button)
    return _at_pointer(tab, "mousePressed", button=button, click_count=1)


def release(tab: Tab, button: Button) -> Call[Any]:
    tab.held_buttons.discard(button)
    return _at_pointer(tab, "mouseReleased", button=button, click_count=1)


def abort_drag(tab: Tab, origin: Point) -> None:
    """Put back what was picked up, without waiting."""
    tab.pointer = origin
    _at_pointer(tab, "mouseMoved", button="left").abandon()
    release(tab, "left").abandon()


async def wheel(tab: Tab, delta: Point) -> None:
    await _at_pointer(tab, "mouseWheel", delta_x=delta[0], delta_y=delta[1])


async def click_at(
    tab: Tab, point: Point, button: Button, count: int, session: Session | None = None
) -> None:
    """Sent all at once: no cancellation can come between a press and its release."""
    if session in (None, tab.session):
        tab.pointer = point
    modifiers = held_modifiers(tab)
    events = [mouse_event("mouseMoved", point, modifiers=modifiers)]
    for nth in range(1, count + 1):
        common = {"button": button, "click_count": nth, "modifiers": modifiers}
        events += [
            mouse_event("mousePressed", point, buttons=BUTTON_BITS[button], force=0.5, **common),
            mouse_event("mouseReleased", point, buttons=0, **common),
        ]
    for call in [(session or tab.session).start(event) for event in events]:
        await call


async def guarded_click(
    tab: Tab, click_point: ClickPoint, button: Button, count: int, on_sent: Callable[[], None]
) -> ClickOutcome:
    last_event = {"right": "contextmenu", "middle": "auxclick"}.get(button)
    last_event = last_event or ("click" if count == 1 else "dblclick")
    send = partial(_click_in, tab, click_point.element.world, click_point.point, button, count)
    return await _guarded(tab, click_point, last_event, on_sent, send)


async def _click_in(
    tab: Tab, world: World, point: Point, button: Button, count: int, judging: Call[Evaluated]
) -> None:
    """The browser drops input while a dialog is open, so a release that met one is sent again."""
    earlier = tab.dialogs[-1] if tab.dialogs else None
    await click_at(tab, point, button, count, world.session)
    if not judging.done and tab.dialogs and tab.dialogs[-1] is not earlier:
        await tab.until(lambda: tab.dialog is None)
        if held := await world.call(int, "heldCount"):
            details = {"button": button, "click_count": held, "modifiers": held_modifiers(tab)}
            await world.session.start(mouse_event("mouseReleased", point, buttons=0, **details))


async def click_if_plain(
    tab: Tab, element: Handle, on_sent: Callable[[], None]
) -> ClickOutcome | None:
    """A guarded left click in two round trips; None, with no input sent, if it needs aiming."""
    world = element.world
    if element.pixels is not None or element.document.frame is not tab.frames.main:
        return None
    await world.install()
    pressing, judging = world.start("wasPressed"), world.start("clickOutcome")
    aiming = world.begin(Point | None, "armIfPlain", element.arg, "click")
    too_late = _stale_at()
    needs_disarming = True
    try:
        point = await aiming
        # An outcome so early is that of a person's click.
        if point is None or judging.done or anyio.current_time() > too_late:
            needs_disarming = point is not None
            return None
        on_sent()
        sending = _click_in(tab, world, point, "left", 1, judging)
        outcome = await _judge(tab, world, pressing, judging, sending)
        needs_disarming = not outcome.completed
        return outcome
    finally:
        if needs_disarming:
            world.post("disarm")


async def guarded_press(
    tab: Tab, click_point: ClickPoint, on_sent: Callable[[], None]
) -> ClickOutcome:
    """Press the left button and keep it down. The caller releases it."""

    async def send(judging: Call[Evaluated]) -> None:
        await move(tab, click_point.page_point)
        await press(tab, "left")

    return await _guarded(tab, click_point, "pointerdown", on_sent, send)


async def _guarded(
    tab: Tab,
    click_point: ClickPoint,
    last_event: str,
    on_sent: Callable[[], None],
    send: Callable[[Call[Evaluated]], Awaitable[None]],
) -> ClickOutcome:
    world = click_point.element.world
    above = [document.world for document in click_point.local_ancestors]
    try:
        too_late = _stale_at()
        pressing, judging = world.start("wasPressed"), world.start("clickOutcome")
        arming = [world.begin(None, "arm", click_point.element.arg, last_event)]
        arming += [outer.begin(None, "arm", None, last_event) for outer in above]
        for step in arming:
            await step
        if anyio.current_time() > too_late:
            raise NotActionable("is in a page that answers too slowly for a click to be checked")
        on_sent()
        outcome = await _judge(tab, world, pressing, judging, send(judging))
        for outer in above if not outcome.pressed else ():
            outcome.obstacle = (
                outcome.obstacle or (await outer.call(ClickOutcome, "disarm")).obstacle
            )
        return outcome
    finally:
        for armed in (world, *above):
            armed.post("disarm")


async def _judge(
    tab: Tab,
    world: World,
    pressing: Call[Evaluated],
    judging: Call[Evaluated],
    sending: Awaitable[None],
) -> ClickOutcome:
    try:
        await sending
        if not judging.done:
            world.post("disarm")
        return await world.read(judging, ClickOutcome)
    except CdpError as error:
        # The press itself may have navigated, closed the tab or opened a dialog.
        if judging.done:
            with suppress(CdpError):
                return await world.read(judging, ClickOutcome)
        if isinstance(error, TabCrashedError | BrowserClosedError):
            raise
        # Or the document went for reasons of its own, before the press could reach it.
        pressed = isinstance(error, DialogOpenError) or await world.has_confirmed(pressing)
        return ClickOutcome(pressed=pressed, reacted=pressed)
