"""Print a failure, as text or as JSON."""

from __future__ import annotations

from cdp_client.cli import output
from cdp_client.ops.calls import Failure


def error_fields(failure: Failure) -> dict[str, str]:
    return {"code": failure.code, "message": failure.message, "hint": failure.hint}


def print_failure(failure: Failure, *, as_json: bool) -> int:
    """Returns its exit status."""
    output.print_error(error_fields(failure), as_json=as_json)
    return failure.exit_status
