import pytest

from cdp_client.errors import InvalidInputError
from cdp_client.model.keys import key_for, parse_chord, parse_modifiers


@pytest.mark.parametrize(
    ("chord", "keys"),
    [
        ("enter", ["Enter"]),
        ("A", ["A"]),
        ("é", ["é"]),
        ("+", ["+"]),
        ("Control++", ["Control", "+"]),
        ("ctrl+A", ["Control", "a"]),
        ("Control+Shift+K", ["Control", "Shift", "K"]),
        ("Shift+Space", ["Shift", " "]),
        ("Alt+KeyB", ["Alt", "b"]),
    ],
)
def test_chords(chord, keys):
    assert [key.key for key in parse_chord(chord)] == keys


@pytest.mark.parametrize("chord", ["", "Control+", "hello", "Control-a", "Hyper+a", "F25"])
def test_unknown_keys_are_errors(chord):
    with pytest.raises(InvalidInputError, match="not the name of a key"):
        parse_chord(chord)


def test_a_misspelt_key_gets_a_suggestion():
    with pytest.raises(InvalidInputError, match="Did you mean Enter"):
        parse_chord("Entr")


def test_a_symbol_is_its_key_with_shift():
    key = key_for("?")
    assert (key.code, key.key_code, key.needs_shift) == ("Slash", 191, True)


def test_only_modifiers_modify():
    assert [key.key for key in parse_modifiers("shift")] == ["Shift"]
    with pytest.raises(InvalidInputError, match="not a modifier"):
        parse_modifiers(["Enter"])
