"""The `cdp` command, derived from the operations in `cdp_client.ops`.

A running keeper has typer loaded already, so it is offered the command line first. That way
imports only a little of the standard library. Whatever it declines is parsed here, by `run.py`.
"""

from __future__ import annotations

import os
import sys
from contextlib import closing
from itertools import takewhile

from cdp_client.cli import output
from cdp_client.keeper.connection import connect_if_running


def main() -> int:
    """Run the command line and return its exit status."""
    arguments = sys.argv[1:]
    try:
        if (status := _run_in_keeper(arguments)) is not None:
            return status
        from cdp_client.cli.run import run

        return run(arguments)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        from cdp_client.cli.failures import print_failure
        from cdp_client.ops.calls import failure_from
        from cdp_client.spelling import CLI, spelled_for

        # Not taken from the parser, so that usage errors are JSON too.
        as_json = "--json" in takewhile("--".__ne__, arguments)
        with spelled_for(CLI):
            return print_failure(failure_from(error), as_json=as_json)


def _run_in_keeper(arguments: list[str]) -> int | None:
    """The exit status, or None if nothing was done."""
    if not arguments or arguments[0].startswith(("-", "mcp", "batch")) or "--once" in arguments:
        return None
    # Only a guess: the keeper parses the line, and declines one that is meant for another.
    endpoint = _guess_option(arguments, "--cdp", "CDP_URL")
    session = _guess_option(arguments, "--session", "CDP_SESSION") or "default"
    if (connection := connect_if_running(endpoint, session)) is None:
        return None
    with closing(connection):
        if (accepted := connection.offer(arguments)) is None:
            return None
        as_json = accepted["as_json"]
        outcome = connection.await_outcome(
            accepted["seconds"], lambda note: output.print_note(note, as_json=as_json)
        )
    if outcome["type"] == "Failure":
        from cdp_client.cli.failures import print_failure
        from cdp_client.keeper.messages import to_failure

        return print_failure(to_failure(outcome), as_json=as_json)
    output.print_text(outcome["text"], accepted["text_format"])
    return int(outcome["exit_status"])


def _guess_option(arguments: list[str], option: str, variable: str) -> str | None:
    value = os.environ.get(variable) or None
    words = takewhile("--".__ne__, arguments)
    for word in words:
        name, equals, attached = word.partition("=")
        if name == option:
            value = attached if equals else next(words, None)
    return value
