"""Putting new chains in a manifest's JSON, and changing nothing else."""

from __future__ import annotations

from typing import Any

import msgspec

from cdp_client.model.flows.chains import Chain, Strategy
from cdp_client.model.flows.conditions import as_chain
from cdp_client.model.flows.manifest import Manifest
from cdp_client.model.flows.reports import ValidationReport


def mend(document: dict[str, Any], checked: Manifest, report: ValidationReport) -> bool:
    """Replace each drifted chain that is still as it was checked. Says whether any was."""
    raw_targets = {raw["id"]: raw for raw in document["targets"]}
    for result in report.targets:
        [target], raw = checked.select(result.id), raw_targets.get(result.id, {})
        steps = target.steps
        last = max((n for n, step in enumerate(steps, 1) if step.chain), default=None)
        for check in result.checks:
            old = target.selector if check.step is None else steps[check.step - 1].selector
            if check.replacement is None or old is None:
                continue
            # The target's selector, and a step's condition, often repeat the step's chain.
            places = [raw.get("selector")] if check.step in (None, last) else []
            if check.step is not None and check.step <= len(raw.get("path", [])):
                places += _selectors_in(raw["path"][check.step - 1])
            for stored in places:
                if isinstance(stored, dict) and msgspec.convert(stored, Chain) == as_chain(old):
                    _replace_strategies(stored, check.replacement)
                    check.updated = True
    return any(check.updated for result in report.targets for check in result.checks)


def _selectors_in(step: dict[str, Any]) -> list[Any]:
    condition = step.get("success_condition") or {}
    holders = [step, *(condition.get(key) or {} for key in ("attribute", "value", "aria_state"))]
    direct = [condition.get(key) for key in ("visible", "exists", "click")]
    return [*(holder.get("selector") for holder in holders), *direct]


def _replace_strategies(stored: dict[str, Any], chain: Chain) -> None:
    old = [(msgspec.convert(raw, Strategy), raw) for raw in stored["strategies"]]
    stored["strategies"] = [
        next((raw for strategy, raw in old if strategy == new), msgspec.to_builtins(new))
        for new in chain.strategies
    ]
