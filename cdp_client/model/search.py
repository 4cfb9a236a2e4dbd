"""Find text in a snapshot, across the links and other markup within a sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from cdp_client.errors import InvalidInputError
from cdp_client.model.node import Node
from cdp_client.util.text import mention, quote, shorten, squash
from cdp_client.util.typed_secrets import masks_typed_secrets

_AROUND = 45
_MOST_REFS = 3
# Children that continue their parent's sentence.
_RUNS_ON = ("text", "link", "button", "generic", "deletion", "img", "code", "emphasis", "strong")


class Mention(msgspec.Struct):
    role: str
    name: str
    ref: str


@masks_typed_secrets
class Match(msgspec.Struct):
    # The matched words, with some of those around them.
    text: str
    # The element that holds the match; its ref works as a region too.
    role: str
    ref: str | None
    # The nearest heading before it.
    section: str = ""
    # The links and other controls that the match touches or, failing that, that stand beside it.
    controls: list[Mention] = []

    def __str__(self) -> str:
        place = f" under {quote(self.section)}" if self.section else ""
        line = f"- {mention(self.role, '', self.ref)}{place}: {quote(self.text)}"
        return line + "".join(f"\n  {mention(c.role, c.name, c.ref)}" for c in self.controls)


@masks_typed_secrets
class Matches(msgspec.Struct):
    """The result of `page.find`: some of the places where a text occurs.

    Attributes:
        items: The places in this part, each with its context and ref.
        total: How many there are in all.
        estimated_remaining: How many come after this part.
        next_token: What to pass as `page_token` for the next part; None after the last.
    """

    items: list[Match]
    total: int
    estimated_remaining: int = 0
    next_token: str | None = None

    def __iter__(self) -> Iterator[Match]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
        return msgspec.to_builtins(self)  # type: ignore[no-any-return]

    def __str__(self) -> str:
        lines = [f"# {self.total} match{'es' * (self.total != 1)}", *map(str, self.items)]
        if self.next_token:
            lines.append(
                f"# {self.estimated_remaining} more: go on with page token {self.next_token}, "
                "or narrow with more words or a region"
            )
        return "\n".join(lines)


class Hit(msgspec.Struct):
    match: Match
    holder: Node


def pattern_for(text: str | re.Pattern[str]) -> re.Pattern[str]:
    if isinstance(text, re.Pattern):
        return text
    if not isinstance(text, str) or not text.strip():
        raise InvalidInputError("There is no text to find.", hint="Give a word or a phrase.")
    # Where markup splits a sentence, a snapshot does not know whether a space stood there.
    pieces = (r"\s+" if c == " " else re.escape(c) for c in squash(text))
    return re.compile(f"{_JOINT}?".join(pieces).replace(r"\s+", rf"[\s{_JOINT}]+"), re.IGNORECASE)


# Marks the joint between two nodes of a sentence.
_JOINT = "\ue000"


def _own_words(node: Node) -> str:
    name = "" if node.name_is_content else node.name
    return squash(f"{name} {node.value or ''}")


def _sentences(node: Node) -> Iterator[list[Node]]:
    run: list[Node] = []
    for child in node.children:
        is_word = child.role in _RUNS_ON or child.role.startswith("doc-")
        if is_word and all(inner.role == "text" for inner in child.children):
            if run and run[-1].role == child.role == "text":
                yield run
                run = []
            run.append(child)
        else:
            yield run
            run = []
            yield [child]
    yield run


def search_tree(root: Node, pattern: re.Pattern[str]) -> list[Hit]:
    """In document order; occurrences close enough to share their context count once."""
    hits: list[Hit] = []
    section = ""
    stack = [(run, root, root) for run in reversed(list(_sentences(root))) if run]
    while stack:
        run, parent, anchor = stack.pop()
        first = run[0]
        is_block = len(run) == 1 and first.role != "text"
        holder = first if is_block else parent
        anchor = holder if holder.ref else anchor
        words = [_own_words(n) if is_block else squash(n.text) for n in run]
        for text, touched in _occurrences(run, words, pattern):
            beside = (c for c in parent.children[:20] if c.ref and c.is_control and c is not holder)
            touched = [node for node in touched if node.ref and node is not holder]
            is_row = parent.role in ("listitem", "row") and not holder.is_control
            listed = (touched or (list(beside) if is_row else []))[:_MOST_REFS]
            controls = [Mention(n.role, shorten(n.name, 40), n.ref or "") for n in listed]
            place = "" if first.role == "heading" else section
            if any("invisible" in node.states for node in (holder, *touched)):
                text = f"[invisible] {text}"
            hits.append(Hit(Match(text, anchor.role, anchor.ref, place, controls), holder))
        if first.role == "heading":
            section = shorten(first.name, 40)
        # The children of a heading or a control that matched by name only repeat it.
        if is_block and not (hits and hits[-1].holder is first and first.role == "heading"):
            stack.extend(
                (inner, first, anchor) for inner in reversed(list(_sentences(first))) if inner
            )
    return hits


def _occurrences(
    run: list[Node], words: list[str], pattern: re.Pattern[str]
) -> Iterator[tuple[str, list[Node]]]:
    sentence = _JOINT.join(words)
    if _JOINT not in pattern.pattern:
        sentence = sentence.replace(_JOINT, " ")
    shown_until = 0
    for found in pattern.finditer(sentence):
        start, end = found.span()
        if end <= shown_until or start == end:
            continue
        end = min(end, start + 2 * _AROUND)
        left, shown_until = max(0, start - _AROUND), end + _AROUND
        text = re.sub(f"{_JOINT}(?=[.,;:)!?])", "", sentence[left:shown_until]).replace(_JOINT, " ")
        touched, at = [], 0
        for node, own in zip(run, words, strict=True):
            if at < end and at + len(own) > start:
                touched.append(node)
            at += len(own) + 1
        yield "…" * (left > 0) + text + "…" * (shown_until < len(sentence)), touched
