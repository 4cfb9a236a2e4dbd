"""What we cost a page: its own work with no client, and with us attached and idle."""

from __future__ import annotations

import asyncio
from functools import partial
from pathlib import Path

from websockets.asyncio.server import ServerConnection, serve

from benchmarks.peers.clients import SECONDS, US, Clients
from benchmarks.peers.measuring import Row, in_turn
from cdp_client import connect
from tests.support.chromium import running_chromium

_PAGE = Path(__file__).with_name("busy_page.html")
# About as long as an agent takes over its shortest thought.
_IDLE_SECONDS = 1.5


def _serve_page(connection: ServerConnection, request):
    if request.path == "/socket":
        return None
    response = connection.respond(200, _PAGE.read_text())
    del response.headers["Content-Type"]
    response.headers["Content-Type"] = "text/html"
    return response


async def _own_work(socket: ServerConnection) -> float:
    await socket.send("work")
    return float(await asyncio.wait_for(socket.recv(), SECONDS))


async def idle(clients: Clients) -> list[Row]:
    sockets: asyncio.Queue[ServerConnection] = asyncio.Queue()

    async def hold(socket: ServerConnection) -> None:
        sockets.put_nowait(socket)
        await socket.wait_closed()

    async with serve(hold, "127.0.0.1", 0, process_request=_serve_page) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
        with running_chromium() as alone, running_chromium() as attended:
            async with connect(alone.port) as browser:
                await (await browser.page()).goto(url)
            without_client = partial(_own_work, await sockets.get())
            async with connect(attended.port, timeout=SECONDS) as browser:
                page = await browser.page()
                await page.goto(url)
                socket = await sockets.get()

                async def with_us() -> float:
                    [button] = (await page.snapshot()).find("button", "Count up")
                    assert (await page.locator_from_ref(button.ref).click(observe=True)).diff
                    await asyncio.sleep(_IDLE_SECONDS)
                    return await _own_work(socket)

                samples = await in_turn({US: with_us, "No client": without_client}, 7)
    return [Row("A page's own work while we are attached and idle", "ms", samples)]
