"""Asserting the URL and title at which a navigation or a path has arrived."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

import anyio

from cdp_client.driver.tab import Tab
from cdp_client.engine.deadline import NotYet, deadline, retry
from cdp_client.engine.reading import url_matches
from cdp_client.errors import ConditionError, InvalidInputError
from cdp_client.model.results import show_url
from cdp_client.model.text import quote, shorten

Expected = str | re.Pattern[str] | None

# A script may still redirect, or set the title, after the page has loaded.
_SETTLING_SECONDS = 5.0
_LEAST_SECONDS = 0.2


@dataclass(frozen=True)
class Arrival:
    """Each is a part of the text, a glob with `*`, or a regular expression."""

    url: Expected = None
    title: Expected = None
    # Of the whole operation, counted from when this is made.
    timeout: float | None = None
    began: float = field(default_factory=anyio.current_time)

    def __post_init__(self) -> None:
        for name, wanted in (("URL", self.url), ("title", self.title)):
            text = wanted.pattern if isinstance(wanted, re.Pattern) else wanted
            if wanted is not None and not (isinstance(text, str) and text.strip()):
                raise InvalidInputError(
                    f"The expected {name} must be some text or a pattern.",
                    hint=f"Give a part of the {name}, or a glob with *.",
                )

    async def check(self, tab: Tab) -> None:
        if self.url is None and self.title is None:
            return
        seconds_left = self.began + (self.timeout or tab.timeout) - anyio.current_time()
        seconds = round(min(_SETTLING_SECONDS, max(_LEAST_SECONDS, seconds_left)), 1)
        with deadline("Checking the URL and title", seconds, seconds) as progress:
            await retry(progress, lambda: self._compare(tab))

    async def _compare(self, tab: Tab) -> None:
        main = tab.frames.main
        if self.url is not None and not url_matches(main.url, self.url):
            raise _mismatch(f"The URL is {show_url(main.url)}", self.url)
        if self.title is not None:
            title = await main.document.world.call(str, "title")
            if not url_matches(title, self.title):
                raise _mismatch(f"The title is {quote(shorten(title, 200))}", self.title)


def _mismatch(fact: str, wanted: str | re.Pattern[str]) -> NotYet:
    text = wanted.pattern if isinstance(wanted, re.Pattern) else wanted
    return NotYet(
        ConditionError(
            f"{fact}, which does not match {quote(show_url(text))}.",
            hint="The tab stays where it arrived; take a snapshot to see that page.",
        )
    )
