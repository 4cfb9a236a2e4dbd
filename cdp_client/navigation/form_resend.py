"""Holding back a reload that would send a form again.

The protocol neither tells how a page was requested nor asks before it repeats a POST, as the
browser's own button does. So the reload's request is looked at before it leaves.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from cdp_client.errors import ProtocolError
from cdp_client.network.interception import start_rule
from cdp_client.network.paused import Paused, Rule
from cdp_client.protocol import network, runtime
from cdp_client.tab.tab import Tab
from cdp_client.tab.world import Evaluated


@contextmanager
def holding_back_forms(tab: Tab, *, is_trial: bool) -> Iterator[list[str]]:
    """Abort the tab's next load if it is a POST. Yields a list that then holds its method.

    A service worker takes the request unseen. A trial goes round it, and is aborted in any case.
    """
    aborted: list[str] = []
    is_first = True

    def judge(paused: Paused) -> bool:
        nonlocal is_first
        if paused.frame_id != tab.frames.main.id or not is_first:
            return False
        is_first = False
        if paused.request.method == "GET" and not is_trial:
            return False
        aborted.append(paused.request.method)
        paused.abort("Aborted")
        tab.notify()
        return True

    with ExitStack() as undo:
        undo.callback(start_rule(tab, Rule(judge, resource_type="Document", is_guard=True)))
        if is_trial:
            tab.session.post(network.SetBypassServiceWorker(bypass=True))
            undo.callback(tab.session.post, network.SetBypassServiceWorker(bypass=False))
        yield aborted


async def may_have_service_worker(tab: Tab) -> bool:
    main = tab.frames.main
    if main.document.is_error_page:
        return True
    if not (tab.session.blocked or main.navigating):
        asking = runtime.Evaluate(expression="!!navigator.serviceWorker?.controller", silent=True)
        with suppress(ProtocolError):
            return (await tab.session.start_as(asking, Evaluated)).result.value is True
    return False
