"""What exploring found."""

from __future__ import annotations

from typing import Any, Literal

import msgspec

from cdp_client.flows.manifest import Manifest
from cdp_client.util.text import printable

Ending = Literal["finished", "max_pages", "max_time", "size", "interrupted", "browser_closed"]

_ENDINGS = {
    "max_pages": "It reached the limit on pages, so some links were not followed.",
    "max_time": "It reached the limit on time, so there may be more.",
    "size": "The manifest is as large as one may be, so there may be more.",
    "interrupted": "It was interrupted, so there may be more.",
    "browser_closed": "The browser or the tab went away, so there may be more.",
}
_MOST_WARNINGS = 10


class Exploration(msgspec.Struct):
    """The result of `browser.explore`.

    Attributes:
        manifest: The guide, which `page.replay` and `page.validate` take.
        path: The file that it is in, if one was given.
        found: How many controls were reached.
        added: How many of those the file did not have yet.
        pages: How many kinds of page were seen.
        ended: `finished`, or what stopped it early, such as `max_time`.
        blocked: How many of the app's requests were kept back, by method.
        warnings: What could not be opened or described, as sentences.
    """

    manifest: Manifest
    path: str | None
    found: int
    added: int
    pages: int
    ended: Ending
    blocked: dict[str, int]
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, without the manifest."""
        return {name: getattr(self, name) for name in self.__struct_fields__[1:]}

    def __str__(self) -> str:
        first = f"Found {_counted(self.found, 'control')} on {_counted(self.pages, 'page')}"
        if self.path is not None:
            first += f", and added {_counted(self.added, 'target')} to {printable(self.path)}"
        lines = [f"{first}.", _ENDINGS.get(self.ended, "")]
        if self.blocked:
            counts = ", ".join(f"{count} {printable(how)}" for how, count in self.blocked.items())
            lines.append(f"Requests kept back: {counts}. What they would have loaded is missing.")
        lines += self.warnings[:_MOST_WARNINGS]
        if (more := len(self.warnings) - _MOST_WARNINGS) > 0:
            lines.append(f"… and {_counted(more, 'more warning')}.")
        return "\n".join(filter(None, lines))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
