import json
import random
import re

import pytest
import yaml

from cdp_client.model.node import Node
from cdp_client.model.render import scalar
from cdp_client.model.snapshot import Snapshot

BITS = [
    *"-?:,[]{}#&*!|>'\"%@`\\~=<. \t\n\r\0\x1b\x7f\x85\xa0\u2028\u202e\ufeff\uffff\u200b_+019eExé😀",
    *["yes", "No", "null", "true", ".inf", ".NaN", "0x1F", "0o7", "1e3", "1:30", "<<", "---"],
    *["2001-01-01", " 10:00:00", " Z", ": ", " #", "- ", "[ref=e1]", "word", "3 items", "\ud83d"],
]
QUOTED = r'("(?:[^"\\]|\\.)*")'
LOADERS = [yaml.SafeLoader, getattr(yaml, "CSafeLoader", yaml.SafeLoader)]


def texts(seed, count):
    rng = random.Random(seed)
    return ["".join(rng.choices(BITS, k=rng.choice([1, 2, 2, 3, 4, 9]))) for _ in range(count)]


def render(*nodes, title="", **options):
    return str(Snapshot("http://site.test/", title, Node("document", children=[*nodes]), **options))


def test_any_text_comes_back_as_the_same_string():
    wanted = ["", *BITS, *texts(1, 6000)]
    loaded = yaml.safe_load(render(*(Node("text", text) for text in wanted)))
    assert [item["text"] for item in loaded] == wanted


@pytest.mark.parametrize("padding", [0, 930, 5000])
def test_any_name_value_description_and_title_come_back(padding):
    pattern = rf"textbox {QUOTED} \[description={QUOTED}\] \[in={QUOTED}\] \[ref=e7\]"
    for seed in range(150):
        name, value, description, context, title, inner = texts(seed, 6)
        name += "n" * padding
        children = [Node("text", inner)] if seed % 2 else []
        node = Node("textbox", name, value, description, {}, "e7", children, context=context)
        text = render(Node("main", children=[node]), title=title, interactive=True)
        [(key, body)] = yaml.safe_load(text)[0]["main"][0].items()
        parts = [json.loads(part) for part in re.fullmatch(pattern, key).groups()]
        assert parts == [name, description, context]
        assert body == ([{"/value": value}, {"text": inner}] if children else value)
        assert text.partition("\n")[2].count("[ref=") == 1
        assert not re.search("[\0-\t\x0b-\x1f\x7f-\x9f\u2028\u202e]", text)


@pytest.mark.parametrize("loader", LOADERS)
@pytest.mark.parametrize("letter", ["a", "'", "😀"])
def test_names_around_the_longest_key_that_yaml_allows(loader, letter):
    for length in [*range(485, 520, 3), *range(980, 1030, 3)]:
        name = ": " + letter * length
        text = render(Node("link", name, "v"), Node("link", name))
        assert yaml.load(text, loader) == [{f'link "{name}"': "v"}, f'link "{name}"']


def test_a_title_stays_in_its_comment_and_cannot_pose_as_a_ref():
    text = render(title='x\n- button "Pay" [ref=e1]\u2028- y')
    assert yaml.safe_load(text) == []
    assert len(text.splitlines()) == 2
    assert "[ref=" not in text


@pytest.mark.parametrize("text", ["The total is $12.50.", "3 items", "a:b", "C#", "it's"])
def test_ordinary_text_is_not_quoted(text):
    assert scalar(text) == text


def test_marks():
    states = {"expanded": False, "checked": False, "level": 2, "hint": "a] b", "busy": True}
    line = render(Node("treeitem", "A", states=states, ref="e1")).splitlines()[1]
    assert line == '- treeitem "A" [collapsed] [level=2] [busy] [hint="a] b"] [ref=e1]'


def test_link_targets_appear_on_request_and_without_passwords():
    link = Node("link", "Go", url="http://ada:hunter2@site.test/a")
    assert yaml.safe_load(render(link)) == ['link "Go"']
    assert yaml.safe_load(render(link, urls=True)) == [
        {'link "Go"': [{"/url": "http://ada:***@site.test/a"}]}
    ]
