import random
import string

import pytest

from cdp_client.errors import InvalidInputError
from cdp_client.tab.keys import key_for, parse_chord, parse_modifiers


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


def test_a_spelled_chord_reads_back_as_its_keys():
    chance = random.Random(1)
    spellings = {"Control": "ctrl", "Meta": "cmd", "Alt": "option", "Shift": "ShiftRight"}
    named = ["Enter", "Tab", "F12", "ArrowUp", "PageDown", "Escape"]
    for _ in range(3000):
        held = chance.sample(sorted(spellings), chance.randint(0, 4))
        last = chance.choice([*named, *string.ascii_lowercase, *string.punctuation, *"7 é語😀"])
        recased = chance.choice([str, str.lower, str.upper, str.swapcase])
        names = [chance.choice([name, spellings[name]]) for name in held] + [last]
        chord = "+".join(recased(name) if len(name) > 1 else name for name in names)
        assert [key.key for key in parse_chord(chord)] == [*held, last], chord


def test_any_text_is_a_chord_or_an_error_that_is_safe_to_print():
    chance = random.Random(2)
    bits = [
        "+",
        "+",
        "+",
        "Control",
        "shift",
        "a",
        "İ",
        "ß",
        " ",
        "\n",
        "\0",
        "\x1b",
        "\ud83d",
        "F1",
    ]
    for _ in range(1500):
        text = "".join(chance.choices(bits, k=chance.randint(0, 5)))
        try:
            assert all(key.key for key in parse_chord(text))
        except InvalidInputError as error:
            assert error.message.isprintable(), repr(text)
