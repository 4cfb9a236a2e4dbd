"""Make a background tab behave like the front one, without bringing it forward."""

from __future__ import annotations

from contextlib import AbstractContextManager

from cdp_client.driver.tab import Tab
from cdp_client.protocol import page

_NO_PICTURES = page.StartScreencast(
    format="jpeg", quality=0, max_width=1, max_height=1, every_nth_frame=1_000_000
)


def as_if_in_front(tab: Tab) -> AbstractContextManager[None]:
    """Emulated focus lets a hidden tab take input, but it paints only once a second, and its
    animations crawl, unless something is watching. A screencast of no pictures is enough."""
    tab.wake()
    return tab.session.enabled(_NO_PICTURES, page.StopScreencast())
