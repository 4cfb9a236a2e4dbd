import pytest

from cdp_client import connect
from tests.gauntlet.play import cases, play
from tests.hosts.hosts import cef


@pytest.mark.anyio
@pytest.mark.parametrize("case", cases("clicking", "frames", "typing"))
async def test_case(case, site):
    with cef(site.page("<p>Start", "/start")) as port:
        async with connect(port) as browser:
            await play(case, site, await browser.page(), port)
