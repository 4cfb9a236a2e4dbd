"""Refs on request: one for a point, and promoting, verifying or ending one."""

from __future__ import annotations

from cdp_client.elements.by_ref import Found, document_with, resolve_ref
from cdp_client.elements.pixel_handle import part_of
from cdp_client.elements.read import bounding_box
from cdp_client.errors import NotActionableError, StaleRefError
from cdp_client.model.pixel_targets import PixelTarget, PromotionEvidence, VisualEntry
from cdp_client.ocr.compare import decoded
from cdp_client.ocr.detections import grown
from cdp_client.tab.deadline import Deadline
from cdp_client.tab.frames import Handle
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box, Point
from cdp_client.util.text import mention, quote, shorten
from cdp_client.visual.element_at import Underlying
from cdp_client.visual.evidence import Promotions, RefStatus, confidence_of, intent_likeness
from cdp_client.visual.pixel_refs import holds, middle, read_alike, share_of
from cdp_client.visual.point_finder import outside_viewport
from cdp_client.visual.promote import (
    ElementMatch,
    durable,
    elements_under,
    judge,
    note_attempt,
    promote_element,
)
from cdp_client.visual.relocate import detect_in_element, expire, ref_for
from cdp_client.visual.scan import READING

_Promoted = tuple[Found, PromotionEvidence]

# In pixels. On a longer shape, such as a track, it matters where one points.
_LARGEST_KNOB = 64
_POINT_RADIUS = 12
_SURE_OF_A_BARE_HIT = 0.8
_SAME_WORDS = 0.95
_STAYS_PIXELS = "It works as it is, and is looked for again before each use."
_LOOK_FIRST = "Check the point on a screenshot, or find the control with scan or visual-scan."


async def _status(tab: Tab, found: Found, note: str = "") -> RefStatus:
    box = await bounding_box(found.handle)
    status = RefStatus(found.ref, "element", found.role, found.name, (box and Box(**box)) or None)
    status.note = note
    if pixels := found.handle.pixels:
        status.status = "obscured" if pixels.obstacle else "pixels"
        if pixels.obstacle:
            status.note = f"It {pixels.obstacle}. Clear that or wait, and verify it again."
    elif kept := found.handle.document.refs.evidence.get(found.ref):
        status.status, status.evidence = "promoted", kept[0]
    return status


async def verify(tab: Tab, ref: str) -> RefStatus:
    expire(tab)
    try:
        found = await resolve_ref(tab, ref)
    except StaleRefError as error:
        return RefStatus(ref, "stale", note=f"{error.message} {error.hint}")
    if found.handle.pixels is None:
        tab.part(Promotions).log("verified", ref)
    return await _status(tab, found)


def invalidate(tab: Tab, ref: str) -> RefStatus:
    try:
        refs = document_with(tab, ref).refs
    except StaleRefError as error:
        return RefStatus(ref, "invalidated", note=error.message)
    refs.retire(ref, "was invalidated")
    tab.part(Promotions).log("invalidated", ref)
    return RefStatus(ref, "invalidated")


async def _under(tab: Tab, point: Point, deadline: Deadline) -> Underlying | None:
    [under] = await elements_under(tab, [point], grown(Box(*point, 0, 0), 1, 1), deadline)
    return under


async def promote(tab: Tab, deadline: Deadline, ref: str) -> RefStatus:
    expire(tab)
    entry = document_with(tab, ref).refs.visual.get(ref)
    if entry is None or entry.promoted_to:
        return await _status(tab, await resolve_ref(tab, ref))
    outcome = await _promote_by_text(tab, deadline, entry)
    if outcome is None:
        found = await resolve_ref(tab, ref)
        status = await _status(tab, found)
        if status.status != "pixels" or status.box is None:
            return status
        promoted = await _promote_box(tab, deadline, found.handle, status.box, found.name)
        if isinstance(promoted, str):
            note_attempt(tab, "promote", ref, promoted)
            status.note = f"Not promoted: {promoted}. {_STAYS_PIXELS}"
            return status
        outcome = promoted
    element, evidence = outcome
    entry.promoted_to = element.ref
    note_attempt(tab, "promote", element.ref, evidence)
    return await _status(tab, element, f"{ref} now names this element too.")


async def _promote_by_text(tab: Tab, deadline: Deadline, entry: VisualEntry) -> _Promoted | None:
    """An element that still has the very words that were seen on it needs no new picture."""
    if entry.anchor is None or not entry.pixel_target.text:
        return None
    holder = (await resolve_ref(tab, entry.anchor)).handle
    if (whole := await bounding_box(holder)) is None:
        return None
    box = part_of(entry.latest.box, Box(**whole))
    outcome = await _promote_box(tab, deadline, holder, box, entry.pixel_target.text, verbatim=True)
    return None if isinstance(outcome, str) else outcome


