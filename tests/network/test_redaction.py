"""Masking by name, and URL patterns."""

import pytest

from cdp_client.network.patterns import origin_of, url_test
from cdp_client.network.redaction import Redactor


@pytest.mark.parametrize(
    "body",
    [
        '{"keep": 1, "user": {"password": "S3CRET"}}',
        '{"keep": 1, "fields": [{"name": "password", "value": "S3CRET"}]}',
        '{"keep": "{\\"apiKey\\": \\"a S3CRET\\"}"}',
        '{"keep": 1, "refresh_token": "a b S3CRET',
        '{"keep": 1, "tokens": ["S3CRET", {"a": "S3CRET"}], "api_keys": {"a": ["S3CRET"]}}',
        'cut {"tokens": ["a]", {"b": "S3CRET"}], "keep": 1, "secrets": ["a", "S3CRET',
        '{"keep": "{\\"tokens\\": [\\"a\\", \\"S3CRET\\"]}"}',
        '{"keep": 1, "code": "4/0AX4XfWh-S3CRET-9z", "card": {"cvc": "S3CRET"}}',
        '{"keep": 1, "securityCode": "S3CRET", "otp_code": "S3CRET"}',
        "code=S3CRET&keep=1&key=S3CRET&card%5Bnumber%5D=S3CRET",
        "keep=1&next=%2Fa%3Ftoken%3DS3CRET&data=%7B%22password%22%3A%22S3CRET%22%7D",
        "keep https://a.test/cb?code=S3CRET",
        "keep=1&user%5Bpassword%5D=S3CRET",
        "keep https://a.test/?access_token=S3CRET https://ada:S3CRET@a.test/",
        "keep\nAuthorization: Digest a S3CRET\nCookie: a=1; b=S3CRET",
        "keep Bearer S3CRET-and-more",
        "keep {token: 'a S3CRET'}",
        'keep--b\r\nContent-Disposition: form-data; name="password"\r\n\r\nS3CRET\r\n--b--',
        '<p>keep<input value="S3CRET" name="csrf_token"><password>S3CRET</password>',
    ],
)
def test_secrets_in_bodies_are_masked(body):
    masked = Redactor().body(body)
    assert "S3CRET" not in masked
    assert "keep" in masked


@pytest.mark.parametrize(
    ("body", "masked"),
    [
        ('{"number": "4242 4242 4242 4242"}', '{"number": "***"}'),
        ('{"n": 4111111111111111, "code": "550281"}', '{"n": "***", "code": "***"}'),
        ("n=3782+822463+10005&q=1", "n=***&q=1"),
        ("grant_type=authorization_code&code=abc", "grant_type=authorization_code&code=***"),
    ],
)
def test_card_numbers_and_codes_are_masked(body, masked):
    assert Redactor().body(body) == masked


@pytest.mark.parametrize(
    "body",
    [
        '{"code": 404, "error": {"code": "ERR_HTTP2_PROTOCOL_ERROR"}, "key": "PROJ-12"}',
        '{"code": "invalid_grant", "max_tokens": 100, "id": 4111111111111112, "zip_code": "10115"}',
        '{"at": 1735689600000000, "ratio": 0.4111111111111111, "code": "print(1)"}',
        "country_code=DE&code=404&key=title&max_tokens=5&next=%2Fa%3Fq%3D1",
        "exited with code=137, {code: 404, key: 'Enter'}",
    ],
)
def test_harmless_things_are_left(body):
    assert Redactor().body(body) == body


def test_only_what_is_named_is_revealed():
    headers = {"Cookie": "a=1", "Authorization": "Bearer abcdefghi", "Accept": "*/*"}
    assert Redactor(["authorization"]).headers(headers) == headers | {"Cookie": "***"}
    assert Redactor(["token"]).url("http://a/?token=1&sig=2") == "http://a/?token=1&sig=***"


@pytest.mark.parametrize(
    ("pattern", "url", "matches"),
    [
        ("**/api/*", "http://a/api/x?q=1", True),
        ("**/api/*", "http://a/api/x/y", False),
        ("http://a/**/y", "http://a/y", True),
        ("*.{png,jpg}", "http://a/b/c.jpg", True),
        ("**/x?q=1", "http://a/xxq=1", False),
        ("/api/", "http://a/api/x", True),
        ("http://a", "http://a/", True),
        ("http://a/", "http://a/x", False),
    ],
)
def test_url_patterns(pattern, url, matches):
    assert bool(url_test(pattern)(url)) is matches


def test_origins_are_written_as_the_browser_does():
    assert origin_of("https://u:p@Example.com:443/x") == "https://example.com"
    assert origin_of("http://[::1]:81") == "http://[::1]:81"
    assert origin_of("about:blank") is None
