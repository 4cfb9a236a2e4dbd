"""Install Chromium if no browser is found."""

from __future__ import annotations

import os

from cdp_client.errors import BrowserNotFoundError
from cdp_client.launcher.executables import find_browser
from scripts.system import install, package_manager

# Without a font, text has no size and cannot be clicked.
PACKAGES = {
    "apt-get": ["chromium", "fonts-dejavu-core"],
    "dnf": ["chromium", "dejavu-sans-fonts"],
    "pacman": ["chromium", "ttf-dejavu"],
    "apk": ["chromium", "font-dejavu"],
    "zypper": ["chromium", "dejavu-fonts"],
    "brew": ["chromium"],
}


def main() -> None:
    try:
        find_browser()
    except BrowserNotFoundError:
        manager = package_manager()
        # Installing another browser would not mend a wrong CHROME_PATH.
        if manager is None or os.environ.get("CHROME_PATH"):
            raise
        install(manager, PACKAGES[manager], purpose="Chromium")
        find_browser()


if __name__ == "__main__":
    try:
        main()
    except BrowserNotFoundError as error:
        raise SystemExit(str(error)) from None
