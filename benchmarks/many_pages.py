"""The memory of `cdp snapshot --from` against the length of the list. Needs psutil, and Linux.

Run from the project's root:

    python -m benchmarks.many_pages
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.site import Site

COUNTS = (100, 1000)
JOBS = 4
PAGE = "<h1>Orders</h1>" + "".join(
    f"<p>Order {row} <a href='/{row}'>Open</a> <button>Pay</button></p>" for row in range(30)
)


def megabytes(processes: list[psutil.Process]) -> float:
    """Proportional set size, so that pages shared among processes count once."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 1e6


def measure(site: Site, count: int, folder: Path) -> tuple[float, float, float]:
    """The peaks of the client and of its browser, and the seconds taken."""
    urls, out = folder / f"{count}.txt", folder / f"{count}.jsonl"
    urls.write_text("\n".join(site.page(PAGE, f"/page/{number}") for number in range(count)))
    command = ["snapshot", "--from", str(urls), "--jobs", str(JOBS), "--output", str(out)]
    began, client, browser = time.monotonic(), 0.0, 0.0
    with subprocess.Popen([sys.executable, "-m", "cdp_client", *command]) as running:
        process = psutil.Process(running.pid)
        while running.poll() is None:
            with suppress(psutil.Error):
                client = max(client, process.memory_info().rss / 1e6)
                browser = max(browser, megabytes(process.children(recursive=True)))
            time.sleep(1)
    if running.returncode or out.read_bytes().count(b"\n") != count:
        raise SystemExit("Not every page was read.")
    return client, browser, time.monotonic() - began


def main() -> None:
    print(f"{'URLs':>6}{'client MB':>12}{'browser MB':>12}{'seconds':>12}")
    with Site() as site, tempfile.TemporaryDirectory() as folder:
        for count in COUNTS:
            row = measure(site, count, Path(folder))
            print(f"{count:6}" + "".join(f"{figure:12.1f}" for figure in row), flush=True)


if __name__ == "__main__":
    main()
