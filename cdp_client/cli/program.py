"""One run of `cdp`: parse, perform, print, and turn any failure into a message."""

from __future__ import annotations

from itertools import takewhile
from pathlib import Path

from cdp_client.cli import output
from cdp_client.cli.commands import overview, parse
from cdp_client.errors import CdpError
from cdp_client.model.urls import redact_url
from cdp_client.ops.version import client_version


class InternalError(CdpError):
    """A fault of ours, shown without a traceback."""

    code = "internal_error"
    hint = "This is a bug in cdp. Please report it with this message and `cdp doctor`'s output."


def run(arguments: list[str]) -> int:
    # Known before parsing, so that usage errors are JSON too.
    as_json = "--json" in takewhile("--".__ne__, arguments)
    try:
        return _dispatch(arguments)
    except Exception as error:
        failure = _as_cdp_error(error)
        output.print_error(failure, as_json=as_json)
        return failure.exit_status


def _dispatch(arguments: list[str]) -> int:
    if arguments[:1] in ([], ["--help"], ["-h"]):
        output.print_text(overview())
        return 0
    if arguments[0] in ("--version", "-V"):
        output.print_text(f"cdp {client_version()}")
        return 0
    call = parse(arguments[0], arguments[1:])
    if isinstance(call, str):
        output.print_text(call)
        return 0

    from cdp_client.cli.in_process import Interrupted, perform

    try:
        result = perform(call, lambda note: output.print_note(note, as_json=call.as_json))
    except Interrupted as interruption:
        return 128 + interruption.signal_number
    if call.as_json:
        output.print_text(result.to_json())
    else:
        output.print_text(str(result), call.operation.text_format)
    return result.exit_status


def _as_cdp_error(error: BaseException) -> CdpError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, CdpError):
        return error
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1:]
    place = "".join(f" at {Path(last.filename).name}:{last.lineno}" for last in frame)
    return InternalError(f"Unexpected {type(error).__name__}{place}: {redact_url(str(error))}")
