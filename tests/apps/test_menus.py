"""Menus and trees of Ant Design, MUI and Radix, from the command line."""

import pytest


@pytest.fixture(autouse=True)
def app(user, serve_app):
    user("open", serve_app("menus"))
    user.see("Board")


def test_ant_design_menus(user):
    user("follow", "Shop", "Drinks", "Tea", "--expect-url", "*#Tea")
    user("follow", "Admin", "People", "Roles")
    assert user("follow", "Admin", "People", "Teams").count("already open") == 2
    user("follow", "Table actions", "Export", "CSV")
    user("click", user.ref('button "Table actions"'))
    user("follow", "Table actions", "Export", "CSV")
    assert user.state("done") == ["Tea", "Roles", "Teams", "CSV", "CSV"]


def test_ant_design_tree_and_radios(user):
    user("follow", "src", "lib", "main.py")
    user("follow", "src", "lib", "util.py")
    user("click", user.ref('treeitem ".*main.py'))
    user("check", user.ref('radio "Yearly"'))
    user("check", user.ref('radio "Board"'))
    assert user.state("done") == ["main.py", "util.py", "main.py", "Yearly", "Board"]


def test_mui_menu_with_a_tick(user):
    user("follow", "Sort", "Oldest")
    assert 'menuitem "Oldest" [checked]' in user("click", user.ref('button "SORT"'))
    user("follow", "Sort", "Newest")
    user("click", user.ref('button "SORT"'))
    user("check", user.ref('menuitem "Oldest"'))
    assert user.state("done") == ["Oldest", "Newest", "Oldest"]


def test_radix_menu(user):
    user("follow", "Options", "Share", "Email")
    user("click", user.ref('button "Options"'))
    user("follow", "Options", "Share", "Email")
    user("click", user.ref('button "Options"'))
    user("check", user.ref('menuitemcheckbox "Grid"'))
    user("click", user.ref('button "Options"'))
    user("follow", "Sort", "Oldest")
    assert user.state("done") == ["Email", "Email", "grid true", "Oldest"]
