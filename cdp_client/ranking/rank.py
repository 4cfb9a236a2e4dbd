"""Score candidates with a mode's scorer, weigh in how well they fit a query, and sort them."""

from __future__ import annotations

import reprlib
from collections.abc import Sequence
from inspect import isawaitable
from numbers import Real

from cdp_client import telemetry
from cdp_client.errors import ScorerError
from cdp_client.ranking.candidate import MINOR_ROLES, Candidate
from cdp_client.ranking.scorers import RankingMode
from cdp_client.tab.deadline import Deadline
from cdp_client.util.plugins import described
from cdp_client.util.text import printable, quote

# Weights may add up to a hair over 1.
_ROUNDING = 1e-6


async def rank(
    candidates: Sequence[Candidate], mode: RankingMode, deadline: Deadline
) -> list[tuple[int, float]]:
    """The index and score of each, best first. Equals keep their order."""
    telemetry.count("ranking.mode_usage", mode=mode.name)
    stage, deadline.stage = deadline.stage, f"the scorer {quote(mode.name)} had not finished"
    scores = []
    for one in candidates:
        match = one.signals.text_match
        score = await _score(one, mode)
        if match is not None:
            is_usable = one.shown and not one.states.get("disabled")
            score = match * (1 - mode.share + mode.share * score) * (1.0 if is_usable else 0.88)
            score *= 0.88 if one.role in MINOR_ROLES else 1.0
        scores.append(round(score, mode.decimals))
    deadline.stage = stage
    ordered = sorted(enumerate(scores), key=lambda entry: -entry[1])
    return [(index, round(score, 3)) for index, score in ordered]


async def _score(one: Candidate, mode: RankingMode) -> float:
    try:
        answer: object = mode.scorer(one)
        if type(answer) is not float and isawaitable(answer):
            answer = await answer
    except Exception as error:
        raise ScorerError(
            f"The scorer {quote(mode.name)} failed on {one.role} {one.ref}: {described(error)}"
        ) from error
    # Written so that NaN fails too.
    if not isinstance(answer, Real) or answer < -_ROUNDING or not answer <= 1 + _ROUNDING:
        raise ScorerError(
            f"The scorer {quote(mode.name)} returned {printable(reprlib.repr(answer))} for "
            f"{one.role} {one.ref}, not a number from 0 to 1."
        )
    return float(answer)
