"""A page's screenshots and highlights."""

from __future__ import annotations

import math
import os
from typing import TYPE_CHECKING

import anyio.to_thread

from cdp_client.errors import InvalidInputError
from cdp_client.locator import Locator, as_region
from cdp_client.regions.spec import RegionLike
from cdp_client.tab.deadline import start_deadline
from cdp_client.util.access import limits

if TYPE_CHECKING:
    from cdp_client.page import Page
    from cdp_client.screenshots.take import Shot


async def screenshot(
    page: Page,
    path: str | os.PathLike[str] | None = None,
    *,
    full_page: bool = False,
    region: RegionLike | Locator | None = None,
    annotate: bool = False,
    timeout: float | None = None,
) -> bytes:
    """A picture of the viewport, the whole page, or an element or other region.

    It is a PNG, unless `path` ends in .jpg or .jpeg. `annotate` draws the controls' refs on it.
    """
    return (await shoot(page, path, full_page, region, annotate, timeout)).data


async def shoot(
    page: Page | Locator,
    path: str | os.PathLike[str] | None,
    full_page: bool,
    region: RegionLike | Locator | None,
    annotate: bool,
    timeout: float | None,
) -> Shot:
    """`screenshot`, with the controls that were marked."""
    from cdp_client.screenshots.take import format_of, take_screenshot
    from cdp_client.util.files import PICTURE, replace_file

    format, part, tab = format_of(path), as_region(region), page._tab
    if full_page and part is not None:
        raise InvalidInputError(
            "A screenshot is of the full page or of a region, not both.",
            hint="Leave one out. An element is pictured whole, even if it is taller than the view.",
        )
    with start_deadline("The screenshot", timeout, tab.timeout, span="screenshot") as deadline:
        shot = await take_screenshot(
            tab, deadline, part, full_page=full_page, annotate=annotate, format=format
        )
        if path is None and len(shot.data) > limits().picture_bytes:
            shot = await take_screenshot(
                tab, deadline, part, full_page=full_page, annotate=annotate, format="jpeg"
            )
    if path is not None:
        await anyio.to_thread.run_sync(replace_file, path, shot.data, PICTURE)
    return shot


async def highlight(
    page: Page, region: RegionLike | Locator, *, seconds: float = 2.0, timeout: float | None = None
) -> dict[str, float]:
    """Scroll to an element or other region and light it up. Returns its box once it is dark."""
    return await light_up(page, region, seconds, timeout)


async def light_up(
    page: Page | Locator, region: RegionLike | Locator, seconds: float, timeout: float | None
) -> dict[str, float]:
    from cdp_client.screenshots import highlight as highlighting

    part = as_region(region)
    if part is None:
        raise InvalidInputError("There is nothing to highlight.", hint="Give a ref or a region.")
    is_number = isinstance(seconds, int | float) and not isinstance(seconds, bool)
    if not is_number or not 0 < seconds < math.inf:
        raise InvalidInputError(
            f"A highlight cannot last {seconds!r} seconds.",
            hint="Give a positive number, such as 2.",
        )
    return (await highlighting.highlight(page._tab, part, seconds, timeout))._asdict()
