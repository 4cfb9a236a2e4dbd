"""Stage n of an operation is the moment at which n of its messages have gone to the browser."""

import json
import os
from contextlib import contextmanager

import anyio

# Whether an action sends these depends on the clock, so they would shift the numbering.
_UNCOUNTED = ("Page.startScreencast", "Page.stopScreencast")
_COMPLETING = ("mouseReleased", "keyUp", "Input.insertText")
WHOLE_MATRIX = os.environ.get("FAULT_STAGES") == "all"


class Tripwire:
    """Stands in for a connection's transport, and holds its writer back while a fault strikes."""

    def __init__(self, transport, stage, strike):
        self.transport = transport
        self.sent = []
        # What had been sent when it struck.
        self.before = None
        self.has_struck = anyio.Event()
        self._stage, self._strike = stage, strike

    async def send(self, data):
        if len(self.sent) == self._stage and self.before is None:
            self.before = list(self.sent)
            await self._strike()
            self.has_struck.set()
        self._count(data)
        await self.transport.send(data)

    def _count(self, data):
        request = json.loads(data)
        if request["method"] in ("Input.dispatchMouseEvent", "Input.dispatchKeyEvent"):
            self.sent.append(request["params"]["type"])
        elif request["method"] not in _UNCOUNTED:
            self.sent.append(request["method"])

    async def receive(self):
        return await self.transport.receive()


@contextmanager
def tripwire(browser, stage=None, strike=None):
    connection = browser.session.connection
    wire = connection._transport = Tripwire(connection._transport, stage, strike)
    try:
        yield wire
    finally:
        connection._transport = wire.transport


def chosen_stages(messages, stride, turn):
    """Those at which input is half sent, and every `stride`-th, shifted by `turn`."""
    first = turn % min(stride, len(messages))
    return [
        stage
        for stage, following in enumerate(messages)
        if WHOLE_MATRIX or stage % stride == first or following in _COMPLETING
    ]
