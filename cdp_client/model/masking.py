"""Keep secrets out of output, however a page or our own formats have spelt them."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from cdp_client.model.urls import MASK

# Masking a shorter start would hit ordinary words, and so give that start away.
_SHORTEST_CUT = 3
# An ellipsis, perhaps after the first half of an escape.
_CUT = re.compile(r"(?:(?:%[0-9A-Fa-f]{0,2}){1,4}|\\+(?:u[0-9a-f]{0,4})?)?(?=…|\.\.\.|\\u2026)")
_REF_MARK = re.compile(r"\[ref=e\d+\]")


def _spellings(character: str) -> frozenset[str]:
    percent = "".join(f"%{byte:02X}" for byte in character.encode(errors="surrogatepass"))
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    forms = {character, percent, percent.lower(), percent.replace("%", "%25")}
    forms |= {html.escape(character), f"&#{ord(character)};"}
    forms |= {"".join(f"\\u{case(unit)}" for unit in units) for case in (str.lower, str.upper)}
    forms |= {"'": {"''", "\\'"}, "/": {"\\/"}, " ": {"+", "%2B"}}.get(character, set())
    for _ in range(2):  # JSON, and JSON inside JSON
        forms |= {json.dumps(form, ensure_ascii=False)[1:-1] for form in forms}
    return frozenset(forms)


class _Secret:
    def __init__(self, text: str) -> None:
        # Fields and snapshots trim, collapse and drop white space, so any amount of it matches.
        self._gap = frozenset().union(*map(_spellings, {" ", "\r", *filter(str.isspace, text)}))
        self._steps = [
            self._gap if part.isspace() else _spellings(part)
            for part in re.findall(r"\s+|\S", text.strip())
        ]
        # Finds the few places worth a closer look.
        opening = takewhile(lambda step: step is not self._gap, self._steps[:_SHORTEST_CUT])
        pattern = "".join(f"(?:{'|'.join(map(re.escape, step))})" for step in opening)
        self._start = re.compile(f"(?={pattern})")

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        for start in self._start.finditer(text):
            if end := self._end(text, start.start()):
                yield start.start(), end

    def _end(self, text: str, start: int) -> int | None:
        places, cut_at = {start}, None
        for count, step in enumerate(self._steps, 1):
            reached = _after(text, places, step)
            while step is self._gap and not reached <= places:
                places |= reached
                reached = _after(text, reached, step)
            if step is not self._gap:
                places = reached
            if not places:
                return cut_at
            if count >= _SHORTEST_CUT:
                cuts = (_CUT.match(text, place) for place in places)
                cut_at = max((cut.end() for cut in cuts if cut), default=cut_at)
        return max(places)


def _after(text: str, places: set[int], forms: frozenset[str]) -> set[int]:
    return {at + len(form) for at in places for form in forms if text.startswith(form, at)}


class Secrets:
    def __init__(self) -> None:
        self._known: dict[str, _Secret] = {}

    def add(self, text: str) -> None:
        if text.strip():
            self._known[text] = _Secret(text)

    def mask(self, text: str) -> str:
        spans = sorted(span for secret in self._known.values() for span in secret.spans(text))
        if not spans:
            return text
        # A short PIN can occur in a ref, which must stay usable.
        in_refs = {at for mark in _REF_MARK.finditer(text) for at in range(*mark.span())}
        pieces: list[str] = []
        done = 0
        for start, end in spans:
            if start in in_refs and end - 1 in in_refs:
                continue
            if start >= done:
                pieces += (text[done:start], MASK)
            done = max(done, end)
        return "".join(pieces) + text[done:]

    def mask_json(self, document: str) -> str:
        """Mask inside the values, so that the document stays valid and keeps its shape."""
        if not self._known:
            return document
        return json.dumps(self._mask_value(json.loads(document), False), ensure_ascii=False)

    def _mask_value(self, value: Any, from_page: bool) -> Any:
        """Under "value" the page chose the keys and numbers too; elsewhere they are ours."""
        if isinstance(value, list):
            return [self._mask_value(item, from_page) for item in value]
        if isinstance(value, dict) and from_page:
            return {self.mask(key): self._mask_value(item, True) for key, item in value.items()}
        if isinstance(value, dict):
            return {
                key: item if key == "ref" else self._mask_value(item, key == "value")
                for key, item in value.items()
            }
        if isinstance(value, str):
            return self.mask(value)
        if from_page and type(value) in (int, float) and self.mask(str(value)) != str(value):
            return MASK
        return value
