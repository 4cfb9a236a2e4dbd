"""The bindings against what a real Chromium says about itself, and what it really sends."""

import http.server
import json
import subprocess
import sys
import threading
import urllib.request

import msgspec
import pytest
from anyio.from_thread import start_blocking_portal
from websockets.sync.client import connect

from cdp_client import protocol
from cdp_client.launcher.launch import start_browser
from cdp_client.protocol import (
    accessibility,
    css,
    dom,
    dom_debugger,
    dom_snapshot,
    emulation,
    network,
    page,
    runtime,
)
from protocol_gen import cli, names

# Fractional, huge and collapsed geometry, where numbers are most likely to stray from the schema.
AWKWARD_PAGE = b"""<!doctype html><title>Awkward</title>
<style>@keyframes spin { to { rotate: 1turn } } p::before { content: "x" }</style>
<body style="zoom: 1.13; width: 3000.7px; height: 3000.3px">
<button style="width: 33.33px; height: 10.1px; rotate: 17deg" onclick="1">Go</button>
<p style="animation: spin 1s infinite">Turning</p>
<p style="scale: 0">Collapsed</p>
<p style="transform: scale(1e38) scale(1e38)">Huge</p>
<p style="transform: perspective(1px) rotateY(89deg)">Behind the eye</p>
<div style="float: left; shape-outside: circle(33.3%); width: 9.5px; height: 9.5px"></div>
<label>Level <input type=range step=0.1 value=0.3 aria-describedby=gone></label>
<select><option>One</select><progress></progress><img src=/missing alt=Missing>
<svg><circle r=1e39 /></svg><iframe srcdoc="<a href=#>Inner</a>"></iframe>
<script>
document.cookie = "session=1"; document.cookie = "kept=1; max-age=99999999999999999999";
localStorage.key = 1; scrollTo(10.5, 20.25); console.log(NaN, 1n, null, {a: [1]});
document.body.animate({opacity: [1, 0.9]}, {duration: Infinity});
throw new Error("expected");
</script>"""

WATCHED = "Accessibility Animation Audits DOM CSS DOMStorage Debugger Log Network Page Runtime"


class AwkwardSite(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path == "/" else 404)
        self.send_header("Content-Type", "text/html")
        self.send_header("Set-Cookie", "served=1")
        self.end_headers()
        self.wfile.write(AWKWARD_PAGE)

    def log_message(self, *args):
        pass


class Tab:
    """A bare blocking client, so that nothing but the bindings stands between us and the wire."""

    def __init__(self, socket):
        self.socket = socket
        self.events = []

    def receive(self):
        message = json.loads(self.socket.recv(timeout=30))
        if "method" in message:
            self.events.append(message)
        return message

    def send(self, command):
        request = {"id": 1, "method": command.__method__, "params": command}
        self.socket.send(msgspec.json.encode(request).decode())
        while "id" not in (reply := self.receive()):
            pass
        if "error" in reply:
            raise LookupError(reply["error"])
        return msgspec.json.decode(json.dumps(reply["result"]), type=command.__result__)


@pytest.fixture(scope="module")
def chromium_port():
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(start_browser(args=[offline])) as browser,
    ):
        yield browser.port


@pytest.fixture(scope="module")
def tab(chromium_port):
    site = http.server.ThreadingHTTPServer(("127.0.0.1", 0), AwkwardSite)
    threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    new_tab = urllib.request.Request(f"http://127.0.0.1:{chromium_port}/json/new", method="PUT")
    with opener.open(new_tab, timeout=30) as response:
        address = json.load(response)["webSocketDebuggerUrl"]
    with site, connect(address, proxy=None, max_size=None) as socket:
        tab = Tab(socket)
        for domain in WATCHED.split():
            tab.send(getattr(protocol, names.snake_case(domain)).Enable())
        tab.send(
            emulation.SetDeviceMetricsOverride(
                width=801, height=603, device_scale_factor=1.37, mobile=False
            )
        )
        tab.send(page.Navigate(url=f"http://127.0.0.1:{site.server_port}/"))
        while not {
            "Runtime.exceptionThrown",
            "Page.loadEventFired",
            "Animation.animationStarted",
        } <= {event["method"] for event in tab.events}:
            tab.receive()
        yield tab
        site.shutdown()


