import random
from decimal import Decimal

import pytest

from cdp_client.extraction.money import find_money, normalised
from cdp_client.extraction.prices import Line, Piece, choose_price


def amounts(text):
    return [(float(one.amount), one.currency) for one in find_money(normalised(text))]


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("1.234,56 €", 1234.56, "EUR"),
        ("1\u202f234,56\u00a0€", 1234.56, "EUR"),
        ("CHF 1'234.50", 1234.5, "CHF"),
        ("CHF 1\u2019234.\u2013", 1234, "CHF"),
        ("Fr. 12.50", 12.5, "CHF"),
        ("¥1,200", 1200, "¥"),
        ("\uffe51,200", 1200, "¥"),
        ("税込1,200円です", 1200, "JPY"),
        ("1万2,800円", 12800, "JPY"),
        ("¥1.2万", 12000, "¥"),
        ("3만 5천원", 35000, "KRW"),
        ("₹1,23,456", 123456, "INR"),
        ("Rs. 1,23,456.50", 123456.5, "Rs"),
        ("R$ 12,90", 12.9, "BRL"),
        ("12 345 kr", 12345, "kr"),
        ("kr. 1.299,00", 1299, "kr"),
        ("1 299:-", 1299, "kr"),
        ("€ 49,-", 49, "EUR"),
        ("1 299,99 zł", 1299.99, "PLN"),
        ("12 990 \u0440\u0443\u0431.", 12990, "RUB"),
        ("Rp1.250.000", 1250000, "IDR"),
        ("$19.99 CAD", 19.99, "CAD"),
        ("US $19.99", 19.99, "USD"),
        ("19,99 $", 19.99, "$"),
        ("KWD 1.250", 1.25, "KWD"),
        ("$0.125", 0.125, "$"),
        ("$.99", 0.99, "$"),
        ("19€99", 19.99, "EUR"),
        ("$19⁹⁹", 19.99, "$"),
        ("\u0661\u0662\u066b\u0665\u0660 AED", 12.5, "AED"),
        ("Pro 14 $1,299", 1299, "$"),
        ("Pro 14 $ 12.99", 12.99, "$"),
        ("Pro 14 € 1.299,00", 1299, "EUR"),
        ("Pro 14 CHF 1'299", 1299, "CHF"),
        ("Pack of 2 €15", 15, "EUR"),
        ("It costs $5.", 5, "$"),
        ("2 450 \u0440.", 2450, "RUB"),
        ("47,50 Lei", 47.5, "RON"),
        ("65 pln", 65, "PLN"),
        ("42,000 تومان", 42000, "تومان"),
        ("₽700", 700, "RUB"),
        ("NZD $15", 15, "NZD"),
        ("GBP£15", 15, "GBP"),
        ("XL $15", 15, "$"),
        ("COP 50.000", 50000, "COP"),
        ("24,90 KM", 24.9, "BAM"),
        ("Le 2 mai: 15 €", 15, "EUR"),
        ("TOP 10.50 €", 10.5, "EUR"),
    ],
)
def test_each_locale(text, amount, currency):
    assert amounts(text) == [(amount, currency)]


@pytest.mark.parametrize(
    "text",
    [
        "4.5 stars",
        "20% off",
        "$1.2.3",
        "5 kroner-ish",
        "ARM 64",
        "$5M",
        "TOP 10",
        "5 KM",
        "AMD 7950",
        "2021 \u0440.",
    ],
)
def test_other_numbers_are_not_money(text):
    assert amounts(text) == []


def test_a_shown_amount_that_is_ambiguous_can_be_backed():
    assert choose_price([Line([Piece("Tea 14, 99 €")])], None, ["14.99 EUR"])[0].value == 14.99


def test_a_sign_that_is_also_a_word_counts_where_a_price_is_marked():
    assert choose_price([Line([Piece("PHP 500", marks="price")])])[0].currency == "PHP"


def test_the_number_in_a_product_s_name_is_not_part_of_its_price():
    assert choose_price([Line([Piece("Pro 14 999 €")], subject="Pro 14")])[0].value == 999


def test_any_amount_survives_any_format():
    chance = random.Random(5)
    for _ in range(500):
        amount = Decimal(chance.randrange(10 ** chance.randint(1, 10))) / 100
        group, point = chance.choice([",.", ".,", " ,", "'.", ("", ","), ("", ".")])
        number = f"{amount:,.2f}".translate({ord(","): group, ord("."): point})
        text = chance.choice(["€{}", "€ {}", "{} €", "{}€", "EUR {}", "{} EUR"]).format(number)
        assert amounts(f"For {text} today") == [(float(amount), "EUR")], text


@pytest.mark.parametrize(
    ("text", "price"),
    [
        ("Was $30, now $25", 25),
        ("Was $30 Now $25", 25),
        ("$25 (was $30)", 25),
        ("$25 RRP $30", 25),
        ("Reduced from $30 to $25", 25),
        ("Save $5 $25", 25),
        ("$5 off | $25", 25),
        ("$25 + $5 shipping", 25),
        ("$25 Shipping $5", 25),
        ("$25 with free shipping", 25),
        ("25 € inkl. MwSt. | statt 30 €", 25),
        ("Price incl. VAT: £25", 25),
        ("De R$ 30,00 por R$ 25,00", 25),
        ("$25 or 4 payments of $6.25", 25),
        ("£25 (£2.50 per 100g)", 25),
        ("$25/month", 25),
        ("$25 each", 25),
        ("Regular price $25", 25),
        ("Regular price $30 Sale price $25", 25),
        ("Free shipping over $50", None),
        ("Was $30", None),
        ("Sparkling water $25", 25),
        ("Over-ear headphones $25", 25),
        ("Balance board $25", 25),
        ("Sie sparen 5 €", None),
        ("Shipping price: $5", None),
        ("Delivery only $5", None),
        ("Get a $10 gift when you join", None),
        ("$25 to $30", None),
        ("25 - 30 €", None),
        ("From 12 to 40 €", None),
        ("von 12 bis 40 €", None),
        ("Rooms 80-120 €", None),
        ("$20-30 per hour", None),
        ("$20 - 30", None),
        ("Between $20 and $30", None),
        ("1,000円〜2,000円", None),
        ("Up to $50", None),
        ("$25 - 100 ml", 25),
        ("$25 - 30% off", 25),
        ("Pro 14 - $999", 999),
        ("Pixel 8a $499", 499),
        ("\ue000 4 in stock", None),
        ("From $25", 25),
        ("118, 99 TL", 118.99),
        ("1.837, 32 €", 1837.32),
        ("$119. 95", 119.95),
        ("$119. 95 each", 119.95),
        ("35€ 99", 35.99),
        ("35€ 10 left", 35),
        ("$25 10 left", 25),
        ("$25.00 12", 25),
        ("Pro 14 99 €", 99),
        ("Pro 14, 99 €", None),
        ("Only $5. 20 people bought it", None),
        ("19 99 €", None),
        ("19$99", None),
    ],
)
def test_words_tell_the_price_from_other_amounts(text, price):
    assert choose_price([Line([Piece(text)])])[0].value == price
