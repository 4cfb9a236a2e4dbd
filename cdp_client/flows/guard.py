"""Lets only those requests out that read, while an app is explored or its guide validated."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import anyio

from cdp_client.contexts.new_tabs import watch_new_tabs
from cdp_client.contexts.requests import extend_rules
from cdp_client.contexts.state import ContextState
from cdp_client.contexts.storage_state import origin_of
from cdp_client.contexts.targets import Targets
from cdp_client.discovery.words import address_ends_something
from cdp_client.emulation.apply import Environment
from cdp_client.errors import CdpError
from cdp_client.navigation.navigate import goto
from cdp_client.network.interception import fit_rules, start_rule
from cdp_client.network.messages import lower_names
from cdp_client.network.paused import Paused, Rule
from cdp_client.protocol import runtime
from cdp_client.tab.child_targets import set_up_sessions
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.group import TabGroup, Undo, own_scope
from cdp_client.tab.tab import Tab
from cdp_client.wire.session import Session

_LEAVING_SECONDS = 3.0
_READING = ("GET", "HEAD")
_OVERRIDES = ("x-http-method-override", "x-http-method", "x-method-override")
_OVERRIDE_IN_QUERY = re.compile(r"(?i)[?&]_method=(?!get|head)")
# An icon or a script may well be named after what its button does.
_EMBEDDED = ("Image", "Script", "Stylesheet", "Font")
_ASSET = re.compile(
    r"(?i)\.(m?js|css|svg|png|gif|jpe?g|webp|avif|ico|woff2?|ttf|wasm|[jt]sx?|vue)$"
)


class Guard:
    """Leave it on a context that is about to close, so that nothing slips out meanwhile."""

    def __init__(self, start_url: str) -> None:
        #: How many requests were kept back, by method.
        self.blocked: Counter[str] = Counter()
        #: How many of those would have deleted something or signed out.
        self.endings = 0
        #: Once it is known, no tab leaves this origin.
        self.site: str | None = None
        self._start_url = start_url.partition("#")[0]
        self._script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

    async def start(self, targets: Targets, context_state: ContextState, group: TabGroup) -> Undo:
        """Guard the group's tabs. Only the documents that they load from now on get the script."""
        with ExitStack() as undo:
            undo.callback(await fit_rules(group, self._set_up_tab))
            await extend_rules(targets, context_state, group)
            return undo.pop_all().close

    def _set_up_tab(self, tab: Tab) -> Undo:
        def set_up_worker(session: Session, _: ExitStack) -> None:
            if session not in tab.sessions():
                session.post(runtime.Evaluate(expression=self._script, silent=True))

        undo, environment = ExitStack(), tab.part(Environment)
        environment.add_script(self._script)
        undo.callback(environment.remove_script, self._script)
        rule = Rule(on_request=lambda paused: self._judge(tab, paused), is_guard=True)
        undo.callback(start_rule(tab, rule))
        undo.callback(set_up_sessions(tab, set_up_worker, workers=True))
        return undo.close

    def _judge(self, tab: Tab, paused: Paused) -> bool:
        method, headers = paused.request.method.upper(), lower_names(paused.request.headers)
        if method == "OPTIONS" and "access-control-request-method" in headers:
            # The request that it asks about is judged next, and its reply must pass CORS itself.
            paused.fulfill(204, _allowing(headers), b"")
            return True
        method = next((headers[name].upper() for name in _OVERRIDES if name in headers), method)
        is_document = paused.resource_type == "Document"
        is_of_tab = is_document and paused.frame_id == tab.frames.main.id
        acts = self._acts(paused)
        if acts or paused.request.method not in _READING or method not in _READING:
            # A menu may load its sign-out page ahead of time, which is not what opening it does.
            is_ahead = any("prefetch" in part for header in headers.items() for part in header)
            self.endings += method == "DELETE" or (acts and not is_ahead)
            self.blocked[method if method not in _READING else paused.request.method] += 1
        elif not (is_of_tab and self.site and origin_of(paused.url) != self.site):
            return False
        paused.abort("Aborted" if is_document else "BlockedByClient")
        return True

    def _acts(self, paused: Paused) -> bool:
        """A redirect or a script may lead where no link would have been followed."""
        url, parts = paused.url, urlsplit(paused.url)
        if url == self._start_url:
            return False
        if _ASSET.search(parts.path):
            if paused.resource_type in _EMBEDDED:
                return False
            # The file may be what is deleted, as in /photos/cat.png?do=delete.
            url = parts._replace(path=parts.path.rpartition("/")[0]).geturl()
        return bool(_OVERRIDE_IN_QUERY.search(url)) or address_ends_something(url)


async def leave_page(tab: Tab) -> None:
    """For while the rules still hold, so that no timer or worker of the app outlives them."""
    with anyio.move_on_after(_LEAVING_SECONDS, shield=True), suppress(CdpError):
        await goto(tab, "about:blank")


async def close_popup(targets: Targets, tab_id: str) -> None:
    """A tab that closes lets out the requests that wait for a rule, so its page goes first."""
    if tab := targets.attached.get(tab_id):
        await leave_page(tab)
    await targets.discard(tab_id)


@asynccontextmanager
async def guarding(tab: Tab, targets: Targets, start_url: str | None) -> AsyncIterator[Guard]:
    """Guard a tab that is used again afterwards. With no start URL, it gets its page back."""
    own_url = tab.frames.main.url
    guard = Guard(start_url or own_url)
    with start_deadline("Keeping back requests that write", None, tab.timeout):
        undo = await guard.start(targets, targets.context_of(tab.id), own_scope(tab))
    with watch_new_tabs(targets, tab) as opened:
        try:
            # The page that it shows has not got the script, and a new fragment would keep it.
            await goto(tab, "about:blank")
            if start_url is None:
                await goto(tab, own_url)
            yield guard
        finally:
            await leave_page(tab)
            for popup in opened:
                await close_popup(targets, popup)
            undo()
    if start_url is None:
        with suppress(CdpError):  # The report matters more.
            await goto(tab, own_url)


def _allowing(headers: dict[str, str]) -> dict[str, str]:
    return {
        "Access-Control-Allow-Origin": headers.get("origin", "*"),
        "Access-Control-Allow-Credentials": "true",
        "Access-Control-Allow-Methods": headers["access-control-request-method"],
        "Access-Control-Allow-Headers": headers.get("access-control-request-headers", ""),
    }
