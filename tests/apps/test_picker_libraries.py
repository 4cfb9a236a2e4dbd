"""Pickers and sliders of Ant Design, MUI and Radix, each set with one command."""

import pytest


@pytest.fixture(autouse=True)
def form(user, serve_app):
    user("open", serve_app("pickers"))


def give(user, verb, name, *values):
    user(verb, user.ref(f'(combobox|slider) "{name}"'), *values, "--timeout", 30)
    return user.state(f"state.{name.lower()}")


def test_ant_designs_selects(user):
    assert give(user, "select", "Plain", "Cherry") == "v3"
    assert give(user, "select", "Long", "Room 187") == "v187"
    assert give(user, "select", "Search", "Room 150") == "Room 150"
    assert give(user, "select", "Coded", "Room 77") == "v77"
    assert give(user, "select", "Grouped", "Pecan") == "Pecan"
    assert give(user, "select", "Tree", "Oslo") == "Oslo"


def test_ant_designs_multiple_selects_hold_just_what_was_named(user):
    assert give(user, "select", "Several", "Apple", "Banana") == ["Banana", "Apple"]
    assert give(user, "select", "Several", "Apple pie") == ["Apple pie"]
    assert give(user, "select", "Rooms", "Room 150", "Room 2") == ["Room 150", "Room 2"]
    assert give(user, "select", "Rooms", "Room 2", "Room 90") == ["Room 2", "Room 90"]


def test_free_text(user):
    assert give(user, "set", "Free", "Kiwi") == "Kiwi"
    assert give(user, "set", "MuiFree", "Kiwi") == "Kiwi"
    assert give(user, "set", "Tags", "Kiwi") == ["Kiwi"]


def test_sliders_by_their_words(user):
    assert give(user, "set", "Month", "March") == 2
    assert give(user, "set", "MuiMonth", "May") == 4
    assert give(user, "set", "Price", "$250") == 250


def test_pickers_that_go_away(user):
    for name in ("AntCell", "MuiCell", "RadixCell"):
        user("click", user.ref(f'button "Edit {name}"'))
        assert give(user, "select", name, "done") == "done"


def test_a_refusal_leaves_all_as_it_was(user):
    held = "[state, [...document.querySelectorAll('input')].map((input) => input.value)]"
    user.see('combobox "Plain"')
    before = user.state(held)
    for verb, name, values, code in [
        ("select", "Several", ["Kiwi"], "option_not_found"),
        ("set", "MuiStrict", ["Kiwi"], "option_not_found"),
        ("select", "Plain", ["Banana", "Cherry"], "value_rejected"),
    ]:
        ref = user.ref(f'combobox "{name}"')
        assert user.cdp.error(verb, ref, *values, "--timeout", 30)["code"] == code
        assert user.state(held) == before
