"""What is asked of an extraction, and what it answers."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple, get_args

import msgspec

from cdp_client.errors import InvalidInputError
from cdp_client.util.paging import most_that_fit, page_token
from cdp_client.util.text import clip, escape_controls, printable, quote, shorten, squash
from cdp_client.util.typed_secrets import masks_typed_secrets

Strategy = Literal["ax", "dom", "visual"]
STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)
FieldLike = str | Mapping[str, Any]

_FORMS = 'A field is a name, or {"field": "price", "hint": {"textIncludes": "Total"}}.'
_LONGEST_LINE_BYTES = 900
_TABLE_KEYS = {"name", "headers", "rows"}


@masks_typed_secrets
class Fact(msgspec.Struct):
    """Something that `page.extract` read. It is false if the page lacks it.

    Attributes:
        value: What was read; None if it is absent.
        ref: The element that it was read from.
        confidence: How sure the reading is, from 0 to 1.
        text: The value as the page shows it.
        currency: For a price, its currency.
        name: For a part, what it belongs to: a field's label, or a table's caption.
        parts: For a fact about several elements, such as a form, one fact for each.
        strategy: How it was read: `dom`, `ax` (the accessibility tree) or `visual`.
        reason: Why it is absent or, for a table, why it is only a part.
    """

    value: Any = None
    ref: str | None = None
    confidence: float = 0.0
    text: str | None = None
    currency: str | None = None
    name: str | None = None
    parts: list[Fact] = []
    strategy: str | None = None
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.value is not None

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
        own = {"value": self.value, "ref": self.ref, "confidence": self.confidence}
        more = ("text", "currency", "name", "strategy", "reason")
        own |= {key: getattr(self, key) for key in more if getattr(self, key)}
        # The parts' values are in this one's already.
        parts = [
            {"name": p.name, "ref": p.ref, "confidence": p.confidence}
            | ({"reason": p.reason} if p.reason else {})
            for p in self.parts
        ]
        return own | ({"parts": parts} if parts else {})


def gathered(parts: list[Fact], absent: str, *, by_name: bool = False) -> Fact:
    """One fact of several: a list of their values or, by name, a dict."""
    if not parts:
        return Fact(reason=absent)
    named: dict[str, Any] = {}
    for part in parts if by_name else ():
        name, number = part.name or "", 1
        while part.name in named:
            number += 1
            part.name = f"{name} ({number})"
        named[part.name or ""] = part.value
    value = named if by_name else [part.value for part in parts]
    return Fact(value, parts[0].ref, min(part.confidence for part in parts), parts=parts)


def says(text: str, wanted: str | None) -> bool:
    return not wanted or squash(wanted).casefold() in squash(text).casefold()


class WantedField(NamedTuple):
    """One field of a request. `key` is its name in the answer."""

    key: str
    field: str
    text_includes: str | None = None
    strategy: Strategy | None = None


def parse_fields(fields: object) -> list[WantedField]:
    if isinstance(fields, str | Mapping):
        fields = [fields]
    given = list(fields) if isinstance(fields, Iterable) else []
    if not given:
        raise InvalidInputError("Name at least one field to extract.", hint=_FORMS)
    wanted: dict[str, WantedField] = {}
    for one in map(_parse_field, given):
        if wanted.setdefault(one.key, one) != one:
            raise InvalidInputError(
                f"The field {quote(one.key)} is asked for twice, with different hints.",
                hint='Give each its own name in the answer, as in {"field": "price", "as": "net"}.',
            )
    return list(wanted.values())


class _Hint(msgspec.Struct, forbid_unknown_fields=True):
    camel: str | None = msgspec.field(default=None, name="textIncludes")
    text_includes: str | None = None
    strategy: str | None = None


class _Field(msgspec.Struct, forbid_unknown_fields=True):
    field: str
    hint: _Hint | None = None
    key: str | None = msgspec.field(default=None, name="as")


def _parse_field(given: object) -> WantedField:
    try:
        one = _Field(given) if isinstance(given, str) else msgspec.convert(given, _Field)
    except msgspec.ValidationError as error:
        message = f"{shorten(repr(given))} is not a field: {printable(str(error))}."
        raise InvalidInputError(message, hint=_FORMS) from None
    hint = one.hint or _Hint()
    strategy = next((known for known in STRATEGIES if known == hint.strategy), None)
    if hint.strategy is not None and strategy is None:
        raise InvalidInputError(
            f"{quote(shorten(hint.strategy))} is not a strategy.", hint="Use ax, dom or visual."
        )
    text = squash(hint.camel or hint.text_includes or "") or None
    return WantedField(one.key or one.field, one.field, text, strategy)


@masks_typed_secrets
class Facts(Mapping[str, Fact]):
    """The result of `page.extract`: a mapping of each field's name to its `Fact`.

    The values are whole; only the printed form comes 2 KB at a time.
    """

    def __init__(self, facts: dict[str, Fact], paging_key: str = "", start: int = 0) -> None:
        self._facts = facts
        self._key = paging_key
        # Short facts go first, so that a long table cannot push the price off the page.
        blocks = [list(_lines(key, fact)) for key, fact in facts.items()]
        blocks.sort(key=lambda block: len(block) > 12)
        self._lines = [clip(line, _LONGEST_LINE_BYTES) for block in blocks for line in block]
        self._start = min(start, len(self._lines))
        self._count = most_that_fit(self._printed, len(self._lines) - self._start)

    def __getitem__(self, field: str) -> Fact:
        return self._facts[field]

    def __iter__(self) -> Iterator[str]:
        return iter(self._facts)

    def __len__(self) -> int:
        return len(self._facts)

    @property
    def next_token(self) -> str | None:
        """What to pass as `page_token` to print the rest."""
        end = self._start + self._count
        return page_token(self._key, end) if end < len(self._lines) else None

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, by field."""
        return {key: fact.to_dict() for key, fact in self.items()}

    def _printed(self, count: int) -> str:
        end = self._start + count
        lines = self._lines[self._start : end]
        if left := len(self._lines) - end:
            token = page_token(self._key, end)
            lines.append(f"# {left} more lines: go on with page token {token}. JSON has them all.")
        return "\n".join(lines)

    def __str__(self) -> str:
        return self._printed(self._count)

    def __repr__(self) -> str:
        return f"Facts({ {key: fact.value for key, fact in self.items()} })"


