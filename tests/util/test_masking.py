import html
import json
import random
from urllib.parse import quote, quote_plus

import pytest

from cdp_client.model.masking import Secrets
from cdp_client.util import text

SPELLINGS = [
    str,
    quote,
    quote_plus,
    lambda s: quote(s, safe="/&'+\\"),
    lambda s: quote(quote_plus(s)),
    lambda s: json.dumps(s)[1:-1],
    lambda s: json.dumps(json.dumps(s)[1:-1])[1:-1],
    lambda s: text.quote(s)[1:-1],
    html.escape,
    text.squash,
]


def knowing(*texts):
    secrets = Secrets()
    for each in texts:
        secrets.add(each)
    return secrets


@pytest.mark.parametrize("spell", SPELLINGS)
def test_every_spelling_is_masked_whole_or_cut_short(spell):
    chance = random.Random(3)
    for _ in range(60):
        secret = "Qz9" + "".join(chance.choices("ab1 \n\"'\\/%&+<é😀", k=10)) + "Z"
        secrets = knowing(secret)
        assert secrets.mask(f"({spell(secret)})") == "(***)"
        assert secrets.mask(f"({spell(secret[: chance.randint(3, 13)])}…)") == "(***…)"


def test_a_cut_inside_an_escape():
    assert knowing("hunteré2").mask("?q=hunter%C3%A…") == "?q=***…"


def test_overlapping_secrets_leave_nothing():
    assert knowing("abcd", "cdef", "bc").mask("-abcdef-") == "-***-"


def test_other_text_and_refs_are_left():
    assert knowing("hunter2").mask("hunt the hunter, hu…") == "hunt the hunter, hu…"
    assert knowing("123").mask("PIN [ref=e123]: 123") == "PIN [ref=e123]: ***"


def test_json_stays_valid():
    document = json.dumps({"depth": 12, "ref": "e12", "value": {"k12": [12, 'a"12', True]}})
    masked = {"depth": 12, "ref": "e12", "value": {"k***": ["***", 'a"***', True]}}
    assert json.loads(knowing("12").mask_json(document)) == masked
