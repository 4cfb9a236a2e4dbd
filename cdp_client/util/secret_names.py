"""What looks like a secret, by its name or by its shape."""

from __future__ import annotations

import re
from urllib.parse import unquote

_CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_SECRET_NAME = re.compile(
    r"(?:pass(?:word|wd|phrase|code)s?|tokens?|secrets?|credentials?|signature|authorization"
    r"|(?:api|access|secret|private|auth|signing|subscription|session|license)[^a-z]?keys?"
    r"|(?:auth|authorization|access|device|security|verification|recovery|backup|reset|sms|mfa|2fa"
    r"|otp|pin|card|one[^a-z]?time)[^a-z]?codes?"
    r"|sess(?:ion)?[^a-z]?id|password[^a-z]?confirm(?:ation)?|code[^a-z]?verifier"
    r"|card[^a-z]{0,3}(?:number|num|no)"
    r"|(?<![a-z])(?:pass|pwd|auth|jwt|t?otp|sig|bearer|pin|cv[cv]|csc|cc[^a-z]?num(?:ber)?))"
    r"[^a-z]*\Z"
)
# `key=title`, `code=DE`, `code=404`, `code=NOT_FOUND`.
_PLAIN_WORDS = re.compile(r".{0,3}|[a-z]{1,12}(?:[-_.][a-z]{1,12})*|[A-Z]+(?:_[A-Z]+)+")
_ONE_TIME_CODE = re.compile(r"\d{6,8}")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w.~+/=%-]{16,}")
_TOKEN = re.compile(r"(?<=Bearer )[\w.~+/=-]{8,}|\beyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*")
_GAP = r"(?:[ +-]|%20)?"
_CARD = re.compile(
    r"(?:(?<![\w.-])|(?<=%[0-9A-F]{2}))"
    rf"(?:(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d\d(?:{_GAP}\d{{4}}){{3}}"
    rf"|3[47]\d\d{_GAP}\d{{6}}{_GAP}\d{{5}})(?![\w-])"
)


def is_secret_name(name: str) -> bool:
    # Only the end of a name decides: `csrf_token` is a secret and `token_type` is not.
    words = _CAMEL_HUMP.sub("_", unquote(name[-64:])).lower()
    return _SECRET_NAME.search(words) is not None


def is_count(name: str, value: str) -> bool:
    """As in `max_tokens=100`."""
    return name.lower().endswith("tokens") and value.rstrip(",").isdigit()


def is_secret_parameter(name: str, value: str) -> bool:
    """In a URL or a form, where `code` is OAuth's and `key` an API's, unless it is a plain word."""
    if name.lower() in ("code", "key"):
        return not _PLAIN_WORDS.fullmatch(value)
    return is_secret_name(name) and not is_count(name, value)


def is_code_or_key(name: str, value: str) -> bool:
    """In JSON, where most things of these names are error codes and the keys of items."""
    if name.lower() == "code" and _ONE_TIME_CODE.fullmatch(value):
        return True
    is_random = bool(_RANDOM.fullmatch(value)) and not re.fullmatch(r"[A-Z\d]+(_[A-Z\d]+)+", value)
    return name.lower() in ("code", "key") and is_random


def _has_check_digit(number: str) -> bool:
    digits = [int(digit) for digit in re.sub(r"%20|\D", "", number)][::-1]
    return (sum(digits[::2]) + sum(sum(divmod(2 * it, 10)) for it in digits[1::2])) % 10 == 0


def shaped_like_secrets(text: str) -> list[tuple[int, int]]:
    """Where bearer tokens, JWTs and card numbers stand."""
    cards = [card for card in _CARD.finditer(text) if _has_check_digit(card[0])]
    return [found.span() for found in (*_TOKEN.finditer(text), *cards)]
