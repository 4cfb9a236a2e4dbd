"""Long answers, kept for a while and handed out a page at a time."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import TypeVar

from cdp_client.errors import InvalidInputError, StalePageTokenError
from cdp_client.util.text import clip, escape_controls, quote, shorten

T = TypeVar("T")

# The most that one printed page of a listing may take, with its closing newline.
PAGE_BYTES = 2048
_KEPT = 16
_TOKEN = re.compile(r"([0-9a-f]{6})-([0-9]{1,9})")


class PagedResults:
    """The listings of one document. A token names a listing and a place in it."""

    def __init__(self) -> None:
        self._listings: dict[str, tuple[str, object]] = {}

    def keep(self, listing: object, url: str) -> str:
        key = os.urandom(3).hex()
        self._listings[key] = (_without_anchor(url), listing)
        while len(self._listings) > _KEPT:
            del self._listings[next(iter(self._listings))]
        return key

    def take(self, token: str, kind: type[T], url: str) -> tuple[T, str, int]:
        """The listing, its key, and the place at which to go on."""
        found = _TOKEN.fullmatch(token.strip()) if isinstance(token, str) else None
        if found is None:
            raise InvalidInputError(
                f"{quote(shorten(str(token), 40))} is not a page token.",
                hint="Pass the token that the previous page ended with.",
            )
        key = found[1]
        made_at, listing = self._listings.get(key, (None, None))
        if made_at != _without_anchor(url):
            raise StalePageTokenError(
                f"The page token {found[0]} has expired: the page has navigated since, or the "
                f"token is another tab's, or {_KEPT} newer listings have replaced it."
            )
        if not isinstance(listing, kind):
            raise InvalidInputError(
                f"The page token {found[0]} belongs to another kind of listing.",
                hint="Pass it to the call that gave it.",
            )
        self._listings[key] = self._listings.pop(key)
        return listing, key, int(found[2])


def _without_anchor(url: str) -> str:
    """A fragment that is a route counts as navigation; one that is a place in the page does not."""
    return re.sub(r"#(?![/!]).*", "", url, flags=re.DOTALL)


def page_token(key: str, place: int) -> str:
    return f"{key}-{place}"


def most_that_fit(
    render: Callable[[int], object], available: int, max_bytes: int = PAGE_BYTES
) -> int:
    """How many items to show, given the page that each count would make. At least one."""

    def fits(count: int) -> bool:
        return len(str(render(count)).encode()) < max_bytes

    # No item takes fewer bytes than this, so the work follows the budget, not the listing.
    low, high = min(1, available), min(available, max_bytes // 4)
    if fits(high):
        return high
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(middle) else (low, middle - 1)
    return low


def brief(text: str, max_bytes: int) -> str:
    """Quoted, and no larger than this even after escaping."""
    room = max_bytes
    while (
        len((quoted := quote(clip(escape_controls(text[:max_bytes]), room))).encode()) > max_bytes
    ):
        room = room * 3 // 4
    return quoted
