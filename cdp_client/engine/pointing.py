"""Actions with the pointer."""

from __future__ import annotations

from cdp_client.driver.aiming import Aim, Alignment, Obstacle, OutOfReach, take_aim
from cdp_client.driver.frames import Handle
from cdp_client.driver.pointer import Button, guarded_click
from cdp_client.engine.acting import Act
from cdp_client.model.text import printable

_ALIGNMENTS: tuple[Alignment, ...] = ("center", "end", "start")


async def aim_at(element: Handle, *, needs_enabled: bool = True, allow_nested: bool = False) -> Aim:
    """Try other scroll positions too: a sticky bar covers only some of them."""
    obstacles = []
    for alignment in (None, *_ALIGNMENTS):
        try:
            return await take_aim(
                element, needs_enabled=needs_enabled, allow_nested=allow_nested, alignment=alignment
            )
        except OutOfReach as obstacle:
            obstacles.append(obstacle)
    raise obstacles[1] if obstacles[1].cover else obstacles[0]


async def click(
    act: Act, element: Handle, button: Button = "left", count: int = 1, modifiers: int = 0
) -> None:
    aim = await aim_at(element)
    was_committed = act.committed
    verdict = await guarded_click(act.tab, aim, button, count, modifiers, act.commit)
    act.journal.expects_download |= verdict.downloads
    obstacle = printable(verdict.obstacle)
    if verdict.completed:
        return
    if verdict.pressed and (verdict.reacted or not obstacle):
        act.result.notes.append("It reacted to the press, before a whole click could reach it.")
    elif verdict.pressed:
        raise Obstacle(f"was pressed, but {obstacle} took its place before the release")
    elif obstacle:
        if not was_committed:
            act.retract()
        raise Obstacle(f"is covered by {obstacle}")
    else:
        raise Obstacle("never received the click that was sent, which is not repeated")
