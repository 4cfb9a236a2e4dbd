"""The Dask example, on a local cluster of two worker processes."""

import json
import subprocess
import sys
from pathlib import Path

import psutil

from cdp_client.launcher.executables import find_browser

EXAMPLE = Path(__file__).parents[2] / "examples" / "many_pages_on_dask.py"


def test_two_workers_have_a_browser_each(site, tmp_path):
    urls = [site.page(f"<h1>Page {number}</h1>", f"/{number}") for number in range(31)]
    (tmp_path / "urls.txt").write_text("\n".join([*urls, "not a url"]))
    launches = tmp_path / "launches"
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho $$ >> "{launches}"\nexec "{find_browser()}" "$@"\n')
    browser.chmod(0o755)
    done = subprocess.run(
        ["env", f"CHROME_PATH={browser}", sys.executable, EXAMPLE, tmp_path / "urls.txt"],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    *good, bad = sorted(map(json.loads, done.stdout.splitlines()), key=lambda line: line["index"])
    assert [line["url"] for line in good] == urls
    assert all(f'heading "Page {line["index"]}"' in line["snapshot"] for line in good)
    assert bad["error"]["code"] == "invalid_input"
    pids = [int(pid) for pid in launches.read_text().split()]
    assert len(pids) == 2
    assert not any(map(psutil.pid_exists, pids))
