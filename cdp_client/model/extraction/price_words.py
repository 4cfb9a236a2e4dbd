"""What the words around an amount say that it is."""

from __future__ import annotations

import re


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
_DASH = re.compile(r" ?(?:[-\u2013\u2014~]|to|bis|à) ?")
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
    if re.search(r"(?:^|[:\d] ?)\d[\d.,]* ?[-\u2013] ?$", before.lstrip()):
        return "range"  # Its two ends share one sign.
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


def without_name(words: str, name: str) -> str:
    """With a neutral word for a name of several words. One word alone may well be a label."""
    parts = re.findall(r"[^\W\d]+", re.split(r"[,(|]| - ", name)[0])[:8]
    return re.sub(r"(?i)" + r"[\W\d]+".join(parts), "item", words) if len(parts) > 1 else words


def names_a_price(words: str) -> bool:
    return bool(_PRICE.search(words))


def names_a_total(words: str) -> bool:
    return bool(_TOTAL.search(words))
