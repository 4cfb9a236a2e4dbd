"""The time of a scan against the size of the page, beside a full snapshot's in the same run.

Run from the project's root:

    python -m benchmarks.scan_scaling
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from statistics import median
from time import perf_counter

import anyio

from cdp_client import connect
from tests.manual import manual_dir
from tests.support.chromium import running_chromium

PAGES = ["index.html", "library/json.html", "library/functions.html", "library/stdtypes.html"]
RUNS = 5


async def milliseconds(call: Callable[[], Awaitable[object]]) -> float:
    times = []
    for _ in range(RUNS):
        start = perf_counter()
        await call()
        times.append(perf_counter() - start)
    return median(times) * 1000


async def measure(port: int) -> None:
    columns = ("elements", "controls", "snapshot", "scan", "query", "viewport", "next page")
    print(f"Medians of {RUNS}, in milliseconds")
    print(f"{'page':24}" + "".join(f"{column:>10}" for column in columns))
    async with connect(port, timeout=120) as browser:
        page = await browser.page()
        for name in PAGES:
            await page.goto((manual_dir() / name).as_uri())
            first = await page.scan(page_size=5)
            following = await milliseconds(partial(page.scan, page_token=first.next_token))
            row = [
                await page.evaluate("document.querySelectorAll('*').length"),
                first.total,
                await milliseconds(page.snapshot),
                await milliseconds(page.scan),
                await milliseconds(partial(page.scan, query="go to the next chapter")),
                await milliseconds(partial(page.scan, region="viewport")),
            ]
            cells = "".join(f"{value:10.0f}" for value in row)
            print(f"{name:24}{cells}{following:10.1f}", flush=True)


if __name__ == "__main__":
    with running_chromium() as chromium:
        anyio.run(measure, chromium.port)
