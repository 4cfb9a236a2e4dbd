"""Whether what a field holds is what was typed, perhaps reformatted, or something else."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal

from cdp_client.errors import InvalidInputError
from cdp_client.model.text import quote, shorten

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\u200e\u200f"))
_NUMBER = re.compile(
    r"([-\u2212]?)[^\d\s.,()/+\u2212-]{0,3} ?([-\u2212]?)([\d.,' ]*\d)[.,]? ?[^\d\s.,()/_-]{0,3}"
)
_SEPARATORS = " -()/.:_"
_TRUE = ("true", "on", "yes", "checked", "1")
_FALSE = ("false", "off", "no", "unchecked", "0")


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_INVISIBLE).casefold().split())


def _readings(text: str) -> set[Decimal]:
    """The numbers that the text could be, with a point or with a comma for decimals."""
    found = _NUMBER.fullmatch(text)
    if found is None:
        return set()
    digits = found[3].replace(" ", "").replace("'", "")
    sign = "-" if found[1] or found[2] else ""
    readings = set()
    for point, group in (".,", ",."):
        grouped = rf"\d{{1,3}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}"
        if re.fullmatch(rf"(?:\d*|{grouped})(?:[{point}]\d+)?", digits):
            readings.add(Decimal(sign + digits.replace(group, "").replace(point, ".")))
    return readings


def _letters(text: str) -> str:
    return "".join(c for c in text if c.isalpha())


def _is_subsequence(part: str, whole: str) -> bool:
    rest = iter(whole)
    return all(character in rest for character in part)


def is_reformatting(typed: str, actual: str) -> bool:
    """Case, spacing, separators, currency signs and padding may change; the meaning may not."""
    typed, actual = _plain(typed), _plain(actual)
    if typed == actual:
        return True
    if not typed:
        # An input mask shows its template when empty.
        return not any(c.isalnum() for c in re.sub(r"^\+\d{1,3}", "", actual))
    typed_core, actual_core = ("".join(c for c in text if c.isalnum()) for text in (typed, actual))
    has_country_code = actual.startswith("+") and 0 < len(actual_core) - len(typed_core) <= 3
    if has_country_code and len(typed_core) >= 7 and actual_core.endswith(typed_core):
        return True
    typed_numbers, actual_numbers = _readings(typed), _readings(actual)
    if typed_numbers and actual_numbers:
        # Zeros in front matter in a postcode or a PIN.
        lost_zeros = re.match(r"0\d", typed) and not actual_core.startswith(typed_core)
        keeps_letters = _letters(typed) in _letters(actual)
        return bool(typed_numbers & actual_numbers) and keeps_letters and not lost_zeros
    if typed_core != actual_core or not typed_core:
        return False
    # Separators mean little among digits, and much in an address such as a.b@example.org.
    free = _SEPARATORS if sum(c.isdigit() for c in typed_core) * 2 >= len(typed_core) else " "
    return _is_subsequence("".join(c for c in typed if c not in free), actual)


def as_boolean(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _TRUE + _FALSE:
        raise InvalidInputError(
            f"{quote(shorten(str(value)))} is neither on nor off.", hint="Give true or false."
        )
    return word in _TRUE
