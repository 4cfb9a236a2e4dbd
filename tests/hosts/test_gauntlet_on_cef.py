import pytest

from cdp_client import connect
from tests.gauntlet.play import cases, play
from tests.hosts.hosts import cef


@pytest.fixture(scope="module")
def port():
    """One host for all the cases, as each begins by loading its own page."""
    with cef("about:blank") as listening:
        yield listening


@pytest.mark.anyio
@pytest.mark.parametrize("case", cases("clicking", "frames", "typing"))
async def test_case(case, site, port):
    async with connect(port) as browser:
        await play(case, site, await browser.page(), port)
