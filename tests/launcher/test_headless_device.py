"""What a page is told of the device that shows it."""

import pytest

from cdp_client import UnsupportedError, launch
from tests.support.chromium import FLAGS
from tests.support.waiting import eventually

pytestmark = pytest.mark.anyio

WEBKIT = "AppleWebKit/537.36 (KHTML, like Gecko)"
HINTS = """(({brands, platform, mobile}) =>
  [brands.map((b) => `${b.brand} ${b.version}`), platform, mobile])(navigator.userAgentData)"""


async def test_a_headless_browser_has_a_mouse_and_a_screen(site):
    url = site.page("""<style>a { display: none }
        @media (hover: hover) and (pointer: fine) { nav:hover a { display: block } }</style>
        <nav>Menu <a onclick="document.body.requestFullscreen().then(() => hit('full'), hit)"
        >Full screen</a></nav>""")
    args = [*FLAGS, "--window-size=2000,900", "--blink-settings=imagesEnabled=false"]
    async with launch(args=args, timeout=60) as browser:
        first, second = await browser.page(), await browser.new_page()
        assert (await browser.page()).id == first.id
        for page in (second, first):
            site.hits.clear()
            await page.goto(url)
            sizes = await page.evaluate("[screen.width, screen.height, outerWidth]")
            assert sizes == [2000, 1080, 2000]
            await page.locator("nav").hover()
            await page.locator("a").click()
            assert await eventually(lambda: site.hits) == ["full"]


@pytest.mark.parametrize(
    ("agent", "hints"),
    [
        (
            f"Mozilla/5.0 (Linux; Android 14; Pixel 8) {WEBKIT} Chrome/140.0.1.2 Mobile Safari/537",
            [["Chromium 140", "Google Chrome 140"], "Android", True],
        ),
        (
            f"Mozilla/5.0 (Windows NT 10.0; Win64) {WEBKIT} Chrome/139.0 Safari/537 Edg/138.0",
            [["Chromium 139", "Microsoft Edge 138"], "Windows", False],
        ),
        ("Mozilla/5.0 (Macintosh; Intel Mac OS X 14.1) Firefox/130.0", [[], "macOS", False]),
    ],
)
async def test_client_hints_agree_with_the_user_agent(page, show, agent, hints):
    await page.emulate(user_agent=agent)
    await show("")
    assert await page.evaluate(HINTS) == hints


async def test_a_user_agent_that_names_no_browser_keeps_the_brands(page, show):
    await show("")
    own = await page.evaluate(HINTS)
    await page.emulate(user_agent="Bot/1")
    await page.reload()
    assert (await page.evaluate(HINTS))[0] == own[0] != []
    await page.emulate(user_agent=None)
    await page.reload()
    assert await page.evaluate(HINTS) == own


async def test_a_time_zone_that_cannot_take_effect_is_refused(browser, page, show):
    await show("<button onclick=window.open(location)>Open</button>")
    await page.emulate(timezone_id="Asia/Tokyo")
    [opened] = (await page.locator("button").click()).new_tabs
    popup = await browser.page(opened.id)
    with pytest.raises(UnsupportedError, match="shares its process"):
        await popup.emulate(timezone_id="Europe/Berlin")
    await popup.emulate(timezone_id="Asia/Tokyo")
    await popup.close()
