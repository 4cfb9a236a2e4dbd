"""The built-in scorers, and how to find a scorer by the name of its ranking mode."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from cdp_client.errors import InvalidInputError, ScorerError
from cdp_client.model import roles
from cdp_client.ranking.candidate import Candidate
from cdp_client.util.paging import brief
from cdp_client.util.plugins import Plugins

DEFAULT_MODE = "semantic"

Scorer = Callable[[Candidate], Awaitable[float] | float]


class RankingMode(NamedTuple):
    name: str
    scorer: Scorer
    # How much of a score is the scorer's, when there is a query to fit as well.
    share: float = 0.5
    # Scores that agree to this many decimals are equal. A plug-in may mean the least difference.
    decimals: int = 15


def semantic(one: Candidate) -> float:
    is_action = one.role == "button" or one.role in roles.FIELDS
    signals = one.signals
    meaning = 0.3 * signals.role_confidence + 0.15 * signals.text_uniqueness + 0.15 * is_action
    score = meaning + 0.1 * any(map(str.isalnum, one.name)) + 0.3 * _place(one)
    return score * (0.5 if one.states.get("disabled") else 1.0)


def structural(one: Candidate) -> float:
    return 0.6 * _place(one) + 0.4 / (1 + one.signals.depth / 4)


def visual(one: Candidate) -> float:
    return one.signals.visual_match


def _place(one: Candidate) -> float:
    inside = set(one.inside)
    if inside & roles.DIALOGS:
        return 1.0
    if "contentinfo" in inside:
        return 0.1
    if inside & {"navigation", "complementary", "banner"}:
        return 0.35
    return 0.7 if inside & {"main", "form"} else 0.55


_BUILTIN = {
    mode.name: mode
    for mode in (
        # It only orders equals: its share is too small to break a near tie.
        RankingMode("semantic", semantic, share=0.05, decimals=3),
        RankingMode("structural", structural, decimals=3),
        RankingMode("visual", visual, decimals=3),
    )
}
_plugins = Plugins("scorer", ScorerError, '"links", prefer_links')


def register_scorer(name: str, scorer: Scorer | None) -> None:
    """Add a `ranking_mode` to `scan`, `pick` and `visual_scan` for this process, or replace one.

    Args:
        name: The mode's name.
        scorer: A function, plain or async, that is given each `Candidate` and returns a number
            from 0 to 1; higher comes first. None in its place removes the mode again.

    Raises:
        InvalidInputError: The name is empty, or the scorer is not a function.
    """
    _plugins.register(name, scorer)


def find_mode(name: str | None) -> RankingMode:
    name = DEFAULT_MODE if name is None else name
    if isinstance(name, str):
        if name in _BUILTIN and name not in _plugins.registered:
            return _BUILTIN[name]
        if scorer := _plugins.registered.get(name) or _plugins.load(name):
            return RankingMode(name, scorer)
    guess, known = _plugins.choices(str(name), _BUILTIN)
    raise InvalidInputError(
        f"{brief(str(name), 60)} is not a ranking mode.{guess}", hint=f"Use {known}."
    )
