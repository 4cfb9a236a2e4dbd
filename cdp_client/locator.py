"""Ways to name an element, and what can be done to it."""

from __future__ import annotations

from typing import Any, Unpack

from cdp_client.driver.journal import DialogPolicy
from cdp_client.driver.tab import Tab
from cdp_client.engine import pointing
from cdp_client.engine.acting import ActionOptions, perform
from cdp_client.engine.deadline import Progress, deadline, retry
from cdp_client.engine.resolve import Found, resolve_ref
from cdp_client.engine.scripts import run_script
from cdp_client.model.results import ActionResult
from cdp_client.wire.session import Session


class Locator:
    """Names an element, and finds it anew for each use."""

    def __init__(self, tab: Tab, ref: str) -> None:
        self._tab = tab
        self._ref = ref

    async def _find(self, progress: Progress) -> Found:
        return await resolve_ref(self._tab, self._ref)

    async def click(self, **options: Unpack[ActionOptions]) -> ActionResult:
        return await perform(
            self._tab,
            "click",
            self._find,
            lambda act, found: pointing.click(act, found.handle),
            options,
        )

    async def evaluate(
        self,
        script: str,
        *args: object,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> Any:
        """Call a function with the element, then `args`."""
        return await run_script(self._tab, self._find, script, args, timeout, dialog)

    async def element(self, *, timeout: float | None = None) -> Element:
        with deadline("Finding the element", timeout, self._tab.timeout) as progress:
            return Element(self._tab, await retry(progress, lambda: self._find(progress)))


class Element(Locator):
    """An element that has been found, with the ids that raw commands need."""

    def __init__(self, tab: Tab, found: Found) -> None:
        super().__init__(tab, found.ref)
        self.role = found.role
        self.name = found.name
        self.backend_node_id = found.handle.node_id
        #: The session in which `backend_node_id` is valid; a cross-site frame has its own.
        self.session: Session = found.handle.document.session
