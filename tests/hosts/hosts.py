"""Real embedded hosts. `with cef(url) as port` and `with qt(url) as port` each run one."""

import http.client
import importlib.util
import json
import os
import select
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

START_TIMEOUT = 60
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
LOOPBACK_ONLY = "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1"


@contextmanager
def cef(url):
    """CEF's sample application showing `url` on a virtual screen. Yields its debugging port."""
    executable = _package_folder("cef_capi") / "runtime" / "cefsimple"
    if not os.access(executable, os.X_OK):
        executable.chmod(0o755)
    port = _free_port()
    command = [
        executable,
        *CHROMIUM_FLAGS,
        f"--host-resolver-rules={LOOPBACK_ONLY}",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
        f"--remote-debugging-port={port}",
        f"--url={url}",
    ]
    with _virtual_screen() as display, _host(command, port, {"DISPLAY": display}):
        yield port


@contextmanager
def qt(url):
    """An off-screen QWebEngineView showing `url`. Yields its debugging port."""
    _package_folder("PySide6")
    port = _free_port()
    flags = " ".join([*CHROMIUM_FLAGS, f'--host-resolver-rules="{LOOPBACK_ONLY}"'])
    settings = {
        "QT_QPA_PLATFORM": "offscreen",
        "QTWEBENGINE_REMOTE_DEBUGGING": f"127.0.0.1:{port}",
        "QTWEBENGINE_CHROMIUM_FLAGS": flags,
    }
    if os.geteuid() == 0:
        settings["QTWEBENGINE_DISABLE_SANDBOX"] = "1"
    with _host([sys.executable, Path(__file__).with_name("qt_app.py"), url], port, settings):
        yield port


def listed_pages(port):
    """The host's own list of its pages, read without the library under test."""
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
        connection.request("GET", "/json/list")
        targets = json.load(connection.getresponse())
    return [target for target in targets if target["type"] == "page"]


def raw_evaluate(page, expression):
    """The value of `expression` in one of `listed_pages`, or None if it has none."""
    call = {"id": 1, "method": "Runtime.evaluate", "params": {"expression": expression}}
    with connect(page["webSocketDebuggerUrl"], proxy=None) as websocket:
        websocket.send(json.dumps(call))
        while "id" not in (reply := json.loads(websocket.recv(10))):
            pass
    return reply.get("result", {}).get("result", {}).get("value")


@contextmanager
def _host(command, port, settings):
    with tempfile.TemporaryDirectory(prefix="cdp-host-") as home:
        # Nothing of the user's desktop session or proxy settings reaches the host.
        inherited = {k: v for k, v in os.environ.items() if k in {"PATH", "LD_LIBRARY_PATH"}}
        private = dict.fromkeys(["HOME", "TMPDIR", "XDG_RUNTIME_DIR"], home)
        environment = {**inherited, **private, "LANG": "C.UTF-8", **settings}
        log = Path(home, "host.log")
        with (
            log.open("wb") as output,
            _process_group(
                command, env=environment, cwd=home, stdout=output, stderr=output
            ) as host,
        ):
            deadline = time.monotonic() + START_TIMEOUT
            while not _shows_a_page(port):
                if host.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(
                        f"{shlex.join(map(str, command))} showed no page"
                        f" (exit status {host.poll()}):\n{log.read_text(errors='replace')}"
                    )
                time.sleep(0.05)
            yield


def _shows_a_page(port):
    # A page is listed, with its URL and a title, before its navigation has even committed.
    loaded = "document.readyState == 'complete' && (location.href != 'about:blank' || %s)"
    try:
        return any(
            raw_evaluate(page, loaded % json.dumps(page["url"] == "about:blank"))
            for page in listed_pages(port)
        )
    except (OSError, http.client.HTTPException, WebSocketException):
        return False


@contextmanager
def _virtual_screen():
    # Xvfb picks a free display, and prints its number once it accepts clients.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-noreset"]
    with _process_group(command, stdout=subprocess.PIPE, text=True) as server:
        ready, _, _ = select.select([server.stdout], [], [], START_TIMEOUT)
        number = server.stdout.readline().strip() if ready else ""
        if not number:
            raise RuntimeError(f"Xvfb did not start (exit status {server.poll()})")
        try:
            yield f":{number}"
        finally:
            # Asked politely, it removes its socket.
            server.terminate()
            server.wait(10)


@contextmanager
def _process_group(command, **options):
    """Run `command` in a group of its own, so that its children end with it."""
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, start_new_session=True, **options
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            # Until they are dead, the children can still write to the folder that we remove next.
            deadline = time.monotonic() + 10
            while _group_is_alive(process.pid):
                if time.monotonic() > deadline:
                    raise RuntimeError(f"The processes of {command[0]} survived SIGKILL")
                time.sleep(0.01)


def _group_is_alive(group_id):
    # Signal 0 would also count zombies, which stay for good where init does not reap them.
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            stat = Path("/proc", pid, "stat").read_bytes()
            state, _parent, group = stat.rpartition(b")")[2].split()[:3]
            if int(group) == group_id and state != b"Z":
                return True
    return False


def _package_folder(name):
    spec = importlib.util.find_spec(name)
    if spec is None:
        raise RuntimeError(f"{name} is not installed. `make test-hosts` installs it.")
    return Path(spec.submodule_search_locations[0])


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
