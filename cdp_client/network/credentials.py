"""What tabs add to their requests: extra headers, and answers to HTTP authentication."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass

from cdp_client.errors import InvalidInputError
from cdp_client.network.in_flight import WITHOUT_BODIES
from cdp_client.network.interception import fit_rules, start_rule
from cdp_client.network.messages import lower_names
from cdp_client.network.patterns import checked_headers, checked_origin, origin_of
from cdp_client.network.paused import Challenge, Paused, Rule
from cdp_client.protocol import network
from cdp_client.tab.child_targets import confirm, set_up_sessions
from cdp_client.tab.group import TabGroup, Undo
from cdp_client.tab.tab import Tab
from cdp_client.util.text import quote
from cdp_client.wire.session import Session

# A user name, or Playwright's dict of username, password and origin.
Login = str | Mapping[str, str]

#: As an origin: the page's, or in a blank tab the next one that is opened.
THIS_SITE = "this site"

# The browser fails every request that sets one of these.
_BROWSERS_OWN = ("host", "content-length", "connection", "transfer-encoding", "upgrade", "te")


@dataclass
class _Setting:
    undo: Callable[[], None]
    describe: Callable[[], str]


class _Headers:
    """The browser holds one set for a tab, so those of its context and its openers are merged."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._layers: dict[TabGroup, Mapping[str, str]] = {}
        self._undo_setup: Undo = lambda: None

    def add(self, group: TabGroup, headers: Mapping[str, str]) -> Undo:
        self._set(self._layers | {group: headers})
        return lambda: self._set({key: it for key, it in self._layers.items() if key is not group})

    async def confirm(self) -> None:
        calls = [session.start(self._command()) for session in self._tab.sessions()]
        await confirm(self._tab, calls, "extra headers")

    def _command(self) -> network.SetExtraHTTPHeaders:
        scopes = sorted(self._layers, key=lambda it: (not it.is_context, it.owner is self._tab))
        pairs = {pair[0].lower(): pair for it in scopes for pair in self._layers[it].items()}
        return network.SetExtraHTTPHeaders(headers=dict(pairs.values()))

    def _set(self, layers: dict[TabGroup, Mapping[str, str]]) -> None:
        self._undo_setup()
        self._layers = layers
        if layers:
            self._undo_setup = set_up_sessions(self._tab, self._set_up, workers=True)

    def _set_up(self, session: Session, undo: ExitStack) -> None:
        none = network.SetExtraHTTPHeaders(headers={})
        undo.enter_context(session.enabled(WITHOUT_BODIES, network.Disable()))
        undo.enter_context(session.enabled(self._command(), none))


class ExtraHeaders:
    def __init__(self, group: TabGroup) -> None:
        self._group = group
        self._settings: dict[str, _Setting] = {}

    def describe(self) -> list[str]:
        """Names only: any value may be a secret."""
        return [setting.describe() for setting in self._settings.values()]

    def drop(self, kind: str) -> None:
        if setting := self._settings.pop(kind, None):
            setting.undo()

    def _site_opened_by(self, paused: Paused) -> str | None:
        is_of_tab = any(paused.frame_id == tab.frames.main.id for tab in self._group.tabs)
        return origin_of(paused.url) if is_of_tab and paused.resource_type == "Document" else None

    async def set_headers(self, headers: Mapping[str, str], origin: str | None) -> None:
        group, extra = self._group, checked_headers(headers)
        only = None if origin in (None, THIS_SITE) else checked_origin(origin or "")
        if origin == THIS_SITE and group.owner is not None:
            only = origin_of(group.owner.frames.main.url)
        for name in extra:
            if name in _BROWSERS_OWN or name.startswith("proxy-"):
                raise InvalidInputError(
                    f"The browser does not let the header {name} be set.",
                    hint="Leave it out. A proxy's password goes in the HTTP credentials.",
                )

        def describe() -> str:
            unnamed = "the next site that is opened" if origin else "every site"
            return f"Headers for {only or unnamed}: {', '.join(extra)}"

        def for_origin(paused: Paused) -> bool:
            nonlocal only
            only = only or self._site_opened_by(paused)
            if only and origin_of(paused.url) == only:
                paused.own_headers |= extra
                paused.change(headers=lower_names(paused.request.headers) | extra)
            return False

        self.drop("headers")
        if extra and origin:
            rule = Rule(on_request=for_origin, is_guard=True)
            undo = await fit_rules(group, lambda tab: start_rule(tab, rule))
            self._settings["headers"] = _Setting(undo, describe)
        elif extra:
            as_spelt = dict(headers)
            undo = group.apply_to_tabs(lambda tab: tab.part(_Headers).add(group, as_spelt))
            self._settings["headers"] = _Setting(undo, describe)
            for tab in group.tabs:
                await tab.part(_Headers).confirm()

    async def set_credentials(
        self, login: Login | None, password: str | None, origin: str | None, source: str
    ) -> None:
        """`source` is "Server" or "Proxy". A login of None removes them."""
        if login is None:
            self.drop(source)
            return
        username: object = login
        if isinstance(login, Mapping):
            username, password = login.get("username"), login.get("password")
            origin = login.get("origin", origin)
        if not isinstance(username, str) or not isinstance(password, str):
            raise InvalidInputError("HTTP credentials are a user name and a password, both text.")
        group, is_proxy = self._group, source == "Proxy"
        only = None if origin is None else checked_origin(origin)
        if only is None and not is_proxy and group.owner is not None:
            only = origin_of(group.owner.frames.main.url)

        def learn_origin(paused: Paused) -> bool:
            nonlocal only
            if only is None and not is_proxy:
                only = self._site_opened_by(paused)
            return False

        def answer(challenge: Challenge) -> tuple[str, str] | None:
            is_meant = origin_of(challenge.origin) == only if only else is_proxy
            return (username, password) if challenge.source == source and is_meant else None

        def describe() -> str:
            unnamed = "the proxy" if is_proxy else "the next site that is opened"
            return f"Credentials of {quote(username)} for {only or unnamed}"

        rule = Rule(learn_origin, answer, is_guard=True, is_of_context=group.is_context)
        undo = await fit_rules(group, lambda tab: start_rule(tab, rule))
        self.drop(source)
        self._settings[source] = _Setting(undo, describe)
