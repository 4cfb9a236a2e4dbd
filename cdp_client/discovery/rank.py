"""The order in which controls are offered, and when the first is a clear winner."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from cdp_client.discovery.controls import Appearance, Control
from cdp_client.discovery.match import match_all
from cdp_client.ranking import candidate
from cdp_client.ranking.candidate import Candidate, Signals, role_confidence, visual_match
from cdp_client.ranking.rank import rank
from cdp_client.ranking.scorers import RankingMode
from cdp_client.tab.deadline import Deadline

# A control that fits a query less than this is not listed.
LEAST_MATCH = 0.15
# A runner-up whose score is within this share of the best makes it a near tie.
_NEAR_TIE = 0.06


class Ranked(NamedTuple):
    candidate: Control
    score: float
    signals: Signals


def prominence(looks: Appearance) -> float:
    """From 0 to 1, wherever the page is scrolled to."""
    return candidate.prominence(looks.box, looks.fill, looks.font_size) if looks.shown else 0.0


def _as_candidate(one: Control, match: float | None) -> Candidate:
    node, looks = one.node, one.looks
    signals = Signals(
        role_confidence(node.role, node.states),
        round(one.uniqueness, 2),
        one.depth,
        visual_match(prominence(looks), on_screen=looks.shown and looks.on_screen),
        match,
    )
    return Candidate(
        one.ref,
        node.role,
        one.name,
        looks.box,
        signals,
        shown=looks.shown,
        context=one.context,
        states=dict(node.states),
        inside=tuple(group.role for group in one.groups),
        url=one.destination,
    )


async def rank_controls(
    controls: Sequence[Control], query: str | None, mode: RankingMode, deadline: Deadline
) -> list[Ranked]:
    """Best first, and equals in document order. A query leaves out what does not fit it."""
    matches = match_all(query, controls) if query else [None] * len(controls)
    kept = [
        (one, match)
        for one, match in zip(controls, matches, strict=True)
        if match is None or match >= LEAST_MATCH
    ]
    candidates = [_as_candidate(one, match) for one, match in kept]
    ranked = []
    for index, score in await rank(candidates, mode, deadline):
        (one, match), signals = kept[index], candidates[index].signals
        signals.text_match = None if match is None else round(match, 2)
        ranked.append(Ranked(one, score, signals))
    return ranked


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
