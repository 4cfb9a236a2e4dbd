"""What an operation is made of: a request, a handler and a result."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, Protocol, TypeVar

import msgspec

if TYPE_CHECKING:
    from cdp_client.ops.call_context import CallContext


def about(
    description: str,
    *,
    positional: bool = False,
    short: str | None = None,
    metavar: str | None = None,
    env: str | None = None,
    free_text: bool = False,
) -> msgspec.Meta:
    """Describe a field. The keywords shape its command-line form and stay out of JSON schemas.

    `free_text` marks a positional whose value may begin with a dash.
    """
    shape = {"positional": positional, "short": short, "metavar": metavar, "env": env}
    return msgspec.Meta(description=description, extra=shape | {"free_text": free_text})


class Request(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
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
PageToken = Annotated[str | None, about("Go on from where a previous page ended.", metavar="TOKEN")]


class Result(msgspec.Struct):
    """An operation's answer. `str()` is its text form."""

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    @property
    def exit_status(self) -> int:
        return 0

    @property
    def picture(self) -> bytes | None:
        """A PNG or JPEG, for a caller that can look at one."""
        return None


class Reportable(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


class Reported(Result):
    """Any answer of the library's that has a text form and a JSON form."""

    answer: Reportable

    def __str__(self) -> str:
        return str(self.answer)

    def to_json(self) -> str:
        return msgspec.json.encode(self.answer.to_dict()).decode()


RequestT = TypeVar("RequestT", bound=Request)
Handler = Callable[["CallContext", RequestT], Awaitable[Result]]
TextFormat = Literal["plain", "snapshot", "checks"]


# What an operation does when there is no browser yet: attach to one that was named, launch one
# if none was, or leave it so.
Reach = Literal["attaches", "launches", "releases"]

ACTION_SECONDS = 10.0
LOADING_SECONDS = 30.0


class Operation(msgspec.Struct, Generic[RequestT], frozen=True):
    """A handler with what a front end needs to offer it."""

    request_type: type[RequestT]
    handler: Handler[RequestT]
    description: str
    text_format: TextFormat
    seconds: float  # The timeout, unless the caller gives one.
    reach: Reach


def operation(
    request_type: type[RequestT],
    *,
    text_format: TextFormat = "plain",
    seconds: float = ACTION_SECONDS,
    reach: Reach = "attaches",
) -> Callable[[Handler[RequestT]], Operation[RequestT]]:
    """Make a handler an operation. Its docstring is the help that users read."""

    def define(handler: Handler[RequestT]) -> Operation[RequestT]:
        return Operation(request_type, handler, handler.__doc__ or "", text_format, seconds, reach)

    return define
