"""Read the port and path that a browser notes in its profile folder."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path

import anyio

from cdp_client.errors import AccessDeniedError, InvalidInputError, NothingListeningError
from cdp_client.wire.endpoint import FORMS_HINT, PORT_FILE, ProfileEndpoint, UrlEndpoint

PROFILE_HINT = (
    "Start the browser with --remote-debugging-port=0 and this folder as --user-data-dir. "
    "Chrome 136 and later open no port on their default profile; from 144, switch it on at "
    "chrome://inspect/#remote-debugging."
)

# A starting browser creates the file and then fills it.
_WRITING_GRACE = 1.0
_WHOLE_FILE = re.compile(rb"(\d{1,5})\r?\n(/devtools/browser(?:/[\w-]+)?)\s*")
_GUID_LENGTH = 36


def read_port_file(folder: Path) -> UrlEndpoint | None:
    """None if the file is absent or malformed."""
    try:
        with (folder / PORT_FILE).open("rb") as file:
            match = _WHOLE_FILE.fullmatch(file.read(1024))
    except FileNotFoundError:
        return None
    if match is None or not 0 < int(match[1]) < 65536:
        return None
    return UrlEndpoint("localhost", int(match[1]), websocket=True, path=match[2].decode())


async def read_profile(profile: ProfileEndpoint) -> UrlEndpoint:
    if not os.path.isdir(profile.folder):
        raise InvalidInputError(f"There is no profile folder {profile.address}.", hint=FORMS_HINT)
    found = None
    with anyio.move_on_after(_WRITING_GRACE):
        while True:
            try:
                found = read_port_file(profile.folder)
            except OSError as error:
                raise AccessDeniedError(
                    f"{PORT_FILE} in {profile.address} cannot be read: {error.strerror}.",
                    hint="Run as the user who started the browser, or give its port.",
                ) from None
            if found and len(found.path.rpartition("/")[2]) >= _GUID_LENGTH:
                break
            await anyio.sleep(0.02)
    if found:
        return found
    hint = PROFILE_HINT
    if os.path.exists(profile.folder.parent / PORT_FILE):
        hint = f"The folder above has a {PORT_FILE} file: give that one."
    state = "incomplete" if os.path.exists(profile.folder / PORT_FILE) else "missing"
    raise NothingListeningError(
        f"No browser has opened a port for {profile.address}: its {PORT_FILE} file is {state}.",
        hint=hint,
    )


def default_profiles(platform: str = sys.platform) -> list[Path]:
    """Where Chrome, Chromium and Edge keep the user's everyday profile."""
    home = Path(os.path.expanduser("~"))
    if platform == "darwin":
        names = ["Google/Chrome", "Google/Chrome Beta", "Chromium", "Microsoft Edge"]
        return [home / "Library/Application Support" / name for name in names]
    if platform == "win32":
        root = Path(os.environ.get("LOCALAPPDATA") or home / "AppData/Local")
        names = ["Google/Chrome", "Google/Chrome Beta", "Chromium", "Microsoft/Edge"]
        return [root / name / "User Data" for name in names]
    root = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config")
    names = ["google-chrome", "google-chrome-beta", "chromium", "microsoft-edge"]
    return [root / name for name in names]


def default_profile_path(port: int) -> str | None:
    """The websocket path of the everyday browser, if it is the one on this local port."""
    for folder in default_profiles():
        try:
            found = read_port_file(folder)
        except OSError:
            continue
        if found and found.port == port:
            return found.path
    return None
