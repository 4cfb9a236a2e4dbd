"""Bytes to messages and back, tolerating the lone surrogates that browsers send."""

from __future__ import annotations

import json
import re
from functools import cache
from typing import Any, TypeVar

import msgspec
import orjson

from cdp_client.errors import InvalidInputError, SchemaMismatchError

T = TypeVar("T")

# The browser drops the socket, without a word, on a larger request.
MAX_REQUEST_BYTES = 100 * 1024 * 1024 - 1024

# Escaped backslashes and whole pairs are matched too, so that they are stepped over.
_ESCAPES = re.compile(
    rb"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE
)
_NOTHING = msgspec.Raw(b"{}")


class ErrorReply(msgspec.Struct, gc=False):
    code: int = 0
    message: str = ""
    data: Any = None


class Envelope(msgspec.Struct, gc=False):
    """A reply or an event, with its payload left undecoded for whoever wants it."""

    id: int | None = None
    method: str = ""
    session_id: str = msgspec.field(default="", name="sessionId")
    result: msgspec.Raw = _NOTHING
    params: msgspec.Raw = _NOTHING
    error: ErrorReply | None = None


class Addressed(msgspec.Struct, gc=False):
    """As much as is needed to tell a call that its reply is unreadable."""

    id: int | None = None


_encoder = msgspec.json.Encoder()


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape)


def repair_surrogates(frame: bytes) -> bytes:
    """Replace each escaped half of a surrogate pair with U+FFFD."""
    return _ESCAPES.sub(lambda match: rb"\ufffd" if match[1] else match[0], frame)


def decode_repairing(frame: bytes, shape: type[T]) -> T:
    """Decode JSON that may hold half an emoji. Raises `msgspec.DecodeError`."""
    decoder: msgspec.json.Decoder[T] = _decoder(shape)  # type: ignore[arg-type]
    try:
        return decoder.decode(frame)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return decoder.decode(repair_surrogates(frame.decode(errors="replace").encode()))


def decode_payload(payload: msgspec.Raw, shape: type[T], method: str) -> T:
    """Decode a result or an event's parameters; `dict` means schemaless."""
    try:
        if shape is dict:
            return orjson.loads(memoryview(payload))  # type: ignore[no-any-return]
        return _decoder(shape).decode(payload)  # type: ignore[no-any-return,arg-type]
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise SchemaMismatchError(f"The browser's {method} could not be read: {error}") from None


def encode_request(call_id: int, method: str, params: object, session_id: str) -> bytes:
    request = {"id": call_id, "method": method, "params": params}
    if session_id:
        request["sessionId"] = session_id
    try:
        try:
            frame = _encoder.encode(request)
        except UnicodeEncodeError:
            # Only the standard library will write a lone surrogate.
            frame = json.dumps(msgspec.to_builtins(request)).encode()
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise InvalidInputError(
            f"The parameters of {method} are not JSON: {error}",
            hint="Pass only strings, numbers, booleans, None, lists and dicts.",
        ) from None
    if len(frame) > MAX_REQUEST_BYTES:
        raise InvalidInputError(
            f"{method} would send {len(frame):,} bytes; the browser accepts 100 MiB at most.",
            hint="Send the data in smaller pieces.",
        )
    return frame
