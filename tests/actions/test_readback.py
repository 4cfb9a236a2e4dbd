import random

import pytest

from cdp_client.actions.readback import as_boolean, is_reformatting, is_typed_in
from cdp_client.errors import InvalidInputError


@pytest.mark.parametrize(
    ("typed", "actual"),
    [
        (" ada ", "ADA"),
        ("5551234567", "(555) 123-4567"),
        ("555-123-4567", "5551234567"),
        ("555-123-4567", "(555) 123-4567"),
        ("5551234567", "+1 (555) 123-4567"),
        ("4242424242424242", "4242 4242 4242 4242"),
        ("4242-4242-4242-4242", "4242 4242 4242 4242"),
        ("sw1a1aa", "SW1A 1AA"),
        ("SW1A 1AA", "SW1A1AA"),
        ("1234.5", "$1,234.50"),
        ("1234.5", "1.234,50 €"),
        ("1234", "1.234"),
        ("1,234", "1234"),
        ("1.250", "1.25"),
        ("-5", "-$5.00"),
        ("5", "5 kg"),
        ("1227", "12/27"),
        ("3/9/2027", "03/09/2027"),
        ("9:05", "09:05"),
        ("", "(___) ___-____"),
    ],
)
def test_the_same_meaning_in_another_form(typed, actual):
    assert is_reformatting(typed, actual)


@pytest.mark.parametrize(
    ("typed", "actual"),
    [
        ("hello", "hell"),
        ("hello", ""),
        ("", "old"),
        ("new", "oldnew"),
        ("José", "Jose"),
        ("Ann Marie", "AnnMarie"),
        ("a.b@example.org", "ab@example.org"),
        ("C++", "C"),
        ("ok 😀", "ok"),
        ("12.50", "1250"),
        ("1250", "12.50"),
        ("1.250", "1250"),
        ("1.250", "1,250"),
        ("0.125", "125"),
        ("0,125", "125"),
        ("1,5", "15"),
        ("1.999", "2.00"),
        ("-5", "5"),
        ("-5", "(5)"),
        ("5", "5k"),
        ("5k", "5"),
        ("5-10", "510"),
        ("01234", "1234"),
        ("1/12/2027", "11/2/2027"),
        ("2027-03-09", "20/27/0309"),
        ("192.168.1.10", "192.168.11.0"),
        ("1:30", "13:0"),
        ("+4412345678", "+1 441 234 5678"),
        ("555123456789", "(555) 123-4567"),
    ],
)
def test_another_meaning(typed, actual):
    assert not is_reformatting(typed, actual)


def test_a_lost_or_changed_digit_is_never_reformatting():
    chance = random.Random(1)
    for _ in range(2000):
        digits = "".join(chance.choices("123456789", k=chance.randint(2, 12)))
        at, split = (chance.randrange(len(digits)) for _ in range(2))
        other = digits[:at] + chance.choice(["", str(int(digits[at]) - 1)]) + digits[at + 1 :]
        shown = other[:split] + chance.choice(["", " ", "-", ",", ".", "/"]) + other[split:]
        assert not is_reformatting(digits, shown), (digits, shown)


def test_booleans():
    assert [as_boolean(v) for v in (True, "On", 1, "no", False)] == [True] * 3 + [False] * 2
    with pytest.raises(InvalidInputError, match="neither on nor off"):
        as_boolean("maybe")


@pytest.mark.parametrize(
    ("drawn", "typed", "is_partial", "expected"),
    [
        ("x = 1; if a:\n    b", "if a:\n    b", False, True),
        ("if a:\n        b", "if a:\n    b", False, False),
        ("one long\n  line\nnext", "one long line\nnext", False, True),
        ("a\n    b", "a\n\tb", False, True),
        ("ab", "a\nb", False, False),
        ("f()x", "f(x", False, False),
        ("c\n d\nold", "a\nb\nc\n d", True, True),
        ("c\n  d\nold", "a\nb\nc\n d", True, False),
        ("c\n d", "a\nb\nc\n d", False, False),
    ],
)
def test_typed_text_among_an_editors_lines(drawn, typed, is_partial, expected):
    assert is_typed_in(drawn, typed, is_partial=is_partial) is expected
