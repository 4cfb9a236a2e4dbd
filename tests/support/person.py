"""Raw input from a connection of its own, which a recorder cannot tell from a person's."""

from contextlib import asynccontextmanager

from cdp_client import connect


class Person:
    def __init__(self, browser, page):
        self.browser, self.page = browser, page

    async def centre(self, target):
        element = self.page.locator(target)
        await element.scroll_into_view_if_needed()
        box = await element.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    async def click(self, target, **options):
        return await self.page.mouse.click(*await self.centre(target), **options)

    async def point(self, target):
        await self.page.mouse.move(*await self.centre(target))

    async def type(self, target, text):
        await self.click(target)
        await self.page.keyboard.type(text)

    async def press(self, *keys):
        for key in keys:
            await self.page.keyboard.press(key)


@asynccontextmanager
async def person_at(port, tab_id=None):
    async with connect(port, timeout=20) as browser:
        yield Person(browser, await browser.page(tab_id))
