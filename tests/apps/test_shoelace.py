import pytest

from cdp_client.errors import NotActionableError, OptionNotFoundError, ValueRejectedError

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
async def components(open_app):
    await open_app("shoelace")


async def held(page, name):
    script = "id => { const e = document.getElementById(id); return e.checked ?? e.value }"
    return await page.evaluate(script, name.lower())


@pytest.mark.parametrize(
    ("role", "name", "values"),
    [
        ("textbox", "Name", ["Ada", ""]),
        ("textbox", "Notes", ["One\nTwo"]),
        ("combobox", "Fruit", ["cherry", "cherry", "apple"]),
        ("combobox", "Basket", [["apple", "cherry"], ["banana"], []]),
        ("checkbox", "Terms", [True, False]),
        ("switch", "Alerts", [True, False]),
        ("radiogroup", "Size", ["l", "s"]),
        ("slider", "Volume", [85, 0]),
        ("slider", "Stars", [4, 1]),
    ],
    ids=lambda v: str(v),
)
async def test_each_control_is_set_in_one_step(page, seen, role, name, values):
    control = await seen(role, name)
    for value in values:
        await control.set_state(value, timeout=10)
        assert await held(page, name) == value


@pytest.mark.parametrize(
    ("role", "name", "value", "error"),
    [
        ("textbox", "Name", "x" * 13, ValueRejectedError),
        ("combobox", "Fruit", "Date", NotActionableError),
        ("combobox", "Basket", ["Apple", "Fig"], OptionNotFoundError),
        ("radiogroup", "Size", "Medium", OptionNotFoundError),
        ("slider", "Volume", 33, ValueRejectedError),
        ("slider", "Stars", 2.5, ValueRejectedError),
    ],
)
async def test_a_wrong_value_leaves_the_old_one(page, seen, role, name, value, error):
    control = await seen(role, name)
    before = await held(page, name)
    with pytest.raises(error):
        await control.set_state(value, timeout=3)
    assert await held(page, name) == before


async def test_a_radio_button(page, seen):
    await (await seen("radio", "Large")).check()
    assert await held(page, "size") == "l"


async def test_a_menu(page, seen):
    await (await seen("button", "Edit")).click()
    await (await seen("menuitem", "Copy")).click()
    assert await page.evaluate("picked") == "copy"


async def test_a_dialog_blocks_the_page_and_outlives_a_refusal(page, seen):
    behind = await seen("textbox", "Name")
    await (await seen("button", "Rename")).click()
    await (await seen("textbox", "Title")).fill("Report")
    with pytest.raises(NotActionableError, match="covered"):
        await behind.fill("Ada", timeout=2)
    folder = await seen("combobox", "Folder")
    with pytest.raises(OptionNotFoundError):
        await folder.select_option("Fig", timeout=2)
    await folder.select_option("Banana")
    assert [await held(page, name) for name in ("title", "folder")] == ["Report", "banana"]
    await seen("dialog", "Renaming")
