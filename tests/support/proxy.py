"""An HTTP proxy on loopback that forwards nothing: it answers every request itself."""

import base64
import http.server
import threading


class Proxy(http.server.ThreadingHTTPServer):
    def __init__(self, login=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.wanted = login and "Basic " + base64.b64encode(login.encode()).decode()
        self.served = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *exc_info):
        self.shutdown()
        self.server_close()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        is_allowed = self.headers.get("Proxy-Authorization") == self.server.wanted
        if is_allowed:
            self.server.served.append(self.path)
        body = b"<title>Proxied</title>" if is_allowed else b"Who are you?"
        self.send_response(200 if is_allowed else 407)
        self.send_header("Proxy-Authenticate", 'Basic realm="proxy"')
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass
