"""One tab."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from cdp_client.contexts.targets import Targets
from cdp_client.locator import LocatorRoot
from cdp_client.model.refs import parse_ref
from cdp_client.page_api import Deferred
from cdp_client.tab.deadline import checked_seconds, retry, start_deadline
from cdp_client.tab.dialogs import answer_dialog
from cdp_client.tab.results import Dialog, Download, show_url
from cdp_client.tab.tab import Tab
from cdp_client.wire.session import Session

if TYPE_CHECKING:
    from cdp_client.context import BrowserContext
    from cdp_client.devices import Keyboard, Mouse
    from cdp_client.elements.selectors import Step
    from cdp_client.emulation.settings import ViewportSize
    from cdp_client.locator import Element, Locator
    from cdp_client.page_api import (
        content,
        discovery,
        environment,
        extraction,
        guiding,
        manifests,
        navigation,
        network,
        pictures,
        tabs,
        visual,
        waiting,
    )
else:
    content = Deferred("content")
    discovery = Deferred("discovery")
    environment = Deferred("environment")
    extraction = Deferred("extraction")
    guiding = Deferred("guiding")
    manifests = Deferred("manifests")
    navigation = Deferred("navigation")
    network = Deferred("network")
    pictures = Deferred("pictures")
    tabs = Deferred("tabs")
    visual = Deferred("visual")
    waiting = Deferred("waiting")


class Page(LocatorRoot):
    """A tab of a `Browser`. Times are in seconds, and every call has a deadline."""

    def __init__(self, tab: Tab, targets: Targets) -> None:
        self._tab = tab
        self._targets = targets

    def _narrowed(self, *steps: Step) -> Locator:
        from cdp_client.locator import Locator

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

    @cached_property
    def keyboard(self) -> Keyboard:
        from cdp_client.devices import Keyboard

        return Keyboard(self._tab)

    @cached_property
    def mouse(self) -> Mouse:
        from cdp_client.devices import Mouse

        return Mouse(self._tab)

    @property
    def downloads(self) -> list[Download]:
        """The last fifty downloads, oldest first."""
        return list(self._tab.downloads)

    @property
    def context(self) -> BrowserContext:
        """The context whose cookies and storage the page uses."""
        from cdp_client.context import BrowserContext

        return BrowserContext(self._targets, self._targets.context_of(self.id), self._tab)

    @property
    def viewport_size(self) -> ViewportSize | None:
        """The emulated size, if there is one."""
        from cdp_client.emulation.apply import Environment

        return self._tab.part(Environment).settings.get("viewport")

    def set_default_timeout(self, timeout: float) -> None:
        self._tab.timeout = checked_seconds(timeout)

    async def title(self, *, timeout: float | None = None) -> str:
        main = self._tab.frames.main
        with start_deadline(
            "Reading the title", timeout, self._tab.timeout, span="read"
        ) as deadline:
            return await retry(deadline, lambda: main.document.world.call(str, "title"))

    # Each of these is a function of its own module, whose first argument is the page.
    goto = navigation.goto
    go_back = back = navigation.go_back
    go_forward = forward = navigation.go_forward
    reload = navigation.reload
    snapshot = content.snapshot
    find = content.find
    evaluate = content.evaluate
    scroll = content.scroll
    wait_for_url = waiting.wait_for_url
    wait_for_load_state = waiting.wait_for_load_state
    wait_for_function = waiting.wait_for_function
    wait_for = waiting.wait_for
    expect = waiting.expect
    expecting = waiting.expecting
    record = manifests.record
    replay = manifests.replay
    validate = manifests.validate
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
    content = environment.content
    console_messages = network.console_messages
    page_errors = network.page_errors
    requests = network.requests
    expect_response = network.expect_response
    wait_for_response = network.wait_for_response
    route = network.route
    unroute = unroute_all = network.unroute
    set_extra_http_headers = network.set_extra_http_headers
    set_http_credentials = network.set_http_credentials

    def locator_from_ref(self, ref: str | None) -> Locator:
        """The element that a snapshot showed with this ref. It is checked at each use."""
        from cdp_client.elements.selectors import ByRef

        return self._narrowed(ByRef(parse_ref(ref)))

    async def element_from_ref(self, ref: str | None, *, timeout: float | None = None) -> Element:
        return await self.locator_from_ref(ref).element(timeout=timeout)

    async def accept_dialog(
        self, text: str | None = None, *, timeout: float | None = None
    ) -> Dialog:
        """Accept the open dialog, typing `text` if it is a prompt."""
        with start_deadline("Answering the dialog", timeout, self._tab.timeout, span="dialog"):
            return await answer_dialog(self._tab, True, text)

    async def dismiss_dialog(self, *, timeout: float | None = None) -> Dialog:
        with start_deadline("Answering the dialog", timeout, self._tab.timeout, span="dialog"):
            return await answer_dialog(self._tab, False, None)

    async def close(self) -> None:
        await self._targets.close(self._tab)

    def __repr__(self) -> str:
        return f"<Page {show_url(self.url)}>"


def page_of(tab: Tab, targets: Targets) -> Page:
    """The one `Page` of a tab."""
    if not isinstance(tab.public_page, Page):
        tab.public_page = Page(tab, targets)
    return tab.public_page
