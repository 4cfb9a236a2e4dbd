"""Whether what a field holds is what was typed, perhaps reformatted, or something else."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal

from cdp_client.errors import InvalidInputError
from cdp_client.util.text import quote, shorten

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\u200e\u200f"))
_NUMBER = re.compile(
    r"([-\u2212]?)[^\d\s.,()/+\u2212-]{0,3} ?([-\u2212]?)([\d.,' ]*\d)[.,]? ?[^\d\s.,()/_-]{0,3}"
)
_SEPARATORS = " -()/.:_"
_SHORTEST_PHONE = 7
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
        grouped = rf"[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}"
        if re.fullmatch(rf"(?:\d*|{grouped})(?:[{point}]\d+)?", digits):
            readings.add(Decimal(sign + digits.replace(group, "").replace(point, ".")))
    return readings


def _letters(text: str) -> str:
    return "".join(c for c in text if c.isalpha())


def _is_subsequence(part: str, whole: str) -> bool:
    rest = iter(whole)
    return all(character in rest for character in part)


def _core(text: str) -> str:
    return "".join(c for c in text if c.isalnum())


def _breaks(text: str, marks: str) -> set[int]:
    """After how many letters and digits each of the marks stands."""
    places = {len(_core(text[:index])) for index, c in enumerate(text) if c in marks}
    return places - {0, len(_core(text))}


def _is_same_number(typed: str, actual: str) -> bool:
    # Zeros in front matter in a postcode or a PIN.
    if re.match(r"0\d", typed) and not _core(actual).startswith(_core(typed)):
        return False
    if _letters(actual) != _letters(typed) and (_letters(typed) or _letters(actual) in ("k", "b")):
        return False
    meant = _readings(typed)
    if len(meant) > 1 and "." in typed and typed not in actual:
        # 1.250 is a fraction to a field that drops the point or turns it into a group's comma.
        return _readings(actual) == {min(meant, key=abs)}
    return bool(meant & _readings(actual))


def _is_padded(typed: str, actual: str) -> bool:
    """As 3/9/2027 becomes 03/09/2027."""
    parts, padded = (re.split(r"[-/.:]", text) for text in (typed, actual))
    is_date_or_time = len(parts) > 2 or ":" in typed or "/" in typed
    return (
        is_date_or_time
        and len(parts) == len(padded)
        and all(p.isdigit() and q in (p, p.zfill(2)) for p, q in zip(parts, padded, strict=True))
    )


def _is_regrouped(typed: str, actual: str) -> bool:
    """The same letters and digits, with other separators."""
    core = _core(typed)
    digits = sum(c.isdigit() for c in core)
    if digits * 2 < len(core):
        # Every mark counts in an address such as a.b@example.org, and spaces do between words.
        return _is_subsequence(typed.replace(" ", "") if digits else typed, actual)
    # 1/12/2027 is not 11/2/2027, but a long number means the same without its dashes.
    may_lose_dashes = len(core) >= _SHORTEST_PHONE and not _breaks(actual, "-/.:")
    needed = _breaks(typed, "/.:" if may_lose_dashes else "-/.:")
    return (
        needed <= _breaks(actual, _SEPARATORS)
        and typed.startswith("-") == actual.startswith("-")
        and _is_subsequence("".join(c for c in typed if c not in _SEPARATORS), actual)
    )


def is_reformatting(typed: str, actual: str) -> bool:
    """Case, spacing, separators, currency signs and padding may change; the meaning may not."""
    typed, actual = _plain(typed), _plain(actual)
    if typed == actual:
        return True
    if not typed:
        # An input mask shows its template when empty.
        return not _core(re.sub(r"^\+\d{1,3}", "", actual))
    typed_core, actual_core = _core(typed), _core(actual)
    is_local_phone = re.fullmatch(r"[\d(][\d ().-]+", typed) and len(typed_core) >= _SHORTEST_PHONE
    if is_local_phone and re.fullmatch(rf"\+\d{{1,3}}{typed_core}", actual[:1] + actual_core):
        return True
    if _readings(typed) and _readings(actual):
        return _is_same_number(typed, actual)
    if typed_core != actual_core:
        return _is_padded(typed, actual)
    return bool(typed_core) and _is_regrouped(typed, actual)


def has_lines(text: str) -> bool:
    return "\n" in text.rstrip()


def keeps_layout(typed: str, actual: str) -> bool:
    """In text of several lines all white space counts, but for that at the very end."""
    if not (has_lines(typed) or has_lines(actual)):
        return True
    one, other = (
        re.split(r"\S+", text.translate(_INVISIBLE).replace("\u00a0", " ").rstrip())
        for text in (typed, actual)
    )
    return one == other


def _indents(text: str) -> tuple[str, dict[int, str]]:
    """The text without white space, and each line's indentation by its start in that."""
    letters, indents = "", {}
    for line in filter(str.strip, text.split("\n")):
        indents[len(letters)] = line[: -len(line.lstrip())]
        letters += "".join(line.split())
    return letters, indents


def is_typed_in(drawn: str, typed: str, *, is_partial: bool = False) -> bool:
    """Whether an editor draws the text with its indentation, though it may wrap lines.

    If it draws only a part, the first lines may have scrolled out of view.
    """
    (shown, shown_indents), (wanted, indents) = _indents(drawn), _indents(typed)

    def is_at(start: int) -> bool:
        # A tab is drawn as spaces, and the first line goes on from what was there.
        return all(
            "\t" in indent or shown_indents.get(start + at) == indent
            for at, indent in indents.items()
            if at and start + at >= 0
        )

    starts = [found.start() for found in re.finditer(f"(?={re.escape(wanted)})", shown)]
    if is_partial:
        starts += [-at for at in indents if shown.startswith(wanted[at:])]
    return any(map(is_at, starts))


def is_outside(text: str, low: float | None, high: float | None) -> bool:
    """Whether the text is a number that is out of range, however its separators are read."""
    text = _plain(text)
    is_scientific = re.fullmatch(r"-?\d+(\.\d+)?e[-+]?\d+", text)
    numbers = [float(number) for number in ([text] if is_scientific else _readings(text))]
    return bool(numbers) and all(
        (low is not None and number < low) or (high is not None and number > high)
        for number in numbers
    )


def as_boolean(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _TRUE + _FALSE:
        raise InvalidInputError(
            f"{quote(shorten(str(value)))} is neither on nor off.", hint="Give true or false."
        )
    return word in _TRUE
