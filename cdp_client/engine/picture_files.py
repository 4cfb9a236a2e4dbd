"""Where a screenshot goes. A file that is there already is replaced in one step, or not at all."""

from __future__ import annotations

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from cdp_client.driver.screenshot import Format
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


def write_picture(path: str | os.PathLike[str], data: bytes) -> None:
    try:
        real = Path(os.path.realpath(os.path.expanduser(path)))
        if real.exists() and not (real.is_file() and os.access(real, os.W_OK)):
            raise OSError(0, "it is read-only, or not a file")
        real.parent.mkdir(parents=True, exist_ok=True)
        draft = real.with_name(f".{secrets.token_hex(8)}.tmp")
        try:
            draft.write_bytes(data)
            if real.exists():
                shutil.copymode(real, draft)
            os.replace(draft, real)
        finally:
            with suppress(OSError):
                draft.unlink()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InvalidInputError(
            f"{printable(str(path))} cannot be written: {cause}.",
            hint="Check its folder, its permissions and the disk.",
        ) from None
