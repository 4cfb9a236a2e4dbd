"""Run flows a step at a time, to their end or their first failed step."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import nullcontext

import msgspec

from cdp_client.actions import fields, pointer
from cdp_client.actions.raw_input import press_key
from cdp_client.actions.run import ActionOptions
from cdp_client.chains.conditions import as_chain, expecting
from cdp_client.chains.js_regex import pattern_matches
from cdp_client.contexts.targets import Targets
from cdp_client.discovery.harmless import does_no_more
from cdp_client.elements.chain import Chain, Strategy
from cdp_client.elements.properties import find_one
from cdp_client.elements.search import search_document
from cdp_client.elements.selectors import ByQuery, Selector
from cdp_client.errors import (
    AmbiguousError,
    CdpError,
    FlowError,
    InvalidInputError,
    NavigationError,
    NoBrowserError,
    NotActionableError,
)
from cdp_client.flows.echoes import Echoes
from cdp_client.flows.files import naming
from cdp_client.flows.manifest import Step
from cdp_client.flows.parse import at, fault
from cdp_client.flows.plan import Flow, PreparedStep, ReplayPlan, goto_address, refuse_untried
from cdp_client.flows.reports import ReplayReport, StepDone, StepFailure
from cdp_client.flows.running import require_success
from cdp_client.flows.tabs import NumberedTabs, numbering_tabs
from cdp_client.model.snapshot import reply_text
from cdp_client.navigation.navigate import goto
from cdp_client.network.in_flight import watch_traffic
from cdp_client.regions.snapshot import read_region
from cdp_client.spelling import command
from cdp_client.tab.deadline import checked_seconds, retry, start_deadline
from cdp_client.tab.results import ActionResult, show_url
from cdp_client.tab.tab import Tab
from cdp_client.util.text import mention, printable, quote, shorten
from cdp_client.util.urls import redact_url

OnProgress = Callable[[str], object]

STEP_SECONDS = 10.0
_LOADING_SECONDS = 30.0
_STARTING_SECONDS = 5.0
_NAMELESS = ("css", "xpath", "testId")


def _steps(flow: Flow) -> Iterator[tuple[str, Step]]:
    for index, step in enumerate(flow.target.steps if flow.target.path else ()):
        yield f"{flow.place}.path[{index}]", step


def _chains(flow: Flow) -> Iterator[tuple[str, Chain]]:
    if flow.target.selector is not None:
        yield f"{flow.place}.selector", as_chain(flow.target.selector)
    for place, step in _steps(flow):
        if step.chain is not None:
            yield f"{place}.selector", step.chain
        if step.to_chain is not None:
            yield f"{place}.to", step.to_chain
        for key, chain in step.success_condition.chains() if step.success_condition else ():
            yield f"{place}.success_condition.{key}", chain


def selector_of(chain: Chain) -> Selector:
    return (Chain.from_data(chain).as_step(),)


async def check_syntax(tab: Tab, plan: ReplayPlan) -> None:
    """Only the browser knows what is CSS, and what is a regular expression."""
    queries: dict[ByQuery, list[tuple[str, Chain, Strategy]]] = {}
    patterns: dict[str, str] = {}
    for flow in plan.flows:
        for place, chain in _chains(flow):
            for strategy in chain.strategies:
                for part in strategy.steps():
                    if isinstance(part, ByQuery):
                        queries.setdefault(part, []).append((place, chain, strategy))
        for place, step in _steps(flow):
            if step.success_condition and (pattern := step.success_condition.url_matches):
                patterns.setdefault(pattern, f"{place}.success_condition.url_matches")

    async def attempt() -> None:
        for query, uses in queries.items():
            try:
                await search_document(tab.frames.main.document, None, query, [])
            except InvalidInputError as error:
                for place, chain, strategy in uses:
                    # Clippi's tools escape no id or class, and Clippi skips what results.
                    others = [one for one in chain.strategies if one is not strategy]
                    if not (others and plan.manifest.is_generated_by_clippi):
                        raise fault(place, error.message, error.hint) from None
                    chain.strategies = others
        for pattern, place in patterns.items():
            with at(place):
                await pattern_matches(tab, pattern, "")

    with (
        naming(plan.source.path),
        start_deadline("Checking selectors", None, tab.timeout, span="validate") as deadline,
    ):
        await retry(deadline, attempt)


class FlowRun:
    """One flow in progress. Replay and validation both take its steps through this."""

    def __init__(
        self,
        tabs: NumberedTabs,
        plan: ReplayPlan,
        flow: Flow,
        timeout: float | None,
        on_progress: OnProgress | None,
    ) -> None:
        #: The tab of the latest step.
        self.tab = tabs.first
        self.plan = plan
        self.flow = flow
        given = None if timeout is None else checked_seconds(timeout)
        self.timeout = given or plan.manifest.timeout or STEP_SECONDS
        self._loading = given or max(self.timeout, _LOADING_SECONDS)
        self._tabs = tabs
        self._base = flow.start_url or self.tab.frames.main.url
        self._on_progress = on_progress
        self._echoes = Echoes() if plan.manifest.generator.startswith("clippi-extension") else None

    def title(self, step: Step) -> str:
        return shorten(printable(self.plan.mask(redact_url(step.title))), 200)

    def say(self, text: str) -> None:
        if self._on_progress is not None:
            self._on_progress(self.plan.mask(f"{printable(self.flow.target.id)} {text}"))

    def announce(self, number: int, step: Step) -> None:
        self.say(f"[{number}/{len(self.flow.target.steps)}] {quote(self.title(step))}")

    async def start(self) -> None:
        if (url := self.flow.start_url) is not None:
            self.say(f"starts at {show_url(url)}")
            # Exploring saw the app after it had started. Until then, it may close what is opened.
            waits = self.flow.target.is_explored and self.plan.acts
            with watch_traffic(self.tab) if waits else nullcontext() as traffic:
                await self._load(url, None)
                if traffic is not None:
                    await traffic.until_idle(_STARTING_SECONDS)

    async def _load(self, url: str, step: Step | None) -> None:
        dialog = step.dialog if step else None
        navigation = await goto(self.tab, url, timeout=self._loading, dialog=dialog)
        if navigation.kind in ("download", "no_content") and step is None:
            raise NavigationError(f"{navigation}.")
        if not navigation.ok:
            self.say(f"got HTTP {navigation.status} from {show_url(navigation.url)}")

    async def switch_tab(self, step: Step) -> None:
        self.tab = await self._tabs.tab(step.tab, self.timeout)

    async def perform(self, prepared: PreparedStep) -> ActionResult | None:
        """Act, and wait for the step's success condition."""
        await self.switch_tab(prepared.step)
        condition = prepared.step.success_condition
        async with expecting(self.tab, condition, self.timeout) if condition else nullcontext():
            if prepared.step.action == "goto":
                await self._load(goto_address(prepared.texts[0], self._base), prepared.step)
                return None
            if await self._is_echo(prepared.step):
                return None
            return require_success(self.tab, await self._act(prepared), prepared.step.dialog)

    async def _is_echo(self, step: Step) -> bool:
        if self._echoes is None or step.chain is None:
            return False
        selector = selector_of(step.chain)
        return await self._echoes.is_echo(self.tab, step.action, selector, self.timeout)

    async def _act(self, prepared: PreparedStep) -> ActionResult:
        tab, step, texts, secret = self.tab, prepared.step, prepared.texts, prepared.is_secret
        options: ActionOptions = {
            "timeout": self.timeout,
            "dialog": step.dialog,
            "prompt_text": prepared.prompt_text,
        }
        if step.chain is None:
            return await press_key(tab, texts[0], options)
        selector = selector_of(step.chain)
        match step.action:
            case "fill":
                return await fields.fill(tab, selector, texts[0], options, secret=secret)
            case "type":
                return await fields.type_text(tab, selector, texts[0], options, secret=secret)
            case "select":
                return await fields.select_option(tab, selector, texts, options)
            case "check":
                return await fields.set_checked(tab, selector, step.value is not False, options)
            case "press":
                return await fields.press(tab, selector, texts[0], options)
            case "upload":
                return await fields.set_input_files(tab, selector, texts, options)
            case "hover":
                return await pointer.hover(tab, selector, options)
        await self._check_fallback(step.chain)
        if step.to_chain is not None:
            return await pointer.drag(
                tab,
                selector,
                selector_of(step.to_chain),
                options,
                source_position=msgspec.to_builtins(step.position),
                target_position=msgspec.to_builtins(step.to_position),
            )
        return await pointer.click(
            tab,
            selector,
            options,
            button=step.button,
            modifiers=step.modifiers or None,
            count=2 if step.action == "dblclick" else 1,
            position=msgspec.to_builtins(step.position),
        )

    async def _check_fallback(self, chain: Chain) -> None:
        """An id or a class may have passed to a control that does something else."""
        ways = chain.strategies
        named = next((at for at, way in enumerate(ways) if way.type == "role" and way.name), None)
        nameless = [at for at, way in enumerate(ways) if way.type in _NAMELESS and not way.name]
        if named is None or named > max(nameless, default=-1):
            return
        found, former = await find_one(self.tab, selector_of(chain), self.timeout), ways[named].name
        is_fallback = found.strategy_index in nameless[bisect(nameless, named) :]
        if is_fallback and former and not does_no_more(found.name, former):
            raise NotActionableError(
                f"The step is for {quote(shorten(former))}, but its fallback finds "
                f"{mention(found.role, found.name, None)}, so nothing was clicked.",
                hint="If that is the same control, give the step's role strategy its new name.",
            )


