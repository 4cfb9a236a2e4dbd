"""Install Xvfb and the system libraries that CEF and Qt WebEngine need, if any is missing."""

from __future__ import annotations

import ctypes
import shutil
import sys

from scripts.system import install, package_manager

# Where Debian 13 has renamed a package to NAMEt64, apt finds it by the old name.
DEBIAN_PACKAGE_OF_LIBRARY = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libXcomposite.so.1": "libxcomposite1",
    "libXdamage.so.1": "libxdamage1",
    "libXfixes.so.3": "libxfixes3",
    "libXrandr.so.2": "libxrandr2",
    "libXtst.so.6": "libxtst6",
    "libasound.so.2": "libasound2",
    "libatk-bridge-2.0.so.0": "libatk-bridge2.0-0",
    "libcairo.so.2": "libcairo2",
    "libcups.so.2": "libcups2",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libgbm.so.1": "libgbm1",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libnss3.so": "libnss3",
    "libpango-1.0.so.0": "libpango-1.0-0",
    "libudev.so.1": "libudev1",
    "libxcb-dri3.so.0": "libxcb-dri3-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbfile.so.1": "libxkbfile1",
}


def main() -> None:
    if sys.platform != "linux":
        raise SystemExit("The embedded hosts are tested on Linux only.")
    missing = {name: deb for name, deb in DEBIAN_PACKAGE_OF_LIBRARY.items() if not _loads(name)}
    if not shutil.which("Xvfb"):
        missing["Xvfb"] = "xvfb"
    if not missing:
        return
    if package_manager() != "apt-get":
        raise SystemExit(f"Install the packages that provide: {', '.join(missing)}")
    install("apt-get", [*missing.values(), "fonts-dejavu-core"], purpose="the hosts' libraries")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    main()
