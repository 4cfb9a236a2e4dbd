"""The I/O seam: whole messages in and out, over websockets' asyncio or trio client."""

from __future__ import annotations

from typing import Protocol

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
