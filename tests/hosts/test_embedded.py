"""The public API against real CEF and Qt WebEngine."""

import anyio
import pytest

from cdp_client import StaleRefError, UnsupportedError, connect
from tests.hosts.hosts import cef, listed_pages, qt, raw_evaluate

pytestmark = pytest.mark.anyio

START = """<title>Start</title><h1>Orders</h1>
<button onclick="hit('save:' + event.isTrusted)">Save</button>"""


@pytest.fixture
def start_url(site):
    return site.page(START, path="/start")


@pytest.fixture(params=[cef, qt], ids=["cef", "qt"])
def port(request, start_url):
    with request.param(start_url) as port:
        yield port


async def click_button(page, name):
    [button] = (await page.snapshot()).find(role="button", name=name)
    await page.locator_from_ref(button.ref).click()


async def first_hits(site):
    with anyio.fail_after(10):
        while not site.hits:
            await anyio.sleep(0.02)
    return site.hits


async def test_lists_the_hosts_page(port, start_url):
    [listed] = listed_pages(port)
    async with connect(port) as browser:
        [tab] = await browser.tabs()
    assert (tab.id, tab.url, tab.title) == (listed["id"], start_url, "Start")


async def test_snapshots_and_clicks_the_open_page(port, site):
    async with connect(port) as browser:
        page = await browser.page()
        snapshot = await page.snapshot()
        assert snapshot.title == "Start"
        assert 'heading "Orders" [level=1]' in str(snapshot)
        await click_button(page, "Save")
        assert await first_hits(site) == ["save:true"]


async def test_navigates_and_clicks_below_the_fold(port, site):
    url = site.page(
        """<title>Long</title><div style="height: 4000px"></div>
        <button onclick="hit('far')">Far</button>""",
        path="/long",
    )
    async with connect(port) as browser:
        page = await browser.page()
        await page.goto(url)
        assert await page.evaluate("[location.href, document.title]") == [url, "Long"]
        await click_button(page, "Far")
        assert await first_hits(site) == ["far"]


async def test_a_ref_does_not_outlive_its_document(port, site):
    async with connect(port) as browser:
        page = await browser.page()
        [save] = (await page.snapshot()).find(role="button", name="Save")
        await page.goto(site.page(START, path="/twin"))
        await page.snapshot()
        with pytest.raises(StaleRefError):
            await page.locator_from_ref(save.ref).click()
    assert site.hits == []


async def test_clicks_inside_a_cross_site_iframe(port, site):
    # CEF gives this frame a target of its own; Qt does not.
    site.page("""<button onclick="hit('pay')">Pay</button>""", path="/inner")
    url = site.page(
        """<h1>Checkout</h1>
        <iframe src="{there}/inner" style="margin: 90px; border: 15px solid"></iframe>""",
        path="/outer",
    )
    async with connect(port) as browser:
        page = await browser.page()
        await page.goto(url)
        assert await page.evaluate("document.querySelector('iframe').contentDocument === null")
        await click_button(page, "Pay")
        assert await first_hits(site) == ["pay"]


async def test_attaches_by_a_page_level_url(port, site):
    [listed] = listed_pages(port)
    async with connect(listed["webSocketDebuggerUrl"]) as browser:
        await click_button(await browser.page(), "Save")
        assert await first_hits(site) == ["save:true"]


async def test_leaves_the_host_running_and_unmarked(port, start_url):
    traces = "Object.getOwnPropertyNames(window) + document.documentElement.outerHTML"
    [before] = listed_pages(port)
    untouched = raw_evaluate(before, traces)
    assert "Orders" in untouched

    async with connect(port) as browser:
        await click_button(await browser.page(), "Save")

    [after] = listed_pages(port)
    assert (after["id"], after["url"]) == (before["id"], start_url)
    assert raw_evaluate(after, traces) == untouched
    async with connect(port) as browser:
        assert await (await browser.page()).evaluate("document.title") == "Start"


@pytest.mark.parametrize("port", [qt], ids=["qt"], indirect=True)
async def test_qt_cannot_open_a_tab_and_stays_usable(port):
    async with connect(port) as browser:
        with pytest.raises(UnsupportedError):
            await browser.new_page()
        assert await (await browser.page()).evaluate("document.title") == "Start"
