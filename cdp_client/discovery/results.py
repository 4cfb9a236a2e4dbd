"""What `scan` and `pick` answer. Their text forms fit a page whatever the names are."""

from __future__ import annotations

from typing import Any

import msgspec

from cdp_client.discovery.rank import Ranked, RankingMode, Signals
from cdp_client.elements.chain import Chain
from cdp_client.model.node import State
from cdp_client.util.geometry import Box
from cdp_client.util.paging import PAGE_BYTES, brief, most_that_fit
from cdp_client.util.text import clip, escape_controls
from cdp_client.util.typed_secrets import masks_typed_secrets

_MARKS = ("disabled", "checked", "pressed", "selected", "expanded", "current", "hint")
_LEGEND = "role confidence/text uniqueness/depth/visual match"


def _number(value: float) -> str:
    return f"{value:g}".removeprefix("0") or "0"


@masks_typed_secrets
class ScanItem(msgspec.Struct):
    ref: str
    role: str
    name: str
    context: str
    score: float
    signals: Signals
    states: dict[str, State] = {}
    # How many true duplicates it stands for, itself included, and their refs.
    variant_count: int = 1
    variants: list[str] = []
    named_by_pixels: bool = False

    @classmethod
    def of(cls, entry: Ranked, *, collapsed: bool = True) -> ScanItem:
        one, node = entry.candidate, entry.candidate.node
        variants = [other.ref for other in one.variants] if collapsed else []
        return cls(
            one.ref,
            node.role,
            one.name,
            one.context,
            entry.score,
            entry.signals,
            node.states,
            len(variants) or 1,
            variants or [one.ref],
            one.named_by_pixels,
        )

    @property
    def mention(self) -> str:
        line = clip(self.role, 30) + (f" {brief(self.name, 120)}" if self.name else "")
        for name in _MARKS:
            if value := self.states.get(name):
                line += f" [{name}]" if value is True else f" [{name}={brief(str(value), 40)}]"
        line += " [from-pixels]" if self.named_by_pixels else ""
        line += f" [variants={self.variant_count}]" if self.variant_count > 1 else ""
        return f"{line} [ref={self.ref}]" + (
            f" in {brief(self.context, 70)}" if self.context else ""
        )

    def __str__(self) -> str:
        signals = (value for value in msgspec.structs.astuple(self.signals) if value is not None)
        return f"- {self.mention} {'/'.join(map(_number, signals))}"


@masks_typed_secrets
class ScanPage(msgspec.Struct):
    items: list[ScanItem]
    total: int
    estimated_remaining: int
    next_token: str | None
    ranking_mode: RankingMode
    # How to narrow the scan or, if nothing was found, to widen it.
    hint: str

    def to_dict(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)  # type: ignore[no-any-return]

    def __str__(self) -> str:
        lines = [f"# {len(self.items)} of {self.total} control{'s' * (self.total != 1)}"]
        if self.items:
            match = "" if self.items[0].signals.text_match is None else "/text match"
            lines[0] += f", {self.ranking_mode} order. Signals: {_LEGEND}{match}"
        lines += map(str, self.items)
        if self.next_token:
            lines.append(
                f"# estimated_remaining: {self.estimated_remaining}, next_token: {self.next_token}"
            )
        return "\n".join([*lines, f"# {self.hint}"] if self.hint else lines)


@masks_typed_secrets
class Picked(msgspec.Struct):
    """One element with its chain and box or, with `ref` None, the candidates for the hint."""

    ref: str | None = None
    role: str = ""
    name: str = ""
    context: str = ""
    score: float | None = None
    chain: Chain | None = None
    # In the viewport's CSS pixels; None if it takes up no room.
    box: Box | None = None
    candidates: list[ScanItem] = []
    # Why none was chosen.
    reason: str = ""

    def __bool__(self) -> bool:
        return self.ref is not None

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = msgspec.to_builtins(self)
        return data | {"box": self.box and self.box._asdict()}

    def __str__(self) -> str:
        if self.ref is None:

            def listing(count: int) -> str:
                return "\n".join([f"# {self.reason}", *map(str, self.candidates[:count])])

            return listing(most_that_fit(listing, len(self.candidates)))
        name = f" {brief(self.name, 120)}" if self.name else ""
        place = f" in {brief(self.context, 70)}" if self.context else ""
        lines = [f"{self.role}{name} [ref={self.ref}]{place}"]
        if self.box:
            lines.append("box: " + ",".join(f"{value:.0f}" for value in self.box))
        if self.chain:
            chain = escape_controls(str(self.chain))
            fits = len(chain.encode()) < PAGE_BYTES - 400
            lines.append(f"chain: {chain if fits else 'too long to print; the JSON form has it'}")
        return "\n".join(lines)
