"""The accessibility tree is on while it is of use, and a busy page is rid of it."""

import pytest

from cdp_client.tab import accessibility
from tests.support.both_sources import assert_same_answer
from tests.support.waiting import eventually

pytestmark = pytest.mark.anyio

BUSY = """<button>Go</button><p id=p></p>
<script>setInterval(() => p.innerHTML = "<b>x</b>".repeat(99))</script>"""


@pytest.fixture
def sent(page, monkeypatch):
    """The Accessibility commands that are sent, in order."""
    monkeypatch.setattr(accessibility, "_IDLE", 0.05)
    connection, methods = page.session.connection, []
    write = connection.write

    def note(method, *rest):
        if method.startswith("Accessibility."):
            methods.append(method.removeprefix("Accessibility."))
        return write(method, *rest)

    monkeypatch.setattr(connection, "write", note)
    return methods


async def test_a_busy_page_loses_the_tree_and_gets_it_back_when_it_is_read(page, show, sent):
    await show(BUSY)
    await eventually(lambda: sent[-2:] == ["enable", "disable"])
    sent.clear()
    assert await page.get_by_role("button", name="Go").count() == 1
    assert sent[0] == "getFullAXTree"
    await eventually(lambda: sent[-1] == "disable")


async def test_the_tree_stays_on_for_a_user_who_turned_it_on(page, show, sent):
    await page.session.send_raw("Accessibility.enable")
    await show(BUSY)
    use = page._tab.frames.main.document.accessibility
    for _ in range(3):
        await eventually(lambda watch=use.watch: watch.done)
    assert "disable" not in sent

    await page.session.send_raw("Accessibility.disable")
    sent.clear()
    assert await page.get_by_role("button", name="Go").count() == 1
    assert sent[0] == "getFullAXTree"


@pytest.mark.parametrize("name", ["other", "getAccessibleName"])
async def test_an_element_can_take_the_place_of_a_console_helper(page, show, name):
    assert 'button "Go"' in str(await show(f"<button id={name}>Go</button>"))
    await assert_same_answer(page, walked=name == "other")
    assert await page.get_by_role("button", name="Go").count() == 1
