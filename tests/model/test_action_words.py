import pytest

from cdp_client.model.discovery.action_words import harms, harms_foretold


@pytest.mark.parametrize(
    "label", ["Empty your cart", "Close this account", "Move to the bin", "🗑", "Restore defaults"]
)
def test_harmful_labels(label):
    assert harms(label)


@pytest.mark.parametrize(
    ("prose", "kinds"),
    [
        ("Your files will be deleted.", {"delete"}),
        ("This removes Ada from the team.", {"delete"}),
        ("Your account will be deactivated.", {"end"}),
        ("Your order will be cancelled.", {"end"}),
        ("This deletes the page, but you can restore it later.", {"delete"}),
        ("You can delete the project now.", {"delete"}),
        ("Remove it now or later?", {"delete"}),
        ("You can remove guests later.", set()),
        ("Unsubscribe at any time.", set()),
        ("The item was removed.", set()),
    ],
)
def test_what_a_yes_would_bring(prose, kinds):
    assert harms_foretold(prose) == kinds
