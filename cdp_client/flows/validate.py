"""Whether a manifest's chains still find their elements."""

from __future__ import annotations

from contextlib import nullcontext, suppress
from itertools import groupby

import msgspec
from msgspec.structs import replace

from cdp_client.chains.conditions import as_chain
from cdp_client.chains.describe import describe_match
from cdp_client.contexts.targets import Targets
from cdp_client.elements.by_ref import Found
from cdp_client.elements.chain import Chain
from cdp_client.elements.find import SelectorFinder
from cdp_client.elements.properties import find_one
from cdp_client.elements.read import is_visible
from cdp_client.elements.selectors import ByRef
from cdp_client.errors import AmbiguousError, CdpError, InvalidInputError, NoBrowserError
from cdp_client.flows.files import read_checked, update_chains, write_document
from cdp_client.flows.guard import guarding
from cdp_client.flows.manifest import Step
from cdp_client.flows.plan import Flow, ReplayPlan
from cdp_client.flows.replay import FlowRun, OnProgress, check_syntax, selector_of
from cdp_client.flows.reports import Check, TargetReport, ValidationReport
from cdp_client.flows.tabs import numbering_tabs
from cdp_client.tab.tab import Tab

_EDITS = ("fill", "type", "select", "check", "upload")
_LATER = "it may appear only after earlier steps"
_SECONDS_ON_A_USED_PAGE = 2.0

# A start URL, and then what each step from there does.
_Route = tuple[bytes, ...]


