"""Replacing what a frame shows with some HTML, at the same URL."""

from __future__ import annotations

from contextlib import ExitStack, suppress

import anyio
import msgspec

from cdp_client.errors import (
    CdpError,
    InvalidInputError,
    NavigationError,
    ProtocolError,
)
from cdp_client.navigation.attempt import WaitUntil, has_reached, learn_new_frames
from cdp_client.navigation.navigate import check_stage
from cdp_client.network.in_flight import Traffic, watch_traffic
from cdp_client.protocol import page
from cdp_client.tab.activity import DialogPolicy
from cdp_client.tab.deadline import retry, start_deadline
from cdp_client.tab.frames import Document, Frame, FrameInfo
from cdp_client.tab.tab import Tab
from cdp_client.util.text import printable

_CONTENT_TYPE = 'Reflect.get(Document.prototype, "contentType", document)'
_IDLE_SECONDS = 0.5


class _Opened(msgspec.Struct):
    frame: FrameInfo


async def set_content(
    tab: Tab,
    frame: Frame,
    html: str,
    wait_until: WaitUntil,
    timeout: float | None,
    dialog: DialogPolicy | None,
) -> None:
    if not isinstance(html, str):
        raise InvalidInputError(
            f"The content must be a string of HTML, not {type(html).__name__}.",
            hint="To show a file, read it first, or open its URL.",
        )
    check_stage(wait_until)
    tab.wake()
    with (
        start_deadline("Setting the content", timeout, tab.timeout, "goto") as deadline,
        tab.activity(dialog),
    ):
        shown = await retry(deadline, lambda: frame.document.world.evaluate(str, _CONTENT_TYPE))
        if shown != "text/html":
            raise InvalidInputError(
                f"What is shown now is {printable(shown)}, not HTML, and cannot be rewritten.",
                hint="Go to about:blank first.",
            )
        if "load" not in frame.document.reached:
            # What the old content is still loading would hold back the load event of the new.
            await retry(deadline, lambda: frame.document.world.evaluate(bool, "!stop()"))
        with ExitStack() as watching:
            traffic = watching.enter_context(watch_traffic(tab, all_frames=True))
            await _write(frame, html)
            seconds = max(tab.timeout, deadline.seconds)
            tab.session.connection.tasks.start_soon(
                _note_idle_network, tab, frame.document, traffic, watching.pop_all(), seconds
            )
        deadline.reach(f"it is shown, but has not reached {wait_until}")
        await tab.until_in(frame, lambda: has_reached(tab, wait_until, frame))
        await learn_new_frames(tab, wait_until)


async def _write(frame: Frame, html: str) -> None:
    def on_opened(event: _Opened) -> None:
        if event.frame.id == frame.id:
            frame.document.reached.clear()
            frame.document.is_set_content = True

    stop_listening = frame.session.listen(page.DocumentOpened, _Opened, on_opened)
    try:
        await frame.session.start(page.SetDocumentContent(frame_id=frame.id, html=html))
    except ProtocolError as error:
        raise NavigationError(
            f"The content could not be set: {error.reason}", hint="Go to about:blank first."
        ) from None
    finally:
        stop_listening()


async def _note_idle_network(
    tab: Tab, document: Document, traffic: Traffic, watching: ExitStack, seconds: float
) -> None:
    """The browser announces an idle network only after a navigation."""
    with watching, anyio.move_on_after(seconds), suppress(CdpError):
        while document.is_current:
            await tab.until(lambda: not (traffic.in_flight and document.is_current))
            quiet_since = traffic.answered_at
            await anyio.sleep(_IDLE_SECONDS)
            if not traffic.in_flight and traffic.answered_at == quiet_since:
                document.reached.add("networkIdle")
                tab.notify()
                return
