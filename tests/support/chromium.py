"""A private Chromium that the code under test did not start."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from cdp_client.launcher.executables import find_browser

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # The window's own suggestions and animations are much of what a start and a new tab cost.
    "--animation-duration-scale=0",
    "--wm-window-animations-disabled",
    "--disable-features=WebUIOmniboxAimPopup,WebUIOmniboxPopup",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    "--site-per-process",
    "--window-size=1280,900",
    "--remote-debugging-port=0",
]


@dataclass
class Chromium:
    port: int
    pid: int
    profile: Path


@contextlib.contextmanager
def running_chromium(*flags):
    root = ["--no-sandbox"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        process = subprocess.Popen(
            [find_browser(), *FLAGS, *root, *flags, f"--user-data-dir={profile}", "about:blank"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            # Its downloads and scratch files go with the profile.
            env=os.environ | {"HOME": profile, "TMPDIR": profile},
        )
        try:
            announced = Path(profile, "DevToolsActivePort")
            deadline = time.monotonic() + 60
            while not (announced.exists() and "\n" in announced.read_text()):
                assert process.poll() is None, "Chromium did not start"
                assert time.monotonic() < deadline, "Chromium did not open its port"
                time.sleep(0.02)
            yield Chromium(int(announced.read_text().split()[0]), process.pid, Path(profile))
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
