"""Which of the amounts on a page is the price."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

import msgspec

from cdp_client.extraction.currencies import is_code
from cdp_client.extraction.facts import Fact, says
from cdp_client.extraction.money import CENTS, Money, as_shown, find_money, normalised
from cdp_client.extraction.price_words import (
    ends_a_range,
    kind_of,
    names_a_price,
    names_a_total,
    without_name,
)
from cdp_client.util.text import quote

# How far ahead of every other amount the price must score.
_CLEAR_LEAD = 1.0
# An amount among more characters than this is part of a sentence.
_PROSE = 60


class Piece(msgspec.Struct):
    """A run of text in one style."""

    text: str
    node: int = 0
    size: float = 16
    bold: bool = False
    struck: bool = False
    raised: bool = False
    # The words in the classes and ids of the elements around it.
    marks: str = ""
    # A label before it that only screen readers get.
    spoken: str = ""


class Line(msgspec.Struct):
    """Text that reads as one line, and where it stands."""

    pieces: list[Piece]
    # The text to its left or above it, if that may be its label.
    label: str = ""
    # The name of what the page is about. Its words, as in "Delivery bag", label no amount.
    subject: str = ""
    # Beside the page's subject: in its furniture, or among other products.
    aside: bool = False
    # Under a later heading than the main one.
    elsewhere: bool = False
    # Under the main heading itself, or else in a later block with a heading of its own.
    under_title: bool = False
    other_card: bool = False
    # In one of several like cards or rows.
    listed: bool = False
    # In a button, an option, or a cart that accompanies the page.
    incidental: bool = False
    # The depth of the smallest element that holds it and the main heading, or the hinted text.
    near_title: int = 0
    near_hint: int | None = None


@dataclass(eq=False)
class Offer:
    """One amount, with what its surroundings say of it."""

    money: Money
    text: str
    words: str
    kind: str
    piece: Piece
    line: Line


def offers_in(line: Line) -> Iterator[Offer]:
    text, owners = _joined(line.pieces)
    if (name := normalised(line.subject))[-1:].isdigit() and any(map(str.isalpha, name)):
        # The number that ends a name is not the thousands of "Pro 14 999 €".
        text = re.sub(rf"(?<={re.escape(name)}) (?=\d)", "|", text)
    is_marked = any("price" in piece.marks for piece in line.pieces)
    found = find_money(text, bare=is_marked or names_a_price(line.label or text))
    kind = ""
    for index, money in enumerate(found):
        start = found[index - 1].end if index else 0
        is_last = index == len(found) - 1
        before = text[start : money.start]
        after = text[money.end : None if is_last else found[index + 1].start]
        piece = next(owners[at] for at in range(money.start, money.end) if text[at].isdigit())
        label = owners[money.start].spoken or piece.spoken or ("" if index else line.label)
        if (label or not index) and not any(map(str.isalpha, before)):
            before = f"{normalised(label)} {before}"
        follows_former = kind == "former"
        lead, tail, marks = (
            without_name(one, line.subject) for one in (before, after, piece.marks)
        )
        kind = "former" if piece.struck else kind_of(lead, tail, marks, not index, is_last)
        if kind in ("price", "regular", "rate") and ends_a_range(money.amount, lead, tail):
            kind = "range"
        kind = "price" if follows_former and kind == "range" else kind
        shown = as_shown(text[money.start : money.end])
        yield Offer(money, shown, f"{before}{shown}{after if is_last else ''}", kind, piece, line)


def _joined(pieces: Sequence[Piece]) -> tuple[str, list[Piece]]:
    """The line's text, and the piece that each character comes from."""
    text, owners = "", list[Piece]()
    for piece in pieces:
        words = normalised(piece.text)
        if words.strip() and (ending := re.search(r"\d([.,]?)( ?€)? ?$", text)):
            whole = owners[ending.start()]
            is_small = piece.raised or piece.size < whole.size * 0.85
            is_cents = is_small or bool(re.search(r"cent|fraction|decimal", piece.marks))
            is_cents &= piece.struck == whole.struck
            if is_cents and re.fullmatch(r" ?\d\d(?: ?[^\d\s%.,]{1,3})? ?", words):
                has_cents = re.search(rf"[.,{CENTS}]\d\d\D*$", text)
                if not has_cents:
                    text = text.rstrip()
                    words = ("" if ending[1] else CENTS) + words.lstrip()
                elif text[-1].isdigit():
                    words = f" {words}"
            elif is_cents and re.match(r" ?[.,]\d\d(?!\d)", words):
                text, words = text.rstrip(), words.lstrip()
            elif words[0].isdigit() and (is_small or piece.struck != whole.struck or ending[2]):
                words = f" | {words}"  # A footnote, or the next price.
        if text.endswith(" "):
            words = words.lstrip()
        owners[len(text) :] = [piece] * len(words)
        text += words
    return text, owners


