"""Whether a manifest's chains still find their elements."""

from __future__ import annotations

from contextlib import suppress

from cdp_client.chains.conditions import as_chain
from cdp_client.elements.chain import Chain
from cdp_client.errors import AmbiguousError, CdpError, InvalidInputError, NoBrowserError
from cdp_client.flows.files import mend, read_checked, write_document
from cdp_client.flows.manifest import Step
from cdp_client.flows.plan import ReplayPlan
from cdp_client.flows.replay import OnProgress, Run, check_syntax
from cdp_client.flows.reports import Check, TargetReport, ValidationReport
from cdp_client.flows.tabs import FlowTabs
from cdp_client.locator import Element
from cdp_client.page import Page

_EDITS = ("fill", "type", "select", "check", "upload")
_LATER = "it may appear only after earlier steps"


async def validate(
    page: Page,
    plan: ReplayPlan,
    *,
    update: bool,
    strict: bool,
    timeout: float | None,
    on_progress: OnProgress | None,
) -> ValidationReport:
    path = plan.source.path
    if update and path is None:
        raise InvalidInputError("Only a file can be updated.", hint="Pass the manifest's path.")
    report = ValidationReport([], strict)
    with plan.masking():
        await check_syntax(page, plan)
        for flow in plan.flows:
            with FlowTabs(page) as tabs:
                run = Run(tabs, page, plan, flow, timeout, on_progress)
                report.targets.append(await _Inspection(run).report())
        if update and path is not None:
            # Read again, so that an edit made meanwhile is kept.
            document, _ = read_checked(path)
            if mend(document, plan.manifest, report):
                write_document(path, document)
    return report


def _leaves_the_page(step: Step) -> bool:
    condition = step.success_condition
    prepared_steps = condition is not None and bool(condition.url_contains or condition.url_matches)
    return prepared_steps or step.action == "goto"


class _Inspection:
    """One target: each of its steps, and its own selector unless that is its last step's."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._target = target = run.flow.target
        self._steps = steps = target.steps
        self._checks = [Check(n + 1 if target.path else None) for n in range(len(steps))]
        self._last = max((n for n, step in enumerate(steps) if step.chain), default=len(steps) - 1)
        own = None if target.selector is None else as_chain(target.selector)
        self._own_chain = None if own == steps[self._last].chain else own
        self._own = Check(None)
        # Where a failure is charged.
        self._current = Check(0)

    async def report(self) -> TargetReport:
        start, why = self._current, _LATER
        try:
            await self._run.start()
            await self._inspect()
        except NoBrowserError:
            raise
        except CdpError as error:
            self._fail(self._current, error)
            why = "an earlier step failed"
        checks = [start] * (start.status == "broken") + self._checks
        checks += [self._own] * (self._own_chain is not None)
        for check in checks:
            check.detail = self._run.plan.mask(
                why if check.status == "not_checked" else check.detail
            )
        return TargetReport(self._target.id, checks)

    def _fail(self, check: Check, error: CdpError) -> None:
        check.status = "ambiguous" if isinstance(error, AmbiguousError) else "broken"
        check.detail, check.replacement = error.message, None

    async def _inspect(self) -> None:
        run, prepared_steps = self._run, self._run.flow.prepared_steps
        for index, move in enumerate(prepared_steps):
            self._current = check = self._checks[index]
            run.announce(index + 1, move.step)
            await run.turn_to(move.step)
            if move.step.chain is not None:
                await self._find(move.step.chain, check)
            if index == self._last and self._own_chain is not None:
                await self._decoded(self._own_chain, self._own, trusts_fallbacks=True)
            await run.perform(move)
            check.status = "ok" if move.step.chain is None else check.status
        if len(prepared_steps) < len(self._steps):
            await self._look_ahead(len(prepared_steps))
        elif self._own_chain is not None and self._own.status == "not_checked":
            self._current = self._own
            await self._find(self._own_chain, self._own)

    async def _look_ahead(self, first: int) -> None:
        """Without acting, only the next step's element has to be there."""
        is_unchanged = True
        for index, step in enumerate(self._steps[first:], first):
            if step.tab:
                return
            self._current = check = self._checks[index]
            if step.chain is not None and index == first:
                await self._find(step.chain, check)
            elif step.chain is not None:
                await self._decoded(step.chain, check, trusts_fallbacks=is_unchanged)
            if index == self._last and self._own_chain is not None:
                await self._decoded(self._own_chain, self._own, trusts_fallbacks=is_unchanged)
            if _leaves_the_page(step):
                return
            is_unchanged &= step.action in _EDITS

    async def _find(self, chain: Chain, check: Check) -> None:
        element = await self._run.page.locator(chain).element(timeout=self._run.timeout)
        await self._judge(element, chain, check)
        if not self._run.plan.acts and not await element.is_visible(timeout=self._run.timeout):
            check.detail = "; ".join(filter(None, (check.detail, "it is hidden now")))

    async def _decoded(self, chain: Chain, check: Check, *, trusts_fallbacks: bool) -> None:
        """Judge an element that is in sight already. After a click that was not made, what a
        fallback finds may be something else."""
        locator, timeout = self._run.page.locator(chain), self._run.timeout
        with suppress(AmbiguousError):
            if await locator.is_visible(timeout=timeout):
                element = await locator.element(timeout=timeout)
                if trusts_fallbacks or not element.strategy_index:
                    await self._judge(element, chain, check)

    async def _judge(self, element: Element, chain: Chain, check: Check) -> None:
        check.strategy, check.strategy_index = element.strategy, element.strategy_index
        check.status = "drifted" if element.strategy_index else "ok"
        if element.strategy_index:
            failed = dict.fromkeys(one.type for one in chain.strategies[: element.strategy_index])
            check.detail = f"matched by {element.strategy}, not by {' or '.join(failed)}"
            check.replacement = await self._durable_chain(element)
            if check.replacement is None:
                check.detail += "; no durable chain can replace it"

    async def _durable_chain(self, element: Element) -> Chain | None:
        try:
            described = await element.describe(timeout=self._run.timeout)
        except AmbiguousError:
            return None
        chain, mask = described.chain, self._run.plan.mask
        kept = [
            strategy
            for strategy, way in zip(chain.strategies, chain.as_step().alternatives, strict=True)
            if not way.is_positional and mask(str(Chain([strategy]))) == str(Chain([strategy]))
        ]
        return Chain(kept) if kept and not described.by_position else None
