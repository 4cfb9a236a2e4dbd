"""Everyday work on real CEF and Qt WebEngine: it works, or the error names what is lacking."""

import pytest

from cdp_client import UnsupportedError, connect
from tests.hosts.hosts import cef, qt

pytestmark = pytest.mark.anyio


@pytest.fixture
def start_url(site):
    site.reply("/a.csv", "a,b", headers={"Content-Disposition": "attachment; filename=a.csv"})
    return site.page('<h1>Orders</h1><a href="/a.csv">Get</a>')


async def check_what_every_host_has(browser, site):
    page = await browser.page()
    await page._targets.downloads.watch()
    await page.context.emulate(user_agent="Bot/1", viewport={"width": 400, "height": 300})
    await page.context.add_init_script("window.early = 1")
    await page.reload()
    assert await page.evaluate("[navigator.userAgent, innerWidth, early]") == ["Bot/1", 400, 1]
    origins = [{"origin": site.here, "localStorage": [{"name": "k", "value": "v"}]}]
    cookies = [{"name": "id", "value": "7", "url": site.here}]
    await page.context.add_storage_state({"cookies": cookies, "origins": origins})
    assert await page.evaluate("[document.cookie, localStorage.k]") == ["id=7", "v"]
    state = await browser.contexts[0].storage_state()
    assert (state["cookies"][0]["value"], state["origins"]) == ("7", origins)
    assert str(await page.readable_text()) == "# Orders\nGet"
    return page


async def test_qt(site, start_url):
    with qt(start_url) as port:
        async with connect(port, timeout=10) as browser:
            page = await check_what_every_host_has(browser, site)
            elsewhere = {"origins": [{"origin": site.there, "localStorage": []}]}
            for lacking in (
                browser.new_context,
                browser.new_page,
                page.pdf,
                page.expect_download().__aenter__,
                lambda: page.context.add_storage_state(elsewhere),
            ):
                with pytest.raises(UnsupportedError, match="This host"):
                    await lacking()


async def test_cef(site, start_url, tmp_path):
    with cef(start_url) as port:
        async with connect(port, timeout=10) as browser:
            page = await check_what_every_host_has(browser, site)
            assert (await page.pdf()).startswith(b"%PDF")
            async with page.expect_download(folder=tmp_path) as awaited:
                await page.get_by_role("link").click()
            assert (await (await awaited.value).path()).read_text() == "a,b"
            async with browser.new_context() as context:
                other = await context.new_page(start_url)
                assert await other.evaluate("document.cookie") == ""
            assert await page.evaluate("document.cookie") == "id=7"
