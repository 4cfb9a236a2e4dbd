"""The generator: names, awkward schemas, the output folder and the pin."""

import importlib
import io
import json
import os
import shutil
import socket
import subprocess
import sys
import tarfile
from pathlib import Path

import msgspec
import pytest

from protocol_gen import browser, cli, emit, names, output, patches, pin, schema
from protocol_gen.errors import GeneratorError


def render(*domains):
    parsed = schema.parse(json.dumps({"domains": domains}).encode(), "the schema")
    return emit.render_package(parsed, "a test", "a licence")


@pytest.fixture
def generate(tmp_path, monkeypatch):
    def generate(*domains):
        output.write(render(*domains), tmp_path / "generated")
        monkeypatch.syspath_prepend(tmp_path)
        return importlib.import_module("generated")

    yield generate
    for name in [name for name in sys.modules if name.split(".")[0] == "generated"]:
        del sys.modules[name]


@pytest.mark.parametrize(
    ("wire", "python"),
    [
        ("backendDOMNodeId", "backend_dom_node_id"),
        ("DOMSnapshot", "dom_snapshot"),
        ("IndexedDB", "indexed_db"),
        ("blockedURLs", "blocked_urls"),
        ("base64Encoded", "base64_encoded"),
        ("blockP2P", "block_p2p"),
        ("not", "not_"),
        ("type", "type"),
    ],
)
def test_snake_case(wire, python):
    assert names.snake_case(wire) == python


def test_a_later_kind_yields_a_contested_name(generate):
    colour = {"name": "colour", "type": "string", "enum": ["red"]}
    paint = generate(
        {
            "domain": "Paint",
            "types": [{"id": name, "type": "integer"} for name in ("Mix", "Event", "DryResult")]
            + [{"id": "DryColour", "type": "integer"}],
            "commands": [
                {"name": "mix"},
                {"name": "dry", "parameters": [colour], "returns": [colour]},
            ],
            "events": [{"name": "dry"}],
        }
    ).paint
    assert paint.Mix is paint.EventType is paint.DryResult is paint.DryColour is int
    assert paint.MixCommand.__method__ == "Paint.mix"
    assert paint.Dry.__result__ is paint.DryResultResult
    assert issubclass(paint.DryEvent, paint.Event)
    assert paint.DryColourEnum is str


def test_fields_may_be_named_like_builtins_and_domains(generate):
    fields = [
        {"name": "list", "type": "array", "items": {"type": "string"}},
        {"name": "str", "type": "object"},
        {"name": "other", "$ref": "Other.Grid"},
        {"name": "class", "type": "binary"},
    ]
    other_types = [
        {"id": "Grid", "type": "array", "items": {"$ref": "Row"}},
        {"id": "Row", "type": "array", "items": {"type": "integer"}},
    ]
    package = generate(
        {"domain": "Main", "events": [{"name": "seen", "parameters": fields}]},
        {"domain": "Other", "types": other_types},
    )
    wire = b'{"list":["a"],"str":{},"other":[[1]],"class":"AA=="}'
    seen = msgspec.json.decode(wire, type=package.main.Seen)
    assert (seen.other, seen.class_, msgspec.json.encode(seen)) == ([[1]], "AA==", wire)


@pytest.mark.parametrize("text", ['"""; 1/0; """', 'a "quote"', 'x""""', "C:\\new\\", "a\0\rb é"])
def test_descriptions_stay_text(generate, text):
    package = generate({"domain": "Main", "commands": [{"name": "go", "description": text}]})
    assert package.main.Go.__doc__.rstrip() == text


def event_with(*fields):
    return {"domain": "Main", "events": [{"name": "seen", "parameters": fields}]}


@pytest.mark.parametrize(
    ("domains", "complaint"),
    [
        ([], "not a DevTools protocol description"),
        ([{"domain": "../Up"}], "not a DevTools protocol description"),
        ([{"domain": "DOM"}, {"domain": "Dom"}], "share one module name"),
        ([event_with({"name": "a", "type": "novel"})], "novel"),
        ([event_with({"name": "a", "$ref": "Gone.Id"})], "unknown type 'Gone.Id'"),
        ([event_with({"name": "aURL"}, {"name": "aUrl"})], "share one name"),
        ([{"domain": "A", "types": [{"id": "B", "items": {"$ref": "B"}}]}], "contains itself"),
    ],
)
def test_a_broken_schema_is_refused(domains, complaint):
    with pytest.raises(GeneratorError, match=complaint):
        render(*domains)


