"""Run a user's script in the page's own world, and bring its result back as Python values."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import anyio

from cdp_client.errors import CdpError, EvaluationError, InvalidInputError, ProtocolError
from cdp_client.protocol import dom, runtime
from cdp_client.tab.frames import Handle
from cdp_client.tab.values import UNPACK, WRITE, pack, read_primitive, read_written
from cdp_client.tab.world import Evaluated, Remote, Resolved, Thrown, lost_context
from cdp_client.util.text import printable, shorten
from cdp_client.wire.call import PendingCall
from cdp_client.wire.session import Session

_groups = itertools.count()
# Any other script means the same as a block of statements.
_AMBIGUOUS = re.compile(r"\A\s*(?:[{/]|(?:async\s+)?function\b)|\b(?:await|return)\b")
_APPLY = f"function(...packed) {{ return this(...{UNPACK}(...packed)) }}"
_NOT_A_FUNCTION = "Arguments were given, but the script is not a function."
_BUSY_SECONDS = 0.3


async def evaluate(
    session: Session,
    script: str,
    args: Sequence[object],
    element: Handle | None,
    on_finished: Callable[[], None],
) -> Any:
    """A script's value or, if that is a function, the result of calling it."""
    run = _Run(session, script, args, on_finished)
    # Until this is answered, whatever holds the page's thread is not our script.
    turn = run.ask("0")
    try:
        return await run.value_of(await (run.on_element(element) if element else run.on_page()))
    except anyio.get_cancelled_exc_class():
        if turn.done:
            await run.stop_if_looping()
        raise
    finally:
        turn.abandon()
        session.post(runtime.ReleaseObjectGroup(object_group=run.group))


class _Run:
    def __init__(
        self, session: Session, script: str, args: Sequence[object], on_finished: Callable[[], None]
    ) -> None:
        self.session = session
        self.group = f"evaluate-{next(_groups)}"
        self._script = script
        self._expression = f"({script.strip().rstrip(';')}\n)"
        self._body = f"(async () => {{{script}\n}})()"
        self._has_arguments = bool(args)
        self._arguments = pack(args)
        self._on_finished = on_finished

    def ask(self, source: str, **options: Any) -> PendingCall[Evaluated]:
        command = runtime.Evaluate(expression=source, object_group=self.group, **options)
        return self.session.start_as(command, Evaluated)

    async def on_page(self) -> Remote:
        source, repl_mode = await self._source()
        seconds = anyio.current_effective_deadline() - anyio.current_time()
        call = self.ask(
            source,
            repl_mode=repl_mode,
            await_promise=True,
            user_gesture=True,
            # Stops an endless loop, a moment after our own deadline has reported it.
            timeout=seconds * 1000 + 50 if math.isfinite(seconds) else None,
        )
        remote = await self._run(call)
        if remote.subtype == "promise":
            remote = await self._run(self._call_on(remote, "function() { return this }"))
        if remote.type == "function":
            return await self._run(self._call_on(remote, _APPLY, self._arguments))
        if self._has_arguments:
            raise _not_a_function()
        return remote

    async def on_element(self, element: Handle) -> Remote:
        is_expression = await self._compiles(f"async () => {self._expression}")
        resolve = dom.ResolveNode(backend_node_id=element.node_id, object_group=self.group)
        this = (await element.world.checked(self.session.start_as(resolve, Resolved))).object
        source = self._expression if is_expression else self._body
        remote = await self._run(self._call_on(this, f"async function() {{ return {source} }}"))
        if remote.type == "function":
            apply = f"function(el, ...p) {{ return this.call(el, el, ...{UNPACK}(...p)) }}"
            arguments = [runtime.CallArgument(object_id=this.object_id), *self._arguments]
            return await self._run(self._call_on(remote, apply, arguments))
        if self._has_arguments:
            raise _not_a_function()
        return remote

    async def value_of(self, remote: Remote) -> Any:
        if remote.type != "object" or not remote.object_id:
            return read_primitive(remote)
        reply = await _reply(self._call_on(remote, WRITE))
        if reply.exception_details is not None:
            raise EvaluationError(
                f"The script's result cannot be returned: {_shown(str(reply.exception_details))}",
                hint="Return only the parts you need.",
            )
        return read_written(reply.result.value)

    async def stop_if_looping(self) -> None:
        probe = self.ask("0")
        with anyio.move_on_after(_BUSY_SECONDS, shield=True):
            await probe.arrival()
        if not probe.done:
            probe.abandon()
            self.session.post(runtime.TerminateExecution())

    async def _source(self) -> tuple[str, bool]:
        """The script in a form that compiles, and whether it needs top-level `await`."""
        # The block keeps `let` and `const` out of the page's globals.
        block = f"{{{self._script}\n}}"
        if not _AMBIGUOUS.search(self._script):
            return block, False
        awaits = "await" in self._script
        if await self._compiles(f"async () => {self._expression}"):
            return f"(async () => {self._expression})()" if awaits else self._expression, False
        if await self._compiles(f"if (0) {block}", repl_mode=awaits):
            return block, awaits
        return self._body, False

    async def _compiles(self, inert: str, **options: Any) -> bool:
        return (await _reply(self.ask(inert, silent=True, **options))).exception_details is None

    def _call_on(
        self, remote: Remote, function: str, arguments: list[runtime.CallArgument] | None = None
    ) -> PendingCall[Evaluated]:
        command = runtime.CallFunctionOn(
            function_declaration=function,
            object_id=remote.object_id,
            object_group=self.group,
            arguments=arguments,
            await_promise=True,
            user_gesture=True,
        )
        return self.session.start_as(command, Evaluated)

    async def _run(self, call: PendingCall[Evaluated]) -> Remote:
        # Told inside the reader, so a dialog just after the script is not taken for its own.
        call.on_done = lambda: None if _has_more_to_run(call) else self._on_finished()
        reply = await _reply(call)
        if reply.exception_details is not None:
            thrown = await self._describe(reply.exception_details)
            raise EvaluationError(f"The script threw {_shown(thrown)}")
        return reply.result

    async def _describe(self, thrown: Thrown) -> str:
        value = thrown.exception
        if value is None or value.subtype == "error":
            return str(thrown)
        if value.type == "object" and value.object_id:
            written = await _reply(self._call_on(value, WRITE))
            return str(thrown if written.exception_details else written.result.value)
        return value.subtype or ("undefined" if value.type == "undefined" else str(thrown))


def _not_a_function() -> InvalidInputError:
    return InvalidInputError(_NOT_A_FUNCTION, hint="Write it as one: (a, b) => a + b.")


def _shown(text: str) -> str:
    return "\n  ".join(map(printable, shorten(text, 2000).splitlines()))


def _has_more_to_run(call: PendingCall[Evaluated]) -> bool:
    try:
        result = call.result().result
    except CdpError:
        return False
    return result.type == "function" or result.subtype == "promise"


async def _reply(call: PendingCall[Evaluated]) -> Evaluated:
    try:
        return await call
    except ProtocolError as error:
        if lost_context(error):
            raise EvaluationError(
                "The page navigated before the script finished.",
                hint="Wait for the navigation, then evaluate again.",
            ) from None
        raise EvaluationError(f"The script could not be run or returned: {error.reason}") from None
