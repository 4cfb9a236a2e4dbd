"""How often `pick` ranks the right control first, on pages that others wrote.

Run from the project's root:

    python -m benchmarks.pick_accuracy [--tuning]

`--tuning` runs that half alone and lists its misses. The held-out half's are never listed.
"""

from __future__ import annotations

import argparse
import tomllib
from collections import Counter
from pathlib import Path

import anyio

from benchmarks.outside_pages import sites, visit
from cdp_client import ElementNotFoundError, Page, connect
from cdp_client.protocol import emulation
from tests.support.chromium import running_chromium

QUERIES = Path(__file__).with_name("pick_queries.toml")
HALVES = ("tuning", "held out")
COLUMNS = ("top-1", "top-5", "chose right", "chose wrong", "declined")


async def judge(page: Page, query: str, selector: str, *, explain: bool) -> list[str]:
    """The columns in which this query counts."""
    labelled = [await one.element() for one in await page.locator(selector).all()]
    if not labelled:
        raise SystemExit(f"The label {selector} matches nothing on {page.url}.")
    answers = {element.backend_node_id for element in labelled}

    async def is_right(ref: str) -> bool:
        return (await page.element_from_ref(ref)).backend_node_id in answers

    items = (await page.scan(query=query, page_size=5)).items
    hits = [await is_right(item.ref) for item in items]
    try:
        chosen = (await page.pick(query)).ref
    except ElementNotFoundError:
        chosen = None
    outcome = (
        "declined" if not chosen else f"chose {'right' if await is_right(chosen) else 'wrong'}"
    )
    if explain and outcome != "chose right":
        print(f"{query}: {outcome}")
        for item, hit in zip(items, hits, strict=True):
            print(f"  {'*' if hit else ' '} {item.score:.3f} {item.mention}")
    return [outcome] + ["top-1"] * any(hits[:1]) + ["top-5"] * any(hits)


async def measure(port: int, addresses: dict[str, str], only_tuning: bool) -> None:
    tallies = {half: Counter[str]() for half in (HALVES[:1] if only_tuning else HALVES)}
    number = 0
    async with connect(port, timeout=60) as browser:
        page = await browser.page()
        await page.session.send(
            emulation.SetDeviceMetricsOverride(
                width=1280, height=800, device_scale_factor=1, mobile=False
            )
        )
        for place, queries in tomllib.loads(QUERIES.read_text()).items():
            await visit(page, addresses, place)
            for query, selector in queries.items():
                half, number = HALVES[number % 2], number + 1
                if half in tallies:
                    columns = await judge(page, query, selector, explain=only_tuning)
                    tallies[half].update(["queries", *columns])
    print(f"{'half':10}{'queries':>8}" + "".join(f"{column:>13}" for column in COLUMNS))
    for half, tally in tallies.items():
        cells = (f"{tally[name]} ({tally[name] / tally['queries']:.0%})" for name in COLUMNS)
        print(f"{half:10}{tally['queries']:8}" + "".join(f"{cell:>13}" for cell in cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tuning", action="store_true", help="that half alone, with its misses")
    only_tuning = parser.parse_args().tuning
    with sites() as addresses, running_chromium() as chromium:
        anyio.run(measure, chromium.port, addresses, only_tuning)


if __name__ == "__main__":
    main()
