"""Tell a file from a web address."""

from __future__ import annotations

import os
import re
from pathlib import Path

from cdp_client.errors import InvalidInputError
from cdp_client.util.access import limits
from cdp_client.util.urls import normalize_url, redact_url

_PATH_START = re.compile(r"[./\\~]|[A-Za-z]:[/\\]")
# Endings that are not also top-level domains, as .md and .zip are.
_FILE_ENDING = re.compile(r"\.(?:[xsm]?html?|mht|svg|xml|pdf|txt|json|php|png|jpe?g)\Z", re.I)


def resolve_location(text: str, folder: Path) -> str:
    """The URL for a URL or a file name as typed in `folder`. An existing file wins over a host."""
    url = _locate(text, folder)
    limits().check_url(url)
    return url


def _locate(text: str, folder: Path) -> str:
    name = re.split(r"[?#]", text, maxsplit=1)[0]
    for candidate in (text, name):
        path = folder / os.path.expanduser(candidate)
        if os.path.isfile(path):
            limits().check_path(path)
            if not os.access(path, os.R_OK):
                raise InvalidInputError(f"Cannot read {path}.", hint="Check its permissions.")
            return _file_url(path) + text[len(candidate) :]
    if not _looks_like_path(name):
        return normalize_url(text)
    limits().check_path(path)  # Or the error would tell what exists.
    if os.path.isdir(path):
        raise InvalidInputError(
            f"{path} is a folder, not a file.", hint="Name a file in it, such as index.html."
        )
    raise InvalidInputError(
        f"No such file: {redact_url(str(path))}",
        hint="Check the path. If it is a web address, start it with http:// or https://.",
    )


def _file_url(path: Path) -> str:
    # A browser folds ".." without following links, which can lead to a different file.
    return (path.parent.resolve() / path.name if ".." in path.parts else path).as_uri()


def _looks_like_path(name: str) -> bool:
    if _PATH_START.match(name):
        return True
    first = re.split(r"[/\\]", name.strip(), maxsplit=1)[0]
    if not first or ":" in first or first.lower() == "localhost":
        return False
    return "." not in first or _FILE_ENDING.search(first) is not None
