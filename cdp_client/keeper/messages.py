"""What a command and its keeper say to each other, a line at a time.

The command sends the knock and the keeper sends the reply, both from the address file. Then comes
`STOP`, a call or a command line. The keeper declines a command line, or accepts it as a call.
A call gets any number of notes and one answer or failure, and hanging up cancels it. The knock,
the reply and `STOP` must stay the same in every version.
"""

from __future__ import annotations

import json
from typing import Any

import msgspec

from cdp_client.ops.calls import Answer, Call, Failure
from cdp_client.ops.definition import TextFormat
from cdp_client.ops.request import LOADING_SECONDS

STOP = b"stop"
# Covers a start on a loaded machine, and the end of a predecessor's browser.
START_TIMEOUT = 40.0
# A call's steps have deadlines of their own: connect, attach, await its turn, act, observe.
_MOST_STEPS = 6


class CommandLine(msgspec.Struct, tag=True):
    """A command as it was typed, with what is needed of the caller's environment."""

    arguments: list[str]
    folder: str
    environment: dict[str, str]


class Accepted(msgspec.Struct, tag=True):
    """How the caller is to print what follows, and how long to wait for it."""

    as_json: bool
    text_format: TextFormat
    seconds: float


class Declined(msgspec.Struct, tag=True):
    """Nothing was done, and the caller is to parse the command line itself."""


class Note(msgspec.Struct, tag=True):
    text: str


def seconds_allowed(call: Call) -> float:
    """How long a keeper may be silent about a call."""
    return (call.settings.timeout or LOADING_SECONDS) * _MOST_STEPS + START_TIMEOUT


def encode(message: Call | Accepted | Declined | Note | Answer | Failure) -> bytes:
    # Unlike msgspec's JSON, this carries the lone surrogates of odd file names and page text.
    return json.dumps(msgspec.to_builtins(message)).encode() + b"\n"


def decode_request(line: bytes) -> Call | CommandLine:
    request: Call | CommandLine = msgspec.convert(json.loads(line), Call | CommandLine)
    return request


def to_outcome(response: dict[str, Any]) -> Answer | Failure:
    outcome: Answer | Failure = msgspec.convert(response, Answer | Failure)
    return outcome


def to_failure(response: dict[str, Any]) -> Failure:
    return msgspec.convert(response, Failure)
