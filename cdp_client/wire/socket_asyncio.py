"""The websocket on asyncio."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

import anyio
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed
from websockets.protocol import State

from cdp_client.wire.transport import CLOSE_GRACE, closed_error


class AsyncioSocket:
    def __init__(self, connection: ClientConnection, address: str) -> None:
        self._connection = connection
        self._address = address

    @classmethod
    async def open(cls, url: str, address: str, options: dict[str, Any]) -> Self:
        return cls(await connect(url, **options), address)

    async def send(self, data: bytes) -> None:
        try:
            await self._connection.send(data, text=True)
        except ConnectionClosed:
            raise closed_error(self._address) from None

    def send_at_once(self, messages: Iterable[bytes]) -> bool:
        protocol, transport = self._connection.protocol, self._connection.transport
        is_free = not transport.is_closing() and not transport.get_write_buffer_size()
        if not is_free or protocol.state is not State.OPEN:
            return False
        for message in messages:
            protocol.send_text(message)
        transport.writelines(protocol.data_to_send())
        return True

    async def receive(self) -> bytes:
        try:
            return await self._connection.recv(decode=False)
        except ConnectionClosed:
            raise closed_error(self._address) from None

    async def aclose(self) -> None:
        try:
            with anyio.move_on_after(CLOSE_GRACE, shield=True):
                await self._connection.close()
        finally:
            self._connection.transport.abort()