@pytest.mark.parametrize("seed", ["1", "2"])
def test_committed_output_is_current_whatever_the_hash_seed(seed):
    done = subprocess.run(
        [sys.executable, "-m", "protocol_gen", "--check"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": seed},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_every_patch_is_still_needed():
    assert patches.unneeded(pin.load(pin.SPEC).domains()) == []


def test_check_names_each_difference_and_generating_mends_them(tmp_path, capsys):
    out = ["--out", str(tmp_path)]
    assert cli.main(out) == 0
    (tmp_path / "dom.py").rename(tmp_path / "retired.py")
    (tmp_path / "page.py").write_text(emit.MARK)
    (tmp_path / "mine.py").write_text("precious")
    assert cli.main([*out, "--check"]) == 1
    assert capsys.readouterr().err.splitlines()[:-1] == [
        "extra: mine.py",
        "extra: retired.py",
        "missing: dom.py",
        "stale: page.py",
    ]
    assert cli.main(out) == 0
    assert (tmp_path / "mine.py").read_text() == "precious"
    (tmp_path / "mine.py").unlink()
    assert cli.main([*out, "--check"]) == 0


def test_a_file_that_was_not_generated_is_never_overwritten(tmp_path, capsys):
    (tmp_path / "page.py").write_text("precious")
    assert cli.main(["--out", str(tmp_path)]) == 2
    assert "nothing was written" in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("page.py", "precious")
    ]


@pytest.mark.parametrize(
    ("endpoint", "url"),
    [
        ("9222", "http://localhost:9222/json/protocol"),
        ("[::1]:9222", "http://[::1]:9222/json/protocol"),
        ("http://box:1/json/version", "http://box:1/json/protocol"),
        ("wss://box/a/devtools/browser/b?token=t", "https://box/a/json/protocol?token=t"),
    ],
)
def test_endpoint_forms(endpoint, url):
    assert browser.protocol_url(endpoint).geturl() == url


@pytest.mark.parametrize("endpoint", ["", "word", "99999", "file:///etc", "http://a:b@box:1"])
def test_bad_endpoints(endpoint):
    with pytest.raises(GeneratorError, match="not an endpoint"):
        browser.protocol_url(endpoint)


def test_an_unreachable_browser_is_reported_without_the_token(tmp_path, capsys):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        endpoint = f"ws://127.0.0.1:{unanswered.getsockname()[1]}/?token=secret"
        assert cli.main(["--from-browser", endpoint, "--out", str(tmp_path)]) == 2
    message = capsys.readouterr().err
    assert "--remote-debugging-port" in message
    assert "secret" not in message


@pytest.fixture
def spec(tmp_path, monkeypatch):
    monkeypatch.setattr(pin, "SPEC", shutil.copytree(pin.SPEC, tmp_path / "spec"))
    return pin.SPEC


def release_with(field, archive):
    """A release in which Page.loadEventFired has one more field."""
    event = {"name": "loadEventFired", "parameters": [field]}
    members = {
        "package.json": json.dumps({"version": "0.0.9000000"}),
        "LICENSE": "New terms\n",
        "json/browser_protocol.json": json.dumps(
            {"domains": [{"domain": "Page", "events": [event]}]}
        ),
        "json/js_protocol.json": json.dumps({"domains": [{"domain": "Runtime"}]}),
    }
    with tarfile.open(archive, "w:gz") as tar:
        for name, text in members.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return str(archive)


def test_moving_the_pin_records_regenerates_and_advises(spec, tmp_path, capsys):
    archive = release_with({"name": "fresh", "type": "string"}, tmp_path / "new.tgz")
    out = ["--out", str(tmp_path / "out")]
    assert cli.main(["--update-pin", archive, *out]) == 0
    assert json.loads((spec / "pin.json").read_text())["revision"] == 9000000
    assert (spec / "LICENSE").read_text() == "New terms\n"
    assert "New terms" in (tmp_path / "out/NOTICE").read_text()
    printed = capsys.readouterr().out
    assert "older hosts omit it: Page.loadEventFired.fresh" in printed
    assert "changes nothing: Network.Cookie.expires" in printed
    assert cli.main(["--check", *out]) == 0


@pytest.mark.parametrize(
    ("wanted", "complaint"),
    [
        ("broken.tgz", "unknown type"),
        ("absent.tgz", "not a release of"),
        ("156", "Give a version"),
        ("latest", "npm is not installed"),
    ],
)
def test_a_failed_move_leaves_the_pin(spec, tmp_path, monkeypatch, capsys, wanted, complaint):
    release_with({"name": "fresh", "$ref": "Gone"}, tmp_path / "broken.tgz")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(spec))
    before = pin.load(spec)
    assert cli.main(["--update-pin", wanted, "--out", "out"]) == 2
    assert complaint in capsys.readouterr().err
    assert pin.load(spec) == before
