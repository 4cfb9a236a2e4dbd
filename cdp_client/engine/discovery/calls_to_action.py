"""Gather a region's controls and judge which is its call to action."""

from __future__ import annotations

from dataclasses import replace

from cdp_client.driver.tab import Tab
from cdp_client.engine.deadline import Progress
from cdp_client.engine.discovery.controls import obscured, read_controls
from cdp_client.engine.views import look
from cdp_client.model import roles
from cdp_client.model.discovery import harmless
from cdp_client.model.discovery.calls_to_action import Verdict, doubt_about, is_pressable, judge
from cdp_client.model.discovery.candidates import collapse
from cdp_client.model.regions import Region


async def find_call_to_action(
    tab: Tab, progress: Progress, region: Region | None = None, hint: str | None = None
) -> Verdict:
    """From the DOM alone. With no region, an open dialog stands for the page."""
    pressable = list(filter(is_pressable, await read_controls(tab, progress, region)))
    covered = await obscured(tab, [one for one in pressable if one.looks.on_screen])
    in_reach = [one for one in pressable if one.looks.on_screen and one not in covered]
    dialogs = [group for one in in_reach for group in one.groups if group.role in roles.DIALOGS]
    dialog = dialogs[-1] if dialogs and region is None else None
    if dialog is not None:
        pressable = [one for one in pressable if dialog in one.groups]
    elif covered and in_reach and await _is_veiled(tab):
        # An overlay without a role hides the page, and what is off screen with it.
        pressable = in_reach
    collapse(pressable)
    verdict = replace(judge(pressable, hint), dialog=dialog.ref if dialog else None)
    best = verdict.best
    if best and best.destructive and (hint or harmless.depends_on_surroundings(best.name)):
        # The question that it answers may lie outside the region.
        root = (await look(tab, progress)).root
        around = harmless.surroundings(root, best.ref, is_veiled=await _is_veiled(tab))
        [control] = [one for one in pressable if one.ref == best.ref]
        best.destructive = doubt_about(control, None, around) is not None
        return replace(verdict, doubt=doubt_about(control, hint, around))
    return verdict


async def _is_veiled(tab: Tab) -> bool:
    return await tab.frames.main.document.world.call(bool, "isVeiled")
