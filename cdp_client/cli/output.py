"""Everything that `cdp` prints goes through here: UTF-8, with no raw control characters."""

from __future__ import annotations

import errno
import json
import os
import re
import sys
from contextlib import suppress
from typing import TextIO

from cdp_client.cli.hints import in_cli_terms
from cdp_client.errors import CdpError
from cdp_client.ops.calls import Failure
from cdp_client.ops.definition import TextFormat

# C0 but for the tab and the newline, DEL, C1, and the marks that reorder a line on screen.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SNAPSHOT_LINE = re.compile(
    r'^#.*|^( *- )([\w/-]+)( "(?:[^"\\\n]|\\.)*")?((?: \[[^]\n]*\])*)', re.MULTILINE
)
_VERDICT = re.compile(r"^(?:ok|FAIL)\b", re.MULTILINE)


class OutputError(CdpError):
    """The result could not be written."""

    code = "output_failed"
    hint = "Check the disk and the file that the output goes to."


def print_text(text: str, text_format: TextFormat = "plain") -> None:
    text = _harmless(text.rstrip("\n"))
    if not text:
        return
    if _shows_colour(sys.stdout):
        text = _coloured(text, text_format)
    try:
        _write_line(sys.stdout, text)
    except OSError as error:
        # A reader that has seen enough is no failure. Windows reports it as EINVAL.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise OutputError(f"Could not write the result: {error.strerror}.") from None


def print_note(note: str, *, as_json: bool) -> None:
    _print_aside(_json({"note": note}) if as_json else _labelled("note", "yellow", note))


def error_fields(error: Failure) -> dict[str, str]:
    return {"code": error.code, "message": error.message, "hint": in_cli_terms(error.hint)}


def print_error(error: Failure, *, as_json: bool) -> None:
    if as_json:
        _print_aside(_json({"error": error_fields(error)}))
    else:
        _print_aside(_labelled("error", "red", error.message))
        _print_aside(_labelled("hint", "cyan", in_cli_terms(error.hint)))


def _json(value: object) -> str:
    # Unlike orjson, this accepts the lone surrogates that undecodable arguments become.
    return _harmless(json.dumps(value, ensure_ascii=False))


def _labelled(label: str, colour: str, text: str) -> str:
    label += ":"
    if _shows_colour(sys.stderr):
        label = _style(label, colour, bold=True)
    return f"{label} " + _harmless(text).replace("\n", "\n  ")


def _print_aside(line: str) -> None:
    with suppress(OSError):
        _write_line(sys.stderr, line)


def _harmless(text: str) -> str:
    """Escape in the one form that JSON and quoted YAML both read back."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _write_line(stream: TextIO | None, line: str) -> None:
    if stream is None:  # The process was started with it closed.
        return
    unwritten = memoryview(f"{line}\n".encode(errors="backslashreplace"))
    try:
        while unwritten:  # Under PYTHONUNBUFFERED a write can be partial.
            unwritten = unwritten[stream.buffer.write(unwritten) :]
        stream.buffer.flush()
    except OSError:
        # Otherwise Python flushes again as it exits, and complains.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


def _shows_colour(stream: TextIO | None) -> bool:
    if stream is None or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # Windows' older console prints the escapes instead of obeying them.
    understood = os.name != "nt" or "WT_SESSION" in os.environ or "TERM" in os.environ
    return understood and stream.isatty()


def _coloured(text: str, text_format: TextFormat) -> str:
    if text_format == "snapshot":
        return _SNAPSHOT_LINE.sub(_coloured_node, text)
    if text_format == "checks":
        return _VERDICT.sub(lambda v: _style(v[0], "green" if v[0] == "ok" else "red"), text)
    return text


def _coloured_node(line: re.Match[str]) -> str:
    indent, role, name, marks = line.groups("")
    if not role:
        return _style(line[0], bold=True)
    parts = ((role, "cyan"), (name, "green"), (marks, "yellow"))
    return indent + "".join(_style(part, colour) for part, colour in parts if part)


def _style(text: str, colour: str | None = None, *, bold: bool | None = None) -> str:
    import typer  # Slow to import, and output to a pipe never needs it.

    return typer.style(text, colour, bold=bold)
