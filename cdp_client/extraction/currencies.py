"""The signs that stand for currencies, from price-parser's tables."""

# ruff: noqa: RUF001 (currencies are written in their own scripts)

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict

from price_parser._currencies import CURRENCIES, REPLACED_BY_EURO
from price_parser.parser import OTHER_CURRENCY_SYMBOLS, SAFE_CURRENCY_SYMBOLS

# Where its tables give a sign no code, or several though shops mean one.
_CORRECTIONS = {
    "₽": "RUB", "р": "RUB", "Р": "RUB", "рублей": "RUB", "грн": "UAH", "₺": "TRY", "元": "CNY",
    "บาท": "THB", "£": "GBP", "₩": "KRW", "₪": "ILS", "RMB": "CNY", "euro": "EUR", "euros": "EUR",
    "C$": "CAD", "A$": "AUD", "U$S": "USD", "JP¥": "JPY", "SFr": "CHF", "Rs": None, "¥": None,
    "NT$": "TWD", "CN¥": "CNY", "원": "KRW", "руб": "RUB", "₱": "PHP", "лв": "BGN", "Zł": "PLN",
}  # fmt: skip
# Letters that are more often a word, a unit or a name: "TOP 10", "5 KM", "AMD 7950".
_ALSO_WORDS = re.compile(
    r"(?!kr|Kr|TL|Rs|RM|Rp|Ft|Fr)[A-Za-z]{2}|(?!eur|pln|le[iu])[a-z]{3}|X[A-Z]{2}|Pts|ALL|AMD|BAM"
    r"|BOB|CFA|CFP|CHE|COP|CUP|CVE|GEL|IMP|MAD|MOP|PEN|PHP|SDG|SOS|STD|TOP|TRY|USN|Sucre"
)
_LETTER = "[A-Za-z\u00c0-\u024f\u0400-\u04ff\u0620-\u064a\u066e-\u06d3\u0900-\u0963]"


def _plain(sign: str) -> str:
    return unicodedata.normalize("NFKC", sign).strip(" .\u200f")


def _codes_by_sign() -> dict[str, str | None]:
    users: dict[str, set[str]] = defaultdict(set)
    for code, entry in CURRENCIES.items():
        for sign in (entry["s"], entry["sn"], *entry.get("sn2", ())):
            users[_plain(sign)] |= {code} - REPLACED_BY_EURO.keys()
        if code.endswith("D"):
            users[f"{code[:2]}$"].add(code)
    codes = {
        sign: next(iter(users[sign])) if len(users[sign]) == 1 else None
        for sign in map(_plain, [*SAFE_CURRENCY_SYMBOLS, *OTHER_CURRENCY_SYMBOLS])
        if len(sign) > 1 or not re.match("[A-Za-z]", sign)
    }
    codes |= {spelling: code for code in CURRENCIES for spelling in (code, code.lower())}
    codes |= _CORRECTIONS
    return {s.capitalize(): code for s, code in codes.items() if s in ("kr", "euro")} | codes


_CODES = _codes_by_sign()


def _any_of(signs: list[str]) -> str:
    """Each as a whole word, the longest first."""
    forms = defaultdict(list)
    for sign in sorted(signs, key=len, reverse=True):
        before = f"(?<!{_LETTER})" if re.match(_LETTER, sign[0]) else ""
        after = f"(?!{_LETTER})" if re.match(_LETTER, sign[-1]) else ""
        forms[before, after].append(re.escape(sign))
    # Those that start with a letter come first, and "R$" before "R".
    ordered = sorted(forms.items(), key=lambda form: (not form[0][0], bool(form[0][1])))
    return "|".join(f"{before}(?:{'|'.join(own)}){after}" for (before, after), own in ordered)


# Also valid in JavaScript.
CURRENCY = _any_of(list(_CODES))


def currency_of(sign: str) -> str:
    """The ISO code or, where several currencies share the sign, the sign itself."""
    return _CODES.get(sign) or sign


def is_code(currency: str | None) -> bool:
    return currency in CURRENCIES


def is_also_a_word(sign: str) -> bool:
    return bool(_ALSO_WORDS.fullmatch(sign)) or sign in REPLACED_BY_EURO


def has_three_decimals(currency: str | None) -> bool:
    return currency in CURRENCIES and CURRENCIES[currency]["d"] == 3
