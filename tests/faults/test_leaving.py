import pytest

from cdp_client import connect
from tests.support.waiting import eventually

pytestmark = [pytest.mark.anyio, pytest.mark.parametrize("anyio_backend", ["asyncio", "trio"])]


async def test_clean_up_that_is_still_queued_goes_out_before_the_socket_closes(
    chromium, page, site
):
    await page.goto(site.page("<script>onkeyup = event => hit(event.key)</script>"))
    async with connect(chromium.port) as client:
        tab = (await client.page(page.id))._tab
        await page.keyboard.down("a")  # Which lets a background tab take input.
        for key in "abc":
            release = {"type": "keyUp", "key": key}
            client.session.connection.write("Input.dispatchKeyEvent", release, tab.session.id)
    await eventually(lambda: site.hits == ["a", "b", "c"], 5)
