"""Sampling the contenders in turn, and setting our median beside theirs."""

from __future__ import annotations

import statistics
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from benchmarks.peers.clients import US

T = TypeVar("T")


@dataclass
class Row:
    work: str
    unit: str
    samples: dict[str, list[float]]

    def figure(self, contender: str) -> str:
        return f"{_rounded(statistics.median(self.samples[contender]))} {self.unit}"

    def spread(self, contender: str) -> str:
        low, _, high = statistics.quantiles(self.samples[contender], method="inclusive")
        return f"{_rounded(low)} to {_rounded(high)}"

    def ratio(self, peer: str) -> float:
        """Above 1, we are ahead."""
        return statistics.median(self.samples[peer]) / statistics.median(self.samples[US])


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


async def in_turn(
    trials: Mapping[str, Callable[[], Awaitable[T]]],
    rounds: int,
    each: int = 1,
    warm_up: bool = True,
) -> dict[str, list[T]]:
    """Short turns share out whatever else the machine is doing."""
    samples: dict[str, list[T]] = {name: [] for name in trials}
    for trial in trials.values() if warm_up else ():
        await trial()
    for _ in range(rounds):
        for name, trial in trials.items():
            for _ in range(each):
                samples[name].append(await trial())
    return samples


async def timed(work: Awaitable[T]) -> tuple[float, T]:
    """The milliseconds that it takes, and its result."""
    start = time.perf_counter()
    result = await work
    return (time.perf_counter() - start) * 1000, result


async def milliseconds(work: Callable[..., Awaitable[object]], *arguments: object) -> float:
    return (await timed(work(*arguments)))[0]
