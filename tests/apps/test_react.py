import pytest

from cdp_client.errors import OptionNotFoundError, ValueRejectedError

pytestmark = pytest.mark.anyio

CONTROLS = [
    ("textbox", "Name", "Ada", "Grace"),
    ("textbox", "Digits", "12", "345"),
    ("textbox", "Day", "2027-03-09", "2028-01-31"),
    ("textbox", "Phone", "5551234567", "5559876543"),
    ("combobox", "Plain", "Apple pie", "Apple"),
    ("combobox", "Select", "Number 55", "Number 5"),
    ("combobox", "Several", ["Apple pie", "Cherry"], ["Cherry", "Apple"]),
    ("combobox", "Auto", "Apple pie", "Apple"),
    ("combobox", "Tags", ["Apple pie", "Cherry"], ["Cherry", "Apple"]),
    ("combobox", "Single", "Apple pie", "Apple"),
    ("combobox", "Multi", ["Apple pie", "Cherry"], ["Apple pie", "Cherry", "Apple"]),
    ("combobox", "Radix", "Number 55", "Number 5"),
    ("slider", "Volume", 85, 0),
    ("switch", "Alerts", True, False),
    ("checkbox", "Terms", True, False),
]


@pytest.fixture(autouse=True)
async def form(open_app):
    await open_app("react")


@pytest.mark.parametrize(("role", "name", "first", "second"), CONTROLS, ids=lambda v: str(v))
async def test_each_control_is_set_in_one_step(page, seen, role, name, first, second):
    for value in (first, second, second):
        await (await seen(role, name)).set_state(value, timeout=10)
        assert await page.evaluate(f"state.{name.lower()}") == value
    # No popup is left in the way.
    await (await seen("textbox", "Name")).click(timeout=3)


@pytest.mark.parametrize(
    ("name", "old"),
    [(name, first) for role, name, first, _ in CONTROLS if role == "combobox"],
    ids=lambda v: str(v),
)
async def test_a_missing_option_leaves_the_old_choice(page, seen, name, old):
    await (await seen("combobox", name)).select_option(old)
    control = await seen("combobox", name)
    with pytest.raises(OptionNotFoundError, match="It offers"):
        await control.select_option("Pine", timeout=3)
    await (await seen("textbox", "Name")).click(timeout=3)
    assert await page.evaluate(f"state.{name.lower()}") == old


@pytest.mark.parametrize(
    ("role", "name", "value"),
    [
        ("textbox", "Digits", "1.250"),
        ("textbox", "Phone", "555123456789"),
        ("slider", "Volume", 33),
        ("slider", "Volume", 105),
        ("combobox", "Select", ["Number 1", "Number 2"]),
        ("combobox", "Auto", ["Apple", "Cherry"]),
        ("combobox", "Single", ["Apple", "Cherry"]),
    ],
)
async def test_a_wrong_value_is_an_error(seen, role, name, value):
    with pytest.raises(ValueRejectedError):
        await (await seen(role, name)).set_state(value)


async def test_typing_into_a_mask_and_clearing_it(page, seen):
    phone = await seen("textbox", "Phone")
    assert (await phone.type("5551234567")).value == "(555) 123-4567"
    await phone.clear()
    assert await page.evaluate("state.phone") == ""


async def test_tags_that_stay_are_reported(seen):
    await (await seen("combobox", "Multi")).select_option("Banana")
    multi = await seen("combobox", "Multi")
    assert "Banana" in str(await multi.select_option("Cherry"))
