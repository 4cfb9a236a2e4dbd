import pytest

from tests.cli.harness import private_cdp
from tests.support.chromium import running_chromium


@pytest.fixture
def cdp(tmp_path):
    with private_cdp(tmp_path) as command:
        yield command


@pytest.fixture(scope="module")
def port():
    with running_chromium() as browser:
        yield browser.port


@pytest.fixture
def attached(cdp, port, site):
    """`cdp` with a keeper on a running browser, which shows one button."""
    cdp.env["CDP_URL"] = port
    cdp("open", site.page("<button onclick=\"hit('save')\">Save</button>"))
    return cdp