def test_whole_page_replies_decode(tab):
    tree = tab.send(accessibility.GetFullAXTree())
    assert "Go" in [node.name.value for node in tree.nodes if node.name]
    captured = tab.send(
        dom_snapshot.CaptureSnapshot(
            computed_styles=["cursor"], include_dom_rects=True, include_paint_order=True
        )
    )
    assert "Collapsed" in captured.strings
    assert tab.send(page.GetLayoutMetrics()).css_visual_viewport.page_y > 0
    assert len(tab.send(page.GetResourceTree()).frame_tree.child_frames) == 1
    assert tab.send(page.GetNavigationHistory()).entries[-1].title == "Awkward"
    assert {c.name for c in tab.send(network.GetCookies()).cookies} == {"session", "kept", "served"}
    document = tab.send(runtime.Evaluate(expression="document")).result.object_id
    found = tab.send(dom_debugger.GetEventListeners(object_id=document, depth=-1, pierce=True))
    assert [listener.type for listener in found.listeners] == ["click"]


def test_replies_about_each_element_decode(tab):
    root = tab.send(dom.GetDocument(depth=-1, pierce=True)).root
    boxes = []
    for node_id in tab.send(dom.QuerySelectorAll(node_id=root.node_id, selector="*")).node_ids:
        tab.send(accessibility.GetPartialAXTree(node_id=node_id))
        tab.send(css.GetMatchedStylesForNode(node_id=node_id))
        if tab.send(dom.GetContentQuads(node_id=node_id)).quads:
            boxes.append(tab.send(dom.GetBoxModel(node_id=node_id)).model)
    assert any(box.shape_outside for box in boxes)


def test_events_decode(tab):
    by_method = {
        value.__method__: value
        for domain in protocol.DOMAINS
        for value in vars(getattr(protocol, domain)).values()
        if isinstance(value, type) and protocol.Event in value.__bases__
    }
    decoded = {
        type(msgspec.json.decode(json.dumps(event["params"]), type=by_method[event["method"]]))
        for event in tab.events
        if event["method"] in by_method
    }
    assert {page.FrameNavigated, network.ResponseReceived, runtime.ConsoleAPICalled} <= decoded


def test_none_and_unset_reach_the_page_as_null_and_undefined(tab):
    result = tab.send(
        runtime.CallFunctionOn(
            object_id=tab.send(runtime.Evaluate(expression="window")).result.object_id,
            function_declaration="(a, b) => `${a} ${b}`",
            arguments=[runtime.CallArgument(value=None), runtime.CallArgument()],
        )
    )
    assert result.result.value == "null undefined"
    assert tab.send(runtime.Evaluate(expression="null")).result.value is None
    assert tab.send(runtime.Evaluate(expression="undefined")).result.value is msgspec.UNSET


USE_GENERATED = """
import msgspec, live
from cdp_client.protocol import Command
assert issubclass(live.dom.GetBoxModel, Command)
assert msgspec.structs.fields(live.page.FrameNavigated)[0].type is live.page.Frame
for domain in live.DOMAINS:
    for value in vars(getattr(live, domain)).values():
        if isinstance(value, type) and issubclass(value, msgspec.Struct):
            msgspec.json.Decoder(value)
import sys
assert not [name for name in sys.modules if name.startswith("cdp_client.protocol.web")]
print(live.page.CaptureScreenshotResult.__annotations__["data"])
"""


def test_generates_a_working_package_from_the_browser(chromium_port, tmp_path, monkeypatch):
    # A proxy that cannot even be parsed: using it would fail without reaching anything.
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:not-a-port")
    monkeypatch.setenv("no_proxy", "")
    arguments = ["--from-browser", str(chromium_port), "--out", str(tmp_path / "live")]
    assert cli.main(arguments) == 0
    assert cli.main([*arguments, "--check"]) == 0
    done = subprocess.run(
        [sys.executable, "-c", USE_GENERATED], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("str\n", "")
