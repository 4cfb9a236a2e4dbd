"""Reading a page's content, running scripts in it and scrolling it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, Unpack

from cdp_client.actions import pointer
from cdp_client.actions.run import ActionOptions
from cdp_client.actions.scroll import Direction
from cdp_client.elements.evaluate import run_script
from cdp_client.errors import InvalidInputError
from cdp_client.locator import Locator, as_region
from cdp_client.model.search import Matches
from cdp_client.model.snapshot import Snapshot
from cdp_client.regions import snapshot as views
from cdp_client.regions.spec import RegionLike
from cdp_client.tab.activity import DialogPolicy
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.results import ActionResult

if TYPE_CHECKING:
    from cdp_client.page import Page


async def snapshot(
    page: Page,
    *,
    interactive: bool = False,
    viewport: bool = False,
    region: RegionLike | Locator | None = None,
    urls: bool = False,
    max_bytes: int | None = None,
    page_token: str | None = None,
    timeout: float | None = None,
) -> Snapshot:
    """The accessibility tree of the page, or of a region of it.

    `interactive` keeps only controls, and `urls` adds links' targets. With `max_bytes` it is
    cut to that size, and its `next_token`, given as `page_token`, leads to the next part.
    """
    if page_token is not None:
        return views.next_part(page._tab, page_token, max_bytes)
    if viewport and region is not None:
        raise InvalidInputError("Give a region or the viewport, not both.")
    part = as_region("viewport" if viewport else region)
    with start_deadline("The snapshot", timeout, page._tab.timeout, span="snapshot") as deadline:
        whole = await views.look(page._tab, deadline, part, interactive=interactive, urls=urls)
    return whole if max_bytes is None else views.first_part(page._tab, whole, max_bytes)


async def find(
    page: Page,
    text: str | re.Pattern[str] | None = None,
    *,
    region: RegionLike | Locator | None = None,
    page_token: str | None = None,
    timeout: float | None = None,
) -> Matches:
    """The places where a text occurs, in context and with refs, 2 KB at a time."""
    with start_deadline("The search", timeout, page._tab.timeout, span="find") as deadline:
        return await views.find_text(page._tab, deadline, text, as_region(region), page_token)


async def evaluate(
    page: Page,
    script: str,
    *args: object,
    timeout: float | None = None,
    dialog: DialogPolicy | None = None,
) -> Any:
    """An expression's value, or a function's result for `args`. Promises are awaited."""
    return await run_script(page._tab, None, script, args, timeout, dialog)


async def scroll(
    page: Page,
    direction: Direction = "down",
    amount: float | None = None,
    **options: Unpack[ActionOptions],
) -> ActionResult:
    """Scroll the page, or its largest pane, by `amount` pixels or most of a screenful."""
    return await pointer.scroll_page(page._tab, direction, amount, options)
