import pytest

from cdp_client.util.json_text import dump_json, load_json


@pytest.mark.parametrize(
    "value", [{"a": ["é😀", 1.5, None]}, ["half \ud83d"], [2**64 + 1], [-(2**63) - 1], 10**30 + 1]
)
def test_a_value_comes_back_whole(value):
    text = dump_json(value)
    assert load_json(text) == value
    assert load_json(text.encode()) == value


def test_an_unescaped_surrogate_is_read():
    assert load_json('"\ud83d"') == "\ud83d"


def test_bad_json_is_refused_with_its_place():
    with pytest.raises(ValueError, match="line 1 column 2"):
        load_json("{")
