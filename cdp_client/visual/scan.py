"""What shows on screen, ranked and paged, each thing with a ref."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from cdp_client.chains.js_regex import pattern_matches
from cdp_client.errors import (
    InvalidInputError,
    NotActionableError,
    PageChangedError,
    ProtocolError,
)
from cdp_client.model import roles
from cdp_client.model.pixel_targets import PromotionEvidence
from cdp_client.ocr import extra
from cdp_client.ocr.compare import DecodedImage, decoded
from cdp_client.ocr.detections import Detection, grown
from cdp_client.ocr.detections import likeness as words_likeness
from cdp_client.ocr.languages import check_readable, choose_language
from cdp_client.protocol import dom
from cdp_client.ranking.candidate import (
    Candidate,
    Signals,
    prominence,
    role_confidence,
    visual_match,
)
from cdp_client.ranking.rank import rank
from cdp_client.ranking.scorers import RankingMode, find_mode
from cdp_client.regions.resolve import area_box, resolve_region
from cdp_client.regions.spec import Region
from cdp_client.tab.deadline import Deadline, retry, start_deadline
from cdp_client.tab.frames import Handle
from cdp_client.tab.tab import Tab
from cdp_client.telemetry.paging import note_page
from cdp_client.util.geometry import Box, Point, bounds
from cdp_client.util.paging import brief, most_that_fit, page_token
from cdp_client.util.text import clip
from cdp_client.util.typed_secrets import masks_typed_secrets
from cdp_client.visual.element_at import Underlying
from cdp_client.visual.evidence import Promotions, show_box
from cdp_client.visual.pixel_refs import holds, middle
from cdp_client.visual.promote import elements_under, judge, note_attempt, promote_element
from cdp_client.visual.relocate import MARGIN, ElementDetections, detect_in_element, expire, ref_for

_LEAST_LIKENESS = 0.75
_LONGEST_NAME_BYTES = 200
# How far its looks alone suggest that a thing is a control.
_ROLE_CONFIDENCE = {"button": 0.8, "text": 0.15, "shape": 0.3}
# Cyrillic and Greek letters that have the very pixels of Latin ones.
_LOOKALIKES = str.maketrans(
    "АВЕКМНОРСТХаеорсух" + "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο",  # noqa: RUF001
    "ABEKMHOPCTXaeopcyx" + "ABEZHIKMNOPTYXo",
)


@masks_typed_secrets
class VisualItem(msgspec.Struct):
    """Something that `page.visual_scan` saw.

    Attributes:
        ref: What to act on it by.
        name: The text that was read, or the name of the element that draws it.
        role: That element's role if it was promoted; otherwise the same as `kind`.
        box: Its place in the viewport, in CSS pixels.
        confidence: How sure the reading is, from 0 to 1.
        text: The text that was read.
        kind: What it looks like: `button`, `text` or `shape`.
        evidence: Why it was taken to be an element, if it was.
    """

    ref: str
    name: str
    role: str
    box: Box
    confidence: float
    text: str = ""
    kind: str = "text"
    evidence: PromotionEvidence | None = None

    @property
    def promoted(self) -> bool:
        """Whether its ref names an element, and not just pixels."""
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
        """Plain data for JSON, with `promoted` added."""
        return {**msgspec.to_builtins(self), "box": self.box._asdict(), "promoted": self.promoted}

    def __str__(self) -> str:
        name = f" {brief(self.name, _LONGEST_NAME_BYTES)}" if self.name else ""
        what = f"{clip(self.role, 30)}{name} [ref={self.ref}]"
        pixels = "" if self.promoted else " [pixels]"
        return f"- {what}{pixels} {show_box(self.box)} [confidence={self.confidence:.2f}]"


@masks_typed_secrets
class VisualScan(msgspec.Struct):
    """The result of `page.visual_scan`: one part of what was seen.

    Attributes:
        items: The things in this part, best first.
        total: How many there are in all.
        estimated_remaining: How many come after this part.
        next_token: What to pass as `page_token` for the next part; None after the last.
        unread: How many drawn lines of text could not be read, as in another language.
    """

    items: list[VisualItem]
    total: int
    estimated_remaining: int = 0
    next_token: str | None = None
    unread: int = 0

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
        return {**msgspec.structs.asdict(self), "items": [item.to_dict() for item in self.items]}

    def __str__(self) -> str:
        lines = [f"# {len(self.items)} of {self.total} seen", *map(str, self.items)]
        if not self.total:
            lines.append("# Only what is on screen is read: scroll, or try another pattern.")
        if self.unread:
            lines.append(f"# Lines that could not be read: {self.unread}. Set `language`.")
        if self.next_token:
            lines.append(
                f"# estimated_remaining: {self.estimated_remaining}, next_token: {self.next_token}"
            )
            lines.append("# Narrow with a pattern or a region.")
        return "\n".join(lines)


async def _ranked(
    items: list[VisualItem], matches: Sequence[float | None], mode: RankingMode, deadline: Deadline
) -> list[VisualItem]:
    """Best first, and equals in reading order. What does not fit the pattern is left out."""
    counts = Counter(item.name.casefold() for item in items)
    kept = [
        (item, match)
        for item, match in zip(items, matches, strict=True)
        if match is None or match >= _LEAST_LIKENESS
    ]
    candidates = [_as_candidate(item, match, counts[item.name.casefold()]) for item, match in kept]
    return [kept[index][0] for index, _ in await rank(candidates, mode, deadline)]


def _as_candidate(item: VisualItem, match: float | None, namesakes: int) -> Candidate:
    is_control, is_button = item.promoted and item.role in roles.CONTROLS, item.kind == "button"
    by_looks = _ROLE_CONFIDENCE[item.kind] * round(item.confidence, 1)
    # Pixels tell no font size. A line is about as tall as its font, and a button twice that.
    font_size = item.box.height / (2 if is_button else 1) if item.text else 0
    signals = Signals(
        role_confidence(item.role, {}) if is_control else round(by_looks, 2),
        round(1 / namesakes, 2) if item.name else 0.0,
        0,
        visual_match(prominence(item.box, float(item.kind != "text"), font_size), on_screen=True),
        match,
    )
    role = "button" if is_button and not is_control else item.role
    return Candidate(item.ref, role, item.name, item.box, signals)


def _likeness(item: VisualItem, pattern: Pattern) -> float:
    texts = {item.name, item.text}
    if isinstance(pattern, re.Pattern):
        return float(any(pattern.search(text) for text in texts))
    pairs = {(pattern, text) for text in texts}
    pairs |= {(pattern.translate(_LOOKALIKES), text.translate(_LOOKALIKES)) for text in texts}
    is_part = any(wanted.casefold() in text.casefold() for wanted, text in pairs)
    return max(0.9 * is_part, *(words_likeness(*pair) for pair in pairs))


Pattern = str | re.Pattern[str]
_REGEX_SIGNS = re.compile(r"\w\|\w|\\[dws$.]|\.[*+]|^\^|\w\$$|\[.+\]")
READING = "its pixels were still being read; name a smaller region, or allow more time"


class _Asked(NamedTuple):
    region: Region | None
    pattern: Pattern | None
    ranking_mode: str | None
    language: str | None


@dataclass
class _Listing:
    asked: _Asked
    items: list[VisualItem]
    unread: int
    page_size: int | None
    # The number of the page that begins at each place.
    depths: dict[int, int]


async def visual_scan(
    tab: Tab,
    region: Region | None = None,
    pattern: Pattern | None = None,
    page_size: int | None = None,
    token: str | None = None,
    *,
    ranking_mode: str | None = None,
    language: str | None = None,
    timeout: float | None = None,
) -> VisualScan:
    if not isinstance(pattern, str | re.Pattern | None):
        raise InvalidInputError("The pattern must be some words or a regular expression.")
    with start_deadline("The visual scan", timeout, tab.timeout, span="visual_scan") as deadline:
        asked = _Asked(region, pattern or None, ranking_mode, language)
        return await _page_of_items(tab, deadline, asked, page_size, token)


async def _page_of_items(
    tab: Tab, deadline: Deadline, asked: _Asked, page_size: int | None, token: str | None
) -> VisualScan:
    if page_size is not None and (type(page_size) is not int or page_size < 1):
        raise InvalidInputError(f"The page size {page_size!r} is not a positive whole number.")
    tab.session.raise_if_unusable()
    main = tab.frames.main
    if token is None:
        listing = _Listing(asked, *await _list(tab, deadline, asked), None, {0: 1})
        key, start = main.document.paged.keep(listing, main.url), 0
    else:
        listing, key, start = main.document.paged.take(token, _Listing, main.url)
        pairs = zip(asked, listing.asked, strict=True)
        if start not in listing.depths or any(new and new != old for new, old in pairs):
            raise InvalidInputError(
                "No page of a visual scan with these arguments ended with that token.",
                hint="Pass the whole token alone to go on, or leave it out to start a new scan.",
            )
    listing.page_size = page_size or listing.page_size
    items = listing.items

    def page(count: int) -> VisualScan:
        left = len(items) - start - count
        following = page_token(key, start + count) if left else None
        return VisualScan(items[start : start + count], len(items), left, following, listing.unread)

    result = page(most_that_fit(page, min(len(items) - start, listing.page_size or len(items))))
    note_page(listing.depths, start, len(result.items), result.estimated_remaining)
    return result


async def _list(tab: Tab, deadline: Deadline, asked: _Asked) -> tuple[list[VisualItem], int]:
    """What was asked for, best first, and how many lines could not be read."""
    mode, pattern = find_mode(asked.ranking_mode), asked.pattern
    extra.require()

    async def attempt() -> list[VisualItem]:
        language = await choose_language(tab, asked.language)
        if pattern:
            check_readable(pattern if isinstance(pattern, str) else pattern.pattern, language)
        return await see(tab, deadline, asked.region)

    items = await retry(deadline, attempt)
    matches = await _matches(tab, items, pattern) if pattern else [None] * len(items)
    unread = sum(item.kind == "text" and not item.name for item in items)
    return await _ranked(items, matches, mode, deadline), unread


async def _matches(tab: Tab, items: list[VisualItem], pattern: Pattern) -> list[float]:
    """A string is words first. Between slashes, or failing that, it is a regular expression."""

    async def found_by(source: str) -> list[float]:
        texts = {text for item in items for text in (item.name, item.text)} | {""}
        hits = {text for text in texts if await pattern_matches(tab, source, text)} - {""}
        return [float(item.name in hits or item.text in hits) for item in items]

    if isinstance(pattern, str):
        if slashed := re.fullmatch(r"/(.+)/(i?)", pattern):
            return await found_by(f"(?i:{slashed[1]})" if slashed[2] else slashed[1])
        if _REGEX_SIGNS.search(pattern) and not any(pattern in item.name for item in items):
            with suppress(InvalidInputError):
                if any(found := await found_by(f"(?i:{pattern})")):
                    return found
    return [_likeness(item, pattern) for item in items]


async def see(tab: Tab, deadline: Deadline, region: Region | None) -> list[VisualItem]:
    """Everything in the region, in reading order."""
    extra.require()
    expire(tab)
    await choose_language(tab)
    document = tab.frames.main.document
    wanted = await _show(tab, deadline, region) if region else None
    view = await decoded(tab)
    screen = view.picture.box
    box = screen.intersect(wanted or screen)
    read = box and screen.intersect(grown(box, MARGIN, MARGIN))
    if box is None or read is None:
        raise _not_shown(region)
    deadline.reach(READING)
    detections = await view.read(read)
    deadline.reach("")
    inside = [one for one in detections if holds(box, middle(one.box))]
    beneath = await elements_under(tab, [middle(one.box) for one in inside], box, deadline)
    namer = _Namer(tab, view, await decoded(tab), read, detections)
    items: dict[str, VisualItem] = {}
    for seen, under in zip(inside, beneath, strict=True):
        item = await namer.item(seen, under) if under else None
        if item is not None and (first := items.setdefault(item.ref, item)) is not item:
            first.absorb(item)
    if not document.is_current:
        raise PageChangedError("The page navigated while its pixels were being read.")
    return list(items.values())


def _not_shown(region: Region | None) -> NotActionableError:
    return NotActionableError(
        f"The region {region} does not show: it is hidden, empty or outside the viewport.",
        hint="Bring it into view first, or name another region.",
    )


async def _show(tab: Tab, deadline: Deadline, region: Region) -> Box:
    area = await resolve_region(tab, region, deadline)
    box = await area_box(area)
    if area.nodes and box:
        screen = Box(0, 0, *await tab.frames.main.document.world.call(Point, "viewportSize"))
        # One that is larger than the screen is read where the user has scrolled it to.
        if not (screen.intersect(box) and box.height > screen.height):
            async with tab.input_lock:
                with suppress(ProtocolError):
                    first = dom.ScrollIntoViewIfNeeded(backend_node_id=area.nodes[0].node_id)
                    await area.document.session.start(first)
            box = await area_box(area)
    if box is None:
        raise _not_shown(region)
    return box


class _Namer:
    """Gives each detection its element's ref or, failing that, one to its pixels."""

    def __init__(
        self,
        tab: Tab,
        view: DecodedImage,
        later: DecodedImage,
        read: Box,
        detections: list[Detection],
    ) -> None:
        self._tab, self._view, self._later = tab, view, later
        self._read, self._detections = read, detections
        self._by_surface: dict[Handle, ElementDetections] = {}

    async def item(self, seen: Detection, under: Underlying) -> VisualItem | None:
        tab, facts = self._tab, under.facts
        is_drawn = facts.is_picture or facts.over_picture or facts.is_surface
        if not (seen.text or is_drawn or facts.is_control):
            return None  # A border or a background.
        text = "" if facts.secret else seen.text
        sure = round(seen.confidence, 2)
        outcome = None
        if tab.part(Promotions).settings.auto_promote:
            match = judge(tab, under, text, seen.box)
            if match.likeness is None and self._has_changed(seen.box):
                match.objection = match.objection or "its pixels changed while they were read"
            outcome = await promote_element(tab, under, match, "scan", middle(seen.box), text)
        if isinstance(outcome, tuple):
            found, evidence = outcome
            note_attempt(tab, "scan", found.ref, evidence)
            name, sure = found.name or text, min(sure, evidence.confidence)
            return VisualItem(
                found.ref, name, found.role, seen.box, sure, text, seen.kind, evidence
            )
        if facts.secret:
            return None
        if under.surface not in self._by_surface:
            self._by_surface[under.surface] = await self._detections_of(facts.surface_box, is_drawn)
        detected = self._by_surface[under.surface]
        ref = await ref_for(tab, under, detected, detected.counterpart(seen))
        if outcome is not None:
            note_attempt(tab, "scan", ref, outcome)
        return VisualItem(ref, text, seen.kind, seen.box, sure, text, seen.kind)

    async def _detections_of(self, whole: Box, is_drawn: bool) -> ElementDetections:
        """A picture is read beyond the region, where a thing's duplicates and its label may be."""
        shown = self._view.picture.box.intersect(whole) or whole
        is_read = all(holds(grown(self._read, 1, 1), shown.at(end, end)) for end in (0, 1))
        if is_drawn and not is_read:
            return await detect_in_element(self._view, whole)
        return ElementDetections.of(self._view, whole, self._read, self._detections)

    def _has_changed(self, box: Box) -> bool:
        return self._view.digest(box) != self._later.digest(box)
