"""The client hints that agree with a user agent. Set alone, it leaves them all empty."""

from __future__ import annotations

import re

from cdp_client.protocol.emulation import UserAgentBrandVersion, UserAgentMetadata

# In order, as Android also says Linux, and iOS says Mac OS X.
_PLATFORMS = {
    "Android": r"Android ?([\d.]*)",
    "iOS": r"(?:iPhone|CPU) OS ([\d_]*)",
    "Windows": r"Windows(?: NT ([\d.]*))?",
    "macOS": r"Mac OS X ?([\d_.]*)",
    "Chrome OS": r"CrOS \S+ ([\d.]*)",
    "Linux": r"Linux()",
}
_BRANDS = {"Microsoft Edge": "EdgA?", "Opera": "OPR", "Google Chrome": "Chrome"}


def hints_for(user_agent: str) -> UserAgentMetadata:
    matches = ((name, re.search(pattern, user_agent)) for name, pattern in _PLATFORMS.items())
    platform, version = next(((name, m[1] or "") for name, m in matches if m), ("Unknown", ""))
    is_handheld = platform in ("Android", "iOS")
    model = re.search(r"Android[^;)]*; ([^;)]+?)(?: Build/|[;)])", user_agent)
    architecture = "arm" if re.search(r"aarch64|\barm", user_agent, re.I) else "x86"
    hints = UserAgentMetadata(
        platform=platform,
        platform_version=version.replace("_", "."),
        architecture="" if is_handheld else architecture,
        model=model[1] if model else "",
        mobile="Mobile" in user_agent,
    )
    if (brands := _brands(user_agent)) is not None:
        hints.brands = [
            UserAgentBrandVersion(brand=brand, version=full.partition(".")[0])
            for brand, full in brands.items()
        ]
        hints.full_version_list = [
            UserAgentBrandVersion(brand=brand, version=full) for brand, full in brands.items()
        ]
        hints.full_version = brands.get("Chromium", "")
    return hints


def _brands(user_agent: str) -> dict[str, str] | None:
    """Versions by brand. None keeps the browser's own, for a text that names no browser."""
    chromium = re.search(r"Chrom(?:e|ium)/([\d.]+)", user_agent)
    if chromium is None:
        return {} if re.search("Firefox/|Safari/", user_agent) else None
    brands = {"Chromium": chromium[1]}
    for brand, token in _BRANDS.items():
        if named := re.search(rf"\b{token}/([\d.]+)", user_agent):
            return brands | {brand: named[1]}
    return brands
