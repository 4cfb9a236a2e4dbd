"""A click that a guard in the page checks as it arrives, so that it hits no other element."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

import anyio
import msgspec

from cdp_client.actions import mouse
from cdp_client.actions.effects import start_flush
from cdp_client.actions.keyboard import held_modifiers, with_modifiers
from cdp_client.actions.listeners import listens_for_clicks
from cdp_client.actions.mouse import Button
from cdp_client.actions.run import ActionRun
from cdp_client.elements.hit_test import ClickPoint, NotActionable, wait_for_click_point
from cdp_client.errors import (
    BrowserClosedError,
    CdpError,
    DialogOpenError,
    TabCrashedError,
)
from cdp_client.tab import world
from cdp_client.tab.activity import ActivityLog
from cdp_client.tab.frames import Handle
from cdp_client.tab.keys import Key
from cdp_client.tab.tab import Tab
from cdp_client.tab.world import Evaluated, World
from cdp_client.util.geometry import Point
from cdp_client.util.text import printable
from cdp_client.wire.call import PendingCall


class ClickOutcome(msgspec.Struct):
    """What the guard in the page saw of a click."""

    pressed: bool = False
    completed: bool = False
    # What the swallowed events were bound for.
    obstacle: str = ""
    # The press alone changed the element, as it does for a menu.
    reacted: bool = False
    # It stayed where it was, and something came up over it after the press.
    covered: bool = False
    downloads: bool = False


def _stale_at() -> float:
    """A guard ends by itself, so one whose arming took half of its lifetime is not used."""
    return anyio.current_time() + world.GUARD_SECONDS / 2


async def click_element(
    run: ActionRun,
    element: Handle,
    button: Button = "left",
    count: int = 1,
    keys: Sequence[Key] | None = None,
    *,
    is_last_input: bool = False,
) -> None:
    """Click, and raise `NotActionable` unless the element itself got it, or it is forced."""
    was_committed, delay = run.committed, run.arguments.delay
    if run.arguments.steps:
        # The point is found again afterwards, as the page may react to these moves.
        aim = await wait_for_click_point(element, force=run.arguments.force)
        await mouse.approach(run.tab, aim.page_point, run.arguments.steps)
    if run.arguments.force:
        point = await wait_for_click_point(element, force=True)
        run.commit()
        with with_modifiers(run.tab, keys):
            await mouse.click_at(run.tab, point.point, button, count, element.world.session, delay)
        return
    is_simple = (button, count, keys, delay) == ("left", 1, None, 0)
    activity = run.activity if is_last_input else None
    outcome = await click_if_plain(run.tab, element, run.commit, activity) if is_simple else None
    if outcome is None:
        click_point = await wait_for_click_point(element)
        with with_modifiers(run.tab, keys):
            outcome = await guarded_click(run.tab, click_point, button, count, run.commit, delay)
    await require_click(run, element, outcome, may_retract=not was_committed)


async def require_click(
    run: ActionRun, element: Handle, outcome: ClickOutcome, *, may_retract: bool
) -> None:
    run.activity.expects_download |= outcome.downloads
    cover = printable(outcome.obstacle)
    if outcome.completed:
        return
    if outcome.pressed and (outcome.reacted or not cover):
        run.result.notes.append("It reacted to the press, before a whole click could reach it.")
    elif outcome.covered and not await listens_for_clicks(element):
        run.result.notes.append(f"It reacted to the press: {cover} came up over it.")
    elif outcome.pressed:
        raise NotActionable(f"was pressed, but {cover} took its place before the release")
    else:
        require_press(run, outcome, may_retract=may_retract, what="click")


def require_press(
    run: ActionRun, outcome: ClickOutcome, *, may_retract: bool, what: str = "press"
) -> None:
    """One that the guard swallowed has changed nothing, and so may be tried again."""
    if outcome.pressed:
        return
    if not outcome.obstacle:
        raise NotActionable(f"never received the {what} that was sent, which is not repeated")
    if may_retract:
        run.retract()
    raise NotActionable(f"is covered by {printable(outcome.obstacle)}")


async def click_if_plain(
    tab: Tab, element: Handle, on_sent: Callable[[], None], ending: ActivityLog | None = None
) -> ClickOutcome | None:
    """A guarded left click in two round trips; None, with no input sent, if it needs a hit test.

    If the click is `ending` an activity, its flush is sent as soon as the page has the click.
    """
    world = element.world
    if element.pixels is not None or element.document.frame is not tab.frames.main:
        return None
    await world.install()
    pressing, reporting = world.start("wasPressed"), world.start("clickOutcome")
    arming = world.begin(Point | None, "armIfPlain", element.arg, "click")
    too_late = _stale_at()
    needs_disarming = True
    try:
        point = await arming
        # An outcome so early is that of a person's click.
        if point is None or reporting.done or anyio.current_time() > too_late:
            needs_disarming = point is not None
            return None
        on_sent()
        if ending is not None:
            reporting.on_done = partial(_flush, ending, world)
        sending = _send_click(tab, world, point, "left", 1, reporting)
        outcome = await _send_and_read_outcome(tab, world, pressing, reporting, sending)
        needs_disarming = not outcome.completed
        return outcome
    finally:
        if needs_disarming:
            reporting.on_done = None
            world.post("disarm")
            if ending is not None:
                ending.flush = None


def _flush(activity: ActivityLog, world: World) -> None:
    """The page answers it only after the task in which it handles the click."""
    activity.flush = start_flush(world.session)


async def guarded_click(
    tab: Tab,
    click_point: ClickPoint,
    button: Button,
    count: int,
    on_sent: Callable[[], None],
    delay: float = 0,
) -> ClickOutcome:
    last_event = {"right": "contextmenu", "middle": "auxclick"}.get(button)
    last_event = last_event or ("click" if count == 1 else "dblclick")
    send = partial(
        _send_click, tab, click_point.element.world, click_point.point, button, count, delay=delay
    )
    return await _guarded(tab, click_point, last_event, on_sent, send)


async def guarded_press(
    tab: Tab, click_point: ClickPoint, on_sent: Callable[[], None]
) -> ClickOutcome:
    """Press the left button and keep it down. The caller releases it."""

    async def send(reporting: PendingCall[Evaluated]) -> None:
        await mouse.move(tab, click_point.page_point)
        await mouse.press(tab, "left")

    return await _guarded(tab, click_point, "pointerdown", on_sent, send)


async def guarded_touch(
    tab: Tab,
    click_point: ClickPoint,
    last_event: str,
    on_sent: Callable[[], None],
    touch: Callable[[], Awaitable[object]],
    lag: float = 0.25,
) -> ClickOutcome:
    """The browser may acknowledge a touch up to `lag` seconds before the page has its events."""

    async def send(reporting: PendingCall[Evaluated]) -> None:
        await touch()
        reporting.on_done = tab.notify
        with anyio.move_on_after(lag):
            await tab.until(lambda: reporting.done)

    return await _guarded(tab, click_point, last_event, on_sent, send)


async def _guarded(
    tab: Tab,
    click_point: ClickPoint,
    last_event: str,
    on_sent: Callable[[], None],
    send: Callable[[PendingCall[Evaluated]], Awaitable[None]],
) -> ClickOutcome:
    world = click_point.element.world
    above = [document.world for document in click_point.local_ancestors]
    try:
        too_late = _stale_at()
        pressing, reporting = world.start("wasPressed"), world.start("clickOutcome")
        element, nested = click_point.element, click_point.allows_nested
        arming = [world.begin(None, "arm", element.arg, last_event, nested)]
        arming += [outer.begin(None, "arm", None, last_event) for outer in above]
        for step in arming:
            await step
        if anyio.current_time() > too_late:
            raise NotActionable("is in a page that answers too slowly for a click to be checked")
        on_sent()
        outcome = await _send_and_read_outcome(tab, world, pressing, reporting, send(reporting))
        for outer in above if not outcome.pressed else ():
            outcome.obstacle = (
                outcome.obstacle or (await outer.call(ClickOutcome, "disarm")).obstacle
            )
        return outcome
    finally:
        for armed in (world, *above):
            armed.post("disarm")


async def _send_and_read_outcome(
    tab: Tab,
    world: World,
    pressing: PendingCall[Evaluated],
    reporting: PendingCall[Evaluated],
    sending: Awaitable[None],
) -> ClickOutcome:
    try:
        await sending
        if not reporting.done:
            world.post("disarm")
        return await world.read(reporting, ClickOutcome)
    except CdpError as error:
        # The press itself may have navigated, closed the tab or opened a dialog.
        if reporting.done:
            with suppress(CdpError):
                return await world.read(reporting, ClickOutcome)
        if isinstance(error, TabCrashedError | BrowserClosedError):
            raise
        # Or the document went for reasons of its own, before the press could reach it.
        pressed = isinstance(error, DialogOpenError) or await world.has_confirmed(pressing)
        return ClickOutcome(pressed=pressed, reacted=pressed)


async def _send_click(
    tab: Tab,
    world: World,
    point: Point,
    button: Button,
    count: int,
    reporting: PendingCall[Evaluated],
    delay: float = 0,
) -> None:
    """The browser drops input while a dialog is open, so a release that met one is sent again."""
    earlier = tab.dialogs[-1] if tab.dialogs else None
    await mouse.click_at(tab, point, button, count, world.session, delay)
    if not reporting.done and tab.dialogs and tab.dialogs[-1] is not earlier:
        await tab.until(lambda: tab.dialog is None)
        if held := await world.call(int, "heldCount"):
            details = {"button": button, "click_count": held, "modifiers": held_modifiers(tab)}
            await world.session.start(
                mouse.mouse_event("mouseReleased", point, buttons=0, **details)
            )
