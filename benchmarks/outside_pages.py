"""Pages that others wrote, fetched from their registries and served on loopback."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

from cdp_client import Page
from tests.apps.django_admin import PASSWORD, USER, django_admin
from tests.manual import manual_dir

NPM_PACKAGES = {"adminlte": "admin-lte@3.2.0", "sbadmin": "startbootstrap-sb-admin-2@4.1.4"}
UNPACKED = Path(sys.prefix, "share", "benchmark-pages")


class _Offline(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        # The themes link to fonts and pictures on other hosts.
        self.send_header("Content-Security-Policy", "default-src 'self' 'unsafe-inline' data:")
        super().end_headers()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def _serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Offline, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def _from_npm(package: str) -> Path:
    folder = UNPACKED / package
    if not folder.is_dir():
        npm = shutil.which("npm") or sys.exit("npm is needed to fetch the pages.")
        UNPACKED.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=UNPACKED) as scratch:
            subprocess.run([npm, "pack", "-s", package], cwd=scratch, check=True, stdout=sys.stderr)
            shutil.unpack_archive(next(Path(scratch).glob("*.tgz")), scratch, filter="data")
            Path(scratch, "package").rename(folder)
    return folder


@contextmanager
def sites() -> Iterator[dict[str, str]]:
    """Each site's address, by its name."""
    if find_spec("django") is None:
        sys.exit("Django is needed. Run: make .venv/.installed-apps")
    folders = {"manual": manual_dir()} | {name: _from_npm(p) for name, p in NPM_PACKAGES.items()}
    with ExitStack() as stack:
        served = {name: stack.enter_context(_serving(path)) for name, path in folders.items()}
        yield served | {"django": stack.enter_context(django_admin())}


async def visit(page: Page, addresses: dict[str, str], place: str) -> None:
    """Open a place such as `manual:library/json.html`."""
    site, _, path = place.partition(":")
    await page.goto(addresses[site] + path)
    if site == "django" and "/login/" in page.url:
        await page.get_by_label("Username").fill(USER)
        await page.get_by_label("Password").fill(PASSWORD)
        await page.get_by_role("button", name="Log in").click()
    await page.wait_for_load_state("load")
