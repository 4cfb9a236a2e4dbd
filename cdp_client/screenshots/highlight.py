"""Point a region out to whoever watches the browser, in its own overlay and not in the page."""

from __future__ import annotations

import math

import anyio

from cdp_client.errors import InvalidInputError
from cdp_client.protocol import dom, overlay
from cdp_client.regions.resolve import Area, resolve_region
from cdp_client.regions.spec import Region
from cdp_client.screenshots.placement import reveal, shown_box
from cdp_client.screenshots.take import not_shown
from cdp_client.tab.deadline import Retry, retry, start_deadline
from cdp_client.tab.foreground import as_if_in_front
from cdp_client.tab.screenshot import read_layout
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box

_FILL = dom.RGBA(r=255, g=170, b=0, a=0.45)
_OUTLINE = dom.RGBA(r=220, g=80, b=0, a=1)


async def highlight(tab: Tab, region: Region | None, seconds: float, timeout: float | None) -> Box:
    """Scroll to it, light it up for a while, and return where it was."""
    if region is None:
        raise InvalidInputError("There is nothing to highlight.", hint="Give a ref or a region.")
    is_number = isinstance(seconds, int | float) and not isinstance(seconds, bool)
    if not is_number or not 0 < seconds < math.inf:
        raise InvalidInputError(
            f"A highlight cannot last {seconds!r} seconds.",
            hint="Give a positive number, such as 2.",
        )

    async def locate() -> tuple[Area, Box]:
        area = await resolve_region(tab, region, deadline)
        if not area.nodes:
            screen = (await read_layout(tab)).screen
            if box := screen.intersect(area.box or screen):
                return area, box
            raise not_shown(region)
        async with tab.input_lock:
            scrolled = [area.document]
            await reveal(area, scrolled)
            for document in scrolled:
                document.world.post("pictureStay")
        if box := await shown_box(area):
            return area, box
        raise Retry(not_shown(region))

    with (
        start_deadline("The highlight", timeout, tab.timeout, span="highlight") as deadline,
        as_if_in_front(tab),
    ):
        area, box = await retry(deadline, locate)
    # The browser follows a single element as it moves.
    is_element = len(area.nodes) == 1
    session = area.document.session if is_element else tab.session
    session.keep_enabled(dom.Enable())
    with session.enabled(overlay.Enable(), overlay.Disable()):
        try:
            with start_deadline("The highlight", timeout, tab.timeout, span="highlight"):
                await session.start(_on_element(area) if is_element else _on_box(box))
            await anyio.sleep(seconds)
        finally:
            session.post(overlay.HideHighlight())
    return box


def _on_element(area: Area) -> overlay.HighlightNode:
    config = overlay.HighlightConfig(
        content_color=_FILL, padding_color=_FILL, border_color=_OUTLINE
    )
    return overlay.HighlightNode(highlight_config=config, backend_node_id=area.nodes[0].node_id)


def _on_box(box: Box) -> overlay.HighlightQuad:
    corners = (box.at(0, 0), box.at(1, 0), box.at(1, 1), box.at(0, 1))
    quad = [value for corner in corners for value in corner]
    return overlay.HighlightQuad(quad=quad, color=_FILL, outline_color=_OUTLINE)
