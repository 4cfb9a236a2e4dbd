"""One flow on a page, a step at a time."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import nullcontext

import msgspec

from cdp_client.driver.search import search_document
from cdp_client.engine.acting import ActionOptions
from cdp_client.engine.deadline import checked_seconds, deadline, retry
from cdp_client.engine.flows.conditions import expecting
from cdp_client.engine.flows.manifest_files import naming
from cdp_client.engine.flows.patterns import pattern_matches
from cdp_client.errors import NavigationError, NotActionableError
from cdp_client.flows.plan import Flow, Move, Plan, goto_address
from cdp_client.flows.tabs import FlowTabs
from cdp_client.model.discovery.harmless import does_no_more
from cdp_client.model.flows.chains import Chain
from cdp_client.model.flows.conditions import as_chain
from cdp_client.model.flows.manifest import Step
from cdp_client.model.flows.manifest_text import at
from cdp_client.model.results import ActionResult, show_url
from cdp_client.model.selectors import ByQuery
from cdp_client.model.text import mention, printable, quote, shorten
from cdp_client.model.urls import redact_url
from cdp_client.page import Page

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


async def check_syntax(page: Page, plan: Plan) -> None:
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

    with naming(plan.source.path), deadline("Checking selectors", None, tab.timeout) as progress:
        await retry(progress, attempt)


class Run:
    def __init__(
        self,
        tabs: FlowTabs,
        page: Page,
        plan: Plan,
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

    async def perform(self, move: Move) -> ActionResult | None:
        """Act, and wait for the step's success condition."""
        page, condition = await self.turn_to(move.step), move.step.success_condition
        async with expecting(page._tab, condition, self.timeout) if condition else nullcontext():
            if move.step.action == "goto":
                await self._load(goto_address(move.texts[0], self._base), move.step)
                return None
            return check_outcome(page, await self._act(page, move), move.step.dialog)

    async def _act(self, page: Page, move: Move) -> ActionResult:
        step, texts = move.step, move.texts
        how: ActionOptions = {
            "timeout": self.timeout,
            "dialog": step.dialog,
            "prompt_text": move.prompt_text,
        }
        if step.chain is None:
            return await page.keyboard.press(texts[0], **how)
        element = page.locator(step.chain)
        match step.action:
            case "fill":
                return await element.fill(texts[0], secret=move.is_secret, **how)
            case "type":
                return await element.type(texts[0], secret=move.is_secret, **how)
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
