"""The time of verification, promotion and a visual scan against the size of the page.

Run from the project's root, with the visual extra:

    python -m benchmarks.visual_refs
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from statistics import median
from time import perf_counter

import anyio

from cdp_client import Browser, Page, connect, launch
from tests.manual import manual_dir
from tests.support.chromium import running_chromium

PAGES = ["index.html", "library/json.html", "library/stdtypes.html"]
RUNS = 7
ADD_CONTROLS = """() => {
  const bar = document.body.appendChild(document.createElement("div"));
  bar.id = "added";
  bar.style = "position: fixed; left: 0; top: 0; z-index: 99; background: #fff; display: flex";
  bar.innerHTML = `<button style="width: 140px; font-size: 18px">Save draft</button>
    <div style="width: 140px; font-size: 18px; line-height: 60px">Open cart</div>
    <canvas width="200" height="60"></canvas>`;
  bar.children[1].addEventListener("click", () => {});
  const pen = bar.lastChild.getContext("2d");
  pen.font = "18px sans-serif";
  pen.fillText("Buy now", 50, 35);
}"""
# Where canvases are layered, only a screenshot tells what shows.
ADD_LAYER = """() => {
  const layer = added.appendChild(added.lastChild.cloneNode());
  layer.style.marginLeft = "-200px";
}"""


async def once(call: Callable[[], Awaitable[object]]) -> float:
    start = perf_counter()
    await call()
    return (perf_counter() - start) * 1000


async def typical(call: Callable[[], Awaitable[object]]) -> float:
    return median([await once(call) for _ in range(RUNS)])


async def after_pauses(call: Callable[[], Awaitable[object]]) -> float:
    """Calls in a row all start just after a frame. These start at every point between two."""
    times = []
    for nth in range(17):
        await anyio.sleep(0.1 + nth / 1000)
        times.append(await once(call))
    return median(times)


async def ref_to_pixels(page: Page, text: str) -> str:
    return (await page.visual_scan("#added", text)).items[0].ref


async def measure_page(page: Page) -> dict[str, float]:
    row = {"elements": await page.evaluate("document.querySelectorAll('*').length")}
    row["first visual scan"] = await once(page.visual_scan)
    row["visual scan, pixels unchanged"] = median([await once(page.visual_scan) for _ in range(3)])
    await page.evaluate(ADD_CONTROLS)
    row["pointer, button"] = await typical(partial(page.pointer, 70, 30, "Save draft"))
    row["pointer, div with a listener"] = await typical(partial(page.pointer, 200, 30, "Open cart"))
    promoted = (await page.pointer(70, 30)).ref
    row["verify a promoted ref"] = await typical(partial(page.verify_ref, promoted))
    drawn = await ref_to_pixels(page, "Buy now")
    row["verify a canvas ref"] = await typical(partial(page.verify_ref, drawn))
    row["try to promote a canvas ref"] = await typical(partial(page.promote, drawn))
    page.promotion_settings(auto_promote=False)
    row["promote a visual ref"] = median(
        [
            await once(partial(page.promote, await ref_to_pixels(page, "Save draft")))
            for _ in range(RUNS)
        ]
    )
    page.promotion_settings(auto_promote=True)
    await page.evaluate(ADD_LAYER)
    layered = await ref_to_pixels(page, "Buy now")
    row["verify by screenshot"] = await typical(partial(page.verify_ref, layered))
    row["the same, after a pause"] = await after_pauses(partial(page.verify_ref, layered))
    return row


async def measure(browser: Browser, kind: str) -> None:
    page = await browser.page()
    # The first reading loads the models.
    await page.evaluate(ADD_CONTROLS)
    await page.visual_scan("#added")
    for name in PAGES:
        await page.goto((manual_dir() / name).as_uri())
        rows = (f"  {label:32}{value:8.0f}" for label, value in (await measure_page(page)).items())
        print(f"{name}, {kind}", *rows, sep="\n", flush=True)


async def main() -> None:
    print("In milliseconds; medians, but for the first scan")
    with running_chromium() as chromium:
        async with connect(chromium.port, timeout=120) as browser:
            await measure(browser, "attached")
    async with launch(timeout=120) as browser:
        await measure(browser, "launched")


if __name__ == "__main__":
    anyio.run(main)
