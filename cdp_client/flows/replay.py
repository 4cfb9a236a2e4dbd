"""Run flows a step at a time, to their end or their first failed step."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import nullcontext

import msgspec

from cdp_client.actions.run import ActionOptions
from cdp_client.chains.conditions import as_chain, expecting
from cdp_client.chains.js_regex import pattern_matches
from cdp_client.discovery.harmless import does_no_more
from cdp_client.elements.chain import Chain
from cdp_client.elements.search import search_document
from cdp_client.elements.selectors import ByQuery
from cdp_client.errors import (
    AmbiguousError,
    CdpError,
    FlowError,
    NavigationError,
    NoBrowserError,
    NotActionableError,
)
from cdp_client.flows.files import naming
from cdp_client.flows.manifest import Step
from cdp_client.flows.parse import at
from cdp_client.flows.plan import Flow, PreparedStep, ReplayPlan, goto_address
from cdp_client.flows.reports import ReplayReport, StepDone, StepFailure
from cdp_client.flows.tabs import FlowTabs
from cdp_client.page import Page
from cdp_client.tab.deadline import checked_seconds, retry, start_deadline
from cdp_client.tab.results import ActionResult, show_url
from cdp_client.util.text import mention, printable, quote, shorten
from cdp_client.util.urls import redact_url

OnProgress = Callable[[str], object]

STEP_SECONDS = 10.0
_LOADING_SECONDS = 30.0


def _steps(flow: Flow) -> Iterator[tuple[str, Step]]:
    for index, step in enumerate(flow.target.steps if flow.target.path else ()):
        yield f"{flow.place}.path[{index}]", step


def _chains(flow: Flow) -> Iterator[tuple[str, Chain]]:
    if flow.target.selector is not None:
        yield f"{flow.place}.selector", as_chain(flow.target.selector)
    for place, step in _steps(flow):
        if step.chain is not None:
            yield f"{place}.selector", step.chain
        for key, chain in step.success_condition.chains() if step.success_condition else ():
            yield f"{place}.success_condition.{key}", chain


async def check_syntax(page: Page, plan: ReplayPlan) -> None:
    """Only the browser knows what is CSS, and what is a regular expression."""
    tab = page._tab
    queries: dict[ByQuery, str] = {}
    patterns: dict[str, str] = {}
    for flow in plan.flows:
        for place, chain in _chains(flow):
            for part in (part for strategy in chain.strategies for part in strategy.steps()):
                if isinstance(part, ByQuery):
                    queries.setdefault(part, place)
        for place, step in _steps(flow):
            if step.success_condition and (pattern := step.success_condition.url_matches):
                patterns.setdefault(pattern, f"{place}.success_condition.url_matches")

    async def attempt() -> None:
        for query, place in queries.items():
            with at(place):
                await search_document(tab.frames.main.document, None, query, [])
        for pattern, place in patterns.items():
            with at(place):
                await pattern_matches(tab, pattern, "")

    with (
        naming(plan.source.path),
        start_deadline("Checking selectors", None, tab.timeout, span="validate") as deadline,
    ):
        await retry(deadline, attempt)


class Run:
    def __init__(
        self,
        tabs: FlowTabs,
        page: Page,
        plan: ReplayPlan,
        flow: Flow,
        timeout: float | None,
        on_progress: OnProgress | None,
    ) -> None:
        #: The tab of the latest step.
        self.page = page
        self.plan = plan
        self.flow = flow
        given = None if timeout is None else checked_seconds(timeout)
        self.timeout = given or plan.manifest.timeout or STEP_SECONDS
        self._loading = given or max(self.timeout, _LOADING_SECONDS)
        self._tabs = tabs
        self._base = flow.start_url or page.url
        self._on_progress = on_progress

    def title(self, step: Step) -> str:
        return shorten(printable(self.plan.mask(redact_url(step.title))), 200)

    def say(self, text: str) -> None:
        if self._on_progress is not None:
            self._on_progress(self.plan.mask(f"{printable(self.flow.target.id)} {text}"))

    def announce(self, number: int, step: Step) -> None:
        self.say(f"[{number}/{len(self.flow.target.steps)}] {self.title(step)}")

    async def start(self) -> None:
        if (url := self.flow.start_url) is not None:
            self.say(f"starts at {show_url(url)}")
            await self._load(url, None)

    async def _load(self, url: str, step: Step | None) -> None:
        dialog = step.dialog if step else None
        arrival = await self.page.goto(url, timeout=self._loading, dialog=dialog)
        if arrival.kind in ("download", "no_content") and step is None:
            raise NavigationError(f"{arrival}.")
        if not arrival.ok:
            self.say(f"got HTTP {arrival.status} from {show_url(arrival.url)}")

    async def turn_to(self, step: Step) -> Page:
        self.page = await self._tabs.page(step.tab, timeout=self.timeout)
        return self.page

    async def perform(self, prepared: PreparedStep) -> ActionResult | None:
        """Act, and wait for the step's success condition."""
        page, condition = await self.turn_to(prepared.step), prepared.step.success_condition
        async with expecting(page._tab, condition, self.timeout) if condition else nullcontext():
            if prepared.step.action == "goto":
                await self._load(goto_address(prepared.texts[0], self._base), prepared.step)
                return None
            return check_outcome(page, await self._act(page, prepared), prepared.step.dialog)

    async def _act(self, page: Page, prepared: PreparedStep) -> ActionResult:
        step, texts = prepared.step, prepared.texts
        how: ActionOptions = {
            "timeout": self.timeout,
            "dialog": step.dialog,
            "prompt_text": prepared.prompt_text,
        }
        if step.chain is None:
            return await page.keyboard.press(texts[0], **how)
        element = page.locator(step.chain)
        match step.action:
            case "fill":
                return await element.fill(texts[0], secret=prepared.is_secret, **how)
            case "type":
                return await element.type(texts[0], secret=prepared.is_secret, **how)
            case "select":
                return await element.select_option(texts, **how)
            case "check":
                return await element.set_checked(step.value is not False, **how)
            case "press":
                return await element.press(texts[0], **how)
            case "upload":
                return await element.set_input_files(texts, **how)
            case "hover":
                return await element.hover(**how)
        await self._check_fallback(page, step.chain)
        click = element.dblclick if step.action == "dblclick" else element.click
        position = msgspec.to_builtins(step.position)
        return await click(button=step.button, modifiers=step.modifiers, position=position, **how)

    async def _check_fallback(self, page: Page, chain: Chain) -> None:
        """An id or a class may have passed to a control that does something else."""
        ways = chain.strategies
        named = next((at for at, way in enumerate(ways) if way.type == "role" and way.name), None)
        nameless = [
            at for at, way in enumerate(ways) if way.type in ("css", "testId") and not way.name
        ]
        if named is None or named > max(nameless, default=-1):
            return
        found, former = await page.locator(chain).element(timeout=self.timeout), ways[named].name
        is_fallback = found.strategy_index in nameless[bisect(nameless, named) :]
        if is_fallback and former and not does_no_more(found.name, former):
            raise NotActionableError(
                f"The step is for {quote(shorten(former))}, but its fallback finds "
                f"{mention(found.role, found.name, None)}, so nothing was clicked.",
                hint="If that is the same control, give the step's role strategy its new name.",
            )


