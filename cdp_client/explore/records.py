"""Pages of like records whose addresses have names, not ids: /ada/engine and /bob/garden."""

from __future__ import annotations

from collections.abc import Hashable

from cdp_client.explore.addresses import kind_of, segments
from cdp_client.explore.controls import Control, View, uncounted

# Two sections of an app may well share a few, such as /new and /export.
_LEAST_SHARED_LINKS = 5
_LEAST_SHARED_PAGES = 2

# A role, a label, and an address from the page's own on.
_Likeness = tuple[str, str, str]


class RecordPages:
    """Such pages have the same links to what lies beneath them."""

    def __init__(self) -> None:
        self._pages: list[tuple[list[str], set[_Likeness]]] = []

    def repeats_in(self, view: View) -> set[Hashable]:
        """The keys of the controls that the page of an earlier record had too."""
        path, own = segments(view.url), kind_of(view.url).partition("?")[0]
        likenesses = {key: _likeness(one, own) for key, one in view.controls.items()}
        shown = set(likenesses.values())
        for earlier_path, earlier in self._pages:
            if earlier_path != path and len(earlier_path) == len(path) and _alike(earlier, shown):
                return {key for key, one in likenesses.items() if one in earlier}
        self._pages.append((path, shown))
        return set()


def _likeness(control: Control, own: str) -> _Likeness:
    address = kind_of(control.node.url or "").removeprefix(own) if control.kind else ""
    return control.node.role, uncounted(control.words), address


def _alike(one: set[_Likeness], other: set[_Likeness]) -> bool:
    first, second = ({it for it in page if it[2].startswith(("/", "?"))} for page in (one, other))
    shared = first & second
    pages = sum(address.startswith("/") for _, _, address in shared)
    is_most = 2 * len(shared) > min(len(first), len(second))
    return is_most and len(shared) >= _LEAST_SHARED_LINKS and pages >= _LEAST_SHARED_PAGES
