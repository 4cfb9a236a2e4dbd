"""Mouse events, and the click that is judged in the page as it arrives."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal

import msgspec

from cdp_client.driver.aiming import Aim
from cdp_client.driver.tab import Tab
from cdp_client.errors import CdpError, DialogOpenError, ProtocolError, TabCrashedError
from cdp_client.model.geometry import Point
from cdp_client.protocol import input as input_
from cdp_client.wire.call import Call
from cdp_client.wire.session import Session

Button = Literal["left", "right", "middle"]

BUTTON_BITS: dict[str, int] = {"left": 1, "right": 2, "middle": 4}


class Verdict(msgspec.Struct):
    """What the guard in the page saw of a click."""

    pressed: bool = False
    completed: bool = False
    # What the swallowed events were bound for.
    obstacle: str = ""
    # The press alone changed the element, as it does for a menu.
    reacted: bool = False
    downloads: bool = False


def mouse_event(
    kind: input_.DispatchMouseEventType, point: Point, **details: Any
) -> input_.DispatchMouseEvent:
    return input_.DispatchMouseEvent(type=kind, x=point[0], y=point[1], **details)


def _send_clicks(
    session: Session, point: Point, button: Button, count: int, modifiers: int
) -> list[Call[Any]]:
    """All at once: no cancellation can come between a press and its release."""
    events = [mouse_event("mouseMoved", point, modifiers=modifiers)]
    for nth in range(1, count + 1):
        common = {"button": button, "click_count": nth, "modifiers": modifiers}
        events.append(
            mouse_event("mousePressed", point, buttons=BUTTON_BITS[button], force=0.5, **common)
        )
        events.append(mouse_event("mouseReleased", point, buttons=0, **common))
    return [session.start(event) for event in events]


async def guarded_click(
    tab: Tab, aim: Aim, button: Button, count: int, modifiers: int, on_sent: Callable[[], None]
) -> Verdict:
    world = aim.element.world
    last_event = {"right": "contextmenu", "middle": "auxclick"}.get(button)
    last_event = last_event or ("click" if count == 1 else "dblclick")
    above = [document.world for document in aim.local_ancestors]
    try:
        arming = [world.begin(type(None), "arm", aim.element.arg, last_event)]
        arming += [outer.begin(type(None), "arm", None, last_event) for outer in above]
        judging = world.start("verdict")
        for step in arming:
            await step
        on_sent()
        try:
            for call in _send_clicks(world.session, aim.point, button, count, modifiers):
                await call
            world.post("disarm")
            verdict = await world.read(judging, Verdict)
        except CdpError as error:
            # The press itself may have navigated, closed the tab or opened a dialog.
            if judging.done:
                with suppress(CdpError):
                    return await world.read(judging, Verdict)
            if not isinstance(error, ProtocolError | DialogOpenError) and tab.session.ended:
                raise
            if isinstance(error, TabCrashedError):
                raise
            return Verdict(pressed=True, reacted=True)
        for outer in above if not verdict.pressed else ():
            verdict.obstacle = verdict.obstacle or (await outer.call(Verdict, "disarm")).obstacle
        return verdict
    finally:
        for armed in (world, *above):
            armed.post("disarm")
