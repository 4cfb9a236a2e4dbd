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
