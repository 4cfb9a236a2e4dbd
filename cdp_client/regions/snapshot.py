"""Snapshots of a region or within a budget, and searching them for text."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass

from cdp_client.changes.reading import current_snapshot
from cdp_client.elements.find import name_element
from cdp_client.errors import PageChangedError
from cdp_client.model.budget import SnapshotParts, checked_budget
from cdp_client.model.interactive import keep_interactive
from cdp_client.model.node import Node
from cdp_client.model.search import Hit, Matches, pattern_for, search_tree
from cdp_client.model.snapshot import Snapshot
from cdp_client.regions.resolve import Area, resolve_region
from cdp_client.regions.spec import Region
from cdp_client.snapshots.capture_part import FetchPlan, capture_part
from cdp_client.snapshots.take import attach_frames, live_frames
from cdp_client.tab.deadline import Deadline, retry, start_deadline
from cdp_client.tab.frames import Document, Handle
from cdp_client.tab.tab import Tab
from cdp_client.util.paging import most_that_fit, page_token

# Room for a ref that is longer than the one it replaces, and for its role.
_SLACK_PER_MATCH = 16


async def snapshot(
    tab: Tab,
    region: Region | None = None,
    *,
    interactive: bool = False,
    urls: bool = False,
    max_bytes: int | None = None,
    timeout: float | None = None,
) -> Snapshot:
    """A snapshot under a deadline of its own. With `max_bytes`, its first part."""
    with start_deadline("The snapshot", timeout, tab.timeout, span="snapshot") as deadline:
        whole = await read_region(tab, deadline, region, interactive=interactive, urls=urls)
    return whole if max_bytes is None else first_part(tab, whole, max_bytes)


async def read_region(
    tab: Tab,
    deadline: Deadline,
    region: Region | None = None,
    *,
    interactive: bool = False,
    urls: bool = False,
) -> Snapshot:
    """A snapshot of the region, fetching only that, or of the whole page."""
    if region is None:
        return await current_snapshot(tab, deadline, interactive=interactive, urls=urls)

    async def attempt() -> Node:
        return await tree_of(tab, await resolve_region(tab, region, deadline), deadline)

    root = await retry(deadline, attempt)
    shown = keep_interactive(root) if interactive else root
    return Snapshot(tab.frames.main.url, root.name, shown, interactive=interactive, urls=urls)


async def tree_of(tab: Tab, area: Area, deadline: Deadline) -> Node:
    """The tree of a resolved region, with the refs that the whole page's would have."""
    await live_frames(tab, deadline)
    world = area.document.world
    async with area.document.planning:
        if area.nodes:
            plan = await world.call(FetchPlan, "planElements", [node.arg for node in area.nodes])
        else:
            plan = await world.call(FetchPlan, "planBox", area.box)
        seen = await capture_part(tab, area.document, plan)
    root = await attach_frames(area.document, seen)
    main = tab.frames.main.document
    if area.document is not main:
        root.name = await main.world.call(str, "title")
    return root


def first_part(tab: Tab, whole: Snapshot, max_bytes: int) -> Snapshot:
    if len(str(whole).encode()) < checked_budget(max_bytes):
        return whole
    snapshot_parts = SnapshotParts(whole, max_bytes)
    return snapshot_parts.part(tab.frames.main.document.paged.keep(snapshot_parts, whole.url), 0)


def next_part(tab: Tab, token: str, max_bytes: int | None) -> Snapshot:
    main = tab.frames.main
    snapshot_parts, key, start = main.document.paged.take(token, SnapshotParts, main.url)
    if max_bytes is not None:
        snapshot_parts.max_bytes = checked_budget(max_bytes)
    return snapshot_parts.part(key, start)


@dataclass
class _Hits:
    hits: list[Hit]
    # The document at the top of the tree that was searched.
    document: Document


async def find_text(
    tab: Tab,
    text: str | re.Pattern[str] | None,
    region: Region | None,
    token: str | None,
    timeout: float | None,
) -> Matches:
    with start_deadline("The search", timeout, tab.timeout, span="find") as deadline:
        return await _page_of_matches(tab, deadline, text, region, token)


async def _page_of_matches(
    tab: Tab,
    deadline: Deadline,
    text: str | re.Pattern[str] | None,
    region: Region | None,
    token: str | None,
) -> Matches:
    main = tab.frames.main
    if token is None:
        pattern = pattern_for(text or "")
        area = await resolve_region(tab, region, deadline) if region else None
        root = (
            await tree_of(tab, area, deadline) if area else (await read_region(tab, deadline)).root
        )
        listing = _Hits(search_tree(root, pattern), (area or main).document)
        key, start = main.document.paged.keep(listing, main.url), 0
    else:
        listing, key, start = main.document.paged.take(token, _Hits, main.url)
    hits = listing.hits

    def page(count: int) -> Matches:
        end = min(start + count, len(hits))
        following = page_token(key, end) if end < len(hits) else None
        return Matches(
            [hit.match for hit in hits[start:end]], len(hits), len(hits) - end, following
        )

    count = most_that_fit(
        lambda n: f"{page(n)}{' ' * _SLACK_PER_MATCH * n}", max(0, len(hits) - start)
    )
    for hit in hits[start : start + count]:
        await _give_own_ref(tab, hit, listing.document)
    return page(count)


async def _give_own_ref(tab: Tab, hit: Hit, top: Document) -> None:
    """A paragraph has no ref in a snapshot, but one that was searched for deserves it."""
    holder = hit.holder
    document = document_of(tab, hit.match.ref) if hit.match.ref else top
    if holder.ref or not holder.backend_node_id or holder.role == "document" or document is None:
        return
    # Below a frame's own node, the ids are those of the frame's document.
    if hit.match.role != "iframe":
        with suppress(PageChangedError):
            found, _ = await name_element(Handle(document, holder.backend_node_id))
            hit.match.role, hit.match.ref = holder.role, found.ref


def document_of(tab: Tab, ref: str) -> Document | None:
    return next((f.document for f in tab.frames if ref in f.document.refs.entries), None)
