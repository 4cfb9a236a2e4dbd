"""One operation, one fault, one stage, and all that must hold afterwards."""

import asyncio
from contextlib import suppress

import anyio

from cdp_client import CdpError, CdpTimeoutError
from tests.faults.faults import CancelTask, CutSocket, InstantFault
from tests.faults.operations import TrialPage
from tests.faults.stages import tripwire
from tests.support.waiting import eventually, unanswered_calls

BYSTANDER = "data:text/html,<button onclick=this.textContent++>0</button>"
SHORT_DEADLINE, LONG_DEADLINE = 0.3, 20
# Far more than a busy machine adds to a deadline, and less than any default timeout.
_GRACE = 8


def running_tasks():
    return {task.id: task.name for task in anyio.get_running_tasks()}


async def no_task_but(known):
    with suppress(TimeoutError):
        await eventually(lambda: running_tasks().keys() <= known.keys())
    assert [name for key, name in running_tasks().items() if key not in known] == []


async def takes_input(person):
    """A person's click and key arrive in every document, so no guard of ours is left on."""
    for field in await person.get_by_role("textbox", name="note").all():
        await field.click(timeout=LONG_DEADLINE)
        assert (await field.type("x", timeout=LONG_DEADLINE)).value.endswith("x")


class Trial:
    def __init__(self, operation, fault, site, *, stage=None, timeout=LONG_DEADLINE):
        self.operation, self.fault, self.stage, self.timeout = operation, fault, stage, timeout
        self.scene = TrialPage(site, operation.framed)
        self.connection_scope, self.call_scope = anyio.CancelScope(), anyio.CancelScope()
        self.chromium = self.person = self.browser = self.page = self.wire = self.task = None
        self.result = self.error = None

    @property
    def was_struck(self):
        return self.wire.before is not None

    async def call(self, browser, page):
        """Run the operation, which must end in time, with a result or one of our errors."""
        self.browser, self.page = browser, page
        run = await self.operation.prepare(page)
        await page.evaluate("0")
        at_once = self._strike_at_once if isinstance(self.fault, InstantFault) else None
        with tripwire(browser, self.stage, self._strike, at_once) as self.wire:
            with anyio.fail_after(self.timeout + _GRACE), self.call_scope:
                try:
                    self.result = await self._in_own_task(run(timeout=self.timeout))
                except CdpError as error:
                    self.error = error
            # Its last messages are clean-up, which it does not wait for.
            outbox = browser.session.connection._outbox
            await eventually(lambda: self.was_struck or not outbox)
            if self.was_struck and browser.is_connected:
                await eventually(self.wire.has_struck.is_set)

    async def _strike(self):
        await self.fault.strike(self)

    def _strike_at_once(self):
        self.fault.strike_at_once(self)

    async def _in_own_task(self, call):
        if not isinstance(self.fault, CancelTask):
            return await call
        self.task = asyncio.ensure_future(call)
        await asyncio.wait([self.task])
        return None if self.task.cancelled() else self.task.result()

    async def check_outcome(self):
        scene, fault = self.scene, self.fault
        if self.error is not None:
            assert self.error.hint
            assert fault.hangs or not isinstance(self.error, CdpTimeoutError), self.error
        elif self.result is not None:
            # A document that dies with input on its way may take it and have no time to say so.
            in_flight = self.wire.before if fault.destroys and self.was_struck else []
            await self._soon(lambda: self.operation.check(self.result, scene.heard, in_flight))
        if not fault.destroys and not isinstance(fault, CutSocket):
            await self._soon(self._check_nothing_is_pressed)
        for once in ("mousedown", "click", "input"):
            assert scene.heard.count(once) <= 1, scene.heard
        assert not self.page._tab.held_keys and not self.page._tab.held_buttons

    def _check_nothing_is_pressed(self):
        assert not self.scene.pressed(), self.scene.heard

    async def _soon(self, check):
        with anyio.move_on_after(5):
            while True:
                with suppress(AssertionError):
                    return check()
                await anyio.sleep(0.02)
        return check()

    async def check_recovery(self):
        """The same connection goes on, with nothing of the interrupted call left waiting."""
        if not self.page.is_closed:
            await eventually(self._reads_every_frame)
        with suppress(TimeoutError):
            await eventually(lambda: not unanswered_calls(self.page), 5)
        assert unanswered_calls(self.page) == []
        assert not self.page._tab.activity_logs and not self.page._tab.input_lock.locked()

    async def _reads_every_frame(self):
        snapshot = await self.page.snapshot()
        return len(snapshot.find(role="button")) == 1 + len(snapshot.find(role="iframe"))

    def __str__(self):
        sent = self.wire.sent if self.wire else []
        return f"Stage {self.stage} of {sent}\nIt ended with: {self.error or self.result}"
