"""Ant Design's pickers that nest, its date and time fields, and its boxes for a code."""

import pytest


@pytest.fixture(autouse=True)
def form(user, serve_app):
    user("open", serve_app("nested_and_dates"))


@pytest.mark.parametrize(
    ("name", "held"), [("Levels", ["Europe", "Norway", "Oslo"]), ("Closed", "Oslo")]
)
def test_the_hint_leads_to_an_option_in_a_closed_branch(user, name, held):
    picker = user.ref(f'combobox "{name}"')
    assert "cdp follow" in user.cdp.error("select", picker, "Oslo", "--timeout", 30)["hint"]
    user("click", picker)
    user("follow", "Europe", "Norway", "Oslo", "--timeout", 30)
    assert user.state("state") == {name.lower(): held}


def test_nested_options_are_searched_for_and_checkboxes_gather(user):
    for name, *values in [
        ("Searched", "Europe / Norway / Bergen"),
        ("Found", "Kyoto"),
        ("Towns", "Oslo", "Rome"),
    ]:
        user("select", user.ref(f'combobox "{name}"'), *values, "--timeout", 30)
    assert user.state("state") == {
        "searched": ["Europe", "Norway", "Bergen"],
        "found": "Kyoto",
        "towns": ["Oslo", "Rome"],
    }


def test_a_date_a_time_and_a_code(user):
    for name, text in [("Day", "2027-03-04"), ("Time", "10:20:30")]:
        assert "press Enter" in user("fill", user.ref(f'textbox "{name}"'), text)
        user("press", "Enter")
    user("fill", user.ref('textbox "Character 1'), "5678")
    assert user.state("state") == {"day": "2027-03-04", "time": "10:20:30", "code": "5678"}
