"""What a front end lets its caller reach. The command line sets no limits."""

from __future__ import annotations

from pathlib import Path


class Limits:
    """Allows everything. A front end whose caller is not the user overrides the checks."""

    def check_path(self, path: Path, *, writing: bool) -> Path:
        """The path to use for `path`, or an error if it may not be used."""
        return path

    def check_url(self, url: str) -> str:
        """`url`, or an error if no tab may go there."""
        return url
