"""Where the Python 3.11 manual is. Its HTML pages are the tests' large, real documents."""

import contextlib
import functools
import http.server
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

DEBIAN_HTML = "usr/share/doc/python3.11/html"
UNPACKED_ROOT = Path(sys.prefix, "share", "python-manual")


def manual_dir() -> Path:
    """The folder that holds the manual's index.html and library/."""
    chosen = os.environ.get("PYTHON_MANUAL")
    folders = [Path(chosen)] if chosen else [Path("/", DEBIAN_HTML), UNPACKED_ROOT / DEBIAN_HTML]
    for folder in folders:
        if (folder / "library" / "json.html").is_file():
            return folder.resolve()
    raise FileNotFoundError(
        f"The Python manual is not in {' or '.join(map(str, folders))}. Set PYTHON_MANUAL to"
        " the folder of its HTML pages, or leave that unset and run `make manual`."
    )


class _QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextlib.contextmanager
def served_manual() -> Iterator[str]:
    """Its URL on loopback, ending in a slash."""
    handler = functools.partial(_QuietHandler, directory=manual_dir())
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
