"""The walk keeps to rules of the browser's tree that may differ in an older browser."""

import pytest

from cdp_client import connect
from tests.hosts.hosts import cef, qt
from tests.manual import served_manual
from tests.support.both_sources import assert_same_answer
from tests.support.compared_pages import (
    MARKUP,
    compare_as_it_changes,
    compare_gauntlet,
    compare_markup,
    load_markup,
)
from tests.support.random_markup import RandomMarkup

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module", params=[cef, qt])
def port(request):
    with request.param("about:blank") as listening:
        yield listening


@pytest.fixture
async def page(port):
    async with connect(port) as browser:
        yield await browser.page()


async def test_markup(page, site, subtests):
    for name in MARKUP:
        with subtests.test(name):
            await compare_markup(page, site, name)


async def test_the_gauntlet(page, site, subtests):
    await compare_gauntlet(page, site, subtests)


async def test_the_manual(page):
    with served_manual() as manual:
        await page.goto(manual + "library/json.html")
        await assert_same_answer(page)


async def test_random_pages(page, site):
    await load_markup(page, site, RandomMarkup(0, hides=False).html(200))
    await assert_same_answer(page)
    await compare_as_it_changes(page, site, 0)
