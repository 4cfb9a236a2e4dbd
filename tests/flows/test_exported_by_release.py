import os
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).with_name("exported_by_0.1.0.txt")


def test_a_script_that_the_first_release_exported_still_runs(site):
    site.page("", "/start")
    site.page("<input onchange=hit(value)><a href=/second target=_blank>go</a>", "/form")
    site.page("<button onclick=hit('second')>B</button>", "/second")
    env = {name: value for name, value in os.environ.items() if name != "CDP_URL"}
    env |= {"FLOW_site": site.here, "FLOW_pw": "s3"}
    subprocess.run([sys.executable, SCRIPT], env=env, check=True, timeout=60)
    assert site.hits == ["s3", "second"]