def check_outcome(page: Page, result: ActionResult, dialog: str | None = None) -> ActionResult:
    """Fail an action that met a question it had no answer for, or led to no page."""
    for raised in result.dialogs:
        if dialog is None and raised.outcome == "dismissed":
            raise NotActionableError(
                f"The step raised a {raised}, which was dismissed.",
                hint='Say how to answer it: give the step "dialog": "accept" or "dismiss".',
            )
    if result.navigation and page._tab.frames.main.document.is_error_page:
        raise NavigationError(f"The step led to {show_url(page.url)}, which could not be loaded.")
    return result


_MOST_SNAPSHOT_LINES = 80
_SNAPSHOT_SECONDS = 5.0
# The other errors' hints speak of refs and locators, which a manifest does not have.
_HELPFUL_HINTS = ("not_actionable", "invalid_input", "option_not_found", "navigation_failed")
_HINT = "Correct the step; `cdp describe TARGET` prints an element's chain."


async def replay(
    page: Page, plan: ReplayPlan, timeout: float | None, on_progress: OnProgress | None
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
        for number, prepared in enumerate(run.flow.prepared_steps, 1):
            title = run.title(prepared.step)
            run.announce(number, prepared.step)
            done = StepDone(target, number, title)
            if result := await run.perform(prepared):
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
