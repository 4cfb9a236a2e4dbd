"""The one resolver of regions, for snapshots, scans, pictures and extraction."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from itertools import compress, islice
from weakref import WeakKeyDictionary

import anyio
import msgspec

from cdp_client.elements.by_ref import document_with
from cdp_client.elements.find import SelectorFinder, ambiguity
from cdp_client.elements.query import Query, ask_each
from cdp_client.elements.read import bounding_box, quad_on_page
from cdp_client.elements.selectors import ByQuery, ByRole, Visible, Words
from cdp_client.errors import (
    AmbiguousError,
    InvalidInputError,
    PageChangedError,
    PageTooLargeError,
    RegionNotFoundError,
)
from cdp_client.model import roles
from cdp_client.ocr.detections import Detection, most_like, surroundings
from cdp_client.ocr.read import read_pixels, still_shows
from cdp_client.regions.spec import Landmark, Near, OnScreen, Region, Selected
from cdp_client.snapshots.take import live_frames, reading_frame, take_snapshot
from cdp_client.tab.deadline import Deadline, Retry, retry
from cdp_client.tab.frames import Document, Handle
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box, bounds
from cdp_client.util.text import mention, quote

# In seconds: how long a search for an anchor is trusted, and how long a missing region may take.
CACHE_SECONDS = 5.0
_APPEARING_SECONDS = 1.0
_MOST_CACHED = 32
# Where the markup is right but the browser gives no landmark, as for a <form> without a name.
_TAGS = {"banner": "header", "contentinfo": "footer", "complementary": "aside", "form": "form"}
# For each `seen=` text: where it was read, the box around it, and when.
_seen_at: WeakKeyDictionary[Document, dict[str, tuple[Detection, Box, float]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Area:
    """A resolved region: some nodes of one document, or else a box of the viewport."""

    document: Document
    nodes: tuple[Handle, ...] = ()
    # With no nodes and no box, it is the whole viewport.
    box: Box | None = None


class _Anchor(msgspec.Struct):
    node: int
    score: float
    text: str


async def resolve_region(tab: Tab, region: Region, deadline: Deadline) -> Area:
    main = tab.frames.main
    if isinstance(region, OnScreen):
        return Area(main.document, box=region.box)
    start = anyio.current_time()

    finder = SelectorFinder(tab, region.selector if isinstance(region, Selected) else ())

    async def attempt() -> Area:
        try:
            if isinstance(region, Near):
                return await (_seen if region.seen else _near)(tab, region, deadline)
            if isinstance(region, Landmark):
                element = await _landmark(tab, region, deadline)
            else:
                element = (await finder(deadline)).handle
        except Retry as missing:
            # Looking is not waiting: an agent is better served by a quick "no".
            if anyio.current_time() - start > _APPEARING_SECONDS:
                raise missing.error from None
            raise
        if element.pixels is not None and (drawn := await bounding_box(element)):
            return Area(main.document, box=Box(**drawn))
        return Area(element.document, (element,))

    return await retry(deadline, attempt)


async def area_box(area: Area) -> Box | None:
    """Where it is in the page's viewport, perhaps off screen. None if it takes up no room."""
    world = area.document.world
    if not area.nodes:
        return area.box or Box(0, 0, *await world.call(tuple[float, float], "viewportSize"))
    quad = await world.call(list[float], "quadAround", [node.arg for node in area.nodes])
    on_page = await quad_on_page(area.document, quad)
    return bounds(on_page) if on_page else None


