"""Run us and our peers in turn on the same Chromium build and pages, and print the ratios."""

from __future__ import annotations

import argparse
import asyncio
import compileall
from contextlib import AsyncExitStack
from pathlib import Path

import cdp_client
from benchmarks.peers import idle_row, page_rows, process_rows, task_rows
from benchmarks.peers.clients import Clients
from benchmarks.peers.report import HEADER, draw_chart, table_rows, versions

WORKS = {
    work.__name__: work
    for work in (
        page_rows.snapshot_first,
        page_rows.snapshot_again,
        page_rows.snapshot_rewritten,
        page_rows.viewport,
        page_rows.lookup,
        page_rows.click,
        page_rows.fill,
        task_rows.django_api,
        task_rows.django_mcp,
        task_rows.jupyter_api,
        task_rows.jupyter_mcp,
        idle_row.idle,
        process_rows.calls,
        process_rows.start,
        process_rows.memory,
        process_rows.command,
    )
}


async def run(names: list[str], with_spread: bool, chart: Path | None) -> None:
    rows = []
    async with AsyncExitStack() as stack:
        clients = Clients(stack)
        print(f"{versions((await clients.ours()).version)}\n\n{HEADER}")
        for name in names:
            for row in await WORKS[name](clients):
                rows.append(row)
                print(table_rows(row, with_spread), flush=True)
    if chart is not None:
        draw_chart(rows, chart)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("works", nargs="*", help=f"only these: {', '.join(WORKS)}")
    parser.add_argument("--spread", action="store_true", help="add the quartiles to each median")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the ratios in")
    options = parser.parse_args()
    if unknown := set(options.works) - set(WORKS):
        parser.error(f"no such work: {', '.join(sorted(unknown))}. Use {', '.join(WORKS)}")
    # pip has compiled the peers, but does not compile a checkout.
    compileall.compile_dir(Path(cdp_client.__file__).parent, quiet=1)
    asyncio.run(run(options.works or list(WORKS), options.spread, options.chart))


main()
