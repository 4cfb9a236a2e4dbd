"""Install the widget libraries that tests/apps drives."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from scripts.npm import install_packages

FOLDER = Path(sys.prefix, "widgets")
MANIFEST = Path(__file__).parents[1] / "tests" / "apps" / "package.json"


def esbuild_command(sources: Iterable[Path], output: Path) -> tuple[list[str], dict[str, str]]:
    """The command and environment that bundle each source into a file of its own."""
    program = shutil.which("esbuild", path=FOLDER / "node_modules" / ".bin") or "esbuild"
    options = ["--bundle", "--minify", "--jsx=automatic", "--log-level=error", f"--outdir={output}"]
    options += ["--loader:.ttf=dataurl"]
    environment = os.environ | {"NODE_PATH": str(FOLDER / "node_modules")}
    return [program, *map(str, sources), *options], environment


if __name__ == "__main__":
    install_packages(MANIFEST, FOLDER, "the widget libraries")
