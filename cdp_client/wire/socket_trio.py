"""The websocket on trio.

The connection lives in a system task, as asyncio's lives in the loop. So no nursery wraps the
caller's exceptions in a group, and a cancelled caller can still send its farewells under a shield.
That task also does all the writing: on trio, a send cancelled halfway would leave half a frame.
"""

from __future__ import annotations

from typing import Any, Self

import trio
from websockets.exceptions import ConnectionClosed
from websockets.protocol import State
from websockets.trio.client import ClientConnection, connect

from cdp_client.wire.transport import CLOSE_GRACE, closed_error


class TrioSocket:
    _connection: ClientConnection

    def __init__(self, address: str) -> None:
        self._address = address
        self._outbox, self._unsent = trio.open_memory_channel[bytes](0)
        self._lifetime = trio.CancelScope()
        self._receiving: set[trio.CancelScope] = set()
        self._settled = trio.Event()
        self._ended = trio.Event()
        self._failure: Exception | None = None
        self._closed = False

    @classmethod
    async def open(cls, url: str, address: str, options: dict[str, Any]) -> Self:
        socket = cls(address)
        trio.lowlevel.spawn_system_task(socket._hold, url, options, name="cdp_client websocket")
        try:
            await socket._settled.wait()
        except BaseException:
            socket._lifetime.cancel()
            await socket.aclose()
            raise
        if socket._failure is not None:
            raise socket._failure
        return socket

    async def _hold(self, url: str, options: dict[str, Any]) -> None:
        try:
            with self._lifetime, self._unsent:
                async with connect(url, **options) as self._connection:
                    self._settled.set()
                    async for data in self._unsent:
                        await self._connection.send(data, text=True)
        except Exception as error:  # One that left a system task would end the whole program.
            self._failure = error
        finally:
            self._settled.set()
            self._ended.set()

    async def send(self, data: bytes) -> None:
        if self._connection.state is not State.OPEN:
            raise closed_error(self._address)
        try:
            await self._outbox.send(data)
        except (trio.BrokenResourceError, trio.ClosedResourceError):
            raise closed_error(self._address) from None

    async def receive(self) -> bytes:
        if not self._closed:
            with trio.CancelScope() as waiting:
                self._receiving.add(waiting)
                try:
                    return await self._connection.recv(decode=False)
                except ConnectionClosed:
                    pass
                finally:
                    self._receiving.discard(waiting)
        raise closed_error(self._address)

    async def aclose(self) -> None:
        self._closed = True
        self._outbox.close()
        self._lifetime.deadline = trio.current_time() + CLOSE_GRACE
        # websockets does not wake its readers when it is cancelled.
        for waiting in self._receiving:
            waiting.cancel()
        with trio.CancelScope(shield=True):
            await self._ended.wait()
