"""A click that a guard in the page checks as it arrives, so that it hits no other element."""

from __future__ import annotations

from collections.abc import Sequence

from cdp_client.actions import mouse
from cdp_client.actions.keyboard import holding
from cdp_client.actions.mouse import Button, guarded_click
from cdp_client.actions.run import ActionRun
from cdp_client.elements.hit_test import NotActionable, wait_for_click_point
from cdp_client.tab.frames import Handle
from cdp_client.tab.keys import Key
from cdp_client.util.text import printable


async def click_element(
    run: ActionRun,
    element: Handle,
    button: Button = "left",
    count: int = 1,
    keys: Sequence[Key] = (),
) -> None:
    """Click, and raise `NotActionable` unless the element itself got the click."""
    was_committed = run.committed
    is_simple = (button, count) == ("left", 1) and not keys
    outcome = await mouse.click_if_plain(run.tab, element, run.commit) if is_simple else None
    if outcome is None:
        click_point = await wait_for_click_point(element)
        with holding(run.tab, keys):
            outcome = await guarded_click(run.tab, click_point, button, count, run.commit)
    run.activity.expects_download |= outcome.downloads
    cover = printable(outcome.obstacle)
    if outcome.completed:
        return
    if outcome.pressed and (outcome.reacted or not cover):
        run.result.notes.append("It reacted to the press, before a whole click could reach it.")
    elif outcome.pressed:
        raise NotActionable(f"was pressed, but {cover} took its place before the release")
    elif cover:
        if not was_committed:
            run.retract()
        raise NotActionable(f"is covered by {cover}")
    else:
        raise NotActionable("never received the click that was sent, which is not repeated")
