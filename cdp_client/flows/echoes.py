"""The steps that Clippi's recorder writes for a checkbox or a radio button, but nobody took.

It notes the click that a label passes on to its box, and each change of a box as typing.
"""

from __future__ import annotations

from cdp_client.elements.field_state import read_field
from cdp_client.elements.properties import find_one
from cdp_client.elements.selectors import Selector
from cdp_client.tab.frames import Handle
from cdp_client.tab.tab import Tab


class Echoes:
    def __init__(self) -> None:
        self._clicked: set[Handle] = set()
        # The box whose label the last step clicked, and its state before that.
        self._by_label: tuple[Handle, str] | None = None

    async def is_echo(self, tab: Tab, action: str, selector: Selector, timeout: float) -> bool:
        """Ask before each step."""
        by_label, self._by_label = self._by_label, None
        element = (await find_one(tab, selector, timeout)).handle
        box, field = await read_field(element)
        if field.kind != "toggle":
            return False
        if action != "click":
            return action == "fill" and box in self._clicked
        self._clicked.add(box)
        if element != box:
            self._by_label = box, field.checked
            return False
        return by_label is not None and by_label[0] == box and by_label[1] != field.checked
