"""An accessibility node's states and value, with the browser's odd spellings made plain."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from cdp_client.model import roles
from cdp_client.model.ax import AXNode, AXValue, ElementFacts
from cdp_client.model.node import State

MASK = "********"
# A shorter secret, or a plain word, would be found in text that has nothing to do with it.
_SHORTEST_SOUGHT = 6
_BULLETS = "•◦■"

_TRISTATE = {"checked", "pressed", "expanded", "selected"}
_FLAGS = {"disabled", "required", "readonly", "focused", "busy", "modal"}
_FLAGS |= {"multiline", "multiselectable", "invisible", "covered"}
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


def read_value(ax: AXNode, role: str, facts: ElementFacts | None) -> str | None:
    value = ax.value.value
    if role in _RANGES:
        spoken = next((p.value.value for p in ax.properties if p.name == "valuetext"), None)
        value = value if value == MASK else spoken or value
    if facts is not None and facts.value is not None:
        value = facts.value
    if value is None or value == "":
        return None
    text = _number(value)
    # Even the browser's bullets would give the length away.
    if (facts is not None and facts.password) or (role == "textbox" and not text.strip("•")):
        return MASK
    return text


def _any_of(secrets: Iterable[str], *patterns: str) -> re.Pattern[str] | None:
    longest_first = sorted(secrets, key=len, reverse=True)
    choices = [r"\s+".join(map(re.escape, secret.split())) for secret in longest_first]
    either = "|".join(filter(None, (*choices, *patterns)))
    return re.compile(rf"(?<![\w•])(?:{either})(?![\w•])") if either else None


def mask_quoted(text: str, secrets: list[str]) -> str:
    """A text that the browser made from fields with these values, without them."""
    pattern = _any_of({*secrets, *("•" * len(secret) for secret in secrets)})
    text = pattern.sub(MASK, text) if pattern else text
    # The browser may join a hidden field's value to the words around it.
    for secret in secrets:
        text = text.replace(secret, MASK) if len(secret.strip()) > 2 else text
    return text


def mask_secrets(nodes: dict[str, AXNode], facts: Mapping[int, ElementFacts]) -> None:
    """Replace the nodes whose value is a secret, and those in which the page repeats one."""
    values, bullets = set(), set()
    # Fields that this tree lacks, so that the number of their bullets is unknown.
    unread = {fact.node for fact in facts.values() if fact.password}
    for key, ax in nodes.items():
        if not ax.value.value and ax.backend_id not in facts:
            continue
        fact = facts.get(ax.backend_id)
        if ax.value.value and ((fact and fact.password) or _is_drawn_as_bullets(ax, nodes)):
            value = str(ax.value.value)
            bullets.add("•" * len(value))
            if len(value) >= _SHORTEST_SOUGHT and value.strip("•") and not value.isalpha():
                values.add(value)
            nodes[key] = replace(ax, value=AXValue(MASK))
        if fact is not None and not ax.ignored and "aria-hidden" not in fact.states:
            unread.discard(ax.backend_id)
    in_names = _any_of(values | bullets, "•{4,}" if unread else "")
    if in_names is None:
        return
    in_text = _any_of(values)
    for key, ax in nodes.items():
        if pattern := in_text if ax.role.value in ("StaticText", "RootWebArea") else in_names:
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
