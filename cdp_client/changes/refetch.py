"""Bring a document's baseline up to date by reading again only what may have changed."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import nullcontext, suppress

import anyio
import msgspec
from msgspec.structs import replace

from cdp_client.changes.baseline import Baseline, UnsureError, is_dom_only, normalized
from cdp_client.changes.browser_sections import Fetcher
from cdp_client.errors import ProtocolError
from cdp_client.model.ax import AXNode, AXTree, DomFacts
from cdp_client.protocol import accessibility
from cdp_client.snapshots.capture import Capture, complete, pointer_listeners, walk_part
from cdp_client.tab.accessibility import accessibility_on
from cdp_client.tab.foreground import in_front_if_slow
from cdp_client.tab.frames import Document
from cdp_client.tab.tab import Tab

_MOST_CUSTOM_ELEMENTS = 2000
# In seconds. `queryAXTree` waits for the page to draw a frame, which it may not do.
_LONGEST_FETCH = 2.0


class _Watched(msgspec.Struct, rename="camel"):
    custom_elements: list[int]
    knows_rules: bool


class _Plan(msgspec.Struct, rename="camel"):
    """As `planChanges` in js/change_tracker.js gives it."""

    # The sections, and all that is above them.
    elements: list[int]
    texts: list[int]
    spine: list[int]
    # The nodes whose facts no longer hold, unless `domFacts` gives them again.
    outdated: list[int]
    is_hidden: bool
    watched: _Watched


class Tracking(msgspec.Struct):
    # Custom elements can set their own roles and states where only the browser sees it.
    custom_nodes: dict[int, AXNode | None]
    # Not so where scripts cannot read the style sheets, as each look then asks for every style.
    is_cheap: bool


class Update(msgspec.Struct):
    baseline: Baseline
    differing: set[str]
    tracking: Tracking


async def start_tracking(document: Document, *, is_put_off: bool) -> Tracking:
    """Have the page note its changes from here on. Post `afterTrackedRead` once it is read."""
    listened = await pointer_listeners(document)
    watched = await document.world.call(_Watched, "startTracking", listened, is_put_off)
    return await _tracking(document, watched, {})


async def _tracking(
    document: Document, watched: _Watched, known: dict[int, AXNode | None]
) -> Tracking:
    elements = watched.custom_elements
    if len(elements) > _MOST_CUSTOM_ELEMENTS:
        document.world.post("stopTracking")
        return Tracking({}, is_cheap=False)
    nodes = known | await _own_nodes(document, [key for key in elements if key not in known])
    return Tracking({key: nodes[key] for key in elements}, watched.knows_rules)


async def _own_nodes(document: Document, elements: Collection[int]) -> dict[int, AXNode | None]:
    """What the browser says of each, apart from its place."""
    nodes: dict[int, AXNode | None] = dict.fromkeys(elements)
    with accessibility_on(document) if elements else nullcontext():
        calls = [
            document.session.start_as(
                accessibility.GetPartialAXTree(backend_node_id=key, fetch_relatives=False), AXTree
            )
            for key in elements
        ]
        for key, call in zip(elements, calls, strict=True):
            with suppress(ProtocolError):  # It has just been removed, which the tracker notes.
                for ax in normalized((await document.world.checked(call)).nodes[:1]):
                    nodes[key] = replace(ax, node_id="", parent_id=None, child_ids=())
    return nodes


async def refetch(
    tab: Tab, document: Document, old: Baseline, tracking: Tracking, *, is_thorough: bool
) -> Update:
    """If it `is_thorough`, the tracker also makes up for what it skipped at a first snapshot."""
    # A second child of the root is the browser's bubble about an invalid field, which goes unseen.
    root = old.nodes.get(old.root)
    if old.churn > len(old.nodes) * 4 or root is None or len(root.child_ids) > 1:
        raise UnsureError
    world = document.world
    custom_nodes = await _own_nodes(document, tracking.custom_nodes)
    altered = [key for key, ax in custom_nodes.items() if ax != tracking.custom_nodes[key]]
    hosts = [old.nodes[host].backend_id for host in old.hosts if host in old.nodes]
    await world.adopt_unknown(host for host in hosts if host > 0)
    listened = await pointer_listeners(document)
    async with document.planning:
        options = {"isWalked": old.is_walked, "isThorough": is_thorough}
        plan = await world.call(_Plan | None, "planChanges", options, listened, altered, hosts)
        if plan is None:
            raise UnsureError
        tracking = await _tracking(document, plan.watched, custom_nodes)
        if not plan.spine:
            return Update(*old.updated([], DomFacts(), plan.outdated), tracking)
        if old.is_walked:
            seen = await walk_part(document, listened)
        else:
            seen = await _from_browser(tab, document, old, plan, listened)
    world.post("afterTrackedRead")
    if seen is None:
        raise UnsureError
    return Update(*_joined(old, seen, plan), tracking)


async def _from_browser(
    tab: Tab, document: Document, old: Baseline, plan: _Plan, listened: list[int]
) -> Capture | None:
    if plan.is_hidden:
        return None
    reading_facts = document.world.begin(DomFacts, "domFacts", listened, True)
    fetcher = Fetcher(document, old)
    with anyio.move_on_after(_LONGEST_FETCH) as fetching:
        async with in_front_if_slow(tab) if tab.is_awake else nullcontext():
            await fetcher.follow(plan.elements, plan.texts, plan.spine)
    if fetching.cancelled_caught:
        return None
    return await complete(document, list(fetcher.nodes.values()), await reading_facts)


def _joined(old: Baseline, seen: Capture, plan: _Plan) -> tuple[Baseline, set[str]]:
    nodes = normalized(seen.nodes)
    for ax in nodes:
        # The walk names a wrapper's element only where it has a use for that.
        if ax.backend_id < 0 and ax.child_ids and (known := old.nodes.get(ax.node_id)):
            ax.backend_id = known.backend_id
    by_id = {ax.node_id: ax for ax in nodes}
    # Nodes from the DOM are placed among their siblings, so those must all have been read.
    in_sections = {*plan.outdated} - {*plan.spine}
    for host in old.hosts & by_id.keys():
        if by_id[host].backend_id not in in_sections:
            raise UnsureError
    for ax in filter(is_dom_only, nodes):
        if by_id[ax.parent_id or ""].backend_id in plan.spine:
            raise UnsureError
    new, differing = old.updated(nodes, seen.dom_facts, plan.outdated)
    for ax in nodes:
        if any(child not in new.nodes for child in ax.child_ids):
            raise UnsureError
    # The walk joins texts while there is no secret to be sought in each.
    if old.is_walked and not old.passwords and old.secrets != new.secrets:
        raise UnsureError
    return new, differing
