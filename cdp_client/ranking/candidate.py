"""What a scorer is told about each thing that is ranked."""

from __future__ import annotations

import math

import msgspec

from cdp_client.model import roles
from cdp_client.model.node import State
from cdp_client.util.geometry import Box

MINOR_ROLES = {"option": 0.6, "gridcell": 0.5, "scrollbar": 0.2, "canvas": 0.4}


class Signals(msgspec.Struct):
    """What a scanned control's score is made of.

    Attributes:
        role_confidence: 1 for a role that the browser reports; less if only a listener, a
            cursor or its pixels suggest one.
        text_uniqueness: 1 over the number of controls in the region that have its name.
        depth: Levels below the top of the region, as a snapshot shows them.
        visual_match: How much it looks like something to act on: on screen, large and filled.
        text_match: How well it fits the query; None without one.
    """

    role_confidence: float
    text_uniqueness: float
    depth: int
    visual_match: float
    text_match: float | None = None


class Candidate(msgspec.Struct, frozen=True):
    """A control of a scan, or something that a visual scan saw, as a scorer gets it.

    A visual scan leaves `context`, `states`, `inside` and `url` empty.

    Attributes:
        ref: Its ref.
        role: Its role. For what is only drawn: `button`, `text` or `shape`.
        name: Its accessible name, or the text that was read.
        box: Its place, in CSS pixels.
        signals: What the built-in scorers go by.
        shown: Whether it is rendered, on screen or not.
        context: The label of the row or card that it is in.
        states: Such as `checked` or `disabled`.
        inside: The roles of the landmarks, dialogs and groups around it, outermost first.
        url: Where it leads, if it is a link.
    """

    ref: str
    role: str
    name: str
    box: Box
    signals: Signals
    shown: bool = True
    context: str = ""
    states: dict[str, State] = {}
    inside: tuple[str, ...] = ()
    url: str | None = None


def role_confidence(role: str, states: dict[str, State]) -> float:
    if role in MINOR_ROLES:
        return MINOR_ROLES[role]
    if role in roles.CONTROLS:
        return 0.8 if "aria-hidden" in states else 1.0
    return 0.7 if "clickable" in states or "editable" in states else 0.3


def prominence(box: Box, fill: float, font_size: float) -> float:
    """From 0 to 1. `fill` is how far its background stands out from the page's."""
    size = math.sqrt(min(box.width, 320) * min(box.height, 70)) / 150
    return 0.45 * size + 0.4 * min(1, fill * 1.5) + 0.15 * min(1, font_size / 24)


def visual_match(prominence: float, *, on_screen: bool) -> float:
    return round(prominence * 0.7 + 0.3 * on_screen, 2)
