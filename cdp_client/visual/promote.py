"""Mapping pixels to the element that they show, and checking that it is that element."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import anyio

from cdp_client import telemetry
from cdp_client.elements.by_ref import Found, resolve_ref
from cdp_client.elements.find import name_element
from cdp_client.errors import PageChangedError, StaleRefError
from cdp_client.model.pixel_targets import PromotionEvidence
from cdp_client.regions.resolve import Area
from cdp_client.regions.snapshot import tree_of
from cdp_client.snapshots.take import live_frames
from cdp_client.tab.deadline import Deadline
from cdp_client.tab.frames import Handle
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box, Point
from cdp_client.visual.element_at import Underlying, underlying
from cdp_client.visual.evidence import Promotions, confidence_of, similarity
from cdp_client.visual.pixel_refs import holds, middle

Source = Literal["scan", "pointer", "promote"]

# In pixels: a control no larger than this is one thing, whatever is drawn on it.
_SMALL = (64, 64)
_LEAST_SHARE = 0.15


@dataclass
class ElementMatch:
    """How well some pixels fit the element under them."""

    likeness: float | None
    confidence: float
    # Why they cannot be that element, whatever the thresholds.
    objection: str = ""


async def elements_under(
    tab: Tab, points: list[Point], around: Box, deadline: Deadline
) -> list[Underlying | None]:
    main = tab.frames.main.document
    frames = await live_frames(tab, deadline) if len(tab.frames.by_id) > 1 else []
    found = await underlying(main, points, frames)
    plain = [one for one in found if one and one.may_be_control]
    if not plain:
        return found
    # Only `domFacts` knows which plain elements are listened to.
    area = Area(main, box=around)
    if len({one.element for one in plain}) == 1:
        element = plain[0].element
        node = await element.world.call(int, "underlyingNeighbourhood", element.arg)
        area = Area(element.document, (Handle(element.document, node),))
    await tree_of(tab, area, deadline)
    return await underlying(main, points, frames)


async def durable(tab: Tab, element: Handle) -> Found:
    """With the ref and the name that a snapshot gave it, if they still hold."""
    if ref := element.document.refs.ref_of(element.node_id):
        with suppress(StaleRefError):
            found = await resolve_ref(tab, ref)
            if found.handle == element and found.renamed_from is None:
                return found
    return (await name_element(element))[0]


def fills(under: Underlying, box: Box) -> bool:
    """Whether the element is little more than what is seen in this box."""
    own = under.facts.box
    if own.width <= _SMALL[0] and own.height <= _SMALL[1]:
        return True
    share = box.width * box.height / (own.width * own.height or 1)
    return share >= _LEAST_SHARE and holds(box, middle(own))


def judge(tab: Tab, under: Underlying, text: str, box: Box) -> ElementMatch:
    facts, least = under.facts, tab.part(Promotions).settings.min_similarity
    likeness = max((similarity(text, own) for own in facts.texts), default=None) if text else None
    is_alike = likeness is not None and likeness >= least
    is_whole = fills(under, box)
    if facts.is_page or facts.is_frame:
        return ElementMatch(None, 0, "no element of its own is there")
    if facts.is_surface and not facts.is_native:
        return ElementMatch(None, 0, "it is drawn on a canvas or a picture")
    if facts.is_picture:
        # A click on a canvas lands at its middle, so only a control that is all label will do.
        is_labelled_control = facts.is_control and is_whole and not facts.is_surface
        has_own_text = facts.is_control and is_alike and facts.element != facts.hit
        if not (is_labelled_control or (has_own_text and is_whole)):
            return ElementMatch(None, 0, "it is drawn on a canvas or a picture")
        likeness = likeness if is_alike else None
    elif facts.is_control and is_whole and not facts.over_picture and len(text) <= 2:
        # An icon is often read as a letter or two.
        likeness = likeness if is_alike else None
    elif likeness is not None and not is_alike:
        return ElementMatch(likeness, 0, f"the element's text is only {likeness:.2f} like it")
    elif likeness is None and facts.over_picture and text:
        return ElementMatch(None, 0, "it is drawn on a picture beneath the element")
    return ElementMatch(
        likeness, confidence_of(likeness, is_control=facts.is_control, fills=is_whole)
    )


async def promote_element(
    tab: Tab, under: Underlying, match: ElementMatch, source: Source, point: Point, text: str
) -> tuple[Found, PromotionEvidence] | str:
    """The element's durable ref with its evidence, or why it gets none."""
    least = tab.part(Promotions).settings.min_confidence
    if match.objection:
        return match.objection
    if match.confidence < least:
        return f"the confidence {match.confidence:.2f} is under {least:g}"
    try:
        found = await durable(tab, under.element)
    except PageChangedError:
        return "the element has just been removed"
    likeness = match.likeness and round(match.likeness, 2)
    evidence = PromotionEvidence(source, point, text, likeness, match.confidence)
    under.document.refs.evidence[found.ref] = (evidence, anyio.current_time())
    return found, evidence


def note_attempt(tab: Tab, source: Source, ref: str, outcome: PromotionEvidence | str) -> None:
    if isinstance(outcome, str):
        tab.part(Promotions).log("declined", ref, f"({source}): {outcome}")
    else:
        tab.part(Promotions).log("promoted", ref, f"({source}): {outcome.confidence:.2f} sure")
    succeeded = int(not isinstance(outcome, str))
    if source == "pointer":
        telemetry.measure("pointer.promotion_success_rate", succeeded)
    else:
        telemetry.count("visual.promotion_attempts", source=source)
        telemetry.measure("visual.promotion_success_rate", succeeded, source=source)
