"""Reading a user's text file, and replacing one of the same kind in one step or not at all."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from cdp_client.errors import InvalidInputError
from cdp_client.util.text import decode_text, printable

FilePath = str | os.PathLike[str]


class FileKind(NamedTuple):
    name: str
    #: Whether an existing file is of this kind, and so may be replaced.
    fits: Callable[[Path], bool]


def starting_with(*signatures: bytes) -> Callable[[Path], bool]:
    def fits(path: Path) -> bool:
        with open(path, "rb") as file:
            return file.read(max(map(len, signatures))).startswith(signatures)

    return fits


PICTURE = FileKind("a PNG or JPEG picture", starting_with(b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"))
PDF = FileKind("a PDF", starting_with(b"%PDF-"))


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


def replace_file(path: FilePath, data: bytes, kind: FileKind, *, private: bool = False) -> None:
    with replacing(path, kind, private=private) as file:
        file.write(data)


@contextmanager
def replacing(path: FilePath, kind: FileKind, *, private: bool = False) -> Iterator[BinaryIO]:
    """A draft that takes the place of `path` if the block ends well. Links to `path` hold.

    A `private` file is for its owner alone, from its first byte on.
    """
    mode = 0o600 if private else 0o666
    try:
        real = Path(os.path.realpath(os.path.expanduser(path)))
        if real.exists() and not (real.is_file() and os.access(real, os.W_OK)):
            raise OSError(0, "it is read-only, or not a file")
        if real.exists() and real.stat().st_size and not kind.fits(real):
            raise InvalidInputError(
                f"{printable(str(path))} exists and is not {kind.name}, so it was not replaced.",
                hint="Give another name, or remove that file first.",
            )
        real.parent.mkdir(parents=True, exist_ok=True)
        draft = real.with_name(f".{secrets.token_hex(8)}.tmp")
        try:
            with open(draft, "xb", opener=lambda name, how: os.open(name, how, mode)) as file:
                if real.exists() and not private:
                    shutil.copymode(real, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, real)
        finally:
            with suppress(OSError):
                draft.unlink()
    except InvalidInputError:  # It is a ValueError too.
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InvalidInputError(
            f"{printable(str(path))} cannot be written: {cause}.",
            hint="It is as it was. Check its folder, its permissions and the disk.",
        ) from None
