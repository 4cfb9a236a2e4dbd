"""`Page`: one tab. Each method hands over to one feature, which is imported when first used."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Unpack

from cdp_client.errors import InvalidInputError
from cdp_client.events.emitter import Emitter
from cdp_client.js_handle import JSHandle, with_arg
from cdp_client.locator import Locator, LocatorRoot, as_region
from cdp_client.model.refs import parse_ref
from cdp_client.protocol.page import BringToFront
from cdp_client.tab.calls import in_step_with_handlers
from cdp_client.tab.deadline import checked_seconds, start_deadline
from cdp_client.tab.dialogs import answer_in_time
from cdp_client.tab.results import show_url
from cdp_client.tab.steps import traced
from cdp_client.util.flag import Flag

if TYPE_CHECKING:
    import os
    import re
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from contextlib import AbstractAsyncContextManager
    from types import EllipsisType
    from typing import Literal

    from cdp_client.actions.run import ActionOptions
    from cdp_client.actions.scroll import Direction
    from cdp_client.audit.report import Audit
    from cdp_client.chains.conditions import ConditionLike
    from cdp_client.context import BrowserContext
    from cdp_client.contexts.awaited import Awaited
    from cdp_client.contexts.downloads import DownloadedFile
    from cdp_client.contexts.targets import Targets
    from cdp_client.devices import Clipboard, Keyboard, Mouse, Touchscreen
    from cdp_client.discovery.follow_path import Followed
    from cdp_client.discovery.primary_action import PrimaryAction
    from cdp_client.discovery.results import Picked, ScanPage
    from cdp_client.elements.chain import ChainLike
    from cdp_client.elements.selectors import Step
    from cdp_client.emulation.pdf import PdfOptions
    from cdp_client.emulation.settings import (
        ColorScheme,
        Emulation,
        Media,
        ReducedMotion,
        ViewportSize,
    )
    from cdp_client.events.file_chooser import FileChooser
    from cdp_client.events.listeners import Subject
    from cdp_client.events.web_socket import WebSocket
    from cdp_client.extraction.facts import Facts, FieldLike
    from cdp_client.flows.plan import ManifestLike
    from cdp_client.flows.reports import ReplayReport, ValidationReport
    from cdp_client.frame import Frame
    from cdp_client.locator import Element, FrameLocator
    from cdp_client.model.readable import ReadableText
    from cdp_client.model.search import Matches
    from cdp_client.model.snapshot import Snapshot
    from cdp_client.navigation.attempt import WaitUntil
    from cdp_client.navigation.navigate import Expected
    from cdp_client.navigation.response import NavigationResponse
    from cdp_client.network.log_buffer import ConsoleMessage, Entries, PageError
    from cdp_client.network.messages import Request, Response
    from cdp_client.network.patterns import UrlFilter, UrlPattern
    from cdp_client.network.routing import Behavior, Handler
    from cdp_client.recorder.recorder import Recorder
    from cdp_client.regions.spec import RegionLike
    from cdp_client.tab import frames as tab_frames
    from cdp_client.tab.activity import DialogPolicy
    from cdp_client.tab.results import ActionResult, Dialog, Download
    from cdp_client.tab.tab import Tab
    from cdp_client.visual.evidence import PromotionLog, PromotionSettings, RefStatus
    from cdp_client.visual.ref_commands import PointerAction
    from cdp_client.visual.scan import VisualScan
    from cdp_client.wire.session import Session

    ContextOf = Callable[[Targets, Tab], BrowserContext]


@in_step_with_handlers()
@traced(lambda _: "")
class Page(LocatorRoot, Emitter):
    """One tab. Get it from `browser.page()` or `browser.new_page()`.

    Times are in seconds. A `timeout` that is left out is the page's default, which is that of
    `connect` or `launch` until `set_default_timeout` changes it.

    A `region` is a part of the page: a landmark (`"main"`, `"navigation Products"`), `"dialog"`,
    `"viewport"`, a ref, a selector, a `Locator`, `"near=Total"` or `"box=0,0,400,300"`.

    Besides the errors that it lists, a call can raise `CdpTimeoutError` when its time is up,
    `InvalidInputError` for a wrong argument, `DialogOpenError` while a dialog blocks the page,
    and `TabClosedError`, `TabCrashedError` or `BrowserClosedError`.
    """

    def __init__(self, tab: Tab, targets: Targets, context_of: ContextOf) -> None:
        self._tab = tab
        self._targets = targets
        self._context_of = context_of

    def __repr__(self) -> str:
        return f"<Page {show_url(self.url)}>"

    def _narrowed(self, *steps: Step) -> Locator:
        return Locator(self._tab, steps)

    def _page_of(self, tab: Tab) -> Page:
        return page_of(tab, self._targets, self._context_of)

    def _frame_of(self, frame: tab_frames.Frame) -> Frame:
        from cdp_client.frame import Frame

        if not isinstance(frame.public_frame, Frame):
            frame.public_frame = Frame(self, self._tab, frame)
        return frame.public_frame

    # The tab

    @property
    def id(self) -> str:
        """The browser's id for this tab. `browser.page(id)` finds the tab by it."""
        return self._tab.id

    @property
    def url(self) -> str:
        """The URL that the tab shows now."""
        return self._tab.frames.main.url

    @property
    def session(self) -> Session:
        """The tab's protocol session, for sending raw commands and reading events."""
        return self._tab.session

    @property
    def context(self) -> BrowserContext:
        """The context whose cookies and storage the page uses."""
        return self._context_of(self._targets, self._tab)

    @property
    def is_closed(self) -> Flag:
        """Whether the tab has closed, or its connection has ended. `is_closed()` works too."""
        return Flag(self.session.ended is not None)

    def set_default_timeout(self, timeout: float) -> None:
        """Set the seconds that this page's calls may take when they are given no `timeout`."""
        self._tab.own_timeout = checked_seconds(timeout)

    async def bring_to_front(self, *, timeout: float | None = None) -> None:
        """Show this tab to the person at the browser. Actions work without it."""
        with start_deadline("Bringing the tab forward", timeout, self._tab.timeout):
            await self.session.start(BringToFront())

    async def close(self) -> None:
        """Close the tab and wait until it has gone. Closing it again does nothing.

        Raises:
            CdpTimeoutError: The host ignored the request, as some embedded ones do.
        """
        await self._targets.close(self._tab)

    # Frames

    @property
    def main_frame(self) -> Frame:
        """The outermost frame. It stays the same object when the page navigates."""
        return self._frame_of(self._tab.frames.main)

    @property
    def frames(self) -> list[Frame]:
        """The main frame, and then all the frames inside it at any depth."""
        inner = [frame for frame in self._tab.frames if frame.parent_id and not frame.is_detached]
        return [self.main_frame, *map(self._frame_of, inner)]

    def frame(
        self, name: str | None = None, *, url: str | re.Pattern[str] | None = None
    ) -> Frame | None:
        """The first frame with this name and a URL that fits, or None. It does not wait.

        `url` is a part of the URL, a glob or a regular expression. Give it, `name` or both.
        """
        from cdp_client.elements.document import find_frame

        found = find_frame(self._tab, name, url)
        return None if found is None else self._frame_of(found)

    def frame_locator(self, selector: str | ChainLike) -> FrameLocator:
        """Name an `<iframe>` of the main frame, to go on and name elements inside it.

        For example, `page.frame_locator("#payment").get_by_label("Card")`.
        """
        return self.main_frame.frame_locator(selector)

    # Navigation

    async def goto(
        self,
        url: str,
        *,
        wait_until: WaitUntil = "load",
        expect_url: Expected = None,
        expect_title: Expected = None,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> NavigationResponse:
        """Load a URL and wait until the page reaches `wait_until`.

        An HTTP error such as 404 does not raise: it is in the result's `status`.

        Args:
            url: The address. The scheme may be left out, as in `example.com`.
            wait_until: `"commit"`, `"domcontentloaded"`, `"load"` or `"networkidle"`.
            expect_url: Where it must end: a part of the URL, a glob or a regular expression.
            expect_title: The same, for the title.
            timeout: Seconds for the whole call.
            dialog: What to do with a dialog that opens: `"accept"`, `"dismiss"` or `"hold"`.

        Raises:
            NavigationError: The server could not be reached.
            ConditionError: The URL or the title is not the expected one.
        """
        from cdp_client.navigation.navigate import goto

        return await goto(
            self._tab,
            url,
            wait_until=wait_until,
            expect_url=expect_url,
            expect_title=expect_title,
            timeout=timeout,
            dialog=dialog,
        )

    async def go_back(
        self,
        *,
        wait_until: WaitUntil = "load",
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> NavigationResponse:
        """Go one page back in the tab's history, and wait as `goto` does. Also called `back`.

        Raises:
            NavigationError: There is no earlier page, or it could not be loaded.
        """
        from cdp_client.navigation.navigate import go_back

        return await go_back(self._tab, wait_until=wait_until, timeout=timeout, dialog=dialog)

    back = go_back

    async def go_forward(
        self,
        *,
        wait_until: WaitUntil = "load",
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> NavigationResponse:
        """Go one page forward in the history, and wait as `goto` does. Also called `forward`.

        Raises:
            NavigationError: There is no later page, or it could not be loaded.
        """
        from cdp_client.navigation.navigate import go_forward

        return await go_forward(self._tab, wait_until=wait_until, timeout=timeout, dialog=dialog)

    forward = go_forward

    async def reload(
        self,
        *,
        wait_until: WaitUntil = "load",
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
        resend: bool = False,
    ) -> NavigationResponse:
        """Load the page again, and wait as `goto` does.

        Reloading the answer to a form (a POST) would send the form twice, so it is refused
        unless `resend` is true.

        Raises:
            NavigationError: The server could not be reached.
        """
        from cdp_client.navigation.navigate import reload

        return await reload(
            self._tab, wait_until=wait_until, timeout=timeout, dialog=dialog, resend=resend
        )

    async def set_content(
        self,
        html: str,
        *,
        wait_until: WaitUntil = "load",
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> None:
        """Replace what the page shows with this HTML, and wait as `goto` does.

        The URL and the page's global variables stay. Refs to the old content go stale.
        """
        await self.main_frame.set_content(
            html, wait_until=wait_until, timeout=timeout, dialog=dialog
        )

    # Reading

    async def title(self, *, timeout: float | None = None) -> str:
        """The page's title as it is now."""
        from cdp_client.elements.document import read_title

        return await read_title(self._tab, self._tab.frames.main, timeout)

    async def content(self, *, timeout: float | None = None) -> str:
        """The main frame's HTML as it is now, with its doctype."""
        from cdp_client.elements.document import read_html

        return await read_html(self._tab, self._tab.frames.main, timeout)

    async def aria_snapshot(self, *, depth: int | None = None, timeout: float | None = None) -> str:
        """Like `Locator.aria_snapshot`, for the whole page without the inside of its frames."""
        from cdp_client.aria.tree import aria_snapshot

        return await aria_snapshot(self._tab, None, depth, timeout)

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
        """Read the page and its frames as a tree of roles and names. `print` shows it.

        Each control has a ref, such as `e5`, which `page.locator("e5")` acts on.

        Args:
            interactive: Keep only the controls.
            viewport: Read only what is on screen. Give this or `region`, not both.
            region: Read only this part of the page.
            urls: Add the targets of links.
            max_bytes: Cut the text to this size. The result's `next_token` leads to the rest.
            page_token: An earlier result's `next_token`, to get its next part.
            timeout: Seconds for the whole call.

        Raises:
            RegionNotFoundError: The page has no such region.
            PageTooLargeError: It is too large to read at once; read a region.
            StalePageTokenError: The page has navigated since the token was given.
        """
        from cdp_client.regions.snapshot import next_part, snapshot

        if page_token is not None:
            return next_part(self._tab, page_token, max_bytes)
        if viewport and region is not None:
            raise InvalidInputError("Give a region or the viewport, not both.")
        return await snapshot(
            self._tab,
            as_region("viewport" if viewport else region),
            interactive=interactive,
            urls=urls,
            max_bytes=max_bytes,
            timeout=timeout,
        )

    async def find(
        self,
        text: str | re.Pattern[str] | None = None,
        *,
        region: RegionLike | Locator | None = None,
        page_token: str | None = None,
        timeout: float | None = None,
    ) -> Matches:
        """Search the page or a region for a text, and list each place with its context and ref.

        It does not wait for the text to appear. A result holds about 2 KB; pass its
        `next_token` as `page_token` to get more.

        Raises:
            RegionNotFoundError: The page has no such region.
            StalePageTokenError: The page has navigated since the token was given.
        """
        from cdp_client.regions.snapshot import find_text

        return await find_text(self._tab, text, as_region(region), page_token, timeout)

    async def readable_text(
        self,
        *,
        region: RegionLike | Locator | None = None,
        max_bytes: int | None = None,
        page_token: str | None = None,
        timeout: float | None = None,
    ) -> ReadableText:
        """The words of the page and its frames, or of a region, in reading order.

        With `max_bytes` the text is cut to that size; pass the result's `next_token` as
        `page_token` to get the next part.

        Raises:
            RegionNotFoundError: The page has no such region.
            StalePageTokenError: The page has navigated since the token was given.
        """
        from cdp_client.regions.readable import readable_text

        part = as_region(region) if page_token is None else None
        return await readable_text(self._tab, part, max_bytes, page_token, timeout)

    async def audit(
        self,
        *,
        rules: str | Iterable[str] | None = None,
        ignore: str | Iterable[str] | None = None,
        timeout: float | None = None,
    ) -> Audit:
        """Report the controls that cannot be used with a keyboard or a screen reader.

        It reads the page as it is now, with its frames and shadow roots, and presses nothing.

        Args:
            rules: Apply only these of `no-name`, `no-label`, `no-role`, `no-keyboard`,
                `hidden-focusable` and `same-name`.
            ignore: Rules to leave out. With `unread`, a part that cannot be read is only a note.
            timeout: Seconds for the whole call.

        Raises:
            PageTooLargeError: The page is too large for a snapshot.
        """
        from cdp_client.audit.run import audit

        return await audit(self._tab, rules, ignore, timeout)

    async def extract(
        self,
        fields: FieldLike | Iterable[FieldLike] | None = None,
        region: RegionLike | Locator | None = None,
        *,
        scroll: bool = False,
        page_token: str | None = None,
        timeout: float | None = None,
    ) -> Facts:
        """Read named facts, such as the price, from the page or a region.

        A fact that the page lacks has the value None.

        Args:
            fields: Any of `title`, `price`, `cta`, `selected`, `slide`, `form`, `errors` and
                `tables`, or a name given to `register_extractor`. A field can carry a hint:
                `{"field": "price", "hint": {"textIncludes": "Total", "strategy": "dom"}}`.
            region: Read only this part of the page.
            scroll: Scroll a table that draws only the rows in view, to collect them all.
            page_token: An earlier result's `next_token`, to print more of that result.
            timeout: Seconds for the whole call.

        Raises:
            RegionNotFoundError: The page has no such region.
            ExtractorError: An extractor from another package failed.
        """
        from cdp_client.extraction.extract import extract, next_facts

        if page_token is not None:
            return next_facts(self._tab, page_token)
        return await extract(self._tab, fields, as_region(region), self, scroll, timeout)

    async def evaluate(
        self,
        script: str,
        *args: object,
        arg: object = ...,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> Any:
        """Run JavaScript in the page and return its value. A promise is awaited.

        `script` is an expression, or a function that is called with `args`:
        `await page.evaluate("(a, b) => a + b", 1, 2)`. Locators and handles may be among them.
        `arg` is Playwright's keyword for one argument.

        Raises:
            EvaluationError: The script threw, or its result cannot be sent back.
        """
        from cdp_client.elements.evaluate import run_script

        return await run_script(self._tab, None, script, with_arg(args, arg), timeout, dialog)

    async def evaluate_handle(
        self,
        script: str,
        *args: object,
        arg: object = ...,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> JSHandle:
        """As `evaluate`, but the result stays in the page."""
        from cdp_client.elements.evaluate import hold_script

        held = await hold_script(self._tab, None, script, with_arg(args, arg), timeout, dialog)
        return JSHandle(self._tab, held)

    # Locators. `locator` and the `get_by_*` methods come from `LocatorRoot`.

    def locator_from_ref(self, ref: str | None) -> Locator:
        """A locator for the element that a snapshot showed with this ref.

        Each use checks that the element is still what was shown, and raises `StaleRefError`
        if it is not.

        Raises:
            InvalidRefError: `ref` is not of the form `e5`.
        """
        from cdp_client.elements.selectors import ByRef

        return self._narrowed(ByRef(parse_ref(ref)))

    async def element_from_ref(self, ref: str | None, *, timeout: float | None = None) -> Element:
        """Find a ref's element now, with the ids that raw protocol commands need.

        Raises:
            InvalidRefError: The ref is malformed, or was never given out.
            StaleRefError: Its element is gone, or is no longer what was shown.
        """
        return await self.locator_from_ref(ref).element(timeout=timeout)

    # Input

    @cached_property
    def keyboard(self) -> Keyboard:
        """Sends keys to whatever has the focus."""
        from cdp_client.devices import Keyboard

        return Keyboard(self._tab)

    @cached_property
    def mouse(self) -> Mouse:
        """Moves and clicks at points of the viewport."""
        from cdp_client.devices import Mouse

        return Mouse(self._tab)

    @cached_property
    def touchscreen(self) -> Touchscreen:
        """Taps, swipes and pinches at points of the viewport."""
        from cdp_client.devices import Touchscreen

        return Touchscreen(self._tab)

    @cached_property
    def clipboard(self) -> Clipboard:
        """Reads and writes the text on the clipboard."""
        from cdp_client.devices import Clipboard

        return Clipboard(self._targets, self._tab)

    async def scroll(
        self,
        direction: Direction = "down",
        amount: float | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Scroll the page or, if it does not scroll, its largest pane.

        Args:
            direction: `"up"`, `"down"`, `"left"`, `"right"`, `"top"` or `"bottom"`.
            amount: CSS pixels. The default is most of a screenful.
            **options: What every action takes: `timeout`, `observe`, `dialog`, `prompt_text`.
        """
        from cdp_client.actions.pointer import scroll_page

        return await scroll_page(self._tab, direction, amount, options)

    # Finding controls by words

    async def scan(
        self,
        region: RegionLike | Locator | None = None,
        roles: str | Iterable[str] | None = None,
        query: str | None = None,
        ranking_mode: str | None = None,
        page_size: int | None = None,
        page_token: str | None = None,
        *,
        expand: bool | str = False,
        label_pixels: bool = False,
        timeout: float | None = None,
    ) -> ScanPage:
        """List the controls of the page or a region, best first, about 2 KB at a time.

        Args:
            region: List only this part of the page.
            roles: Keep only these roles, such as `["button", "link"]`.
            query: Words that the controls should fit.
            ranking_mode: `"semantic"` (the default), `"structural"`, `"visual"`, or a name
                given to `register_scorer`.
            page_size: The most controls in one result.
            page_token: An earlier result's `next_token`. Give it alone to go on.
            expand: Duplicates are listed once. True lists them all; a ref lists its own.
            label_pixels: Name nameless controls by the text in their pixels. It needs the
                `visual` extra.
            timeout: Seconds for the whole call.

        Raises:
            RegionNotFoundError: The page has no such region.
            ScorerError: A scorer from another package failed.
            StalePageTokenError: The page has navigated since the token was given.
        """
        from cdp_client.discovery.scan import scan

        return await scan(
            self._tab,
            as_region(region),
            roles=roles,
            query=query,
            ranking_mode=ranking_mode,
            expand=expand,
            label_pixels=label_pixels,
            page_size=page_size,
            token=page_token,
            timeout=timeout,
        )

    async def pick(
        self,
        hint: str | None = None,
        *,
        ref: str | None = None,
        region: RegionLike | Locator | None = None,
        roles: str | Iterable[str] | None = None,
        ranking_mode: str | None = None,
        label_pixels: bool = False,
        timeout: float | None = None,
    ) -> Picked:
        """Choose the one control that some words, or a ref, mean. Nothing is clicked.

        The result has the control's ref, box and chain (a selector that outlasts the page).
        If no control is a clear winner the result is false, and lists `candidates` instead.
        The other arguments are those of `scan`.

        Raises:
            ElementNotFoundError: No control fits the words at all.
            StaleRefError: The ref's element is gone, or is no longer what was shown.
        """
        from cdp_client.discovery.scan import pick

        return await pick(
            self._tab,
            hint,
            ref=ref,
            region=as_region(region),
            roles=roles,
            ranking_mode=ranking_mode,
            label_pixels=label_pixels,
            timeout=timeout,
        )

    async def follow_path(
        self,
        path: Sequence[str] | str,
        *,
        region: RegionLike | Locator | None = None,
        expect_url: Expected = None,
        expect_title: Expected = None,
        **options: Unpack[ActionOptions],
    ) -> Followed:
        """Go through menus, tabs and links by their labels, hovering or clicking as each needs.

        It waits for each label to appear. An error says which step failed and what was done.

        Args:
            path: The labels, as `["Products", "Laptops"]` or `"Products > Laptops"`.
            region: Where the first label is.
            expect_url: Where it must end: a part of the URL, a glob or a regular expression.
            expect_title: The same, for the title.
            **options: What every action takes: `timeout`, `observe`, `dialog`, `prompt_text`.

        Raises:
            ElementNotFoundError: A label did not appear.
            AmbiguousError: A label fits several items that lead to different places.
            ConditionError: The URL or the title is not the expected one.
        """
        from cdp_client.discovery.follow_path import follow_path

        return await follow_path(
            self._tab, path, as_region(region), expect_url, expect_title, options
        )

    async def primary_action(
        self,
        region: RegionLike | Locator | None = None,
        hint: str | None = None,
        *,
        dry_run: bool = False,
        **options: Unpack[ActionOptions],
    ) -> PrimaryAction:
        """Click the main button of a region, or else of the open dialog or the page.

        A button that is not known to be harmless, such as "Delete", is clicked only if `hint`
        names it. Otherwise the result is false, and has the button's `ref` and the `reason`.

        Args:
            region: Look only in this part of the page.
            hint: Words that the button should fit.
            dry_run: Say which it would be, and click nothing.
            **options: What every action takes: `timeout`, `observe`, `dialog`, `prompt_text`.

        Raises:
            ElementNotFoundError: No button stands out, or none fits the hint.
            AmbiguousError: Several stand out about equally.
            NotActionableError: The main button is disabled.
        """
        from cdp_client.discovery.click_primary import primary_action

        return await primary_action(self._tab, as_region(region), hint, dry_run, options)

    # Waiting

    async def wait_for_url(
        self,
        url: UrlPattern,
        *,
        wait_until: WaitUntil = "load",
        timeout: float | None = None,
    ) -> None:
        """Wait until the URL holds this text, or fits this glob, pattern or function.

        That page must also reach `wait_until`, as in `goto`.

        Raises:
            CdpTimeoutError: It did not in time.
        """
        from cdp_client.navigation.navigate import wait_for_url

        await wait_for_url(self._tab, url, wait_until, timeout)

    async def wait_for_load_state(
        self, state: WaitUntil = "load", *, timeout: float | None = None
    ) -> None:
        """Wait until the page reaches a stage of loading, as in `goto`, unless it already has.

        Raises:
            CdpTimeoutError: It did not in time.
        """
        from cdp_client.navigation.navigate import wait_for_stage

        await wait_for_stage(self._tab, state, timeout)

    async def wait_for_function(
        self, script: str, *args: object, arg: object = ..., timeout: float | None = None
    ) -> Any:
        """Run a script, as `evaluate` does, until its result is truthy, and return that.

        Raises:
            CdpTimeoutError: The result did not become truthy in time.
        """
        from cdp_client.elements.read import wait_for_function

        return await wait_for_function(self._tab, script, with_arg(args, arg), timeout)

    async def wait_for(self, condition: ConditionLike, *, timeout: float | None = None) -> None:
        """Wait until a `Condition`, such as `{"visible": "#done"}`, holds.

        Raises:
            ConditionError: It did not hold in time.
        """
        from cdp_client.chains.conditions import wait_for_condition

        await wait_for_condition(self._tab, condition, timeout)

    async def expect(self, condition: ConditionLike, *, timeout: float | None = None) -> None:
        """Assert that a `Condition` holds within five seconds, or within `timeout`.

        Raises:
            ConditionError: It did not hold in time. This is also an `AssertionError`.
        """
        from cdp_client.chains.conditions import expect_condition

        await expect_condition(self._tab, condition, timeout)

    def expecting(
        self, condition: ConditionLike, *, timeout: float | None = None
    ) -> AbstractAsyncContextManager[None]:
        """Wait for a `Condition` at the end of an `async with` block.

        Unlike with `wait_for`, a click made in the block counts for a `click` condition.

        Raises:
            ConditionError: It did not hold in time.
        """
        from cdp_client.chains.conditions import Condition, expecting

        return expecting(self._tab, Condition.from_data(condition), timeout)

    # Events. `on`, `once`, `expect_event` and the like come from `Emitter`.

    def _subject(self) -> Subject:
        from cdp_client.events.subjects import PageSubject

        return PageSubject(self)

    def expect_navigation(
        self,
        *,
        url: UrlPattern | None = None,
        wait_until: WaitUntil = "load",
        timeout: float | None = None,
    ) -> AbstractAsyncContextManager[Awaited[Response | None]]:
        """Wait until the page navigates during or after a block, and reaches `wait_until`.

        The value is the new page's response, or None if it has none, as after `pushState`.
        With `url`, a pattern as in `route`, other navigations do not count.

        Raises:
            NavigationError: The server could not be reached.
        """
        return self.main_frame.expect_navigation(url=url, wait_until=wait_until, timeout=timeout)

    def expect_request(
        self,
        url_or_predicate: str | re.Pattern[str] | Callable[[Request], object],
        *,
        timeout: float | None = None,
    ) -> AbstractAsyncContextManager[Awaited[Request]]:
        """Wait for a request that a block causes, as `expect_response` does for its response."""
        from cdp_client.events.waiting import expecting_traffic

        return expecting_traffic(self, "request", url_or_predicate, timeout)

    def expect_request_finished(
        self, predicate: Callable[[Request], object] | None = None, *, timeout: float | None = None
    ) -> AbstractAsyncContextManager[Awaited[Request]]:
        """Wait until a request has its whole response, as `expect_event` does."""
        return self.expect_event("requestfinished", predicate, timeout=timeout)

    def expect_console_message(
        self,
        predicate: Callable[[ConsoleMessage], object] | None = None,
        *,
        timeout: float | None = None,
    ) -> AbstractAsyncContextManager[Awaited[ConsoleMessage]]:
        """Wait for a console message, as `expect_event` does."""
        return self.expect_event("console", predicate, timeout=timeout)

    def expect_file_chooser(
        self,
        predicate: Callable[[FileChooser], object] | None = None,
        *,
        timeout: float | None = None,
    ) -> AbstractAsyncContextManager[Awaited[FileChooser]]:
        """Wait until the page asks for files, as `expect_event` does. No dialog is shown."""
        return self.expect_event("filechooser", predicate, timeout=timeout)

    def expect_websocket(
        self,
        predicate: Callable[[WebSocket], object] | None = None,
        *,
        timeout: float | None = None,
    ) -> AbstractAsyncContextManager[Awaited[WebSocket]]:
        """Wait until the page opens a WebSocket, as `expect_event` does."""
        return self.expect_event("websocket", predicate, timeout=timeout)

    # Dialogs

    @property
    def dialog(self) -> Dialog | None:
        """The alert, confirm or prompt that is open, if any."""
        return self._tab.dialog

    @property
    def dialogs(self) -> list[Dialog]:
        """The last twenty dialogs, oldest first, with how each was answered."""
        return list(self._tab.dialogs)

    async def accept_dialog(
        self, text: str | None = None, *, timeout: float | None = None
    ) -> Dialog:
        """Accept the open dialog, typing `text` if it is a prompt.

        An action answers the dialogs that it opens, unless it is given `dialog="hold"`.

        Raises:
            InvalidInputError: No dialog is open.
        """
        return await answer_in_time(self._tab, True, text, timeout)

    async def dismiss_dialog(self, *, timeout: float | None = None) -> Dialog:
        """Cancel the open dialog.

        Raises:
            InvalidInputError: No dialog is open.
        """
        return await answer_in_time(self._tab, False, None, timeout)

    # Popups and downloads

    async def opener(self, *, timeout: float | None = None) -> Page | None:
        """The page that opened this one; None if there is none, or it has closed."""
        from cdp_client.contexts.new_tabs import attach_to_opener

        tab = await attach_to_opener(self._targets, self._tab, timeout)
        return None if tab is None else self._page_of(tab)

    def expect_popup(
        self, predicate: Callable[[Page], object] | None = None, *, timeout: float | None = None
    ) -> AbstractAsyncContextManager[Awaited[Page]]:
        """Wait for the first tab or window that the page opens during or after a block.

        For example::

            async with page.expect_popup() as info:
                await page.get_by_text("Help").click()
            popup = await info.value

        Raises:
            CdpTimeoutError: None opened in time, or its server did not answer.
        """
        from cdp_client.events.waiting import expecting

        return expecting(self._subject(), "popup", predicate, timeout, what="a popup")

    @property
    def downloads(self) -> list[Download]:
        """The last fifty downloads, oldest first."""
        return list(self._tab.downloads)

    def expect_download(
        self,
        predicate: Callable[[DownloadedFile], object] | None = None,
        *,
        folder: str | os.PathLike[str] | None = None,
        timeout: float | None = None,
    ) -> AbstractAsyncContextManager[Awaited[DownloadedFile]]:
        """Wait until the first download that begins during or after a block has ended.

        For example::

            async with page.expect_download() as info:
                await page.get_by_text("Export").click()
            await (await info.value).save_as("report.csv")

        `predicate` chooses among several downloads, each as it begins.
        The file goes to `folder`, else to the context's `downloads_path`, else to a folder that
        lasts as long as the connection. Afterwards the browser's settings are as before.

        Raises:
            CdpTimeoutError: None began in time, or it was not complete and was cancelled.
        """
        from cdp_client.contexts.downloads import expecting_download

        return expecting_download(self._targets, self._tab, folder, timeout, self, predicate)

    # Console and network

    async def console_messages(
        self, *, clear: bool = False, timeout: float | None = None
    ) -> Entries[ConsoleMessage]:
        """The latest console messages, oldest first. `clear` then empties the log.

        The first call starts the log, with the messages of the page that is open then.
        """
        from cdp_client.network.console import read_console

        return await read_console(self._tab, thrown=False, clear=clear, timeout=timeout)

    async def page_errors(
        self, *, clear: bool = False, timeout: float | None = None
    ) -> Entries[PageError]:
        """The latest uncaught exceptions and rejections, kept as `console_messages` are."""
        from cdp_client.network.console import read_errors

        return await read_errors(self._tab, clear=clear, timeout=timeout)

    async def requests(
        self, *, clear: bool = False, timeout: float | None = None
    ) -> Entries[Request]:
        """The latest requests, oldest first. `clear` then empties the log.

        The first call starts the log, so make it before the page loads.
        """
        from cdp_client.network.request_log import read_requests

        return await read_requests(self._tab, clear=clear, timeout=timeout)

    def expect_response(
        self,
        url_or_predicate: str | re.Pattern[str] | Callable[[Response], object],
        *,
        timeout: float | None = None,
    ) -> AbstractAsyncContextManager[Awaited[Response]]:
        """Wait for a response that an `async with` block causes.

        For example::

            async with page.expect_response("**/api/orders") as info:
                await page.get_by_text("Save").click()
            response = await info.value

        Args:
            url_or_predicate: A URL glob, a regular expression, or a function that takes a
                `Response` and says whether it is the one.
            timeout: Seconds to wait.

        Raises:
            CdpTimeoutError: No such response came in time.
        """
        from cdp_client.events.waiting import expecting_traffic

        return expecting_traffic(self, "response", url_or_predicate, timeout)

    async def wait_for_response(
        self,
        url_or_predicate: str | re.Pattern[str] | Callable[[Response], object],
        *,
        timeout: float | None = None,
    ) -> Response:
        """Wait for the next response that fits, as in `expect_response`.

        If the request log was on, one that came since the latest action began counts too.

        Raises:
            CdpTimeoutError: No such response came in time.
        """
        from cdp_client.events.waiting import wait_for_response

        return await wait_for_response(self, url_or_predicate, timeout)

    async def route(
        self,
        url: UrlPattern,
        handler: Handler,
        *,
        times: int | None = None,
        timeout: float | None = None,
    ) -> None:
        """Hand the matching requests of this tab and its popups to a function.

        The newest route is asked first. If its handler raises, or no answer comes within the page's
        timeout, the request is aborted and the cause goes to the logger `cdp_client.route`.

        Args:
            url: A glob such as `"**/api/*"`, a regular expression, or a function of the URL.
            handler: Takes a `Route`, and fulfills, aborts or continues it. It may be async.
            times: Remove the route after this many requests.
            timeout: Seconds for setting the route up.
        """
        from cdp_client.contexts.requests import add_route

        await add_route(self._targets, self._tab, url, handler, times, timeout)

    async def route_from_har(
        self,
        har: str | os.PathLike[str],
        *,
        url: UrlFilter = None,
        not_found: Literal["abort", "fallback"] | None = None,
        update: bool | None = None,
        timeout: float | None = None,
    ) -> None:
        """Answer the requests of this tab and its popups from a HAR file, or record one.

        Args:
            har: The file, or a zip of it.
            url: A glob or regular expression for the requests that are meant. By default, all.
            not_found: `"abort"`, the default, or `"fallback"` to let a request go on that the
                file lacks.
            update: Record the file instead. It is written when the context closes, or when you
                leave the browser.
            timeout: Seconds for setting it up.

        Raises:
            InvalidInputError: The file cannot be read, or with `update` be written.
        """
        from cdp_client.contexts.har import route_tab_from_har

        await route_tab_from_har(
            self._targets, self._tab, har, timeout, url=url, not_found=not_found, update=update
        )

    async def unroute(
        self,
        url: UrlPattern | None = None,
        handler: Handler | None = None,
        *,
        behavior: Behavior | None = None,
    ) -> None:
        """Remove the routes with this pattern and handler; with neither, all of them.

        Also called `unroute_all`. Requests that their handlers left unanswered go on. Handlers
        that are still running may finish: `behavior="wait"` waits for them, and `"ignoreErrors"`
        keeps their errors out of the log.
        """
        from cdp_client.contexts.requests import remove_routes

        await remove_routes(self._tab, url, handler, behavior)

    unroute_all = unroute

    async def set_extra_http_headers(
        self,
        headers: Mapping[str, str],
        *,
        origin: str | None = None,
        timeout: float | None = None,
    ) -> None:
        """Add headers to the requests of this tab and its popups, in place of those set before.

        They go to every site unless you give an `origin`, such as `"https://example.com"`.
        """
        from cdp_client.contexts.requests import set_headers

        await set_headers(self._targets, self._tab, headers, origin, timeout)

    async def set_http_credentials(
        self,
        username: str | Mapping[str, str] | None,
        password: str | None = None,
        *,
        origin: str | None = None,
        proxy: bool = False,
        timeout: float | None = None,
    ) -> None:
        """Answer the HTTP authentication of one origin, or of the proxy.

        Args:
            username: The name, or a dict of `username`, `password` and `origin`. None stops
                answering.
            password: The password.
            origin: Who is told. By default it is the page's origin or, in a blank tab, that of
                the next URL opened.
            proxy: Answer the proxy instead of a site.
            timeout: Seconds for the whole call.
        """
        from cdp_client.contexts.requests import set_credentials

        await set_credentials(
            self._targets,
            self._tab,
            username,
            password,
            origin=origin,
            proxy=proxy,
            timeout=timeout,
        )

    # Emulation

    @property
    def viewport_size(self) -> ViewportSize | None:
        """The emulated size of the viewport; None if it is the window's own."""
        from cdp_client.emulation.apply import Environment

        return self._tab.part(Environment).settings.get("viewport")

    async def emulate(self, *, timeout: float | None = None, **settings: Unpack[Emulation]) -> None:
        """Change what this tab and its frames are told about the device, until you disconnect.

        A setting that is left out stays, and None gives the browser's own value back. If one
        is refused, none is changed.

        Args:
            timeout: Seconds for the whole call.
            **settings: `device`, such as `"Pixel 7"`, which stands for `viewport`,
                `device_scale_factor`, `is_mobile`, `has_touch` and `user_agent`; `locale`,
                `timezone_id`, `color_scheme`, `media`, `reduced_motion`, `geolocation`,
                `offline` and `network`, such as `"slow-4g"`.
        """
        from cdp_client.emulation.apply import change_settings

        await change_settings(self._tab, settings, timeout)

    async def set_viewport_size(
        self, viewport_size: ViewportSize | None, *, timeout: float | None = None
    ) -> None:
        """Emulate a size such as `{"width": 390, "height": 844}`. None ends that."""
        await self.emulate(viewport=viewport_size, timeout=timeout)

    async def emulate_media(
        self,
        *,
        color_scheme: ColorScheme | Literal["null"] | EllipsisType | None = ...,
        media: Media | Literal["null"] | EllipsisType | None = ...,
        reduced_motion: ReducedMotion | Literal["null"] | EllipsisType | None = ...,
        timeout: float | None = None,
    ) -> None:
        """Change what style sheets are told. None or `"null"` gives a setting's own value back.

        Args:
            color_scheme: `"light"`, `"dark"` or `"no-preference"`.
            media: `"screen"` or `"print"`.
            reduced_motion: `"reduce"` or `"no-preference"`.
            timeout: Seconds for the whole call.
        """
        from cdp_client.emulation.settings import media_changes

        changes = media_changes(
            color_scheme=color_scheme, media=media, reduced_motion=reduced_motion
        )
        await self.emulate(timeout=timeout, **changes)

    async def add_init_script(
        self,
        script: str | None = None,
        *,
        path: str | os.PathLike[str] | None = None,
        timeout: float | None = None,
    ) -> None:
        """Run JavaScript in each new document of every frame, before the page's own scripts.

        Give the `script` itself, or the `path` of a file that holds it.
        """
        from cdp_client.contexts.lifecycle import script_source
        from cdp_client.emulation.apply import add_init_script

        await add_init_script(self._tab, script_source(script, path), timeout)

    async def add_script_tag(
        self,
        *,
        url: str | None = None,
        path: str | os.PathLike[str] | None = None,
        content: str | None = None,
        type: str | None = None,
        timeout: float | None = None,
    ) -> Element:
        """Add a `<script>` to the page, wait until it has loaded, and return it.

        Give one of `url`, `path` and `content`. `type="module"` makes it a module.

        Raises:
            EvaluationError: It could not be loaded, or the page's security policy forbids it.
        """
        return await self.main_frame.add_script_tag(
            url=url, path=path, content=content, type=type, timeout=timeout
        )

    async def add_style_tag(
        self,
        *,
        url: str | None = None,
        path: str | os.PathLike[str] | None = None,
        content: str | None = None,
        timeout: float | None = None,
    ) -> Element:
        """Add a style sheet to the page, as `add_script_tag` adds a script."""
        return await self.main_frame.add_style_tag(
            url=url, path=path, content=content, timeout=timeout
        )

    async def expose_function(
        self, name: str, callback: Callable[..., Any], *, timeout: float | None = None
    ) -> None:
        """Let the scripts of every frame call a plain or async function, as `window[name]`.

        They get a promise of its result, which an exception rejects. It outlasts navigations, and
        is removed when we disconnect. Any site that the tab shows can call it.

        Raises:
            InvalidInputError: The page or its context has exposed a function of this name.
        """
        from cdp_client.additions.exposed_functions import expose_in_tab

        await expose_in_tab(self._targets, self._tab, name, callback, timeout)

    # Pictures

    async def screenshot(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        full_page: bool = False,
        region: RegionLike | Locator | None = None,
        annotate: bool = False,
        timeout: float | None = None,
    ) -> bytes:
        """Take a picture of the viewport, and return its bytes. Any scrolling is undone.

        Args:
            path: Also save it here. It is a PNG, unless this ends in `.jpg` or `.jpeg`.
            full_page: Picture the whole page. Give this or `region`, not both.
            region: Picture an element or another part of the page.
            annotate: Draw the controls' refs on it.
            timeout: Seconds for the whole call.

        Raises:
            RegionNotFoundError: The page has no such region.
            NotActionableError: The region is not shown.
        """
        from cdp_client.screenshots.take import screenshot

        part = as_region(region)
        shot = await screenshot(
            self._tab, path, part, full_page=full_page, annotate=annotate, timeout=timeout
        )
        return shot.data

    async def highlight(
        self, region: RegionLike | Locator, *, seconds: float = 2.0, timeout: float | None = None
    ) -> dict[str, float]:
        """Scroll to a region, mark it for the person at the browser, and wait for `seconds`.

        Returns:
            Its `x`, `y`, `width` and `height` in the viewport.

        Raises:
            RegionNotFoundError: The page has no such region.
            NotActionableError: The region is not shown.
        """
        from cdp_client.screenshots.highlight import highlight

        return (await highlight(self._tab, as_region(region), seconds, timeout))._asdict()

    async def pdf(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        timeout: float | None = None,
        **options: Unpack[PdfOptions],
    ) -> bytes:
        """Print the page to a PDF, and return its bytes.

        Args:
            path: Also save it here.
            timeout: Seconds for the whole call.
            **options: `format` (such as `"A4"`), `width`, `height`, `margin`, `landscape`,
                `scale`, `page_ranges`, `print_background`, `prefer_css_page_size`,
                `display_header_footer`, `header_template` and `footer_template`. A length is
                a number of CSS pixels, or text such as `"2cm"`.

        Raises:
            UnsupportedError: This host cannot print.
        """
        from cdp_client.emulation.pdf import print_page

        return await print_page(self._tab, path, options, timeout)

    # Pixels, for what is only drawn, as on a canvas

    async def visual_scan(
        self,
        region: RegionLike | Locator | None = None,
        pattern: str | re.Pattern[str] | None = None,
        page_size: int | None = None,
        page_token: str | None = None,
        *,
        ranking_mode: str | None = None,
        language: str | None = None,
        timeout: float | None = None,
    ) -> VisualScan:
        """List the buttons, texts and shapes on screen, read from pixels, each with a ref.

        It needs the `visual` extra. The best come first, about 2 KB at a time.

        Args:
            region: Read only this part of the page.
            pattern: Keep those that are like these words, or that this regular expression finds.
            page_size: The most items in one result.
            page_token: An earlier result's `next_token`, to go on.
            ranking_mode: As for `scan`.
            language: The language of the text, such as `"ru"`; by default the page's `lang`. It
                holds for all reading of pixels until the tab loads another document.
            timeout: Seconds for the whole call.

        Raises:
            RegionNotFoundError: The page has no such region.
            NotActionableError: The region is not shown.
            UnsupportedError: The language is not installed. The hint says how to install it.
        """
        from cdp_client.visual.scan import visual_scan

        return await visual_scan(
            self._tab,
            as_region(region),
            pattern,
            page_size,
            page_token,
            ranking_mode=ranking_mode,
            language=language,
            timeout=timeout,
        )

    async def pointer(
        self,
        x: float,
        y: float,
        intent: str | None = None,
        *,
        action: PointerAction | None = None,
        **options: Unpack[ActionOptions],
    ) -> RefStatus:
        """Get a ref for what is at a point. No input is sent unless you name an action.

        Args:
            x: CSS pixels from the left of the viewport.
            y: CSS pixels from its top.
            intent: Words for what should be there, such as `"Save"`. Just the name of an action
                counts as `action`.
            action: Then do this to it: `"click"`, `"dblclick"` or `"hover"`.
            **options: What every action takes: `timeout`, `observe`, `dialog`, `prompt_text`.

        Raises:
            NotActionableError: What is there does not fit `intent`.
        """
        from cdp_client.visual.ref_commands import pointer

        return await pointer(self._tab, x, y, intent, action, options)

    async def promote(self, ref: str, *, timeout: float | None = None) -> RefStatus:
        """Tie a ref that names pixels to the element that draws them, so that it follows it.

        If there is no such element, the result's `note` says why.

        Raises:
            InvalidRefError: The ref is malformed, or was never given out.
            StaleRefError: What it named is gone.
        """
        from cdp_client.visual.ref_commands import promote_ref

        return await promote_ref(self._tab, ref, timeout)

    async def verify_ref(self, ref: str, *, timeout: float | None = None) -> RefStatus:
        """Say what any ref names now, and where. The result is false if the ref is stale.

        Raises:
            InvalidRefError: The ref is malformed, or was never given out.
        """
        from cdp_client.visual.ref_commands import verify_ref

        return await verify_ref(self._tab, ref, timeout)

    async def invalidate_ref(self, ref: str) -> RefStatus:
        """Make a ref stale for good. What it named gets a new one when it is next seen.

        Raises:
            InvalidRefError: The ref is malformed, or was never given out.
        """
        from cdp_client.visual.ref_commands import invalidate_ref

        return invalidate_ref(self._tab, ref)

    def promotion_settings(self, **changes: float | bool) -> PromotionSettings:
        """Change any fields of this tab's `PromotionSettings`, and return them all."""
        from cdp_client.visual.ref_commands import promotion_settings

        return promotion_settings(self._tab, changes)

    def promotion_log(self) -> PromotionLog:
        """This tab's latest promotions, verifications and expiries of refs, for debugging."""
        from cdp_client.visual.ref_commands import promotion_log

        return promotion_log(self._tab)

    # Flows

    def record(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        id: str | None = None,
        label: str | None = None,
    ) -> AbstractAsyncContextManager[Recorder]:
        """Record what a person or your code does during an `async with` block, for `replay`.

        It follows this tab and new ones.

        Args:
            path: The manifest to write after every step. If it exists, the flow is added to it
                as a new target. Without a path, read the steps from the `Recorder`.
            id: The target's id, by which `replay` chooses it.
            label: A name for people to read.

        Raises:
            ManifestError: The file exists and is not a manifest.
        """
        from cdp_client.recorder.recorder import record

        return record(self._tab, self._targets, path, id=id, label=label)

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
        """Run the recorded steps of a manifest, waiting for each step's element and condition.

        Args:
            manifest: A file's path, a dict or a `Manifest`.
            target_id: Run only this target. By default all are run, in order.
            variables: Values for the manifest's variables.
            secrets: Values for its secrets. They are masked in every output.
            url: Start here instead of at the manifest's URL.
            timeout: Seconds for each step.
            on_progress: Called with a line of text for each step.

        Raises:
            ManifestError: The manifest is wrong. Nothing was done.
            FlowError: A step failed, and the later ones were not run.
        """
        from cdp_client.flows.plan import ReplayPlan
        from cdp_client.flows.replay import replay

        plan = ReplayPlan(manifest, target_id, variables=variables, secrets=secrets, url=url)
        return await replay(self._tab, self._targets, plan, timeout, on_progress)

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
        """Check a manifest against the page: each target is ok, drifted, ambiguous or broken.

        Args:
            manifest: A file's path, a dict or a `Manifest`.
            target_id: Check only this target.
            variables: Values for the manifest's variables.
            secrets: Values for its secrets. They are masked in every output.
            url: Start here instead of at the manifest's URL.
            walk: Run the steps too. Without it, nothing is clicked or typed.
            update: Rewrite the file's drifted selectors, those that only a fallback still finds.
            strict: Count a drifted target as a failure.
            timeout: Seconds for each step.
            on_progress: Called with a line of text as it goes.

        Raises:
            ManifestError: The manifest is wrong. Nothing was done.
        """
        from cdp_client.flows.plan import ReplayPlan
        from cdp_client.flows.validate import validate

        plan = ReplayPlan(
            manifest,
            target_id,
            variables=variables,
            secrets=secrets,
            url=url,
            acts=walk,
            is_validation=True,
        )
        return await validate(
            self._tab,
            self._targets,
            plan,
            update=update,
            strict=strict,
            timeout=timeout,
            on_progress=on_progress,
        )


def page_of(tab: Tab, targets: Targets, context_of: ContextOf) -> Page:
    """The one `Page` of a tab."""
    if not isinstance(tab.public_page, Page):
        tab.public_page = Page(tab, targets, context_of)
    return tab.public_page


def tab_of(page: Page) -> Tab:
    """The tab behind a page, for the front ends of this package."""
    return page._tab
