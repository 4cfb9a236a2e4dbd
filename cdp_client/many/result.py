"""What became of one URL of many."""

from __future__ import annotations

import json
from typing import Any

import msgspec

from cdp_client.errors import CdpError
from cdp_client.model.snapshot import Snapshot
from cdp_client.tab.results import Dialog
from cdp_client.util.text import escape_controls
from cdp_client.util.typed_secrets import masks_typed_secrets
from cdp_client.util.urls import redact_url


@masks_typed_secrets
class PageResult(msgspec.Struct):
    """What `snapshot_many` got from one URL. `str()` is one line of JSON.

    Attributes:
        index: The URL's place in the input, from 0.
        url: The URL as it was given.
        status: The HTTP status, if there was a response.
        snapshot: The page's snapshot. An HTTP error has both this and an `error`.
        dialogs: The dialogs that the page opened.
        error: Why it failed, if it did.
    """

    index: int
    url: str
    status: int | None = None
    snapshot: Snapshot | None = None
    dialogs: list[Dialog] = []
    error: CdpError | None = None

    @property
    def ok(self) -> bool:
        """Whether there was no error."""
        return self.error is None

    def to_dict(self, *, tree: bool = False) -> dict[str, Any]:
        """Plain data, with the snapshot as text or, with `tree`, as nodes."""
        data: dict[str, Any] = {"index": self.index, "url": shown_url(self.url), "ok": self.ok}
        if self.status is not None:
            data["status"] = self.status
        if (error := self.error) is not None:
            data["error"] = {"code": error.code, "message": error.message, "hint": error.hint}
        if self.dialogs:
            data["dialogs"] = msgspec.to_builtins(self.dialogs)
        if (snapshot := self.snapshot) is not None:
            data["final_url"], data["title"] = redact_url(snapshot.url), redact_url(snapshot.title)
            data["snapshot"] = snapshot.to_dict() if tree else str(snapshot)
        return data

    def __str__(self) -> str:
        return json_line(self.to_dict())


def shown_url(url: str) -> str:
    """As a line holds it: without its secrets, even if it lacks a scheme."""
    return redact_url(url) if "://" in url else redact_url(f"://{url}")[3:]


def json_line(data: object) -> str:
    """JSON with nothing in it that a reader or a terminal could take for the end of a line."""
    # Unlike msgspec and orjson, this accepts the lone surrogates of odd file names.
    return escape_controls(json.dumps(data, ensure_ascii=False))
