"""Ranked controls a page at a time, and the one that a hint means."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, fields
from difflib import get_close_matches

from cdp_client.chains.describe import describe
from cdp_client.discovery.controls import Control, collapse, count_names, obscured, read_controls
from cdp_client.discovery.harmless import does_more_than
from cdp_client.discovery.match import SURE_MATCH
from cdp_client.discovery.rank import Ranked, distinct, near_ties, rank_controls
from cdp_client.discovery.results import Picked, ScanItem, ScanPage
from cdp_client.elements.by_ref import resolve_ref
from cdp_client.elements.find import SelectorFinder, nearest
from cdp_client.elements.read import bounding_box
from cdp_client.elements.selectors import ByRef
from cdp_client.errors import (
    ElementNotFoundError,
    InvalidInputError,
    InvalidRefError,
    PageChangedError,
)
from cdp_client.model.refs import parse_ref
from cdp_client.model.roles import CONTROLS, FIELDS, KNOWN
from cdp_client.ocr import extra
from cdp_client.ocr.detections import Detection, grown
from cdp_client.ocr.read import read_pixels
from cdp_client.ranking.scorers import DEFAULT_MODE, find_mode
from cdp_client.regions.spec import Region
from cdp_client.tab.deadline import Deadline, retry, start_deadline
from cdp_client.tab.tab import Tab
from cdp_client.telemetry.paging import note_page
from cdp_client.util.geometry import Box, bounds
from cdp_client.util.paging import brief, most_that_fit, page_token

# In CSS pixels. Anything taller holds content, not a label.
_TALLEST = 300
_INSIDE = 0.7


async def label_from_pixels(tab: Tab, deadline: Deadline, candidates: list[Control]) -> None:
    """Only controls that are on screen and uncovered are read; nothing is scrolled."""
    extra.require()
    document = tab.frames.main.document
    wanted = [one for one in candidates if _could_show_label(one)]
    covered = await obscured(tab, wanted)
    wanted = [one for one in wanted if one not in covered]
    if not wanted:
        return
    corners = [n for one in wanted for n in (*one.looks.box.at(0, 0), *one.looks.box.at(1, 1))]
    detections = await read_pixels(tab, grown(bounds(corners), 4, 4), deadline)
    for one in wanted:
        box = one.looks.box
        seen = [
            detection for detection in detections if detection.text and _share(detection, box) > 0.1
        ]
        if any(_share(detection, box) < _INSIDE for detection in seen):
            # Neighbours were read as one line.
            seen = await read_pixels(tab, box, deadline)
        text = " ".join(detection.text for detection in seen if detection.text)
        if any(map(str.isalnum, text)):
            one.name, one.named_by_pixels = text, True
    if not document.is_current:
        raise PageChangedError("The page navigated while its pixels were being read.")
    count_names(candidates)


def _could_show_label(one: Control) -> bool:
    node, looks = one.node, one.looks
    # What a field shows is its value, which may be a secret.
    holds_value = node.role in FIELDS or "editable" in node.states
    is_small = looks.shown and looks.on_screen and looks.box.height <= _TALLEST
    return one.is_nameless and is_small and not holds_value and "scrollable" not in node.states


def _share(detection: Detection, box: Box) -> float:
    inside = detection.box.intersect(box)
    return (
        inside.width * inside.height / (detection.box.width * detection.box.height) if inside else 0
    )


_MOST_CANDIDATES = 8


@dataclass(frozen=True)
class ScanFilter:
    """What a scan asks for. Whatever is false was not given."""

    region: Region | None = None
    roles: frozenset[str] = frozenset()
    query: str | None = None
    ranking_mode: str | None = None
    # True lists duplicates one by one; a ref lists only those of that control.
    expand: bool | str = False
    label_pixels: bool = False


@dataclass
class _Listing:
    wanted: ScanFilter
    items: list[ScanItem]
    hint: str
    page_size: int | None
    # The number of the page that begins at each place.
    depths: dict[int, int]


def checked_roles(roles: str | Iterable[str] | None) -> frozenset[str]:
    given = [] if roles is None else [roles] if isinstance(roles, str) else roles
    if not isinstance(given, Iterable):
        raise InvalidInputError("The roles must be a list of names, such as button and link.")
    names = frozenset(" ".join(map(str, given)).replace(",", " ").lower().split())
    if unknown := names - KNOWN:
        near = get_close_matches(min(unknown), CONTROLS, 1)
        raise InvalidInputError(
            f"{brief(min(unknown), 60)} is not a role.",
            hint=f"Did you mean {near[0]}?" if near else "Use roles such as button, link, textbox.",
        )
    return names


def checked_words(text: object, what: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InvalidInputError(f"{what} must be some words.", hint='Give text such as "Save".')
    return text.strip()


async def ranked_controls(tab: Tab, deadline: Deadline, wanted: ScanFilter) -> list[Ranked]:
    """Every control that is wanted, duplicates too."""
    mode = find_mode(wanted.ranking_mode)
    candidates = await read_controls(tab, deadline, wanted.region)
    if wanted.roles:
        candidates = [one for one in candidates if one.node.role in wanted.roles]
    if wanted.label_pixels:
        await label_from_pixels(tab, deadline, candidates)
    return await rank_controls(candidates, wanted.query, mode, deadline)


def collapsed(ranked: list[Ranked]) -> list[Ranked]:
    kept = set(collapse([entry.candidate for entry in ranked]))
    return [entry for entry in ranked if entry.candidate in kept]


async def _list(tab: Tab, deadline: Deadline, wanted: ScanFilter) -> _Listing:
    if isinstance(wanted.expand, str):
        ref = wanted.expand
        found = await retry(deadline, lambda: SelectorFinder(tab, (ByRef(ref),))(deadline))
    ranked = await ranked_controls(tab, deadline, wanted)
    shown = collapsed(ranked)
    if wanted.expand is True:
        shown = ranked
    elif wanted.expand:
        shown = [
            entry
            for entry in ranked
            if any(one.ref == found.ref for one in entry.candidate.variants or [entry.candidate])
        ]
    items = [ScanItem.of(entry, collapsed=not wanted.expand) for entry in shown]
    return _Listing(wanted, items, _how_to_narrow([e.candidate for e in shown]), None, {0: 1})


def _how_to_narrow(listed: list[Control]) -> str:
    if not listed:
        return "Try other words, roles or region; visual-scan reads what is only drawn."
    kinds = Counter(one.node.role for one in listed).most_common(3)
    scopes = Counter(g for one in listed for g in one.groups if g.ref and g.role != "combobox")
    places = [(g, count) for g, count in scopes.most_common(6) if 1 < count < len(listed)][:3]
    ways = ["a query"]
    if len(kinds) > 1:
        ways.append(f"roles ({', '.join(f'{role[:20]} {count}' for role, count in kinds)})")
    regions = ", ".join(f"{group.role} {group.ref}: {count}" for group, count in places)
    return f"Narrow with {', '.join(ways)} or a region ({regions or 'viewport, near=TEXT'})."


async def scan(
    tab: Tab,
    region: Region | None,
    *,
    roles: str | Iterable[str] | None,
    query: str | None,
    ranking_mode: str | None,
    expand: bool | str,
    label_pixels: bool,
    page_size: int | None,
    token: str | None,
    timeout: float | None,
) -> ScanPage:
    wanted = ScanFilter(
        region,
        checked_roles(roles),
        None if query in (None, "") else checked_words(query, "The query"),
        ranking_mode,
        expand if isinstance(expand, bool) else parse_ref(expand),
        label_pixels,
    )
    with start_deadline("The scan", timeout, tab.timeout, span="scan") as deadline:
        return await _page_of_controls(tab, deadline, wanted, page_size, token)


async def _page_of_controls(
    tab: Tab, deadline: Deadline, wanted: ScanFilter, page_size: int | None, token: str | None
) -> ScanPage:
    if page_size is not None and (type(page_size) is not int or page_size < 1):
        raise InvalidInputError(f"The page size {page_size!r} is not a positive whole number.")
    main = tab.frames.main
    if token is None:
        listing = await _list(tab, deadline, wanted)
        key, start = main.document.paged.keep(listing, main.url), 0
    else:
        tab.session.raise_if_unusable()
        listing, key, start = main.document.paged.take(token, _Listing, main.url)
        _check_continuation(wanted, listing, start)
    listing.page_size = page_size or listing.page_size
    items, mode = listing.items, listing.wanted.ranking_mode or DEFAULT_MODE

    def page(count: int) -> ScanPage:
        left = len(items) - start - count
        following = page_token(key, start + count) if left else None
        hint = listing.hint if left or not items else ""
        shown = items[start : start + count]
        if any(item.variant_count > 1 for item in shown):
            hint = f"{hint} Expand a ref to list its variants.".strip()
        return ScanPage(shown, len(items), left, following, mode, hint)

    result = page(most_that_fit(page, min(len(items) - start, listing.page_size or len(items))))
    note_page(listing.depths, start, len(result.items), result.estimated_remaining)
    return result


def _check_continuation(wanted: ScanFilter, listing: _Listing, start: int) -> None:
    if start not in listing.depths:
        raise InvalidInputError(
            "No page of that scan ended with this token.", hint="Copy the token whole."
        )
    for name in (field.name for field in fields(ScanFilter)):
        given, first = getattr(wanted, name), getattr(listing.wanted, name)
        if given and given != (first or (DEFAULT_MODE if name == "ranking_mode" else None)):
            raise InvalidInputError(
                f"The page token belongs to a scan with another value for {name}.",
                hint="Pass the token alone to go on, or leave it out to start a new scan.",
            )


async def pick(
    tab: Tab,
    hint: str | None,
    *,
    ref: str | None,
    region: Region | None,
    roles: str | Iterable[str] | None,
    ranking_mode: str | None,
    label_pixels: bool,
    timeout: float | None,
) -> Picked:
    if ref is not None and hint is not None:
        raise InvalidInputError("Give a ref or a hint, not both.")
    words = parse_ref(ref) if ref is not None else checked_words(hint, "The hint")
    wanted = ScanFilter(region, checked_roles(roles), words, ranking_mode, False, label_pixels)
    with suppress(InvalidRefError):
        ref = parse_ref(words)
    with start_deadline("Picking", timeout, tab.timeout, span="pick") as deadline:
        if ref is not None:
            return await pick_ref(tab, deadline, ref)
        return await _pick_by_words(tab, deadline, wanted)


async def pick_ref(tab: Tab, deadline: Deadline, ref: str) -> Picked:
    async def attempt() -> Picked:
        found = await resolve_ref(tab, ref)
        box = await bounding_box(found.handle)
        chain = None if found.handle.pixels else (await describe(tab, found, deadline)).chain
        entry = found.handle.document.refs.entries.get(found.ref)
        context = entry.shown.record_label if entry else ""
        return Picked(
            found.ref, found.role, found.name, context, None, chain, Box(**box) if box else None
        )

    return await retry(deadline, attempt)


async def _pick_by_words(tab: Tab, deadline: Deadline, wanted: ScanFilter) -> Picked:
    ranked = collapsed(await ranked_controls(tab, deadline, wanted))
    hint = brief(wanted.query or "", 120)
    if not ranked:
        nodes = [one.node for one in await read_controls(tab, deadline, wanted.region)]
        raise ElementNotFoundError(
            f"No control fits {hint}.{nearest(nodes, None, wanted.query or '')}",
            hint="Use words that the page uses; scan lists its controls.",
        )
    best, close = ranked[0], near_ties(ranked)
    if (best.signals.text_match or 0) < SURE_MATCH:
        close, reason = distinct(ranked), f"Nothing fits {hint} well. The nearest:"
    elif len(close) > 1:
        reason = f"{len(close)} controls fit {hint} about equally. Pick a ref, or say more:"
    elif best.candidate.node.role == "button" and does_more_than(
        best.candidate.name, wanted.query or ""
    ):
        reason = f"The nearest button may do more than {hint} says. Pick its ref, or say more:"
    else:
        picked = await pick_ref(tab, deadline, best.candidate.ref)
        picked.name, picked.context = best.candidate.name, best.candidate.context
        picked.score = best.score
        return picked
    return Picked(candidates=list(map(ScanItem.of, close[:_MOST_CANDIDATES])), reason=reason)
