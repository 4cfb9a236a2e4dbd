import pytest

from tests.support.chromium import running_chromium

pytest.register_assert_rewrite("tests.load.gauges")


@pytest.fixture
def chromium():
    """One for each test. It keeps no old pages for going back, which would count as growth."""
    with running_chromium("--disable-back-forward-cache") as running:
        yield running
