"""What navigations and actions report. `str()` of each is what the CLI prints."""

from __future__ import annotations

from typing import Any, Literal

import msgspec

from cdp_client.model.diff import SnapshotDiff
from cdp_client.util.text import escape_controls, mention, printable, quote, shorten
from cdp_client.util.typed_secrets import masks_typed_secrets
from cdp_client.util.urls import redact_url

NavigationKind = Literal["document", "same_document", "cache_restore", "download", "no_content"]


def show_url(url: str) -> str:
    return shorten(printable(redact_url(url)), 300)


@masks_typed_secrets
class TabInfo(msgspec.Struct):
    id: str
    url: str
    title: str
    type: str = "page"

    def __str__(self) -> str:
        # A page without a title has its URL for one.
        return f"{self.id[:8]} {quote(shorten(redact_url(self.title)))} {show_url(self.url)}"

    def __repr__(self) -> str:
        return f"<TabInfo {self}>"


class Navigation(msgspec.Struct):
    """Where a navigation ended. `status` is None where no HTTP response was involved."""

    url: str
    status: int | None = None
    kind: NavigationKind = "document"
    dialogs: list[Dialog] = []
    stopped_script: bool = False

    @property
    def ok(self) -> bool:
        return self.status is None or self.status < 400

    def __str__(self) -> str:
        url = show_url(self.url)
        status = f" (HTTP {self.status})" if self.status else ""
        if self.stopped_script:
            status += ", after stopping a script that did not end"
        if self.kind == "download":
            return f"{url} is a download{status}; the page stayed as it was"
        if self.kind == "no_content":
            return f"{url} has no content{status}; the page stayed as it was"
        return f"Navigated to {url}{status}"

    def __repr__(self) -> str:
        return f"<Navigation {self}>"


@masks_typed_secrets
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
    """`state` stays "begun" where the host does not tell how a download goes on."""

    url: str
    suggested_filename: str = ""
    id: str = ""
    state: Literal["begun", "in_progress", "completed", "failed"] = "begun"
    path: str | None = None

    def __str__(self) -> str:
        outcome = {
            "begun": "",
            "in_progress": ", still in progress",
            "completed": f", saved as {escape_controls(self.path)}" if self.path else ", completed",
            "failed": ", failed or was cancelled",
        }[self.state]
        return f"Download: {quote(self.suggested_filename)} from {show_url(self.url)}{outcome}"

    def __repr__(self) -> str:
        return f"<Download {self}>"


class FailedRequest(msgspec.Struct):
    method: str
    url: str
    reason: str

    def __repr__(self) -> str:
        return f"<FailedRequest {printable(self.method)} {show_url(self.url)} ({self.reason})>"


@masks_typed_secrets
class ActionResult(msgspec.Struct, omit_defaults=True):
    """What an action was done to, and what came of it."""

    action: str
    role: str = ""
    name: str = ""
    ref: str | None = None
    # The ref's node had been replaced, and the action went to its one certain successor.
    healed: bool = False
    renamed_from: str | None = None
    # For a chain: the type of the strategy that matched, and its place, counted from 0.
    strategy: str | None = None
    strategy_index: int | None = None
    # What the control holds now; masked for a password or a secret.
    value: str | None = None
    notes: list[str] = []
    navigation: Navigation | None = None
    new_tabs: list[TabInfo] = []
    downloads: list[Download] = []
    dialogs: list[Dialog] = []
    # These three are filled by `observe=True`. `alerts` are those that came and went.
    diff: SnapshotDiff | None = None
    alerts: list[str] = []
    failed_requests: list[FailedRequest] = []

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = msgspec.to_builtins(self)
        located = (data.get(key, []) for key in ("new_tabs", "downloads", "failed_requests"))
        for item in [data.get("navigation"), *(item for items in located for item in items)]:
            if item is not None:
                item["url"] = redact_url(item["url"])
        for tab in data.get("new_tabs", []):
            tab["title"] = redact_url(tab["title"])
        return data

    def __str__(self) -> str:
        target = mention(self.role, self.name, self.ref) if self.role else ""
        lines = [f"{self.action} {target}".strip()]
        if self.value is not None:
            lines[0] += f": {quote(shorten(self.value, 200))}"
        if self.strategy is not None:
            fallback = ", a fallback" if self.strategy_index else ""
            lines.append(f"matched by {self.strategy}{fallback}")
        if self.healed:
            lines.append("healed: the element had been replaced by an identical one")
        if self.renamed_from is not None:
            lines.append(f"renamed: it was called {quote(shorten(self.renamed_from))}")
        lines += self.notes
        lines += [f"{dialog}: {dialog.outcome}" for dialog in self.dialogs]
        if self.navigation is not None:
            lines.append(str(self.navigation))
        lines += [f"New tab: {tab}" for tab in self.new_tabs]
        lines += map(str, self.downloads)
        lines += [f"Alert that came and went: {quote(text)}" for text in self.alerts]
        lines += [
            f"Failed request: {printable(item.method)} {show_url(item.url)} ({item.reason})"
            for item in self.failed_requests
        ]
        # After some other effect, an unchanged page is not "nothing".
        has_effect = (
            self.navigation or self.new_tabs or self.downloads or self.dialogs or self.alerts
        )
        if self.diff or (self.diff is not None and not has_effect):
            lines.append(str(self.diff))
        return "\n".join(lines)
