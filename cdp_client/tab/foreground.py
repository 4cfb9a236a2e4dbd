"""Make a background tab behave like the front one, without bringing it forward."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, AbstractContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Any

import anyio

from cdp_client.errors import CdpError, PageChangedError
from cdp_client.protocol import page
from cdp_client.tab.tab import Tab

# Asking whether a tab paints has it draw a frame, which holds an action up. So one that painted
# last time is asked later, once most actions are over.
_QUICK_SECONDS = 0.04
_SECONDS_IF_PAINTING = 0.25
_ANSWER_SECONDS = 0.2
# A screenshot of a tab in front takes three frames.
_LATE_SECONDS = 0.06
# A loaded machine holds frames up too, so a screencast ends to see if it is still needed.
_SCREENCAST_SECONDS = 2.0
_NO_PICTURES = page.StartScreencast(
    format="jpeg", quality=0, max_width=1, max_height=1, every_nth_frame=1_000_000
)


@dataclass
class _Painting:
    tab: Tab
    was_seen: bool = False


def as_if_in_front(tab: Tab) -> AbstractContextManager[None]:
    """Emulated focus lets a hidden tab take input, but it paints only once a second, and its
    animations crawl, unless something is watching. A screencast of no pictures is enough."""
    tab.wake()
    return tab.session.enabled(_NO_PICTURES, page.StopScreencast())


async def _is_painting(tab: Tab) -> bool | None:
    """None between documents. Emulated focus makes every page say that it is visible."""
    document = tab.frames.main.document
    if not (document.world.is_installed or "DOMContentLoaded" in document.reached):
        return None
    # After input, the browser puts off a page's timers until the next frame, and so this answer.
    with anyio.move_on_after(_ANSWER_SECONDS):
        try:
            return await document.world.call(bool, "isPainting")
        except CdpError as error:
            return None if isinstance(error, PageChangedError) else False
    return False


def in_front_if_slow(tab: Tab) -> AbstractAsyncContextManager[None]:
    """A screencast makes each frame cost more than twice as much, so only a stall starts one."""

    async def watch() -> None:
        painting = tab.part(_Painting)
        while True:
            await anyio.sleep(_SECONDS_IF_PAINTING if painting.was_seen else _QUICK_SECONDS)
            if (is_painting := await _is_painting(tab)) is None:
                continue
            painting.was_seen = is_painting
            if not is_painting:
                with as_if_in_front(tab):
                    await anyio.sleep(_SCREENCAST_SECONDS)

    return _watched(tab, watch)


def in_front_if_late(tab: Tab) -> AbstractAsyncContextManager[None]:
    """For a wait on the next frame, which the start of a screencast would put off."""

    async def watch() -> None:
        await anyio.sleep(_LATE_SECONDS)
        with as_if_in_front(tab):
            await anyio.sleep_forever()

    return _watched(tab, watch)


@asynccontextmanager
async def _watched(tab: Tab, watch: Callable[[], Coroutine[Any, Any, None]]) -> AsyncIterator[None]:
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
