"""Reading and writing the clipboard, and giving a person theirs back when we leave."""

from __future__ import annotations

import base64
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import anyio

from cdp_client.contexts.origins import serve_nothing
from cdp_client.contexts.permissions import allow
from cdp_client.contexts.targets import Owner, Targets
from cdp_client.errors import CdpError, InvalidInputError, ProtocolError, UnsupportedError
from cdp_client.network.interception import add_rule
from cdp_client.network.paused import Rule
from cdp_client.protocol import page, target
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.frame_events import FrameEvents
from cdp_client.tab.tab import Tab
from cdp_client.tab.world import World

# Base64 by MIME type.
Content = dict[str, str]

# Only a secure origin has a clipboard. We answer for this one, and no server can have its name.
_ORIGIN = "https://clipboard.invalid"
_TEXT = "text/plain"
_RESTORING_SECONDS = 5.0


class _Kept:
    def __init__(self, targets: Targets) -> None:
        self.lock = anyio.Lock()
        self.theirs: Content | None = None
        # What we last wrote, copied or read. Anything else has been copied by a person since.
        self.ours: Content | None = None


def has_kept(targets: Targets) -> bool:
    return targets.part(_Kept).theirs is not None


async def read_text(targets: Targets, tab: Tab, timeout: float | None) -> str:
    kept = targets.part(_Kept)
    with start_deadline("Reading the clipboard", timeout, tab.timeout):
        async with kept.lock, _reach(targets, tab) as world:
            kept.ours = content = await _read(world)
    # Windows stores CRLF.
    return base64.b64decode(content.get(_TEXT, "")).decode(errors="replace").replace("\r\n", "\n")


async def write_text(targets: Targets, tab: Tab, text: str, timeout: float | None) -> None:
    try:
        content = {_TEXT: base64.b64encode(text.encode()).decode()} if text != "" else {}
    except (AttributeError, UnicodeError):
        raise InvalidInputError("The clipboard takes text.", hint="Give a valid string.") from None
    kept = targets.part(_Kept)
    with start_deadline("Writing the clipboard", timeout, tab.timeout):
        async with kept.lock, _reach(targets, tab) as world:
            await _keep(targets, tab, world)
            kept.ours = content
            await _write(world, content)
            kept.ours = await _read(world)


@asynccontextmanager
async def copying(tab: Tab) -> AsyncIterator[None]:
    """Around keys that copy or cut. They are sent even where the clipboard is out of reach."""
    targets = tab.part(Owner).targets
    kept = targets.part(_Kept)
    async with AsyncExitStack() as stack:
        world = None
        if not targets.opens_windows:
            with anyio.move_on_after(_RESTORING_SECONDS), suppress(CdpError):
                await kept.lock.acquire()
                stack.callback(kept.lock.release)
                reached = await stack.enter_async_context(_reach(targets, tab))
                await _keep(targets, tab, reached)
                world = reached
        yield
        if world is not None:
            with anyio.move_on_after(_RESTORING_SECONDS), suppress(CdpError):
                kept.ours = await _read(world)


async def _keep(targets: Targets, tab: Tab, world: World) -> None:
    if targets.opens_windows:  # Then the browser is unseen, and has a clipboard of its own.
        return
    kept, content = targets.part(_Kept), await _read(world)
    if kept.theirs is None:
        targets.profiles[None].closers.append(lambda: _restore(targets, tab))
    if kept.theirs is None or content != kept.ours:
        kept.theirs = content


async def _restore(targets: Targets, tab: Tab) -> None:
    kept = targets.part(_Kept)
    with anyio.move_on_after(_RESTORING_SECONDS), suppress(CdpError):
        async with _reach(targets, tab) as world:
            if kept.theirs is not None and await _read(world) == kept.ours != kept.theirs:
                await _write(world, kept.theirs)


async def _read(world: World) -> Content:
    content: Content | None = await world.call(Content | None, "readClipboard")
    if content is None:
        raise _refused()
    return content


async def _write(world: World, content: Content) -> None:
    if not await world.call(bool, "writeClipboard", content):
        raise _refused()


def _refused() -> UnsupportedError:
    return UnsupportedError(
        "This host does not let its pages use the clipboard.",
        hint="Copy and paste with the keys ControlOrMeta+c and ControlOrMeta+v instead.",
    )


@asynccontextmanager
async def _reach(targets: Targets, tab: Tab) -> AsyncIterator[World]:
    """A hidden page, so that no site gains the right to read. Failing that, the tab itself."""
    async with AsyncExitStack() as stack:
        with suppress(UnsupportedError, ProtocolError):
            tab = await _open_hidden(targets, stack)
        tab.wake()
        yield tab.frames.main.document.world


async def _open_hidden(targets: Targets, stack: AsyncExitStack) -> Tab:
    root = targets.connection.root
    # Of its own, as our leaving resets the permissions of a context, even another program's.
    made = await root.start(target.CreateBrowserContext(dispose_on_detach=True))
    context_id = made.browser_context_id
    stack.callback(root.post, target.DisposeBrowserContext(browser_context_id=context_id))
    for name in ("clipboard-read", "clipboard-write"):
        await allow(root, name, _ORIGIN, context_id)
    target_id = await targets.create(context_id, hidden=True)
    attached = await root.start(target.AttachToTarget(target_id=target_id, flatten=True))
    tab = Tab(target_id, targets.connection.sessions[attached.session_id], targets.counter, {})
    for call in tab.part(FrameEvents).setup:
        await call.arrival()
    await add_rule(tab, Rule(on_request=serve_nothing))
    blank = tab.frames.main.document
    await tab.session.start(page.Navigate(url=_ORIGIN))
    await tab.until(lambda: not blank.is_current and "load" in tab.frames.main.document.reached)
    return tab
