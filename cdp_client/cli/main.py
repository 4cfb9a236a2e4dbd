"""One run of `cdp`: parse, perform, print, and turn any failure into a message."""

from __future__ import annotations

from itertools import takewhile

from cdp_client.cli import output
from cdp_client.cli.aliases import expand
from cdp_client.cli.app import parse
from cdp_client.cli.dispatch import perform
from cdp_client.ops.calls import Failure, failure_from
from cdp_client.ops.version import client_version


def run(arguments: list[str]) -> int:
    # Known before parsing, so that usage errors are JSON too.
    as_json = "--json" in takewhile("--".__ne__, arguments)
    try:
        return _dispatch(arguments)
    except Exception as error:
        failure = failure_from(error)
        output.print_error(failure, as_json=as_json)
        return failure.exit_status


def _dispatch(arguments: list[str]) -> int:
    if arguments[:1] in (["--version"], ["-V"]):
        output.print_text(f"cdp {client_version()}")
        return 0
    if arguments[:1] == ["mcp"]:
        from cdp_client.mcp.command import main

        return main(arguments[1:])
    if arguments[:1] == ["batch"]:
        from cdp_client.cli.batch import run_batch

        return run_batch(arguments[1:])
    if arguments and (text := _completion(arguments[0], arguments[1:])) is not None:
        output.print_text(text)
        return 0
    arguments = arguments and expand(arguments)
    wants_overview = arguments[:1] in ([], ["--help"], ["-h"])
    command = None if wants_overview else parse(arguments[0], arguments[1:])
    if command is None:
        from cdp_client.cli.help import command_help, overview

        output.print_text(overview() if wants_overview else command_help(arguments[0]))
        return 0
    if command.many.from_ is not None:
        from cdp_client.cli.many_pages import snapshot_list

        return snapshot_list(command)
    as_json = command.cli_options.json
    outcome = perform(command)
    if isinstance(outcome, Failure):
        output.print_error(outcome, as_json=as_json)
    else:
        output.print_text(outcome.text, "plain" if as_json else command.operation.text_format)
    return outcome.exit_status


def _completion(name: str, arguments: list[str]) -> str | None:
    """What to print, if the command is about shell completion."""
    if name == "__complete":
        from cdp_client.cli.completion import candidates

        return "\n".join(candidates(arguments))
    if name in ("--show-completion", "--install-completion"):
        from cdp_client.cli.completion_scripts import install, show

        return show(arguments) if name == "--show-completion" else install(arguments)
    return None
