"""Doing a task's steps through an API or an MCP server, by the same rules for either side."""

from __future__ import annotations

import re
import time
from pathlib import Path

from mcp import Client

from benchmarks.peers.clients import SECONDS, AnyPage, snapshot_text
from benchmarks.peers.tasks import Step


class Driver:
    """It reads the page after each step, and again until that shows the step's effect."""

    def __init__(self) -> None:
        self.bytes_read = 0

    async def open(self, url: str) -> None:
        raise NotImplementedError

    async def snapshot(self) -> str:
        raise NotImplementedError

    async def wait_for_text(self, text: str) -> None:
        raise NotImplementedError

    async def act(self, step: Step) -> str:
        """Give what the answer says of the page, if anything."""
        raise NotImplementedError

    async def do(self, step: Step) -> None:
        await self.read_until(step.shows, await self.act(step))

    async def read_until(self, shows: str, seen: str = "") -> None:
        deadline = time.monotonic() + SECONDS
        seen = seen or await self.snapshot()
        while shows not in seen:
            assert time.monotonic() < deadline, f"{shows!r} is not in\n{seen}"
            await self.wait_for_text(shows)
            seen = await self.snapshot()

    def counted(self, text: str) -> str:
        self.bytes_read += len(text.encode())
        return text


class ApiDriver(Driver):
    """A script: it finds by role and name, waits for the effect, and takes a full snapshot."""

    def __init__(self, name: str, page: AnyPage) -> None:
        super().__init__()
        self._name, self._page = name, page

    async def open(self, url: str) -> None:
        await self._page.goto(url)

    async def snapshot(self) -> str:
        return self.counted(await snapshot_text(self._name, self._page))

    async def wait_for_text(self, text: str) -> None:
        await self._page.get_by_text(text).filter(visible=True).first.wait_for()

    async def act(self, step: Step) -> str:
        if step.action == "press":
            await self._page.keyboard.press(step.value)
        else:
            name = step.name or re.compile("^$")
            control = self._page.get_by_role(step.role, name=name).nth(step.nth)
            if step.action == "click":
                await control.click()
            else:
                await (control.fill if step.action == "fill" else control.select_option)(step.value)
        if step.action in ("click", "press") and step.shows:
            await self.wait_for_text(step.shows)
        return ""


class McpDriver(Driver):
    """An agent that never errs: it acts on refs, and asks only for what it has not been told."""

    def __init__(self, client: Client) -> None:
        super().__init__()
        self._client = client
        # The last account of the whole page, and the changes that were reported since.
        self._known = ""

    async def call(self, tool: str, **arguments: object) -> str:
        result = await self._client.call_tool(tool, arguments)
        text = "".join(part.text for part in result.content)
        assert not result.is_error, text
        return self.counted(text)

    def _refs(self, step: Step) -> list[str]:
        refs = []
        for line in re.finditer(rf"(?m)^([ +~-]*)'?{step.role} (.*)ref=(\w+)]", self._known):
            indent, said, ref = line.groups()
            if said.startswith('"'):
                fits = step.name and said[1:].lower().startswith(step.name.lower())
            else:
                # Playwright leaves out a name that the lines beneath repeat.
                beneath = re.match(rf".*(\n {{{len(indent)},}}.*)*", self._known[line.end() :])
                fits = step.name in beneath[0]
            if fits and "[aria-hidden]" not in said:
                refs.append(ref)
        return list(dict.fromkeys(refs))

    async def ref(self, step: Step) -> str:
        if len(self._refs(step)) <= step.nth:
            await self.snapshot()
        assert len(self._refs(step)) > step.nth, f"{step} is not in\n{self._known}"
        return self._refs(step)[step.nth]


class OurMcpDriver(McpDriver):
    async def open(self, url: str) -> None:
        await self.call("navigate", url=url)

    async def snapshot(self) -> str:
        self._known = await self.call("snapshot")
        return self._known

    async def wait_for_text(self, text: str) -> None:
        await self.call("wait", text=text)

    async def act(self, step: Step) -> str:
        arguments = {"target": await self.ref(step)} if step.role else {}
        if step.value:
            arguments["text"] = step.value
        reply = await self.call(step.action, **arguments)
        self._known = reply if "\nNavigated to" in reply else f"{self._known}\n{reply}"
        return reply


class PlaywrightMcpDriver(McpDriver):
    async def open(self, url: str) -> None:
        await self.call("browser_navigate", url=url)

    async def snapshot(self) -> str:
        self._known = await self.call("browser_snapshot")
        return self._known

    async def wait_for_text(self, text: str) -> None:
        await self.call("browser_wait_for", text=text)

    async def act(self, step: Step) -> str:
        tool, arguments = {
            "click": ("browser_click", {}),
            "fill": ("browser_type", {"text": step.value}),
            "select": ("browser_select_option", {"values": [step.value]}),
            "press": ("browser_press_key", {"key": step.value}),
        }[step.action]
        if step.role:
            arguments["target"] = await self.ref(step)
        # Where its answer has a snapshot, that is in a file.
        if link := re.search(r"\[Snapshot\]\((.+)\)", await self.call(tool, **arguments)):
            self._known = self.counted(Path(link[1]).read_text())
            return self._known
        return ""
