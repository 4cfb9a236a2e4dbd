"""The built-in extractors of what a page is about: its title, its price and its call to action."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

import msgspec

from cdp_client.discovery import action_words
from cdp_client.discovery.primary_action import find_call_to_action, is_offer
from cdp_client.extraction import from_tree
from cdp_client.extraction.currencies import CURRENCY
from cdp_client.extraction.facts import Fact, says
from cdp_client.extraction.prices import Line, Piece, choose_price
from cdp_client.extraction.source import Source
from cdp_client.ocr.detections import grown
from cdp_client.util.text import mention, quote, shorten
from cdp_client.visual.scan import VisualItem

# Pixels do not tell a line through a price from noise, and OCR misreads signs.
_TRUST_IN_PIXELS = 0.75


class _DomHeading(msgspec.Struct):
    node: int
    level: int
    text: str
    aside: bool


class _Heading(NamedTuple):
    level: int
    text: str
    aside: bool
    # Or how to get one, as only the winner needs it.
    ref: str | Callable[[], Awaitable[str | None]]


async def title(source: Source) -> Fact:
    """The one highest heading or, for a whole page that has none, the document's title."""
    found = [one for one in await _headings(source) if one.text and source.fits(one.text)]
    # A site's name in its banner is no title, unless the page has no other heading.
    found = [one for one in found if not one.aside] or [one for one in found if one.level == 1]
    top = [one for one in found if one.level == min(other.level for other in found)]
    main = source.tab.frames.main.document
    named = await main.world.call(str, "title")
    if len({one.text for one in top}) > 1:
        top = [one for one in top if says(named, one.text)] or top
    may_fall_back = named and not source.area and source.strategy != "visual" and source.fits(named)
    if len({one.text for one in top}) == 1:
        best = top[0]
        confidence = 0.95 if best.level == 1 and not best.aside else 0.8 if best.level < 7 else 0.6
        ref = best.ref if isinstance(best.ref, str) else await best.ref()
        return Fact(best.text, ref, confidence, best.text)
    if may_fall_back:
        return Fact(named, None, 0.6, named)
    return Fact(reason="Several headings rank alike." if top else "No heading is shown.")


async def _headings(source: Source) -> list[_Heading]:
    if source.strategy == "visual":
        texts = [one for one in await source.pixels() if one.kind == "text"]
        texts = [one for one in texts if sum(map(str.isalpha, one.text)) > len(one.text) / 2]
        tallest = max((one.box.height for one in texts), default=0)
        return [
            _Heading(
                7 + (one.box.height < tallest * 0.85),
                one.text,
                False,
                one.ref,
            )
            for one in texts
        ]
    if source.strategy == "ax":
        return [
            _Heading(
                int(path[-1].states.get("level", 2)),
                path[-1].name,
                from_tree.is_aside(path),
                partial(source.ref_at, path),
            )
            for path in await source.paths()
            if path[-1].role == "heading"
        ]
    for document, found in await source.ask(list[_DomHeading], "shownHeadings"):
        if found:
            return [
                _Heading(one.level, one.text, one.aside, partial(source.ref_of, document, one.node))
                for one in found
            ]
    return []


async def price(source: Source) -> Fact:
    wanted = source.text_includes
    if source.strategy == "visual":
        return await _price_seen(source)
    if source.strategy == "ax":
        found = await source.paths()
        fact, piece = choose_price(from_tree.price_lines(found, wanted), wanted)
        fact.ref = await source.ref_at(found[piece.node]) if piece else None
        return fact
    shape = tuple[list[Line], list[str]]
    # A frame is heard only if the page around it shows no amount: it may be an advertisement.
    for document, (lines, declared) in await source.ask(
        shape, "priceLines", CURRENCY, wanted and wanted.lower()
    ):
        fact, piece = choose_price(lines, wanted, declared)
        if piece:
            fact.ref = await source.ref_of(document, piece.node)
        if piece or fact.reason != choose_price([])[0].reason:
            return fact
    return choose_price([])[0]


async def _price_seen(source: Source) -> Fact:
    seen = [one for one in await source.pixels() if one.text]
    hinted = [one for one in seen if source.fits(one.text)]

    def line(place: int, one: VisualItem) -> Line:
        row = grown(one.box, 2000, -one.box.height / 3)
        left = [other for other in seen[:place] if other.box.intersect(row)]
        label = left[-1].text if left and not any(map(str.isdigit, left[-1].text)) else ""
        gaps = [abs(other.box.y - one.box.y) + abs(other.box.x - one.box.x) / 4 for other in hinted]
        return Line(
            [Piece(one.text, place, one.box.height)],
            label,
            incidental=one.kind == "button",
            near_hint=-round(min(gaps) / 20) if gaps else None,
        )

    fact, piece = choose_price(map(line, range(len(seen)), seen), source.text_includes)
    if piece:
        fact.ref = seen[piece.node].ref
        fact.confidence *= _TRUST_IN_PIXELS * seen[piece.node].confidence
    return fact


async def cta(source: Source) -> Fact:
    """The dominant control, if it is harmless or offers something, even while it is disabled."""
    if source.strategy == "visual":
        return await _cta_seen(source)
    ranking = await find_call_to_action(
        source.tab, source.deadline, source.region, source.text_includes
    )
    if (best := ranking.best) and source.fits(best.name, best.context):
        if ranking.doubt and not is_offer(best.name):
            dominant = mention(best.role, best.name, best.ref)
            return Fact(reason=f"The dominant control is {dominant}. {ranking.doubt}")
        return Fact(best.name, best.ref, min(0.95, 0.4 + 0.6 * best.score), best.name)
    if ranking.refusal == "close_call":
        names = ", ".join(quote(shorten(one.name, 40)) for one in ranking.candidates[:4])
        return Fact(reason=f"It could be {names}. Name a region, or some of its text.")
    return Fact(reason="No control stands out as a call to action.")


async def _cta_seen(source: Source) -> Fact:
    seen = [one for one in await source.pixels() if one.text and source.fits(one.text)]
    if not source.text_includes:
        seen = [one for one in seen if one.kind == "button" and is_offer(one.text)]
    top = max([0, *(action_words.urgency(one.text) for one in seen)])
    best = [one for one in seen if action_words.urgency(one.text) == top]
    if len(best) != 1:
        return Fact(reason="No button on screen stands out as a call to action.")
    [one] = best
    return Fact(one.text, one.ref, _TRUST_IN_PIXELS * one.confidence, one.text)
