"""JSON that has no schema, through orjson. Typed data goes through msgspec.

Pages hold two things that orjson does not carry: half a surrogate pair, and an integer of more
than 64 bits. The standard library takes those, so that nothing is refused or rounded.
"""

from __future__ import annotations

import json
import re
from typing import Any

import orjson

# orjson would read such an integer as a float, and say nothing.
_LONG_NUMBER = re.compile(rb"\d{19}")


def dump_json(value: object) -> str:
    """Compact JSON that can always be encoded as UTF-8."""
    try:
        return orjson.dumps(value).decode()
    except orjson.JSONEncodeError:
        return json.dumps(value, separators=(",", ":"))


def load_json(text: str | bytes) -> Any:
    """Raises `ValueError` if it is not JSON, and `RecursionError` if it is nested too deeply."""
    data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    try:
        return json.loads(text) if _LONG_NUMBER.search(data) else orjson.loads(data)
    except orjson.JSONDecodeError:
        return json.loads(text)
