"""The work that is measured. Each checks that every contender really did it."""

from __future__ import annotations

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from unittest.mock import patch

from benchmarks.peers.clients import Clients, Program
from benchmarks.peers.measuring import US, Row, Target, Trial, in_turn, milliseconds_since, timed
from cdp_client.actions.observe import Observer
from cdp_client.protocol import runtime

PLAYWRIGHT, CDP_USE, AGENT_BROWSER = "Playwright", "cdp-use", "agent-browser"
BARE, PYTHON = "bare getFullAXTree", "python -c pass"

WORKS: dict[str, Callable[[Clients], Awaitable[Row]]] = {}

_ADD_CONTROLS = """
document.querySelector("h1").insertAdjacentHTML("afterend", `
  <p><button onclick="tally.value++">Count up</button> <output id=tally>0</output>
  <label>Remark <input id=remark></label></p>`)
"""
_CHANGE = "void tally.value++"
_THOUSAND_ELEMENTS = """
document.body.innerHTML = "<h1>Orders</h1><table>" + Array.from({length: 125}, (_, n) =>
  `<tr><td><a href=#${n}>Order ${n}</a><td>Customer ${n}` +
  `<td><input value=${n}><td><button>Ship</button>`
).join("");
"""


def work(function: Callable[[Clients], Awaitable[Row]]) -> Callable[[Clients], Awaitable[Row]]:
    WORKS[function.__name__] = function
    return function


async def _open(clients: Clients, name: str, script: str = "") -> None:
    await clients.load(clients.manual + name, script + _ADD_CONTROLS)


def _pages(clients: Clients):
    return {US: clients.ours, PLAYWRIGHT: clients.playwright}.items()


@work
async def click(clients: Clients) -> Row:
    await _open(clients, "index.html")
    trials = {
        name: timed(page.get_by_role("button", name="Count up").click)
        for name, page in _pages(clients)
    }
    trials[AGENT_BROWSER] = timed(
        partial(clients.agent_browser, "find", "role", "button", "click", "--name", "Count up")
    )
    samples = await in_turn(trials, 5, 20)
    for _, page in _pages(clients):
        assert await page.evaluate("tally.value") == "101"
    assert "101" in await clients.agent_browser("eval", "tally.value")
    return Row("Click by role and name, index.html", "ms", samples, [Target(PLAYWRIGHT, 4)])


@work
async def fill(clients: Clients) -> Row:
    await _open(clients, "index.html")

    def filling(page) -> Trial:
        field, texts = page.get_by_role("textbox", name="Remark"), map("note {}".format, count())
        return timed(lambda: field.fill(next(texts)))

    samples = await in_turn({name: filling(page) for name, page in _pages(clients)}, 5, 20)
    for _, page in _pages(clients):
        assert await page.evaluate("remark.value") == "note 100"
    return Row("Fill by role and name, index.html", "ms", samples, [Target(PLAYWRIGHT, 1.5)])


@work
async def lookup(clients: Clients) -> Row:
    await _open(clients, "library/stdtypes.html")
    counts = set()

    def counting(page) -> Trial:
        async def look() -> None:
            counts.add(await page.get_by_role("link", name="index", exact=True).count())

        return timed(look, partial(page.evaluate, _CHANGE))

    samples = await in_turn({name: counting(page) for name, page in _pages(clients)}, 5, 5)
    assert counts == {2}, counts
    return Row("Count links by name, stdtypes.html", "ms", samples, [Target(PLAYWRIGHT, 3)])


def _snapshots(clients: Clients, **options: bool) -> dict[str, Trial]:
    """Each to text, just after a change."""
    ours, theirs, command = clients.ours, clients.playwright, clients.agent_browser

    async def as_text() -> None:
        assert "Count up" in str(await ours.snapshot(**options))

    return {
        US: timed(as_text, partial(ours.evaluate, _CHANGE)),
        PLAYWRIGHT: timed(
            partial(theirs.aria_snapshot, mode="ai"), partial(theirs.evaluate, _CHANGE)
        ),
        AGENT_BROWSER: timed(partial(command, "snapshot"), partial(command, "eval", _CHANGE)),
    }


@work
async def viewport(clients: Clients) -> Row:
    await _open(clients, "library/stdtypes.html")
    trials = _snapshots(clients, viewport=True)
    del trials[AGENT_BROWSER]
    samples = await in_turn(trials, 3, 3)
    what = "Viewport snapshot against a full one, stdtypes.html"
    return Row(what, "ms", samples, [Target(PLAYWRIGHT, 10)])


