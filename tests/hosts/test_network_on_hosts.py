"""Logs, routes and credentials in real CEF and Qt WebEngine."""

import pytest

from cdp_client import connect
from tests.hosts.hosts import cef, qt
from tests.support.guarded_site import PASSWORD, USER, GuardedSite
from tests.support.waiting import eventually

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("host", [cef, qt])
async def test_logs_routes_and_credentials(host):
    with GuardedSite() as site, host(site.page("<script>console.log('early')</script>")) as port:
        site.page("<script>fetch('/api').then(r => r.text()).then(hit)</script>", "/inner")
        url = site.page("<iframe src='{there}/inner'></iframe>", "/private")
        async with connect(port) as browser:
            page = await browser.page()
            await page.wait_for_load_state()
            assert "early" in [message.text for message in await page.console_messages()]
            await page.route("**/api", lambda route: route.fulfill(body="stub"))
            await page.set_extra_http_headers({"X-Team": "a"})
            await page.set_http_credentials(USER, PASSWORD)
            async with page.expect_response(url) as info:
                await page.goto(url)
            assert "iframe" in await (await info.value).text()
            assert await eventually(lambda: site.hits) == ["stub"]
            assert site.headers_of("/inner")[0]["x-team"] == "a"
