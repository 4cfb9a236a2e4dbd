"""Start a keeper that shares nothing with the command that needed it."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from contextlib import suppress
from typing import Any

from cdp_client import telemetry
from cdp_client.errors import KeeperError
from cdp_client.keeper.state_dir import StateDir


def start_keeper(state_dir: StateDir, module: str, deadline: float) -> None:
    """Run `module` as the keeper. Returns once it listens, or has found another in its place."""
    process = _detached(
        [sys.executable, "-P", "-m", module, str(state_dir.folder)],
        cwd=state_dir.folder,
        env=_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    assert process.stderr is not None
    with process.stderr:
        while state_dir.read_address() is None and process.poll() is None:
            if time.monotonic() > deadline:
                process.kill()
                raise KeeperError("The keeper did not start in time.")
            time.sleep(0.005)
        if process.returncode:
            said = process.stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise KeeperError(f"The keeper could not start: {said or process.returncode}")


def _environment() -> dict[str, str]:
    """The caller's, still true in another folder, and leading to the same code."""
    environment = dict(os.environ)
    environment.pop("CDP_URL", None)  # It may hold a token, and the browser would inherit it.
    environment.pop(telemetry.VARIABLE, None)  # Each call brings its own.
    environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    for name in ("CHROME_PATH", "TMPDIR", "SSL_CERT_FILE", "SSL_CERT_DIR"):
        value = environment.get(name, "")
        if os.path.dirname(value) and os.path.exists(value):
            environment[name] = os.path.abspath(value)
    return environment


def _detached(command: list[str], **options: Any) -> subprocess.Popen[bytes]:
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        # A job that ends with the caller would take the keeper along, but not all let it leave.
        with suppress(PermissionError):
            leaving = flags | subprocess.CREATE_BREAKAWAY_FROM_JOB
            return subprocess.Popen(command, creationflags=leaving, **options)
        options["creationflags"] = flags
    else:
        options["start_new_session"] = True
    return subprocess.Popen(command, **options)
