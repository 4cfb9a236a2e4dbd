"""What the words around an amount say that it is."""

from __future__ import annotations

import re
from decimal import Decimal

from cdp_client.extraction.money import parse_amount


def _any_of(words: str, form: str = r"(?<!\w)(?:{})(?!\w)") -> re.Pattern[str]:
    """Alternatives are parted by spaces; an underscore stands for a space."""
    return re.compile(form.format("|".join(words.split()).replace("_", " ")), re.IGNORECASE)


_FORMER = _any_of(
    r"was were rrp msrp uvp pvp m\.?r\.?p list(?:_price)?(?=\W*$) regularly"
    r" reg originally original_price old_price previous(?:ly)? formerly before(?!_tax) compare"
    r" (?:reduced|down)_from lowest_price typical statt vorher bisher avant au_lieu_de"
    r" ancien_prix prix_conseillé antes ^de(?=\W*$) prima anziché ^van(?=\W*$) adviesprijs tidigare"
    r" ord før 通常価格 定価 原价 정가"
)
_SHIPPING = (
    r"shipping ships delivery postage p&p handling versand\w* lieferung livraison envío frete"
    r" spedizione verzend\w* frakt 送料 运费 배송비"
)
_SHIPPING_PRICE = _any_of(_SHIPPING, r"(?<!\w)(?<!free )(?:{}) \w+\W*$")
_EXTRA = _SHIPPING + (
    r" tax(?:es)? vat mwst tva iva fees? deposit pfand discount"
    r" savings? coupon voucher cashback credit rabatt remise descuento desconto warranty"
)
_BEFORE = _any_of(
    _EXTRA + r" save[ds]? spar(?:en|st|t)? spare(?=\W*$) économi\w+ ahorr\w+ economize"
    r" risparmi\w* bespaar spend (?:over|above|under|balance)(?=\W*$) orders? minimum gift_wrap\w*"
)
# "Price incl. VAT" and "Order total" name the price all the same.
_HARMLESS = _any_of(
    rf"(?:incl?|inkl|including|with|after)\.?(?:_\d+_?%)?_(?:{'|'.join(_EXTRA.split())})"
    r" save_\d+_?% \d+_?%_(?:off|discount) order_(?:total|now)"
)
_AFTER = _any_of(
    _EXTRA
    + r" off saved gespart de_réduction de_descuento less extra or_more gift_card gift(?!_set|_box)"
    r" ex(?:cl)?\.?_vat",
    r"^ ?(?:in |for |de )?(?:{})(?!\w)(?! ?(?:incl|inkl|free|appl|avail|calc|:))",
)
_RATE = re.compile(
    r"^ ?(?:/ ?(?:\d+ ?)?(?!ea|pc|piece|item|st[üku])[^\W\d]"
    r"|(?:per|pro|par|por|je|al|le) (?!item|piece|stück)|a (?:month|year|week)|monthly|p/?m\b)",
    re.IGNORECASE,
)
_RATE_BEFORE = _any_of(r"unit_price grundpreis price_per per_\w+(?=\W*$) \d+_?(?:kg|g|l|ml)_?=")
_INSTALMENT = _any_of(
    r"payments?_of instal+ments? \d+_?x(?:_de)?(?=\W*$) as_low_as raten financ\w+"
)
_SPAN = r"(?:[-\u2010-\u2015\u2212~\u301c…至到]|\.{2,3}|から)"
_TO = rf"(?:{_SPAN}|to|through|bis|à|a|al|até|hasta|tot|till?|do|до)"
_DASH = re.compile(rf"\.? ?{_TO} ?", re.IGNORECASE)
_OTHER_END = r"(\d(?:[\d.,]| \d{3})*)(?<![.,])"
_RANGE_BEFORE = re.compile(
    rf"(?i)(?:(?:^|: ?|\d |\b(?:from|von|ab|de|desde|da|van|fra|från|od|от|price) ){_OTHER_END}"
    rf" ?{_TO}|\b(?:between|zwischen|entre) {_OTHER_END} \w+|{_OTHER_END}{_SPAN}"
    rf"|{_OTHER_END} (?:to|bis|à|до)) ?$"
)
_RANGE_AFTER = re.compile(
    rf"(?i)(?:{_SPAN}{_OTHER_END}(?![\d%])|\.? ?{_TO} ?{_OTHER_END}(?! ?(?!per |each)[\w%]|[.,]\d))"
)
_UPPER_LIMIT = _any_of("up_to bis_zu jusqu.à hasta fino_a between zwischen entre", r"\b(?:{}) ?$")
_FORMER_MARK = _any_of("old was compare original rrp msrp strike\\w* crossed previous before")
_EXTRA_MARK = _any_of("shipping delivery savings? save instal+ments?")
_PRICE = _any_of("price preis prix precio preço prezzo prijs pris cena 価格 价格")
_TOTAL = _any_of(r"(?<!sub[-_])total[e]? gesamt(?:summe|betrag)? totaal amount_due to_pay 合計")
# A full stop ends a clause, unless it ends an abbreviation.
_CLAUSE_END = re.compile(r"(?<=\w{5})\. |[!;|·•]|, | [-\u2013\u2014] (?=\w)|\) (?=\w)")


