"""One tab."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any, Unpack

from cdp_client.devices import Keyboard, Mouse
from cdp_client.driver.dialogs import answer_dialog
from cdp_client.driver.journal import DialogPolicy
from cdp_client.driver.navigation import WaitUntil
from cdp_client.driver.tab import Tab
from cdp_client.driver.targets import Targets
from cdp_client.engine import pointing, reading, views
from cdp_client.engine.acting import ActionOptions, perform_on_page
from cdp_client.engine.arrival import Arrival, Expected
from cdp_client.engine.conditions import expecting
from cdp_client.engine.deadline import checked_seconds, deadline, retry
from cdp_client.engine.navigate import navigate, wait_for_stage
from cdp_client.engine.scripts import run_script
from cdp_client.errors import InvalidInputError
from cdp_client.locating import Scope
from cdp_client.locator import Element, Locator, as_region
from cdp_client.model.conditions import Condition, ConditionLike
from cdp_client.model.refs import parse_ref
from cdp_client.model.regions import RegionLike
from cdp_client.model.results import ActionResult, Dialog, Navigation, show_url
from cdp_client.model.selectors import ByRef, Step
from cdp_client.model.snapshot import Snapshot
from cdp_client.model.text_search import Matches
from cdp_client.model.urls import normalize_url
from cdp_client.page_api import (
    discovery,
    environment,
    extraction,
    guiding,
    network,
    pictures,
    tabs,
    visual,
)
from cdp_client.wire.session import Session

if TYPE_CHECKING:
    from cdp_client.flows.plan import ManifestLike
    from cdp_client.model.reports import ReplayReport, ValidationReport
    from cdp_client.recording import Recorder

_EXPECT_SECONDS = 5.0


class Page(Scope):
    """A tab of a `Browser`. Times are in seconds, and every call has a deadline."""

    def __init__(self, tab: Tab, targets: Targets) -> None:
        self._tab = tab
        self._targets = targets
        self.keyboard = Keyboard(tab)
        self.mouse = Mouse(tab)

    def _narrowed(self, *steps: Step) -> Locator:
        return Locator(self._tab, steps)

    @property
    def id(self) -> str:
        return self._tab.id

    @property
    def url(self) -> str:
        return self._tab.frames.main.url

    @property
    def session(self) -> Session:
        """For sending this tab commands and reading its events."""
        return self._tab.session

    @property
    def is_closed(self) -> bool:
        return self.session.ended is not None

    @property
    def dialog(self) -> Dialog | None:
        """The dialog that is open, if any."""
        return self._tab.dialog

    @property
    def dialogs(self) -> list[Dialog]:
        """The last twenty dialogs, oldest first, with how each was answered."""
        return list(self._tab.dialogs)

    def set_default_timeout(self, timeout: float) -> None:
        self._tab.timeout = checked_seconds(timeout)

    async def title(self, *, timeout: float | None = None) -> str:
        main = self._tab.frames.main
        with deadline("Reading the title", timeout, self._tab.timeout) as progress:
            return await retry(progress, lambda: main.document.world.call(str, "title"))

    async def goto(
        self,
        url: str,
        *,
        wait_until: WaitUntil = "load",
        expect_url: Expected = None,
        expect_title: Expected = None,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> Navigation:
        """Load a URL. An HTTP error is reported in `status`; an unreachable server raises.

        `expect_url` and `expect_title` assert where it ends: a part, a glob or a pattern.
        """
        whole, arrival = normalize_url(url), Arrival(expect_url, expect_title, timeout)
        doing = f"Loading {show_url(whole)}"
        navigation = await navigate(
            self._tab, doing, lambda t: t.goto(whole), wait_until, timeout, dialog
        )
        await arrival.check(self._tab)
        return navigation

    async def go_back(
        self,
        *,
        wait_until: WaitUntil = "load",
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> Navigation:
        return await navigate(
            self._tab, "Going back", lambda t: t.traverse(-1), wait_until, timeout, dialog
        )

    async def go_forward(
        self,
        *,
        wait_until: WaitUntil = "load",
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> Navigation:
        return await navigate(
            self._tab, "Going forward", lambda t: t.traverse(1), wait_until, timeout, dialog
        )

    back = go_back
    forward = go_forward

    async def reload(
        self,
        *,
        wait_until: WaitUntil = "load",
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> Navigation:
        return await navigate(
            self._tab, "Reloading", lambda t: t.reload(), wait_until, timeout, dialog
        )

    async def snapshot(
        self,
        *,
        interactive: bool = False,
        viewport: bool = False,
        region: RegionLike | Locator | None = None,
        urls: bool = False,
        max_bytes: int | None = None,
        page_token: str | None = None,
        timeout: float | None = None,
    ) -> Snapshot:
        """The accessibility tree of the page, or of a region of it.

        `interactive` keeps only controls, and `urls` adds links' targets. With `max_bytes` it is
        cut to that size, and its `next_token`, given as `page_token`, leads to the next part.
        """
        if page_token is not None:
            return views.next_part(self._tab, page_token, max_bytes)
        if viewport and region is not None:
            raise InvalidInputError("Give a region or the viewport, not both.")
        part = as_region("viewport" if viewport else region)
        with deadline("The snapshot", timeout, self._tab.timeout) as progress:
            whole = await views.look(self._tab, progress, part, interactive=interactive, urls=urls)
        return whole if max_bytes is None else views.first_part(self._tab, whole, max_bytes)

    async def find(
        self,
        text: str | re.Pattern[str] | None = None,
        *,
        region: RegionLike | Locator | None = None,
        page_token: str | None = None,
        timeout: float | None = None,
    ) -> Matches:
        """The places where a text occurs, in context and with refs, 2 KB at a time."""
        with deadline("The search", timeout, self._tab.timeout) as progress:
            return await views.find_text(self._tab, progress, text, as_region(region), page_token)

    # Each of these is a function of its own module, whose first argument is the page.
    scan = discovery.scan
    pick = discovery.pick
    follow_path = guiding.follow_path
    primary_action = guiding.primary_action
    extract = extraction.extract
    screenshot = pictures.screenshot
    highlight = pictures.highlight
    visual_scan = visual.visual_scan
    pointer = visual.pointer
    promote = visual.promote
    verify_ref = visual.verify_ref
    invalidate_ref = visual.invalidate_ref
    promotion_settings = visual.promotion_settings
    promotion_log = visual.promotion_log
    context = property(tabs.context)
    downloads = property(tabs.downloads)
    viewport_size = property(environment.viewport_size)
    opener = tabs.opener
    bring_to_front = tabs.bring_to_front
    expect_popup = tabs.expect_popup
    expect_download = tabs.expect_download
    set_viewport_size = environment.set_viewport_size
    emulate = environment.emulate
    emulate_media = environment.emulate_media
    add_init_script = environment.add_init_script
    pdf = environment.pdf
    readable_text = environment.readable_text
    console_messages = network.console_messages
    page_errors = network.page_errors
    requests = network.requests
    expect_response = network.expect_response
    wait_for_response = network.wait_for_response
    route = network.route
    unroute = network.unroute
    set_extra_http_headers = network.set_extra_http_headers
    set_http_credentials = network.set_http_credentials

    def locator_from_ref(self, ref: str | None) -> Locator:
        """The element that a snapshot showed with this ref. It is checked at each use."""
        return self._narrowed(ByRef(parse_ref(ref)))

    async def element_from_ref(self, ref: str | None, *, timeout: float | None = None) -> Element:
        return await self.locator_from_ref(ref).element(timeout=timeout)

    async def evaluate(
        self,
        script: str,
        *args: object,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> Any:
        """An expression's value, or a function's result for `args`. Promises are awaited."""
        return await run_script(self._tab, None, script, args, timeout, dialog)

    async def scroll(
        self,
        direction: pointing.Direction = "down",
        amount: float | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Scroll the page, or its largest pane, by `amount` pixels or most of a screenful."""
        pointing.check_scroll(direction, amount)
        return await perform_on_page(
            self._tab, "scroll", lambda act: pointing.scroll(act, None, direction, amount), options
        )

    async def wait_for_url(
        self, url: str | re.Pattern[str], *, timeout: float | None = None
    ) -> None:
        """Wait until the URL holds this text, fits this glob or matches this pattern."""
        await reading.wait_for_url(self._tab, url, timeout)

    async def wait_for_load_state(
        self, state: WaitUntil = "load", *, timeout: float | None = None
    ) -> None:
        await wait_for_stage(self._tab, state, timeout)

    async def wait_for_function(
        self, script: str, *args: object, timeout: float | None = None
    ) -> Any:
        """Evaluate until the result is truthy, and return it."""
        return await reading.wait_for_function(self._tab, script, args, timeout)

    async def wait_for(self, condition: ConditionLike, *, timeout: float | None = None) -> None:
        """Wait until a condition such as `{"visible": "#done"}` holds."""
        async with self.expecting(condition, timeout=timeout):
            pass

    async def expect(self, condition: ConditionLike, *, timeout: float | None = None) -> None:
        """Assert that a condition holds within five seconds, or `timeout`."""
        brief = min(_EXPECT_SECONDS, self._tab.timeout)
        await self.wait_for(condition, timeout=brief if timeout is None else timeout)

    def expecting(
        self, condition: ConditionLike, *, timeout: float | None = None
    ) -> AbstractAsyncContextManager[None]:
        """Wait for a condition after an `async with` block, whose clicks count towards it."""
        return expecting(self._tab, Condition.from_data(condition), timeout)

    def record(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        id: str | None = None,
        label: str | None = None,
    ) -> AbstractAsyncContextManager[Recorder]:
        """Write what is done during an `async with` block to a manifest, as a new target."""
        from cdp_client.recording import record

        return record(self, path, id=id, label=label)

    async def replay(
        self,
        manifest: ManifestLike,
        target_id: str | None = None,
        variables: Mapping[str, str] | None = None,
        *,
        secrets: Mapping[str, str] | None = None,
        url: str | None = None,
        timeout: float | None = None,
        on_progress: Callable[[str], object] | None = None,
    ) -> ReplayReport:
        """Run one target's flow, or every one. The first failed step raises `FlowError`."""
        from cdp_client.flows.plan import Plan
        from cdp_client.flows.replay import replay

        plan = Plan(manifest, target_id, variables=variables, secrets=secrets, url=url)
        return await replay(self, plan, timeout, on_progress)

    async def validate(
        self,
        manifest: ManifestLike,
        target_id: str | None = None,
        variables: Mapping[str, str] | None = None,
        *,
        secrets: Mapping[str, str] | None = None,
        url: str | None = None,
        walk: bool = False,
        update: bool = False,
        strict: bool = False,
        timeout: float | None = None,
        on_progress: Callable[[str], object] | None = None,
    ) -> ValidationReport:
        """Report each target as ok, drifted, ambiguous or broken. Only `walk` acts on the page."""
        from cdp_client.flows.plan import Plan
        from cdp_client.flows.validation import validate

        plan = Plan(manifest, target_id, variables=variables, secrets=secrets, url=url, acts=walk)
        return await validate(
            self, plan, update=update, strict=strict, timeout=timeout, on_progress=on_progress
        )

    async def accept_dialog(
        self, text: str | None = None, *, timeout: float | None = None
    ) -> Dialog:
        """Accept the open dialog, typing `text` if it is a prompt."""
        with deadline("Answering the dialog", timeout, self._tab.timeout):
            return await answer_dialog(self._tab, True, text)

    async def dismiss_dialog(self, *, timeout: float | None = None) -> Dialog:
        with deadline("Answering the dialog", timeout, self._tab.timeout):
            return await answer_dialog(self._tab, False, None)

    async def close(self) -> None:
        await self._targets.close(self._tab)

    def __repr__(self) -> str:
        return f"<Page {show_url(self.url)}>"


def page_of(tab: Tab, targets: Targets) -> Page:
    """The one `Page` of a tab."""
    if not isinstance(tab.facade, Page):
        tab.facade = Page(tab, targets)
    return tab.facade
