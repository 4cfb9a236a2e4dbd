"""Whole tasks in real applications, in seconds and in bytes returned."""

from __future__ import annotations

import time
from contextlib import AsyncExitStack
from functools import partial

from benchmarks.peers.clients import PLAYWRIGHT_MCP, US, Clients
from benchmarks.peers.drivers import ApiDriver, Driver, OurMcpDriver, PlaywrightMcpDriver
from benchmarks.peers.measuring import Row, in_turn
from benchmarks.peers.tasks import Django, Jupyter

ROUNDS = 3


async def _once_through(app: Django | Jupyter, driver: Driver) -> tuple[float, float]:
    """Seconds and kilobytes, from the loaded application to the last step's effect."""
    with app.task() as task:
        await driver.open(task.url)
        await driver.wait_for_text(task.shows)
        start, driver.bytes_read = time.perf_counter(), 0
        await driver.read_until(task.shows)
        for step in task.steps:
            await driver.do(step)
        measured = time.perf_counter() - start, driver.bytes_read / 1000
    # An application that stayed open would work during the other side's turn.
    await driver.open("about:blank")
    return measured


async def _rows(
    clients: Clients, kind: type[Django | Jupyter], way: str, drivers: dict[str, Driver]
) -> list[Row]:
    with kind(clients.new_folder()).serving() as app:
        trials = {name: partial(_once_through, app, driver) for name, driver in drivers.items()}
        # No warm-up, as the median passes over one slow round with cold caches.
        runs = await in_turn(trials, ROUNDS, warm_up=False)
    return [
        Row(work, unit, {name: [run[column] for run in its] for name, its in runs.items()})
        for column, (work, unit) in enumerate(
            [(f"Ten steps in {app.name}, {way}", "s"), (f"Text read in {app.name}, {way}", "KB")]
        )
    ]


async def _by_api(clients: Clients, kind: type[Django | Jupyter]) -> list[Row]:
    async with AsyncExitStack() as tabs:
        drivers = {}
        for name, browser in (await clients.browsers()).items():
            page = await browser.new_page()
            tabs.push_async_callback(page.close)
            await page.bring_to_front()
            drivers[name] = ApiDriver(name, page)
        return await _rows(clients, kind, "by API", drivers)


async def _by_mcp(clients: Clients, kind: type[Django | Jupyter]) -> list[Row]:
    drivers = {
        US: OurMcpDriver(await clients.our_server()),
        PLAYWRIGHT_MCP: PlaywrightMcpDriver(await clients.playwright_server()),
    }
    return await _rows(clients, kind, "by MCP", drivers)


async def django_api(clients: Clients) -> list[Row]:
    return await _by_api(clients, Django)


async def django_mcp(clients: Clients) -> list[Row]:
    return await _by_mcp(clients, Django)


async def jupyter_api(clients: Clients) -> list[Row]:
    return await _by_api(clients, Jupyter)


async def jupyter_mcp(clients: Clients) -> list[Row]:
    return await _by_mcp(clients, Jupyter)
