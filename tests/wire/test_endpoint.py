import random
import subprocess
import sys
from pathlib import Path

import pytest

from cdp_client.errors import InvalidInputError, NotCdpEndpointError
from cdp_client.wire.endpoint import ProfileEndpoint, parse_endpoint
from cdp_client.wire.http_get import HttpReply
from cdp_client.wire.version import websocket_endpoint


def test_spellings_of_one_port_share_a_key():
    spellings = [9222, "9222", " 9222\n", ":9222", "LOCALHOST:9222", "http://127.0.0.1:9222"]
    spellings += ["http://localhost:9222/", "localhost:9222/json/version", "0.0.0.0:9222"]
    assert {parse_endpoint(each).key for each in spellings} == {"http://localhost:9222"}


def test_different_endpoints_have_different_keys():
    values = [9222, 9223, "[::1]:9222", "chrome:9222", "https://localhost:9222", "./9222"]
    values += ["wss://h.test/?token=a", "wss://h.test/?token=b", "wss://a:b@h.test/"]
    values += ["ws://localhost:9222/devtools/page/A", "ws://localhost:9222/devtools/page/B"]
    assert len({parse_endpoint(each).key for each in values}) == len(values)


@pytest.mark.parametrize(
    ("value", "address", "page_id"),
    [
        (9222, "localhost:9222", None),
        ("[::1]:9222", "[::1]:9222", None),
        ("my_chrome:9222", "my_chrome:9222", None),
        ("https://h.test", "https://h.test:443", None),
        ("http://bücher.test", "xn--bcher-kva.test:80", None),
        ("ws://h.test:1/devtools/browser/abc", "ws://h.test:1", None),
        ("wss://h.test/x/devtools/page/AB12?t=1", "wss://h.test:443", "AB12"),
        ("h.test:1/devtools/page/AB12", "ws://h.test:1", "AB12"),
    ],
)
def test_address_and_page(value, address, page_id):
    endpoint = parse_endpoint(value)
    assert (endpoint.address, endpoint.page_id) == (address, page_id)


def test_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spellings = ["p", "./p/", Path("p"), tmp_path / "p", str(tmp_path / "p/DevToolsActivePort")]
    assert {parse_endpoint(each) for each in spellings} == {ProfileEndpoint(tmp_path / "p")}
    for folder in (Path("9222"), r"C:\Users\a\profile", "/home/a@b/c:1"):
        assert isinstance(parse_endpoint(folder), ProfileEndpoint)
    assert "\x1b" not in parse_endpoint("./a\x1b[31m").address


@pytest.mark.parametrize(
    "value",
    [
        *(0, -1, 65536, True, None, 92.22, b"9222", "", " ", "99999", "-5", "h:0", "h:port"),
        *("::1:9222", "http://", "ftp://h:1", "http://[::1", "http://a b:1", "ws://h/\r\nX: 1"),
        *("ws://u:SECRET@h:x/", "h/?token=SECRET", "wss:/h?token=SECRET", "./a\0"),
    ],
)
def test_bad_input_is_refused_without_being_repeated(value):
    with pytest.raises(InvalidInputError) as caught:
        parse_endpoint(value)
    assert "host:port" in caught.value.hint
    assert "SECRET" not in str(caught.value)


def test_secrets_are_not_printable():
    endpoint = parse_endpoint("wss://SECRET:SECRET@h.test/SECRET?token=SECRET")
    assert "SECRET" not in f"{endpoint.key} {endpoint.address} {endpoint!r}"


def test_any_text_parses_or_is_refused():
    pieces = [*":/[]@?#%.\\ \0~é-", "ws://", "http://", "::1", "9222", "h", "\ud83d", "℀"]
    rng = random.Random(1)
    parsed = 0
    for _ in range(5000):
        try:
            endpoint = parse_endpoint("".join(rng.choices(pieces, k=rng.randint(1, 7))))
        except InvalidInputError:
            continue
        parsed += 1
        assert endpoint.key
        assert endpoint.address.isprintable()
    assert parsed > 100


@pytest.mark.parametrize(
    ("asked", "named", "expected"),
    [
        ("box:1", "ws://127.0.0.1:2/devtools/browser/g", "ws://box:1/devtools/browser/g"),
        ("box:1", "ws://localhost/devtools/browser/g", "ws://box:1/devtools/browser/g"),
        ("box:1", "ws:///devtools/browser/g", "ws://box:1/devtools/browser/g"),
        ("box:1", "wss://other.test/g", "ws://box:1/g"),
        ("https://h/c?t=%2B", "ws://h/devtools/browser/g", "wss://h/c/devtools/browser/g?t=%2B"),
        ("https://h/c?t=1&u=2", "wss://h/c/s?t=3", "wss://h/c/s?t=3&u=2"),
        ("https://h?t=1", "wss://eu.h/s", "wss://eu.h/s?t=1"),
        ("https://h?t=1", "ws://eu.h/s", "wss://h/s?t=1"),
    ],
)
def test_the_named_websocket_is_seen_from_our_side(asked, named, expected):
    reply = HttpReply(200, f'{{"webSocketDebuggerUrl": "{named}"}}'.encode())
    assert websocket_endpoint(parse_endpoint(asked), reply) == parse_endpoint(expected)


@pytest.mark.parametrize(
    "body", [b"", b"[]", b"\xff", b"{}", b'{"webSocketDebuggerUrl": 5}', b"[" * 5000], ids=range(6)
)
def test_other_json_is_not_a_browser(body):
    with pytest.raises(NotCdpEndpointError):
        websocket_endpoint(parse_endpoint("box:1"), HttpReply(200, body))


def test_parsing_imports_no_network_library():
    script = "import sys, cdp_client.wire.endpoint; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"websockets.client", "ssl", "urllib.request", "trio"} & set(loaded)
