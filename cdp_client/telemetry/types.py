"""What spans and their sinks share."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import Literal, Protocol

from cdp_client.errors import CdpError, InvalidInputError

VARIABLE = "CDP_TELEMETRY"


Attributes = dict[str, str | bool | int]


Kind = Literal["counter", "histogram"]


class SettingError(InvalidInputError):
    """The variable names nothing that can be written to."""

    hint = f"Set it as in {VARIABLE}=cdp.jsonl or {VARIABLE}=cdp.jsonl,sample=0.1, or unset it."


class Sink(Protocol):
    def span(self, name: str) -> AbstractContextManager[None]: ...
    def record(self, kind: Kind, name: str, value: float, attributes: Attributes) -> None: ...


def error_type(error: BaseException) -> str:
    """All that is told of an error, as its message may quote the page."""
    if not isinstance(error, Exception):
        return "cancelled"
    return error.code if isinstance(error, CdpError) else type(error).__name__
