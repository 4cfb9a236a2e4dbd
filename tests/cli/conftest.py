import os
import shutil
import socket
import subprocess
import sysconfig
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Cdp:
    """The installed `cdp` command, run in a folder of its own."""

    def __init__(self, folder):
        self.path = shutil.which("cdp", path=sysconfig.get_path("scripts"))
        assert self.path, "the package is not installed"
        self.folder = folder

    def start(self, *arguments, env=None, **options):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("CDP_") and name != "NO_COLOR"
        }
        return subprocess.Popen(
            [self.path, *map(str, arguments)],
            env=inherited | {name: str(value) for name, value in (env or {}).items()},
            cwd=self.folder,
            encoding="utf-8",
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        )

    def __call__(self, *arguments, status=0, **options):
        with self.start(*arguments, **options) as process:
            try:
                out, err = process.communicate(timeout=90)
            finally:
                process.kill()
        assert "Traceback" not in err
        assert process.returncode == status, (out, err)
        return subprocess.CompletedProcess(arguments, status, out, err)


@pytest.fixture
def cdp(tmp_path):
    return Cdp(tmp_path)


class OddAnswers(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self.headers)
        if self.path == "/hang":
            self.server.hanging.set()
            self.server.finished.wait()
            return
        body = b"" if self.path == "/empty" else b"<h1>Nothing here</h1>"
        self.send_response({"/empty": 204, "/download": 200}.get(self.path, 404))
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        if self.path == "/download":
            self.send_header("Content-Disposition", "attachment; filename=cdp-test.html")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    """Serves /hang, /empty, /download and otherwise 404; `.seen` holds the requests' headers."""
    with ThreadingHTTPServer(("127.0.0.1", 0), OddAnswers) as running:
        running.address = f"127.0.0.1:{running.server_port}"
        running.seen, running.hanging, running.finished = [], threading.Event(), threading.Event()
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.finished.set()
        running.shutdown()


@pytest.fixture
def dead_port():
    """A port that is ours, with nothing listening on it."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]
