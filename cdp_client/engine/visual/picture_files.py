"""The format that a screenshot's file name asks for."""

from __future__ import annotations

import os
from pathlib import Path

from cdp_client.driver.visual.screenshot import Format
from cdp_client.errors import InvalidInputError
from cdp_client.model.text import printable

_FORMATS: dict[str, Format] = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg"}


def format_of(path: object) -> Format:
    if path is None:
        return "png"
    name = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if isinstance(name, str) and (format := _FORMATS.get(Path(name).suffix.lower())):
        return format
    raise InvalidInputError(
        f"{printable(repr(name or path))} is not the name of a PNG or JPEG file.",
        hint="End the name in .png, .jpg or .jpeg. To picture an element, give it as the region.",
    )
