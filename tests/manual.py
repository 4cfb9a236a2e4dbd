"""Where the Python 3.11 manual is. Its HTML pages are the tests' large, real documents."""

import os
import sys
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
