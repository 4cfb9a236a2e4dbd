"""Pages served on loopback under two sites, 127.0.0.1 and localhost."""

import contextlib
import http.server
import threading
import urllib.parse

# Synchronous, so a hit has been counted by the time that the event's handler returns.
PRELUDE = (
    "<!doctype html><meta charset=utf-8><script>function hit(n){const x=new XMLHttpRequest;"
    "x.open('GET','/hit?'+encodeURIComponent(n),false);x.send()}</script>"
)


class Site(http.server.ThreadingHTTPServer):
    """`?delay=S` slows any reply, and an unknown path gets 204."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.here = f"http://127.0.0.1:{self.server_port}"
        self.there = f"http://localhost:{self.server_port}"
        self.hits = []
        self.posts = []
        self.replies = {}
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def expand(self, text):
        return text.replace("{here}", self.here).replace("{there}", self.there)

    def page(self, html, path="/", status=200):
        body = PRELUDE + self.expand(html)
        return self.reply(path, body, status, {"Content-Type": "text/html"})

    def reply(self, path, body="", status=200, headers=None):
        data = body.encode() if isinstance(body, str) else body
        self.replies[path] = (status, headers or {}, data)
        return self.here + path

    def __exit__(self, *exc_info):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        url = urllib.parse.urlsplit(self.path)
        if url.path == "/hit":
            self.server.hits.append(urllib.parse.unquote(url.query))
        if url.query.startswith("delay="):
            self.server.closing.wait(float(url.query.removeprefix("delay=")))
        status, headers, body = self.server.replies.get(url.path, (204, {}, b""))
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def do_POST(self):
        self.server.posts.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        self.do_GET()

    def log_message(self, *args):
        pass
