"""Dragging one element onto another, and judging whether the page took that or a gesture."""

from __future__ import annotations

from contextlib import ExitStack, suppress
from functools import partial

import anyio
import msgspec

from cdp_client.actions import mouse
from cdp_client.actions.click_guard import guarded_press
from cdp_client.actions.drop_requests import Sent, watch_sending
from cdp_client.actions.run import ActionRun
from cdp_client.elements.by_ref import Finder, Found
from cdp_client.elements.hit_test import (
    ClickPoint,
    NotActionable,
    find_click_point,
    find_hover_point,
    wait_for_click_point,
)
from cdp_client.elements.positions import at_position
from cdp_client.elements.read import bounding_box
from cdp_client.errors import NotActionableError, PageChangedError
from cdp_client.tab.frames import Handle
from cdp_client.tab.world import World
from cdp_client.util.geometry import Box, Point, Position
from cdp_client.util.text import printable, quote

_STEPS = 8
# In seconds. A list that wants a held press gives no sign of it, and gives up if the pointer moves
# early. A second try could drop twice, so the first is held as long as such lists ask for.
_HOLD = 1.1
# Some lists look for what is under the pointer on a timer.
PAUSE_BEFORE_RELEASE = 0.12
# For a refused item to glide back, and for a taken one to show.
_SETTLING = 1.5
_SHOWING = 1.0
# For a clock to tick, or a page to poll, once more.
_TICK = 1.1


class _DragOutcome(msgspec.Struct, rename="camel"):
    is_native: bool
    dropped: bool
    # An end is on a canvas or in a frame, where no change can be seen.
    is_drawn: bool
    # The item has another place in the document; `arrived` if that is in or beside the target.
    moved: bool
    arrived: bool
    changed: bool
    changed_beyond_numbers: bool
    alert: str
    # Only of a gesture. `zoom` is the page's new pinch zoom; `marked` is a changed attribute.
    scrolled: bool = False
    zoom: float | None = None
    selected: bool = False
    marked: bool = False


async def drag_element(run: ActionRun, item: Found, find_target: Finder) -> None:
    found, force = await find_target(run.deadline), run.arguments.force
    source = await _at(item, run.arguments.position)
    try:
        target = await _at(found, run.arguments.target_position)
        await (wait_for_click_point(target, force=True) if force else find_hover_point(target))
    except NotActionable as failure:
        raise NotActionable(f"cannot be dropped on {found}, which {failure.reason}") from None
    if run.arguments.trial:
        await wait_for_click_point(source, force=force)
        return
    worlds = list(dict.fromkeys([source.document.world, target.document.world]))
    with ExitStack() as undo:
        sent = undo.enter_context(watch_sending(run.tab))
        click_point, holds = await wait_for_click_point(source, force=force), False
        for world in worlds:
            ends = [end.arg if end.document.world is world else None for end in (source, target)]
            undo.callback(world.post, "endDrag")
            holds |= await world.call(bool, "watchDrag", *ends, run.deadline.remaining * 1000)
        await _press_move_release(
            run, click_point, target, sent, holds=holds and item.handle.pixels is None
        )
        await _require_taken(run, found, worlds, sent)


async def _at(end: Found, position: Position | None) -> Handle:
    if position is None:
        return end.handle
    nearest = await end.handle.world.call(Position, "nearestPosition", end.handle.arg, position)
    return await at_position(end, nearest)


async def _press_move_release(
    run: ActionRun, click_point: ClickPoint, target: Handle, sent: Sent, *, holds: bool
) -> None:
    tab, world, (x, y) = run.tab, click_point.element.world, click_point.page_point
    try:
        if run.arguments.force:
            run.commit()
            await mouse.move(tab, (x, y))
            await mouse.press(tab, "left")
        elif not (outcome := await guarded_press(tab, click_point, run.commit)).pressed:
            run.retract()
            raise NotActionable(f"is covered by {printable(outcome.obstacle) or 'something'}")
        if holds:
            await anyio.sleep(min(_HOLD, run.deadline.remaining / 2))
        await world.call(None, "dragMoves")
        # A few pixels start the drag, before the target is scrolled into view.
        await mouse.move(tab, (x + 6, y + 6), steps=2)
        point = await _drop_point(target)
        await world.call(None, "dragIsAimed")
        await mouse.move(tab, point, steps=run.arguments.steps or _STEPS)
        await anyio.sleep(PAUSE_BEFORE_RELEASE)
        # Some pages decide on the drop zone only at the second move over it.
        await target.world.call(None, "nextFrame")
        await mouse.move(tab, tab.pointer)
        sent.begin()
        await mouse.release(tab, "left")
    except PageChangedError:
        if run.committed and tab.held_buttons:
            raise NotActionable("was picked up, but the page changed before the drop") from None
        raise
    finally:
        if tab.held_buttons:
            mouse.abort_drag(tab, click_point.page_point)