async def _promote_box(
    tab: Tab, deadline: Deadline, surface: Handle, box: Box, text: str, *, verbatim: bool = False
) -> _Promoted | str:
    under = await _under(tab, middle(box), deadline)
    if under is None or under.surface != surface:
        return "something else is in front of it"
    if verbatim and not any(read_alike(text, own) for own in under.facts.texts):
        return "the element's text differs"
    match = judge(tab, under, text, box)
    return await promote_element(tab, under, match, "promote", middle(box), text)


async def point_at(tab: Tab, deadline: Deadline, point: Point, intent: str) -> RefStatus:
    tab.session.raise_if_unusable()
    expire(tab)
    under = await _under(tab, point, deadline)
    if under is None:
        raise await outside_viewport(tab, point)
    facts = under.facts
    if facts.is_surface:
        note_attempt(tab, "pointer", _spell(point), "it is drawn on a canvas or a picture")
        return await _point_at_pixels(tab, deadline, under, point, intent)
    match = _judge_intent(tab, under, intent)
    outcome = await promote_element(tab, under, match, "pointer", point, intent)
    if isinstance(outcome, str):
        note_attempt(tab, "pointer", _spell(point), outcome)
        if match.likeness is None and match.objection:
            raise NotActionableError(
                f"There is no control or text at {_spell(point)}.",
                hint=f"{_LOOK_FIRST} The raw mouse clicks anywhere, unchecked.",
            )
        there = await durable(tab, under.element)
        what = mention(there.role, there.name or next(iter(facts.texts), ""), there.ref)
        raise _mismatch(point, what, intent, outcome)
    found, evidence = outcome
    note_attempt(tab, "pointer", found.ref, evidence)
    return await _status(tab, found)


def _spell(point: Point) -> str:
    return f"{point[0]:g},{point[1]:g}"


def _mismatch(point: Point, what: str, intent: str, reason: str) -> NotActionableError:
    meant = f" for {quote(shorten(intent))}" if intent else ""
    return NotActionableError(
        f"At {_spell(point)} is {what}, which was not taken{meant}: {reason}.",
        hint=f"Use that ref if it is the one. {_LOOK_FIRST}",
    )


def _judge_intent(tab: Tab, under: Underlying, intent: str) -> ElementMatch:
    facts, least = under.facts, tab.part(Promotions).settings.min_similarity
    if facts.is_page or facts.is_frame or not (facts.is_control or facts.texts or facts.is_picture):
        return ElementMatch(None, 0, "no element of its own is there")
    likeness = intent_likeness(intent, facts.texts)
    # A class name may bear the intent out, but is too weak to speak against it.
    if (hinted := intent_likeness(intent, [facts.hint]) or 0) >= least and likeness is None:
        likeness = hinted
    if likeness is None:
        return ElementMatch(None, _SURE_OF_A_BARE_HIT)
    if likeness < least:
        return ElementMatch(likeness, 0, f"its text is only {likeness:.2f} like the intent")
    return ElementMatch(likeness, confidence_of(likeness, is_control=facts.is_control, fills=True))


async def _point_at_pixels(
    tab: Tab, deadline: Deadline, under: Underlying, point: Point, intent: str
) -> RefStatus:
    deadline.reach(READING)
    detected = await detect_in_element(await decoded(tab), under.facts.surface_box)
    placed = [
        (part_of(pixel_target.box, detected.whole), pixel_target) for pixel_target in detected.marks
    ]
    here = [
        (b, m) for b, m in placed if holds(b, point) and (m.text or max(b[2:]) <= _LARGEST_KNOB)
    ]
    around = grown(Box(*point, 0, 0), _POINT_RADIUS, _POINT_RADIUS)
    bare = (around, PixelTarget("point", "", share_of(around, detected.whole)))
    box, pixel_target = min(here, key=lambda pair: pair[0].width * pair[0].height, default=bare)
    ref = await ref_for(tab, under, detected, pixel_target)
    least = tab.part(Promotions).settings.min_similarity
    likeness = intent_likeness(intent, [pixel_target.text])
    what = mention(pixel_target.kind, pixel_target.text, ref)
    if likeness is not None and likeness < least:
        raise _mismatch(point, what, intent, f"its text is only {likeness:.2f} like the intent")
    for other_box, other in placed if likeness is None else ():
        if other.kind == "button" and (intent_likeness(intent, [other.text]) or 0) >= _SAME_WORDS:
            x, y = middle(other_box)
            raise _mismatch(point, what, intent, f"a button with those words is at {x:.0f},{y:.0f}")
    unchecked = (
        " No words are there to check the intent by." if intent and not pixel_target.text else ""
    )
    note = f"It is drawn, and has no element. {_STAYS_PIXELS}{unchecked}"
    return RefStatus(ref, "pixels", pixel_target.kind, pixel_target.text, box, note=note)
