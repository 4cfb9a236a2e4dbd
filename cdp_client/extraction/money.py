"""Amounts of money in running text, however a locale writes them."""

# ruff: noqa: RUF001 (currencies are written in their own scripts)

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from cdp_client.extraction import currencies
from cdp_client.extraction.currencies import CURRENCY

# Stands for a decimal mark that only the layout shows, as with raised cents.
CENTS = "\u2396"

_NUMBER = (
    r"(?<![\d.,'])(?:\d{1,3}(?:[ ']\d{3}(?!\d))+|\d+)(?:[.,]\d+)*"
    rf"(?:{CENTS}\d\d|[.,:] ?[-\u2013\u2014]+(?! ?\w\w)|[.,:][-\u2013\u2014]+)?"
    r"|(?<![\w.,])\.\d\d(?!\d|[.,]\d)"
)
# Signs are found first, and this stands in for each of their characters. `normalised` drops it.
_SIGN = "\u2063"
_SIGNS = re.compile(CURRENCY)
_SPACED_CENTS = r"(?:[.,]? \d\d(?![\d%]|[.,:/]\d))"
_PRICE = re.compile(
    rf"(?<![\d.,])(?P<whole>\d{{1,3}}(?:[ .,]\d{{3}})+|\d+)(?P<mid> ?€[ {CENTS}]?)(?P<cents>\d\d)"
    r"(?![\d%]|[.,]\d| \d{3}| ?€)(?<! €\d\d)(?:(?<! \d\d)|(?! ?[^\W\d]))"
    rf"|(?:(?P<code>[A-Z]{{2}}|{_SIGN}{{3}}) ?(?=\$))?"
    rf"(?P<pre>[€$]|{_SIGN}++)(?:(?<={_SIGN})\.|:)? ?"
    rf"(?P<led>(?>{_NUMBER}))(?!(?:[kKM]|bn| [mb]illion)\b)"
    rf"(?P<apart>{_SPACED_CENTS}(?! ?[€$]))?"
    rf"(?: ?(?P<then>{_SIGN}{{3}})(?!{_SIGN}| ?\d))?"
    # In "Pro 14 € 999" the sign belongs to what follows.
    rf"|(?!\d+ (?:[€$]|{_SIGN}+) (?>{_NUMBER})(?! ?(?:[€${_SIGN}%]|[^\W\d])))"
    rf"(?P<trailed>{_NUMBER})(?P<split>{_SPACED_CENTS})?"
    rf" ?(?:(?P<post>[€$]|{_SIGN}++)(?!\d)|(?P<crowns>:-))"
    r"|(?<![\w.,])(?P<dashed>\d[\d .]*[.,] ?[-\u2013])(?! ?\d)"
)
_LONE = re.compile(
    rf"(?i:price:?)? ?(?P<all>(?P<sign>R(?=\d+[.,]\d))?(?P<number>{_NUMBER}|\d+[.,] \d\d))"
    r" ?(?i:\*|/? ?each|incl?\.? [a-z]+\.?)? ?"
)
# East Asia counts in tens of thousands.
_MYRIADS = re.compile(r"(\d[\d,]*(?:\.\d+)?)[万萬만](?: ?(\d)[千천])?(?: ?(\d,?\d{3}|\d{1,3}))?")
_PLAIN = str.maketrans("\u2019\u02bc\u066b\u066c", "''.,")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"


class Money(NamedTuple):
    """`currency` is an ISO code, a sign that several share, or None if none is shown."""

    amount: Decimal
    currency: str | None
    start: int
    end: int
    # It can be read in two ways, as "Pro 14, 99 €" can.
    is_ambiguous: bool = False


def normalised(text: str) -> str:
    """With plain digits, spaces and signs, and without invisible marks."""
    # A snapshot has "^" before raised text and "_" before lowered: cents, or else a footnote.
    text = re.sub(r"(?<=[.,]\d\d)\^\d+|(?<=\d)\^\d(?!\d)", "", text)
    text = re.sub(r"(?:(?<=[\d€])|(?<=\d)([.,]))[_^](?=\d\d(?!\d))", _cents_mark, text)
    text = re.sub(r"(?<=\d)\^(?=\d)", " | ", text).replace("^", "")
    text = re.sub(rf"(?<=\d)([.,]?)([{_RAISED}]{{2}})", lambda m: _cents_mark(m) + m[2], text)
    text = re.sub(rf"(?<=\d)[{_RAISED}](?![{_RAISED}])", "", text)
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    kept = (c for c in text if unicodedata.category(c) != "Cf")
    text = re.sub(r"\s+", " ", "".join(str(int(c)) if c.isdecimal() else c for c in kept))
    return _MYRIADS.sub(_counted_out, text)


def _cents_mark(match: re.Match[str]) -> str:
    return match[1] or CENTS


def _counted_out(match: re.Match[str]) -> str:
    myriads, thousands, rest = (Decimal(one.replace(",", "")) for one in match.groups("0"))
    return f"{myriads * 10_000 + thousands * 1000 + rest:,.0f}"


