"""What a tab adds to its requests: extra headers, and answers to HTTP authentication."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass

from cdp_client.driver.coverage import confirm, cover
from cdp_client.driver.exchanges import lower_names
from cdp_client.driver.interception import Challenge, Paused, Rule, add_rule
from cdp_client.driver.network import WITHOUT_BODIES
from cdp_client.driver.tab import Tab
from cdp_client.errors import InvalidInputError
from cdp_client.model.routes import checked_headers, checked_origin, origin_of
from cdp_client.model.text import quote
from cdp_client.protocol import network
from cdp_client.wire.session import Session

# The browser fails every request that sets one of these.
_BROWSERS_OWN = ("host", "content-length", "connection", "transfer-encoding", "upgrade", "te")


@dataclass
class _Setting:
    undo: Callable[[], None]
    describe: Callable[[], str]


class Extras:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._settings: dict[str, _Setting] = {}

    def describe(self) -> list[str]:
        """Names only: any value may be a secret."""
        return [setting.describe() for setting in self._settings.values()]

    def drop(self, kind: str) -> None:
        if setting := self._settings.pop(kind, None):
            setting.undo()

    async def set_headers(self, headers: Mapping[str, str], origin: str | None) -> None:
        tab, extra = self._tab, checked_headers(headers)
        only = None if origin is None else checked_origin(origin)
        for name in extra:
            if name in _BROWSERS_OWN or name.startswith("proxy-"):
                raise InvalidInputError(
                    f"The browser does not let the header {name} be set.",
                    hint="Leave it out. A proxy's password goes in the HTTP credentials.",
                )
        label = f"Headers for {only or 'every site'}: {', '.join(extra)}"
        command = network.SetExtraHTTPHeaders(headers=dict(headers))

        def everywhere(session: Session, undo: ExitStack) -> None:
            undo.enter_context(session.enabled(WITHOUT_BODIES, network.Disable()))
            undo.enter_context(session.enabled(command, network.SetExtraHTTPHeaders(headers={})))

        def for_origin(paused: Paused) -> bool:
            if origin_of(paused.url) == only:
                paused.change(headers=lower_names(paused.request.headers) | extra)
            return False

        self.drop("headers")
        if extra and only:
            undo = await add_rule(tab, Rule(on_request=for_origin, is_guard=True))
            self._settings["headers"] = _Setting(undo, lambda: label)
        elif extra:
            self._settings["headers"] = _Setting(
                cover(tab, everywhere, workers=True), lambda: label
            )
            await confirm(tab, [it.start(command) for it in tab.sessions()], "extra headers")

    async def set_credentials(
        self, username: str, password: str, origin: str | None, source: str
    ) -> None:
        """`source` is "Server" or "Proxy"."""
        main, is_proxy = self._tab.frames.main, source == "Proxy"
        only = None if origin is None else checked_origin(origin)
        if only is None and not is_proxy:
            only = origin_of(main.url)

        def learn_origin(paused: Paused) -> bool:
            nonlocal only
            if only is None and not is_proxy and paused.frame_id == main.id:
                only = origin_of(paused.url) if paused.resource_type == "Document" else None
            return False

        def answer(challenge: Challenge) -> tuple[str, str] | None:
            is_meant = origin_of(challenge.origin) == only if only else is_proxy
            return (username, password) if challenge.source == source and is_meant else None

        def describe() -> str:
            unnamed = "the proxy" if is_proxy else "the next site that is opened"
            return f"Credentials of {quote(username)} for {only or unnamed}"

        rule = Rule(on_request=learn_origin, on_challenge=answer, is_guard=True)
        undo = await add_rule(self._tab, rule)
        self.drop(source)
        self._settings[source] = _Setting(undo, describe)
