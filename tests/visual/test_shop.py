from tests.support.shop import check_shop_flow


def test_both_shops_on_chromium():
    check_shop_flow()