def choose_price(
    lines: Iterable[Line], text_includes: str | None = None, declared: Iterable[str] = ()
) -> tuple[Fact, Piece | None]:
    """The current price, and the piece that shows it.

    `declared` holds the page's structured data as "amount currency". It only backs what is shown.
    """
    offers = [offer for line in lines for offer in offers_in(line)]
    pool = _eligible(offers, text_includes)
    if not pool:
        others = f" Passed over: {_listed(offers)}." if offers else ""
        return Fact(reason=f"No current price is shown.{others}"), None
    backed = dict(_declared(declared))
    scores = {offer: _score(offer, pool, backed) for offer in pool}
    best = max(pool, key=scores.__getitem__)
    runners_up = [offer for offer in pool if not _agree(offer.money, best.money)]
    close = [offer for offer in runners_up if scores[best] - scores[offer] < _CLEAR_LEAD]
    if best.line.listed and not names_a_total(best.words):
        close = runners_up
    if best.kind == "range":
        return Fact(reason="A range of prices is shown. Choose an option first."), None
    if close:
        listed = _listed([best, *close])
        return Fact(reason=f"It could be {listed}. Name a region, or a text beside it."), None
    amount, currency = best.money[:2]
    if best.money.is_ambiguous and amount not in backed:
        return Fact(reason=f"{quote(best.text)} could be one amount or two numbers."), None
    if not is_code(currency):
        currency = backed.get(amount) or currency
    confidence = 0.6 if best.kind == "rate" else 0.8 if runners_up else 0.9
    confidence += 0.08 * (amount in backed) - 0.15 * (best.money.currency is None)
    return Fact(float(amount), confidence=confidence, text=best.text, currency=currency), best.piece


def _eligible(offers: list[Offer], text_includes: str | None) -> list[Offer]:
    if text_includes:
        # Whoever asks for "Shipping" wants the amount that would otherwise be passed over.
        if named := [offer for offer in offers if says(offer.words, text_includes)]:
            whole = re.compile(rf"(?<!\w){re.escape(text_includes)}(?!\w)", re.IGNORECASE)
            named = [offer for offer in named if whole.search(offer.words)] or named
            if any(kind_of(text_includes, "", "", True, True) == one.kind for one in named):
                return [offer for offer in named if offer.kind == "price"] or named
        depths = [offer.line.near_hint for offer in offers if offer.line.near_hint is not None]
        offers = [offer for offer in offers if depths and offer.line.near_hint == max(depths)]
        offers = [offer for offer in offers if not offer.line.aside] or offers
    else:
        offers = [offer for offer in offers if not offer.line.aside and not _is_mention(offer)]
    prices = [offer for offer in offers if offer.kind in ("price", "range")]
    prices = prices or [offer for offer in offers if offer.kind == "regular"]
    if any(one.line.under_title and not one.line.incidental for one in prices):
        prices = [one for one in prices if not one.line.other_card or names_a_total(one.words)]
    rates = [offer for offer in offers if offer.kind == "rate"]
    # What is sold by the month or by weight has no other price.
    for group in (prices, rates):
        if own := [one for one in group if not one.line.listed or names_a_total(one.words)]:
            return own
    return prices or rates


def _is_mention(offer: Offer) -> bool:
    """Whether it is just an amount that a sentence speaks of."""
    sells = re.search(r"(?i)pric|cost|only|just|buy|total", f"{offer.words} {offer.piece.marks}")
    return len(offer.words) > _PROSE * 1.5 and not sells and not names_a_price(offer.words)


def _score(offer: Offer, pool: Sequence[Offer], backed: Container[Decimal]) -> float:
    piece, line = offer.piece, offer.line
    is_current = re.search(r"\b(sale|current|now|final|special|new|ins)\b", piece.marks)
    is_current = is_current or re.search(r"(?i)\b(now|sale|today|jetzt|por)\b\D*\d", offer.words)
    return (
        min(4.0, 5 * (piece.size / min(one.piece.size for one in pool) - 1))
        + 0.5 * piece.bold
        + 1.0 * ("price" in piece.marks or names_a_price(offer.words))
        + 1.0 * bool(is_current)
        + 3.0 * names_a_total(offer.words)
        + 2.0 * (offer.money.amount in backed)
        + 1.0 * (line.near_title == max(one.line.near_title for one in pool))
        - 5.0 * line.incidental
        - 1.5 * (len(offer.words) > _PROSE)
        - 1.0 * line.elsewhere
        - 2.0 * (offer.money.currency is None)
    )


def _agree(one: Money, other: Money) -> bool:
    known = set(filter(is_code, (one.currency, other.currency)))
    return one.amount == other.amount and len(known) <= 1


def _declared(entries: Iterable[str]) -> Iterator[tuple[Decimal, str | None]]:
    for entry in entries:
        if found := re.fullmatch(r"(\d+(?:\.\d+)?) ?([A-Z]{3})?", entry):
            yield Decimal(found[1]), found[2]


def _listed(offers: Sequence[Offer]) -> str:
    texts = list(dict.fromkeys(offer.text for offer in offers))
    return ", ".join(map(quote, texts[:4])) + (f" and {len(texts) - 4} more" * (len(texts) > 4))
