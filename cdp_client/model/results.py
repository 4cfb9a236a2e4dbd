"""What navigations and actions report. `str()` of each is what the CLI prints."""

from __future__ import annotations

from typing import Literal

import msgspec

from cdp_client.model.text import mention, printable, quote, shorten
from cdp_client.model.urls import redact_url

NavigationKind = Literal["document", "same_document", "cache_restore", "download", "no_content"]


def show_url(url: str) -> str:
    return shorten(printable(redact_url(url)), 300)


class TabInfo(msgspec.Struct):
    id: str
    url: str
    title: str
    type: str = "page"

    def __str__(self) -> str:
        return f"{self.id[:8]} {quote(shorten(self.title))} {show_url(self.url)}"


class Navigation(msgspec.Struct):
    """Where a navigation ended. `status` is None where no HTTP response was involved."""

    url: str
    status: int | None = None
    kind: NavigationKind = "document"
    dialogs: list[Dialog] = []

    @property
    def ok(self) -> bool:
        return self.status is None or self.status < 400

    def __str__(self) -> str:
        url = show_url(self.url)
        status = f" (HTTP {self.status})" if self.status else ""
        if self.kind == "download":
            return f"{url} is a download{status}; the page stayed as it was"
        if self.kind == "no_content":
            return f"{url} has no content{status}; the page stayed as it was"
        return f"Navigated to {url}{status}"


class Dialog(msgspec.Struct):
    """An alert, confirm, prompt or beforeunload dialog."""

    type: str
    message: str
    default_value: str = ""
    outcome: Literal["open", "accepted", "dismissed"] = "open"

    def __str__(self) -> str:
        text = f" {quote(shorten(self.message, 500))}" if self.message else ""
        return f"{self.type} dialog{text}"


class Download(msgspec.Struct):
    url: str
    suggested_filename: str = ""


class ActionResult(msgspec.Struct, omit_defaults=True):
    """What an action was done to, and what came of it."""

    action: str
    role: str = ""
    name: str = ""
    ref: str | None = None
    # The ref's node had been replaced, and the action went to its one certain successor.
    healed: bool = False
    renamed_from: str | None = None
    notes: list[str] = []
    navigation: Navigation | None = None
    new_tabs: list[TabInfo] = []
    downloads: list[Download] = []
    dialogs: list[Dialog] = []

    def __str__(self) -> str:
        target = mention(self.role, self.name, self.ref) if self.role else ""
        lines = [f"{self.action} {target}".strip()]
        if self.healed:
            lines.append("healed: the element had been replaced by an identical one")
        if self.renamed_from is not None:
            lines.append(f"renamed: it was called {quote(shorten(self.renamed_from))}")
        lines += self.notes
        lines += [f"{dialog}: {dialog.outcome}" for dialog in self.dialogs]
        if self.navigation is not None:
            lines.append(str(self.navigation))
        lines += [f"New tab: {tab}" for tab in self.new_tabs]
        lines += [
            f"Download: {quote(item.suggested_filename)} from {show_url(item.url)}"
            for item in self.downloads
        ]
        return "\n".join(lines)
