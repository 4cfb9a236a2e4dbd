"""Each client, attached to a Chromium of its own so that none pays for another's domains."""

from __future__ import annotations

import asyncio
import os
import sys
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from mcp import Client, StdioServerParameters
from playwright.async_api import BrowserContext as PlaywrightContext
from playwright.async_api import async_playwright

import cdp_client
from cdp_client import Browser, connect
from scripts.peers import PLAYWRIGHT_MCP_SCRIPT, agent_browser_program
from tests.manual import served_manual
from tests.support.chromium import Chromium, running_chromium

T = TypeVar("T")

US, PLAYWRIGHT = "cdp_client", "Playwright"
PLAYWRIGHT_MCP, CDP_USE, AGENT_BROWSER = "Playwright MCP", "cdp-use", "agent-browser"
SECONDS = 60
# Both clients' pages have the methods that the rows call.
AnyPage = Any


@dataclass
class Program:
    """A command line that is run to its end, again and again."""

    words: list[str]
    environment: dict[str, str]

    async def __call__(self, *more: str) -> str:
        process = await asyncio.create_subprocess_exec(
            *self.words,
            *more,
            env=os.environ | self.environment,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        printed, complaint = await asyncio.wait_for(process.communicate(), SECONDS)
        if process.returncode:
            raise RuntimeError(f"{self.words[0]} {' '.join(more)}: {complaint.decode()}")
        return printed.decode()


def _once(start: Callable[[Clients], Awaitable[T]]) -> Callable[[Clients], Awaitable[T]]:
    async def started(clients: Clients) -> T:
        if start not in clients.started:
            clients.started[start] = await start(clients)
        return clients.started[start]

    return started


class Clients:
    """Each is started when a row first asks for it, and ends with the stack."""

    def __init__(self, stack: AsyncExitStack) -> None:
        self.stack = stack
        self.started: dict[object, Any] = {}

    def new_chromium(self) -> Chromium:
        return self.stack.enter_context(running_chromium())

    def new_folder(self) -> Path:
        return Path(self.stack.enter_context(tempfile.TemporaryDirectory()))

    @cached_property
    def manual(self) -> str:
        """The URL of the Python manual, on loopback."""
        return self.stack.enter_context(served_manual())

    @cached_property
    def spare(self) -> Chromium:
        """A browser for new processes to attach to."""
        return self.new_chromium()

    @_once
    async def ours(self) -> Browser:
        port = self.new_chromium().port
        return await self.stack.enter_async_context(connect(port, timeout=SECONDS))

    @_once
    async def playwright(self) -> PlaywrightContext:
        driver = await self.stack.enter_async_context(async_playwright())
        port = self.new_chromium().port
        [context] = (await driver.chromium.connect_over_cdp(f"http://127.0.0.1:{port}")).contexts
        context.set_default_timeout(SECONDS * 1000)
        return context

    @_once
    async def agent_browser(self) -> Program:
        program = Program(
            [str(agent_browser_program()), "--cdp", str(self.new_chromium().port)],
            {
                "AGENT_BROWSER_SOCKET_DIR": str(self.new_folder()),
                "AGENT_BROWSER_IDLE_TIMEOUT_MS": "600000",
            },
        )
        await program("get", "url")
        self.stack.push_async_callback(program, "close")
        return program

    @_once
    async def cdp_command(self) -> Program:
        program = Program(
            [str(Path(sys.executable).with_name("cdp"))],
            {"CDP_STATE_DIR": str(self.new_folder()), "CDP_URL": str(self.spare.port)},
        )
        self.stack.push_async_callback(program, "close")
        return program

    @_once
    async def our_server(self) -> Client:
        command = [sys.executable, "-m", "cdp_client", "mcp", "--timeout", str(SECONDS), "--cdp"]
        return await self._server(command)

    @_once
    async def playwright_server(self) -> Client:
        options = ["--timeout-action", str(SECONDS * 1000), "--file-paths", "absolute"]
        return await self._server(["node", str(PLAYWRIGHT_MCP_SCRIPT), *options, "--cdp-endpoint"])

    async def _server(self, command: list[str]) -> Client:
        program, *words = [*command, f"http://127.0.0.1:{self.new_chromium().port}"]
        source = {"PYTHONPATH": str(Path(cdp_client.__file__).parents[1])}
        server = StdioServerParameters(
            command=program, args=words, env=source, cwd=self.new_folder()
        )
        return await self.stack.enter_async_context(Client(server))

    async def browsers(self) -> dict[str, Browser | PlaywrightContext]:
        return {US: await self.ours(), PLAYWRIGHT: await self.playwright()}


async def snapshot_text(name: str, page: AnyPage) -> str:
    """A full snapshot with refs, as this client gives it to an agent."""
    return str(await page.snapshot()) if name == US else await page.aria_snapshot(mode="ai")
