"""An element written down: its chain, an instruction for a person, and the same in Python."""

from __future__ import annotations

from typing import Any

import msgspec

from cdp_client.model.flows.chains import Chain, Strategy
from cdp_client.model.text import escape_controls, printable, shorten

_NOUNS = {
    "textbox": "field",
    "searchbox": "search field",
    "spinbutton": "field",
    "combobox": "dropdown",
    "listbox": "list",
    "radio": "radio button",
    "menuitem": "menu item",
    "menuitemcheckbox": "menu item",
    "menuitemradio": "menu item",
    "treeitem": "item",
    "img": "image",
    "generic": "element",
}
_VERBS = {
    "click": "Click",
    "dblclick": "Double-click",
    "hover": "Point at",
    "fill": "Fill in",
    "type": "Type into",
    "select": "Choose an option in",
    "check": "Check",
    "uncheck": "Uncheck",
    "press": "Press a key in",
    "upload": "Give files to",
}
_USUAL_ACTION = dict.fromkeys(("textbox", "searchbox", "spinbutton", "slider"), "fill")
_USUAL_ACTION |= dict.fromkeys(("combobox", "listbox"), "select")
_USUAL_ACTION |= dict.fromkeys(("checkbox", "radio", "switch"), "check")
_CALLS = {"click": "click()", "fill": "fill(text)", "select": "select_option(label)"}


class Description(msgspec.Struct):
    chain: Chain
    role: str
    name: str
    ref: str | None = None
    # Nothing but its position tells it from its twins, so the chain will not survive a reorder.
    by_position: bool = False

    @property
    def usual_action(self) -> str:
        return _USUAL_ACTION.get(self.role, "click")

    def instruction(self, action: str | None = None) -> str:
        """Such as "Click the 'Export to CSV' button"."""
        name = f" '{shorten(self.name, 60)}'" if self.name else ""
        first = self.chain.strategies[0]
        place = first.record[0] if first.record else first.within and first.within.name
        where = f" in '{shorten(place, 60)}'" if place else ""
        verb = _VERBS[action or self.usual_action]
        return printable(f"{verb} the{name} {_NOUNS.get(self.role, self.role)}{where}")

    @property
    def description(self) -> str:
        return self.instruction()

    @property
    def python(self) -> str:
        call = _CALLS.get(self.usual_action, "check()")
        return f"await {python_locator(self.chain)}.{call}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "description": self.description,
            "selector": self.chain.to_dict(),
            "target": str(self.chain),
            "python": self.python,
            "role": self.role,
            "name": self.name,
            "ref": self.ref,
            "by_position": self.by_position,
        }

    def __str__(self) -> str:
        lines = [
            self.description,
            f"selector: {msgspec.json.encode(self.chain).decode()}",
            f"target: {self.chain}",
            f"python: {self.python}",
        ]
        if self.by_position:
            lines.append("Only its position tells it from its twins; give it a test id or a label.")
        return "\n".join(map(escape_controls, lines))


def python_locator(chain: Chain) -> str:
    """An expression on `page` that finds what the chain does. Page text stays a literal."""
    if len(chain.strategies) == 1 and (plain := _plain_call(chain.strategies[0])):
        return f"page.{plain}"
    return f"page.locator({chain.to_dict()!r})"


def _plain_call(strategy: Strategy) -> str | None:
    if strategy.record or strategy.within or strategy.top_frame:
        return None
    if strategy.type == "role" and strategy.name is not None:
        return f"get_by_role({strategy.value!r}, name={strategy.name!r}, exact=True)"
    return f"get_by_test_id({strategy.value!r})" if strategy.type == "testId" else None
