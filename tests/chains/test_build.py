import pytest

from cdp_client.chains.build import looks_generated


@pytest.mark.parametrize(
    "name",
    [
        ":r1:",
        "mui-12",
        "css-1x2y3z",
        "sc-bdVaJa",
        "Button_root__a1B2c",
        "ember123",
        "radix-3",
        "x9f2k1",
        "kXzQpL",
        "row-7",
        "picker-2-input",
    ],
)
def test_generated_names(name):
    assert looks_generated(name)


@pytest.mark.parametrize(
    "name", ["export", "id_username", "saveButton", "main-nav", "searchbar", "card__title"]
)
def test_written_names(name):
    assert not looks_generated(name)
