"""What people call the parts of an interface, and words made comparable."""

from __future__ import annotations

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import permutations

# Each group is a set of words for one thing. A word may be in several.
SYNONYMS = """
    add create new plus insert; add put; delete remove erase trash bin discard;
    edit change modify update rename pencil pen; search find lookup magnifier;
    cart basket bag trolley; buy purchase order; checkout pay; signup register join;
    settings preferences options configure gear cog; close dismiss exit times xmark cross;
    next forward following;
    previous prev back preceding; back return; home homepage; help support; submit send go;
    save store apply; continue proceed keep; confirm yes ok accept agree allow;
    confirm repeat retype verify; reject decline deny refuse; cancel abort; account profile;
    user account; picture image photo; phone telephone mobile; postcode zip postal;
    quantity qty; download export; upload attach import; view show see display preview eye;
    choose select pick; docs documentation manual; bug issue problem; contents toc;
    faq questions; price cost; start begin; another more; clear reset; forgot reset recover lost;
    introduction intro overview; install installation setup; filter narrow; toggle switch;
    theme dark light mode appearance; spam junk; notification alert bell; email mail envelope;
    message chat comment; menu hamburger bars; collapse minimize hide fold; expand maximize unfold;
    refresh reload sync; copy duplicate clone; favorite favourite star like heart bookmark;
    increase increment plus more; decrease decrement minus less fewer;
    coupon promo voucher discount; shipping delivery; company organization organisation employer;
    city town; language locale; color colour; job career; recipient addressee; all every;
    sort order; date calendar; page pagination; next right; previous left; collapse minimize minus;
    compose write new; pay payment; confirm submit
"""

# Patterns, and the words that they are read as.
PHRASES = {
    r"(?:keep me|stay) (?:logged|signed) in": "remember me",
    r"(?:log|sign)[ -]?(?:in|on)": "login",
    r"(?:log|sign)[ -]?(?:out|off)": "logout",
    r"sign[ -]?up": "signup",
    r"named|called|labell?ed|titled": "",
    r"e-mail": "email",
    r"surname|family name": "last name",
    r"forename|given name": "first name",
    r"drop[ -]down|combo box": "dropdown",
    r"check box": "checkbox",
    r"^to:?$": "to recipient",
}

SYMBOLS = {
    "\N{MULTIPLICATION SIGN}✕✖": "close",
    "☰": "menu",
    "+": "plus",
    "-\N{MINUS SIGN}\N{EN DASH}": "minus",
    "🗑": "delete",
    "🔍": "search",
    "⚙": "settings",
    "⋮⋯…": "more",
    ">»→\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}": "next",
    "<«←\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}": "previous",
}

TEXT_FIELDS = "textbox searchbox spinbutton combobox"
_CHOICES = "checkbox switch radio option combobox listbox menuitemradio menuitemcheckbox"

# Words that say which roles are meant.
ROLE_WORDS = {
    "button": "button generic",
    "link": "link",
    "tab": "tab",
    "checkbox tick untick uncheck check": "checkbox switch menuitemcheckbox",
    "radio": "radio menuitemradio",
    "dropdown combobox selector picker": "combobox listbox",
    "field input textbox textarea type enter fill write": TEXT_FIELDS,
    "box bar": f"{TEXT_FIELDS} checkbox",
    "slider": "slider",
    "option": "option radio",
    "toggle switch": "switch checkbox button",
    "menu": "menuitem button combobox",
}

# Verbs that a control of these roles carries out, whatever it is called.
VERB_ROLES = {
    "change set edit update adjust": f"{TEXT_FIELDS} slider listbox",
    "choose select pick": _CHOICES,
    "enable disable turn mark accept agree": "checkbox switch",
    "search filter find": "searchbox",
    "sort": "columnheader",
    "expand collapse": "treeitem",
}

# A query that begins with one of these is about that action more than about its object.
RECORDED_ACTIONS = """
    add create delete remove edit save submit send cancel close download upload copy share print
    buy apply clear discard export import reply archive pay confirm refresh collapse minimize reset
"""

FILLER = """
    a an the to of for in on at by with from into and or that this which is are be it its s
    i me my we our you your please want need how do can where what about as so up under inside make
    click press tap hit go open navigate jump take visit read follow use get see show view
    page section row item entry icon control element chapter docs documentation one
    card panel widget form off over
"""

INPUT_TYPES = {
    "file": "upload file",
    "email": "email",
    "password": "password",
    "tel": "phone",
    "date": "date",
    "url": "url website",
}

PLACES = {
    "banner": "header top",
    "contentinfo": "footer bottom",
    "navigation": "navigation nav menu sidebar",
    "complementary": "sidebar aside",
    "dialog": "dialog modal popup",
    "alertdialog": "dialog modal popup",
    "search": "search",
    "form": "form",
    "table": "table",
    "main": "main",
}

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
ORDINALS = {word: place for place, word in enumerate(_ORDINALS.split())} | {"last": -1}


# Scripts without spaces are compared by pairs of characters.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(f"([{_UNSPACED}]+)|\\d+(?:\\.\\d+)+|[^\\W_{_UNSPACED}]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENTS = re.compile("[\u0300-\u036f]")
_LONGEST = 300
_PHRASES = {re.compile(rf"\b(?:{p})(?!\w)", re.I): word for p, word in PHRASES.items()}


def stem(word: str) -> str:
    for ending, instead in (("ies", "y"), ("ing", ""), ("ed", ""), ("s", "")):
        if word.endswith(ending) and len(word) - len(ending) > 2 and not word.endswith("ss"):
            word = word.removesuffix(ending) + instead
            break
    if len(word) > 3 and word.isalpha() and (word[-1] == "e" or word[-1] == word[-2]):
        return word[:-1]
    return word


def plain_words(text: str) -> list[str]:
    """In lower case, without accents, and with `camelCase` and `snake_case` taken apart."""
    text = unicodedata.normalize("NFKD", text[:_LONGEST])
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", text))
    for phrase, word in _PHRASES.items():
        text = phrase.sub(word, text)
    words: list[str] = []
    for found in _WORD.finditer(_HUMP.sub(" ", text).casefold()):
        run = found[1] or ""
        words += [run[at : at + 2] for at in range(len(run) - 1)] or [found[0]]
    return [word.lstrip("0") or "0" if word.isdigit() else word for word in words]


@lru_cache(maxsize=20_000)
def stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, plain_words(text)))


_KIN = {pair for group in SYNONYMS.split(";") for pair in permutations(stems(group), 2)}


def likeness(asked: str, seen: str) -> float:
    """From 0 to 1, for two stems. Numbers match only exactly."""
    if asked == seen:
        return 1.0
    if (asked, seen) in _KIN:
        return 0.75
    if not (asked.isalpha() and seen.isalpha()):
        return 0.0
    short, long = sorted((asked, seen), key=len)
    if not short.isascii() and len(short) == 1:
        return 0.6 * (short in long)
    if len(short) >= 4 and long.startswith(short):
        return 0.7
    # "registration" and "register".
    if len(short) >= 6 and long.startswith(short[: max(6, len(short) - 2)]):
        return 0.7
    # A slip of the keyboard keeps the first letter; "subscribe" is not "unsubscribe".
    if len(short) >= 4 and len(long) - len(short) < 2 and asked[0] == seen[0]:
        return 0.65 * (SequenceMatcher(None, asked, seen).ratio() >= 0.82)
    return 0.0
