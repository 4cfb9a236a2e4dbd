import re

import pytest

from cdp_client.errors import OptionNotFoundError, ValueRejectedError
from tests.apps.django_admin import PASSWORD, USER, django_admin

pytestmark = pytest.mark.anyio


@pytest.fixture
async def books(page, seen):
    with django_admin() as url:
        await page.goto(url + "library/book/")
        await (await seen("textbox", "Username:")).fill(USER)
        password = await seen("textbox", "Password:")
        assert PASSWORD not in str(await password.fill(PASSWORD, observe=True))
        assert (await password.press("Enter")).navigation.url.endswith("/library/book/")
        yield


async def combobox_after(page, label):
    """The autocomplete boxes have no name, but each follows its label."""
    nodes = (await page.snapshot()).nodes
    start = next(index for index, node in enumerate(nodes) if node.name == label)
    return page.locator_from_ref(next(n.ref for n in nodes[start:] if n.role == "combobox"))


async def save(page, seen, title):
    assert (await (await seen("button", "Save")).click()).navigation
    await page.wait_for_load_state("load")
    return next(row.text for row in (await page.snapshot()).find("row") if title in row.text)


async def test_adding_a_record(page, seen, books, tmp_path):
    (cover := tmp_path / "front.txt").write_text("A cover")
    await (await seen("link", "ADD BOOK")).click()
    await page.wait_for_load_state("load")
    await (await seen("textbox", "Title:")).fill("Glaciers")
    await (await seen("textbox", "Summary:")).fill("Cold.\nSlow.")
    await (await seen("textbox", "Published:")).fill("2027-03-09")
    await (await seen("spinbutton", "Price:")).set_state(12.5)
    await (await seen("combobox", "Binding:")).select_option("Hardback")
    # The 37th is not among the first twenty that the box fetches.
    await (await combobox_after(page, "Author:")).select_option("Author 37")
    await (await combobox_after(page, "Editors:")).set_state(["Author 02", "Author 33"])
    await (await seen("listbox", re.compile("^Available"))).select_option(["Drama", "Travel"])
    await (await seen("button", "Choose selected genres")).click()
    await (await seen("button", "Cover:")).set_input_files(cover)
    await (await seen("checkbox", "In stock")).check()
    await (await seen("button", "Add another Chapter")).click()
    rows = (await page.snapshot()).find("row")
    [heading] = [node for row in rows for node in row.walk() if node.role == "textbox"]
    await page.locator_from_ref(heading.ref).fill("Ice")
    assert (await save(page, seen, "Glaciers")).endswith(
        "Author 37 March 9, 2027 12.50 Hardback front.txt Author 02; Author 33; Drama; Travel; Ice"
    )


async def test_editing_a_record_where_wrong_values_change_nothing(page, seen, books):
    await (await seen("link", "Rivers")).click()
    await page.wait_for_load_state("load")
    title = await seen("textbox", "Title:")
    with pytest.raises(ValueRejectedError, match="30 characters"):
        await title.fill("x" * 31)
    with pytest.raises(ValueRejectedError):
        await (await seen("spinbutton", "Price:")).fill("cheap")
    with pytest.raises(OptionNotFoundError, match="Paperback"):
        await (await seen("combobox", "Binding:")).select_option("Scroll", timeout=2)
    for label in ("Author:", "Editors:"):
        with pytest.raises(OptionNotFoundError):
            await (await combobox_after(page, label)).select_option("Author 4", timeout=3)
    await title.type(" and lakes")
    assert (await save(page, seen, "Rivers and lakes")).endswith("Author 01 - 0.00 Paperback - -")


async def test_a_bulk_action(page, seen, books):
    await (await seen("checkbox", re.compile("Mountains"))).check()
    await (await seen("combobox", "Action:")).select_option("Delete selected books")
    await (await seen("button", "Go")).click()
    await (await seen("button", re.compile("^Yes"))).click()
    await seen("link", "Rivers")
    after = await page.snapshot()
    assert "Successfully deleted 1 book" in str(after)
    assert not after.find("link", "Mountains")
