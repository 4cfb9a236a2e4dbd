"""Sampling the contenders in turn, and judging our median against theirs."""

from __future__ import annotations

import statistics
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

US = "cdp_client"

# It returns its own measurement, or None to be timed whole.
Trial = Callable[[], Awaitable[float | None]]


@dataclass
class Target:
    """At least `factor` times better than the peer or, with `margin`, at most that much worse."""

    peer: str | None
    factor: float = 1.0
    margin: float | None = None


@dataclass
class Row:
    work: str
    unit: str
    samples: dict[str, list[float]]
    targets: list[Target]

    def median(self, contender: str) -> float:
        return statistics.median(self.samples[contender])

    def figure(self, contender: str) -> str:
        low, middle, high = statistics.quantiles(self.samples[contender], method="inclusive")
        return f"{_rounded(middle)} {self.unit} ({_rounded(low)} to {_rounded(high)})"

    def ratio(self, peer: str) -> float:
        """Above 1, we are ahead."""
        return self.median(peer) / self.median(US)

    def verdict(self, target: Target) -> str:
        if target.margin is None:
            assert target.peer is not None
            wanted, is_met = f"{target.factor:.2g}x", self.ratio(target.peer) >= target.factor
        else:
            floor = self.median(target.peer) if target.peer else 0
            wanted = f"{'within' if target.peer else 'under'} {target.margin:g} {self.unit}"
            is_met = self.median(US) <= floor + target.margin
        return f"{wanted}: {'met' if is_met else 'MISSED'}"


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


async def in_turn(trials: Mapping[str, Trial], rounds: int, each: int) -> dict[str, list[float]]:
    """Short turns share out whatever else the machine is doing. The first trial only warms up."""
    samples: dict[str, list[float]] = {name: [] for name in trials}
    for trial in trials.values():
        await trial()
    for _ in range(rounds):
        for name, trial in trials.items():
            for _ in range(each):
                start = time.perf_counter()
                measured = await trial()
                samples[name].append(milliseconds_since(start) if measured is None else measured)
    return samples


def milliseconds_since(start: float) -> float:
    return (time.perf_counter() - start) * 1000


def timed(
    work: Callable[[], Awaitable[object]], before: Callable[[], Awaitable[object]] | None = None
) -> Trial:
    async def trial() -> float:
        if before is not None:
            await before()
        start = time.perf_counter()
        await work()
        return milliseconds_since(start)

    return trial
