"""Unpack the Python manual into the virtual environment, unless the tests can already find it.

Unpacking needs no root, and also works in container images that tell dpkg to drop /usr/share/doc.
"""

from __future__ import annotations

import io
import os
import tempfile
import urllib.request
import zipfile
from pathlib import Path

from scripts.system import say, unpack_debs
from tests.manual import DEBIAN_HTML, UNPACKED_ROOT, manual_dir

# The manual's pages link to the two script libraries.
DEBIAN_PACKAGES = ["python3.11-doc", "libjs-jquery", "libjs-underscore"]
ARCHIVE_URL = "https://www.python.org/ftp/python/doc/3.11.2/python-3.11.2-docs-html.zip"


def main() -> None:
    try:
        manual_dir()
    except FileNotFoundError as error:
        if os.environ.get("PYTHON_MANUAL"):
            raise SystemExit(str(error)) from None
        _fetch()


def _fetch() -> None:
    say(f"Unpacking the Python manual into {UNPACKED_ROOT}")
    UNPACKED_ROOT.parent.mkdir(exist_ok=True)
    # Moved into place at the end, so that an interrupted run leaves no half of a manual.
    with tempfile.TemporaryDirectory(dir=UNPACKED_ROOT.parent) as folder:
        root = Path(folder, "root")
        if not unpack_debs(DEBIAN_PACKAGES, root):
            unpack_archive(ARCHIVE_URL, root / DEBIAN_HTML)
        root.rename(UNPACKED_ROOT)


def unpack_archive(url: str, destination: Path) -> None:
    """Download a zip file that holds one folder, and make `destination` that folder."""
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            archive = zipfile.ZipFile(io.BytesIO(response.read()))
    except (OSError, zipfile.BadZipFile) as error:
        raise SystemExit(
            f"Could not download {url}: {error}\n"
            "Set PYTHON_MANUAL to a folder with the HTML pages of the Python 3.11 manual."
        ) from None
    archive.extractall(destination.parent)
    (destination.parent / Path(archive.namelist()[0]).parts[0]).rename(destination)


if __name__ == "__main__":
    main()
