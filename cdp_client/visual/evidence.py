"""From pixels to an element: the settings, the score, the evidence and the log."""

from __future__ import annotations

import logging
import math
import re
import time
from collections import deque
from difflib import SequenceMatcher
from typing import Any, Literal

import msgspec

from cdp_client.errors import InvalidInputError
from cdp_client.model.pixel_targets import PromotionEvidence
from cdp_client.tab.results import ActionResult
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box
from cdp_client.util.paging import most_that_fit
from cdp_client.util.text import mention

logger = logging.getLogger("cdp_client.promotion")

EventKind = Literal["promoted", "declined", "verified", "moved", "stale", "expired", "invalidated"]

_LOG_LENGTH = 200
_WORD = re.compile(r"[^\W_]+")
# What an intent says about the act or the kind of control, rather than about which one.
_FILLER = frozenset({
    "click", "press", "tap", "hover", "on", "the", "a", "an", "button", "link", "icon", "field",
})  # fmt: skip


class PromotionSettings(msgspec.Struct, frozen=True, kw_only=True):
    """When a ref to pixels is promoted, that is, tied to the element that draws them.

    Attributes:
        auto_promote: Whether a visual scan promotes what it can.
        min_confidence: The least confidence that a promotion needs, from 0 to 1.
        min_similarity: How like the element's words the text that was read must be, from 0 to 1.
        visual_lifetime: Seconds that a ref to pixels lasts after they were last seen.
        promotion_lifetime: Seconds that a promotion's evidence is kept. The ref outlives it.
    """

    auto_promote: bool = True
    min_confidence: float = 0.75
    min_similarity: float = 0.7
    visual_lifetime: float = 300.0
    promotion_lifetime: float = 900.0

    def __post_init__(self) -> None:
        if not isinstance(self.auto_promote, bool):
            raise InvalidInputError(f"auto_promote is true or false, not {self.auto_promote!r}.")
        for name in self.__struct_fields__[1:]:
            value, is_share = getattr(self, name), name.startswith("min_")
            is_number = isinstance(value, int | float) and not isinstance(value, bool)
            if not (is_number and (0 <= value <= 1 if is_share else 0 < value < math.inf)):
                wanted = "a number from 0 to 1" if is_share else "a positive number of seconds"
                raise InvalidInputError(f"{name} is {wanted}, not {value!r}.")

    def changed(self, changes: dict[str, Any]) -> PromotionSettings:
        """A copy with these fields changed.

        Raises:
            InvalidInputError: There is no such setting, or its value is wrong.
        """
        if unknown := changes.keys() - self.__struct_fields__:
            raise InvalidInputError(
                f"There is no setting {min(unknown)!r}.",
                hint=f"The settings are {', '.join(self.__struct_fields__)}.",
            )
        return PromotionSettings(**self.to_dict() | changes)

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
        return msgspec.structs.asdict(self)

    def __str__(self) -> str:
        return "\n".join(f"{name}: {str(value).lower()}" for name, value in self.to_dict().items())


