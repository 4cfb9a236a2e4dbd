"""Make a background tab behave like the front one, without bringing it forward."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager

import anyio

from cdp_client.protocol import page
from cdp_client.tab.tab import Tab

_QUICK_SECONDS = 0.04
_NO_PICTURES = page.StartScreencast(
    format="jpeg", quality=0, max_width=1, max_height=1, every_nth_frame=1_000_000
)


def as_if_in_front(tab: Tab) -> AbstractContextManager[None]:
    """Emulated focus lets a hidden tab take input, but it paints only once a second, and its
    animations crawl, unless something is watching. A screencast of no pictures is enough."""
    tab.wake()
    return tab.session.enabled(_NO_PICTURES, page.StopScreencast())


@asynccontextmanager
async def in_front_if_slow(tab: Tab) -> AsyncIterator[None]:
    """The screencast costs more than a click does, so a quick action goes without."""

    async def watch() -> None:
        await anyio.sleep(_QUICK_SECONDS)
        with as_if_in_front(tab):
            await anyio.sleep_forever()

    tab.wake()
    failure: Exception | None = None
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(watch)
        try:
            yield
        except Exception as error:
            # Raised again outside the task group, which would wrap it in an ExceptionGroup.
            failure = error
        tasks.cancel_scope.cancel()
    if failure is not None:
        raise failure
