"""Run us and our peers in turn on the same Chromium build and pages, and print the ratios."""

from __future__ import annotations

import argparse
import asyncio
import compileall
import os
import platform
from importlib.metadata import version
from pathlib import Path

import cdp_client
from benchmarks.peers.clients import attached_clients
from benchmarks.peers.report import HEADER, draw_chart, table_rows
from benchmarks.peers.works import WORKS


async def run(names: list[str], chart: Path | None) -> None:
    async with attached_clients() as clients:
        print(
            f"{clients.version}, Python {platform.python_version()}, {os.cpu_count()} cores; "
            f"Playwright {version('playwright')}, cdp-use {version('cdp-use')}, "
            f"{(await clients.agent_browser('--version')).strip()}.\n"
            f"Medians, with the quartiles. A ratio above 1 is in our favour.\n\n{HEADER}"
        )
        rows = []
        for name in names:
            rows.append(await WORKS[name](clients))
            print(table_rows(rows[-1]), flush=True)
    if chart is not None:
        draw_chart(rows, chart)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("works", nargs="*", help=f"only these: {', '.join(WORKS)}")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the ratios in")
    options = parser.parse_args()
    if unknown := set(options.works) - set(WORKS):
        parser.error(f"no such work: {', '.join(sorted(unknown))}")
    # pip has compiled the peers, but does not compile a checkout.
    compileall.compile_dir(Path(cdp_client.__file__).parent, quiet=1)
    asyncio.run(run(options.works or list(WORKS), options.chart))


main()
