"""A keeper's private folder, through which commands find it."""

from __future__ import annotations

import hashlib
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from cdp_client.errors import KeeperError
from cdp_client.ops.settings import Settings
from cdp_client.wire.endpoint import parse_endpoint

_NAME = "ax-cdp-client"


class Address(msgspec.Struct):
    """How to reach a keeper. Every version must be able to read this, to replace another."""

    pid: int
    port: int
    knock: str  # Proves to the keeper that the caller could read this file.
    reply: str  # Proves to the caller that it is the keeper who answers.
    code_version: str


class StateDir:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.alive = folder / "alive.lock"  # Held by the keeper for as long as it runs.
        self.gate = folder / "gate.lock"  # Held by a command that looks for it or starts it.
        self.address = folder / "address.json"
        self.refs = folder / "refs"
        self.tab = folder / "tab"
        self.profiles = folder / "profiles"  # Holds that of a launched browser.
        self.saved = folder / "browser.json"  # Its cookies and tabs, while it does not run.

    def read_address(self) -> Address | None:
        try:
            return msgspec.json.decode(self.address.read_bytes(), type=Address)
        except (OSError, msgspec.DecodeError):
            return None

    def write_address(self, address: Address) -> None:
        # A reader that meets half of it takes it for none, and looks again.
        write_private(self.address, msgspec.json.encode(address))

    def remove_browser(self) -> None:
        import shutil

        self.saved.unlink(missing_ok=True)
        shutil.rmtree(self.profiles, ignore_errors=True)


def write_private(path: Path, data: bytes) -> None:
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(data)


def find_state_dir(settings: Settings) -> StateDir:
    """The folder for an endpoint and a session. Its name is a digest, which hides any token."""
    endpoint = None if settings.cdp is None else parse_endpoint(settings.cdp).key
    # Machines and containers can share a home folder, but not their ports.
    identity = ascii((socket.gethostname(), endpoint, settings.session))
    name = hashlib.sha256(identity.encode()).hexdigest()[:24]
    problem = ""
    for root in _state_folders():
        try:
            return StateDir(_private_folder(root, name))
        except OSError as error:
            problem = problem or f"{root}: {error.strerror or error}"
    raise KeeperError(
        f"The keeper has no folder to use ({problem}).",
        hint="Set CDP_STATE_DIR to a folder of your own, or add --once to do without a keeper.",
    )


def _state_folders() -> Iterator[Path]:
    if chosen := os.environ.get("CDP_STATE_DIR"):
        yield Path(os.path.abspath(os.path.expanduser(chosen)))
        return
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_STATE_HOME")
    usual = Path(base or os.path.expanduser("~/.local/state"), _NAME)
    if usual.is_absolute():
        yield usual
    import tempfile  # For sandboxes and accounts whose home cannot be written to.

    name = _NAME
    if sys.platform != "win32":
        name += f"-{os.geteuid()}"
    yield Path(tempfile.gettempdir(), name)


def _private_folder(root: Path, name: str) -> Path:
    folder = root / name
    for path in (root, folder):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if sys.platform != "win32" and {path.lstat().st_uid, path.stat().st_uid} != {os.geteuid()}:
            raise PermissionError("it belongs to another user")
    if sys.platform != "win32" and folder.stat().st_mode & 0o077:
        folder.chmod(0o700)
    if not os.access(folder, os.W_OK):
        raise PermissionError("it cannot be written to")
    return folder


def code_version(package: Path = Path(__file__).parent.parent) -> str:
    """Changes with any upgrade or edit, which a version number would not."""
    if pinned := os.environ.get("CDP_CODE_VERSION"):
        return pinned
    stamps = []
    for folder, subfolders, names in os.walk(package):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        for name in names:
            if name.endswith((".py", ".js")):
                with suppress(FileNotFoundError):
                    status = os.stat(os.path.join(folder, name))
                    stamps.append((name, status.st_size, status.st_mtime_ns))
    return hashlib.sha256(ascii(sorted(stamps)).encode()).hexdigest()[:16]