async def _landmark(tab: Tab, region: Landmark, deadline: Deadline) -> Handle:
    query = Query(tab, await live_frames(tab, deadline))
    kinds = sorted(roles.DIALOGS) if region.role == "dialog" else [region.role]
    names = [Words(region.name, exact=True), Words(region.name)] if region.name else [None]
    found: list[Handle] = []
    for name in names:
        for kind in kinds if not found else ():
            found += await query.run((ByRole(kind, name),), None)
    if not found and not region.name and region.role in _TAGS:
        found = await query.run((ByQuery("css", _TAGS[region.role]), Visible()), None)
    if not found and region.name:
        # `main table` may be CSS after all.
        with suppress(InvalidInputError):
            found = await query.run((ByRole(region.role), ByQuery("css", region.name)), None)
    # The page's own landmark outranks a frame's.
    found = [one for one in found if one.document.frame.parent is None] or found
    if region.role == "dialog" and len(found) > 1:
        found = list(compress(found, await ask_each(found, "areOnTop"))) or found
    if len(found) > 1:
        raise await ambiguity(f"The region {region}", found)
    if found:
        return found[0]
    nodes = []
    with suppress(PageTooLargeError):
        nodes = (await take_snapshot(tab, deadline)).nodes
    # Only a snapshot knows a modal that has no role.
    dialog = next((node for node in nodes if node.role == "dialog"), None)
    if region.role == "dialog" and not region.name and dialog and dialog.ref:
        return Handle(document_with(tab, dialog.ref), dialog.backend_node_id)
    others = [node for node in nodes if node.role in roles.LANDMARKS | roles.DIALOGS][:12]
    listed = "".join(f"\n  {mention(node.role, node.name, node.ref)}" for node in others)
    raise Retry(RegionNotFoundError(f"The page has no {region}.{listed and ' It has:'}{listed}"))


async def _near(tab: Tab, region: Near, deadline: Deadline) -> Area:
    cache = tab.frames.main.document.anchors
    now = anyio.current_time()
    anchor, text, found_at = cache.get(region.text, (None, "", 0.0))
    is_fresh = anchor is not None and anchor.document.is_current and now - found_at < CACHE_SECONDS
    if (
        anchor is None
        or not is_fresh
        or not await anchor.world.call(bool, "stillSays", anchor.arg, text)
    ):
        anchor, text = await _find_anchor(tab, region, deadline)
        cache[region.text] = (anchor, text, now)
        while len(cache) > _MOST_CACHED:
            del cache[next(iter(cache))]
    # Only the search is cached. What is around the anchor is read afresh.
    nodes = await anchor.world.call(list[int], "blockAround", anchor.arg)
    return Area(anchor.document, tuple(Handle(anchor.document, node) for node in nodes))


async def _find_anchor(tab: Tab, region: Near, deadline: Deadline) -> tuple[Handle, str]:
    scored: list[tuple[_Anchor, Document]] = []
    for frame in await live_frames(tab, deadline):
        with reading_frame(frame):
            document = frame.document
            anchors = await document.world.call(list[_Anchor], "anchors", region.text)
            scored += [(anchor, document) for anchor in anchors]
    if not scored:
        raise Retry(RegionNotFoundError(f"No text on the page is like {region}."))
    top = max(anchor.score for anchor, _ in scored)
    best = [(Handle(document, a.node), a.text) for a, document in scored if a.score > top - 0.002]
    if len(best) > 1:
        raise await ambiguity(f"The region {region}", [element for element, _ in best])
    return best[0]


async def _seen(tab: Tab, region: Near, deadline: Deadline) -> Area:
    document = tab.frames.main.document
    cache = _seen_at.setdefault(document, {})
    now = anyio.current_time()
    anchor, around, found_at = cache.get(region.text, (None, None, 0.0))
    if anchor and now - found_at < CACHE_SECONDS and await still_shows(tab, anchor, deadline):
        return Area(document, box=around)
    detections = await read_pixels(tab, None, deadline)
    if not document.is_current:
        raise PageChangedError("The page navigated while its pixels were being read.")
    best = most_like(region.text, detections)
    if not best:
        raise Retry(
            RegionNotFoundError(
                f"No text on screen is like {region}.",
                hint="Only the viewport is read: scroll to it, or see what a visual scan finds.",
            )
        )
    if len(best) > 1:
        places = (f"{quote(one.text)}: {OnScreen(surroundings(one, detections))}" for one in best)
        listed = "".join(f"\n  {place}" for place in islice(places, 10))
        raise AmbiguousError(
            f"The region {region} shows in {len(best)} places:{listed}",
            hint="Use one of these boxes as the region, or give more of the text.",
        )
    around = surroundings(best[0], detections)
    cache[region.text] = (best[0], around, anyio.current_time())
    while len(cache) > _MOST_CACHED:
        del cache[next(iter(cache))]
    return Area(document, box=around)
