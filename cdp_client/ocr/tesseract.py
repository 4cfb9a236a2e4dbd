"""Read a line of text with the Tesseract program, for scripts that RapidOCR's model lacks."""

from __future__ import annotations

import os
import shutil
import subprocess

from cdp_client.errors import UnsupportedError
from cdp_client.util.text import printable, shorten

_LONGEST_RUN_SECONDS = 20
# The page is one line of text.
_ONE_LINE = "7"


def installed_languages() -> list[str]:
    """Tesseract's own names for them; none if the program is missing."""
    return _run(["--list-langs"]).splitlines()[1:] if shutil.which("tesseract") else []


def read_line(image: bytes, languages: str) -> tuple[str, float]:
    """The text, and the confidence of its least sure word. `languages` is as in `rus+eng`."""
    options = ["-l", languages, "--psm", _ONE_LINE, "-c", "tessedit_create_tsv=1"]
    rows = (line.split("\t") for line in _run(["-", "-", *options], image).splitlines()[1:])
    words = [(row[-1].strip(), float(row[-2]) / 100) for row in rows if row[-1].strip()]
    return " ".join(word for word, _ in words), min((sure for _, sure in words), default=0.0)


def _run(arguments: list[str], image: bytes = b"") -> str:
    try:
        done = subprocess.run(
            ["tesseract", *arguments],
            input=image,
            capture_output=True,
            timeout=_LONGEST_RUN_SECONDS,
            # Its threads cost more than they save on one line.
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise _failed(str(error)) from error
    complaint = done.stderr.decode(errors="replace").strip()
    # If one of several languages does not load, it goes on with the rest and exits with 0.
    if done.returncode or "Failed loading language" in complaint:
        raise _failed(complaint or f"exit status {done.returncode}")
    return done.stdout.decode(errors="replace")


def _failed(reason: str) -> UnsupportedError:
    return UnsupportedError(
        f"Tesseract failed: {printable(shorten(reason, 300))}",
        hint="Install it and the language's data again.",
    )
