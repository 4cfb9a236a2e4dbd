import pytest

from cdp_client.discovery.harmless import Surroundings, doubt_about, is_asked_for

FORM = Surroundings(["Shipping address"], has_fields=True)


@pytest.mark.parametrize(
    "label",
    ["Add to cart", "ADD TO BAG - $25.00", "Sign in", "Search →", "In den Warenkorb", "検索"],
)
def test_a_label_that_says_all_it_does_is_harmless_anywhere(label):
    assert doubt_about(label, Surroundings(["Delete?"], is_dialog=True)) is None


@pytest.mark.parametrize(
    "label",
    """Replace|Leave|Truncate|Regenerate key|Void invoice|Make public|Buy now|Send|Accept all|Yes|
    Save and delete others|Continue to erase|Search and replace|Cancel order|Close account|
    Continue 🗑|Continue - $99|Konto löschen|Törlés|アカウントを削除|🗑|42|""".split("|"),  # noqa: SIM905
)
def test_any_other_label_is_not(label):
    assert doubt_about(label.strip(), FORM)


@pytest.mark.parametrize("label", ["Done", "OK", "Continue", "Save", "Weiter"])
def test_an_answer_is_as_harmless_as_what_it_answers(label):
    assert doubt_about(label, FORM) is None
    assert doubt_about(label, Surroundings(["Edit profile", "Step 2 of 3"], True)) is None
    for around in (
        None,
        Surroundings([], is_dialog=True),
        Surroundings(["Delete?"], has_fields=True),
        Surroundings(["New password?"], is_dialog=True),
        Surroundings(["Edit profile", "Your history goes too."], True, True),
        Surroundings(["Fiók törlése"]),
    ):
        assert doubt_about(label, around), around


@pytest.mark.parametrize(
    ("label", "hint", "is_named"),
    [
        ("Void invoice", "void the invoice", True),
        ("Konto löschen", "konto löschen", True),
        ("Delete account", "remove my account", True),
        ("Yes, delete", "delete", True),
        ("Buy now", "buy", True),
        ("Delete account", "account", False),
        ("Delete account", "do not delete account", False),
        ("Konto löschen", "Konto", False),
        ("Save and delete others", "save", False),
        ("Save over the original", "save", False),
        ("Archive and delete", "archive", False),
        ("Cancel subscription", "cancel", False),
    ],
)
def test_a_hint_must_name_the_action(label, hint, is_named):
    assert is_asked_for(label, hint) == is_named
