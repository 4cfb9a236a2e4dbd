"""How well each control fits a query such as "the delete button in Ada's row"."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote

from cdp_client.model.candidates import Candidate
from cdp_client.model.text import squash
from cdp_client.model.wording import likeness, stem, stems

_TEXT_FIELDS = "textbox searchbox spinbutton combobox"
_CUES = {
    "button": "button generic",
    "link": "link",
    "tab": "tab",
    "checkbox tick untick uncheck check": "checkbox switch menuitemcheckbox",
    "radio": "radio menuitemradio",
    "dropdown combobox selector picker": "combobox listbox",
    "field input textbox textarea type enter fill write": _TEXT_FIELDS,
    "box bar": f"{_TEXT_FIELDS} checkbox",
    "slider": "slider",
    "option": "option radio",
    "toggle switch": "switch checkbox button",
    "menu": "menuitem button combobox",
}
_ROLES_FOR = {stem(word): kinds.split() for words, kinds in _CUES.items() for word in words.split()}
_FILLER = frozenset(
    stems(
        "a an the to of for in on at by with from into and or that this which is are be it its s "
        "i me my we our you your please want need how do can where what about as so up "
    )
    + stems(
        "click press tap hit go open navigate jump take visit read follow use get see show view "
        "page section row item entry icon control element chapter docs documentation named called"
    )
)
_PLACES = {
    "banner": "header top",
    "contentinfo": "footer bottom",
    "navigation": "navigation nav menu sidebar",
    "complementary": "sidebar aside",
    "dialog": "dialog modal popup",
    "alertdialog": "dialog modal popup",
    "search": "search",
    "form": "form",
    "table": "table",
    "main": "main",
}
_SYMBOLS = {
    "×": "close",
    "✕": "close",
    "✖": "close",
    "☰": "menu",
    "+": "add increase",
    "🗑": "delete",
}
_SYMBOLS |= {"›": "next", "»": "next", "→": "next", "‹": "previous", "«": "previous", "←": "back"}
_FILLER_WEIGHT = 0.12


def _evidence(one: Candidate) -> tuple[tuple[str, ...], dict[str, float]]:
    """The words that it goes by, and how much each word in or around it says about it."""
    node = one.node
    aliases = [node.description, *(str(node.states.get(s, "")) for s in ("placeholder", "hint"))]
    label = stems(one.name) or stems(_SYMBOLS.get(one.name, "") or " ".join(aliases))
    if not label and not one.name:
        label = stems(one.lead_in[-40:])
    address = re.split(r"[/]", (one.destination or "").rstrip("/"))[3:][-3:]
    sources = [
        (0.3, one.lead_in[-80:]),
        (0.4, one.looks.identifier),
        (0.45, one.heading),
        (0.5, unquote(" ".join(address))),
        *((0.5, f"{group.name[:80]} {_PLACES.get(group.role, '')}") for group in one.groups),
        (0.6, one.context),
        (0.65, node.context),
        (0.7, "search" if node.role == "searchbox" else ""),
        *((0.8, alias) for alias in aliases),
    ]
    weights = {word: weight for weight, text in sources if text for word in stems(text)}
    return label, weights | dict.fromkeys(label, 1.0)


def match_all(query: str, candidates: Sequence[Candidate]) -> list[float]:
    """From 0 to 1 for each: how much of the query it explains, and the query of its name."""
    asked = stems(query)
    literal = squash(query).casefold()
    evidence = [_evidence(one) for one in candidates]
    frequency = Counter(word for _, weights in evidence for word in weights)
    akin = {
        word: {seen: score for seen in frequency if (score := likeness(word, seen))}
        for word in asked
    }
    # "check out" for "Checkout", and "user name" for "Username".
    for first, second in zip(asked, asked[1:], strict=False):
        for joined in (first + second, f"{first}e{second}"):
            if joined in frequency:
                akin[first][joined] = akin[second][joined] = 0.95
    explained: dict[str, float] = {}
    for scores in akin.values():
        explained |= {seen: max(score, explained.get(seen, 0)) for seen, score in scores.items()}

    def rarity(word: str) -> float:
        return 1 + 0.5 * math.log((len(candidates) + 1) / (frequency[word] + 1))

    def is_minor(word: str) -> bool:
        return word in _FILLER or word in _ROLES_FOR

    importance = {
        word: _FILLER_WEIGHT if is_minor(word) else rarity(word) if word in frequency else 1.5
        for word in asked
    }
    total = sum(importance.values())
    telling = [word for word in akin if not is_minor(word)] or list(akin)
    cues = [word for word in akin if word in _ROLES_FOR]

    def match(one: Candidate, label: tuple[str, ...], weights: dict[str, float]) -> float:
        if squash(one.name).casefold() == literal:
            return 1.0
        hits = [word for word in weights if word in explained]
        fits = {w: max((akin[w].get(h, 0) * weights[h] for h in hits), default=0) for w in akin}
        wanted = [word for word in cues if word not in label]
        has_role = any(one.node.role in _ROLES_FOR[word] for word in wanted)
        is_named = bool(label) and all(word in akin for word in label)
        if not any(fits[word] for word in telling) and not is_named:
            return 0.5 * (has_role and all(map(is_minor, asked)))
        if has_role:
            fits |= dict.fromkeys(wanted, 1.0)
        recall = sum(importance[word] * fits[word] for word in akin) / total
        sizes = [0.2 if word in _FILLER or word.isdigit() else 1.0 for word in label]
        said = sum(size * explained.get(word, 0) for word, size in zip(label, sizes, strict=True))
        precision = said / sum(sizes) if label else 0
        in_order = len(label) > 1 and f" {' '.join(label)} " in f" {' '.join(asked)} "
        score = recall**0.8 * (0.6 + 0.3 * precision + 0.05 * in_order)
        return score * (0.72 if wanted and not has_role else 1.0)

    return [match(one, *known) for one, known in zip(candidates, evidence, strict=True)]
