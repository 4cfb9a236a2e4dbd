"""Reading a user's text file, and replacing a file in one step or not at all."""

from __future__ import annotations

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from cdp_client.errors import InvalidInputError
from cdp_client.model.text import decode_text, printable

FilePath = str | os.PathLike[str]


def checked_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in str(path):
        raise InvalidInputError(f"{printable(repr(path))} is not a path.")
    return Path(os.path.expanduser(path)).absolute()


def read_text(path: FilePath) -> str:
    try:
        return decode_text(checked_path(path).read_bytes())
    except OSError as error:
        cause, hint = error.strerror, "Check its path."
    except UnicodeDecodeError:
        cause, hint = "it is not UTF-8 or UTF-16 text", "Save it as UTF-8."
    raise InvalidInputError(f"{printable(str(path))} cannot be read: {cause}.", hint=hint)


def replace_file(path: FilePath, data: bytes, *, private: bool = False) -> None:
    """A `private` file is for its owner alone, from its first byte on."""
    mode = 0o600 if private else 0o666
    try:
        real = Path(os.path.realpath(os.path.expanduser(path)))
        if real.exists() and not (real.is_file() and os.access(real, os.W_OK)):
            raise OSError(0, "it is read-only, or not a file")
        real.parent.mkdir(parents=True, exist_ok=True)
        draft = real.with_name(f".{secrets.token_hex(8)}.tmp")
        try:
            with open(draft, "xb", opener=lambda name, how: os.open(name, how, mode)) as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if real.exists() and not private:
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
