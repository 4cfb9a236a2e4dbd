"""What a command and its keeper say to each other, a line at a time.

The command sends the knock and the keeper sends the reply, both from the address file. Then comes
`STOP` or one call, which gets any number of notes and one answer or failure. Hanging up cancels
the call. All but the call and what follows it must stay the same in every version.
"""

from __future__ import annotations

import json

import msgspec

from cdp_client.ops.calls import Answer, Call, Failure

STOP = b"stop"


class Note(msgspec.Struct, tag=True):
    text: str


def encode(message: Call | Note | Answer | Failure) -> bytes:
    # Unlike msgspec's JSON, this carries the lone surrogates of odd file names and page text.
    return json.dumps(msgspec.to_builtins(message)).encode() + b"\n"


def decode_call(line: bytes) -> Call:
    return msgspec.convert(json.loads(line), Call)


def decode_response(line: bytes) -> Note | Answer | Failure:
    response: Note | Answer | Failure = msgspec.convert(json.loads(line), Note | Answer | Failure)
    return response
