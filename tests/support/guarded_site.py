"""A loopback site that records requests' headers, and wants a password under /private."""

import base64

from tests.support.site import Handler, Site

USER, PASSWORD = "ada", "open-sesame"
_EXPECTED = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()


class GuardedSite(Site):
    """As a proxy it wants the same password, and answers every request itself."""

    def __init__(self):
        self.seen = []
        super().__init__()
        self.RequestHandlerClass = _Guard

    def headers_of(self, path):
        return [headers for seen, headers in self.seen if seen == path]


class _Guard(Handler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers))
        if self.path.startswith("http") and self.headers["Proxy-Authorization"] != _EXPECTED:
            self._challenge(407, "Proxy-Authenticate")
        elif self.path.startswith("/private") and self.headers["Authorization"] != _EXPECTED:
            self._challenge(401, "WWW-Authenticate")
        else:
            super().do_GET()

    def _challenge(self, status, header):
        self.send_response(status)
        self.send_header(header, 'Basic realm="tests"')
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"no")
