import json
import random
import re

import pytest

from cdp_client.errors import InvalidInputError, InvalidRefError
from cdp_client.model.node import Node
from cdp_client.model.snapshot import Snapshot

TEXTS = ["", "Save", "é😀", 'a: "b" #c', "two\nlines", "\0\u2028", "007"]
STATES = {"checked": "mixed", "expanded": False, "level": 2, "max": 0.5, "aria-hidden": True}


def random_snapshot(seed):
    rng = random.Random(seed)
    nodes = [Node("document")]
    for number in range(1, 40):
        name, value, description, context = rng.choices(TEXTS, k=4)
        node = Node(rng.choice(["link", "cell", "doc-noteref"]), name, value or None, description)
        node.states = dict(rng.sample(list(STATES.items()), rng.randint(0, 3)))
        node.ref, node.context, node.name_is_content = f"e{number}", context, rng.random() < 0.2
        node.url = rng.choice([None, "http://ada:hunter2@site.test/?password=hunter2"])
        rng.choice(nodes).children += [node, Node("text", rng.choice(TEXTS))]
        nodes.append(node)
    url = "http://site.test/?password=hunter2"
    return Snapshot(url, rng.choice(TEXTS), nodes[0], interactive=seed % 2 == 0, urls=seed % 3 == 0)


def test_json_loads_back_to_the_same_text_and_json():
    for seed in range(60):
        snapshot = random_snapshot(seed)
        saved = snapshot.to_json()
        loaded = Snapshot.from_json(saved)
        assert (str(loaded), loaded.to_json()) == (str(snapshot), saved), seed
        assert loaded["e5"].states == snapshot["e5"].states
        assert "hunter2" not in saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_file_saved_again_by_an_editor_loads(encoding):
    snapshot = random_snapshot(1)
    edited = snapshot.to_dict() | {"note": "mine"}
    text = json.dumps(edited, indent=2, ensure_ascii=False, sort_keys=True)
    assert str(Snapshot.from_json(text.replace("\n", "\r\n").encode(encoding))) == str(snapshot)


def stored(*nodes, version=1):
    return json.dumps({"version": version, "url": "", "title": "", "nodes": nodes})


TOP = {"depth": 0, "role": "document"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "Not a snapshot"),
        ("# Title\n- main", "Not a snapshot"),
        (b"\xff\xfe{", "Not a snapshot"),
        ("[]", "object"),
        ("{}", "version"),
        pytest.param('{"a":' + "[" * 100_000, "Not a snapshot", id="deep"),
        (stored(TOP, version=2), "version 2"),
        (stored(), "empty"),
        (stored(TOP, TOP), "nodes[1]"),
        (stored(TOP, {"depth": 2, "role": "link"}), "nodes[1]"),
        (stored(TOP, {"depth": 1, "role": "a\n- b"}), "nodes[1]"),
        (stored(TOP, {"depth": 1, "role": "link", "ref": "5"}), "nodes[1]"),
        (stored(TOP, {"depth": 1, "role": "link", "name": 5}), "nodes[1].name"),
        (stored(TOP, {"depth": 1, "role": "text"}, {"depth": 2, "role": "link"}), "nodes[2]"),
    ],
)
def test_bad_input_names_its_cause(data, cause):
    with pytest.raises(InvalidInputError, match=re.escape(cause)):
        Snapshot.from_json(data)


def test_finding_nodes():
    save, save_all = Node("button", "Save", ref="e1"), Node("button", "Save all", ref="e2")
    snapshot = Snapshot("", "", Node("document", children=[save, save_all, Node("img", "Logo")]))
    assert snapshot.find(role="button", name="Save") == [save]
    assert snapshot.find(name="save", exact=False) == [save, save_all]
    assert snapshot.find(name=re.compile("all$")) == [save_all]
    assert snapshot.find(role="image")[0].name == "Logo"
    assert snapshot["@e2"] is save_all
    assert "e1" in snapshot
    assert "e3" not in snapshot
    with pytest.raises(InvalidRefError, match="e3"):
        snapshot["e3"]
