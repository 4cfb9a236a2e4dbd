"""Tabs that share routes, headers and credentials: a context's, or one tab and its popups."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakSet

if TYPE_CHECKING:
    from cdp_client.tab.tab import Tab

T = TypeVar("T")
Undo = Callable[[], None]
# Sets a tab up without waiting, as it may run inside the reader.
Fitting = Callable[["Tab"], Undo]


class _Membership:
    """Kept by the tab, so that a scope keeps no closed tab alive."""

    def __init__(self, tab: Tab) -> None:
        self.scopes: list[Scope] = []
        self.undos: dict[Fitting, Undo] = {}


class Scope:
    def __init__(self, owner: Tab | None = None) -> None:
        #: None for a context.
        self.owner = owner
        self._tabs: WeakSet[Tab] = WeakSet()
        self._fittings: list[Fitting] = []
        self._parts: dict[object, Any] = {}
        if owner is not None:
            self.join(owner)

    @property
    def is_context(self) -> bool:
        return self.owner is None

    @property
    def tabs(self) -> list[Tab]:
        """The owner is listed even when closed, so that setting it up fails."""
        return [tab for tab in self._tabs if tab is self.owner or not tab.session.ended]

    def part(self, make: Callable[[Scope], T]) -> T:
        """A feature's own record of this scope, made on first use."""
        if make not in self._parts:
            self._parts[make] = make(self)
        found: T = self._parts[make]
        return found

    def join(self, tab: Tab) -> None:
        self._tabs.add(tab)
        membership = tab.part(_Membership)
        membership.scopes.append(self)
        for fitting in self._fittings:
            membership.undos[fitting] = fitting(tab)

    def fit(self, fitting: Fitting) -> Undo:
        """Apply it to every tab, present and future."""

        def undo() -> None:
            self._fittings.remove(fitting)
            for tab in self._tabs:
                if undo_in_tab := tab.part(_Membership).undos.pop(fitting, None):
                    undo_in_tab()

        self._fittings.append(fitting)
        for tab in self.tabs:
            tab.part(_Membership).undos[fitting] = fitting(tab)
        return undo


def own_scope(tab: Tab) -> Scope:
    return tab.part(Scope)


def inherited_scopes(tab: Tab) -> list[Scope]:
    """Those of the tabs that opened it."""
    return [scope for scope in tab.part(_Membership).scopes if scope.owner not in (None, tab)]


def inherit(popup: Tab, opener: Tab) -> None:
    for scope in (*inherited_scopes(opener), own_scope(opener)):
        scope.join(popup)
