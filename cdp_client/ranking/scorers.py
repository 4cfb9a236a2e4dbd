"""The built-in scorers, and how to find a scorer by the name of its ranking mode."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from difflib import get_close_matches
from typing import NamedTuple

from cdp_client.errors import InvalidInputError, ScorerError
from cdp_client.model import roles
from cdp_client.ranking.candidate import Candidate
from cdp_client.util.paging import brief
from cdp_client.util.plugins import installed_names, load_installed

ENTRY_POINT_GROUP = "cdp_client.scorers"
DEFAULT_MODE = "semantic"

Scorer = Callable[[Candidate], Awaitable[float] | float]


class RankingMode(NamedTuple):
    name: str
    scorer: Scorer
    # How much of a score is the scorer's, when there is a query to fit as well.
    share: float = 0.5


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
        RankingMode("semantic", semantic, share=0.05),
        RankingMode("structural", structural),
        RankingMode("visual", visual),
    )
}
_registered: dict[str, RankingMode] = {}


def register_scorer(name: str, scorer: Scorer | None) -> None:
    """Add a `ranking_mode` to `scan`, `pick` and `visual_scan` for this process, or replace one.

    Args:
        name: The mode's name.
        scorer: A function, plain or async, that is given each `Candidate` and returns a number
            from 0 to 1; higher comes first. None in its place removes the mode again.

    Raises:
        InvalidInputError: The name is empty, or the scorer is not a function.
    """
    if not isinstance(name, str) or not name or not (scorer is None or callable(scorer)):
        raise InvalidInputError(
            "A scorer needs a name and a function.",
            hint='Call register_scorer("links", prefer_links).',
        )
    if scorer is None:
        _registered.pop(name, None)
    else:
        _registered[name] = RankingMode(name, scorer)


def find_mode(name: str | None) -> RankingMode:
    name = DEFAULT_MODE if name is None else name
    if isinstance(name, str):
        if mode := _registered.get(name) or _BUILTIN.get(name):
            return mode
        if scorer := load_installed(ENTRY_POINT_GROUP, name, "scorer", ScorerError):
            return RankingMode(name, scorer)
    added = installed_names(ENTRY_POINT_GROUP) | _registered.keys()
    known = [*_BUILTIN, *sorted(added - _BUILTIN.keys())]
    guess = "".join(f" Did you mean {one}?" for one in get_close_matches(str(name), known, 1))
    raise InvalidInputError(
        f"{brief(str(name), 60)} is not a ranking mode.{guess}", hint=f"Use {', '.join(known)}."
    )
