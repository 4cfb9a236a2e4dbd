"""Each client, attached to a Chromium of its own so that none pays for another's domains."""

from __future__ import annotations

import asyncio
import json
import os
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cdp_use import CDPClient
from playwright.async_api import Page as PlaywrightPage
from playwright.async_api import async_playwright

from cdp_client import Page, connect
from scripts.agent_browser import agent_browser_program
from tests.manual import served_manual
from tests.support.chromium import Chromium, running_chromium

_SECONDS = 120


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
        printed, complaint = await asyncio.wait_for(process.communicate(), _SECONDS)
        if process.returncode:
            raise RuntimeError(f"{self.words[0]} {' '.join(more)}: {complaint.decode()}")
        return printed.decode()


@dataclass
class Clients:
    version: str
    # The URL of the Python manual, on loopback.
    manual: str
    ours: Page
    playwright: PlaywrightPage
    cdp_use: CDPClient
    cdp_use_session: str
    agent_browser: Program
    cdp_command: Program
    # A browser for new processes to attach to.
    spare: Chromium

    async def load(self, url: str, script: str = "0") -> None:
        for page in (self.ours, self.playwright):
            await page.goto(url)
            await page.evaluate(script)
        await self.agent_browser("open", url)
        await self.agent_browser("eval", script)

    async def bare(self, method: str, params: dict[str, Any]) -> None:
        """A call to our tab whose reply is received and never decoded."""
        session = self.ours.session
        await session._start(method, params, dict).arrival()


def _socket_url(chromium: Chromium) -> str:
    path = (chromium.profile / "DevToolsActivePort").read_text().split()[1]
    return f"ws://127.0.0.1:{chromium.port}{path}"


@asynccontextmanager
async def attached_clients() -> AsyncIterator[Clients]:
    async with AsyncExitStack() as stack:
        browsers = [stack.enter_context(running_chromium()) for _ in range(5)]
        state = stack.enter_context(tempfile.TemporaryDirectory())

        ours = await stack.enter_async_context(connect(browsers[0].port, timeout=_SECONDS))

        driver = await stack.enter_async_context(async_playwright())
        theirs = await driver.chromium.connect_over_cdp(f"http://127.0.0.1:{browsers[1].port}")
        theirs.contexts[0].set_default_timeout(_SECONDS * 1000)

        raw = await stack.enter_async_context(CDPClient(_socket_url(browsers[2])))
        targets = (await raw.send.Target.getTargets())["targetInfos"]
        tab = next(target["targetId"] for target in targets if target["type"] == "page")
        session = await raw.send.Target.attachToTarget({"targetId": tab, "flatten": True})

        agent_browser = Program(
            [str(agent_browser_program()), "--cdp", str(browsers[3].port)],
            {"AGENT_BROWSER_SOCKET_DIR": state, "AGENT_BROWSER_IDLE_TIMEOUT_MS": "600000"},
        )
        json.loads(await agent_browser("--json", "get", "url"))
        stack.push_async_callback(agent_browser, "close")

        cdp_command = Program(
            [str(Path(sys.executable).with_name("cdp"))],
            {"CDP_STATE_DIR": state, "CDP_URL": str(browsers[4].port)},
        )
        stack.push_async_callback(cdp_command, "close")

        yield Clients(
            ours.version,
            stack.enter_context(served_manual()),
            await ours.page(),
            theirs.contexts[0].pages[0],
            raw,
            session["sessionId"],
            agent_browser,
            cdp_command,
            browsers[4],
        )
