"""Raw keyboard and mouse input. It goes wherever the focus or the point is, unchecked."""

from __future__ import annotations

import math
from typing import Unpack

from cdp_client.actions import keyboard, mouse
from cdp_client.actions.mouse import Button, checked_button
from cdp_client.actions.raw_input import press_key, send_input
from cdp_client.actions.run import ActionOptions
from cdp_client.errors import InvalidInputError
from cdp_client.tab.keys import key_for
from cdp_client.tab.results import ActionResult
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Point


class Keyboard:
    """`page.keyboard`: sends keys to whatever has the focus.

    It waits for no element and reads nothing back, so prefer `Locator.fill` and `Locator.press`.
    Like a locator's actions, each method takes `timeout`, `observe`, `dialog` and `prompt_text`,
    waits for a navigation that it began, and returns an `ActionResult`.
    """

    def __init__(self, tab: Tab) -> None:
        self._tab = tab

    async def press(self, key: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """Press and release a key or a chord, such as `"Enter"` or `"Control+a"`.

        Raises:
            InvalidInputError: There is no such key.
        """
        return await press_key(self._tab, key, options)

    async def down(self, key: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """Hold a key down until `up`. A held `"Shift"` applies to later keys and clicks.

        Raises:
            InvalidInputError: There is no such key.
        """
        tab, held = self._tab, key_for(key)
        return await send_input(tab, "key down", lambda: keyboard.key_down(tab, held), options)

    async def up(self, key: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """Release a key that `down` holds.

        Raises:
            InvalidInputError: There is no such key.
        """
        tab, held = self._tab, key_for(key)
        return await send_input(tab, "key up", lambda: keyboard.key_up(tab, held), options)

    async def type(self, text: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """Press and release a key for each character of `text`."""
        tab = self._tab
        return await send_input(tab, "type", lambda: keyboard.type_keys(tab, text), options, text)

    async def insert_text(self, text: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """Insert text all at once, as an input method would, with no key events."""
        tab = self._tab
        return await send_input(
            tab, "insert", lambda: keyboard.insert_text(tab, text), options, text
        )


def _point(x: float, y: float) -> Point:
    if not all(isinstance(value, int | float) and math.isfinite(value) for value in (x, y)):
        raise InvalidInputError(f"({x!r}, {y!r}) is not a pair of numbers.")
    return x, y


class Mouse:
    """`page.mouse`: sends mouse events to a point, in CSS pixels from the viewport's top left.

    It does not check what is at the point, so prefer `Locator.click` for an element. Like a
    locator's actions, each method takes `timeout`, `observe`, `dialog` and `prompt_text`, waits for
    a navigation that it began, and returns an `ActionResult`. A coordinate that is not a number,
    or an unknown button, raises `InvalidInputError`.
    """

    def __init__(self, tab: Tab) -> None:
        self._tab = tab

    async def move(
        self, x: float, y: float, *, steps: int = 1, **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Move the pointer to a point in a straight line, with `steps` events on the way."""
        tab, point = self._tab, _point(x, y)
        return await send_input(tab, "mouse move", lambda: mouse.move(tab, point, steps), options)

    async def down(
        self, *, button: Button = "left", **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Press a button where the pointer is, and hold it until `up`."""
        checked_button(button)
        tab = self._tab
        return await send_input(tab, "mouse down", lambda: mouse.press(tab, button), options)

    async def up(
        self, *, button: Button = "left", **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Release a button where the pointer is."""
        checked_button(button)
        tab = self._tab
        return await send_input(tab, "mouse up", lambda: mouse.release(tab, button), options)

    async def click(
        self,
        x: float,
        y: float,
        *,
        button: Button = "left",
        click_count: int = 1,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Move to a point and click there, `click_count` times (1, 2 or 3)."""
        tab, point = self._tab, _point(x, y)
        checked_button(button, click_count)
        return await send_input(
            tab, "mouse click", lambda: mouse.click_at(tab, point, button, click_count), options
        )

    async def dblclick(
        self, x: float, y: float, *, button: Button = "left", **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Move to a point and double-click there."""
        return await self.click(x, y, button=button, click_count=2, **options)

    async def wheel(
        self, delta_x: float, delta_y: float, **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Turn the wheel where the pointer is. Positive pixels scroll right and down."""
        tab, delta = self._tab, _point(delta_x, delta_y)
        return await send_input(tab, "mouse wheel", lambda: mouse.wheel(tab, delta), options)
