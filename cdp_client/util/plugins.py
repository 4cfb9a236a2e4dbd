"""Load what another package offers under an entry point."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cdp_client.errors import CdpError
from cdp_client.util.text import printable, quote


def installed_names(group: str) -> set[str]:
    from importlib.metadata import entry_points

    return entry_points(group=group).names


def load_installed(
    group: str, name: str, kind: str, failure: type[CdpError]
) -> Callable[..., Any] | None:
    """Only the package that is asked for is imported, so a broken one harms no other."""
    from importlib.metadata import entry_points

    offered = entry_points(group=group, name=name)
    places = sorted({point.value for point in offered})
    if not places:
        return None
    if len(places) > 1:
        raise failure(f"Several packages offer {quote(name)}: {', '.join(places)}.")
    try:
        loaded: Callable[..., Any] = offered[name].load()
    except Exception as error:
        raise failure(
            f"The {kind} {quote(name)} could not be loaded from {places[0]}: {described(error)}"
        ) from error
    if not callable(loaded):
        raise failure(f"The {kind} {quote(name)}, at {places[0]}, is not a function.")
    return loaded


def described(error: Exception) -> str:
    return f"{type(error).__name__}: {printable(str(error))}"
