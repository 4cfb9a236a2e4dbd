"""A new process that attaches and prints the title: `newcomer CLIENT PORT [memory]`."""

import asyncio
import os
import sys


def print_megabytes() -> None:
    """What is resident, for this process and any driver that it started."""
    import glob

    def resident(pid: str) -> int:
        with open(f"/proc/{pid}/statm") as file:
            pages = int(file.read().split()[1])
        for children in glob.glob(f"/proc/{pid}/task/*/children"):
            with open(children) as file:
                pages += sum(map(resident, file.read().split()))
        return pages

    print(resident("self") * os.sysconf("SC_PAGE_SIZE") / 1e6)


async def with_ours(port: int, weigh: bool) -> None:
    from cdp_client import connect

    async with connect(port) as browser:
        page = await browser.page()
        print(await page.title())
        if weigh:
            str(await page.snapshot())
            print_megabytes()


async def with_playwright(port: int, weigh: bool) -> None:
    from playwright.async_api import async_playwright

    async with async_playwright() as driver:
        browser = await driver.chromium.connect_over_cdp(f"http://127.0.0.1:{port}")
        page = browser.contexts[0].pages[0]
        print(await page.title())
        if weigh:
            await page.aria_snapshot(mode="ai")
            print_megabytes()


if __name__ == "__main__":
    attach = with_playwright if sys.argv[1] == "Playwright" else with_ours
    asyncio.run(attach(int(sys.argv[2]), sys.argv[3:] == ["memory"]))
