"""Create the virtual environment, and install the project, a group or an extra into it."""

from __future__ import annotations

import argparse
import importlib.util
import os
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

from scripts.system import say, unpack_debs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--group", help="a name under [dependency-groups] in pyproject.toml")
    parser.add_argument("--extra", help="a name under [project.optional-dependencies]")
    options = parser.parse_args()

    python = options.folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        say(f"Creating {options.folder}")
        venv.create(options.folder, symlinks=os.name != "nt")
    if not _succeeds(python, "-c", "import pip") and not _add_pip(python):
        raise SystemExit(
            f"{sys.executable} has neither ensurepip nor pip. Install your system's package for"
            " one of them (python3-venv, python3-pip), or name another Python with PYTHON=."
        )

    if options.group:
        # Read here because pip learned --group only in 25.1.
        project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))
        wanted = project["dependency-groups"][options.group]
    else:
        wanted = ["--editable", f".[{options.extra}]" if options.extra else "."]
    kind = options.group or options.extra or "run-time"
    say(f"Installing the {kind} dependencies into {options.folder}")
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.run([*pip, "-c", "constraints.txt", *wanted], stdout=sys.stderr).returncode:
        raise SystemExit("pip failed, for the reason above. Mend that, then run make again.")


def _add_pip(python: Path) -> bool:
    """Give the environment a pip, also on Debian, whose python3 comes without ensurepip."""
    if _succeeds(python, "-m", "ensurepip", "--default-pip"):
        return True
    if importlib.util.find_spec("pip") and _succeeds(
        sys.executable, "-m", "pip", "--python", python, "install", "pip"
    ):
        return True
    with tempfile.TemporaryDirectory() as folder:
        if not unpack_debs(["python3-pip-whl"], Path(folder)):
            return False
        wheel = next(Path(folder).rglob("pip-*.whl"))
        return _succeeds(python, wheel / "pip", "install", "--no-index", wheel)


def _succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


if __name__ == "__main__":
    main()
