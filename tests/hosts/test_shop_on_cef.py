from tests.hosts.hosts import cef
from tests.support.shop import check_shop_flow


def test_both_shops_on_cef(site):
    with cef(site.page("<p>Start", "/start")) as port:
        check_shop_flow(port)
