"""Run a user's script in the page's own world, and bring its result back as Python values."""

from __future__ import annotations

import itertools
import json
import math
import re
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import anyio

from cdp_client.driver.frames import Handle
from cdp_client.driver.world import Evaluated, Remote, Resolved, lost_context
from cdp_client.errors import CdpError, EvaluationError, InvalidInputError, ProtocolError
from cdp_client.model.text import printable, shorten
from cdp_client.protocol import dom, runtime
from cdp_client.wire.call import Call
from cdp_client.wire.session import Session

_groups = itertools.count()
_NEEDS_PARENTHESES = re.compile(
    r"\s*(?:(?:async\s+)?function\b|\{\s*(?:[\w$]+|\"[^\"]*\"|'[^']*')\s*:)"
)
_SPECIAL = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf, "-0": -0.0}
_DEEP = runtime.SerializationOptions(serialization="deep")
_APPLY = "function(...args) { return this(...args) }"
# A DOMRect or a URL has no properties of its own to copy.
_AS_DATA = "function() { return typeof this.toJSON === 'function' ? this.toJSON() : this }"
_LARGEST_EXACT = 2**53


def _argument(value: object) -> runtime.CallArgument:
    if isinstance(value, float) and (not math.isfinite(value) or str(value) == "-0.0"):
        return runtime.CallArgument(unserializable_value=json.dumps(value).removesuffix(".0"))
    if isinstance(value, int) and abs(value) > _LARGEST_EXACT:
        return runtime.CallArgument(unserializable_value=f"{value}n")
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInputError(
            f"An argument cannot be sent to the page: {error}",
            hint="Pass only strings, finite numbers, booleans, None, lists and dicts.",
        ) from None
    return runtime.CallArgument(value=value)


async def evaluate(
    session: Session,
    script: str,
    args: Sequence[object],
    element: Handle | None,
    on_finished: Callable[[], None],
) -> Any:
    """An expression's value or, if that is a function, the result of calling it."""
    arguments = [_argument(arg) for arg in args]
    group = f"evaluate-{next(_groups)}"
    # The block keeps `let` and `const` out of the page's globals.
    source = (
        f"({script.strip().rstrip(';')}\n)"
        if _NEEDS_PARENTHESES.match(script)
        else f"{{{script}\n}}"
    )

    def call_on(remote: Remote, function: str, **options: Any) -> Call[Evaluated]:
        command = runtime.CallFunctionOn(
            function_declaration=function,
            object_id=remote.object_id,
            object_group=group,
            await_promise=True,
            user_gesture=True,
            **options,
        )
        return session.start_as(command, Evaluated)

    async def last(call: Call[Evaluated]) -> Remote:
        # Told inside the reader, so a dialog just after the script is not taken for its own.
        call.on_done = lambda: None if _is_function(call) else on_finished()
        return await _result(call)

    try:
        if element is None:
            seconds = anyio.current_effective_deadline() - anyio.current_time()
            command = runtime.Evaluate(
                expression=source,
                object_group=group,
                await_promise=True,
                user_gesture=True,
                # Stops an endless loop, a moment after our own deadline has reported it.
                timeout=seconds * 1000 + 50 if math.isfinite(seconds) else None,
            )
            remote = await last(session.start_as(command, Evaluated))
            if remote.type == "function":
                remote = await _stopping_loops(
                    session, last(call_on(remote, _APPLY, arguments=arguments))
                )
            elif arguments:
                raise InvalidInputError(
                    "Arguments were given, but the script is not a function.",
                    hint="Write it as one: (a, b) => a + b.",
                )
        else:
            resolve = dom.ResolveNode(backend_node_id=element.node_id, object_group=group)
            this = (await element.world.checked(session.start_as(resolve, Resolved))).object
            function = (
                f"function(...args) {{ const value = ({script.strip().rstrip(';')}\n); "
                "return typeof value === 'function' ? value.call(this, this, ...args) : value }"
            )
            remote = await _stopping_loops(
                session, last(call_on(this, function, arguments=arguments))
            )
        if remote.type != "object" or not remote.object_id:
            return _primitive(remote)
        remote = await _result(call_on(remote, _AS_DATA, serialization_options=_DEEP))
        return _from_deep(remote.deep_serialized_value)
    finally:
        session.post(runtime.ReleaseObjectGroup(object_group=group))


def _is_function(call: Call[Evaluated]) -> bool:
    try:
        return call.method == "Runtime.evaluate" and call.result().result.type == "function"
    except CdpError:
        return False


async def _stopping_loops(session: Session, running: Awaitable[Remote]) -> Remote:
    """If we give up on a function that still holds the page's thread, stop it."""
    try:
        return await running
    except anyio.get_cancelled_exc_class():
        probe = session.start_as(runtime.Evaluate(expression="0"), Evaluated)
        with anyio.move_on_after(0.3, shield=True):
            await probe.arrival()
        if not probe.done:
            session.post(runtime.TerminateExecution())
        raise


async def _result(call: Call[Evaluated]) -> Remote:
    try:
        reply = await call
    except ProtocolError as error:
        if lost_context(error):
            raise EvaluationError(
                "The page navigated before the script finished.",
                hint="Wait for the navigation, then evaluate again.",
            ) from None
        raise EvaluationError(f"The script could not be run or returned: {error.reason}") from None
    if reply.exception_details is not None:
        lines = shorten(str(reply.exception_details), 2000).splitlines()
        raise EvaluationError("The script threw " + "\n  ".join(map(printable, lines)))
    return reply.result


def _primitive(remote: Remote) -> Any:
    text = remote.unserializable_value
    if text is None:
        return remote.value
    return _SPECIAL[text] if text in _SPECIAL else int(text.removesuffix("n"))


def _from_deep(top: dict[str, Any]) -> Any:
    """Python values from the browser's deep serialization, which keeps NaN, Map and the like."""
    finished: dict[int, Any] = {}

    def convert(item: Any) -> Any:
        if isinstance(item, str):
            return item
        kind, value, mark = item["type"], item.get("value"), item.get("weakLocalObjectReference")
        if mark is not None and "value" not in item and kind in ("array", "object", "map", "set"):
            if mark not in finished:
                raise EvaluationError(
                    "The script's result refers to itself.", hint="Return only the parts you need."
                )
            return finished[mark]
        if kind in ("array", "set", "nodelist", "htmlcollection"):
            value = [convert(inner) for inner in value or ()]
        elif kind in ("object", "map"):
            pairs = ((convert(key), convert(inner)) for key, inner in value or ())
            value = {str(key) if isinstance(key, list | dict) else key: x for key, x in pairs}
        elif kind == "number":
            value = _SPECIAL.get(value, value)
        elif kind == "bigint":
            value = int(value)
        elif kind == "regexp" and value:
            value = f"/{value['pattern']}/{value.get('flags', '')}"
        elif kind == "node":
            value = f"<{(value or {}).get('localName', 'node')}>"
        elif kind not in ("string", "boolean", "date", "null", "undefined"):
            value = f"<{kind}>"
        if mark is not None:
            finished[mark] = value
        return value

    return convert(top)
