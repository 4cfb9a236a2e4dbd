"""Amounts of money in running text, however a locale writes them."""

# ruff: noqa: RUF001 (currencies are written in their own scripts)

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

# Stands for a decimal mark that only the layout shows, as with raised cents.
CENTS = "\u2396"

_CODES = (
    "USD EUR GBP JPY CNY CHF CAD AUD NZD HKD SGD TWD INR BRL MXN ARS CLP COP PEN SEK NOK DKK ISK "
    "PLN CZK HUF RON BGN RSD RUB UAH TRY ILS AED SAR QAR KWD BHD OMR JOD TND EGP ZAR NGN KES KRW "
    "THB VND IDR MYR PHP PKR BDT"
)
_NAMED = (
    "US$=USD U$S=USD CA$=CAD C$=CAD AU$=AUD A$=AUD NZ$=NZD HK$=HKD S$=SGD NT$=TWD MX$=MXN R$=BRL "
    "CN¥=CNY JP¥=JPY RMB=CNY €=EUR Euro=EUR euro=EUR euros=EUR £=GBP ₹=INR ₩=KRW 원=KRW 円=JPY "
    "元=CNY ₽=RUB руб=RUB ₴=UAH грн=UAH ₺=TRY TL=TRY ₪=ILS ฿=THB บาท=THB ₫=VND đ=VND ₱=PHP ₦=NGN "
    "৳=BDT zł=PLN Kč=CZK Ft=HUF lei=RON лв=BGN Rp=IDR RM=MYR Fr=CHF SFr=CHF S/=PEN "
    "\u062f.\u0625=AED \u0631.\u0633=SAR"
)
# Signs that several currencies share stay as they are: nothing says which is meant.
SHARED_SIGNS = ("$", "¥", "kr", "Kr", "Rs")
_CURRENCIES = {code: code for code in _CODES.split()} | {sign: sign for sign in SHARED_SIGNS}
_CURRENCIES |= dict(pair.split("=") for pair in _NAMED.split())
_THREE_DECIMALS = ("KWD", "BHD", "OMR", "JOD", "TND")


def _whole_word(sign: str) -> str:
    letter = "[A-Za-z\u00c0-\u024f\u0400-\u04ff]"
    before = f"(?<!{letter})" if re.match(letter, sign[0]) else ""
    return before + re.escape(sign) + (f"(?!{letter})" if re.match(letter, sign[-1]) else "")


# Also valid in JavaScript.
CURRENCY = "|".join(map(_whole_word, sorted(_CURRENCIES, key=len, reverse=True)))
_ANY_CODE = "|".join(_CODES.split())
_NUMBER = (
    r"(?<![\d.,'])(?:\d{1,3}(?:[ ']\d{3}(?!\d))+|\d+)(?:[.,]\d+)*"
    rf"(?:{CENTS}\d\d|[.,:][-\u2013\u2014]+)?|(?<=[$£€])\.\d\d"
)
_PRICE = re.compile(
    rf"(?<![\d.,])(?P<whole>\d{{1,3}}(?:[ .]\d{{3}})+|\d+) ?(?P<mid>€){CENTS}?(?P<cents>\d\d)"
    r"(?![\d%]|[.,]\d| ?€)(?<! €\d\d)"
    rf"|(?:(?P<code>{_ANY_CODE}|US|CA|AU) (?=\$))?"
    rf"(?P<pre>{CURRENCY})(?:(?<=[a-z])\.)? ?"
    rf"(?P<led>(?>{_NUMBER}))(?!(?:[kKM]|bn| [mb]illion)\b)"
    rf"(?: ?(?P<then>{_ANY_CODE})\b(?! ?\d))?"
    # In "Pro 14 € 999" the sign belongs to what follows.
    rf"|(?!\d+ (?:{CURRENCY}) (?>{_NUMBER})(?! ?(?:{CURRENCY}|%|[^\W\d])))"
    rf"(?P<trailed>{_NUMBER}) ?(?:(?P<post>{CURRENCY})(?!\d)|(?P<crowns>:-))"
    r"|(?<![\w.,])(?P<dashed>\d[\d .]*[.,][-\u2013])(?!\d)"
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


def normalised(text: str) -> str:
    """With plain digits, spaces and signs, and without invisible marks."""
    text = re.sub(rf"(?<=\d)([.,]?)([{_RAISED}]{{2}})", lambda m: (m[1] or CENTS) + m[2], text)
    text = re.sub(rf"(?<=\d)[{_RAISED}](?![{_RAISED}])", "", text)
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    kept = (c for c in text if unicodedata.category(c) != "Cf")
    text = re.sub(r"\s+", " ", "".join(str(int(c)) if c.isdecimal() else c for c in kept))
    return _MYRIADS.sub(_counted_out, text)


def _counted_out(match: re.Match[str]) -> str:
    myriads, thousands, rest = (Decimal(one.replace(",", "")) for one in match.groups("0"))
    return f"{myriads * 10_000 + thousands * 1000 + rest:,.0f}"


def parse_amount(number: str, currency: str | None = None) -> Decimal | None:
    """None unless its groups are regular: 1.2.3 is no amount."""
    number = re.sub(r"[.,:][-\u2013\u2014]+$", f"{CENTS}00", number)
    groups, marks = re.split(r"\D", number), re.findall(r"\D", number)
    fraction = "0"
    if marks and marks[-1] not in " '" and marks.count(marks[-1]) == 1:
        is_thousands = len(marks) == 1 and len(groups[-1]) == 3 and len(groups[0]) <= 3
        is_thousands &= groups[0] not in ("", "0")
        if not is_thousands or (currency in _THREE_DECIMALS and marks[-1] == "."):
            fraction = groups.pop()
            marks.pop()
    if marks:
        # India groups by two above the thousands.
        is_regular = len(groups[-1]) == 3 and {len(one) for one in groups[1:-1]} <= {2, 3}
        if not is_regular or len(set(marks)) > 1 or len(groups[0]) > 3:
            return None
    return Decimal(f"{''.join(groups) or 0}.{fraction}")


def find_money(text: str, *, bare: bool = False) -> list[Money]:
    """The amounts in normalised text. With `bare`, a lone number needs no currency."""
    found = []
    for match in _PRICE.finditer(text):
        sign = match["then"] or match["mid"] or match["pre"] or match["post"]
        currency = _CURRENCIES.get(sign) or ("kr" if match["crowns"] else None)
        if code := match["code"]:
            currency = _CURRENCIES.get(code) or _CURRENCIES[f"{code}$"]
        number = match["led"] or match["trailed"] or match["dashed"]
        amount = parse_amount(number or f"{match['whole']}{CENTS}{match['cents']}", currency)
        if amount is not None:
            found.append(Money(amount, currency, *match.span()))
    if bare and not found and (lone := re.fullmatch(rf"(?i)(?:price:?)? ?({_NUMBER}) ?", text)):
        amount = parse_amount(lone[1])
        return [] if amount is None else [Money(amount, None, *lone.span(1))]
    return found


def as_shown(text: str) -> str:
    """With a decimal mark in place of the one that the layout implied."""
    return text.replace(f"€{CENTS}", "€").replace(CENTS, "," if "." in text else ".").strip()
