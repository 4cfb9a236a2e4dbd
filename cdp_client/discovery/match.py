"""How well each control fits a query such as "the delete button in Ada's row"."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from cdp_client.discovery import vocabulary
from cdp_client.discovery.controls import Control
from cdp_client.discovery.vocabulary import likeness, stem, stems
from cdp_client.util.text import squash

# A control that fits a query less than this is not chosen.
SURE_MATCH = 0.4
_MINOR_WEIGHT = 0.12
_UNKNOWN_WEIGHT = 1.2
# Words of this weight or more describe the control itself; lighter ones, its surroundings.
_OWN_WORD = 0.7


def _by_stem(table: dict[str, str]) -> dict[str, list[str]]:
    return {stem(word): kinds.split() for words, kinds in table.items() for word in words.split()}


_ROLE_WORDS = _by_stem(vocabulary.ROLE_WORDS)
_VERB_ROLES = _by_stem(vocabulary.VERB_ROLES)
_RECORDED_ACTIONS = frozenset(map(stem, vocabulary.RECORDED_ACTIONS.split()))
_MINOR = frozenset(map(stem, vocabulary.FILLER.split())) | _ROLE_WORDS.keys()
_SYMBOLS = {symbol: word for symbols, word in vocabulary.SYMBOLS.items() for symbol in symbols}
_NUMBERING = re.compile(r"(^| / )\d+ of \d+$")
_MARKS = ("checkbox", "radio", "switch")
_ORDINAL = re.compile(rf"(?ai)\b({'|'.join(vocabulary.ORDINALS)}|([1-9]\d?)(?:st|nd|rd|th))\b(?!-)")


class _Evidence(NamedTuple):
    # The words that a control goes by.
    label: tuple[str, ...]
    # How much each word in or around it says about it.
    weights: dict[str, float]


def _evidence(one: Control) -> _Evidence:
    node = one.node
    aliases = [node.description, *(str(node.states.get(s, "")) for s in ("placeholder", "hint"))]
    label = stems(one.name) or stems(_SYMBOLS.get(one.name, "") or " ".join(aliases))
    # The "2 of 3" that numbers duplicates is not on the page, so "order 2" must not find it.
    context = _NUMBERING.sub("", one.context)
    is_row_mark = not label and node.role in _MARKS
    if not label and not one.name:
        label = stems(context if is_row_mark else one.lead_in[-40:])
    if all(map(str.isdigit, label)):
        # A number beside an icon is a count of something.
        label += stems(one.looks.icons)
    address = (one.destination or "").rstrip("/").split("/")[3:][-3:]
    sources = [
        (0.35, one.lead_in[-80:]),
        (0.4, one.looks.identifier),
        (0.45, one.heading),
        (0.5, unquote(" ".join(address))),
        (0.5, one.looks.places),
        *((0.5, f"{g.name[:80]} {vocabulary.PLACES.get(g.role, '')}") for g in one.groups),
        (0.55, one.row_text),
        (0.55, one.field_before),
        (0.6, context),
        (0.65, node.context),
        (0.7, one.looks.icons),
        (0.7, vocabulary.INPUT_TYPES.get(one.looks.input_type, "")),
        (0.7, "search" if node.role == "searchbox" else ""),
        (0.7, "submit" if one.looks.primary else ""),
        (0.8, "submit" if one.looks.submits else ""),
        *((0.8, alias) for alias in aliases),
        (0.8, one.row_text if is_row_mark else ""),
    ]
    weights = {word: weight for weight, text in sources if text for word in stems(text)}
    # A label that is a whole sentence mentions much that it is not about.
    return _Evidence(label, weights | dict.fromkeys(label, 1.0 if len(label) <= 10 else 0.8))


def _doubted(score: float) -> float:
    """Too low to be chosen, but in the same order."""
    return min(score, (SURE_MATCH - 0.01) * math.sqrt(score))


class _Query:
    """A query's words, weighed against the words of the page."""

    def __init__(self, text: str, evidence: Sequence[_Evidence]) -> None:
        self.words = words = stems(text)
        frequency = Counter(word for known in evidence for word in known.weights)
        # For each word, those of the page that are like it.
        self.akin = {
            word: {seen: score for seen in frequency if (score := likeness(word, seen))}
            for word in words
        }
        # "user name" for "Username", and the reverse.
        for first, second in pairwise(words):
            for joined in {first + second, f"{first}e{second}"} & frequency.keys():
                self.akin[first][joined] = self.akin[second][joined] = 0.95
        splits = {
            pair: joined
            for known in evidence
            for pair in pairwise(known.label)
            for joined in ("".join(pair), "e".join(pair))
            if joined in self.akin
        }
        for pair, joined in splits.items():
            self.akin[joined] |= dict.fromkeys(pair, 0.85)
        self.explained: dict[str, float] = {}
        for scores in self.akin.values():
            for seen, score in scores.items():
                self.explained[seen] = max(score, self.explained.get(seen, 0))

        def importance(word: str) -> float:
            if word in _MINOR:
                return _MINOR_WEIGHT
            if not self.akin[word]:
                return _UNKNOWN_WEIGHT
            count = frequency[word] or sum(frequency[seen] for seen in self.akin[word])
            return 1 + 0.5 * math.log((len(evidence) + 1) / (min(count, len(evidence)) + 1))

        self.importance = {word: importance(word) for word in words}
        self.telling = [word for word in self.akin if word not in _MINOR]
        self.recorded = next((word for word in self.telling[:1] if word in _RECORDED_ACTIONS), None)
        if self.recorded:
            self.importance[self.recorded] = 1.2 * max(self.importance.values())
        self.total = sum(self.importance.values())
        # Names and numbers say which one is meant, so a control that lacks one is another.
        capitalised = re.findall(r"(?<=\s)[\"']?[A-Z]\w*|\d+(?:\.\d+)*", text)
        self.specific = {word for part in capitalised for word in stems(part)} & {*self.telling}
        self.has_unknown = any(not self.akin[word] for word in self.telling)

    def match(self, one: Control, known: _Evidence) -> float:
        """How much of the query it explains, and how much of its label the query does."""
        label, weights = known
        role = one.node.role
        hits = [word for word in weights if word in self.explained]
        fits = {
            word: max((akin.get(hit, 0) * weights[hit] for hit in hits), default=0)
            for word, akin in self.akin.items()
        }
        cues = [word for word in fits if word in _ROLE_WORDS and word not in label]
        has_role = any(role in _ROLE_WORDS[word] for word in cues)
        is_named = bool(label) and all(word in fits for word in label)
        if not any(fits[word] for word in self.telling or fits) and not is_named:
            return 0.5 * (has_role and not self.telling)
        for word in fits:
            if (has_role and word in cues) or role in _VERB_ROLES.get(word, ()):
                fits[word] = max(fits[word], 0.9)
        recall = sum(self.importance[word] * fit for word, fit in fits.items()) / self.total
        in_order = len(label) > 1 and f" {' '.join(label)} " in f" {' '.join(self.words)} "
        score = float(recall**0.8) * (0.6 + 0.3 * self._precision(label) + 0.05 * in_order)
        if cues and not has_role:
            # Pages dress links as buttons, and buttons as links.
            is_alike = {role, *(_ROLE_WORDS[cue][0] for cue in cues)} == {"link", "button"}
            score *= 0.88 if is_alike else 0.72
        if self.recorded and not fits[self.recorded]:
            return _doubted(0.8 * score)
        # "delete zed" must not settle for the one Delete that there is, in Ada's row.
        is_other_row = self.recorded and self.has_unknown and one.node.context and one.row_text
        # Being in Ada's row does not make it what "Ada" means.
        is_meant = has_role or any(weights[hit] >= _OWN_WORD for hit in hits)
        if is_other_row or not is_meant or not all(fits[word] for word in self.specific):
            return _doubted(score)
        return score

    def _precision(self, label: tuple[str, ...]) -> float:
        sizes = {word: 0.2 if word in _MINOR or word[0].isdigit() else 1.0 for word in label}
        said = sum(size * self.explained.get(word, 0) for word, size in sizes.items())
        return said / sum(sizes.values()) if label else 0.0


