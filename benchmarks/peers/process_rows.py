"""What a client costs apart from any page: its calls, its start and its memory."""

from __future__ import annotations

import asyncio
import sys
from collections.abc import Awaitable, Callable
from functools import partial

from benchmarks.peers.clients import AGENT_BROWSER, CDP_USE, PLAYWRIGHT, US, Clients, Program
from benchmarks.peers.measuring import Row, in_turn, milliseconds, timed
from cdp_client import connect
from cdp_client.protocol import runtime


async def calls(clients: Clients) -> list[Row]:
    from cdp_use import CDPClient

    session = (await (await clients.ours()).page()).session
    chromium = clients.new_chromium()
    path = (chromium.profile / "DevToolsActivePort").read_text().split()[1]

    async def thousand(send: Callable[[], Awaitable[object]], at_once: int) -> None:
        async def one_after_another() -> None:
            for _ in range(1000 // at_once):
                assert await send() == 1

        await asyncio.gather(*(one_after_another() for _ in range(at_once)))

    async with CDPClient(f"ws://127.0.0.1:{chromium.port}{path}") as raw:
        targets = (await raw.send.Target.getTargets())["targetInfos"]
        tab = next(target["targetId"] for target in targets if target["type"] == "page")
        attached = await raw.send.Target.attachToTarget({"targetId": tab, "flatten": True})

        async def ours() -> object:
            return (await session.send(runtime.Evaluate(expression="1"))).result.value

        async def theirs() -> object:
            reply = await raw.send.Runtime.evaluate({"expression": "1"}, attached["sessionId"])
            return reply["result"]["value"]

        rows = []
        for what, at_once in (("one", 1), ("100", 100)):
            trials = {
                name: partial(milliseconds, thousand, send, at_once)
                for name, send in ((US, ours), (CDP_USE, theirs))
            }
            samples = await in_turn(trials, 5)
            rows.append(Row(f"1,000 protocol calls, {what} at a time", "ms", samples))
        return rows


async def _show(clients: Clients, path: str) -> str:
    """Leave this page in the spare browser, with no client attached, and give its title."""
    async with connect(clients.spare.port) as browser:
        page = await browser.page()
        await page.goto(clients.manual + path)
        return await page.title()


def _newcomers(clients: Clients) -> dict[str, Program]:
    words = [sys.executable, "-m", "benchmarks.peers.newcomer"]
    return {name: Program([*words, name, str(clients.spare.port)], {}) for name in (US, PLAYWRIGHT)}


async def _printing(expected: str, program: Program, *words: str) -> float:
    spent, printed = await timed(program(*words))
    assert expected in printed, printed
    return spent


async def start(clients: Clients) -> list[Row]:
    title = await _show(clients, "index.html")
    trials = {name: partial(_printing, title, it) for name, it in _newcomers(clients).items()}
    return [Row("Start Python, attach and read the title", "ms", await in_turn(trials, 9))]


async def memory(clients: Clients) -> list[Row]:
    await _show(clients, "library/json.html")

    async def megabytes(program: Program) -> float:
        return float((await program("memory")).splitlines()[-1])

    trials = {name: partial(megabytes, it) for name, it in _newcomers(clients).items()}
    return [Row("Client memory after a snapshot", "MB", await in_turn(trials, 2))]


async def command(clients: Clients) -> list[Row]:
    title = await _show(clients, "index.html")
    ours, theirs = await clients.cdp_command(), await clients.agent_browser()
    await theirs("open", clients.manual + "index.html")
    trials = {
        US: partial(_printing, title, ours, "get", "title"),
        "`python -c pass`": partial(milliseconds, Program([sys.executable, "-c", "pass"], {})),
        AGENT_BROWSER: partial(_printing, title, theirs, "get", "title"),
    }
    return [Row("A `cdp` command through the keeper", "ms", await in_turn(trials, 21))]
