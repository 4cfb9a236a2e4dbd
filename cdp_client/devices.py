"""Raw keyboard and mouse input. It goes wherever the focus or the point is, unchecked."""

from __future__ import annotations

import math
from collections.abc import Awaitable, Callable
from typing import Unpack

from cdp_client.actions import keyboard, mouse
from cdp_client.actions.mouse import Button, checked_button
from cdp_client.actions.run import ActionOptions, ActionRun, perform_on_page
from cdp_client.actions.secret_text import note_if_focus_is_secret
from cdp_client.errors import InvalidInputError
from cdp_client.tab.keys import key_for, parse_chord
from cdp_client.tab.results import ActionResult
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Point


class _Device:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab

    async def _send(
        self,
        action: str,
        send: Callable[[], Awaitable[object]],
        options: ActionOptions,
        text: str = "",
    ) -> ActionResult:
        async def step(run: ActionRun) -> None:
            await note_if_focus_is_secret(self._tab, text)
            run.commit()
            await send()

        return await perform_on_page(self._tab, action, step, options)


class Keyboard(_Device):
    async def press(self, key: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """Press a key or a chord, such as `Enter` or `Control+a`."""
        chord, text = parse_chord(key), key if len(key) == 1 else ""
        return await self._send("press", lambda: keyboard.press(self._tab, chord), options, text)

    async def down(self, key: str, **options: Unpack[ActionOptions]) -> ActionResult:
        held = key_for(key)
        return await self._send("key down", lambda: keyboard.key_down(self._tab, held), options)

    async def up(self, key: str, **options: Unpack[ActionOptions]) -> ActionResult:
        held = key_for(key)
        return await self._send("key up", lambda: keyboard.key_up(self._tab, held), options)

    async def type(self, text: str, **options: Unpack[ActionOptions]) -> ActionResult:
        return await self._send("type", lambda: keyboard.type_keys(self._tab, text), options, text)

    async def insert_text(self, text: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """Insert text as an input method would, with no key events."""
        return await self._send(
            "insert", lambda: keyboard.insert_text(self._tab, text), options, text
        )


def _point(x: float, y: float) -> Point:
    if not all(isinstance(value, int | float) and math.isfinite(value) for value in (x, y)):
        raise InvalidInputError(f"({x!r}, {y!r}) is not a pair of numbers.")
    return x, y


class Mouse(_Device):
    """Coordinates are CSS pixels from the viewport's top left corner."""

    async def move(
        self, x: float, y: float, *, steps: int = 1, **options: Unpack[ActionOptions]
    ) -> ActionResult:
        point = _point(x, y)
        return await self._send("mouse move", lambda: mouse.move(self._tab, point, steps), options)

    async def down(
        self, *, button: Button = "left", **options: Unpack[ActionOptions]
    ) -> ActionResult:
        checked_button(button)
        return await self._send("mouse down", lambda: mouse.press(self._tab, button), options)

    async def up(
        self, *, button: Button = "left", **options: Unpack[ActionOptions]
    ) -> ActionResult:
        checked_button(button)
        return await self._send("mouse up", lambda: mouse.release(self._tab, button), options)

    async def click(
        self,
        x: float,
        y: float,
        *,
        button: Button = "left",
        click_count: int = 1,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        point = _point(x, y)
        checked_button(button, click_count)
        return await self._send(
            "mouse click", lambda: mouse.click_at(self._tab, point, button, click_count), options
        )

    async def dblclick(
        self, x: float, y: float, *, button: Button = "left", **options: Unpack[ActionOptions]
    ) -> ActionResult:
        return await self.click(x, y, button=button, click_count=2, **options)

    async def wheel(
        self, delta_x: float, delta_y: float, **options: Unpack[ActionOptions]
    ) -> ActionResult:
        delta = _point(delta_x, delta_y)
        return await self._send("mouse wheel", lambda: mouse.wheel(self._tab, delta), options)
