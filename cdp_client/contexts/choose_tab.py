"""Which tab is meant."""

from __future__ import annotations

from collections.abc import Callable, Collection

from cdp_client.errors import TabNotFoundError
from cdp_client.spelling import command, phrase
from cdp_client.tab.results import TabInfo
from cdp_client.util.text import quote

_BROWSER_PAGES = ("chrome://", "edge://", "chrome-extension://", "about:blank")
_MOST_LISTED = 20
_LONGEST_PLACE = 2


def _listing(tabs: list[TabInfo]) -> str:
    return "".join(f"\n  {tab}" for tab in tabs[:_MOST_LISTED])


def choose_tab(tabs: list[TabInfo], match: str | None, in_front: Collection[str] = ()) -> TabInfo:
    """The one tab that matches; with nothing to match, the one in front, or a real page."""
    if not tabs:
        raise TabNotFoundError(
            "The browser has no open tab.",
            hint="Open one with "
            + phrase(
                "`browser.new_page()`.",
                cli=f"{command('open', 'URL')}.",
                mcp=f"{command('tab-new')}.",
            ),
        )
    if match is None:
        # A browser started for automation has an empty tab in front, which nobody is looking at.
        watched = [tab for tab in tabs if tab.id in in_front and tab.url != "about:blank"]
        return min(watched or tabs, key=lambda tab: tab.url.startswith(_BROWSER_PAGES))
    text = str(match).casefold()
    tests: list[Callable[[TabInfo], bool]] = [
        lambda tab: text in (tab.id.casefold(), tab.url.casefold(), tab.title.casefold()),
        lambda tab: len(text) >= 6 and tab.id.casefold().startswith(text),
        lambda tab: text in tab.url.casefold() or text in tab.title.casefold(),
        lambda tab: tab.id.casefold().startswith(text),
    ]
    if text.isdecimal() and len(text) <= _LONGEST_PLACE and not any(map(tests[0], tabs)):
        # Meant as a place in the list, it would match a digit of some port or title.
        raise TabNotFoundError(f"Tabs are not numbered. Open tabs:{_listing(tabs)}")
    for test in tests:
        matching = [tab for tab in tabs if test(tab)]
        if len(matching) == 1:
            return matching[0]
        if matching:
            raise TabNotFoundError(f"{len(matching)} tabs match {quote(text)}:{_listing(matching)}")
    raise TabNotFoundError(f"No tab matches {quote(str(match))}. Open tabs:{_listing(tabs)}")
