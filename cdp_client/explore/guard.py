"""Lets only those requests out of a context that read."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

from cdp_client.contexts import lifecycle
from cdp_client.contexts.requests import extend_rules
from cdp_client.contexts.state import ContextState
from cdp_client.contexts.storage_state import origin_of
from cdp_client.contexts.targets import Targets
from cdp_client.explore.words import address_ends_something
from cdp_client.network.interception import fit_rules, start_rule
from cdp_client.network.messages import lower_names
from cdp_client.network.paused import Paused, Rule
from cdp_client.protocol import runtime
from cdp_client.tab.child_targets import set_up_sessions
from cdp_client.tab.group import Undo
from cdp_client.tab.tab import Tab
from cdp_client.wire.session import Session

_READING = ("GET", "HEAD")
_OVERRIDES = ("x-http-method-override", "x-http-method", "x-method-override")
_OVERRIDE_IN_QUERY = re.compile(r"(?i)[?&]_method=(?!get|head)")
# An icon or a script may well be named after what its button does.
_EMBEDDED = ("Image", "Script", "Stylesheet", "Font")
_ASSET = re.compile(
    r"(?i)\.(m?js|css|svg|png|gif|jpe?g|webp|avif|ico|woff2?|ttf|wasm|[jt]sx?|vue)$"
)


class Guard:
    """It lasts as long as the context, so that nothing slips out while that closes."""

    def __init__(self, start_url: str) -> None:
        #: How many requests were kept back, by method.
        self.blocked: Counter[str] = Counter()
        #: How many of those would have deleted something or signed out.
        self.endings = 0
        #: Once it is known, no tab leaves this origin.
        self.site: str | None = None
        self._start_url = start_url.partition("#")[0]
        self._script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

    async def start(self, targets: Targets, context_state: ContextState) -> None:
        await lifecycle.add_script(targets, context_state, self._script)
        await fit_rules(context_state.group, self._set_up_tab)
        await extend_rules(targets, context_state, context_state.group)

    def _set_up_tab(self, tab: Tab) -> Undo:
        def set_up_worker(session: Session, _: ExitStack) -> None:
            if session not in tab.sessions():
                session.post(runtime.Evaluate(expression=self._script, silent=True))

        undo = ExitStack()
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


def _allowing(headers: dict[str, str]) -> dict[str, str]:
    return {
        "Access-Control-Allow-Origin": headers.get("origin", "*"),
        "Access-Control-Allow-Credentials": "true",
        "Access-Control-Allow-Methods": headers["access-control-request-method"],
        "Access-Control-Allow-Headers": headers.get("access-control-request-headers", ""),
    }
