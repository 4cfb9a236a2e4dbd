import pytest

from cdp_client.explore.controls import read_view
from cdp_client.explore.openers import Wiring, is_opener
from cdp_client.model.node import Node

HERE = "http://app.test/home"


def link(name, href):
    return Node("link", name, ref="e1", url=f"http://app.test{href}")


def pressed(*nodes):
    view = read_view(Node("document", children=list(nodes)), HERE, "")
    return [
        one.node.name
        for one in view.controls.values()
        if is_opener(one, Wiring(one.node.url, one.node.url or ""), HERE)
    ]


@pytest.mark.parametrize(
    "label",
    [
        "Sign out",
        "LOG OFF",
        "Déconnexion",
        "Kirjaudu ulos",
        "Выйти",
        "ログアウト",
        "삭제",
        "حذف",
        "🗑",
    ],
)
def test_a_link_that_ends_something_is_not_followed_even_in_the_navigation(label):
    links = [link(label, "/a"), link("Reports", "/b")]
    assert pressed(Node("navigation", children=links)) == ["Reports"]


@pytest.mark.parametrize(
    "href",
    [
        "/users/sign_out",
        "/doLogout.php",
        "/?action=trash&post=3",
        "/orders/3/approve",
        "/orders/3/qqq",
        "/orders?qqq=3",
        "/a?_wpnonce=abc",
        "/a?token=abc123",
        "/report.pdf",
    ],
)
def test_an_address_that_may_act_is_not_followed_whatever_its_label(href):
    assert pressed(link("Qqq", href), link("Fine", "/orders/3/")) == ["Fine"]


def test_like_rows_give_one_control_each_and_their_repeated_link_is_not_followed():
    def row(name, number):
        parts = [link(name, f"/u/{number}"), link("Qqq", f"/q/{number}")]
        parts += [link("Edit", f"/u/{number}/edit"), Node("button", f"Call {name}", ref="e2")]
        return Node("row", children=[Node("cell", children=[part]) for part in parts])

    table = Node("table", children=[row("Ada", 1), row("Bo", 2)])
    controls = read_view(table, HERE, "").controls.values()
    assert [one.node.name for one in controls] == ["Ada", "Qqq", "Edit", "Call Ada"]
    assert pressed(table) == ["Ada", "Edit"]
