"""The order in which controls are offered, and when the first is a clear winner."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import msgspec

from cdp_client.discovery.controls import Appearance, Control
from cdp_client.discovery.match import match_all
from cdp_client.model import roles

RankingMode = Literal["semantic", "structural", "visual"]

# A control that fits a query less than this is not listed.
LEAST_MATCH = 0.15
# A runner-up whose score is within this share of the best makes it a near tie.
_NEAR_TIE = 0.06
_MINOR_ROLES = {"option": 0.6, "gridcell": 0.5, "scrollbar": 0.2, "canvas": 0.4}


class Signals(msgspec.Struct):
    """What a scanned control's score is made of.

    Attributes:
        role_confidence: 1 for a role that the browser reports; less if only a listener or a
            cursor suggests one.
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


class Ranked(NamedTuple):
    candidate: Control
    score: float
    signals: Signals


def prominence(looks: Appearance) -> float:
    """From 0 to 1, wherever the page is scrolled to."""
    if not looks.shown:
        return 0.0
    size = math.sqrt(min(looks.box.width, 320) * min(looks.box.height, 70)) / 150
    return 0.45 * size + 0.4 * min(1, looks.fill * 1.5) + 0.15 * min(1, looks.font_size / 24)


def _role_confidence(one: Control) -> float:
    node = one.node
    if node.role in _MINOR_ROLES:
        return _MINOR_ROLES[node.role]
    if node.role in roles.CONTROLS:
        return 0.8 if "aria-hidden" in node.states else 1.0
    return 0.7 if "clickable" in node.states or "editable" in node.states else 0.3


def _place(one: Control) -> float:
    if one.is_in(roles.DIALOGS):
        return 1.0
    if one.is_in(("contentinfo",)):
        return 0.1
    if one.is_in(("navigation", "complementary", "banner")):
        return 0.35
    return 0.7 if one.is_in(("main", "form")) else 0.55


def _standing(one: Control, signals: Signals, mode: RankingMode) -> float:
    if mode == "visual":
        return signals.visual_match
    if mode == "structural":
        return 0.6 * _place(one) + 0.4 / (1 + signals.depth / 4)
    is_action = one.node.role == "button" or one.node.role in roles.FIELDS
    meaning = 0.3 * signals.role_confidence + 0.15 * signals.text_uniqueness + 0.15 * is_action
    score = meaning + 0.1 * (not one.is_nameless) + 0.3 * _place(one)
    return score * (0.5 if one.is_disabled else 1.0)


def rank(
    candidates: Sequence[Control], query: str | None = None, mode: RankingMode = "semantic"
) -> list[Ranked]:
    """Best first, and equals in document order. A query leaves out what does not fit it."""
    matches = match_all(query, candidates) if query else [None] * len(candidates)
    ranked = []
    for one, match in zip(candidates, matches, strict=True):
        if match is not None and match < LEAST_MATCH:
            continue
        visual = prominence(one.looks) * 0.7 + 0.3 * (one.looks.shown and one.looks.on_screen)
        signals = Signals(
            _role_confidence(one),
            round(one.uniqueness, 2),
            one.depth,
            round(visual, 2),
            None if match is None else round(match, 2),
        )
        score = _standing(one, signals, mode)
        if match is not None:
            # By meaning, standing only orders equals: it is too small to break a near tie.
            share = 0.05 if mode == "semantic" else 0.5
            is_usable = one.looks.shown and not one.is_disabled
            score = match * (1 - share + share * score) * (1.0 if is_usable else 0.88)
            score *= 0.88 if one.node.role in _MINOR_ROLES else 1.0
        ranked.append(Ranked(one, round(score, 3), signals))
    return sorted(ranked, key=lambda entry: (-entry.score, entry.candidate.order))


def distinct(ranked: Sequence[Ranked]) -> list[Ranked]:
    """The best of each outcome: links to one address, or duplicates, do not compete."""
    best: dict[object, Ranked] = {}
    for entry in ranked:
        one = entry.candidate
        best.setdefault(one.destination or (one.variants or [one])[0], entry)
    return list(best.values())


def near_ties(ranked: Sequence[Ranked], margin: float = _NEAR_TIE) -> list[Ranked]:
    """The best, and every runner-up that is too close to it to call."""
    return [entry for entry in distinct(ranked) if entry.score >= ranked[0].score * (1 - margin)]
