"""The system's package manager. Standard library only: this runs before anything is installed."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

INSTALL_COMMANDS = {
    "apt-get": "apt-get install -y --no-install-recommends",
    "dnf": "dnf install -y",
    "pacman": "pacman -S --needed --noconfirm",
    "apk": "apk add",
    "zypper": "zypper --non-interactive install",
    "brew": "brew install --cask",
}


def say(message: str) -> None:
    """Report progress on stderr, which leaves stdout to the demo."""
    print(message, file=sys.stderr, flush=True)


def package_manager() -> str | None:
    # Homebrew has casks on macOS alone, and macOS has no other manager of this list.
    names = ["brew"] if sys.platform == "darwin" else [n for n in INSTALL_COMMANDS if n != "brew"]
    return next((name for name in names if shutil.which(name)), None)


def install(manager: str, packages: Sequence[str], *, purpose: str) -> None:
    """Install `packages`, or exit with the one command that the user has to run."""
    command = f"{INSTALL_COMMANDS[manager]} {shlex.join(packages)}"
    if manager == "apt-get":
        # One unreachable source fails the update, though the others were refreshed.
        command = f"apt-get update; {command}"
    needs_sudo = manager != "brew" and os.geteuid() != 0
    if not needs_sudo or _may_sudo():
        say(f"Installing {purpose}: {command}")
        unattended = ["env", "DEBIAN_FRONTEND=noninteractive", "sh", "-c", command]
        done = subprocess.run(
            ["sudo", *unattended] if needs_sudo else unattended, stdout=sys.stderr
        )
        if done.returncode == 0:
            return
    advice = f"sudo sh -c {shlex.quote(command)}" if needs_sudo else command
    raise SystemExit(f"Could not install {purpose}. Run this, then make again:\n\n    {advice}\n")


def _may_sudo() -> bool:
    """Whether sudo exists, and either needs no password or has a terminal to ask on."""
    if not shutil.which("sudo"):
        return False
    if sys.stdin.isatty():
        return True
    return subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0


def unpack_debs(packages: Sequence[str], destination: Path) -> bool:
    """Unpack apt's `packages` under `destination`, without root. False if apt lacks one."""
    if package_manager() != "apt-get":
        return False
    with tempfile.TemporaryDirectory() as folder:

        def apt(*arguments: str) -> bool:
            done = subprocess.run(["apt-get", *arguments], cwd=folder, capture_output=True)
            return done.returncode == 0

        if not apt("download", *packages):
            # The system's lists are missing or old, and only root may refresh those.
            Path(folder, "lists", "partial").mkdir(parents=True)
            private = ["-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}"]
            apt(*private, "update")
            if not apt(*private, "download", *packages):
                return False
        destination.mkdir(parents=True, exist_ok=True)
        for archive in Path(folder).glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", archive, destination], check=True)
    return True
