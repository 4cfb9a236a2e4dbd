"""Nothing public comes or goes unnoticed. To store a change that is meant:

python -m tests.test_public_names
"""

import inspect
from pathlib import Path

import cdp_client
from cdp_client.cli.fields import COMMANDS, command_fields
from cdp_client.mcp.tool_list import TOOLS
from cdp_client.mcp.tools import Tool

STORED = Path(__file__).with_name("public_names.txt")


def arguments(function):
    names = inspect.signature(function).parameters if inspect.isfunction(function) else ()
    return [name for name in names if name != "self"]


def python_names():
    for name in sorted(cdp_client.__all__):
        thing = getattr(cdp_client, name)
        yield "python", name, *arguments(thing)
        if not inspect.isclass(thing):
            continue
        # What an error inherits is listed once, under its base.
        classes = [thing] if issubclass(thing, Exception) else thing.__mro__
        ours = [each for each in classes if each.__module__.startswith("cdp_client")]
        members = {key for each in ours for key in [*vars(each), *inspect.get_annotations(each)]}
        for member in sorted(key for key in members if not key.startswith("_")):
            yield "python", f"{name}.{member}", *arguments(getattr(thing, member, None))


def public_names():
    rows = list(python_names())
    for name in ["", *sorted(COMMANDS)]:
        words = (word for field in command_fields(name) for word in field.spellings)
        rows.append((f"cdp {name}".strip(), *words))
    rows += [("mcp", name, *Tool(name, TOOLS[name]).arguments) for name in sorted(TOOLS)]
    return [" ".join(row) for row in rows]


def test_names_commands_flags_and_tools_are_those_stored():
    stored, found = set(STORED.read_text().splitlines()), set(public_names())
    assert found == stored, "If it is meant, run: python -m tests.test_public_names"


if __name__ == "__main__":
    STORED.write_text("\n".join(public_names()) + "\n")
