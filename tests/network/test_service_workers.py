"""Routes and the request log, for what goes through a service worker."""

import pytest

from cdp_client import connect
from tests.support.guarded_site import GuardedSite
from tests.support.waiting import eventually

pytestmark = pytest.mark.anyio

WORKER = """
oninstall = (event) => event.waitUntil(fetch('/installing').catch(() => {}));
onactivate = (event) => event.waitUntil(clients.claim());
onfetch = (event) => {
  const { pathname } = new URL(event.request.url);
  if (pathname == '/made-up') event.respondWith(new Response('made up'));
  else event.respondWith(fetch(pathname == '/alias' ? '/api' : event.request));
};"""
REGISTER = """async () => {
  await navigator.serviceWorker.register('/worker.js');
  if (!navigator.serviceWorker.controller)
    await new Promise((done) => (navigator.serviceWorker.oncontrollerchange = done));
}"""
FETCH = "(url, init) => fetch(url, init).then((r) => r.text(), () => 'failed')"


@pytest.fixture
def site():
    with GuardedSite() as serving:
        serving.reply("/worker.js", WORKER, headers={"Content-Type": "text/javascript"})
        serving.reply("/api", "real")
        serving.page("App")
        yield serving


async def start_app(page, site):
    await page.goto(site.here)
    await page.evaluate(REGISTER)


def stub(route):
    return route.fulfill(body="stub", content_type="text/plain")


async def test_a_running_worker_is_routed_until_the_route_goes(page, site):
    await start_app(page, site)
    await page.route("**/api", stub)
    answers = [await page.evaluate(FETCH, url) for url in ("/api", "/alias", "/made-up")]
    assert answers == ["stub", "stub", "made up"]
    await page.route("**/api", lambda route: route.abort())
    assert await page.evaluate(FETCH, "/api", {"method": "POST", "body": "x"}) == "failed"
    assert site.headers_of("/api") == []
    await page.unroute("**/api")
    assert await page.evaluate(FETCH, "/api") == "real"
    await page.route("**/api", stub)
    assert await page.evaluate(FETCH, "/api") == "stub"


async def test_a_new_or_restarted_worker_is_routed_and_logged_from_its_start(page, site):
    await page.requests()
    await page.route("**/{api,installing}", stub)
    await start_app(page, site)
    await page.session.send_raw("ServiceWorker.enable")
    await page.session.send_raw("ServiceWorker.stopAllWorkers")
    async with page.expect_response("**/api") as info:
        assert await page.evaluate(FETCH, "/api") == "stub"
    assert (await info.value).from_service_worker
    assert site.headers_of("/api") == site.headers_of("/installing") == []

    async def lines():
        listed = [str(it).partition(site.here)[2] for it in await page.requests()]
        return not any("pending" in line for line in listed) and listed

    assert set(await eventually(lines)) >= {
        "/installing [fetch, by the service worker] 200",
        "/api [fetch] 200 from the service worker",
        "/api [fetch, by the service worker] 200",
    }


async def test_the_first_page_of_a_new_tab_is_routed(browser, site):
    async with browser.new_context() as context:
        first = await context.new_page()
        await start_app(first, site)
        await first.goto("about:blank")
        handled = []
        await context.route("**/api", lambda route: handled.append(1) or stub(route))
        page = await context.new_page()
        await page.goto(site.here + "/api")
        assert (await page.readable_text()).text == "stub"
        assert (handled, site.headers_of("/api")) == ([1], [])


async def test_another_tab_of_the_worker_is_left_alone(browser, page, site):
    await start_app(page, site)
    other = await browser.new_page()
    await other.goto(site.here)
    await page.requests()
    await page.route("**/api*", stub)
    assert await other.evaluate(FETCH, "/api?other") == "real"
    assert await page.evaluate(FETCH, "/api") == "stub"
    assert not any("other" in it.url for it in await page.requests())
    await other.close()


async def test_headers_for_an_origin_reach_what_the_worker_sends(page, site):
    await start_app(page, site)
    await page.set_extra_http_headers({"X-Team": "a"}, origin=site.here)
    await page.evaluate(FETCH, "/api")
    assert [headers["X-Team"] for headers in site.headers_of("/api")] == ["a"]


async def test_leaving_frees_the_worker(chromium, page, site):
    await start_app(page, site)
    async with connect(chromium.port) as visitor:
        visited = await visitor.page(page.id)
        await visited.requests()
        await visited.route("**/api", stub)
        assert await page.evaluate(FETCH, "/api") == "stub"

    async def is_real():
        return await page.evaluate(FETCH, "/api") == "real"

    await eventually(is_real)
