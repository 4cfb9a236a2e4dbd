"""Buy a laptop in a well-made shop, and in one that the accessibility tree can barely see.

python examples/shop_flow/buy.py [PORT]

With a port it uses the open page of that browser or app. The awkward shop needs the visual extra.
"""

import asyncio
import sys
from pathlib import Path

from cdp_client import Page, connect, launch

SHOPS = [Path(__file__).resolve().with_name(f"{name}.html") for name in ("accessible", "awkward")]


async def click(page: Page, words: str) -> None:
    picked = await page.pick(words)
    print(await page.locator_from_ref(picked.ref).click())


async def choose_storage(page: Page, gigabytes: int) -> None:
    if sliders := (await page.scan(roles="slider")).items:
        print(await page.locator_from_ref(sliders[0].ref).fill(str(gigabytes)))
    else:
        # The slider is only drawn, so its stops are read from pixels.
        stop = (await page.visual_scan(pattern=f"{gigabytes} GB")).items[0]
        print(await page.locator_from_ref(stop.ref).click())


async def buy(page: Page, shop: Path) -> None:
    print(f"# {shop.name}")
    await page.goto(shop.as_uri(), expect_title="Laptop shop")
    print(await page.follow_path(["Products", "Laptops", "Pro 14"], expect_title="Pro 14"))
    await click(page, "Graphite")
    await choose_storage(page, 512)
    print("Price:", (await page.extract(["price"]))["price"].value)
    print(await page.primary_action())
    await page.follow_path(["Cart"])
    total = (await page.extract(["price"], region="#cart"))["price"]
    print(f"In the cart: {await page.locator('#what').inner_text()} for {total.text}")


async def main() -> None:
    async with connect(sys.argv[1]) if sys.argv[1:] else launch() as browser:
        page = await (browser.page() if sys.argv[1:] else browser.new_page())
        for shop in SHOPS:
            await buy(page, shop)


asyncio.run(main())
