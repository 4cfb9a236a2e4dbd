"""What replaying and validating report. `str()` of each is what the CLI prints."""

from __future__ import annotations

from collections import Counter
from typing import Any, Literal
from xml.etree import ElementTree

import msgspec

from cdp_client.elements.chain import Chain
from cdp_client.util.text import escape_controls, printable, quote

# From best to worst.
Status = Literal["not_checked", "ok", "drifted", "ambiguous", "broken"]
STATUSES: tuple[Status, ...] = ("not_checked", "ok", "drifted", "ambiguous", "broken")


def _indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in text.split("\n"))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


class StepDone(msgspec.Struct):
    target: str
    # Counted from 1.
    step: int
    instruction: str
    strategy: str | None = None
    strategy_index: int | None = None


class StepFailure(msgspec.Struct):
    target: str
    # Counted from 1; 0 is the loading of the start URL.
    step: int
    instruction: str
    code: str
    reason: str
    hint: str
    # The nearest elements, or those that could not be told apart.
    candidates: list[str] = []
    url: str = ""
    snapshot: str = ""

    def __str__(self) -> str:
        place = f"step {self.step}" if self.step else "its start"
        step = quote(self.instruction)
        lines = [f"{printable(self.target)} failed at {place}: {step}", self.reason]
        if self.candidates:
            lines += ["Nearest candidates:", _indented("\n".join(self.candidates))]
        if self.snapshot:
            lines += ["Snapshot:", _indented(self.snapshot)]
        return "\n".join(lines)


class ReplayReport(msgspec.Struct):
    """The result of `page.replay`. A `FlowError` has one too, as its `report`.

    Attributes:
        passed: The ids of the targets that were run to their end.
        steps: The steps that were done.
        failure: The step that failed, if one did.
    """

    passed: list[str] = []
    steps: list[StepDone] = []
    failure: StepFailure | None = None

    @property
    def ok(self) -> bool:
        """Whether no step failed."""
        return self.failure is None

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with `ok` added."""
        return {"ok": self.ok, **msgspec.to_builtins(self)}

    def __str__(self) -> str:
        lines = []
        for target in self.passed:
            steps = [step for step in self.steps if step.target == target]
            fallbacks = sum(bool(step.strategy_index) for step in steps)
            drift = f", {fallbacks} by a fallback" if fallbacks else ""
            lines.append(f"ok {printable(target)} ({_count(len(steps), 'step')}{drift})")
        if self.failure is not None:
            lines += [f"FAIL {self.failure}", f"Hint: {self.failure.hint}"]
        return "\n".join(lines)


class Check(msgspec.Struct):
    # Counted from 1. None is the target's own selector, and 0 the start URL.
    step: int | None
    status: Status = "not_checked"
    detail: str = ""
    strategy: str | None = None
    strategy_index: int | None = None
    # For a drifted chain: the one that the element would get today, if that is durable.
    replacement: Chain | None = None
    updated: bool = False
    # It is of a drag's `to`, and not of the step's `selector`.
    is_to: bool = False

    def __str__(self) -> str:
        place = {None: "selector", 0: "start"}.get(self.step, f"step {self.step}")
        place += ", drop target" * self.is_to
        status = self.status.replace("_", " ") + ", updated" * self.updated
        return f"{place}: {status}{f': {self.detail}' if self.detail else ''}"


class TargetReport(msgspec.Struct):
    id: str
    checks: list[Check]

    @property
    def status(self) -> Status:
        """The worst of those that were checked."""
        return max((check.status for check in self.checks), key=STATUSES.index)

    @property
    def findings(self) -> str:
        return "\n".join(str(c) for c in self.checks if c.status != "ok" or c.detail)

    def __str__(self) -> str:
        checked = sum(check.status != "not_checked" for check in self.checks)
        part = f" ({checked} of {len(self.checks)} checked)" * (0 < checked < len(self.checks))
        heading = f"{self.status.replace('_', ' ')} {printable(self.id)}{part}"
        return f"{heading}\n{_indented(self.findings)}" if self.findings else heading


class ValidationReport(msgspec.Struct):
    """The result of `page.validate`.

    Attributes:
        targets: For each target, its status and the checks behind it.
        strict: Whether a drifted target counts as a failure.
        kept_back: How many requests of explored targets were stopped, as they may write.
    """

    targets: list[TargetReport]
    strict: bool = False
    kept_back: int = 0

    def fails(self, target: TargetReport) -> bool:
        """Whether this target is ambiguous or broken or, with `strict`, has drifted."""
        return target.status in ("ambiguous", "broken", *["drifted"] * self.strict)

    @property
    def ok(self) -> bool:
        """Whether no target fails."""
        return not any(map(self.fails, self.targets))

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
        targets = [
            {"id": target.id, "status": target.status, "checks": msgspec.to_builtins(target.checks)}
            for target in self.targets
        ]
        return {"ok": self.ok, "targets": targets, "kept_back": self.kept_back}

    def to_junit(self, name: str = "manifest") -> str:
        """One test case for each target."""
        name = printable(name)
        suites = ElementTree.Element("testsuites")
        suite = ElementTree.SubElement(suites, "testsuite", name=name, errors="0")
        for target in self.targets:
            case = ElementTree.SubElement(
                suite, "testcase", classname=name, name=escape_controls(target.id)
            )
            if self.fails(target):
                note = ElementTree.SubElement(
                    case, "failure", type=target.status, message=target.status
                )
            elif target.status == "not_checked":
                note = ElementTree.SubElement(case, "skipped", message="not checked")
            else:
                note = ElementTree.SubElement(case, "system-out")
            note.text = "\n".join(map(escape_controls, str(target).split("\n")))
        for count, tag in (("tests", "testcase"), ("failures", "failure"), ("skipped", "skipped")):
            suite.set(count, str(len(suite.findall(f".//{tag}"))))
        ElementTree.indent(suites)
        return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(suites, "unicode")

    def __str__(self) -> str:
        counts = Counter(target.status for target in self.targets)
        parts = [f"{counts[s]} {s.replace('_', ' ')}" for s in STATUSES if counts[s]]
        summary = f"{_count(len(self.targets), 'target')}: {', '.join(parts)}"
        if self.kept_back:
            summary += f". Kept back {_count(self.kept_back, 'request')} that may change something."
        return "\n".join([*map(str, self.targets), summary])
