import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.cli.harness import private_cdp


@pytest.fixture
def cdp(tmp_path):
    with private_cdp(tmp_path) as command:
        yield command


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
