"""The one owner of a tab's Fetch domain. Independent rules share it.

    remove = await add_rule(tab, Rule(on_request=judge))   # under the caller's deadline

Rules run inside the reader, so they must not block.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from cdp_client.network.paused import Challenge, FetchEvent, Paused, Rule, is_back
from cdp_client.network.service_workers import Unanswered, tab_served
from cdp_client.protocol import fetch
from cdp_client.tab.child_targets import confirm, set_up_sessions
from cdp_client.tab.group import TabGroup, TabSetup, Undo
from cdp_client.tab.tab import Tab, TargetInfo
from cdp_client.wire.call import PendingCall
from cdp_client.wire.session import Session

_MOST_CHALLENGES = 1_000


class _Interception:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._rules: list[Rule] = []
        self._enabling: dict[Session, PendingCall[Any]] = {}
        self._undo_setup: Callable[[], None] | None = None
        self._tried: dict[tuple[str, str, str], None] = {}
        tab.events.prerender.listen(lambda: self.set_rules(self._rules))

    def set_rules(self, rules: list[Rule]) -> None:
        self._rules = sorted(rules, key=lambda rule: (not rule.is_guard, rule.is_of_context))
        if rules and self._undo_setup is None:
            self._undo_setup = set_up_sessions(self._tab, self._set_up)
        elif rules:
            self._enabling = {session: self._enable(session) for session in self._enabling}
        elif self._undo_setup is not None:
            self._undo_setup()
            self._undo_setup = None

    def _set_up(self, session: Session, undo: ExitStack) -> None:
        away: dict[str, Paused] = {}

        def on_paused(event: FetchEvent) -> None:
            if not is_back(event, away):
                Paused(session, event, self._rules, away).pass_on()

        def on_challenge(event: FetchEvent) -> None:
            answer = self._answer_challenge(event)
            session.post(
                fetch.ContinueWithAuth(request_id=event.request_id, auth_challenge_response=answer)
            )

        undo.callback(session.listen(fetch.RequestPaused, FetchEvent, on_paused))
        undo.callback(session.listen(fetch.AuthRequired, FetchEvent, on_challenge))
        undo.callback(session.post, fetch.Disable())
        undo.callback(lambda: self._enabling.pop(session))
        self._enabling[session] = self._enable(session)

    def _enable(self, session: Session) -> PendingCall[Any]:
        kinds = {rule.resource_type for rule in self._rules}
        patterns = [
            fetch.RequestPattern(url_pattern="*", resource_type=kind)
            for kind in ([None] if None in kinds else kinds)
        ]
        authenticates = any(rule.on_challenge for rule in self._rules)
        return session.start(fetch.Enable(patterns=patterns, handle_auth_requests=authenticates))

    def _answer_challenge(self, event: FetchEvent) -> fetch.AuthChallengeResponse:
        challenge = event.auth_challenge or Challenge()
        attempt = (event.request_id, challenge.source, challenge.origin)
        # A second challenge means that the credentials were wrong: the page gets the refusal.
        if attempt not in self._tried:
            for rule in self._rules:
                if found := rule.on_challenge and rule.on_challenge(challenge):
                    self._tried[attempt] = None
                    if len(self._tried) > _MOST_CHALLENGES:
                        del self._tried[next(iter(self._tried))]
                    return fetch.AuthChallengeResponse(
                        response="ProvideCredentials", username=found[0], password=found[1]
                    )
        return fetch.AuthChallengeResponse(response="CancelAuth")


def has_rules(tab: Tab) -> bool:
    return bool(tab.part(_Interception)._rules)


def start_rule(tab: Tab, rule: Rule) -> Callable[[], None]:
    """Add a rule without waiting for the browser. Returns what removes it."""
    owner = tab.part(_Interception)
    owner.set_rules([rule, *owner._rules])
    return lambda: owner.set_rules([other for other in owner._rules if other is not rule])


async def add_rule(tab: Tab, rule: Rule) -> Undo:
    """Add a rule, and wait until it is in force. Returns what removes it."""
    return await _confirmed([tab], start_rule(tab, rule))


class GroupRules:
    """Counts a group's rules, so that what only serves them ends with the last."""

    def __init__(self, group: TabGroup) -> None:
        self.count = 0
        self.covers_workers = False
        self.undo = ExitStack()

    def release(self) -> None:
        self.count -= 1
        if not self.count:
            self.covers_workers = False
            self.undo.close()


async def fit_rules(group: TabGroup, setup: TabSetup) -> Undo:
    """The same for a whole scope, where `setup` starts a tab's rule."""
    undo = ExitStack()
    group.part(GroupRules).count += 1
    undo.callback(group.part(GroupRules).release)
    undo.callback(group.apply_to_tabs(setup))
    undo.callback(group.apply_to_tabs(lambda tab: tab.part(Unanswered).watch()))
    return await _confirmed(group.tabs, undo.close)


def intercept_worker(
    session: Session, worker: TargetInfo, tabs: Callable[[], list[Tab]], undo: ExitStack
) -> PendingCall[Any]:
    """Offer each request of a service worker to the rules of the tab that it is for."""
    away: dict[str, Paused] = {}

    async def judge(event: FetchEvent) -> None:
        ruled = [tab for tab in tabs() if has_rules(tab)]
        tab = await tab_served(worker, event.request.url, event.request.headers, ruled)
        owner = tab and tab.part(_Interception)
        if event.auth_challenge is None:
            Paused(session, event, owner._rules if owner else (), away).pass_on()
            return
        usual = fetch.AuthChallengeResponse(response="Default")
        answer = owner._answer_challenge(event) if owner else usual
        session.post(
            fetch.ContinueWithAuth(request_id=event.request_id, auth_challenge_response=answer)
        )

    def on_paused(event: FetchEvent) -> None:
        if not is_back(event, away):
            session.connection.tasks.start_soon(judge, event)

    for kind in (fetch.RequestPaused, fetch.AuthRequired):
        undo.callback(session.listen(kind, FetchEvent, on_paused))
    undo.callback(session.post, fetch.Disable())
    return session.start(fetch.Enable(handle_auth_requests=True))


async def _confirmed(tabs: list[Tab], remove: Undo) -> Undo:
    try:
        for tab in tabs:
            await confirm(tab, tab.part(_Interception)._enabling.values(), "intercepting requests")
    except BaseException:
        remove()
        raise
    return remove