async def validate(
    tab: Tab,
    targets: Targets,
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
        await check_syntax(tab, plan)
        for (is_explored, url), alike in groupby(plan.flows, _explored_from):
            flows, is_guarded = list(alike), is_explored and (plan.acts or url is not None)
            shared = _SharedSteps(flows)
            async with guarding(tab, targets, url) if is_guarded else nullcontext() as guard:
                for flow in flows:
                    with numbering_tabs(tab, targets) as tabs:
                        run = FlowRun(tabs, plan, flow, timeout, on_progress)
                        report.targets.append(await shared.validate(run))
            report.kept_back += guard.blocked.total() if guard else 0
        if update and path is not None:
            # Read again, so that an edit made meanwhile is kept.
            document, _ = read_checked(path)
            if update_chains(document, plan.manifest, report):
                write_document(path, document)
    return report


def _explored_from(flow: Flow) -> tuple[bool, str | None]:
    return (True, flow.start_url) if flow.target.is_explored else (False, None)


def _leaves_the_page(step: Step) -> bool:
    condition = step.success_condition
    changes_url = condition is not None and bool(condition.url_contains or condition.url_matches)
    return changes_url or step.action == "goto"


def _route_of(flow: Flow) -> _Route:
    steps = (replace(step, final=False, untried=False) for step in flow.target.steps)
    return tuple(map(msgspec.json.encode, (flow.start_url, *steps)))


class _SharedSteps:
    """Loading a page, and what exploring pressed on it, is done once for targets in a row.

    Any other step may change something, so each flow that has it runs it itself.
    """

    def __init__(self, flows: list[Flow]) -> None:
        self._harmless: set[_Route] = set()
        for flow in flows:
            route, is_explored = _route_of(flow), flow.target.is_explored
            most = 0 if flow.start_url is None else len(flow.prepared_steps) * is_explored + 1
            self._harmless.update(route[: count + 1] for count in range(most))
        # How the tab came to show what it does, and the checks of those steps.
        self._shown: _Route = ()
        self._checks: list[Check] = []
        # The checks up to a step that failed, since the last step that may have changed something.
        self._failed: dict[_Route, list[Check]] = {}

    async def validate(self, run: FlowRun) -> TargetReport:
        route = _route_of(run.flow)
        for start, checks in self._failed.items():
            if route[: len(start)] == start and len(route) > len(start):
                return _TargetValidator(run).report_after(checks)
        # A step that is only looked for may be the same as one that another target took.
        taken = route[: len(run.flow.prepared_steps) + 1]
        validator, report = _TargetValidator(run), None
        if self._shown in self._harmless and taken[: len(self._shown)] == self._shown:
            report = await validator.report(self._checks)
        # What was missed may have gone with time, as a toast does.
        if report is None or (validator.has_failed and not validator.has_acted):
            validator = _TargetValidator(run)
            report = await validator.report(None)
        self._checks = validator.checks[: validator.steps_taken]
        is_lost = validator.has_failed and (validator.has_acted or not validator.has_loaded)
        self._shown = () if is_lost else route[: validator.steps_taken + 1]
        if validator.has_acted and taken not in self._harmless:
            self._failed.clear()
        elif validator.has_failed and run.flow.start_url is not None:
            checks = validator.checks[: validator.steps_taken + 1]
            if checks[-1].status in ("ambiguous", "broken"):
                self._failed[route[: len(checks) + 1]] = checks
        return report


class _TargetValidator:
    """One target: each of its steps, and its own selector unless that is a step's."""

    def __init__(self, run: FlowRun) -> None:
        self._run = run
        self._target = target = run.flow.target
        self._steps = steps = target.steps
        self.checks = [Check(n + 1 if target.path else None) for n in range(len(steps))]
        self._drop_checks = {
            n: Check(n + 1, is_to=True) for n, step in enumerate(steps) if step.to is not None
        }
        self._last = max((n for n, step in enumerate(steps) if step.chain), default=len(steps) - 1)
        own = None if target.selector is None else as_chain(target.selector)
        self._own_chain = None if own in [step.chain for step in steps] else own
        self._own = Check(None)
        # Where a failure is charged.
        self._current = self._start = Check(0)
        self._is_page_used = False
        self.steps_taken = 0
        self.has_loaded = self.has_acted = self.has_failed = False

    async def report(self, done: list[Check] | None) -> TargetReport:
        """`done` has the checks of the steps that the tab is past. With None, it starts anew."""
        try:
            if done is None:
                await self._run.start()
            else:
                self._adopt(done)
                self._is_page_used, self.steps_taken = True, len(done)
            self.has_loaded = True
            await self._check_steps()
        except NoBrowserError:
            raise
        except CdpError as error:
            self._fail(self._current, error)
        return self._as_report()

    def report_after(self, failed: list[Check]) -> TargetReport:
        """For a target that begins with steps of which the last has failed already."""
        self._adopt(failed)
        self.has_failed = True
        return self._as_report()

    def _adopt(self, checks: list[Check]) -> None:
        for index, check in enumerate(checks):
            self.checks[index] = replace(check, step=self.checks[index].step)

    def _as_report(self) -> TargetReport:
        why = "an earlier step failed" if self.has_failed else _LATER
        checks = [self._start] * (self._start.status == "broken")
        checks += sorted([*self.checks, *self._drop_checks.values()], key=lambda c: c.step or 0)
        checks += [self._own] * (self._own_chain is not None)
        for check in checks:
            check.detail = self._run.plan.mask(
                why if check.status == "not_checked" else check.detail
            )
        return TargetReport(self._target.id, checks)

    def _fail(self, check: Check, error: CdpError) -> None:
        check.status = "ambiguous" if isinstance(error, AmbiguousError) else "broken"
        check.detail, check.replacement = error.message, None
        self.has_failed = True

    async def _check_steps(self) -> None:
        run, prepared_steps = self._run, self._run.flow.prepared_steps
        for index, prepared in [*enumerate(prepared_steps)][self.steps_taken :]:
            self._current = check = self.checks[index]
            run.announce(index + 1, prepared.step)
            await run.switch_tab(prepared.step)
            if prepared.step.chain is not None:
                await self._find(prepared.step.chain, check)
            await self._find_drop_target(index)
            if index == self._last and self._own_chain is not None:
                await self._check_if_visible(self._own_chain, self._own, trusts_fallbacks=True)
            self.has_acted = True
            await run.perform(prepared)
            self.steps_taken += 1
            check.status = "ok" if prepared.step.chain is None else check.status
        if len(prepared_steps) < len(self._steps):
            await self._check_later_steps(len(prepared_steps))
        elif self._own_chain is not None and self._own.status == "not_checked":
            self._current = self._own
            await self._find(self._own_chain, self._own)

    async def _check_later_steps(self, first: int) -> None:
        """Without acting, only the next step's element has to be there."""
        is_unchanged = True
        for index, step in enumerate(self._steps[first:], first):
            if step.tab:
                return
            self._current = check = self.checks[index]
            if step.chain is not None and index == first:
                await self._find(step.chain, check)
                await self._find_drop_target(index)
            elif step.chain is not None:
                await self._check_if_visible(step.chain, check, trusts_fallbacks=is_unchanged)
                if (to := step.to_chain) is not None:
                    drop = self._drop_checks[index]
                    await self._check_if_visible(to, drop, trusts_fallbacks=is_unchanged)
            if index == self._last and self._own_chain is not None:
                await self._check_if_visible(
                    self._own_chain, self._own, trusts_fallbacks=is_unchanged
                )
            if _leaves_the_page(step):
                return
            is_unchanged &= step.action in _EDITS

    async def _find_drop_target(self, index: int) -> None:
        if (chain := self._steps[index].to_chain) is not None:
            self._current = self._drop_checks[index]
            await self._find(chain, self._current)
            self._current = self.checks[index]

    async def _find(self, chain: Chain, check: Check) -> None:
        tab, timeout = self._run.tab, self._run.timeout
        is_brief = self._is_page_used and not self.has_acted
        seconds = min(timeout, _SECONDS_ON_A_USED_PAGE) if is_brief else timeout
        found = await find_one(tab, selector_of(chain), seconds)
        await self._note_match(found, chain, check)
        if not self._run.plan.acts and not await is_visible(tab, (ByRef(found.ref),), timeout):
            check.detail = "; ".join(filter(None, (check.detail, "it is hidden now")))

    async def _check_if_visible(
        self, chain: Chain, check: Check, *, trusts_fallbacks: bool
    ) -> None:
        """After a click that was not made, what a fallback finds may be something else."""
        tab, selector, timeout = self._run.tab, selector_of(chain), self._run.timeout
        with suppress(AmbiguousError):
            if await is_visible(tab, selector, timeout):
                found = await find_one(tab, selector, timeout)
                if trusts_fallbacks or not found.strategy_index:
                    await self._note_match(found, chain, check)

    async def _note_match(self, found: Found, chain: Chain, check: Check) -> None:
        check.strategy, check.strategy_index = found.strategy, found.strategy_index
        check.status = "drifted" if found.strategy_index else "ok"
        if found.strategy_index:
            failed = dict.fromkeys(one.type for one in chain.strategies[: found.strategy_index])
            check.detail = f"matched by {found.strategy}, not by {' or '.join(failed)}"
            check.replacement = await self._durable_chain(found)
            if check.replacement is None:
                check.detail += "; no durable chain can replace it"

    async def _durable_chain(self, found: Found) -> Chain | None:
        tab = self._run.tab
        find = SelectorFinder(tab, (ByRef(found.ref),))
        try:
            described = await describe_match(tab, find, self._run.timeout)
        except AmbiguousError:
            return None
        chain, mask = described.chain, self._run.plan.mask
        kept = [
            strategy
            for strategy, way in zip(chain.strategies, chain.as_step().alternatives, strict=True)
            if not way.is_positional and mask(str(Chain([strategy]))) == str(Chain([strategy]))
        ]
        clippi = chain.clippi and [one for one in chain.clippi if mask(one.value) == one.value]
        return Chain(kept, clippi) if kept and not described.by_position else None
