"""The debug log of protocol traffic.

Any string may be a password or a token, so only fields known to be structural are shown.
"""

from __future__ import annotations

import logging
import re
from typing import Any

import orjson

log = logging.getLogger("cdp_client.wire")

_LARGEST_SHOWN = 20_000
_LONGEST_LINE = 1_000
_DEEPEST_SHOWN = 6
_STRUCTURAL_TEXT = re.compile(
    r"(session|target|frame|loader|object|request|parent|opener|browserContext)Id|type|subtype"
    r"|button|mimeType|errorText|navigationType|disposition"
)
_STRUCTURAL_NUMBER = re.compile(r".*Id|id|x|y|width|height|status|code|clickCount|depth|timestamp")
# What lies under these keys is the page's or the user's, whatever its own keys are called.
_CONTENT = re.compile(r"value|deepSerializedValue|.*[hH]eaders|preview|arguments|args|data")
_ORIGIN = re.compile(r"([a-z][a-z0-9+.-]*:)(?://[^/?#]*)?")


def _outline(value: Any, key: str = "", depth: int = 0) -> Any:
    if _CONTENT.fullmatch(key) or depth > _DEEPEST_SHOWN:
        return "…"
    if isinstance(value, dict):
        return {name: _outline(item, name, depth + 1) for name, item in value.items()}
    if isinstance(value, list):
        return [_outline(item, key, depth + 1) for item in value[:5]]
    if isinstance(value, str):
        if key == "url" and (origin := _ORIGIN.match(value)):
            # With an @ anywhere, there is no telling a host from a password.
            return (origin[1] if "@" in value else origin[0]) + "/…"
        return value if _STRUCTURAL_TEXT.fullmatch(key) else "…"
    if isinstance(value, bool) or value is None or _STRUCTURAL_NUMBER.fullmatch(key):
        return value
    return "…"


def trace(arrow: str, frame: bytes, call_id: int | None, method: str) -> None:
    """Log one message. Callers check `log.isEnabledFor` first."""
    outline = ""
    if len(frame) <= _LARGEST_SHOWN:
        try:
            message = orjson.loads(frame)
            body = {key: item for key, item in message.items() if key not in ("id", "method")}
            outline = orjson.dumps(_outline(body)).decode()[:_LONGEST_LINE]
        except (orjson.JSONDecodeError, AttributeError):
            pass
    number = "event" if call_id is None else f"#{call_id}"
    log.debug("%s %s %s (%d bytes) %s", arrow, number, method, len(frame), outline)
