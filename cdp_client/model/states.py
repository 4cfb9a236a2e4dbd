"""An accessibility node's states and value, with the browser's odd spellings made plain."""

from __future__ import annotations

from cdp_client.model import roles
from cdp_client.model.ax import AXNode, Facts
from cdp_client.model.node import State

MASK = "********"

_TRISTATE = {"checked", "pressed", "expanded", "selected"}
_FLAGS = {"disabled", "required", "readonly", "focused", "busy", "modal"}
_FLAGS |= {"multiline", "multiselectable"}
_RANGES = {"slider", "spinbutton", "progressbar", "meter", "scrollbar"}
_NOT_A_HANDLE = roles.CONTROLS | roles.SCOPES | {"document", "heading"}


def _number(value: object) -> str:
    # Ranges are single-precision floats in the browser.
    return f"{value:.7g}" if isinstance(value, float) else str(value)


def read_states(ax: AXNode, role: str, in_editor: bool = False) -> dict[str, State]:
    states: dict[str, State] = {}
    for prop in ax.properties:
        name, value = prop.name, prop.value.value
        if name in _FLAGS:
            if value in (True, "true"):
                states[name] = True
        elif name in _TRISTATE:
            states[name] = "mixed" if value == "mixed" else value in (True, "true")
        elif name == "focusable":
            if value and role not in _NOT_A_HANDLE:
                states[name] = True
        elif name == "level":
            if role != "listitem" and isinstance(value, int):
                states[name] = value
        elif name == "invalid":
            if value not in (None, False, "false"):
                states[name] = True
        elif name == "editable":
            if not in_editor and role not in roles.FIELDS:
                states[name] = True
        elif name == "hasPopup":
            if value not in (None, "false") and role != "combobox":
                states["haspopup"] = str(value)
        elif name in ("valuemin", "valuemax") and isinstance(value, int | float):
            states[name[5:]] = value if isinstance(value, int) else float(_number(value))
        elif name == "live" and value in ("polite", "assertive") and role not in roles.ALERTS:
            states[name] = str(value)
    if "min" in states and states["min"] >= states.get("max", 0):  # type: ignore[operator]
        # An absent bound is reported as 0.
        states.pop("max", None)
        if not states["min"]:
            del states["min"]
    if "editable" in states:
        states.pop("focusable", None)
    return states


def read_value(ax: AXNode, role: str, facts: Facts | None) -> str | None:
    value = ax.value.value
    if role in _RANGES:
        spoken = next((p.value.value for p in ax.properties if p.name == "valuetext"), None)
        value = spoken or value
    if value is None or value == "":
        return None
    text = _number(value)
    # Even the browser's bullets would give the length away.
    if (facts is not None and facts.password) or (role == "textbox" and not text.strip("•")):
        return MASK
    return text
