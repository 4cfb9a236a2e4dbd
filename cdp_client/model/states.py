"""An accessibility node's states and value, with the browser's odd spellings made plain."""

from __future__ import annotations

import re
from collections.abc import Mapping

from msgspec.structs import replace

from cdp_client.model import roles
from cdp_client.model.ax import AXNode, AXValue, Facts
from cdp_client.model.node import State

MASK = "********"
# The DOM's note of which of "name" and "description" come from an unrendered password field.
QUOTES_PASSWORD = "quotes-password"
_BULLETS = "•◦■"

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
    # An absent bound is reported as 0, and only a spin button has no default ones.
    if role == "spinbutton" or states.get("min") == states.get("max"):
        for bound in ("min", "max"):
            if states.get(bound) == 0:
                del states[bound]
    if "editable" in states:
        states.pop("focusable", None)
    return states


def read_value(ax: AXNode, role: str, facts: Facts | None) -> str | None:
    value = ax.value.value
    if role in _RANGES:
        spoken = next((p.value.value for p in ax.properties if p.name == "valuetext"), None)
        value = value if value == MASK else spoken or value
    if value is None or value == "":
        return None
    text = _number(value)
    # Even the browser's bullets would give the length away.
    if (facts is not None and facts.password) or (role == "textbox" and not text.strip("•")):
        return MASK
    return text


def mask_passwords(nodes: dict[str, AXNode], facts: Mapping[int, Facts]) -> None:
    """Replace the nodes whose value is a password, or whose name or description holds one."""
    secrets = set()
    # Fields that this tree lacks, so that the number of their bullets is unknown.
    unread = {fact.node for fact in facts.values() if fact.password}
    for key, ax in nodes.items():
        if not ax.value.value and ax.backend_id not in facts:
            continue
        fact = facts.get(ax.backend_id)
        if fact is not None and QUOTES_PASSWORD in fact.states:
            fields = {"name": ax.name, "description": ax.description}
            quoting = str(fact.states[QUOTES_PASSWORD]).split()
            secrets |= {str(text.value or "") for name, text in fields.items() if name in quoting}
        if ax.value.value and ((fact and fact.password) or _is_drawn_as_bullets(ax, nodes)):
            value = str(ax.value.value)
            secrets |= {value, "•" * len(value)}
            nodes[key] = replace(ax, value=AXValue(MASK))
        if fact is not None and not ax.ignored and "aria-hidden" not in fact.states:
            unread.discard(ax.backend_id)
    choices = [r"\s+".join(map(re.escape, s.split())) for s in sorted(secrets, key=len)[::-1]]
    choices = [choice for choice in choices if choice] + ["•{4,}"] * bool(unread)
    if not choices:
        return
    pattern = re.compile(rf"(?<![\w•])(?:{'|'.join(choices)})(?![\w•])")
    for key, ax in nodes.items():
        if ax.role.value not in ("StaticText", "RootWebArea"):
            for field in ("name", "description"):
                masked, count = pattern.subn(MASK, str(getattr(ax, field).value or ""))
                if count:
                    nodes[key] = replace(nodes[key], **{field: AXValue(masked)})


def _is_drawn_as_bullets(field: AXNode, nodes: Mapping[str, AXNode]) -> bool:
    """Whether CSS hides this field's text, though the browser reports its value."""
    editor = nodes.get(field.child_ids[-1]) if field.child_ids else None
    text = nodes.get(editor.child_ids[0]) if editor and editor.child_ids else None
    if text is None or text.role.value != "StaticText" or field.role.value not in roles.FIELDS:
        return False
    drawn = str(text.name.value or "")
    return bool(drawn) and not drawn.strip(_BULLETS)
