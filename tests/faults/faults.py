"""What can go wrong. Each has taken effect when `strike` returns, and `lift` undoes what it can.

They work through the connection of the person at the browser, never through the one under test.
"""

import asyncio
import os
import signal
import socket
from contextlib import suppress

from cdp_client import CdpError
from cdp_client.protocol import page, runtime
from tests.support.waiting import eventually

# It never yields, and waits on the server so as not to take a core from the other worker.
_SPIN = """hit('spinning');
for (let status = 200; status == 200; ) {
  const x = new XMLHttpRequest; x.open('GET', '/spin?delay=0.03', false); x.send();
  status = x.status;
}"""


class Fault:
    # Nothing tells the client of it, so only the deadline can end the call.
    hangs = False
    # The document that was acted on is gone.
    destroys = False
    needs_frame = False
    stops_browser = False
    ends_connection = False
    backends = ("asyncio", "trio")

    async def lift(self, trial):
        pass


class InstantFault(Fault):
    """It needs no waiting, so it can strike inside a write that is not queued."""

    async def strike(self, trial):
        self.strike_at_once(trial)


class KillBrowser(Fault):
    destroys = stops_browser = ends_connection = True

    async def strike(self, trial):
        os.kill(trial.browser.pid, signal.SIGKILL)
        await eventually(lambda: not trial.browser.is_connected)


class SuspendBrowser(InstantFault):
    hangs = stops_browser = True

    def strike_at_once(self, trial):
        os.killpg(trial.chromium.pid, signal.SIGSTOP)

    async def lift(self, trial):
        os.killpg(trial.chromium.pid, signal.SIGCONT)


class CrashTab(Fault):
    destroys = True

    async def strike(self, trial):
        with suppress(CdpError):
            await trial.person.session.send(page.Crash())

    async def lift(self, trial):
        await eventually(lambda: trial.page.session.blocked)
        await trial.page.goto(trial.scene.url)


class CloseTab(Fault):
    destroys = True

    async def strike(self, trial):
        await trial.person.close()


class NavigateTab(Fault):
    destroys = True

    async def strike(self, trial):
        await trial.person.goto(trial.scene.url + "?again")


class NavigateFrame(Fault):
    destroys = needs_frame = True

    async def strike(self, trial):
        await trial.person.evaluate(
            """url => new Promise(loaded => Object.assign(
                 document.querySelector('iframe'), {onload: () => loaded(), src: url}))""",
            trial.scene.frame_url + "?again",
        )


class DetachFrame(Fault):
    destroys = needs_frame = True

    async def strike(self, trial):
        await trial.person.evaluate("document.querySelector('iframe').remove()")
        await eventually(lambda: len(trial.person._tab.sessions()) == 1)


class OpenDialog(Fault):
    async def strike(self, trial):
        person = trial.person
        before = person.dialogs[-1:]
        person.session.post(runtime.Evaluate(expression="alert('Surprise')"))
        await eventually(
            lambda: [d for d in person.dialogs[-1:] if not before or d is not before[0]]
        )

    async def lift(self, trial):
        await eventually(lambda: trial.page.dialogs)
        if trial.page.dialogs[-1].outcome not in ("accepted", "dismissed"):
            await trial.page.accept_dialog()
        await eventually(lambda: not trial.page.dialog and not trial.person.dialog)


class SpinPage(Fault):
    hangs = True

    def session(self, trial):
        return trial.person.session

    async def strike(self, trial):
        hits = trial.scene.site.hits
        spins = hits.count("spinning")
        trial.scene.site.reply("/spin")
        self.session(trial).post(runtime.Evaluate(expression=_SPIN))
        await eventually(lambda: hits.count("spinning") > spins)

    async def lift(self, trial):
        del trial.scene.site.replies["/spin"]


class SpinFrame(SpinPage):
    needs_frame = True

    def session(self, trial):
        return trial.person._tab.sessions()[1]


class CutSocket(InstantFault):
    ends_connection = True

    def strike_at_once(self, trial):
        websocket = trial.wire.transport._connection
        if hasattr(websocket, "transport"):
            websocket.transport.get_extra_info("socket").shutdown(socket.SHUT_RDWR)
        else:
            websocket.stream.socket.shutdown(socket.SHUT_RDWR)


class CancelScope(InstantFault):
    def strike_at_once(self, trial):
        trial.call_scope.cancel()


class CancelTask(InstantFault):
    """asyncio's own cancellation, which passes through anyio's shields."""

    backends = ("asyncio",)

    def strike_at_once(self, trial):
        assert isinstance(trial.task, asyncio.Task)
        trial.task.cancel()


class CancelConnection(InstantFault):
    """Cancels the whole `async with connect()` block, as Ctrl-C does."""

    ends_connection = True

    def strike_at_once(self, trial):
        trial.connection_scope.cancel()
