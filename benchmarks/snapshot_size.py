"""Snapshot bytes against Playwright's `aria_snapshot(mode="ai")`, on the Python manual.

Both tools read the same tab. Run from the project's root:

    python -m benchmarks.snapshot_size [library/json.html ...]
"""

from __future__ import annotations

import sys
from importlib.metadata import version
from pathlib import Path

import anyio
from playwright.async_api import async_playwright

if not __package__:
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from cdp_client import connect
from tests.manual import manual_dir
from tests.support.chromium import running_chromium

PAGES = [
    "index.html",
    "library/index.html",
    "library/json.html",
    "library/stdtypes.html",
    "library/functions.html",
    "tutorial/index.html",
    "tutorial/introduction.html",
    "tutorial/controlflow.html",
    "tutorial/classes.html",
    "genindex-A.html",
    "glossary.html",
    "py-modindex.html",
]


async def compare(port: int, files: dict[str, Path]) -> None:
    async with async_playwright() as playwright, connect(port, timeout=120) as browser:
        peer = await playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}")
        [their_page] = peer.contexts[0].pages
        page = await browser.page()
        viewport = await page.evaluate("innerWidth + 'x' + innerHeight")
        print(f"Chromium {peer.version}, Playwright {version('playwright')}, viewport {viewport}")
        print(f"{'page':32}{'ours':>9}{'Playwright':>12}{'ratio':>7}")
        our_total = their_total = 0
        for name, file in files.items():
            await page.goto(file.as_uri())
            ours = len(str(await page.snapshot(timeout=120)).encode())
            theirs = len((await their_page.aria_snapshot(mode="ai", timeout=120_000)).encode())
            print(f"{name:32}{ours:9}{theirs:12}{ours / theirs:7.3f}", flush=True)
            our_total, their_total = our_total + ours, their_total + theirs
        print(f"{'in all':32}{our_total:9}{their_total:12}{our_total / their_total:7.3f}")


def main() -> None:
    files = {name: manual_dir() / name for name in sys.argv[1:] or PAGES}
    if missing := [name for name, file in files.items() if not file.is_file()]:
        sys.exit(f"Not in {manual_dir()}: {', '.join(missing)}")
    with running_chromium() as chromium:
        anyio.run(compare, chromium.port, files)


if __name__ == "__main__":
    main()
