import re

import pytest

from cdp_client.recorder.steps import RecordedAction
from cdp_client.recorder.write import url_condition, with_flow


def holds(condition, url):
    [(kind, text)] = condition.items()
    return text in url if kind == "url_contains" else bool(re.search(text, url))


@pytest.mark.parametrize(
    ("before", "after", "elsewhere"),
    [
        ("/login/?next=/admin/", "/admin/", "/admin/?welcome=1"),
        ("/books/7/change/", "/books/", "/books/"),
        ("/about", "/", "/"),
        ("/cart", "/orders/9f3a-77?token=abc", "/orders/12"),
        ("/#/cart", "/#/orders/41", "/#/orders/42"),
        ("/", "/u/hunter%20two", "/u/other"),
    ],
)
def test_a_url_condition_tells_after_from_before_on_any_host(before, after, elsewhere):
    condition = url_condition(f"http://a:1{before}", f"http://a:1{after}", ["hunter two"])
    assert holds(condition, f"https://b{elsewhere}")
    assert not holds(condition, f"https://b{before}")
    assert not re.search("hunter|token", str(condition))


def test_a_new_query_is_no_condition():
    assert url_condition("http://a/find", "http://a/find?q=1", []) is None


def test_secrets_in_addresses_become_variables():
    recorded_actions = [RecordedAction("goto", value="http://a/reset?token=abc&x=1")]
    document, _ = with_flow({"targets": []}, {"id": "f"}, "http://u:pw@a/", recorded_actions)
    assert document["start_url"] == "http://u:{{URL_SECRET}}@a/"
    assert document["targets"][0]["path"][0]["value"] == "http://a/reset?token={{URL_SECRET_2}}&x=1"
