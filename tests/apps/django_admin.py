"""Django's admin for a small library, on a loopback port with a database of its own."""

import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

USER = "admin"
PASSWORD = "correct horse battery"


@contextlib.contextmanager
def django_admin(parent=None):
    """Yield the admin's URL. It starts with 40 authors, 4 genres and 3 books, in `parent/*/db`."""
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        log = Path(folder, "server.log")
        settings = {"LIBRARY_FOLDER": folder, "LIBRARY_USER": USER, "LIBRARY_PASSWORD": PASSWORD}
        with (
            log.open("w") as errors,
            subprocess.Popen(
                [sys.executable, "-m", "library.serve"],
                cwd=Path(__file__).parent,
                env=os.environ | settings,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            ) as server,
        ):
            try:
                port = server.stdout.readline().strip()
                assert port, f"Django did not start:\n{log.read_text()}"
                yield f"http://127.0.0.1:{port}/admin/"
            finally:
                server.terminate()
