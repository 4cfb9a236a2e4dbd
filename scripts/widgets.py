"""Install the widget libraries that tests/apps drives, and Node if it is missing."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from scripts.system import install, package_manager, say

FOLDER = Path(sys.prefix, "widgets")
MANIFEST = Path(__file__).parents[1] / "tests" / "apps" / "package.json"


def esbuild_command(sources: Iterable[Path], output: Path) -> tuple[list[str], dict[str, str]]:
    """The command and environment that bundle each source into a file of its own."""
    program = shutil.which("esbuild", path=FOLDER / "node_modules" / ".bin") or "esbuild"
    options = ["--bundle", "--minify", "--jsx=automatic", "--log-level=error", f"--outdir={output}"]
    environment = os.environ | {"NODE_PATH": str(FOLDER / "node_modules")}
    return [program, *map(str, sources), *options], environment


def main() -> None:
    manager = package_manager()
    if not shutil.which("npm") and manager not in (None, "brew"):
        install(str(manager), ["nodejs", "npm"], purpose="Node")
    npm = shutil.which("npm")
    if npm is None:
        raise SystemExit("npm is needed. Install Node 18 or newer, then run make again.")
    FOLDER.mkdir(exist_ok=True)
    shutil.copy(MANIFEST, FOLDER)
    say(f"Installing the widget libraries into {FOLDER}")
    command = [npm, "install", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
    if subprocess.run(command, cwd=FOLDER, stdout=sys.stderr).returncode:
        raise SystemExit("npm failed, for the reason above. Mend that, then run make again.")


if __name__ == "__main__":
    main()
