import pytest

from cdp_client import connect
from tests.gauntlet.play import cases, play
from tests.hosts.hosts import cef


@pytest.fixture(scope="module")
def shared_port():
    """One host serves the cases in turn, as each begins by loading its own page."""
    with cef("about:blank") as listening:
        yield listening


@pytest.fixture
def port(case, request):
    if case.get("leaves_a_process_hung"):
        # The host would put the next case's frame in that process.
        with cef("about:blank") as listening:
            yield listening
    else:
        yield request.getfixturevalue("shared_port")


@pytest.mark.anyio
@pytest.mark.parametrize("case", cases("clicking", "frames", "typing"))
async def test_case(case, site, port):
    async with connect(port) as browser:
        await play(case, site, await browser.page(), port)
