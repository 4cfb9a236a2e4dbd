"""The keyboard, for things that are only drawn and so have no focus or value of their own."""

from __future__ import annotations

from cdp_client.driver import keyboard
from cdp_client.driver.aiming import Obstacle
from cdp_client.engine import pointing
from cdp_client.engine.acting import Act
from cdp_client.engine.resolve import Found
from cdp_client.engine.secret_text import note_secret
from cdp_client.model.states import MASK
from cdp_client.model.text import printable


async def focus(act: Act, found: Found) -> None:
    """Without a click, which would press a button."""
    await pointing.hover(act, found.handle)
    await found.handle.world.call(None, "underlyingFocus", found.handle.arg)
    act.result.notes.append("It is only pixels: keys go to its picture, with the pointer on it.")


async def type_text(act: Act, found: Found, text: str, secret: bool) -> None:
    await pointing.click(act, found.handle)
    world = found.handle.world
    await world.call(None, "nextFrame")
    if stray := await world.call(str | None, "underlyingStrayField", found.handle.arg):
        raise Obstacle(f"was clicked, but the focus is on {printable(stray)}, so nothing was typed")
    if secret:
        note_secret(act.tab, text)
    await keyboard.type_keys(act.tab, text)
    act.result.value = MASK if secret else None
    act.result.notes.append("It is only pixels: it was clicked, and the keys were not read back.")