def kind_of(before: str, after: str, marks: str, is_first: bool, is_last: bool) -> str:
    """Price, regular, former, extra, rate or range. The texts reach to the next amounts."""
    clause = _HARMLESS.sub("", _CLAUSE_END.split(before)[-1][-50:]).strip()
    if not is_first and _AFTER.search(before) and not before.rstrip().endswith(":"):
        # In "$5 off $20" the word belongs to the first; in "$20 Shipping $5", to the second.
        clause = clause if _BEFORE.fullmatch(clause) else _AFTER.sub("", before)
    is_now = re.search(r"(?i)\b(now|jetzt|only|to|price)\W*$", clause)
    is_now = None if _SHIPPING_PRICE.search(clause) else is_now
    if (_FORMER.search(clause) and not re.search(r"(?i)\bnow\W*$", clause)) or (
        _FORMER_MARK.search(marks) or (is_last and re.match(r"(?i)\W*(rrp|msrp|uvp)\W*$", after))
    ):
        return "former"
    if (_DASH.fullmatch(after) and not is_last) or (_DASH.fullmatch(before) and not is_first):
        return "range"
    is_signed = re.search(r"[-\u2212]$|\+ ?$", before)
    is_extra = (_BEFORE.search(clause) and not is_now) or _EXTRA_MARK.search(marks)
    labels_next = not is_last and re.fullmatch(r" ?\w+:? ?", after)
    if is_signed or is_extra or _INSTALMENT.search(clause):
        return "extra"
    if _AFTER.search(after) and (not labels_next or after.strip().lower() == "off"):
        return "extra"
    if _RATE.search(after) or _RATE_BEFORE.search(clause) or re.search(r"\b(unit|ppu)\b", marks):
        return "rate"
    if re.search(r"(?i)\bregular( price)?\W*$", clause):
        return "regular"
    return "price"


def ends_a_range(amount: Decimal, before: str, after: str) -> bool:
    """Whether it is a limit, or shares its sign with another end, as in "26 to 50 €"."""

    def other_end(found: re.Match[str] | None) -> Decimal | None:
        return parse_amount(next(filter(None, found.groups()))) if found else None

    low = other_end(_RANGE_BEFORE.search(before.lstrip()[-60:]))
    high = other_end(_RANGE_AFTER.match(after))
    is_low, is_high = high is not None and high > amount, low is not None and low < amount
    return is_low or is_high or bool(_UPPER_LIMIT.search(before))


def without_name(words: str, name: str) -> str:
    """With a neutral word for a name of several words. One word alone may well be a label."""
    parts = re.findall(r"[^\W\d]+", re.split(r"[,(|]| - ", name)[0])[:8]
    return re.sub(r"(?i)" + r"[\W\d]+".join(parts), "item", words) if len(parts) > 1 else words


def names_a_price(words: str) -> bool:
    return bool(_PRICE.search(words))


def names_a_total(words: str) -> bool:
    return bool(_TOTAL.search(words))
