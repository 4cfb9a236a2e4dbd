"""The methods of `Page` that rank controls and pick the best."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from cdp_client.discovery import scan as scanning
from cdp_client.discovery.rank import RankingMode
from cdp_client.discovery.results import Picked, ScanPage
from cdp_client.errors import InvalidInputError, InvalidRefError
from cdp_client.locator import Locator, as_region
from cdp_client.model.refs import parse_ref
from cdp_client.regions.spec import RegionLike
from cdp_client.tab.deadline import start_deadline

if TYPE_CHECKING:
    from cdp_client.page import Page


async def scan(
    page: Page,
    region: RegionLike | Locator | None = None,
    roles: str | Iterable[str] | None = None,
    query: str | None = None,
    ranking_mode: RankingMode | None = None,
    page_size: int | None = None,
    page_token: str | None = None,
    *,
    expand: bool | str = False,
    label_pixels: bool = False,
    timeout: float | None = None,
) -> ScanPage:
    """The controls of the page or a region, best first, 2 KB at a time.

    The mode is semantic unless given. A `page_token` alone goes on from the page that gave it.
    `expand` lists the duplicates of one ref or, if true, of all. `label_pixels` reads names for
    nameless controls from their pixels.
    """
    wanted = scanning.Wanted(
        as_region(region),
        scanning.checked_roles(roles),
        None if query in (None, "") else scanning.checked_words(query, "The query"),
        ranking_mode,
        expand if isinstance(expand, bool) else parse_ref(expand),
        label_pixels,
    )
    with start_deadline("The scan", timeout, page._tab.timeout, span="scan") as deadline:
        return await scanning.scan(page._tab, deadline, wanted, page_size, page_token)


async def pick(
    page: Page,
    hint: str | None = None,
    *,
    ref: str | None = None,
    region: RegionLike | Locator | None = None,
    roles: str | Iterable[str] | None = None,
    ranking_mode: RankingMode | None = None,
    label_pixels: bool = False,
    timeout: float | None = None,
) -> Picked:
    """The element that a ref or some words mean, with its chain and box.

    If no control is a clear winner the result is false, and has `candidates` instead.
    """
    if ref is not None and hint is not None:
        raise InvalidInputError("Give a ref or a hint, not both.")
    words = parse_ref(ref) if ref is not None else scanning.checked_words(hint, "The hint")
    wanted = scanning.Wanted(
        as_region(region), scanning.checked_roles(roles), words, ranking_mode, False, label_pixels
    )
    with suppress(InvalidRefError):
        ref = parse_ref(words)
    with start_deadline("Picking", timeout, page._tab.timeout, span="pick") as deadline:
        if ref is not None:
            return await scanning.pick_ref(page._tab, deadline, ref)
        return await scanning.pick(page._tab, deadline, wanted)
