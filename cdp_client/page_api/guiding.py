"""The methods of `Page` that follow a path of labels, or invoke the main action."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

import msgspec

from cdp_client.actions.run import ActionOptions, check_options, within
from cdp_client.discovery.follow_path import Followed, PathFollower, checked_path
from cdp_client.discovery.scan import checked_words
from cdp_client.errors import CdpError
from cdp_client.locator import Locator, as_region
from cdp_client.navigation.navigate import Expected, ExpectedPage
from cdp_client.regions.spec import Region, RegionLike
from cdp_client.tab.deadline import Deadline, start_deadline
from cdp_client.tab.foreground import as_if_in_front

if TYPE_CHECKING:
    from cdp_client.discovery.primary_action import ActionRanking, PrimaryAction
    from cdp_client.page import Page


async def follow_path(
    page: Page,
    path: Sequence[str] | str,
    *,
    region: RegionLike | Locator | None = None,
    expect_url: Expected = None,
    expect_title: Expected = None,
    **options: Unpack[ActionOptions],
) -> Followed:
    """Walk menus, tabs and breadcrumbs by their labels, hovering or clicking as each needs.

    `region` is where the first label is. `expect_url` and `expect_title` assert where it ends.
    """
    check_options("follow_path", options)
    tab, labels, start = page._tab, checked_path(path), as_region(region)
    expected_page = ExpectedPage(expect_url, expect_title, options.get("timeout"))
    walk = None
    try:
        with (
            start_deadline(
                "The path", expected_page.timeout, tab.timeout, span="follow_path"
            ) as deadline,
            as_if_in_front(tab),
        ):
            walk = PathFollower(tab, deadline, labels, start, options)
            await walk.run()
    except CdpError as error:
        if walk is not None:
            walk.explain(error)
        raise
    await expected_page.check(tab)
    return Followed(walk.done, page.url, await walk.title())


async def primary_action(
    page: Page,
    region: RegionLike | Locator | None = None,
    hint: str | None = None,
    *,
    dry_run: bool = False,
    **options: Unpack[ActionOptions],
) -> PrimaryAction:
    """Click the dominant call to action of a region, or else of the open dialog or the page.

    One that is not known to be harmless, and that `hint` does not name, is not clicked: the result
    is then false, and has its `ref` and the `reason`. A close call is refused.
    """
    # Its word lists take a moment to compile.
    from cdp_client.discovery.primary_action import PrimaryAction, find_call_to_action

    check_options("primary_action", options)
    tab, part = page._tab, as_region(region)
    hint = None if hint is None else checked_words(hint, "The hint")
    with start_deadline(
        "The primary action", options.get("timeout"), tab.timeout, span="primary_action"
    ) as deadline:
        in_dom = await find_call_to_action(tab, deadline, part, hint)
        ranking = await _or_from_pixels(page, deadline, part, hint, in_dom)
        best = ranking.chosen(hint)
        action = PrimaryAction(
            **msgspec.structs.asdict(best),
            source="dom" if ranking is in_dom else "pixels",
            others=[call for call in ranking.candidates if call is not best],
            reason=ranking.doubt,
            dry_run=dry_run,
        )
        if action and not dry_run:
            action.result = await page.locator_from_ref(best.ref).click(**within(deadline, options))
    return action


async def _or_from_pixels(
    page: Page, deadline: Deadline, region: Region | None, hint: str | None, in_dom: ActionRanking
) -> ActionRanking:
    from cdp_client.discovery.primary_action import drawn_buttons, judge
    from cdp_client.ocr import extra

    if not in_dom.is_doubtful or not extra.is_available():
        return in_dom
    scan = await page.visual_scan(region or in_dom.dialog, timeout=deadline.remaining)
    seen = list(scan.items)
    while scan.next_token:
        scan = await page.visual_scan(page_token=scan.next_token, timeout=deadline.remaining)
        seen += scan.items
    drawn = judge(drawn_buttons(seen, in_dom.candidates), hint)
    return in_dom if drawn.refusal == "none" else drawn
