"""Stage n of an operation is the moment at which n of its messages have gone to the browser."""

import json
import os
from contextlib import contextmanager

import anyio

# Whether an action sends these depends on the clock, so they would shift the numbering.
_UNCOUNTED = ("Page.startScreencast", "Page.stopScreencast")
_UNCOUNTED_SCRIPT = "isPainting"
_COMPLETING = ("mouseReleased", "keyUp", "Input.insertText")
WHOLE_MATRIX = os.environ.get("FAULT_STAGES") == "all"


class Tripwire:
    """Stands in for a connection's transport, and lets a fault strike before one message.

    Messages take the path that they would take without it. Only for a fault that takes time is
    that one message queued, as it is when the socket is busy.
    """

    def __init__(self, transport, stage, strike, strike_at_once):
        self.transport = transport
        self.sent = []
        self.sent_at_once = 0
        # What had been sent when it struck.
        self.before = None
        self.has_struck = anyio.Event()
        self._stage, self._strike, self._strike_at_once = stage, strike, strike_at_once

    async def send(self, data):
        if self._is_due():
            self.before = list(self.sent)
            await self._strike()
            self.has_struck.set()
        self.sent += _names([data])
        await self.transport.send(data)

    def send_at_once(self, messages):
        messages = list(messages)
        if not hasattr(self.transport, "send_at_once"):
            return False
        if self._is_due() and self._strike_at_once:
            self.before = list(self.sent)
            self._strike_at_once()
            self.has_struck.set()
        if self._is_due(len(_names(messages[:-1]))) or not self.transport.send_at_once(messages):
            return False
        self.sent += _names(messages)
        self.sent_at_once += len(messages)
        return True

    def _is_due(self, within=0):
        is_armed = self._stage is not None and self.before is None
        return is_armed and self._stage <= len(self.sent) + within

    async def receive(self):
        return await self.transport.receive()


def _names(messages):
    inputs = ("Input.dispatchMouseEvent", "Input.dispatchKeyEvent")
    return [
        request["params"]["type"] if request["method"] in inputs else request["method"]
        for request in map(json.loads, messages)
        if request["method"] not in _UNCOUNTED
        and _UNCOUNTED_SCRIPT not in str(request.get("params", {}).get("arguments"))
    ]


@contextmanager
def tripwire(browser, stage, strike, strike_at_once):
    connection = browser.session.connection
    wire = connection._transport = Tripwire(connection._transport, stage, strike, strike_at_once)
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
