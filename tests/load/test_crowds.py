"""Many tabs, and many events, on one connection."""

import anyio
import pytest

from cdp_client import EventOverflowError, StaleRefError
from cdp_client.protocol import runtime
from cdp_client.wire.events import DEFAULT_BUFFER
from tests.load.gauges import assert_heap_levels_off, client_heap, scaled, tracing_memory

pytestmark = [
    pytest.mark.anyio,
    pytest.mark.slow,
    pytest.mark.timeout(900),
    pytest.mark.parametrize("anyio_backend", ["asyncio", "trio"]),
]

TABS, TIMEOUT = 20, 120
# The same page in every tab, so that their node ids and their points collide.
ORDER = """
<h1></h1><label>Name <input id=who></label>
<button onclick="orders.push([who.value, event.shiftKey, confirm(who.value)]);
                 console.log(who.value)">Order</button>
<script>orders = []; document.querySelector('h1').textContent = 'Tab ' + location.search</script>
"""
FLOOD = """async count => {
  for (let n = 0; n < count; n++) {
    emit(`${window.sent++}`);
    if (n % 200 == 0) await new Promise(next => setTimeout(next));
  }
}"""


async def test_twenty_tabs_at_once_keep_to_themselves(browser, site):
    url, rounds = site.page(ORDER), scaled(10)
    pages, refs = {}, {}

    async def drive(number):
        page = pages[number] = await browser.new_page(f"{url}?{number}", timeout=TIMEOUT)
        page.set_default_timeout(TIMEOUT)
        shift, accepts = number % 2 == 0, number % 3 == 0
        names = [f"{number}-{n}" for n in range(rounds)]
        await page.session.send(runtime.Enable(), timeout=TIMEOUT)
        with page.session.events(runtime.ConsoleAPICalled) as logged:
            for name in names:
                snapshot = await page.snapshot()
                assert snapshot.find(role="heading")[0].name == f"Tab ?{number}"
                refs[number] = snapshot.find(role="button")[0].ref
                await page.get_by_label("Name").fill(name[:-1])
                await page.get_by_label("Name").type(name[-1])
                result = await page.locator_from_ref(refs[number]).click(
                    modifiers=["Shift"] * shift, dialog="accept" if accepts else "dismiss"
                )
                assert [dialog.message for dialog in result.dialogs] == [name]
            assert await page.evaluate("orders") == [[name, shift, accepts] for name in names]
        assert [event.args[0].value async for event in logged] == names

    async with anyio.create_task_group() as tasks:
        for number in range(TABS):
            tasks.start_soon(drive, number)
    assert len(set(refs.values())) == TABS
    for number, page in pages.items():
        with pytest.raises(StaleRefError):
            await page.locator_from_ref(refs[(number + 1) % TABS]).click()


async def test_a_flood_beside_a_subscriber_that_never_reads(browser, page, show):
    await show("<button onclick=this.textContent++>0</button><script>sent = 0</script>")
    await page.session.send(runtime.Enable())
    await page.session.send(runtime.AddBinding(name="emit"))
    button, clicks, heard = page.get_by_role("button"), 0, 0

    async def read(stream):
        nonlocal heard
        async for event in stream:
            assert event.payload == str(heard)
            heard += 1

    async def click_on():
        nonlocal clicks
        while is_flooding:
            await button.click(timeout=TIMEOUT)
            clicks += 1

    floods = [2 * DEFAULT_BUFFER, scaled(50_000), scaled(50_000)]
    heaps = []
    with tracing_memory(), page.session.events(runtime.BindingCalled) as unread:
        for count in floods:
            is_flooding = True
            async with anyio.create_task_group() as tasks:
                with page.session.events(runtime.BindingCalled, buffer=count) as followed:
                    tasks.start_soon(read, followed)
                    tasks.start_soon(click_on)
                    await page.evaluate(FLOOD, count, timeout=600)
                is_flooding = False
            del followed
            heaps.append(await client_heap())
        assert_heap_levels_off(*heaps)
        assert heard == sum(floods)
        assert clicks >= 2 and await button.inner_text() == str(clicks)
        for n in range(DEFAULT_BUFFER):
            assert (await unread.receive()).payload == str(n)
        with pytest.raises(EventOverflowError) as overflow:
            await unread.receive()
        assert overflow.value.dropped == sum(floods) - DEFAULT_BUFFER
