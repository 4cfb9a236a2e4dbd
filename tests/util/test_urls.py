import random

import pytest

from cdp_client.errors import InvalidInputError
from cdp_client.util.urls import normalize_url, redact_url


@pytest.mark.parametrize(
    ("typed", "scheme"),
    [
        ("example.com", "https"),
        ("example.com/a b?q=1#top", "https"),
        ("example.com?next=http://other.example", "https"),
        ("bücher.example", "https"),
        ("example.com:443", "https"),
        ("example.com:8080", "http"),
        ("ada:pw@example.com", "https"),
        ("localhost", "http"),
        ("localhost:3000", "http"),
        ("app.localhost/x", "http"),
        ("web:8000", "http"),
        ("chrome:8000/x", "http"),
        ("127.0.0.1:8000/x", "http"),
        ("[::1]:8000", "http"),
    ],
)
def test_a_missing_scheme_is_added(typed, scheme):
    assert normalize_url(f" {typed}\n") == f"{scheme}://{typed}"


@pytest.mark.parametrize(
    "url",
    [
        "http://example.com",
        "HTTPS://example.com/A",
        "about:blank",
        "data:text/html,<p>a b</p>",
        "file:///tmp/a.html",
        "chrome://version",
        "app://bundle/index.html",
    ],
)
def test_a_whole_url_is_kept(url):
    assert normalize_url(url) == url


@pytest.mark.parametrize(
    "text",
    [
        *("", "  ", "two words", "word", "9222", "1.2", "./page.html", "/tmp/x", "C:\\x.html"),
        *("http://", "http:/example.com", "htp://example.com", "https://a b/", "http://[::1"),
        *("localhost:99999", "localhost:port", "javascript:alert(1)", "mailto:a@example.com"),
    ],
)
def test_what_is_not_a_url_is_refused(text):
    with pytest.raises(InvalidInputError):
        normalize_url(text)


@pytest.mark.parametrize(
    "text", ["htp://ada:hunter2@x.example", "ada:hunter2@x", "x?token=hunter2"]
)
def test_a_refusal_shows_no_secret(text):
    with pytest.raises(InvalidInputError) as refusal:
        normalize_url(text)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "pattern",
    [
        "https://ada:{}@x.example/a@b",
        "wss://x.example?token={}",
        "https://x.example/?q=1&api_key={}&page=2#top",
        "https://x.example/?apiKey={0}&X-Amz-Signature={0}",
        "https://x.example/?user%5Bpassword%5D={}",
        "https://x.example/#access_token={}&token_type=bearer",
        "https://x.example/#/login?password={}",
        "https://x.example/?next=/a?token={}",
        "https://x.example/cb?code={}&state=1",
        "https://x.example/#code={}",
        "https://x.example/maps?key={0}&cvc={0}",
    ],
)
def test_secrets_are_masked(pattern):
    assert redact_url(pattern.format("s3=c;r@t")) == pattern.format("***")


@pytest.mark.parametrize(
    "pattern",
    [
        "https://x.example/?next=https%3A%2F%2Fy.example%2F%3Ftoken%3D{}%26a%3D1&b=2",
        "https://x.example/#next=%2Fcb%23access_token%3D{}",
        "https://x.example/?a=%2F%3Fb%3D%252F%253Fcode%253D{}",
        "https://x.example/?state=%7B%22token%22%3A%22{}%22%7D",
    ],
)
def test_secrets_inside_encoded_parameters_are_masked(pattern):
    assert redact_url(pattern.format("S3CRET")) == pattern.format("***")


@pytest.mark.parametrize(
    "url",
    [
        "https://x.example/?country_code=DE&code=404&next=%2Fa%3Fq%3D1",
        "https://x.example/token/password?author=ada&key=title&compass=n&tokenizer=bpe",
        "https://x.example:8080/@ada?token=",
        "https://ada@x.example/",
        "mailto:ada@x.example",
        "http://[broken",
    ],
)
def test_other_urls_are_unchanged(url):
    assert redact_url(url) == url


def test_any_text_is_handled_and_a_second_pass_changes_nothing():
    rng = random.Random(1)
    parts = [*":/?#&=@[]%.; \0\ud83dé1", "://", "http", "token", "a.example", "localhost"]
    for _ in range(3000):
        text = "".join(rng.choices(parts, k=rng.randrange(10)))
        assert redact_url(redact_url(text)) == redact_url(text)
        try:
            url = normalize_url(text)
        except InvalidInputError:
            continue
        assert normalize_url(url) == url
