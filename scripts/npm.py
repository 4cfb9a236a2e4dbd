"""Install npm packages into a folder of the environment, and Node if it is missing."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

from scripts.system import install, package_manager, say


def install_packages(manifest: Path, folder: Path, what: str) -> None:
    manager = package_manager()
    if not shutil.which("npm") and manager not in (None, "brew"):
        install(str(manager), ["nodejs", "npm"], purpose="Node")
    npm = shutil.which("npm")
    if npm is None:
        raise SystemExit("npm is needed. Install Node 18 or newer, then run make again.")
    folder.mkdir(exist_ok=True)
    shutil.copy(manifest, folder)
    say(f"Installing {what} into {folder}")
    command = [npm, "install", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
    if subprocess.run(command, cwd=folder, stdout=sys.stderr).returncode:
        raise SystemExit("npm failed, for the reason above. Mend that, then run make again.")
