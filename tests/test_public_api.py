"""What the public API costs to import."""

import subprocess
import sys


def test_importing_the_browser_loads_no_feature_that_it_may_not_need():
    code = "import sys, cdp_client.browser; print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    loaded = {name.split(".")[1] for name in run.stdout.split() if name.startswith("cdp_client.")}
    assert "page" in loaded
    assert not loaded & {"actions", "snapshots", "flows", "visual", "discovery", "extraction"}
