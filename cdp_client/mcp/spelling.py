"""Commands and options as a model knows them: as tools and their arguments."""

from __future__ import annotations

from collections.abc import Container

from cdp_client.mcp.tool_list import FOLDED, RENAMED, TOOLS
from cdp_client.spelling import Spelling

_TOOL_OF = {spec.operation: name for name, spec in TOOLS.items()}


class ToolSpelling(Spelling):
    """An option that is not among the called tool's `arguments` is the server's, and stays so."""

    def __init__(self, arguments: Container[str] = ()) -> None:
        super().__init__("mcp")
        self._arguments = arguments

    def command(self, name: str, words: tuple[str, ...]) -> str:
        if (tool := _TOOL_OF.get(name)) is None:
            return super().command(name, words)
        if "--help" in words:
            return f"`help` for {tool}"
        spelled = FOLDED.get(tool, f"`{tool}`")
        if words and words[0].isalpha() and words[0].islower():
            spelled += f" {words[0]}"
        withheld = TOOLS[tool].withheld.split()
        options = [_as_argument(word[2:]) for word in words if word.startswith("--")]
        if named := " and ".join(f"`{it}`" for it in options if it not in withheld):
            spelled += f" {'and' if tool in FOLDED else 'with'} {named}"
        return spelled

    def option(self, name: str) -> str:
        return self._if_taken(name) or super().option(name)

    def argument(self, name: str) -> str:
        return self._if_taken(name) or super().argument(name)

    def _if_taken(self, name: str) -> str | None:
        return f"`{taken}`" if (taken := _as_argument(name)) in self._arguments else None


def _as_argument(option: str) -> str:
    name = option.replace("-", "_")
    return RENAMED.get(name, name)
