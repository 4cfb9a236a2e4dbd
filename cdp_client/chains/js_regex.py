"""A manifest's regular expressions, which are JavaScript's and may backtrack without end."""

from __future__ import annotations

from cdp_client.errors import InvalidInputError, ProtocolError
from cdp_client.protocol import page, runtime
from cdp_client.tab.tab import Tab
from cdp_client.tab.world import Evaluated
from cdp_client.util.json_text import dump_json
from cdp_client.util.text import printable, quote, shorten

_MOST_MILLISECONDS = 1000


async def pattern_matches(tab: Tab, pattern: str, text: str) -> bool:
    """The browser does the matching, as it can stop one that runs too long and Python cannot."""
    main = tab.frames.main
    session, world = main.session, main.document.world
    create = page.CreateIsolatedWorld(frame_id=main.id, world_name="cdp_client_patterns")
    context = (await world.checked(session.start(create))).execution_context_id
    # Only `evaluate` takes a time limit, and it takes no arguments; JSON keeps these as text.
    test = runtime.Evaluate(
        expression=f"new RegExp({dump_json(pattern)}).test({dump_json(text)})",
        context_id=context,
        timeout=_MOST_MILLISECONDS,
    )
    try:
        reply = await world.checked(session.start_as(test, Evaluated))
    except ProtocolError:
        raise InvalidInputError(
            f"The pattern {quote(shorten(pattern))} was stopped after matching for a second.",
            hint="Simplify it: nested repeats such as (a+)+ can take for ever.",
        ) from None
    if reply.exception_details is not None:
        cause = str(reply.exception_details).rpartition("\n    at new RegExp")[0]
        raise InvalidInputError(
            f"{quote(shorten(pattern))} is not a regular expression: "
            f"{printable(cause.rpartition(': ')[2]) or 'it cannot be compiled'}.",
            hint="Write it as JavaScript's RegExp takes it, without the slashes around it.",
        )
    return reply.result.value is True
