"""Compares and writes the generated folder, touching only files that the generator made."""

from pathlib import Path

from protocol_gen.emit import MARK
from protocol_gen.errors import GeneratorError

_NOT_GENERATED = {"_base.py", "__pycache__"}


def differences(files: dict[str, str], folder: Path) -> list[str]:
    """One line for each file that is missing, stale or extra."""
    found = [f"extra: {path.name}" for path in _extras(files, folder)]
    for name, text in files.items():
        if not (folder / name).is_file():
            found.append(f"missing: {name}")
        elif _read(folder / name) != text:
            found.append(f"stale: {name}")
    return sorted(found)


def write(files: dict[str, str], folder: Path) -> list[Path]:
    """Bring `folder` up to date, and return the extra files that were not ours to remove."""
    for name in files:
        if (folder / name).exists() and not _is_generated(folder / name):
            raise GeneratorError(
                f"{folder / name} was not generated, so nothing was written. "
                "Move it away, or choose another folder with --out."
            )
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        path = folder / name
        if not path.exists() or _read(path) != text:
            path.write_text(text, encoding="utf-8", newline="\n")
    for path in filter(_is_generated, _extras(files, folder)):
        path.unlink()
    return _extras(files, folder)


def _extras(files: dict[str, str], folder: Path) -> list[Path]:
    known = files.keys() | _NOT_GENERATED
    return sorted(p for p in folder.glob("*") if p.name not in known and p.name[0] != ".")


def _read(path: Path) -> str:
    # Text mode, so that a checkout with CRLF line ends counts as current.
    return path.read_text(encoding="utf-8", errors="replace")


def _is_generated(path: Path) -> bool:
    return path.is_file() and _read(path).startswith(MARK)