def _without_ordinal(query: str, evidence: Sequence[_Evidence]) -> tuple[str, int | None]:
    """The rest of the query, and the index that it asks for. "Last name" asks for none."""
    found = _ORDINAL.search(query)
    if found is None:
        return query, None
    word, *after = stems(query[found.start() :])
    rest = query[: found.start()] + query[found.end() :]
    for label, _ in evidence:
        if word in label and (not after or label == (word,) or {*after} & {*label} - _MINOR):
            return query, None
    return rest, int(found[2]) - 1 if found[2] else vocabulary.ORDINALS[found[1].lower()]


def _keep_nth(index: int, scores: list[float], kinds: list[object]) -> list[float]:
    """In each run of controls that are alike and fit alike, all but one are doubted."""
    runs = defaultdict(list)
    for at, kind in enumerate(kinds):
        runs[kind].append(at)
    result = [_doubted(score) * 0.8 for score in scores]
    for run in runs.values():
        best = max(scores[at] for at in run)
        fitting = [at for at in run if scores[at] >= 0.9 * best]
        if index < len(fitting):
            result[fitting[index]] = best * (1 if len(fitting) > 1 else 0.6)
    return result


def match_all(query: str, candidates: Sequence[Control]) -> list[float]:
    """From 0 to 1 for each. The candidates are in document order."""
    literal = squash(query).casefold()
    evidence = [_evidence(one) for one in candidates]
    rest, index = _without_ordinal(query, evidence)
    asked = _Query(rest, evidence)
    pairs = list(zip(candidates, evidence, strict=True))
    scores = [asked.match(one, known) for one, known in pairs]
    if index is not None:
        kinds: list[object] = [
            (one.node.role, *(word for word in known.label if word in asked.explained))
            for one, known in pairs
        ]
        scores = _keep_nth(index, scores, kinds)
    return [
        1.0 if squash(one.name).casefold() == literal else score
        for one, score in zip(candidates, scores, strict=True)
    ]
