"""The harness alone, so that a host that fails to start is not taken for a library fault."""

import pytest

from tests.hosts.hosts import cef, listed_pages, qt, raw_evaluate


@pytest.mark.parametrize(
    ("host", "product"), [(cef, "Chrome/131."), (qt, "QtWebEngine/")], ids=["cef", "qt"]
)
def test_host_starts_with_its_page_loaded_and_ends(host, product, site):
    with host(site.page("<title>Ready</title>")) as port:
        [page] = listed_pages(port)
        assert raw_evaluate(page, "document.title") == "Ready"
        assert product in raw_evaluate(page, "navigator.userAgent")
    with pytest.raises(ConnectionRefusedError):
        listed_pages(port)
