"""What may come next on a command line. The shells' scripts ask for it as `cdp __complete`."""

from __future__ import annotations

import re

from cdp_client.cli.fields import Field, all_fields
from cdp_client.cli.own_commands import OWN_COMMANDS, batch_fields
from cdp_client.ops import OPERATIONS, load_operation

#: The whole answer where the shell should offer file names.
FILES = ":files"
SHELLS = ("bash", "zsh", "fish")
_PROGRAM_OPTIONS = ("--help", "--version", "--install-completion", "--show-completion")
_NAMES_A_FILE = re.compile(r"\b(?:FILES?|PATH|FOLDER|DIR)\b")


def candidates(words: list[str]) -> list[str]:
    """For the words after `cdp`, the last of which is being typed."""
    *before, typed = words or [""]
    offered = _offers(before, typed)
    return offered if offered == [FILES] else [word for word in offered if word.startswith(typed)]


def _offers(before: list[str], typed: str) -> list[str]:
    if not before:
        return list(_PROGRAM_OPTIONS) if typed.startswith("-") else [*OPERATIONS, *OWN_COMMANDS]
    name, *arguments = before
    if name.endswith("-completion"):
        return [] if arguments else list(SHELLS)
    if name == "mcp":
        return _mcp_offers(arguments[-1] if arguments else "")
    fields = _fields(name)
    slots = [field for field in fields if field.shape["positional"]]
    options = {word: field for field in fields if field not in slots for word in field.spellings}
    awaited: Field | None = None
    for word in arguments:
        if word == "=":  # Bash makes three words of --name=value.
            continue
        if awaited is not None:
            awaited = None
        elif word == "--":
            options = {}
        elif word.partition("=")[0] in options:
            awaited = options[word] if word in options and options[word].type is not bool else None
        elif slots and not slots[0].repeats:
            del slots[0]
    if awaited is not None:
        return _values(awaited)
    option, equals, _ = typed.partition("=")
    if equals and option in options:
        values = _values(options[option])
        return values if values == [FILES] else [f"{option}={value}" for value in values]
    if slots and not typed.startswith("-"):
        return _values(slots[0])
    return [word for word in options if word.startswith("--")]


def _mcp_offers(previous: str) -> list[str]:
    from cdp_client.mcp.options import parser
    from cdp_client.mcp.tool_list import GROUPS

    options = dict(re.findall(r"\[(--[\w-]+) ?([^]]*)\]", parser().format_usage()))
    if value := options.get(previous):
        return (
            [*GROUPS, "all"] if value == "GROUPS" else [FILES] * bool(_NAMES_A_FILE.search(value))
        )
    return [*options, "--help"]


def _fields(name: str) -> list[Field]:
    if name == "batch":
        return batch_fields()
    return all_fields(load_operation(name)) if name in OPERATIONS else []


def _values(field: Field) -> list[str]:
    if field.choices:
        return list(field.choices)
    return [FILES] if _NAMES_A_FILE.search(field.shape["metavar"] or field.name.upper()) else []
