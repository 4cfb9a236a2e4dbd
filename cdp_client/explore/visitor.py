"""The tab that explores: it looks, presses, and finds its way back to an earlier view."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Literal

import anyio

from cdp_client.actions import pointer
from cdp_client.actions.raw_input import press_key
from cdp_client.chains.describe import Description, describe
from cdp_client.contexts.storage import change_items, read_items
from cdp_client.contexts.storage_state import origin_of
from cdp_client.contexts.targets import Targets
from cdp_client.elements.by_ref import resolve_ref
from cdp_client.elements.selectors import ByRef
from cdp_client.errors import CdpError, ElementNotFoundError, NavigationError
from cdp_client.explore.addresses import page_of
from cdp_client.explore.controls import Control, View, read_view
from cdp_client.explore.openers import Wiring, is_opener
from cdp_client.flows.guard import close_popup
from cdp_client.flows.manifest import Step
from cdp_client.navigation.navigate import goto
from cdp_client.network.in_flight import Traffic
from cdp_client.regions.snapshot import snapshot
from cdp_client.tab.deadline import retry, start_deadline
from cdp_client.tab.results import show_url
from cdp_client.tab.tab import Tab
from cdp_client.util.text import quote, shorten

# In seconds: how long a view must stay the same after a press, and after a first or doubtful load.
_CALM = 0.15
_LONG_CALM = 1.0
_FIRST_CHANGE = 0.5
_LONGEST_REQUEST = 3.0
_LONGEST_PRESS = 3.0
_AREAS: tuple[Literal["local", "session"], ...] = ("local", "session")


@dataclass(eq=False)
class Place:
    """A view, and the presses that lead to it from the start."""

    view: View
    parent: Place | None = None
    opener: Control | None = None
    steps: list[Step] = field(default_factory=list)
    # Loading its address shows it.
    is_document: bool = False
    # What each of its controls is known by in the whole app.
    identities: dict[Hashable, Hashable] = field(default_factory=dict)

    @property
    def lineage(self) -> list[Place]:
        """From the start down to this one."""
        return [*(self.parent.lineage if self.parent else ()), self]


class Visitor:
    def __init__(
        self, tab: Tab, targets: Targets, traffic: Traffic, url: str, timeout: float
    ) -> None:
        self.tab = tab
        self.view = View("", "")
        self._targets = targets
        self._traffic = traffic
        self._url = url
        self._timeout = timeout
        self.stored: list[dict[str, str]] = []
        # What was pressed since the last load, each with the view before it.
        self._pressed: list[tuple[Control, View]] = []

    async def start(self) -> Place:
        navigation = await goto(self.tab, self._url, timeout=self._timeout)
        if not navigation.ok or navigation.kind != "document":
            raise NavigationError(
                f"There is no page to explore. {navigation}.",
                hint="Check the URL, and give a saved login if the page needs one.",
            )
        await self._settle(_LONG_CALM)
        self.stored = await self._read_storage()
        return Place(self.view, is_document=True)

    async def wiring(self, control: Control) -> Wiring | None:
        """None for a control in a frame of another site."""
        with start_deadline("Reading a control", None, self._timeout):
            handle = (await resolve_ref(self.tab, control.node.ref or "")).handle
            if origin_of(handle.document.frame.url) not in (None, "", origin_of(self.view.url)):
                return None
            return await handle.world.call(Wiring, "clickWiring", handle.arg)

    async def describe(self, control: Control) -> Description:
        async def attempt() -> Description:
            return await describe(self.tab, await resolve_ref(self.tab, ref), deadline)

        ref = control.node.ref or ""
        with start_deadline("Describing a control", None, self._timeout) as deadline:
            return await retry(deadline, attempt)

    async def open(self, control: Control, expected: View | None = None) -> bool:
        """Press it, if it is an opener as it is now. Says whether a new document came."""
        before, document = self.view, self.tab.frames.main.document
        now = before.controls.get(control.key)
        wiring = await self.wiring(now) if now else None
        if now is None or wiring is None or not is_opener(now, wiring, before.url):
            raise ElementNotFoundError(f"{quote(shorten(control.node.name))} is no longer there.")
        await self._click(now)
        await self._settle(_CALM, expected, unlike=before)
        is_new = document is not self.tab.frames.main.document
        is_refused = is_new and (self._traffic.last_status or 0) >= HTTPStatus.BAD_REQUEST
        if is_refused or self.tab.frames.main.document.is_error_page:
            raise NavigationError(f"{show_url(self.view.url)} could not be loaded.")
        self._pressed.append((now, before))
        return is_new

    async def return_to(self, place: Place) -> None:
        lineage = place.lineage
        while (reached := self._position(lineage)) is None and await self._close_last():
            pass
        if reached is None:
            reached = max(at for at, one in enumerate(lineage) if one.is_document)
            await self._load(lineage[reached])
        for later in lineage[reached + 1 :]:
            assert later.opener is not None
            await self.open(later.opener, later.view)

    def forget(self) -> None:
        """After a failure, nothing is known of what the tab shows."""
        self.view, self._pressed = View("", ""), []

    def _position(self, lineage: list[Place]) -> int | None:
        now = self.view.signature
        return max((n for n, one in enumerate(lineage) if one.view.signature == now), default=None)

    async def _close_last(self) -> bool:
        """Undo the last press as a person would, which is much quicker than a reload."""
        if not self._pressed:
            return False
        control, before = self._pressed.pop()
        if page_of(before.url) != page_of(self.view.url):
            return False
        with suppress(CdpError):
            if control.node.role != "tab":
                await press_key(self.tab, "Escape", {"timeout": _LONGEST_PRESS})
                await self._settle(_CALM, before)
            if self.view.signature != before.signature and (
                closer := self._closer(control, before)
            ):
                wiring = await self.wiring(closer)
                is_own = closer.key == control.key
                if not (is_own or (wiring and is_opener(closer, wiring, self.view.url))):
                    return False
                await self._click(closer)
                await self._settle(_CALM, before, unlike=self.view)
        earlier = [before, *(view for _, view in self._pressed)]
        return any(self.view.signature == view.signature for view in earlier)

    def _closer(self, control: Control, before: View) -> Control | None:
        """The tab that was selected before, or the control itself if it is expanded."""
        now = self.view.controls.get(control.key)
        if control.node.role != "tab":
            return now if now and now.node.states.get("expanded") else None
        for key, one in before.controls.items():
            is_beside = one.node.role == "tab" and one.holders[-1] is control.holders[-1]
            if is_beside and one.node.states.get("selected"):
                return self.view.controls.get(key)
        return now

    async def _click(self, control: Control) -> None:
        seconds = self._timeout if control.node.url else min(self._timeout, _LONGEST_PRESS)
        result = await pointer.click(
            self.tab, (ByRef(control.node.ref or ""),), {"timeout": seconds, "dialog": "dismiss"}
        )
        for opened in result.new_tabs:
            await close_popup(self._targets, opened.id)

    async def _load(self, place: Place) -> None:
        # An app remembers what was opened, but a path must hold for someone who opened nothing.
        with suppress(CdpError), start_deadline("Resetting the storage", None, self._timeout):
            for area, then, now in zip(
                _AREAS, self.stored, await self._read_storage(), strict=True
            ):
                changes = [
                    (key, then.get(key)) for key in then | now if then.get(key) != now.get(key)
                ]
                if changes:
                    await change_items(self.tab, area, changes)
        url = place.view.url if place.parent else self._url
        self.forget()
        if "#" in url:  # Or it might only move within the document.
            await goto(self.tab, "about:blank", timeout=self._timeout)
        await goto(self.tab, url, timeout=self._timeout)
        await self._settle(_LONG_CALM, place.view)

    async def _read_storage(self) -> list[dict[str, str]]:
        with suppress(CdpError), start_deadline("Reading storage", None, self._timeout) as deadline:
            return [await read_items(self.tab, area, deadline) for area in _AREAS]
        return [{}, {}]

    async def _settle(
        self, calm: float, expected: View | None = None, *, unlike: View | None = None
    ) -> None:
        """Look until the view is the expected one, or has stopped changing."""
        start = changed = anyio.current_time()
        last = None
        while True:
            began = anyio.current_time()
            seen = await snapshot(self.tab, timeout=self._timeout)
            self.view = read_view(seen.root, self.tab.frames.main.url, seen.title)
            signature, now = self.view.signature, anyio.current_time()
            if expected is not None and signature == expected.signature:
                return
            if signature != last:
                last, changed = signature, now
            is_loading = self._traffic.in_flight or not self.view.controls
            wait = _LONGEST_REQUEST if is_loading else calm
            if unlike is not None and signature == unlike.signature:
                wait = max(wait, _FIRST_CHANGE)
            is_calm = began - changed >= wait and began - self._traffic.answered_at >= calm
            if is_calm or began - changed >= _LONGEST_REQUEST or now - start >= self._timeout:
                return
            await anyio.sleep(_CALM)
