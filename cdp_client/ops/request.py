"""An operation's arguments, and how their fields are described."""

from __future__ import annotations

from typing import Annotated

import msgspec

ACTION_SECONDS = 10.0


LOADING_SECONDS = 30.0


def about(
    description: str,
    *,
    mcp: str | None = None,
    positional: bool = False,
    short: str | None = None,
    metavar: str | None = None,
    env: str | None = None,
    free_text: bool = False,
) -> msgspec.Meta:
    """Describe a field. The keywords shape its command-line form and stay out of JSON schemas.

    `free_text` marks a positional whose value may begin with a dash. `mcp` is the description
    for a model, where the field reads differently as a tool's argument.
    """
    shape = {"positional": positional, "short": short, "metavar": metavar, "env": env}
    return msgspec.Meta(description=description, extra=shape | {"free_text": free_text, "mcp": mcp})


class OperationRequest(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An operation's arguments: plain data, so that they can travel to another process."""

    @property
    def is_one_off(self) -> bool:
        """Whether it has no use for the tabs, refs and dialogs of earlier calls."""
        return False

    @property
    def variables(self) -> tuple[str, ...]:
        """The names of the caller's environment variables that it reads."""
        return ()

    @property
    def asks_for_value(self) -> bool:
        """Whether it names the value that it wants, which may be one typed into a secret field."""
        return bool(getattr(self, "reveal", False))


Tab = Annotated[
    str | None,
    about("The tab to use: its id, the start of it, or part of its URL or title.", metavar="TAB"),
]


Region = Annotated[
    str | None,
    about(
        'A part of the page: main, "navigation Main", dialog, viewport, a ref, CSS, '
        "near=TEXT, seen=TEXT or box=X,Y,W,H.",
        metavar="REGION",
    ),
]


RankingMode = Annotated[
    str | None,
    about("Rank by semantic (the default), structural, visual or a plug-in.", metavar="MODE"),
]
PageToken = Annotated[str | None, about("Go on from where a previous page ended.", metavar="TOKEN")]
