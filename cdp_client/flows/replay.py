"""Running flows to their end, or to their first failed step."""

from __future__ import annotations

from cdp_client.errors import AmbiguousError, CdpError, FlowError, NoBrowserError
from cdp_client.flows.plan import Plan
from cdp_client.flows.running import OnProgress, Run, check_syntax
from cdp_client.flows.tabs import FlowTabs
from cdp_client.model.flows.reports import ReplayReport, StepDone, StepFailure
from cdp_client.model.results import show_url
from cdp_client.model.text import shorten
from cdp_client.page import Page

_MOST_SNAPSHOT_LINES = 80
_SNAPSHOT_SECONDS = 5.0
# The other errors' hints speak of refs and locators, which a manifest does not have.
_HELPFUL_HINTS = ("not_actionable", "invalid_input", "option_not_found", "navigation_failed")
_HINT = "Correct the step; `cdp describe TARGET` prints an element's chain."


async def replay(
    page: Page, plan: Plan, timeout: float | None, on_progress: OnProgress | None
) -> ReplayReport:
    report = ReplayReport()
    with plan.masking():
        await check_syntax(page, plan)
        for flow in plan.flows:
            with FlowTabs(page) as tabs:
                await _run_flow(Run(tabs, page, plan, flow, timeout, on_progress), report)
            report.passed.append(flow.target.id)
    return report


async def _run_flow(run: Run, report: ReplayReport) -> None:
    target, number, title = run.flow.target.id, 0, "Load the start URL"
    try:
        await run.start()
        for number, move in enumerate(run.flow.moves, 1):
            title = run.title(move.step)
            run.announce(number, move.step)
            done = StepDone(target, number, title)
            if result := await run.perform(move):
                done.strategy, done.strategy_index = result.strategy, result.strategy_index
            if done.strategy_index:
                run.say(f"step {number} matched by {done.strategy}, a fallback")
            report.steps.append(done)
    except NoBrowserError as error:
        error.message += f" The flow had reached step {number}."
        raise
    except CdpError as error:
        mask = run.plan.mask
        reason, _, nearest = mask(error.message).partition("\nNearest:\n")
        if isinstance(error, AmbiguousError):
            reason, _, nearest = reason.partition(":\n")
        report.failure = StepFailure(
            target,
            number,
            title,
            error.code,
            reason,
            mask(error.hint) if error.code in _HELPFUL_HINTS else _HINT,
            [line.strip() for line in nearest.splitlines()],
            mask(show_url(run.page.url)),
            await _snapshot(run),
        )
        raise FlowError(str(report.failure), hint=report.failure.hint, report=report) from None


async def _snapshot(run: Run) -> str:
    """The whole page if that is short, or else its controls, cut to a screenful or two."""
    try:
        for interactive in (False, True):
            taken = await run.page.snapshot(interactive=interactive, timeout=_SNAPSHOT_SECONDS)
            lines = run.plan.mask(str(taken)).rstrip("\n").split("\n")
            if len(lines) <= _MOST_SNAPSHOT_LINES:
                break
    except CdpError as error:
        return run.plan.mask(f"# None could be taken: {error.message}")
    left = len(lines) - _MOST_SNAPSHOT_LINES
    shown = [shorten(line, 200) for line in lines[:_MOST_SNAPSHOT_LINES]]
    return "\n".join([*shown, f"# … and {left} more lines"] if left > 0 else shown)
