"""The commands that are not operations: they run operations, rather than being one."""

from __future__ import annotations

from typing import Annotated

from cdp_client.cli.fields import CliOptions, Field, fields_of
from cdp_client.ops.request import Request, about
from cdp_client.ops.settings import Settings

OWN_COMMANDS = {
    "batch": """Run commands from standard input, one a line.

    A line is quoted as in a shell, or is a JSON array of words. Each is answered as it is read,
    and they share the session's tab and refs. The options given here apply to every line.
    """,
    "mcp": "Serve these commands to an agent, as an MCP server on standard input and output.",
}


class BatchOptions(Request, frozen=True, kw_only=True):
    keep_going: Annotated[
        bool, about("Go on after a failure, and exit with the first one's status.", short="-k")
    ] = False


def batch_fields() -> list[Field]:
    fields = [field for group in (BatchOptions, Settings, CliOptions) for field in fields_of(group)]
    return [field for field in fields if field.name != "once"]  # Refs live in the keeper.
