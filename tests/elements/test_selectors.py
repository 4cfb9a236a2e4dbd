import contextlib
import random
import re

import pytest

from cdp_client import CdpError, InvalidInputError
from cdp_client.elements.parse import parse_selector
from cdp_client.elements.selectors import (
    ByQuery,
    ByRef,
    ByRole,
    ByText,
    Has,
    HasText,
    Nth,
    Visible,
    Words,
    spell,
)

PIECES = [*"\"'\\/[]=@ \n\ti,é😀", " >> ", "e1", "name", "text=", "role=", "Save", "nth=", "has="]


def text(chance):
    return "".join(chance.choices(PIECES, k=chance.randrange(7)))


def words(chance):
    if chance.random() < 0.2:
        source = chance.choice([r"^a\d+$", "[\"'] >> x", r"a\]b", "(a|b)"])
        return Words(re.compile(source, chance.choice([0, re.I, re.S | re.M])))
    return Words(text(chance), chance.random() < 0.5)


def step(chance, depth):
    wanted = chance.random() < 0.5
    steps = [
        ByRole("button", words(chance), (("pressed", wanted),)),
        ByRole("heading", None, (("level", 2),)),
        ByText(chance.choice(["text", "label", "testid", "alt"]), words(chance)),
        ByQuery("css", chance.choice(["a > b", '[title=" >> "]', "a[href='/x/']"])),
        ByQuery("xpath", "//a[@id='x']"),
        HasText(words(chance), wanted),
        Nth(chance.randrange(-3, 3)),
        Visible(wanted),
    ]
    if depth:
        steps.append(Has((step(chance, depth - 1), step(chance, depth - 1)), wanted))
    return chance.choice(steps)


def test_a_spelled_selector_reads_back_the_same():
    chance = random.Random(1)
    for _ in range(1000):
        selector = tuple(step(chance, 2) for _ in range(chance.randint(1, 3)))
        assert parse_selector(spell(selector)) == selector, spell(selector)


def test_any_text_is_a_selector_or_one_of_our_errors():
    chance = random.Random(2)
    for _ in range(5000):
        with contextlib.suppress(CdpError):
            assert parse_selector(text(chance) + text(chance))


SAVE = ByRole("button", Words("Save", exact=True))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("@e5", ByRef("e5")),
        ("[ref=e5]", ByRef("e5")),
        ('button "Save"', SAVE),
        ("button 'Save'", SAVE),
        ('- button "Save"', SAVE),
        ('button "Save" [ref=e7]', ByRef("e7")),
        ('- button "Save" [focused] [haspopup=menu] [ref=e7]:', ByRef("e7")),
        ('button "Save" [focused]', SAVE),
        ("role=button[name=Save]", ByRole("button", Words("Save"))),
        ("text=It's here", ByText("text", Words("It's here"))),
        ('"Log in"', ByText("text", Words("Log in", exact=True))),
        ("id=main", ByQuery("css", '[id="main"]')),
        ("input[name=q]", ByQuery("css", "input[name=q]")),
    ],
)
def test_everyday_spellings(line, expected):
    assert parse_selector(line) == (expected,)


@pytest.mark.parametrize(
    "line", ["", "text=", "role=buton", "role=button[nam=x]", "text=/(/", "nth=x", "a >>  >> b", 5]
)
def test_bad_selectors_are_input_errors(line):
    with pytest.raises(InvalidInputError):
        parse_selector(line)