_MOST_SNAPSHOT_LINES = 80
_SNAPSHOT_SECONDS = 5.0
# The other errors' hints speak of refs and locators, which a manifest does not have.
_HELPFUL_HINTS = ("not_actionable", "invalid_input", "option_not_found", "navigation_failed")


async def replay(
    tab: Tab,
    targets: Targets,
    plan: ReplayPlan,
    timeout: float | None,
    on_progress: OnProgress | None,
) -> ReplayReport:
    report = ReplayReport()
    with plan.masking():
        refuse_untried([flow.target for flow in plan.flows], plan.target_id)
        await check_syntax(tab, plan)
        for flow in plan.flows:
            with numbering_tabs(tab, targets) as tabs:
                await _run_flow(FlowRun(tabs, plan, flow, timeout, on_progress), report)
            report.passed.append(flow.target.id)
    return report


async def _run_flow(run: FlowRun, report: ReplayReport) -> None:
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
            mask(_hint(error, run.flow.prepared_steps[number - 1].step if number else None)),
            [line.strip() for line in nearest.splitlines()],
            mask(show_url(run.tab.frames.main.url)),
            await _snapshot(run),
        )
        raise FlowError(str(report.failure), hint=report.failure.hint, report=report) from None


def _hint(error: CdpError, step: Step | None) -> str:
    if error.code in _HELPFUL_HINTS:
        return error.hint
    condition = step.success_condition if step and step.action == "click" else None
    if error.code == "condition_failed" and condition and condition.value:
        return 'The step only clicks. To enter a value, give it an "action" and an "input".'
    return f"Correct the step; {command('describe', 'TARGET')} prints an element's chain."


async def _snapshot(run: FlowRun) -> str:
    """The whole page if that is short, or else its controls, cut to a screenful or two."""
    try:
        for interactive in (False, True):
            with start_deadline(
                "The snapshot", None, _SNAPSHOT_SECONDS, span="snapshot"
            ) as deadline:
                taken = await read_region(run.tab, deadline, None, interactive=interactive)
            lines = run.plan.mask(reply_text(taken)).rstrip("\n").split("\n")
            if len(lines) <= _MOST_SNAPSHOT_LINES:
                break
    except CdpError as error:
        return run.plan.mask(f"# None could be taken: {error.message}")
    left = len(lines) - _MOST_SNAPSHOT_LINES
    shown = [shorten(line, 200) for line in lines[:_MOST_SNAPSHOT_LINES]]
    return "\n".join([*shown, f"# … and {left} more lines"] if left > 0 else shown)
