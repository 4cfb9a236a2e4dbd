"""The I/O seam: whole messages in and out, over websockets' asyncio or trio client."""

from __future__ import annotations

import logging
from typing import Any, Protocol

import anyio

from cdp_client.errors import BrowserClosedError

# How long a peer gets to answer our close frame. A suspended browser never does.
CLOSE_GRACE = 0.25


class Transport(Protocol):
    """Both methods are safe to cancel, and raise `BrowserClosedError` once the socket has ended."""

    async def send(self, data: bytes) -> None:
        """Send UTF-8 as one text frame."""

    async def receive(self) -> bytes:
        """Return the next message, undecoded. One task at a time may wait here."""


class Socket(Transport, Protocol):
    """A transport as its owner sees it."""

    async def aclose(self) -> None:
        """Close within `CLOSE_GRACE`, even in a cancelled task."""


def closed_error(address: str) -> BrowserClosedError:
    return BrowserClosedError(f"The connection to the browser at {address} has ended.")


async def open_socket(url: str, address: str, **options: Any) -> Socket:
    """Open a websocket on the running event loop. Failures are those of websockets' `connect`."""
    # Outside logging's registry, so that no configuration makes it print URLs, headers or frames.
    silent = logging.Logger("cdp_client.websocket", logging.CRITICAL + 1)
    options |= {
        "logger": silent,
        "max_size": None,  # Accessibility trees run to tens of megabytes.
        "max_queue": 1024,
        "ping_interval": None,  # A browser paused in a debugger misses pings and is not dead.
        "open_timeout": None,
        "close_timeout": CLOSE_GRACE,
    }
    if anyio.get_cancelled_exc_class().__module__.startswith("trio"):
        from cdp_client.wire.socket_trio import TrioSocket

        return await TrioSocket.open(url, address, options)
    from cdp_client.wire.socket_asyncio import AsyncioSocket

    return await AsyncioSocket.open(url, address, options)
