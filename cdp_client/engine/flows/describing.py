"""An element's durable selector, with each strategy checked on the page."""

from __future__ import annotations

from msgspec.structs import replace

from cdp_client.driver.capture import owner_of
from cdp_client.driver.frames import Frame, Handle
from cdp_client.driver.tab import Tab
from cdp_client.engine.deadline import Progress, deadline, retry
from cdp_client.engine.finding import name_element
from cdp_client.engine.looking import live_frames
from cdp_client.engine.query import Query
from cdp_client.engine.resolve import Finder, Found
from cdp_client.errors import AmbiguousError
from cdp_client.model.flows.chain_making import Evidence, last_resort, make_strategies
from cdp_client.model.flows.chains import Chain, Strategy
from cdp_client.model.flows.description import Description


async def gather_evidence(element: Handle) -> Evidence:
    return await element.world.call(Evidence, "evidence", element.arg)


async def describe_match(tab: Tab, find: Finder, timeout: float | None) -> Description:
    async def attempt() -> Description:
        return await describe(tab, await find(progress), progress)

    with deadline("Describing the element", timeout, tab.timeout) as progress:
        return await retry(progress, attempt)


async def describe(tab: Tab, found: Found, progress: Progress) -> Description:
    query = Query(tab, await live_frames(tab, progress))
    strategies, by_position = await _checked_strategies(query, found)
    name = found.name or next((s.value for s in strategies if s.type == "text"), "")
    return Description(Chain(strategies), found.role, name, found.ref, by_position)


async def frame_scope(query: Query, frame: Frame) -> Strategy | None:
    """The strategy for the <iframe> that shows this frame; None for the main one."""
    if frame.parent is None:
        return None
    owner, _ = await name_element(await owner_of(frame))
    strategies, _ = await _checked_strategies(query, owner)
    return strategies[0]


def in_frame(strategy: Strategy, scope: Strategy | None) -> Strategy:
    """The strategy, confined to a frame, or to the main document if `scope` is None."""
    if scope is None:
        return replace(strategy, top_frame=True)
    return replace(strategy, within=in_frame(strategy.within, scope) if strategy.within else scope)


async def _checked_strategies(query: Query, found: Found) -> tuple[list[Strategy], bool]:
    element = found.handle
    evidence = await gather_evidence(element)

    async def checked(strategies: list[Strategy]) -> list[Strategy]:
        kept = []
        for strategy in strategies:
            matches = await query.run_preferring_visible(strategy.steps())
            if any(match.document is not element.document for match in matches):
                strategy = in_frame(strategy, await frame_scope(query, element.document.frame))
                matches = await query.run_preferring_visible(strategy.steps())
            if matches == [element]:
                kept.append(strategy)
        return kept

    if strategies := await checked(make_strategies(evidence, found.role, found.name)):
        return strategies, False
    if strategies := await checked([last_resort(evidence)]):
        return strategies, True
    raise AmbiguousError(
        f"No durable selector finds {found} alone.", hint="Give it a test id or a label."
    )
