"""Reading manifests from files, and replacing those files in one step."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from cdp_client.engine.files import FileKind, replace_file
from cdp_client.errors import ManifestError
from cdp_client.model.flows.manifest import Manifest
from cdp_client.model.flows.manifest_text import MOST_BYTES, check_document, parse_document
from cdp_client.model.text import printable

FilePath = str | os.PathLike[str]


@contextmanager
def naming(path: FilePath | None) -> Iterator[None]:
    """Put the file's name before a fault that is found in it."""
    try:
        yield
    except ManifestError as error:
        if path is None:
            raise
        raise ManifestError(f"{printable(str(path))}: {error.message}", hint=error.hint) from None


def read_checked(path: FilePath) -> tuple[dict[str, Any], Manifest]:
    with naming(path):
        try:
            with open(path, "rb") as file:
                data = file.read(MOST_BYTES + 1)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ManifestError(f"cannot be read: {cause}.", hint="Check its path.") from None
        document = parse_document(data)
        return document, check_document(document)


def load_manifest(path: FilePath) -> Manifest:
    """Read and check a manifest. A fault is reported with its line or JSON path."""
    return read_checked(path)[1]


def read_document(path: FilePath) -> dict[str, Any]:
    """The checked JSON itself, for a rewrite that keeps unknown keys."""
    return read_checked(path)[0]


def _is_manifest(path: Path) -> bool:
    with suppress(ManifestError):
        read_checked(path)
        return True
    return False


def write_document(path: FilePath, document: Mapping[str, Any]) -> None:
    """Write UTF-8 JSON atomically. An existing file keeps its mode, line ends and links to it."""
    text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
    with naming(path):  # What could not be read back must not replace what can.
        check_document(parse_document(text.encode(errors="backslashreplace")))
    with suppress(OSError):
        if os.path.isfile(path) and b"\r\n" in Path(path).read_bytes()[:4096].replace(b"\0", b""):
            text = text.replace("\n", "\r\n")
    replace_file(path, text.encode(), FileKind("a manifest", _is_manifest))
