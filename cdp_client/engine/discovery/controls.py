"""The controls of a region, with how they look and which of them are wired alike."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from cdp_client.driver.frames import Document
from cdp_client.driver.tab import Tab
from cdp_client.engine.deadline import Progress, retry
from cdp_client.engine.looking import reading_frame
from cdp_client.engine.reading import quad_on_page
from cdp_client.engine.views import document_of, look
from cdp_client.model.discovery.candidates import Appearance, Candidate, gather, lookalikes
from cdp_client.model.geometry import Box
from cdp_client.model.regions import Region


async def read_controls(tab: Tab, progress: Progress, region: Region | None) -> list[Candidate]:
    async def attempt() -> list[Candidate]:
        candidates = gather((await look(tab, progress, region)).root)
        await measure(tab, candidates)
        return candidates

    return await retry(progress, attempt)


def by_document(tab: Tab, candidates: Iterable[Candidate]) -> dict[Document, list[Candidate]]:
    groups = defaultdict(list)
    for one in candidates:
        if document := document_of(tab, one.ref):
            groups[document].append(one)
    return groups


def node_ids(candidates: Iterable[Candidate]) -> list[int]:
    return [one.node.backend_node_id for one in candidates]


async def viewport_of(tab: Tab) -> Box:
    return Box(
        0, 0, *await tab.frames.main.document.world.call(tuple[float, float], "viewportSize")
    )


async def measure(tab: Tab, candidates: list[Candidate]) -> None:
    """Fill in `looks` and `wiring`, with two calls to each document."""
    viewport = await viewport_of(tab)
    for one in candidates:
        one.wiring = (one.ref,)
    for document, own in by_document(tab, candidates).items():
        with reading_frame(document.frame):
            await _measure_looks(document, own, viewport)
            twins = [one for group in lookalikes(own) for one in group]
            wirings = await document.world.call(list[tuple[int, int]], "wirings", node_ids(twins))
            for one, (record, target) in zip(twins, wirings, strict=True):
                # With no sign of what two buttons do, only their section can say it is the same.
                is_known = one.destination or target
                section = () if is_known else (one.heading, one.groups[-1:])
                one.wiring = (document, record, None if one.destination else target, *section)


async def _measure_looks(document: Document, own: list[Candidate], viewport: Box) -> None:
    seen = await document.world.call(list[Appearance | None], "appearances", node_ids(own))
    left, top, right, bottom = await quad_on_page(document, [0, 0, 1, 1]) or (0, 0, 0, 0)
    across, down = right - left, bottom - top
    for one, looks in zip(own, seen, strict=True):
        if looks is not None:
            x, y, width, height = looks.box
            looks.box = Box(left + x * across, top + y * down, width * across, height * down)
            looks.on_screen = looks.box.intersect(viewport) is not None
            one.looks = looks


async def obscured(tab: Tab, candidates: Iterable[Candidate]) -> set[Candidate]:
    """Those on screen that are covered or clipped away."""
    found: set[Candidate] = set()
    for document, own in by_document(tab, candidates).items():
        with reading_frame(document.frame):
            answers = await document.world.call(list[bool], "areObscured", node_ids(own))
            found.update(one for one, answer in zip(own, answers, strict=True) if answer)
    return found