def parse_amount(number: str, currency: str | None = None) -> Decimal | None:
    """None unless its groups are regular: 1.2.3 is no amount."""
    number = re.sub(r"[.,:] ?[-\u2013\u2014]+$", f"{CENTS}00", number)
    number = re.sub(r"[.,]? (?=\d\d$)", CENTS, number)
    groups, marks = re.split(r"\D", number), re.findall(r"\D", number)
    fraction = "0"
    if marks and marks[-1] not in " '" and marks.count(marks[-1]) == 1:
        is_thousands = len(marks) == 1 and len(groups[-1]) == 3 and len(groups[0]) <= 3
        is_thousands &= groups[0] not in ("", "0")
        if not is_thousands or (currencies.has_three_decimals(currency) and marks[-1] == "."):
            fraction = groups.pop()
            marks.pop()
    if marks:
        # India groups by two above the thousands.
        is_regular = len(groups[-1]) == 3 and {len(one) for one in groups[1:-1]} <= {2, 3}
        if not is_regular or len(set(marks)) > 1 or len(groups[0]) > 3:
            return None
    return Decimal(f"{''.join(groups) or 0}.{fraction}")


def find_money(text: str, *, bare: bool = False) -> list[Money]:
    """The amounts in normalised text. With `bare`, it is known to hold a price."""
    found = _amounts(text, lambda sign: _is_sign(sign, text))
    if bare and not found:
        found = _amounts(text, lambda sign: True)
    if bare and not found and (lone := _LONE.fullmatch(text)):
        amount = parse_amount(lone["number"])
        return [] if amount is None else [Money(amount, lone["sign"], *lone.span("all"))]
    return found


def _is_sign(sign: re.Match[str], text: str) -> bool:
    """Letters that are also a word count only beside a number that is written as money is."""
    before, after = text[: sign.start()][-20:], text[sign.end() :][:20]
    if sign[0] == "р" and re.search(r"\b(?:19|20)\d\d ?$", before):
        return False  # A year, in Ukrainian.
    if not currencies.is_also_a_word(sign[0]):
        return True
    digits = r"\d[.,]\d\d\d?" if currencies.is_code(sign[0]) else r"\d[.,]\d\d"
    leads = re.match(rf"\.? ?[\d.,]*{digits}(?!\d|[.,]\d| ?(?:{CURRENCY}))", after)
    return bool(leads or re.search(rf"{digits} ?$", before)) and not _SIGNS.search(before[-9:])


def _amounts(text: str, counts: Callable[[re.Match[str]], bool]) -> list[Money]:
    def hidden(sign: re.Match[str]) -> str:
        return _SIGN * len(sign[0]) if sign[0] not in "€$" and counts(sign) else sign[0]

    read = (_amount(match, text) for match in _PRICE.finditer(_SIGNS.sub(hidden, text)))
    return [money for money in read if money is not None]


def _amount(match: re.Match[str], text: str) -> Money | None:
    def part(name: str) -> str:
        return text[slice(*match.span(name))]

    (start, end), code = match.span(), part("code")
    sign = "€" if match["mid"] else part("pre") or part("post") or (part("crowns") and "kr")
    if currencies.is_code(currencies.currency_of(named := code if code[2:] else f"{code}$")):
        sign = named
    elif code:
        start = match.start("pre")
    if currencies.is_code(part("then")):
        sign = part("then")
    sign = first[0] if (first := _SIGNS.match(sign)) else sign  # Of two, as in "GBP£15".
    number = match["led"] or match["trailed"] or match["dashed"] or match["whole"]
    follows_word = bool(re.search(r"[^\W\d] $", text[:start]))
    cents, is_ambiguous = match["apart"] or match["split"] or "", False
    has_cents = bool(re.search(rf"[.,{CENTS}](?:\d\d?|-)$", number))
    if match["mid"]:
        cents, is_ambiguous = CENTS + match["cents"], follows_word and match["mid"] == " € "
    elif match["split"] and (has_cents or (follows_word and cents[0] == " ")):
        # The first number is another one, as in "Pro 14 99 €".
        number, cents, start = cents[-2:], "", match.end("split") - 2
    elif match["split"]:
        is_ambiguous = follows_word or cents[0] == " "
    elif cents:
        goes_on = bool(re.match(r" ?(?!each|per|ea\b|in[ck])[^\W\d]", text[end:]))
        if has_cents or (goes_on and cents[0] == " "):
            cents, end = "", match.end("led")
        else:
            is_ambiguous = goes_on or cents[0] == " "
    elif match["pre"] and len(number) == 2:
        is_ambiguous = bool(re.search(r"(?:^| )\d+$", text[:start]))  # As in "19$99".
    currency = currencies.currency_of(sign) if sign else None
    amount = parse_amount(number + cents, currency)
    return None if amount is None else Money(amount, currency, start, end, is_ambiguous)


def as_shown(text: str) -> str:
    """With a decimal mark in place of the one that the layout implied."""
    return text.replace(f"€{CENTS}", "€").replace(CENTS, "," if "." in text else ".").strip()
