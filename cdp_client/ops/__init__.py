"""Each user-facing operation, defined once. Front ends are derived from this registry.

An operation's module is imported to parse a command line, so it must stay light: it reaches the
browser through its `Workspace`, and imports anything heavier inside its handler.
"""

from __future__ import annotations

from importlib import import_module
from typing import Any

from cdp_client.ops.definition import Operation

# Name -> "module:attribute" within this package, in the order that help lists them.
OPERATIONS = {
    "snapshot": "snapshot:snapshot",
    "tabs": "tabs:tabs",
    "doctor": "doctor:doctor",
}


def load_operation(name: str) -> Operation[Any]:
    """Import one operation and no other."""
    module, attribute = OPERATIONS[name].split(":")
    found: Operation[Any] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found
