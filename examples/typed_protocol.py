"""Send typed commands and read typed events, in a browser of our own, on trio or asyncio."""

from pathlib import Path

import anyio

from cdp_client import launch
from cdp_client.protocol import dom, runtime

SHOP = Path(__file__).with_name("shop.html").resolve().as_uri()


async def main() -> None:
    async with launch() as browser:
        page = await browser.new_page(SHOP)

        await page.session.send(runtime.Enable())
        with page.session.events(runtime.ConsoleAPICalled) as messages:
            await page.evaluate("(word) => console.log(word)", "hello")
            print("The page logged:", (await messages.receive()).args[0].value)

        [postcode] = (await page.snapshot()).find(role="textbox", name="Postcode")
        element = await page.element_from_ref(postcode.ref)
        box = await page.session.send(dom.GetBoxModel(backend_node_id=element.backend_node_id))
        print(f"The postcode field is {box.model.width} pixels wide.")


anyio.run(main)
