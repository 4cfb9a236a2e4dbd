"""Attach to a running browser, read its tab, and click the first button.

python examples/snapshot_and_click.py 9222
"""

import asyncio
import sys

from cdp_client import connect


async def main(endpoint: str) -> None:
    async with connect(endpoint) as browser:
        page = await browser.page()
        snapshot = await page.snapshot()
        print(snapshot)
        button = snapshot.find(role="button")[0]
        print(await page.locator_from_ref(button.ref).click())


asyncio.run(main(sys.argv[1]))
