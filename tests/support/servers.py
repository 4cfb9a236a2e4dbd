"""Loopback servers that stand between a test and a real browser, or in the place of one."""

import contextlib
import json
import select
import socket
import threading
import time

import anyio


class Server:
    def __init__(self, handle, host="127.0.0.1", port=0, tls=None):
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._listener = socket.create_server((host, port), family=family)
        self._handle, self._tls = handle, tls
        self.port = self._listener.getsockname()[1]

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client):
        with contextlib.suppress(OSError), client:
            if self._tls:
                with self._tls.wrap_socket(client, server_side=True) as secure:
                    self._handle(secure)
            else:
                self._handle(client)


def read_head(client):
    head = b""
    while not head.endswith(b"\r\n\r\n"):
        if not (byte := client.recv(1)):
            raise ConnectionError
        head += byte
    return head.decode()


def respond(client, status, body=""):
    client.sendall(f"HTTP/1.1 {status} X\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())


def answering(status, body=""):
    def handle(client):
        read_head(client)
        respond(client, status, body)

    return handle


def stay_silent(client):
    while client.recv(4096):
        pass


def relay(client, port, head=""):
    """Join the client to a local port, after sending that port what was already read."""
    with socket.create_connection(("127.0.0.1", port)) as upstream:
        upstream.sendall(head.encode())
        while True:
            for source in select.select([client, upstream], [], [])[0]:
                if not (data := source.recv(1 << 16)):
                    return
                (upstream if source is client else client).sendall(data)


@contextlib.contextmanager
def closed_port():
    """A port that refuses connections on both loopbacks, and that nobody else can take."""
    with socket.socket(socket.AF_INET6 if has_ipv6() else socket.AF_INET) as holder:
        if holder.family == socket.AF_INET6:
            holder.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        holder.bind(("", 0))
        yield holder.getsockname()[1]


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


async def call(link, method, **params):
    with anyio.fail_after(30):
        await link.transport.send(
            json.dumps({"id": 1, "method": method, "params": params}).encode()
        )
        while (message := json.loads(await link.transport.receive())).get("id") != 1:
            pass
    return message["result"]


async def is_browser(link):
    return "Chrome/" in (await call(link, "Browser.getVersion"))["userAgent"]


async def pages(link):
    targets = (await call(link, "Target.getTargets"))["targetInfos"]
    return [target for target in targets if target["type"] == "page"]


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
