"""What went into a secret field is masked, and little else is."""

import base64
import json
import random
from urllib.parse import quote, quote_plus

import pytest

from cdp_client.model.masking import Secrets
from cdp_client.network.redaction import Redactor
from cdp_client.util.typed_secrets import typed_secrets
from cdp_client.util.urls import redact_url

FORM_PART = '--b\r\nContent-Disposition: form-data; name="p"\r\n\r\n{}\r\n--b--'


@pytest.mark.parametrize("secret", ["tea & 2/é", "admin", "737", "550281"])
def test_every_encoding_is_masked_unless_asked_for(secret):
    typed_secrets.add(secret)
    for body, masked in [
        (f"p={quote_plus(secret)}&q=1", "p=***&q=1"),
        (json.dumps({"p": secret}), '{"p": "***"}'),
        (FORM_PART.format(secret), FORM_PART.format("***")),
        (f"p={quote(json.dumps([secret]))}", "p=%5B%22***%22%5D"),
        (f"p={quote(base64.b64encode(secret.encode()))}", "p=***"),
    ]:
        assert Redactor().body(body) == masked
        assert Redactor(["p"]).body(body) == body
    url = f"http://a.test/?p={quote(secret)}"
    assert redact_url(url) == "http://a.test/?p=***"
    assert Redactor(["p"]).url(url) == url


def test_base64_is_masked_wherever_the_secret_starts():
    chance = random.Random(5)
    for _ in range(100):
        secret = "".join(chance.choices("ab1?>~é", k=12))
        typed_secrets.add(secret)
        encode = chance.choice([base64.b64encode, base64.urlsafe_b64encode])
        encoded = encode(f"{'u' * chance.randrange(4)}:{secret}".encode()).decode()
        assert len(Redactor().text(encoded).replace("***", "")) <= 6


def test_short_secrets_garble_nothing():
    for secret in ("123", "7", "admin", "password"):
        typed_secrets.add(secret)
    page = 'link "admin" [ref=e123], 123 of 7 items. Forgot your password?'
    assert typed_secrets.mask(page) == page
    url = "http://admin.test:123/admin/123?id=1234&page=7&next=/admin/"
    assert redact_url(url) == url
    line = f"e123 took 1.123 s, 7 of 51234 at {url}"
    assert Redactor().text(line) == line


def test_a_card_number_is_known_without_its_spaces():
    typed_secrets.add("9000-1111-2222")
    assert Redactor().body('{"n": 900011112222}') == '{"n": "***"}'


def test_a_declared_pin_leaves_longer_numbers_and_refs():
    secrets = Secrets()
    secrets.add("123")
    assert secrets.mask("e123 order 41235 %22123%22") == "e123 order 41235 %22***%22"
