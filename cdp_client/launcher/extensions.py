"""Load unpacked extensions, and make sure that the browser has taken them."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path

from cdp_client.errors import InvalidInputError, LaunchError, ProtocolError
from cdp_client.protocol import extensions
from cdp_client.util.files import FilePath, checked_path
from cdp_client.util.text import printable
from cdp_client.wire.session import Session

#: Lists the loaded extensions as JSON.
LISTING = "chrome://extensions-internals"


def checked_extensions(given: Iterable[FilePath]) -> list[Path]:
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InvalidInputError(
            f"`extensions` is of type {type(given).__name__}.", hint="Give a list of folders."
        )
    folders = list(dict.fromkeys(checked_path(each).resolve() for each in given))
    for folder in folders:
        if not os.path.isfile(folder / "manifest.json"):
            fault = "has no manifest.json" if os.path.isdir(folder) else "is not a folder"
            raise InvalidInputError(
                f"The extension {printable(str(folder))} {fault}.",
                hint="Give the folder that holds manifest.json. Unzip a .crx or .zip first.",
            )
    return folders


def extension_flags(folders: list[Path], *, by_flag: bool) -> list[str]:
    if not by_flag:
        return ["--enable-unsafe-extension-debugging"] if folders else []
    return [
        f"--load-extension={','.join(map(str, folders))}",
        # Chrome 137 ignores the flag above unless this is off. Later versions have no such way.
        "--disable-features=DisableLoadExtensionCommandLineSwitch",
        "--noerrdialogs",
    ]


async def load_extensions(root: Session, folders: list[Path]) -> bool:
    """False if the browser is too old to load any over a websocket."""
    for folder in folders:
        try:
            await root.start(extensions.LoadUnpacked(path=str(folder), enable_in_incognito=True))
        except ProtocolError as error:
            if "Method not available" in error.reason or "wasn't found" in error.reason:
                return False
            raise LaunchError(
                f"The extension {printable(str(folder))} was not loaded: {printable(error.reason)}",
                hint="Correct it, or leave it out. A company policy can also forbid extensions.",
            ) from None
    return True


def require_listed(folders: list[Path], listing: str) -> None:
    """The browser says nothing when it ignores --load-extension."""
    loaded = {Path(it["path"]) for it in json.loads(listing) if not it.get("disable_reasons")}
    for folder in folders:
        if folder not in loaded:
            raise LaunchError(
                f"This browser did not load the extension {printable(str(folder))}.",
                hint="Update the browser, or use Chromium or Chrome for Testing. To check the "
                "extension itself, load it by hand at chrome://extensions.",
            )
