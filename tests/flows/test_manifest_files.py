import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cdp_client import InvalidInputError, ManifestError, load_manifest
from cdp_client.flows.files import read_document, write_document
from cdp_client.flows.manifest import escape_braces, expand
from tests.flows.support import chain, flow


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_however_it_was_saved(sample, save, encoding):
    sample["meta"]["app_name"] = "Отчёты 📊"
    path = save(sample)
    plain = load_manifest(path)
    text = json.dumps(sample, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    path.write_bytes(text.encode(encoding))
    assert load_manifest(path) == plain


def step(**keys):
    return json.dumps(flow({"selector": "a", **keys}))


FAULTS = [
    ("", "empty"),
    ('{\r\n"targets": [\r\n}', "line 3, column 1"),
    (b'{\n"meta": "\xe9"}', "line 2: not UTF-8"),
    ("[]", "$: Expected `object`"),
    ('{"targets": [{"id": "a", "id": "b"}]}', '$.targets[0]: the key "id" is given twice'),
    (json.dumps({"targets": [{"id": "a", "selector": "a"}] * 2}), "$.targets[1].id"),
    ('{"targets": [{"id": "a"}]}', "needs a `selector` or a `path`"),
    ('{"version": 2, "flows": []}', "$.version: format 2 is newer"),
    ('{"targets": [], "x": NaN}', "$.x"),
    ('{"targets": [], "x": "\\ud800"}', "$.x"),
    ('{"x": ' + "9" * 5000 + "}", "too many digits"),
    ("[" * 100_000, "32 levels"),
    (" " * 5_000_001, "5 MB"),
    (step(action="eval"), "$.targets[0].path[0].action"),
    (step(action="fill"), "path[0].value: a fill step needs"),
    (step(value="text"), "takes no value"),
    (step(modifiers=["a"]), "path[0].modifiers"),
    (step(succes_condition={}), "Did you mean success_condition"),
    (step(success_condition={"script": "1"}), "no known condition"),
    (step(success_condition={"value": {"selector": "a"}}), "success_condition.value"),
    (step(selector=chain(("role", "buton"))), "selector.strategies[0]: 'buton' is not a role"),
    (step(selector=chain(("sql", "a"))), "selector.strategies[0].type"),
]


@pytest.mark.parametrize(("content", "said"), FAULTS, ids=[said for _, said in FAULTS])
def test_a_fault_has_its_place_and_cause(tmp_path, content, said):
    path = tmp_path / "bad.json"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(ManifestError) as caught:
        load_manifest(path)
    assert "bad.json: " in str(caught.value)
    assert said in str(caught.value)


def test_a_failed_write_leaves_the_file_as_it_was(sample, save, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = save(sample)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InvalidInputError, match="No space"):
        write_document(path, sample | {"x": 1})
    assert read_document(path) == sample
    assert list(path.parent.iterdir()) == [path]


@settings(derandomize=True, max_examples=500, database=None)
@given(st.lists(st.sampled_from(["{", "}", "\\", "a", " ", "{{a}}", "{{"])).map("".join))
def test_escaped_text_stands_for_itself(text):
    assert expand(escape_braces(text), {}) == text
