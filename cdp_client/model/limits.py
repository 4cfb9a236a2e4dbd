"""The most that one snapshot takes in. docs/limits.md gives the reasons."""

from __future__ import annotations

from cdp_client.errors import PageTooLargeError

MOST_NODES = 400_000
MOST_CHARACTERS = 20_000_000
MOST_LEVELS = 2_000
MOST_FRAMES = 500


def refuse_above(most: int, count: int, unit: str, *, is_part: bool = False) -> None:
    if count > most:
        what = "region" if is_part else "page"
        raise PageTooLargeError(
            f"The {what} has {count:,} {unit}; one snapshot takes {most:,} at most."
        )