class RefStatus(msgspec.Struct):
    """What a ref names now. It is false if the ref cannot be used.

    Attributes:
        ref: The ref.
        status: `element`; `promoted` (an element found by its pixels); `pixels`; `obscured`
            (pixels that something hides); `stale`; or `invalidated`.
        role: The role of what it names.
        name: Its name or text.
        box: Its place in the viewport, in CSS pixels.
        evidence: Why it was promoted.
        note: Why it has this status, or what to do next.
        action: What `page.pointer` did there, if it was asked to act.
    """

    ref: str
    status: Literal["element", "promoted", "pixels", "obscured", "stale", "invalidated"]
    role: str = ""
    name: str = ""
    box: Box | None = None
    evidence: PromotionEvidence | None = None
    note: str = ""
    action: ActionResult | None = None

    def __bool__(self) -> bool:
        return self.ok

    @property
    def promoted(self) -> bool:
        """Whether it names an element that was found by its pixels."""
        return self.status == "promoted"

    @property
    def ok(self) -> bool:
        """Whether the ref can be used now."""
        return self.status in ("element", "promoted", "pixels")

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with `ok` added."""
        box = self.box and self.box._asdict()
        action = self.action and self.action.to_dict()
        return {**msgspec.to_builtins(self), "box": box, "action": action, "ok": self.ok}

    def __str__(self) -> str:
        what = mention(self.role, self.name, self.ref) if self.role else self.ref
        place = f" {show_box(self.box)}" if self.box else ""
        lines = [f"{self.status}: {what}{place}", str(self.evidence or ""), self.note]
        return "\n".join(filter(None, [*lines, str(self.action or "")]))


class PromotionEvent(msgspec.Struct, frozen=True):
    """One line of the log. It holds no page text."""

    time: float
    kind: EventKind
    ref: str
    detail: str = ""

    def __str__(self) -> str:
        clock = time.strftime("%H:%M:%S", time.localtime(self.time))
        return f"{clock} {self.kind} {self.ref} {self.detail}".rstrip()


class PromotionLog(msgspec.Struct):
    """The latest events, oldest first. Its text form holds as many as fit one page."""

    events: list[PromotionEvent]

    def to_dict(self) -> dict[str, Any]:
        return {"events": msgspec.to_builtins(self.events)}

    def __str__(self) -> str:
        def last(count: int) -> str:
            shown = self.events[len(self.events) - count :]
            return "\n".join([f"# the last {count} of {len(self.events)} events", *map(str, shown)])

        return last(most_that_fit(last, len(self.events)))


class Promotions:
    """A tab's settings and log, which outlast its documents."""

    def __init__(self, tab: Tab) -> None:
        self.settings = PromotionSettings()
        self.events: deque[PromotionEvent] = deque(maxlen=_LOG_LENGTH)

    def log(self, kind: EventKind, ref: str, detail: str = "") -> None:
        self.events.append(PromotionEvent(time.time(), kind, ref, detail))
        logger.info("%s %s %s", kind, ref, detail)


def show_box(box: Box) -> str:
    return "[box={:.0f},{:.0f},{:.0f},{:.0f}]".format(*box)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def similarity(seen: str, text: str) -> float:
    """From 0 to 1: how well `seen` matches the text or a run of its words."""
    few, many = words_of(seen), words_of(text)
    if not few or not many:
        return float(bool(seen.strip()) and seen.strip() == text.strip())
    matcher = SequenceMatcher(None, b="".join(few), autojunk=False)
    matcher.set_seq1("".join(many)[: 4 * len(seen) + 20])
    best = matcher.ratio()
    if f" {' '.join(few)} " in f" {' '.join(many)} ":
        return max(best, 0.95)
    for start in range(len(many) - len(few) + 1):
        matcher.set_seq1("".join(many[start : start + len(few)]))
        if 0.95 * matcher.quick_ratio() > max(best, 0.5):
            best = max(best, 0.95 * matcher.ratio())
    return best


def intent_likeness(intent: str, texts: list[str]) -> float | None:
    """How well the best of the texts answers an intent. None if either side says nothing."""
    core = " ".join(word for word in words_of(intent) if word not in _FILLER)
    worded = [text for text in texts if words_of(text)]
    if not core or not worded:
        return None
    # "Delete row 2" is much like "Delete row 3", and means something else.
    numbers = set(re.findall(r"\d+", core))
    fitting = [t for t in worded if not (own := set(re.findall(r"\d+", t))) or numbers <= own]
    scores = (
        max(similarity(intent, text), similarity(core, text), 0.9 * similarity(text, intent))
        for text in fitting
    )
    return max(scores, default=0.0)


def confidence_of(likeness: float | None, *, is_control: bool, fills: bool) -> float:
    """How sure it is that the element under some pixels is the thing that they show."""
    if likeness is None:
        return 0.8 if is_control and fills else 0.4 if is_control else 0.2
    return round((0.4 if is_control else 0.3) + 0.6 * likeness, 2)