@work
async def observe(clients: Clients) -> Row:
    await _open(clients, "library/stdtypes.html")
    button = clients.ours.get_by_role("button", name="Count up")
    await button.click(observe=True)  # The first on a page reads all of it.

    async def observing() -> float:
        """All that `observe=True` does before and after a click, less its wait for calm."""
        with _clocked("begin") as begin, _clocked("finish") as finish, _clocked("_settle") as wait:
            result = await button.click(observe=True)
        tally = await clients.ours.evaluate("tally.value")
        assert [change.text.split(": ")[1] for change in result.diff.changes] == [f'"{tally}"']
        return sum(begin) + sum(finish) - sum(wait)

    trials = {US: observing, PLAYWRIGHT: _snapshots(clients)[PLAYWRIGHT]}
    what = "Observing a small change against a full snapshot, stdtypes.html"
    return Row(what, "ms", await in_turn(trials, 3, 3), [Target(PLAYWRIGHT, 10)])


@contextmanager
def _clocked(step: str) -> Iterator[list[float]]:
    """The milliseconds that each call of this method of the observer takes."""
    method, spent = getattr(Observer, step), []

    async def clocked(*args: object) -> object:
        start = time.perf_counter()
        try:
            return await method(*args)
        finally:
            spent.append(milliseconds_since(start))

    with patch.object(Observer, step, clocked):
        yield spent


async def _full_snapshot(clients: Clients, what: str, targets: list[Target]) -> Row:
    trials = _snapshots(clients)
    trials[BARE] = timed(
        partial(clients.bare, "Accessibility.getFullAXTree", {}),
        partial(clients.ours.evaluate, _CHANGE),
    )
    return Row(f"Full snapshot, {what}", "ms", await in_turn(trials, 7, 1), targets)


@work
async def snapshot_long(clients: Clients) -> Row:
    await _open(clients, "library/stdtypes.html")
    targets = [Target(BARE, 0.8), Target(AGENT_BROWSER, 1.7), Target(PLAYWRIGHT)]
    return await _full_snapshot(clients, "stdtypes.html", targets)


@work
async def snapshot_medium(clients: Clients) -> Row:
    await _open(clients, "library/json.html")
    return await _full_snapshot(clients, "json.html", [])


@work
async def snapshot_short(clients: Clients) -> Row:
    await _open(clients, "index.html", _THOUSAND_ELEMENTS)
    return await _full_snapshot(clients, "1,000 elements", [Target(None, margin=500)])


async def _calls(clients: Clients, what: str, at_once: int) -> Row:
    await clients.ours.goto("about:blank")
    session, raw = clients.ours.session, clients.cdp_use.send.Runtime

    def thousand(send: Callable[[], Awaitable[object]]) -> Trial:
        async def one_after_another() -> None:
            for _ in range(1000 // at_once):
                await send()

        return timed(lambda: asyncio.gather(*(one_after_another() for _ in range(at_once))))

    trials = {
        US: thousand(lambda: session.send(runtime.Evaluate(expression="1"))),
        CDP_USE: thousand(lambda: raw.evaluate({"expression": "1"}, clients.cdp_use_session)),
    }
    return Row(f"1,000 typed calls, {what}", "ms", await in_turn(trials, 15, 1), [Target(CDP_USE)])


@work
async def calls_singly(clients: Clients) -> Row:
    return await _calls(clients, "singly", 1)


@work
async def calls_in_flight(clients: Clients) -> Row:
    return await _calls(clients, "100 in flight", 100)


def _newcomers(clients: Clients, *more: str) -> dict[str, Program]:
    return {
        name: Program(
            [
                sys.executable,
                "-m",
                "benchmarks.peers.newcomer",
                name,
                str(clients.spare.port),
                *more,
            ],
            {},
        )
        for name in (US, PLAYWRIGHT)
    }


@work
async def start(clients: Clients) -> Row:
    await clients.cdp_command("open", clients.manual + "index.html")
    programs = _newcomers(clients)
    assert len({await program() for program in programs.values()}) == 1
    samples = await in_turn({name: timed(program) for name, program in programs.items()}, 9, 1)
    what = "New process: import, attach, read the title"
    return Row(what, "ms", samples, [Target(PLAYWRIGHT, 3)])


@work
async def command(clients: Clients) -> Row:
    await clients.cdp_command("open", clients.manual + "index.html")
    trials = {
        US: timed(partial(clients.cdp_command, "get", "title")),
        PYTHON: timed(Program([sys.executable, "-c", "pass"], {})),
        AGENT_BROWSER: timed(partial(clients.agent_browser, "get", "title")),
    }
    samples = await in_turn(trials, 21, 1)
    return Row("A command through the keeper", "ms", samples, [Target(PYTHON, 1 / 3)])


@work
async def memory(clients: Clients) -> Row:
    await clients.cdp_command("open", clients.manual + "library/json.html")

    async def megabytes(program: Program) -> float:
        return float((await program()).splitlines()[-1])

    programs = _newcomers(clients, "memory")
    samples = await in_turn({name: partial(megabytes, p) for name, p in programs.items()}, 3, 1)
    what = "Client memory after a snapshot of json.html"
    return Row(what, "MB", samples, [Target(PLAYWRIGHT, 3)])
