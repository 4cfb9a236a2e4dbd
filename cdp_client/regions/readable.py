"""The words of a page or a region, as text to read."""

from __future__ import annotations

from cdp_client.model.budget import checked_budget
from cdp_client.model.readable import ReadableText, Reading, readable
from cdp_client.regions.snapshot import read_region
from cdp_client.regions.spec import Region
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.tab import Tab


async def readable_text(
    tab: Tab,
    region: Region | None,
    max_bytes: int | None,
    page_token: str | None,
    timeout: float | None,
) -> ReadableText:
    main = tab.frames.main
    budget = None if max_bytes is None else checked_budget(max_bytes)
    if page_token is not None:
        reading, key, start = main.document.paged.take(page_token, Reading, main.url)
        reading.max_bytes = budget or reading.max_bytes
        return reading.part(key, start)
    with start_deadline("Reading the page", timeout, tab.timeout, span="read") as deadline:
        seen = await read_region(tab, deadline, region)
    whole = ReadableText(seen.url, seen.title, readable(seen.root))
    if budget is None or len(whole.text.encode()) < budget:
        return whole
    reading = Reading(whole, budget)
    return reading.part(main.document.paged.keep(reading, main.url), 0)