async def _drop_point(target: Handle) -> Point:
    with suppress(NotActionable):
        return (await find_click_point(target, needs_enabled=False, allow_nested=True)).page_point
    # What is being dragged may itself lie over the target.
    box = await bounding_box(target)
    if box is None:
        raise NotActionable("was picked up, but its target vanished")
    return Box(**box).at(0.5, 0.5)


async def _require_taken(run: ActionRun, target: Found, worlds: list[World], sent: Sent) -> None:
    seen = await _outcomes(run, worlds, sent, is_pixels=target.handle.pixels is not None)
    if seen is None or _is_taken(run, sent, seen):
        return
    is_misplaced = any(one.moved for one in seen)
    reason = "the item was moved to another place on the way" if is_misplaced else ""
    raise NotActionableError(
        f"{target} did not accept the drop: {_explain(sent, seen, reason)}",
        hint="Drag the item's handle, if it has one, to the element that is the drop zone.",
    )


async def require_gesture_taken(
    run: ActionRun, element: Handle, worlds: list[World], sent: Sent
) -> None:
    is_pixels = element.pixels is not None and element.pixels.pixel_target.kind != "point"
    seen = await _outcomes(run, worlds, sent, is_pixels=is_pixels)
    if seen is None:
        return
    if _is_taken(run, sent, seen) and not _is_surely_taken(run, sent, seen):
        # A drag learns what goes on by itself while it is held. A gesture has no time for that.
        sent.end()
        for world in worlds:
            await world.call(None, "gestureIsOver")
        seen = await run.poll(partial(_read, worlds), partial(_is_surely_taken, run, sent), _TICK)
    if zoom := seen[-1].zoom:
        run.result.notes.append(f"The browser zoomed the whole page, to {zoom:.0%}.")
    elif any(one.scrolled for one in seen):
        run.result.notes.append("It scrolled.")
    if _is_taken(run, sent, seen) or any(one.moved for one in seen):
        return
    reason = "it only selected text" if any(one.selected for one in seen) else ""
    raise NotActionableError(
        f"Nothing took the {run.result.action}: {_explain(sent, seen, reason)}",
        hint="Its input did reach the element. Try another element, or another gesture.",
    )


async def _outcomes(
    run: ActionRun, worlds: list[World], sent: Sent, *, is_pixels: bool
) -> list[_DragOutcome] | None:
    """What was left once the page settled. None, with a note, if that cannot be seen."""

    async def is_over() -> bool:
        return all([await world.call(bool, "isDragOver") for world in worlds])

    read = partial(_read, worlds)
    await run.poll(is_over, lambda over: over and not sent.is_waiting, _SETTLING)
    seen = await read()
    is_unseen = is_pixels or any(one.is_drawn for one in seen)
    if is_unseen and not (_is_taken(run, sent, seen) or _is_refused(seen)):
        run.result.notes.append("What it did to a canvas or a frame cannot be read back.")
        return None
    return await run.poll(read, partial(_is_taken, run, sent), _SHOWING)


async def _read(worlds: list[World]) -> list[_DragOutcome]:
    return [await world.call(_DragOutcome, "dragOutcome") for world in worlds]


def _is_refused(seen: list[_DragOutcome]) -> bool:
    return any(one.is_native for one in seen) and not any(one.dropped for one in seen)


def _is_taken(run: ActionRun, sent: Sent, seen: list[_DragOutcome]) -> bool:
    has_sign = any(one.changed for one in seen) or sent.was_accepted
    return _is_surely_taken(run, sent, seen) or (has_sign and not _is_refused(seen))


def _is_surely_taken(run: ActionRun, sent: Sent, seen: list[_DragOutcome]) -> bool:
    """By more than a clock or a page that polls would do by itself."""
    if _is_refused(seen):
        # A list may sort as the item passes over it, and take no notice of the drop.
        return any(one.arrived for one in seen)
    activity = run.activity
    set_off = activity.began or activity.dialogs or activity.downloads or activity.windows_requested
    has_changed = any(one.changed_beyond_numbers or one.scrolled or one.marked for one in seen)
    return bool(set_off or has_changed or (sent.has_written and sent.was_accepted))


def _explain(sent: Sent, seen: list[_DragOutcome], reason: str) -> str:
    if not reason and sent.failure:
        reason = f"its request failed with {printable(sent.failure)}"
    usual = "nothing moved" if _is_refused(seen) else "nothing changed, and no request was sent"
    said = "".join(f" The page says {quote(one.alert)}." for one in seen if one.alert)
    return f"{reason or usual}.{said}"
