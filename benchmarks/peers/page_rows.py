"""Single calls on a page. The page changes before each, and the result must show that change."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from itertools import count

from benchmarks.peers.clients import AGENT_BROWSER, US, AnyPage, Clients, snapshot_text
from benchmarks.peers.measuring import Row, in_turn, milliseconds, timed

_SHORT, _LONG = "index.html", "library/stdtypes.html"
# From the last footnote of the long page.
_LONG_END = "To format only a tuple"
_ADD_CONTROLS = """
document.querySelector("h1").insertAdjacentHTML("afterend", `
  <p><button onclick="tally.value++">Count up</button> <output id=tally>0</output>
  <label>Remark <input id=remark></label></p>`)
"""
_PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
_SET_TALLY = "mark => void (tally.value = mark)"
_SCROLL_TO_TERM = "n => document.querySelectorAll('dt[id]')[n].scrollIntoView({block: 'center'})"
_MARK_TERM = "([n, mark]) => document.querySelectorAll('dt[id]')[n].append(' ' + mark)"
_ADD_LINK = "tally.insertAdjacentHTML('afterend', ' <a href=#>index</a>')"
_ORDERS = 125
_WRITE_ORDERS = """([rows, mark]) => {
  document.body.innerHTML = "<h1>Orders</h1><table>" + Array.from({length: rows}, (_, n) =>
    `<tr><td><a href=#${n}>Order ${n} ${mark}</a><td>Customer ${n} ${mark}` +
    `<td><input value=${n}><td><button>Ship</button>`
  ).join("");
}"""
_marks = map("mark{}x".format, count())


@asynccontextmanager
async def _new_tab(browser, url: str) -> AsyncIterator[AnyPage]:
    page = await browser.new_page()
    try:
        await page.bring_to_front()
        await page.goto(url)
        await page.evaluate(_ADD_CONTROLS)
        await page.evaluate(_PAINTED)
        yield page
    finally:
        await page.close()


async def _sampled(
    clients: Clients,
    path: str,
    trial: Callable[[str, AnyPage], Awaitable[float]],
    rounds: int,
    each: int = 1,
    agent_browser_trial: Callable[[], Awaitable[float]] | None = None,
) -> dict[str, list[float]]:
    """Each row has new tabs, so that it inherits nothing from the row before."""
    url, browsers = clients.manual + path, await clients.browsers()
    others = {}
    if agent_browser_trial is not None:
        command = await clients.agent_browser()
        await command("open", url)
        await command("eval", _ADD_CONTROLS)
        others[AGENT_BROWSER] = agent_browser_trial
    async with AsyncExitStack() as tabs:
        trials = {
            name: partial(trial, name, await tabs.enter_async_context(_new_tab(browser, url)))
            for name, browser in browsers.items()
        }
        return await in_turn(trials | others, rounds, each)


async def snapshot_first(clients: Clients) -> list[Row]:
    async def trial(name: str, browser) -> float:
        async with _new_tab(browser, clients.manual + _LONG) as page:
            spent, text = await timed(snapshot_text(name, page))
        assert "Count up" in text and _LONG_END in text
        return spent

    trials = {name: partial(trial, name, it) for name, it in (await clients.browsers()).items()}
    return [Row("Full snapshot of the long page, the first", "ms", await in_turn(trials, 5))]


async def snapshot_again(clients: Clients) -> list[Row]:
    async def trial(name: str, page: AnyPage) -> float:
        await page.evaluate(_SET_TALLY, mark := next(_marks))
        spent, text = await timed(snapshot_text(name, page))
        assert mark in text and _LONG_END in text
        return spent

    async def agent_browser_trial() -> float:
        command, mark = await clients.agent_browser(), next(_marks)
        await command("eval", f"tally.value = '{mark}'")
        spent, text = await timed(command("snapshot"))
        assert mark in text
        return spent

    samples = await _sampled(clients, _LONG, trial, 5, 1, agent_browser_trial)
    return [Row("The same after a small change", "ms", samples)]


async def snapshot_rewritten(clients: Clients) -> list[Row]:
    async def trial(name: str, page: AnyPage) -> float:
        await page.evaluate(_WRITE_ORDERS, [_ORDERS, mark := next(_marks)])
        spent, text = await timed(snapshot_text(name, page))
        for n in range(_ORDERS):
            assert f"Order {n} {mark}" in text and f"Customer {n} {mark}" in text
        return spent

    samples = await _sampled(clients, _SHORT, trial, 5, 3)
    return [Row("Full snapshot of 1,000 elements, all rewritten", "ms", samples)]


async def viewport(clients: Clients) -> list[Row]:
    terms = {}

    async def on_screen(page: AnyPage) -> str:
        return str(await page.snapshot(viewport=True))

    async def trial(name: str, page: AnyPage) -> float:
        term = next(terms.setdefault(name, count(0, 20)))
        await page.evaluate(_SCROLL_TO_TERM, term)
        await page.evaluate(_PAINTED)
        await page.evaluate(_MARK_TERM, [term, mark := next(_marks)])
        spent, text = await timed(on_screen(page) if name == US else snapshot_text(name, page))
        assert mark in text
        return spent

    samples = await _sampled(clients, _LONG, trial, 7)
    return [Row("Viewport of the long page, against a full snapshot", "ms", samples)]


async def lookup(clients: Clients) -> list[Row]:
    expected = {}

    async def trial(name: str, page: AnyPage) -> float:
        await page.evaluate(_ADD_LINK)
        spent, found = await timed(page.get_by_role("link", name="index", exact=True).count())
        # The page has two of its own.
        assert found == next(expected.setdefault(name, count(3)))
        return spent

    samples = await _sampled(clients, _LONG, trial, 5, 3)
    return [Row("Count links by name on the long page", "ms", samples)]


async def click(clients: Clients) -> list[Row]:
    clicks = {}

    async def trial(name: str, page: AnyPage) -> float:
        spent = await milliseconds(page.get_by_role("button", name="Count up").click)
        assert int(await page.evaluate("tally.value")) == next(clicks.setdefault(name, count(1)))
        return spent

    async def agent_browser_trial() -> float:
        command = await clients.agent_browser()
        spent = await milliseconds(command, "find", "role", "button", "click", "--name", "Count up")
        tally = int(await command("eval", "+tally.value"))
        assert tally == next(clicks.setdefault(AGENT_BROWSER, count(1)))
        return spent

    samples = await _sampled(clients, _SHORT, trial, 5, 10, agent_browser_trial)
    return [Row("Click by role and name", "ms", samples)]


async def fill(clients: Clients) -> list[Row]:
    async def trial(name: str, page: AnyPage) -> float:
        field = page.get_by_role("textbox", name="Remark")
        spent = await milliseconds(field.fill, mark := next(_marks))
        assert await page.evaluate("remark.value") == mark
        return spent

    return [Row("Fill by role and name", "ms", await _sampled(clients, _SHORT, trial, 5, 20))]
