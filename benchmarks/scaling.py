"""A whole snapshot's time and memory, on pages of several shapes at one and ten times the size.

Run `python -m benchmarks.scaling [SHAPE...]`. Linear growth shows as a ratio of about ten.
"""

from __future__ import annotations

import sys
import time
import tracemalloc
from dataclasses import dataclass

import anyio

from cdp_client import Page, connect
from tests.manual import manual_dir
from tests.support.chromium import running_chromium

_TIMES = 10
_RUNS = 2

# Each shape's outer markup, the piece that repeats, and how often it does on the usual page.
_SHAPES = {
    "table": (
        "<table>{}</table>",
        "<tr><td><a href=shop:{n}>Order {n}</a><td>Buyer {n}<td><input value={n}><td><button>Ship",
        125,
    ),
    "form": (
        "<form>{}</form>",
        "<p><label for=f{n}>Field {n}</label><input id=f{n} required>",
        300,
    ),
    "links": ("<p>{}</p>", "<a href=shop:{n}>Link {n}</a> ", 500),
    "clickables": ("<div>{}</div>", "<span style='cursor: pointer'>Tag {n}</span> ", 500),
}


@dataclass
class Cost:
    elements: int
    seconds: float
    peak_bytes: int


def markup(shape: str, times: int) -> str:
    if shape == "manual":
        page = (manual_dir() / "library/json.html").read_text(encoding="utf-8")
        return page.partition("<body>")[2].partition("</body>")[0] * times
    outer, piece, usual = _SHAPES[shape]
    return outer.format("".join(piece.format(n=n) for n in range(usual * times)))


async def load(page: Page, html: str) -> None:
    """In a new document, as a second snapshot of a long one reads only what changed."""
    await page.goto("about:blank")
    await page.evaluate("html => void (document.body.innerHTML = html)", html)


async def measure(page: Page, html: str) -> Cost:
    await load(page, html)
    # Tracing would slow a timed snapshot.
    tracemalloc.start()
    str(await page.snapshot())
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    seconds = []
    for _ in range(_RUNS):
        await load(page, html)
        start = time.perf_counter()
        str(await page.snapshot())
        seconds.append(time.perf_counter() - start)
    elements = await page.evaluate("document.querySelectorAll('*').length")
    return Cost(elements, min(seconds), peak_bytes)


async def compare(port: int, shapes: list[str]) -> None:
    print("| Page | Elements | Time, ms | Ratio | Peak memory, MB | Ratio |")
    print("|---|---|---|---|---|---|")
    async with connect(port, timeout=120) as browser:
        page = await browser.page()
        await page.snapshot()  # So that no import counts as the first page's memory.
        for shape in shapes:
            usual, large = [await measure(page, markup(shape, times)) for times in (1, _TIMES)]
            print(
                f"| {shape} | {usual.elements:,} to {large.elements:,} "
                f"| {usual.seconds * 1e3:,.0f} to {large.seconds * 1e3:,.0f} "
                f"| {large.seconds / usual.seconds:.1f} "
                f"| {usual.peak_bytes / 1e6:.1f} to {large.peak_bytes / 1e6:.1f} "
                f"| {large.peak_bytes / usual.peak_bytes:.1f} |",
                flush=True,
            )


def main() -> None:
    known = ["manual", *_SHAPES]
    shapes = sys.argv[1:] or known
    if not set(shapes) <= set(known):
        sys.exit(f"The shapes are {', '.join(known)}.")
    with running_chromium() as chromium:
        anyio.run(compare, chromium.port, shapes)


if __name__ == "__main__":
    main()
