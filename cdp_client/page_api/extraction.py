"""The method of `Page` that reads named facts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from cdp_client.extraction.facts import Facts, FieldLike, parse_fields
from cdp_client.locator import Locator, as_region
from cdp_client.regions.spec import RegionLike
from cdp_client.tab.deadline import start_deadline

if TYPE_CHECKING:
    from cdp_client.page import Page


async def extract(
    page: Page,
    fields: FieldLike | Iterable[FieldLike] | None = None,
    region: RegionLike | Locator | None = None,
    *,
    page_token: str | None = None,
    timeout: float | None = None,
) -> Facts:
    """Facts by field: title, price, cta, selected, slide, form, errors, tables, or a package's.

    A field may be `{"field": "price", "hint": {"textIncludes": "Total", "strategy": "dom"}}`.
    What is absent has the value None. A `page_token` alone prints more of an earlier answer.
    """
    from cdp_client.extraction import extract as running

    if page_token is not None:
        return running.go_on(page._tab, page_token)
    wanted, where = parse_fields(fields), as_region(region)
    with start_deadline("Extracting", timeout, page._tab.timeout, span="extract") as deadline:
        return await running.extract(page._tab, deadline, wanted, where, page)
