"""What `scan` and `pick` answer. Their text forms fit a page whatever the names are."""

from __future__ import annotations

from typing import Any

import msgspec

from cdp_client.discovery.rank import Ranked
from cdp_client.elements.chain import Chain
from cdp_client.model.node import State
from cdp_client.ranking.candidate import Signals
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
    """A control that `page.scan` lists.

    Attributes:
        ref: Its ref.
        role: Its role.
        name: Its accessible name.
        context: The label of the row or card that it is in.
        score: What it is ranked by; higher is better.
        signals: What the score is made of.
        states: Such as `checked` or `disabled`.
        variant_count: How many duplicates it stands for, itself included.
        variants: Their refs.
        named_by_pixels: Its name was read from its pixels.
    """

    ref: str
    role: str
    name: str
    context: str
    score: float
    signals: Signals
    states: dict[str, State] = {}
    variant_count: int = 1
    variants: list[str] = []
    named_by_pixels: bool = False

    @classmethod
    def of(cls, entry: Ranked, *, collapsed: bool = True) -> ScanItem:
        """Internal: make the item for a ranked control."""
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
        """The control in one line, as a scan prints it."""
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
    """The result of `page.scan`: one part of the ranked controls.

    Attributes:
        items: The controls in this part, best first.
        total: How many there are in all.
        estimated_remaining: How many come after this part.
        next_token: What to pass as `page_token` for the next part; None after the last.
        ranking_mode: How they were ranked.
        hint: How to narrow the scan or, if nothing was found, to widen it.
    """

    items: list[ScanItem]
    total: int
    estimated_remaining: int
    next_token: str | None
    ranking_mode: str
    hint: str

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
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
    """The result of `page.pick`. It is false if no one control was a clear winner.

    Attributes:
        ref: The control's ref; None if none was chosen.
        role: Its role.
        name: Its accessible name.
        context: The label of the row or card that it is in.
        score: How well it fits the hint; None if it was picked by ref.
        chain: A selector for it that outlasts the page; None for pixels.
        box: Its place in the viewport, in CSS pixels; None if it takes up no room.
        candidates: If none was chosen, the nearest ones.
        reason: Why none was chosen.
    """

    ref: str | None = None
    role: str = ""
    name: str = ""
    context: str = ""
    score: float | None = None
    chain: Chain | None = None
    box: Box | None = None
    candidates: list[ScanItem] = []
    reason: str = ""

    def __bool__(self) -> bool:
        return self.ref is not None

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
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
