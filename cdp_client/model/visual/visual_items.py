"""What a visual scan found, ranked, and one page of it."""

from __future__ import annotations

import re
from typing import Any

import msgspec

from cdp_client.model import roles
from cdp_client.model.discovery.scan_results import brief
from cdp_client.model.geometry import Box, bounds
from cdp_client.model.text import clip
from cdp_client.model.typed_secrets import masks_typed_secrets
from cdp_client.model.visual.promotion import PromotionEvidence, show_box
from cdp_client.model.visual.sightings import likeness as words_likeness

_LEAST_LIKENESS = 0.75
_LONGEST_NAME_BYTES = 200


@masks_typed_secrets
class VisualItem(msgspec.Struct):
    """Something seen. `box` is in CSS pixels of the viewport."""

    ref: str
    name: str
    # The element's role if it was promoted; otherwise button, text or shape.
    role: str
    box: Box
    confidence: float
    # What was read, where `name` may be the element's own.
    text: str = ""
    # What it looks like: button, text or shape.
    kind: str = "text"
    evidence: PromotionEvidence | None = None

    @property
    def promoted(self) -> bool:
        return self.evidence is not None

    def absorb(self, other: VisualItem) -> None:
        """Take in another line or part of the same element."""
        text = f"{self.text} {other.text}".strip()
        self.name = text if self.name == self.text != other.name else self.name
        corners = [box.at(end, end) for box in (self.box, other.box) for end in (0, 1)]
        self.text, self.box = text, bounds([value for corner in corners for value in corner])
        self.kind = "button" if other.kind == "button" else self.kind
        self.confidence = max(self.confidence, other.confidence)

    def to_dict(self) -> dict[str, Any]:
        return {**msgspec.to_builtins(self), "box": self.box._asdict(), "promoted": self.promoted}

    def __str__(self) -> str:
        name = f" {brief(self.name, _LONGEST_NAME_BYTES)}" if self.name else ""
        what = f"{clip(self.role, 30)}{name} [ref={self.ref}]"
        pixels = "" if self.promoted else " [pixels]"
        return f"- {what}{pixels} {show_box(self.box)} [confidence={self.confidence:.2f}]"


@masks_typed_secrets
class VisualScan(msgspec.Struct):
    """One page of a visual scan."""

    items: list[VisualItem]
    total: int
    estimated_remaining: int = 0
    next_token: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {**msgspec.structs.asdict(self), "items": [item.to_dict() for item in self.items]}

    def __str__(self) -> str:
        lines = [f"# {len(self.items)} of {self.total} seen", *map(str, self.items)]
        if not self.total:
            lines.append("# Only what is on screen is read: scroll, or try another pattern.")
        if self.next_token:
            lines.append(
                f"# estimated_remaining: {self.estimated_remaining}, next_token: {self.next_token}"
            )
            lines.append("# Narrow with a pattern or a region.")
        return "\n".join(lines)


def ranked(items: list[VisualItem]) -> list[VisualItem]:
    """Controls first, then text, then bare shapes; the surer first, then in reading order."""

    def order(item: VisualItem) -> tuple[int, float, int, float]:
        is_control = item.role in roles.CONTROLS or item.kind == "button"
        group = 0 if is_control else 1 if item.name else 2
        return group, -round(item.confidence, 1), round(item.box.at(0, 0.5)[1] / 12), item.box.x

    return sorted(items, key=order)


def matching(items: list[VisualItem], pattern: str | re.Pattern[str]) -> list[VisualItem]:
    """Those that a regular expression finds, or that are like some words, the best first."""

    def likeness(item: VisualItem) -> float:
        texts = {item.name, item.text}
        if isinstance(pattern, re.Pattern):
            return float(any(pattern.search(text) for text in texts))
        is_part = any(pattern.casefold() in text.casefold() for text in texts)
        return max(0.9 * is_part, *(words_likeness(pattern, text) for text in texts))

    scored = sorted(((likeness(item), item) for item in items), key=lambda pair: -pair[0])
    return [item for score, item in scored if score >= _LEAST_LIKENESS]
