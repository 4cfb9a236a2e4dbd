import re

from cdp_client.mcp.tool_list import TOOLS
from cdp_client.mcp.tools import Tool
from cdp_client.ops import OPERATIONS
from scripts.reference import drifted


def test_the_references_are_those_of_the_operations():
    assert drifted() == [], "Run: python -m scripts.reference"


def test_every_operation_is_a_tool_or_known_not_to_be():
    offered = [offer.operation for offer in TOOLS.values()]
    # `doctor` is for a person at a terminal.
    assert sorted([*offered, "doctor"]) == sorted(OPERATIONS)


def test_tools_list_real_arguments_and_speak_of_no_command_line():
    for name, offer in TOOLS.items():
        tool = Tool(name, offer)
        assert tool.arguments.keys() >= {*offer.listed.split(), *offer.explained.split()}, name
        assert not re.search(r"--[a-z]|`cdp ", tool.help()), tool.help()