def _literal(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return escape_controls(text).replace("[ref=", "\\u005bref=")


def _remark(fact: Fact) -> str:
    words = [fact.currency and printable(fact.currency)]
    words += [None if fact.text in (None, fact.value) else _literal(fact.text)]
    words += [fact.ref and f"[ref={fact.ref}]", f"[confidence={fact.confidence:.2f}]"]
    return "  # " + " ".join(word for word in words if word)


def _lines(key: str, fact: Fact) -> Iterator[str]:
    key = key if key.isidentifier() else quote(key)
    if not fact:
        yield f"{key}: null" + (f"  # {printable(fact.reason)}" if fact.reason else "")
    elif not fact.parts:
        yield f"{key}: {_literal(fact.value)}{_remark(fact)}"
    else:
        yield f"{key}:"
    for part in fact.parts:
        if isinstance(fact.value, dict):
            yield f"  {_literal(part.name)}: {_literal(part.value)}{_remark(part)}"
        elif isinstance(part.value, dict) and part.value.keys() - {"partial"} == _TABLE_KEYS:
            yield f"  - name: {_literal(part.value['name'])}{_remark(part)}"
            if partial := part.value.get("partial"):
                yield f"    partial: {_literal(partial)}  # {printable(part.reason or '')}"
            yield f"    headers: {_literal(part.value['headers'])}"
            yield "    rows:" if part.value["rows"] else "    rows: []"
            yield from (f"      - {_literal(row)}" for row in part.value["rows"])
        else:
            yield f"  - {_literal(part.value)}{_remark(part)}"
