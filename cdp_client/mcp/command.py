"""`cdp mcp`: read the flags, then serve."""

from __future__ import annotations


def main(arguments: list[str]) -> int:
    raise NotImplementedError(arguments)
