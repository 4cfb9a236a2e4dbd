import pytest

from cdp_client.explore.controls import read_view
from cdp_client.explore.openers import Wiring, is_opener
from cdp_client.model.node import Node

HERE = "http://app.test/home"


def link(name, href):
    return Node("link", name, ref="e1", url=f"http://app.test{href}")


def pressed(*nodes, here=HERE, language=""):
    view = read_view(Node("document", children=list(nodes)), here, "")
    return [
        one.node.name
        for one in view.controls.values()
        if is_opener(one, Wiring(one.node.url, one.node.url or "", language=language), here)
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
    links = [link(label, "/a"), link("Reports", "/reports")]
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
        "/account?k=9f86d081884c7d65",
        "/x/7",
        "/qZ3k",
        "/index.php?a=9",
        "/home?lang=de-DE",
        "/changes?style=split",
        "/home?mode=dark",
        "/set-language/german",
        "/theme/solarized",
        "/engine/unwatch",
        "/engine.rss",
    ],
)
def test_an_address_that_may_act_is_not_followed_whatever_its_label(href):
    assert pressed(link("Qqq", href), link("Fine", "/orders/3/")) == ["Fine"]


def test_a_page_of_preferences_is_followed_as_is_a_link_that_passes_one_on():
    links = link("Language", "/settings/language"), link("Orders", "/orders?lang=de")
    assert pressed(*links, here=f"{HERE}?lang=de") == ["Language", "Orders"]


def test_like_rows_give_one_control_each_and_their_repeated_link_is_not_followed():
    def row(name, number):
        parts = [link(name, f"/u/{number}"), link("Qqq", f"/q/{number}")]
        parts += [link("Edit", f"/u/{number}/edit"), Node("button", f"Call {name}", ref="e2")]
        return Node("row", children=[Node("cell", children=[part]) for part in parts])

    table = Node("table", children=[row("Ada", 1), row("Bo", 2)])
    controls = read_view(table, HERE, "").controls.values()
    assert [one.node.name for one in controls] == ["Ada", "Qqq", "Edit", "Call Ada"]
    assert pressed(table) == ["Ada", "Edit"]


def within(role, *children):
    return Node(role, children=list(children))


def table(*rows):
    def cell(part):
        return within("cell", Node("text", part) if isinstance(part, str) else part)

    return within("table", *(within("row", *map(cell, row)) for row in rows))


# Its labels are in Basque, of which no word is listed.
PLACES = {
    "last in a menu": within("menu", link("Ona", "/kontua"), link("Irten", "/irten")),
    "last in a bar": within("navigation", link("Ona", "/?p=1"), link("Irten", "/?p=9")),
    "opaque in a bar": within("banner", link("Irten", "/s/0"), link("Ona", "/txostenak")),
    "in the only row": table([link("Ona", "/people/1"), link("Ezabatu", "/items/1")]),
    "first in each row": table(
        [link("Ezabatu", "/items/1"), link("Ona", "/people/1")],
        [link("Ezabatu", "/items/2"), link("Bo", "/people/2")],
    ),
    "joined to the row's name": table(
        [link("Ona", "/people/1"), link("Onaezabatu", "/items/1")],
        [link("Bo", "/people/2"), link("Boezabatu", "/items/2")],
    ),
    "on each card": within(
        "main", link("Ona", "/ona"), link("Ezabatu", "/abcd"), link("Ezabatu", "/efgh")
    ),
    "in a question": within(
        "main", link("Ona", "/ona"), within("alertdialog", link("Bai", "/bai"))
    ),
}


@pytest.mark.parametrize("place", PLACES)
def test_a_link_in_an_unknown_language_is_left_where_an_action_would_stand(place):
    assert pressed(PLACES[place]) == ["Ona"]


def test_the_last_link_of_a_bar_is_left_on_a_page_whose_language_is_not_listed():
    bar = within("navigation", link("Ona", "/kontua"), link("Irten", "/irten"))
    assert pressed(bar, language="eu-ES") == ["Ona"]
    assert pressed(bar, language="en-GB") == ["Ona", "Irten"]


def test_another_address_for_the_record_on_show_is_not_followed():
    links = link("Ezabatu", "/items/7"), link("Ona", "/people/8")
    assert pressed(*links, here="http://app.test/orders/7") == ["Ona"]


def test_records_are_followed_though_their_addresses_are_opaque():
    assert pressed(table(["1", link("Ona", "/u/1")], ["2", link("Bo", "/u/2")])) == ["Ona"]
    assert pressed(link("Ona", "/p/1"), link("Bo", "/p/2")) == ["Ona"]


@pytest.mark.parametrize("label", ["Mark all as read", "Mark read", "Alle als gelesen markieren"])
def test_records_may_be_unread_while_their_page_offers_to_mark_them(label):
    def unread(**states):
        links = [link("Lunch?", "/messages/7"), link("Bill", "/messages/8"), link("Sent", "/sent")]
        page = within("main", Node("button", label, ref="e2", states=states), *links)
        return read_view(page, HERE, "").unread

    assert unread() == {"http://app.test/messages/7", "http://app.test/messages/8"}
    assert not unread(disabled=True)
