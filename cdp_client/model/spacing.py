"""Put into a name the gaps that a person sees and the browser leaves out."""

from __future__ import annotations

from collections.abc import Iterable

# The gaps that are no white space: before raised text, and before lowered text.
_NO_MARKS = str.maketrans("", "", "^_")


def with_gaps(text: str, words: Iterable[tuple[str, str]]) -> str:
    """`words` are those that the text was made of, in order, each after its gap."""
    # Letter by letter, so that places stay the same.
    lower = "".join(letter.lower()[0] for letter in text)
    parts: list[str] = []
    done = 0
    for gap, word in words:
        if (at := lower.find(word.lower(), done)) >= 0:
            parts += (gap if at == done > 0 else "", text[done : at + len(word)])
            done = at + len(word)
    return "".join(parts) + text[done:]


def without_gaps(text: str) -> str:
    letters = "".join(text.split())
    return letters.translate(_NO_MARKS) if "^" in letters or "_" in letters else letters
