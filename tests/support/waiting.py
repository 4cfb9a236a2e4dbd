import inspect

import anyio


async def eventually(condition, timeout=15):
    """Poll a plain or async condition until it holds, and return its value."""
    with anyio.fail_after(timeout):
        while True:
            value = condition()
            if inspect.isawaitable(value):
                value = await value
            if value:
                return value
            await anyio.sleep(0.02)


def unanswered_calls(page):
    """Their methods, but for each live document's one call that waits for it to get busy."""
    tabs = page._targets.attached.values()
    watches = [frame.document.accessibility.watch for tab in tabs for frame in tab.frames]
    pending = page.session.connection.pending.values()
    return [call.method for call in pending if call not in watches]
