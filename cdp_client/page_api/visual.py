"""The methods of `Page` that read pixels, and that turn pixels or points into refs."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal, Unpack, get_args

from cdp_client import telemetry
from cdp_client.actions.run import ActionOptions
from cdp_client.errors import InvalidInputError
from cdp_client.locator import Locator, as_region
from cdp_client.model.refs import parse_ref
from cdp_client.regions.spec import RegionLike
from cdp_client.tab.deadline import retry, start_deadline
from cdp_client.visual.evidence import Promotions

if TYPE_CHECKING:
    from cdp_client.page import Page
    from cdp_client.visual.evidence import PromotionLog, PromotionSettings, RefStatus
    from cdp_client.visual.scan import VisualScan

PointerAction = Literal["click", "dblclick", "hover"]


async def visual_scan(
    page: Page,
    region: RegionLike | Locator | None = None,
    pattern: str | re.Pattern[str] | None = None,
    page_size: int | None = None,
    page_token: str | None = None,
    *,
    timeout: float | None = None,
) -> VisualScan:
    """The buttons, texts and shapes on screen, read from pixels, best first, 2 KB at a time.

    `pattern` keeps those that are like some words, or that a regular expression finds.
    """
    from cdp_client.visual import scan

    if not isinstance(pattern, str | re.Pattern | None):
        raise InvalidInputError("The pattern must be some words or a regular expression.")
    with start_deadline(
        "The visual scan", timeout, page._tab.timeout, span="visual_scan"
    ) as deadline:
        return await scan.visual_scan(
            page._tab, deadline, as_region(region), pattern or None, page_size, page_token
        )


async def pointer(
    page: Page,
    x: float,
    y: float,
    intent: str | None = None,
    *,
    action: PointerAction | None = None,
    **options: Unpack[ActionOptions],
) -> RefStatus:
    """A ref for what is at a point of the viewport, checked against the words of `intent`.

    It sends no input unless given an `action`, or an intent that is just the name of one.
    """
    from cdp_client.visual.ref_status import point_at

    if not all(type(v) is not bool and isinstance(v, int | float) and abs(v) < 1e9 for v in (x, y)):
        raise InvalidInputError(f"({x!r}, {y!r}) is not a point.", hint="Give two numbers.")
    if not isinstance(intent, str | None):
        raise InvalidInputError("The intent must be some words.", hint='Give text such as "Save".')
    actions = get_args(PointerAction)
    if action not in (None, *actions):
        raise InvalidInputError(f"{action!r} is not an action.", hint=f"Use {', '.join(actions)}.")
    if unknown := options.keys() - ActionOptions.__optional_keys__:
        raise InvalidInputError(f"pointer has no option {min(unknown)!r}.")
    words, verb = (intent or "").strip(), str(action or "")
    if words in actions:
        words, verb = "", verb or words
    telemetry.count("pointer.actions", action=verb or "locate")
    with start_deadline(
        "Pointing", options.get("timeout"), page._tab.timeout, span="pointer"
    ) as deadline:
        status = await retry(deadline, lambda: point_at(page._tab, deadline, (x, y), words))
    if verb:
        options["timeout"] = max(round(deadline.remaining, 1), 0.1)
        status.action = await getattr(page.locator_from_ref(status.ref), verb)(**options)
    return status


async def promote(page: Page, ref: str, *, timeout: float | None = None) -> RefStatus:
    """Map a ref to pixels to its element. If it has none, the result's note says why."""
    from cdp_client.visual import ref_status

    known = parse_ref(ref)
    with start_deadline("The promotion", timeout, page._tab.timeout, span="promote") as deadline:
        return await retry(deadline, lambda: ref_status.promote(page._tab, deadline, known))


async def verify_ref(page: Page, ref: str, *, timeout: float | None = None) -> RefStatus:
    """What any ref names now, and where. The result is false if it cannot be used."""
    from cdp_client.visual.ref_status import verify

    known = parse_ref(ref)
    with start_deadline(
        "Verifying the ref", timeout, page._tab.timeout, span="verify_ref"
    ) as deadline:
        return await retry(deadline, lambda: verify(page._tab, known))


async def invalidate_ref(page: Page, ref: str) -> RefStatus:
    """Make a ref stale for good. What it named gets a new one when it is next seen."""
    from cdp_client.visual.ref_status import invalidate

    return invalidate(page._tab, parse_ref(ref))


def promotion_settings(page: Page, **changes: float | bool) -> PromotionSettings:
    """This tab's thresholds and lifetimes, after any changes."""
    promotions = page._tab.part(Promotions)
    promotions.settings = promotions.settings.changed(changes)
    return promotions.settings


def promotion_log(page: Page) -> PromotionLog:
    """This tab's latest attempts, verifications and expiries."""
    from cdp_client.visual.evidence import PromotionLog
    from cdp_client.visual.relocate import expire

    expire(page._tab)
    return PromotionLog(list(page._tab.part(Promotions).events))
