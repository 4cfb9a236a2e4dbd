"""Navigations under a deadline that says how far they got."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from cdp_client.driver.journal import DialogPolicy
from cdp_client.driver.navigation import LIFECYCLE_EVENTS, Trip, WaitUntil, has_reached
from cdp_client.driver.network.traffic import watch_traffic
from cdp_client.driver.tab import Tab
from cdp_client.engine.deadline import deadline
from cdp_client.errors import CdpError, InvalidInputError
from cdp_client.model.results import Navigation
from cdp_client.protocol import page

# How long a script of the old page may hold up a navigation.
_LEAST_SCRIPT_SECONDS = 1.0
_MOST_SCRIPT_SECONDS = 5.0
_UNLESS_BUSY = "the new page can be used as it is, unless a script of its own keeps it busy"


async def navigate(
    tab: Tab,
    doing: str,
    go: Callable[[Trip], Awaitable[Navigation]],
    wait_until: WaitUntil,
    timeout: float | None,
    dialog: DialogPolicy | None,
) -> Navigation:
    check_stage(wait_until)
    # A background tab loads slowly and never reports an idle network.
    tab.wake()
    with (
        deadline(doing, timeout, tab.timeout) as progress,
        tab.journal(dialog) as journal,
        watch_traffic(tab) as traffic,
    ):
        trip = Trip(tab, journal, traffic, wait_until)
        tab.latest_trip = journal
        tab.notify()
        try:
            patience = min(max(progress.seconds / 3, _LEAST_SCRIPT_SECONDS), _MOST_SCRIPT_SECONDS)
            stopped_script = await trip.stop_endless_script(patience)
            navigation = await go(trip)
        except CdpError:
            raise
        except BaseException:
            progress.reach(_how_far(trip))
            if not trip.superseded and (not trip.committed or tab.frames.main.navigating):
                # Until it is stopped, a navigation that awaits its server holds up every call.
                tab.session.post(page.StopLoading())
            raise
        navigation.dialogs, navigation.stopped_script = journal.dialogs, stopped_script
        return navigation


async def wait_for_stage(tab: Tab, stage: WaitUntil, timeout: float | None) -> None:
    check_stage(stage)
    tab.wake()
    with deadline(f"Waiting for {stage}", timeout, tab.timeout) as progress:
        progress.reach("the page is still loading")
        await tab.until(lambda: has_reached(tab, stage))


def check_stage(stage: WaitUntil) -> None:
    if stage not in LIFECYCLE_EVENTS:
        raise InvalidInputError(
            f"{stage!r} is not a stage of loading.",
            hint=f"Use one of {', '.join(LIFECYCLE_EVENTS)}.",
        )


def _how_far(trip: Trip) -> str:
    if trip.is_busy:
        return "the old page is busy and did not answer; allow more time, or close the tab"
    if not trip.committed:
        return "no response came before commit, so it was stopped and the old page is still shown"
    if trip.tab.frames.main.navigating:
        return "the new page redirected to one that did not respond, so that was stopped"
    stages: list[WaitUntil] = ["load", "domcontentloaded", "commit"]
    reached = next(stage for stage in stages if has_reached(trip.tab, stage))
    return f"it reached {reached} but not {trip.wait_until}; {_UNLESS_BUSY}"
