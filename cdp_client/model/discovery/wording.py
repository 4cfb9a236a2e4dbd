"""The words of a name or a query, made comparable."""

from __future__ import annotations

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import permutations

from cdp_client.model.discovery import vocabulary

# Scripts without spaces are compared by pairs of characters.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(f"([{_UNSPACED}]+)|\\d+(?:\\.\\d+)+|[^\\W_{_UNSPACED}]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENTS = re.compile("[\u0300-\u036f]")
_LONGEST = 300
_PHRASES = {re.compile(rf"\b(?:{p})(?!\w)", re.I): word for p, word in vocabulary.PHRASES.items()}


def stem(word: str) -> str:
    for ending, instead in (("ies", "y"), ("ing", ""), ("ed", ""), ("s", "")):
        if word.endswith(ending) and len(word) - len(ending) > 2 and not word.endswith("ss"):
            word = word.removesuffix(ending) + instead
            break
    if len(word) > 3 and word.isalpha() and (word[-1] == "e" or word[-1] == word[-2]):
        return word[:-1]
    return word


def plain_words(text: str) -> list[str]:
    """In lower case, without accents, and with `camelCase` and `snake_case` taken apart."""
    text = unicodedata.normalize("NFKD", text[:_LONGEST])
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", text))
    for phrase, word in _PHRASES.items():
        text = phrase.sub(word, text)
    words: list[str] = []
    for found in _WORD.finditer(_HUMP.sub(" ", text).casefold()):
        run = found[1] or ""
        words += [run[at : at + 2] for at in range(len(run) - 1)] or [found[0]]
    return [word.lstrip("0") or "0" if word.isdigit() else word for word in words]


@lru_cache(maxsize=20_000)
def stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, plain_words(text)))


_KIN = {pair for group in vocabulary.SYNONYMS.split(";") for pair in permutations(stems(group), 2)}


def likeness(asked: str, seen: str) -> float:
    """From 0 to 1, for two stems. Numbers match only exactly."""
    if asked == seen:
        return 1.0
    if (asked, seen) in _KIN:
        return 0.75
    if not (asked.isalpha() and seen.isalpha()):
        return 0.0
    short, long = sorted((asked, seen), key=len)
    if not short.isascii() and len(short) == 1:
        return 0.6 * (short in long)
    if len(short) >= 4 and long.startswith(short):
        return 0.7
    # "registration" and "register".
    if len(short) >= 6 and long.startswith(short[: max(6, len(short) - 2)]):
        return 0.7
    # A slip of the keyboard keeps the first letter; "subscribe" is not "unsubscribe".
    if len(short) >= 4 and len(long) - len(short) < 2 and asked[0] == seen[0]:
        return 0.65 * (SequenceMatcher(None, asked, seen).ratio() >= 0.82)
    return 0.0
