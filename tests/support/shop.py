"""The shop example, run as its user would run it."""

from tests.test_examples import run


def check_shop_flow(*arguments):
    _, accessible, awkward = run("shop_flow/buy.py", *arguments).split("# ")
    for output in (accessible, awkward):
        assert "Price: 1549" in output
        assert output.endswith("In the cart: Pro 14, Graphite, 512 GB for $1,549.00\n")
    assert '1. click button "Products"' in accessible
    assert "1. hover" in awkward
