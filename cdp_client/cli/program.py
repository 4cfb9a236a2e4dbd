"""One run of `cdp`: parse, perform, print, and turn any failure into a message."""

from __future__ import annotations

import os
from itertools import takewhile

import msgspec

from cdp_client import telemetry
from cdp_client.cli import output
from cdp_client.cli.commands import Command, parse
from cdp_client.errors import InvalidInputError
from cdp_client.keeper.client import ask
from cdp_client.keeper.home import find_home
from cdp_client.ops.calls import Answer, Call, Failure, failure_from
from cdp_client.ops.settings import Settings
from cdp_client.ops.version import client_version
from cdp_client.ops.workspace import no_running_browser
from cdp_client.wire.endpoint import ProfileEndpoint, parse_endpoint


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
    wants_overview = arguments[:1] in ([], ["--help"], ["-h"])
    command = None if wants_overview else parse(arguments[0], arguments[1:])
    if command is None:
        from cdp_client.cli.help import command_help, overview

        output.print_text(overview() if wants_overview else command_help(arguments[0]))
        return 0
    as_json = command.manner.json
    outcome = _perform(command)
    if isinstance(outcome, Failure):
        output.print_error(outcome, as_json=as_json)
    else:
        output.print_text(outcome.text, "plain" if as_json else command.operation.text_format)
    return outcome.exit_status


def _perform(command: Command) -> Answer | Failure:
    call, reach = _call_for(command), command.operation.reach

    def note(text: str) -> None:
        output.print_note(text, as_json=call.as_json)

    # Letting go is about the keeper, so --once cannot mean to pass it by.
    if reach == "releases" or not (command.manner.once or command.request.is_one_off):
        start = reach == "launches" or (reach == "attaches" and call.settings.cdp is not None)
        home = find_home(call.settings)
        if outcome := ask(home, call, note, start=start, ending=reach == "releases"):
            return outcome
        if reach != "releases":
            raise no_running_browser()

    from cdp_client.cli.in_process import Interrupted, perform

    try:
        return perform(call, note)
    except Interrupted as interruption:
        return Answer("", 128 + interruption.signal_number)


def _call_for(command: Command) -> Call:
    """Everything of the caller's that the operation needs, wherever it runs."""
    try:
        folder = os.getcwd()
    except OSError:
        raise InvalidInputError(
            "The current folder no longer exists.", hint="Change to one that does."
        ) from None
    names = command.request.variables
    return Call(
        name=command.name,
        arguments=msgspec.structs.asdict(command.request),
        settings=command.settings if command.request.is_one_off else _anchored(command.settings),
        folder=folder,
        variables={name: os.environ[name] for name in names if name in os.environ},
        as_json=command.manner.json,
        telemetry=os.environ.get(telemetry.VARIABLE, ""),
    )


def _anchored(settings: Settings) -> Settings:
    """With a profile folder's path made absolute."""
    endpoint = None if settings.cdp is None else parse_endpoint(settings.cdp)
    if isinstance(endpoint, ProfileEndpoint):
        return msgspec.structs.replace(settings, cdp=str(endpoint.folder))
    return settings
