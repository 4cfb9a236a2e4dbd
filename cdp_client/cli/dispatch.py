"""Perform a command where it belongs: in the keeper, or in this process."""

from __future__ import annotations

import os

import msgspec

from cdp_client import telemetry
from cdp_client.cli import output
from cdp_client.cli.app import Command
from cdp_client.errors import InvalidInputError
from cdp_client.keeper.client import ask
from cdp_client.keeper.state_dir import find_state_dir
from cdp_client.ops.call_context import no_running_browser
from cdp_client.ops.calls import Answer, Call, Failure
from cdp_client.ops.settings import Settings
from cdp_client.wire.endpoint import ProfileEndpoint, parse_endpoint


def perform(command: Command) -> Answer | Failure:
    call, reach = _call_for(command), command.operation.reach

    def note(text: str) -> None:
        output.print_note(text, as_json=call.as_json)

    # Letting go is about the keeper, so --once cannot mean to pass it by.
    if reach == "releases" or not (command.cli_options.once or command.request.is_one_off):
        start = reach == "launches" or (reach == "attaches" and call.settings.cdp is not None)
        home = find_state_dir(call.settings)
        if outcome := ask(home, call, note, start=start, ending=reach == "releases"):
            return outcome
        if reach != "releases":
            raise no_running_browser()

    from cdp_client.cli import in_process

    try:
        return in_process.perform(call, note)
    except in_process.Interrupted as interruption:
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
        as_json=command.cli_options.json,
        telemetry=os.environ.get(telemetry.VARIABLE, ""),
    )


def _anchored(settings: Settings) -> Settings:
    """With a profile folder's path made absolute."""
    endpoint = None if settings.cdp is None else parse_endpoint(settings.cdp)
    if isinstance(endpoint, ProfileEndpoint):
        return msgspec.structs.replace(settings, cdp=str(endpoint.folder))
    return settings
