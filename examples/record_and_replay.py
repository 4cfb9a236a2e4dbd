"""Record a flow on one design of an app, and replay it on another.

python examples/record_and_replay.py
"""

import asyncio
import tempfile
from pathlib import Path

from cdp_client import Locator, Page, launch

APP = Path(__file__).resolve().with_name("invoices")


async def press_on(page: Page, element: Locator) -> None:
    """A bare mouse click, as a person's is: the recorder is told nothing of the element."""
    box = await element.bounding_box()
    assert box is not None
    await page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


async def main(flow: Path) -> None:
    async with launch() as browser:
        page = await browser.new_page((APP / "before.html").as_uri())
        async with page.record(flow, id="mark-paid") as recorder:
            await press_on(page, page.get_by_test_id("edit-2"))
            await press_on(page, page.get_by_test_id("note"))
            await page.keyboard.type("By transfer")
            await press_on(page, page.get_by_test_id("paid"))
            await press_on(page, page.get_by_test_id("save"))
        for step in recorder.steps:
            print("Recorded:", step.instruction)

        # New class names, new wrappers, a new order and no test ids.
        page = await browser.new_page()
        print(await page.replay(flow, url=(APP / "after.html").as_uri()))
        print(await page.get_by_role("status").inner_text())


with tempfile.TemporaryDirectory() as folder:
    asyncio.run(main(Path(folder, "flow.json")))
