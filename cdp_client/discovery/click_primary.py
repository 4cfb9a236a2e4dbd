"""Click a region's main call to action, looking in pixels if the DOM shows none."""

from __future__ import annotations

import msgspec

from cdp_client.actions.pointer import click
from cdp_client.actions.run import ActionOptions, check_options, within
from cdp_client.discovery.primary_action import (
    ActionRanking,
    PrimaryAction,
    drawn_buttons,
    find_call_to_action,
    judge,
)
from cdp_client.discovery.scan import checked_words
from cdp_client.elements.selectors import ByRef
from cdp_client.ocr import extra
from cdp_client.ocr.languages import MissingLanguageError
from cdp_client.regions.spec import Region, parse_region
from cdp_client.tab.deadline import Deadline, start_deadline
from cdp_client.tab.tab import Tab
from cdp_client.visual.scan import visual_scan


async def primary_action(
    tab: Tab, region: Region | None, hint: str | None, dry_run: bool, options: ActionOptions
) -> PrimaryAction:
    check_options("primary_action", options)
    hint = None if hint is None else checked_words(hint, "The hint")
    with start_deadline(
        "The primary action", options.get("timeout"), tab.timeout, span="primary_action"
    ) as deadline:
        in_dom = await find_call_to_action(tab, deadline, region, hint)
        ranking = await _or_from_pixels(tab, deadline, region, hint, in_dom)
        best = ranking.chosen(hint)
        action = PrimaryAction(
            **msgspec.structs.asdict(best),
            source="dom" if ranking is in_dom else "pixels",
            others=[call for call in ranking.candidates if call is not best],
            reason=ranking.doubt,
            dry_run=dry_run,
        )
        if action and not dry_run:
            action.result = await click(tab, (ByRef(best.ref),), within(deadline, options))
    return action


async def _or_from_pixels(
    tab: Tab, deadline: Deadline, region: Region | None, hint: str | None, in_dom: ActionRanking
) -> ActionRanking:
    if not in_dom.is_doubtful or not extra.is_available():
        return in_dom
    if region is None and in_dom.dialog:
        region = parse_region(in_dom.dialog)
    try:
        scan = await visual_scan(tab, region, timeout=deadline.remaining)
    except MissingLanguageError:
        return in_dom
    seen = list(scan.items)
    while scan.next_token:
        scan = await visual_scan(tab, token=scan.next_token, timeout=deadline.remaining)
        seen += scan.items
    drawn = judge(drawn_buttons(seen, in_dom.candidates), hint)
    return in_dom if drawn.refusal == "none" else drawn
