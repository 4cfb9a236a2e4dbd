"""Generated from the async classes by `python -m scripts.sync_api`. Do not edit."""

# mypy: disable-error-code="empty-body, return"
# ruff: noqa: E501, RUF100
from __future__ import annotations

from typing import TYPE_CHECKING, Generic, TypeVar, overload

from cdp_client.sync_api.objects import Opened, SyncObject, function_of, value_of

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
    from contextlib import AbstractContextManager
    from os import PathLike
    from pathlib import Path
    from re import Pattern
    from types import EllipsisType
    from typing import Any, Literal, Self, Unpack

    from cdp_client import (
        AccessDeniedError,
        AmbiguousError,
        Audit,
        BodyUnavailableError,
        BrowserClosedError,
        BrowserNotFoundError,
        BrowserTooOldError,
        Candidate,
        CdpError,
        CdpTimeoutError,
        Chain,
        ClippiExport,
        Condition,
        ConditionError,
        Description,
        DialogOpenError,
        Download,
        ElementNotFoundError,
        EvaluationError,
        EventOverflowError,
        Exploration,
        ExtractorError,
        Fact,
        Facts,
        FilePayload,
        Finding,
        FlowError,
        FrameDetachedError,
        Geolocation,
        HttpStatusError,
        InvalidInputError,
        InvalidRefError,
        KeeperError,
        LaunchError,
        Manifest,
        ManifestError,
        Matches,
        NavigationError,
        NetworkSpeed,
        NoBrowserError,
        Node,
        NotActionableError,
        NotAPageError,
        NotCdpEndpointError,
        NothingListeningError,
        OptionNotFoundError,
        OutputError,
        PageChangedError,
        PageTooLargeError,
        Picked,
        PromotionEvidence,
        PromotionSettings,
        ProtocolError,
        ReadableText,
        RegionNotFoundError,
        ReplayReport,
        ScanItem,
        ScanPage,
        SchemaMismatchError,
        ScorerError,
        Signals,
        Snapshot,
        SnapshotDiff,
        StalePageTokenError,
        StaleRefError,
        Strategy,
        TabBlockedError,
        TabClosedError,
        TabCrashedError,
        TabInfo,
        TabNotFoundError,
        UnsupportedError,
        ValidationReport,
        ValueRejectedError,
        ViewportSize,
        VisualItem,
        VisualScan,
        WebSocketMessage,
        export_clippi,
        load_manifest,
    )
    from cdp_client.actions.gestures import SwipeDirection
    from cdp_client.actions.mouse import Button
    from cdp_client.actions.run import ActionOptions
    from cdp_client.actions.scroll import Direction
    from cdp_client.actions.set_value import Value
    from cdp_client.actions.upload import Files
    from cdp_client.assertions.wanted import Text, Texts
    from cdp_client.chains.conditions import ConditionLike
    from cdp_client.contexts.cookies import Filter
    from cdp_client.contexts.storage import StateLike
    from cdp_client.elements.chain import ChainLike
    from cdp_client.elements.read import WaitState
    from cdp_client.elements.selectors import Wording
    from cdp_client.emulation.pdf import PdfOptions
    from cdp_client.emulation.settings import ColorScheme, Emulation, Media, ReducedMotion
    from cdp_client.extraction.facts import FieldLike
    from cdp_client.extraction.facts import Strategy as Strategy_
    from cdp_client.extraction.from_tree import Path as Path_
    from cdp_client.flows.manifest import Step
    from cdp_client.flows.plan import ManifestLike
    from cdp_client.model.node import State
    from cdp_client.model.refs import RefCounter
    from cdp_client.navigation.attempt import WaitUntil
    from cdp_client.navigation.navigate import Expected
    from cdp_client.network.log_buffer import Entries
    from cdp_client.network.patterns import UrlFilter, UrlPattern
    from cdp_client.network.routing import Behavior, Handler
    from cdp_client.protocol import Command, Event
    from cdp_client.regions.spec import Region, RegionLike
    from cdp_client.tab.activity import DialogPolicy
    from cdp_client.tab.results import FailedRequest, NavigationKind
    from cdp_client.util.files import FilePath
    from cdp_client.util.flag import Flag
    from cdp_client.util.geometry import Box, Point
    from cdp_client.util.proxy import ProxyLike
    from cdp_client.visual.evidence import PromotionLog
    from cdp_client.visual.ref_commands import PointerAction
    from cdp_client.wire.endpoint import EndpointLike
    from cdp_client.wire.session import RawEvent
__all__ = [
    "AccessDeniedError",
    "ActionResult",
    "AmbiguousError",
    "Audit",
    "Awaited",
    "BodyUnavailableError",
    "Browser",
    "BrowserClosedError",
    "BrowserContext",
    "BrowserNotFoundError",
    "BrowserTooOldError",
    "CallToAction",
    "Candidate",
    "CdpError",
    "CdpTimeoutError",
    "Chain",
    "Clipboard",
    "ClippiExport",
    "Condition",
    "ConditionError",
    "ConsoleMessage",
    "Description",
    "Dialog",
    "DialogOpenError",
    "Download",
    "DownloadedFile",
    "Element",
    "ElementNotFoundError",
    "Emitter",
    "EvaluationError",
    "EventOverflowError",
    "EventStream",
    "Expect",
    "Exploration",
    "ExtractorError",
    "Fact",
    "Facts",
    "FileChooser",
    "FilePayload",
    "Finding",
    "FlowError",
    "Followed",
    "Frame",
    "FrameDetachedError",
    "FrameLocator",
    "Geolocation",
    "HttpStatusError",
    "InvalidInputError",
    "InvalidRefError",
    "JSHandle",
    "KeeperError",
    "Keyboard",
    "LaunchError",
    "Locator",
    "LocatorAssertions",
    "LocatorRoot",
    "Manifest",
    "ManifestError",
    "Matches",
    "Mouse",
    "Navigation",
    "NavigationError",
    "NavigationResponse",
    "NetworkSpeed",
    "NoBrowserError",
    "NoResponse",
    "Node",
    "NotAPageError",
    "NotActionableError",
    "NotCdpEndpointError",
    "NothingListeningError",
    "OptionNotFoundError",
    "OutputError",
    "Page",
    "PageAssertions",
    "PageChangedError",
    "PageError",
    "PageResult",
    "PageTooLargeError",
    "Picked",
    "PrimaryAction",
    "PromotionEvidence",
    "PromotionSettings",
    "ProtocolError",
    "ReadableText",
    "Recorder",
    "RefStatus",
    "RegionNotFoundError",
    "ReplayReport",
    "Request",
    "Response",
    "Route",
    "ScanItem",
    "ScanPage",
    "SchemaMismatchError",
    "ScorerError",
    "Session",
    "Signals",
    "Snapshot",
    "SnapshotDiff",
    "Source",
    "StalePageTokenError",
    "StaleRefError",
    "Strategy",
    "TabBlockedError",
    "TabClosedError",
    "TabCrashedError",
    "TabInfo",
    "TabNotFoundError",
    "Touchscreen",
    "Tracing",
    "UnsupportedError",
    "ValidationReport",
    "ValueRejectedError",
    "ViewportSize",
    "VisualItem",
    "VisualScan",
    "WebSocket",
    "WebSocketMessage",
    "connect",
    "expect",
    "export_clippi",
    "launch",
    "load_manifest",
    "register_extractor",
    "register_scorer",
    "snapshot_many",
]
T = TypeVar("T")
E = TypeVar("E")
R = TypeVar("R")
E_ = TypeVar("E_", bound="Event")


class ActionResult(SyncObject, of="cdp_client.tab.results.ActionResult"):
    """What an action was done to, and what came of it. `print` shows it in a few lines.

    Attributes:
        action: What was done, such as `click`.
        role: The element's role.
        name: The element's accessible name.
        ref: The element's ref.
        healed: The ref's element had been replaced, and the action went to its one successor.
        renamed_from: The name that the snapshot showed, if the element now has another.
        strategy: For a chain, the type of the strategy that matched.
        strategy_index: That strategy's place in the chain, from 0.
        value: What the control holds now; masked for a password or a secret.
        notes: Anything else worth knowing, as sentences.
        navigation: The navigation that it caused, if any.
        new_tabs: The tabs that it opened.
        downloads: The downloads that it began.
        dialogs: The dialogs that it opened, with how each was answered.
        diff: With `observe=True`, what changed on the page.
        alerts: With `observe=True`, the alerts that came and went.
        failed_requests: With `observe=True`, the requests that failed.
    """

    action: str
    role: str
    name: str
    ref: str | None
    healed: bool
    renamed_from: str | None
    strategy: str | None
    strategy_index: int | None
    value: str | None
    notes: list[str]
    navigation: Navigation | None
    new_tabs: list[TabInfo]
    downloads: list[Download]
    dialogs: list[Dialog]
    diff: SnapshotDiff | None
    alerts: list[str]
    failed_requests: list[FailedRequest]

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with secrets in URLs masked."""


class Awaited(SyncObject, Generic[T], of="cdp_client.contexts.awaited.Awaited"):
    """What a block such as `expect_event` waits for. `info.value` gives it."""

    @property
    def value(self) -> T:
        """What the event gave. Inside the block, this waits for it.

        Raises:
            CdpTimeoutError: It did not come in time.
        """

    def is_done(self) -> bool:
        """Whether the event has come, or the wait has failed."""


class Browser(Opened, of="cdp_client.browser.Browser"):
    """A connected browser. Get one from `connect` or `launch`.

    Attributes:
        version: The browser's name and version.
        address: Where it is connected to.
        pid: Its process id if `launch` started it, or else None.
    """

    version: str
    address: str
    pid: int | None

    @property
    def session(self) -> Session:
        """The browser's own protocol session, for raw commands that concern no one tab."""

    @property
    def ref_counter(self) -> RefCounter:
        """Numbers the refs of all tabs. Carry it over to keep refs distinct across connections."""

    @property
    def is_connected(self) -> Flag:
        """Whether the connection is still open. `is_connected()` works too."""

    def tabs(self, *, timeout: float | None = None) -> list[TabInfo]:
        """List the open tabs, without attaching to any."""

    def page(self, match: str | None = None, *, timeout: float | None = None) -> Page:
        """Attach to a tab that is already open, and wait until it answers.

        Args:
            match: The tab's id, or a part of its URL or title. By default, the tab in front.
            timeout: Seconds for the whole call.

        Raises:
            TabNotFoundError: No tab matches, or several do.
            TabBlockedError: The tab does not answer, as when it already shows a dialog.
        """

    def new_page(self, url: str | None = None, *, timeout: float | None = None) -> Page:
        """Open a tab without taking the user's focus. With a `url`, wait until that has loaded.

        Raises:
            UnsupportedError: This host cannot open tabs; use `page()`.
            NavigationError: The server could not be reached. The tab is closed again.
        """

    @property
    def contexts(self) -> list[BrowserContext]:
        """The browser's own context, then those that `new_context` has open."""

    def new_context(
        self,
        *,
        base_url: str | None = None,
        ignore_https_errors: bool = False,
        storage_state: StateLike | None = None,
        proxy: ProxyLike | None = None,
        downloads_path: str | PathLike[str] | None = None,
        extra_http_headers: Mapping[str, str] | None = None,
        http_credentials: Mapping[str, str] | None = None,
        record_har_path: str | PathLike[str] | None = None,
        record_har_url_filter: UrlFilter = None,
        record_har_content: Literal["embed", "omit"] | None = None,
        permissions: Iterable[str] | None = None,
        timeout: float | None = None,
        **emulation: Unpack[Emulation],
    ) -> BrowserContext:
        """Make a set of tabs with cookies and storage of their own.

        Use it with `with`. It is disposed of when the block ends, on `close()`,
        or when the connection ends.

        Args:
            base_url: What relative URLs are joined to, in `goto`, `to_have_url` and URL patterns.
            ignore_https_errors: Accept any certificate, even if the browser as a whole does not.
            storage_state: A saved login to start with: a file or dict from `storage_state()`.
            proxy: The proxy that its requests go through.
            downloads_path: The folder for its downloads.
            extra_http_headers: Headers to send to every site.
            http_credentials: A dict of `username`, `password` and `origin`.
            record_har_path: A HAR file to write its requests to when it closes, secrets masked.
            record_har_url_filter: A glob or regular expression for the URLs to record.
            record_har_content: `"omit"` leaves the bodies of responses out of the HAR.
            permissions: Those to grant to every site, as `grant_permissions` does.
            timeout: Seconds for making it.
            **emulation: The settings of `Page.emulate`, for all its tabs.

        Raises:
            UnsupportedError: This host cannot make contexts.
        """

    def explore(
        self,
        url: str,
        path: str | PathLike[str] | None = None,
        *,
        storage_state: StateLike | None = None,
        depth: int = 3,
        max_pages: int = 100,
        max_time: float = 300,
        timeout: float | None = None,
        on_progress: Callable[[str], object] | None = None,
    ) -> Exploration:
        """Find an app's controls and the clicks that lead to each, and make a manifest of them.

        It works in a context of its own, submits no form, and lets out only GET and HEAD requests.

        Args:
            url: Where to start. It stays on that site.
            path: The manifest to write or add to. It is written even if the call is cancelled.
            storage_state: A saved login: a file or dict from `storage_state()`.
            depth: The most clicks before a control shows.
            max_pages: The most pages to visit.
            max_time: Seconds after which it stops with what it has.
            timeout: Seconds for each step.
            on_progress: Called with a line of text as it goes.

        Raises:
            ManifestError: The file exists and is not a manifest. Nothing was done.
            NavigationError: The start page did not load, or led to another site.
            UnsupportedError: This host cannot make contexts.
        """


class CallToAction(SyncObject, of="cdp_client.discovery.primary_action.CallToAction"):
    """A button or link that may be the main one of a page or a region.

    Attributes:
        ref: Its ref.
        role: Its role.
        name: Its accessible name.
        context: The label of the row or card that it is in.
        score: From 0 to 1, by its looks, wording and place, and by the hint if there is one.
        destructive: It may do harm. Anything that is not known to be harmless counts.
        disabled: It cannot be used now.
    """

    ref: str
    role: str
    name: str
    context: str
    score: float
    destructive: bool
    disabled: bool


class Clipboard(SyncObject, of="cdp_client.devices.Clipboard"):
    """`page.clipboard`: the text on the browser's clipboard, which all its tabs share.

    It works on any page, and grants that page nothing. What a person had on the clipboard is put
    back when you disconnect. A host that keeps its clipboard closed raises `UnsupportedError`.
    """

    def read_text(self, *, timeout: float | None = None) -> str:
        """The text, or `""` if it holds none."""

    def write_text(self, text: str, *, timeout: float | None = None) -> None:
        """Put text on it, for `ControlOrMeta+v` to paste."""


class ConsoleMessage(SyncObject, of="cdp_client.network.log_buffer.ConsoleMessage"):
    """A message of the page's console. Its printed and JSON forms mask secrets.

    Attributes:
        type: `log`, `warning`, `error`, `debug` and so on; `pageerror` if it was thrown.
        text: The text as the page gave it, with nothing masked.
        url: The script that wrote it.
        line: The line in that script, from 1; 0 if unknown.
        column: The column in that line.
        timestamp: Seconds since 1970.
        page: The `Page` that it is from, if a listener was given it; else None.
    """

    type: str
    text: str
    url: str
    line: int
    column: int
    timestamp: float
    page: Page | None

    @property
    def args(self) -> list[JSHandle]:
        """A handle to each value that was logged.

        Raises:
            InvalidInputError: It is from the log and no listener, or has a worker's objects.
        """

    @property
    def level(self) -> str:
        """How serious its `type` is, such as `error`, `warning` or `info`."""

    @property
    def location(self) -> dict[str, Any]:
        """Where it was written, with the line and column counted from 0 as in Playwright."""

    @property
    def shown_text(self) -> str:
        """`text` with secrets masked."""

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with secrets masked."""


class Dialog(SyncObject, of="cdp_client.tab.results.Dialog"):
    """A JavaScript dialog.

    Attributes:
        type: `alert`, `confirm`, `prompt` or `beforeunload`.
        message: The text that it shows.
        default_value: What a prompt's field starts with.
        outcome: Whether it is still open, or how it was answered.
    """

    type: str
    message: str
    default_value: str
    outcome: Literal["open", "accepted", "dismissed"]

    @property
    def page(self) -> Page | None:
        """The `Page` that shows it, if a listener was given it; else None."""

    def accept(self, prompt_text: str | None = None, *, timeout: float | None = None) -> None:
        """Press OK, after typing `prompt_text` if it is a prompt.

        Raises:
            InvalidInputError: It has been dismissed already.
        """

    def dismiss(self, *, timeout: float | None = None) -> None:
        """Press Cancel.

        Raises:
            InvalidInputError: It has been accepted already, and is no alert.
        """


class Discouraging(SyncObject, of="cdp_client.discouraged.Discouraging"):
    """Gives a class those errors. Type checkers must go on reporting every unknown name."""


class DownloadedFile(SyncObject, of="cdp_client.contexts.downloads.DownloadedFile"):
    """A download, from `page.expect_download()` or the event `download`.

    The event gives it as it begins, so its methods first wait until it has ended.

    Attributes:
        url: Where it came from.
        suggested_filename: The name that the page or the server gave it.
        download: Its entry in `page.downloads`.
        page: The `Page` that began it.
    """

    url: str
    suggested_filename: str
    download: Download
    page: Page

    def cancel(self) -> None:
        """Stop it, unless it has ended."""

    def delete(self, *, timeout: float | None = None) -> None:
        """Delete its file, if it has one. Copies from `save_as` stay."""

    def failure(self, *, timeout: float | None = None) -> str | None:
        """None if it is complete, or else `"canceled"`."""

    def path(self, *, timeout: float | None = None) -> Path:
        """Where the file is.

        Raises:
            NavigationError: The download failed or was cancelled.
            UnsupportedError: The browser saved it on another machine.
        """

    def save_as(self, path: FilePath, *, timeout: float | None = None) -> Path:
        """Copy it to this name or, if that is taken, to "name (1)", and return the final path.

        Raises:
            InvalidInputError: The path cannot be written. It also raises what `path` does.
        """


class Emitter(SyncObject, of="cdp_client.events.emitter.Emitter"):
    """Something with events: a `Page`, a `BrowserContext` or a `WebSocket`."""

    def on(self, event: str, f: Callable[..., object]) -> None:
        """Call a function with each event of this name, from the next call on.

        It gets its events one at a time, in order. If it raises, the
        next call on the page raises that error instead of acting.

        Args:
            event: Such as `"console"`, `"dialog"` or `"response"`.
            f: Takes what the event gives, or nothing.

        Raises:
            InvalidInputError: There is no such event.
        """

    def once(self, event: str, f: Callable[..., object]) -> None:
        """Like `on`, for the next such event alone."""

    def remove_listener(self, event: str, f: Callable[..., object]) -> None:
        """Stop calling a function that was given to `on` or `once`, if it still is called."""

    def expect_event(
        self,
        event: str,
        predicate: Callable[..., object] | None = None,
        *,
        timeout: float | None = None,
    ) -> AbstractContextManager[Awaited[Any]]:
        """Wait for the first such event during or after an `with` block.

        Args:
            event: A name that `on` takes.
            predicate: Takes what the event gives, and says whether it is the one.
            timeout: Seconds to wait after the block.

        Raises:
            CdpTimeoutError: None came in time.
        """

    def wait_for_event(
        self,
        event: str,
        predicate: Callable[..., object] | None = None,
        *,
        timeout: float | None = None,
    ) -> Any:
        """Wait for the next such event, as `expect_event` does, and return what it gives.

        Raises:
            CdpTimeoutError: None came in time.
        """


class EventStream(SyncObject, Generic[E], of="cdp_client.wire.events.EventStream"):
    """Collects events from the moment it is made; use it with `with`.

    The reader never waits for it. When it is full, new events are counted instead of kept, and
    reading raises `EventOverflowError` at the place where they are missing.
    """

    def fail(self, error: CdpError) -> None:
        """End the stream with an error, after what it already holds."""

    def close(self) -> None:
        """Stop collecting events. Leaving the `with` block does this."""

    def receive(self, timeout: float | None = None) -> E:
        """Wait for the next event, for at most `timeout` seconds.

        Raises:
            CdpTimeoutError: None came in time.
            EventOverflowError: Events were dropped here. The stream can be read on.
        """

    def __iter__(self) -> Self: ...
    def __next__(self) -> E: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *exc_info: object) -> None: ...


class Expect(SyncObject, of="cdp_client.assertions.expect.Expect"):
    """Makes assertions that wait, as in `expect(page.get_by_role("alert")).to_be_hidden()`.

    Use the instance `cdp_client.expect`. A `message` becomes the first line of a failure.
    """

    def set_options(self, timeout: float | None = None) -> None:
        """Set the seconds that every assertion waits. None gives the default of 5 back."""

    @overload
    def __call__(self, actual: Page, message: str | None = None) -> PageAssertions: ...
    @overload
    def __call__(self, actual: Locator, message: str | None = None) -> LocatorAssertions: ...
    def __call__(
        self, actual: Page | Locator, message: str | None = None
    ) -> PageAssertions | LocatorAssertions:
        """The assertions about a page or a locator."""

    @overload
    def soft(self, actual: Page, message: str | None = None) -> PageAssertions: ...
    @overload
    def soft(self, actual: Locator, message: str | None = None) -> LocatorAssertions: ...
    def soft(
        self, actual: Page | Locator, message: str | None = None
    ) -> PageAssertions | LocatorAssertions:
        """Like `expect(...)`, but the test goes on after a failure, and fails when it ends.

        Raises:
            InvalidInputError: No test with the pytest plugin's page or context is running.
        """


class FileChooser(SyncObject, of="cdp_client.events.file_chooser.FileChooser"):
    """A page's request for files, from `page.expect_file_chooser()` or the event `filechooser`."""

    @property
    def page(self) -> Page:
        """The page that asks."""

    @property
    def element(self) -> Element:
        """The file input.

        Raises:
            ElementNotFoundError: A script made the input and did not put it in the page.
        """

    def is_multiple(self) -> bool:
        """Whether it takes several files."""

    def set_files(self, files: Files, **options: Unpack[ActionOptions]) -> ActionResult:
        """Choose files, given as to `Locator.set_input_files`.

        Raises:
            InvalidInputError: A file does not exist.
            StaleRefError: The page that asked has gone.
            ValueRejectedError: It takes one file and got several, or wants a folder.
        """


class Followed(SyncObject, of="cdp_client.discovery.follow_path.Followed"):
    """The result of `page.follow_path`.

    Attributes:
        steps: What was done for each label: `click`, `hover`, `press` or `already open`.
        url: The URL at the end.
        title: The title at the end; empty if the page could not say.
    """

    steps: list[ActionResult]
    url: str
    title: str

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with secrets in URLs masked."""


class Keyboard(SyncObject, of="cdp_client.devices.Keyboard"):
    """`page.keyboard`: sends keys to whatever has the focus.

    It waits for no element and reads nothing back, so prefer `Locator.fill` and `Locator.press`.
    Like a locator's actions, each method takes `timeout`, `observe`, `dialog` and `prompt_text`,
    waits for a navigation that it began, and returns an `ActionResult`.
    """

    def press(
        self, key: str, *, delay: float | None = None, **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Press and release a key or a chord, such as `"Enter"` or `"Control+a"`.

        It is held for `delay` seconds.

        Raises:
            InvalidInputError: There is no such key.
        """

    def down(self, key: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """Hold a key down until `up`. A held `"Shift"` applies to later keys and clicks.

        Raises:
            InvalidInputError: There is no such key.
        """

    def up(self, key: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """Release a key that `down` holds.

        Raises:
            InvalidInputError: There is no such key.
        """

    def type(
        self, text: str, *, delay: float | None = None, **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Press and release a key for each character of `text`, `delay` seconds apart."""

    def insert_text(self, text: str, **options: Unpack[ActionOptions]) -> ActionResult:
        """Insert text all at once, as an input method would, with no key events."""


class LocatorAssertions(SyncObject, of="cdp_client.assertions.of_locator.LocatorAssertions"):
    """What `expect(locator)` gives. Each method looks again until it holds.

    After `timeout` seconds it raises `AssertionError`. It does so at once if several elements
    match, unless it is about a count or a list. A compiled regular expression may stand for a
    text, and is searched for in it.
    """

    def to_be_attached(self, *, attached: bool | None = None, timeout: float | None = None) -> None:
        """The element is in the page, visible or not. `attached=False` means that none is."""

    def not_to_be_attached(
        self, *, attached: bool | None = None, timeout: float | None = None
    ) -> None:
        """The opposite of `to_be_attached`."""

    def to_be_visible(self, *, visible: bool | None = None, timeout: float | None = None) -> None:
        """The element is visible. `visible=False` is `to_be_hidden`."""

    def not_to_be_visible(
        self, *, visible: bool | None = None, timeout: float | None = None
    ) -> None:
        """The opposite of `to_be_visible`."""

    def to_be_hidden(self, *, timeout: float | None = None) -> None:
        """The element is hidden, or nothing matches."""

    def not_to_be_hidden(self, *, timeout: float | None = None) -> None:
        """The opposite of `to_be_hidden`."""

    def to_be_enabled(self, *, enabled: bool | None = None, timeout: float | None = None) -> None:
        """The element is not disabled. `enabled=False` is `to_be_disabled`."""

    def not_to_be_enabled(
        self, *, enabled: bool | None = None, timeout: float | None = None
    ) -> None:
        """The opposite of `to_be_enabled`."""

    def to_be_disabled(self, *, timeout: float | None = None) -> None:
        """The element is disabled, by its markup or by `aria-disabled`."""

    def not_to_be_disabled(self, *, timeout: float | None = None) -> None:
        """The opposite of `to_be_disabled`."""

    def to_be_editable(self, *, editable: bool | None = None, timeout: float | None = None) -> None:
        """The field is neither disabled nor read-only. `editable=False` means that it is."""

    def not_to_be_editable(
        self, *, editable: bool | None = None, timeout: float | None = None
    ) -> None:
        """The opposite of `to_be_editable`."""

    def to_be_checked(
        self,
        *,
        checked: bool | None = None,
        indeterminate: bool | None = None,
        timeout: float | None = None,
    ) -> None:
        """The box is checked; or unchecked with `checked=False`, or `indeterminate`."""

    def not_to_be_checked(
        self,
        *,
        checked: bool | None = None,
        indeterminate: bool | None = None,
        timeout: float | None = None,
    ) -> None:
        """The opposite of `to_be_checked`."""

    def to_be_empty(self, *, timeout: float | None = None) -> None:
        """The field has no value, or the element has no text."""

    def not_to_be_empty(self, *, timeout: float | None = None) -> None:
        """The opposite of `to_be_empty`."""

    def to_be_focused(self, *, timeout: float | None = None) -> None:
        """The element has the keyboard focus."""

    def not_to_be_focused(self, *, timeout: float | None = None) -> None:
        """The opposite of `to_be_focused`."""

    def to_be_in_viewport(
        self, *, ratio: float | None = None, timeout: float | None = None
    ) -> None:
        """Some of the element is in the viewport, or at least `ratio` of it, from 0 to 1."""

    def not_to_be_in_viewport(
        self, *, ratio: float | None = None, timeout: float | None = None
    ) -> None:
        """The opposite of `to_be_in_viewport`."""

    def to_have_count(self, count: int, *, timeout: float | None = None) -> None:
        """This many elements match."""

    def not_to_have_count(self, count: int, *, timeout: float | None = None) -> None:
        """The opposite of `to_have_count`."""

    def to_have_text(
        self,
        expected: Texts,
        *,
        use_inner_text: bool | None = None,
        ignore_case: bool | None = None,
        timeout: float | None = None,
    ) -> None:
        """The element has this whole text. A list gives the text of each match, in order.

        Any run of white space counts as one space, except for a pattern. Hidden text counts
        too, unless `use_inner_text` is true.
        """

    def not_to_have_text(
        self,
        expected: Texts,
        *,
        use_inner_text: bool | None = None,
        ignore_case: bool | None = None,
        timeout: float | None = None,
    ) -> None:
        """The opposite of `to_have_text`."""

    def to_contain_text(
        self,
        expected: Texts,
        *,
        use_inner_text: bool | None = None,
        ignore_case: bool | None = None,
        timeout: float | None = None,
    ) -> None:
        """Like `to_have_text`, for a part of the text. A list may leave matches out."""

    def not_to_contain_text(
        self,
        expected: Texts,
        *,
        use_inner_text: bool | None = None,
        ignore_case: bool | None = None,
        timeout: float | None = None,
    ) -> None:
        """The opposite of `to_contain_text`."""

    def to_have_value(self, value: Text, *, timeout: float | None = None) -> None:
        """The field holds this value."""

    def not_to_have_value(self, value: Text, *, timeout: float | None = None) -> None:
        """The opposite of `to_have_value`."""

    def to_have_values(self, values: Sequence[Text], *, timeout: float | None = None) -> None:
        """The chosen options of a `<select multiple>` have these values, in order."""

    def not_to_have_values(self, values: Sequence[Text], *, timeout: float | None = None) -> None:
        """The opposite of `to_have_values`."""

    def to_have_attribute(
        self,
        name: str,
        value: Text | None = None,
        *,
        ignore_case: bool | None = None,
        timeout: float | None = None,
    ) -> None:
        """The element has this attribute, and with this `value` if one is given."""

    def not_to_have_attribute(
        self,
        name: str,
        value: Text | None = None,
        *,
        ignore_case: bool | None = None,
        timeout: float | None = None,
    ) -> None:
        """The opposite of `to_have_attribute`."""

    def to_have_id(self, id: Text, *, timeout: float | None = None) -> None:
        """The element has this id."""

    def not_to_have_id(self, id: Text, *, timeout: float | None = None) -> None:
        """The opposite of `to_have_id`."""

    def to_have_class(self, expected: Texts, *, timeout: float | None = None) -> None:
        """This is the whole `class` attribute. A list gives that of each match, in order."""

    def not_to_have_class(self, expected: Texts, *, timeout: float | None = None) -> None:
        """The opposite of `to_have_class`."""

    def to_contain_class(
        self, expected: str | Sequence[str], *, timeout: float | None = None
    ) -> None:
        """The element has these classes, in any order. A list gives those of each match."""

    def not_to_contain_class(
        self, expected: str | Sequence[str], *, timeout: float | None = None
    ) -> None:
        """The opposite of `to_contain_class`."""

    def to_have_css(
        self,
        name: str,
        value: Text,
        *,
        pseudo: Literal["before", "after"] | None = None,
        timeout: float | None = None,
    ) -> None:
        """A property of the computed style has this value, such as `rgb(255, 0, 0)`."""

    def not_to_have_css(
        self,
        name: str,
        value: Text,
        *,
        pseudo: Literal["before", "after"] | None = None,
        timeout: float | None = None,
    ) -> None:
        """The opposite of `to_have_css`."""

    def to_have_js_property(
        self, name: str, value: object, *, timeout: float | None = None
    ) -> None:
        """A property of the element has this value. The name may be a path, as `dataset.id`."""

    def not_to_have_js_property(
        self, name: str, value: object, *, timeout: float | None = None
    ) -> None:
        """The opposite of `to_have_js_property`."""

    def to_have_role(self, role: str, *, timeout: float | None = None) -> None:
        """The element has this ARIA role."""

    def not_to_have_role(self, role: str, *, timeout: float | None = None) -> None:
        """The opposite of `to_have_role`."""

    def to_have_accessible_name(
        self, name: Text, *, ignore_case: bool | None = None, timeout: float | None = None
    ) -> None:
        """The element has this accessible name."""

    def not_to_have_accessible_name(
        self, name: Text, *, ignore_case: bool | None = None, timeout: float | None = None
    ) -> None:
        """The opposite of `to_have_accessible_name`."""

    def to_have_accessible_description(
        self, description: Text, *, ignore_case: bool | None = None, timeout: float | None = None
    ) -> None:
        """The element has this accessible description."""

    def not_to_have_accessible_description(
        self, description: Text, *, ignore_case: bool | None = None, timeout: float | None = None
    ) -> None:
        """The opposite of `to_have_accessible_description`."""

    def to_have_accessible_error_message(
        self, error_message: Text, *, ignore_case: bool | None = None, timeout: float | None = None
    ) -> None:
        """The field is invalid, and its `aria-errormessage` points to this text."""

    def not_to_have_accessible_error_message(
        self, error_message: Text, *, ignore_case: bool | None = None, timeout: float | None = None
    ) -> None:
        """The opposite of `to_have_accessible_error_message`."""

    def to_match_aria_snapshot(self, expected: str, *, timeout: float | None = None) -> None:
        """The element holds what a template lists, in that order. See `Locator.aria_snapshot`."""

    def not_to_match_aria_snapshot(self, expected: str, *, timeout: float | None = None) -> None:
        """The opposite of `to_match_aria_snapshot`."""


class Mouse(SyncObject, of="cdp_client.devices.Mouse"):
    """`page.mouse`: sends mouse events to a point, in CSS pixels from the viewport's top left.

    It does not check what is at the point, so prefer `Locator.click` for an element. Like a
    locator's actions, each method takes `timeout`, `observe`, `dialog` and `prompt_text`, waits for
    a navigation that it began, and returns an `ActionResult`. A coordinate that is not a number,
    or an unknown button, raises `InvalidInputError`.
    """

    def move(
        self, x: float, y: float, *, steps: int = 1, **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Move the pointer to a point in a straight line, with `steps` events on the way."""

    def down(self, *, button: Button = "left", **options: Unpack[ActionOptions]) -> ActionResult:
        """Press a button where the pointer is, and hold it until `up`."""

    def up(self, *, button: Button = "left", **options: Unpack[ActionOptions]) -> ActionResult:
        """Release a button where the pointer is."""

    def click(
        self,
        x: float,
        y: float,
        *,
        button: Button = "left",
        click_count: int = 1,
        delay: float | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Move to a point and click there, `click_count` times (1, 2 or 3).

        Each press lasts `delay` seconds.
        """

    def dblclick(
        self,
        x: float,
        y: float,
        *,
        button: Button = "left",
        delay: float | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Move to a point and double-click there."""

    def wheel(
        self, delta_x: float, delta_y: float, **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Turn the wheel where the pointer is. Positive pixels scroll right and down."""


class Navigation(SyncObject, of="cdp_client.tab.results.Navigation"):
    """Where a navigation ended.

    Attributes:
        url: The URL that was reached, after any redirects.
        status: The HTTP status; None if there was no HTTP response.
        kind: `document` for a new page; else `same_document`, `cache_restore`, `download` or
            `no_content`.
        dialogs: The dialogs that opened on the way, with how each was answered.
        stopped_script: A script of the old page would not end, and was stopped.
    """

    url: str
    status: int | None
    kind: NavigationKind
    dialogs: list[Dialog]
    stopped_script: bool

    @property
    def ok(self) -> bool:
        """False if the server answered with a status of 400 or more."""


class NoResponse(SyncObject, of="cdp_client.network.messages.NoResponse"):
    """`request.response` while there is none. It is false, and calling it waits for one."""

    def __bool__(self) -> Literal[False]: ...
    def __call__(self, *, timeout: float | None = None) -> Response | None:
        """Wait until a logged request has its response, and return it; None if it fails."""


class PageAssertions(SyncObject, of="cdp_client.assertions.of_page.PageAssertions"):
    """What `expect(page)` gives. Its methods wait and fail as those of `LocatorAssertions` do."""

    def to_have_title(self, title_or_reg_exp: Text, *, timeout: float | None = None) -> None:
        """The page has this whole title."""

    def not_to_have_title(self, title_or_reg_exp: Text, *, timeout: float | None = None) -> None:
        """The opposite of `to_have_title`."""

    def to_have_url(
        self, url_or_reg_exp: Text, *, ignore_case: bool | None = None, timeout: float | None = None
    ) -> None:
        """The page has this whole URL. A relative one is joined to the context's `base_url`."""

    def not_to_have_url(
        self, url_or_reg_exp: Text, *, ignore_case: bool | None = None, timeout: float | None = None
    ) -> None:
        """The opposite of `to_have_url`."""

    def to_match_aria_snapshot(self, expected: str, *, timeout: float | None = None) -> None:
        """The page holds what a template lists, in that order. See `Page.aria_snapshot`."""

    def not_to_match_aria_snapshot(self, expected: str, *, timeout: float | None = None) -> None:
        """The opposite of `to_match_aria_snapshot`."""


class PageResult(SyncObject, of="cdp_client.many.result.PageResult"):
    """What `snapshot_many` got from one URL. `str()` is one line of JSON.

    Attributes:
        index: The URL's place in the input, from 0.
        url: The URL as it was given.
        status: The HTTP status, if there was a response.
        snapshot: The page's snapshot. An HTTP error has both this and an `error`.
        dialogs: The dialogs that the page opened.
        error: Why it failed, if it did.
    """

    index: int
    url: str
    status: int | None
    snapshot: Snapshot | None
    dialogs: list[Dialog]
    error: CdpError | None

    @property
    def ok(self) -> bool:
        """Whether there was no error."""

    def to_dict(self, *, tree: bool = False) -> dict[str, Any]:
        """Plain data, with the snapshot as text or, with `tree`, as nodes."""


class Recorder(SyncObject, of="cdp_client.recorder.recorder.Recorder"):
    """A recording from `page.record()`, during and after its `with` block.

    Attributes:
        id: The id of the target that it writes.
        path: The manifest file, if there is one.
    """

    id: str
    path: Path | None

    @property
    def manifest(self) -> Manifest:
        """All that the file holds. The recording is its last target, once it has a step."""

    @property
    def steps(self) -> list[Step]:
        """The steps that have been recorded so far."""

    @property
    def warnings(self) -> list[str]:
        """What could not be recorded or saved, or will not last."""

    @property
    def has_ended(self) -> bool:
        """Whether all its tabs have closed, or the browser has gone."""

    def follow(self, page: SyncObject) -> None:
        """Also record a tab that was in use before the recording began."""

    def wait_until_ended(self) -> None:
        """Wait, with no timeout, until all its tabs have closed or the browser has gone."""


class RefStatus(SyncObject, of="cdp_client.visual.evidence.RefStatus"):
    """What a ref names now. It is false if the ref cannot be used.

    Attributes:
        ref: The ref.
        status: `element`; `promoted` (an element found by its pixels); `pixels`; `obscured`
            (pixels that something hides); `stale`; or `invalidated`.
        role: The role of what it names.
        name: Its name or text.
        box: Its place in the viewport, in CSS pixels.
        evidence: Why it was promoted.
        note: Why it has this status, or what to do next.
        action: What `page.pointer` did there, if it was asked to act.
    """

    ref: str
    status: Literal["element", "promoted", "pixels", "obscured", "stale", "invalidated"]
    role: str
    name: str
    box: Box | None
    evidence: PromotionEvidence | None
    note: str
    action: ActionResult | None

    def __bool__(self) -> bool: ...
    @property
    def promoted(self) -> bool:
        """Whether it names an element that was found by its pixels."""

    @property
    def ok(self) -> bool:
        """Whether the ref can be used now."""

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with `ok` added."""


class Route(SyncObject, of="cdp_client.network.route.Route"):
    """A request that waits for a handler given to `page.route`.

    It takes one answer: `fulfill`, `abort`, `continue_` or `fallback`. That may come after the
    handler has returned, until the page's timeout has passed.

    Attributes:
        request: The request.
    """

    request: Request

    def abort(self, error_code: str | None = "failed") -> None:
        """Make the request fail, with a network error such as `"failed"` or `"timedout"`.

        Raises:
            InvalidInputError: There is no such error code.
        """

    def fulfill(
        self,
        *,
        status: int | None = None,
        headers: Mapping[str, str] | None = None,
        body: str | bytes | None = None,
        json: object = None,
        path: str | PathLike[str] | None = None,
        content_type: str | None = None,
        response: Response | None = None,
    ) -> None:
        """Answer it yourself. The body is `body`, `json` or the file at `path`.

        A `response`, as from `fetch`, gives the status, headers and body that you leave out.
        """

    def fetch(
        self,
        *,
        url: str | None = None,
        method: str | None = None,
        headers: Mapping[str, str] | None = None,
        post_data: object = None,
        max_redirects: int | None = None,
        timeout: float | None = None,
    ) -> Response:
        """Send it, perhaps changed, and return the response before the page gets it.

        The browser sends it, with its cookies and through its proxy. Then give the page your
        version with `fulfill(response=...)`, or the server's with `continue_()`.

        Args:
            url: Where to send it instead.
            method: Another method.
            headers: Headers in place of its own.
            post_data: Another body: text, bytes, or data to send as JSON.
            max_redirects: How many redirects to follow, 20 by default. With 0, the first is
                returned.
            timeout: Seconds for the response and all of its body.

        Raises:
            NavigationError: The server could not be reached, or redirected too often.
            InvalidInputError: It has been fetched or answered before.
        """

    def continue_(
        self,
        *,
        url: str | None = None,
        method: str | None = None,
        headers: Mapping[str, str] | None = None,
        post_data: object = None,
    ) -> None:
        """Send it, perhaps changed, without asking older routes."""

    def fallback(
        self,
        *,
        url: str | None = None,
        method: str | None = None,
        headers: Mapping[str, str] | None = None,
        post_data: object = None,
    ) -> None:
        """Leave it, perhaps changed, to older routes."""


class Session(SyncObject, of="cdp_client.wire.session.Session"):
    """Sends raw protocol commands to a tab or to the browser, and hands out its events.

    Get one from `page.session` or `browser.session`. Most programs need only `send`, `send_raw`,
    `events` and `raw_events`.
    """

    def send(self, command: Command[R], *, timeout: float | None = None) -> R:
        """Send a command from `cdp_client.protocol`, and wait for its typed result.

        Raises:
            ProtocolError: The browser answered with an error.
            CdpTimeoutError: It did not answer in time.
        """

    def send_raw(
        self, method: str, params: Mapping[str, Any] | None = None, *, timeout: float | None = None
    ) -> dict[str, Any]:
        """Like `send`, for a command by name (`"Page.reload"`), with dicts in and out."""

    def events(self, *kinds: type[E_], buffer: int = 10000) -> EventStream[E_]:
        """Open a stream of these events. Open it before you trigger them."""

    def raw_events(self, *methods: str, buffer: int = 10000) -> EventStream[RawEvent]:
        """Like `events`, by wire name and with plain JSON."""

    def start(self, command: Command[R]) -> R:
        """Send now and later, to pipeline commands. The caller supplies the deadline."""

    def start_as(self, command: Command[Any], shape: type[R]) -> R:
        """Like `start`, decoding only the fields that `shape` has."""

    def start_despite_block(self, command: Command[Any], shape: type[R]) -> R:
        """For clean-up that needs its reply, which comes once the dialog or the crash is over."""

    def post(self, command: Command[Any]) -> None:
        """Send and forget; safe in clean-up, as it neither waits nor fails."""

    def listen(
        self, event: type[Event], shape: type[R], handle: Callable[[R], None]
    ) -> Callable[[], None]:
        """Call `handle` inside the reader, where it must not block. Returns the undo."""

    def enabled(
        self, enable: Command[Any], disable: Command[Any], *, overrides: bool = False
    ) -> AbstractContextManager[None]:
        """Keep a domain on for a while, and leave it on if anyone else asked for it.

        With `overrides`, its settings replace those of a domain that is already on.
        """

    def keep_enabled(self, enable: Command[Any]) -> None:
        """For a domain that costs nothing while it is on. It ends with the session."""

    def is_enabled(self, method: str) -> bool:
        """Whether a domain is on, given its command's name, such as `"Network.enable"`."""

    def block(self, error: CdpError | None) -> None:
        """Fail every call that needs the renderer with this error, until blocked with None."""

    def raise_if_unusable(self) -> None:
        """Raise the error that ended or blocks this session, if there is one."""


class Source(SyncObject, of="cdp_client.extraction.source.Source"):
    """What an extractor is given. `strategy` and `text_includes` are the field's hint."""

    region: Region | None
    page: object
    strategy: Strategy_ | None
    text_includes: str | None
    scroll: bool

    def fits(self, *texts: str | None) -> bool:
        """Whether one of these holds the hinted text, if there is any."""

    def tree(self) -> Node:
        """The region's accessibility tree, read once for all fields."""

    def pixels(self) -> list[VisualItem]:
        """What is on screen in the region, in reading order. It needs the visual extra."""

    def paths(self) -> list[Path_]: ...
    def field_paths(self) -> list[Path_]:
        """As `paths`, but it may leave out what is no field or choice, and does not fetch it."""

    def ref_at(self, path: Path_) -> str | None:
        """A ref for a node of the tree, even one that a snapshot gives none."""


class Touchscreen(SyncObject, of="cdp_client.devices.Touchscreen"):
    """`page.touchscreen`: gestures at a point, in CSS pixels from the viewport's top left.

    Each goes to that very point of whatever element is there, and is checked and raises as the
    `Locator` method of the same name does. The result names the element. A point outside the
    viewport raises `InvalidInputError`.
    """

    def tap(self, x: float, y: float, **options: Unpack[ActionOptions]) -> ActionResult:
        """Tap a point."""

    def long_press(
        self, x: float, y: float, *, duration: float = 1.1, **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Hold a finger on a point for `duration` seconds."""

    def swipe(
        self,
        x: float,
        y: float,
        direction: SwipeDirection,
        distance: float | None = None,
        *,
        duration: float = 0.2,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Swipe a finger from a point."""

    def pinch(
        self, x: float, y: float, scale: float, **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Spread or close two fingers around a point."""

    def drag_along(
        self,
        x: float,
        y: float,
        path: Sequence[Point],
        *,
        hold: float = 0,
        touch: bool = True,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Drag a finger, or without `touch` the mouse, along a path that counts from a point."""


class Tracing(SyncObject, of="cdp_client.tracing.control.Tracing"):
    """Records the steps in a context's tabs, for one HTML file. It is `context.tracing`."""

    def start(
        self,
        *,
        title: str | None = None,
        screenshots: bool = True,
        snapshots: bool = True,
        path: str | PathLike[str] | None = None,
        name: str | None = None,
        sources: bool = False,
    ) -> None:
        """Begin to record actions, navigations, waits, assertions, the console and requests.

        Args:
            title: The file's heading.
            screenshots: Take a picture after each step.
            snapshots: Note what each step changed in the page's snapshot.
            path: The `.html` file to write on `stop()`, or else when the context or the
                connection ends.
            name: The heading, if there is no `title`.
            sources: Accepted for Playwright's sake. A trace holds no source code.

        Raises:
            InvalidInputError: A trace is running already, or `path` cannot be written.
        """

    def stop(self, *, path: str | PathLike[str] | None = None) -> None:
        """End the trace and write it, which works even after the browser has gone.

        Args:
            path: The `.html` file to write. With none here or in `start`, the trace is dropped.

        Raises:
            InvalidInputError: There is no trace to write, or `path` cannot be written. The trace
                then goes on, so that you can give another path.
        """


class _WithHeaders(SyncObject, of="cdp_client.network.messages._WithHeaders"):
    headers: dict[str, str]

    def all_headers(self) -> dict[str, str]:
        """A copy of `headers`, once the cookies are in it, which the browser reports later."""

    def headers_array(self) -> list[dict[str, str]]:
        """Each header as a dict of `name` and `value`."""

    def header_value(self, name: str) -> str | None:
        """The value of a header, whatever its case; None if there is none.

        Repeated ones are joined with commas, and `set-cookie` with line breaks.
        """

    def header_values(self, name: str) -> list[str]:
        """Each value of a header that may be repeated."""


class BrowserContext(Emitter, of="cdp_client.context.BrowserContext"):
    """A set of tabs that share cookies, storage and settings.

    Get one from `browser.new_context()`, `browser.contexts` or `page.context`. Once it is closed,
    using it raises `TabClosedError`.
    """

    @property
    def pages(self) -> list[Page]:
        """Its tabs that are attached to. `browser.tabs()` lists the others too."""

    @property
    def tracing(self) -> Tracing:
        """Records what happens in its tabs, and writes that as one HTML file."""

    def set_default_timeout(self, timeout: float) -> None:
        """Set the default seconds of its calls and its pages. A page's own default wins."""

    def new_page(self, url: str | None = None, *, timeout: float | None = None) -> Page:
        """Open a tab without taking the user's focus. With a `url`, wait until that has loaded.

        Raises:
            UnsupportedError: This host cannot open tabs.
            NavigationError: The server could not be reached. The tab is closed again.
        """

    def expect_page(
        self, predicate: Callable[[Page], object] | None = None, *, timeout: float | None = None
    ) -> AbstractContextManager[Awaited[Page]]:
        """Wait for a tab that you or one of its pages opens, as `expect_event` does."""

    def expect_console_message(
        self,
        predicate: Callable[[ConsoleMessage], object] | None = None,
        *,
        timeout: float | None = None,
    ) -> AbstractContextManager[Awaited[ConsoleMessage]]:
        """Wait for a console message from any of its pages, as `expect_event` does."""

    def cookies(
        self, urls: str | Iterable[str] | None = None, *, timeout: float | None = None
    ) -> list[dict[str, Any]]:
        """All cookies, or those that would be sent to these URLs."""

    def add_cookies(
        self, cookies: Iterable[Mapping[str, Any]], *, timeout: float | None = None
    ) -> None:
        """Set cookies. Each is a dict with a `name`, a `value`, and a `url` or a `domain`.

        It raises if a cookie is malformed, or if the browser does not keep it.
        """

    def clear_cookies(
        self,
        *,
        name: Filter = None,
        domain: Filter = None,
        path: Filter = None,
        timeout: float | None = None,
    ) -> None:
        """Remove all cookies, or those that fit every filter: a whole text or a pattern."""

    def storage_state(
        self, path: str | PathLike[str] | None = None, *, timeout: float | None = None
    ) -> dict[str, Any]:
        """Save a login: the cookies, web storage and IndexedDB, in Playwright's format.

        With a `path` it is also written to a file that only you can read. Whatever could not be
        saved is named in a warning.
        """

    def add_storage_state(self, state: StateLike, *, timeout: float | None = None) -> None:
        """Load a file or dict of `storage_state`, and keep the cookies and items it lacks."""

    def set_storage_state(self, state: StateLike, *, timeout: float | None = None) -> None:
        """Like `add_storage_state`, but all other cookies and storage are removed."""

    def emulate(self, *, timeout: float | None = None, **settings: Unpack[Emulation]) -> None:
        """Like `page.emulate`, for the tabs in use, later ones and their popups."""

    def set_geolocation(
        self, geolocation: Geolocation | None, *, timeout: float | None = None
    ) -> None:
        """Emulate a position, or with None that there is none. Grant `"geolocation"` too."""

    def set_offline(self, offline: bool, *, timeout: float | None = None) -> None:
        """Cut its tabs, their frames and their workers off from the network, or end that."""

    def grant_permissions(
        self, permissions: Iterable[str], *, origin: str | None = None, timeout: float | None = None
    ) -> None:
        """Allow these without a prompt, until you disconnect. Others stay as they are.

        Args:
            permissions: Names such as `"geolocation"`, `"notifications"` or `"camera"`.
            origin: The site. By default every site, even in tabs that a person uses.
            timeout: Seconds for the whole call.

        Raises:
            UnsupportedError: This host cannot grant one of them.
        """

    def clear_permissions(self, *, timeout: float | None = None) -> None:
        """Take back what `grant_permissions` gave. A person's own choices hold again."""

    def add_init_script(
        self,
        script: str | None = None,
        *,
        path: str | PathLike[str] | None = None,
        timeout: float | None = None,
    ) -> None:
        """Like `page.add_init_script`, for the tabs in use, later ones and their popups."""

    def clear_init_scripts(self, *, timeout: float | None = None) -> None:
        """Remove the init scripts of the context and of its tabs."""

    def expose_function(
        self, name: str, callback: Callable[..., Any], *, timeout: float | None = None
    ) -> None:
        """Like `page.expose_function`, for the tabs in use, later ones and their popups."""

    def route(
        self,
        url: UrlPattern,
        handler: Handler,
        *,
        times: int | None = None,
        timeout: float | None = None,
    ) -> None:
        """Like `page.route`, for the tabs in use, later ones and their popups."""

    def route_from_har(
        self,
        har: str | PathLike[str],
        *,
        url: UrlFilter = None,
        not_found: Literal["abort", "fallback"] | None = None,
        update: bool | None = None,
        timeout: float | None = None,
    ) -> None:
        """Like `page.route_from_har`, for the tabs in use, later ones and their popups."""

    def unroute(
        self,
        url: UrlPattern | None = None,
        handler: Handler | None = None,
        *,
        behavior: Behavior | None = None,
    ) -> None:
        """Like `page.unroute`, for the context's routes. Also called `unroute_all`."""

    def unroute_all(
        self,
        url: UrlPattern | None = None,
        handler: Handler | None = None,
        *,
        behavior: Behavior | None = None,
    ) -> None:
        """Like `page.unroute`, for the context's routes. Also called `unroute_all`."""

    def set_extra_http_headers(
        self, headers: Mapping[str, str], *, timeout: float | None = None
    ) -> None:
        """Send these to every site from all its tabs. A page's own header of that name wins."""

    def set_http_credentials(
        self, credentials: Mapping[str, str] | None, *, timeout: float | None = None
    ) -> None:
        """A dict of username, password and origin, which by default is the next one opened."""

    def close(self) -> None:
        """Close its tabs and forget its cookies and storage.

        Raises:
            InvalidInputError: It is the browser's own context, which cannot be closed.
        """

    def __enter__(self) -> BrowserContext: ...
    def __exit__(self, *_: object) -> None: ...


class JSHandle(Discouraging, of="cdp_client.js_handle.JSHandle"):
    """A JavaScript value that stays in the page. Get one from `evaluate_handle`.

    Pass it to a script of the same frame as an argument, also inside a list or a dict. It lasts
    until `dispose`, or until its frame navigates; a use after that raises `EvaluationError`.
    """

    def evaluate(
        self,
        script: str,
        *args: object,
        arg: object = ...,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> Any:
        """Call a JavaScript function with the value and then `args`, and return its result.

        Raises:
            EvaluationError: The script threw, or its result cannot be sent back.
        """

    def evaluate_handle(
        self,
        script: str,
        *args: object,
        arg: object = ...,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> JSHandle:
        """As `evaluate`, but the result stays in the page."""

    def get_property(self, property_name: str, *, timeout: float | None = None) -> JSHandle:
        """A handle to one property of the value. One that it lacks is `undefined`."""

    def get_properties(self, *, timeout: float | None = None) -> dict[str, JSHandle]:
        """A handle to each property that `Object.keys` lists, such as an array's items."""

    def json_value(self, *, timeout: float | None = None) -> Any:
        """The value in Python, as `evaluate` would return it."""

    def as_element(self) -> Locator | None:
        """A locator that matches this very element while it is in the page, or None if the value
        is no element. It outlasts `dispose`.
        """

    def dispose(self) -> None:
        """Let the page free the value. Handles that came from this one go on working."""


class LocatorRoot(Discouraging, of="cdp_client.locator.LocatorRoot"):
    """The ways to name an element inside a `Page`, a `Frame` or a `Locator`.

    These methods only build a locator; nothing is sent to the browser until it is used. A text
    matches any part, in any case: `"save"` finds "Save draft". With `exact=True` it must be the
    whole text, in the same case. A compiled regular expression may stand for any text.
    """

    def locator(
        self,
        selector: str | ChainLike | Locator,
        *,
        has_text: Wording | None = None,
        has_not_text: Wording | None = None,
        has: Locator | None = None,
        has_not: Locator | None = None,
    ) -> Locator:
        """Name elements by a selector.

        Args:
            selector: CSS (`"#total"`), a ref (`"e5"`), a role and name (`'button "Save"'`),
                another one-line selector (`"label=Email"`), a chain from `describe`, or a locator.
            has_text: Keep only the elements that contain this text.
            has_not_text: Keep only those that do not.
            has: Keep only those with a match of this locator inside them.
            has_not: Keep only those without one.

        Raises:
            InvalidInputError: The selector cannot be parsed.
        """

    def frame_locator(self, selector: str | ChainLike) -> FrameLocator:
        """Name an `<iframe>` by a selector, to go on and name elements inside it.

        For example, `page.frame_locator("#payment").get_by_label("Card")`.
        """

    def get_by_role(
        self,
        role: str,
        *,
        name: Wording | None = None,
        exact: bool = False,
        checked: bool | Literal["mixed"] | None = None,
        disabled: bool | None = None,
        expanded: bool | None = None,
        pressed: bool | Literal["mixed"] | None = None,
        selected: bool | None = None,
        level: int | None = None,
    ) -> Locator:
        """Name elements by the role and name that a snapshot shows for them.

        `get_by_role("button", name="Save")` finds the snapshot's `button "Save"`.

        Args:
            role: An ARIA role, such as `"button"`, `"link"` or `"textbox"`.
            name: The accessible name, which is usually the element's text or label.
            exact: Match the whole name, in the same case.
            checked: Keep only elements that are checked, or only those that are not.
            disabled: Likewise for the disabled state.
            expanded: Likewise for the expanded state, as of a menu button.
            pressed: Likewise for the pressed state of a toggle button.
            selected: Likewise for the selected state, as of a tab or an option.
            level: The level of a heading, such as 2 for `<h2>`.

        Raises:
            InvalidInputError: There is no such role.
        """

    def get_by_text(self, text: Wording, *, exact: bool = False) -> Locator:
        """Name the innermost elements that contain a text."""

    def get_by_label(self, text: Wording, *, exact: bool = False) -> Locator:
        """Name controls by their label, as in `get_by_label("Email")`."""

    def get_by_placeholder(self, text: Wording, *, exact: bool = False) -> Locator:
        """Name fields by their `placeholder` attribute."""

    def get_by_alt_text(self, text: Wording, *, exact: bool = False) -> Locator:
        """Name images by their `alt` attribute."""

    def get_by_title(self, text: Wording, *, exact: bool = False) -> Locator:
        """Name elements by their `title` attribute."""

    def get_by_test_id(self, test_id: Wording) -> Locator:
        """Name elements by the whole of their `data-testid`, or of the `test_id_attribute`."""


class NavigationResponse(Navigation, of="cdp_client.navigation.response.NavigationResponse"):
    """A `Navigation` with the server's answer, after any redirects.

    A move within the page, or to a page that the browser had kept whole, asks no server. It has no
    `request`, no headers and no body.
    """

    @property
    def request(self) -> Request | None:
        """What was asked. Its `redirected_from` leads back through the redirects."""

    @property
    def frame(self) -> Frame:
        """The frame that asked the server."""

    @property
    def status_text(self) -> str:
        """The words of the status, such as `OK`."""

    @property
    def headers(self) -> dict[str, str]:
        """The response's headers, with names in lower case and nothing masked."""

    @property
    def from_service_worker(self) -> bool:
        """Whether a service worker gave the answer."""

    def all_headers(self) -> dict[str, str]:
        """A copy of `headers`, with the cookies in it."""

    def headers_array(self) -> list[dict[str, str]]:
        """Each header as a dict of `name` and `value`."""

    def header_value(self, name: str) -> str | None:
        """The value of a header, whatever its case; None if there is none."""

    def header_values(self, name: str) -> list[str]:
        """Each value of a header that may be repeated."""

    def finished(self, *, timeout: float | None = None) -> None:
        """Wait until the whole body has come, or the page has been left."""

    def body(self, *, timeout: float | None = None) -> bytes:
        """The body as it was served. Read it before the page is left.

        Raises:
            BodyUnavailableError: There is none, or the browser no longer holds it.
        """

    def text(self, *, timeout: float | None = None) -> str:
        """The `body` as text."""

    def json(self, *, timeout: float | None = None) -> Any:
        """The `body` parsed as JSON."""


class PageError(ConsoleMessage, of="cdp_client.network.log_buffer.PageError"):
    """An exception or a rejection that the page did not catch.

    Attributes:
        name: The error's class, such as `TypeError`.
        message: The error's message.
        stack: Its stack trace.
    """

    name: str
    message: str
    stack: str

    @property
    def error(self) -> PageError:
        """Itself, as Playwright's event `weberror` has the error under this name."""

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with the stack, and with secrets masked."""


class PrimaryAction(CallToAction, of="cdp_client.discovery.primary_action.PrimaryAction"):
    """The result of `page.primary_action`. It is false if the click is left to you.

    Attributes:
        source: Whether it was found in the page's elements or in its pixels.
        others: The runners-up, best first.
        reason: Why it was not clicked; None if nothing speaks against that.
        dry_run: Whether you asked for no click.
        result: The click's result; None unless it was clicked.
    """

    source: Literal["dom", "pixels"]
    others: list[CallToAction]
    reason: str | None
    dry_run: bool
    result: ActionResult | None

    def __bool__(self) -> bool: ...
    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with `clicked` added."""


class Request(_WithHeaders, of="cdp_client.network.messages.Request"):
    """A request that a page made.

    Attributes:
        url: Its URL, with nothing masked.
        method: Such as `GET`.
        resource_type: Such as `document`, `fetch`, `image` or `websocket`.
        headers: Its headers, with names in lower case.
        post_data_buffer: Its body.
        has_post_data: Whether it has a body, even one that was too large to keep.
        number: Its place in the tab's log, from 1; 0 for a request that a route holds.
        existing_response: The response, once it has begun to arrive.
        failure: The browser's reason, if the request failed.
        is_finished: Whether it has ended.
        by_service_worker: Whether a service worker made it, for itself or for the page.
        messages: A WebSocket's latest messages, oldest first.
        message_count: How many messages it has had, with those that were dropped.
        redirected_from: The request whose redirect led to it.
        redirected_to: The request that its redirect led to.
    """

    url: str
    method: str
    resource_type: str
    headers: dict[str, str]
    post_data_buffer: bytes | None
    has_post_data: bool
    number: int
    existing_response: Response | None
    failure: str | None
    is_finished: bool
    by_service_worker: bool
    messages: list[WebSocketMessage]
    message_count: int
    redirected_from: Request | None
    redirected_to: Request | None

    @property
    def post_data(self) -> str | None:
        """The body as text; None if there is none."""

    @property
    def post_data_json(self) -> Any:
        """The body parsed as JSON, or as a dict if it is a form; None if there is none."""

    @property
    def has_failed(self) -> bool:
        """Whether it failed, or was answered with a status of 400 or more."""

    @property
    def frame(self) -> Frame:
        """The frame that made it.

        Raises:
            InvalidInputError: A worker made it, or its frame has gone.
        """

    @property
    def response(self) -> Response | NoResponse:
        """Its response, which is false until that begins to arrive.

        `request.response()` waits for it, and gives None if the request fails.
        """

    def is_navigation_request(self) -> bool:
        """Whether it loads a page or a frame."""

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with secrets masked."""


class Response(_WithHeaders, of="cdp_client.network.messages.Response"):
    """A server's answer to a `Request`.

    Attributes:
        request: What was asked.
        status: The HTTP status, such as 200.
        status_text: Its words, such as `OK`.
        headers: Its headers, with names in lower case.
        from_service_worker: Whether a service worker gave it to the page.
    """

    request: Request
    status: int
    status_text: str
    headers: dict[str, str]
    from_service_worker: bool

    @property
    def url(self) -> str:
        """The URL of its request."""

    @property
    def ok(self) -> bool:
        """Whether the status is from 200 to 299."""

    @property
    def frame(self) -> Frame:
        """The frame of its request."""

    def __call__(self, *, timeout: float | None = None) -> Response:
        """Itself, so that `request.response()` works once it has come too."""

    def finished(self, *, timeout: float | None = None) -> None:
        """Wait until the whole body has come, or the request has failed."""

    def body(self, *, timeout: float | None = None) -> bytes:
        """Wait until the whole body has come, and return it.

        Raises:
            BodyUnavailableError: There is none, or the browser no longer holds it.
        """

    def text(self, *, timeout: float | None = None) -> str:
        """The `body` as text."""

    def json(self, *, timeout: float | None = None) -> Any:
        """The `body` parsed as JSON."""


class WebSocket(Emitter, of="cdp_client.events.web_socket.WebSocket"):
    """A WebSocket that a page opened, from its event `websocket`.

    Its events are `framesent` and `framereceived`, which give the text or bytes, `socketerror`,
    which gives the reason, and `close`.
    """

    @property
    def url(self) -> str:
        """Its URL, with nothing masked."""

    def is_closed(self) -> bool:
        """Whether it has closed, or its page has gone."""


class Frame(LocatorRoot, of="cdp_client.frame.Frame"):
    """A page's main frame, or the one that an `<iframe>` shows, from any site.

    Get one from `page.main_frame`, `page.frames` or `page.frame`. It stays the same object when
    the frame navigates. Its locators search this frame alone, and not the frames inside it.

    Its methods raise what those of `Page` do, and `FrameDetachedError` once the frame has gone.
    """

    @property
    def page(self) -> Page:
        """The page that the frame is in."""

    @property
    def name(self) -> str:
        """The name that the frame had when it last navigated; empty if it had none."""

    @property
    def url(self) -> str:
        """The URL that the frame shows now."""

    @property
    def parent_frame(self) -> Frame | None:
        """The frame around this one; None for the main frame and a detached one."""

    @property
    def child_frames(self) -> list[Frame]:
        """The frames directly inside this one."""

    def is_detached(self) -> bool:
        """Whether the frame has gone: it was removed, or a frame around it has navigated."""

    def frame_element(self, *, timeout: float | None = None) -> Element:
        """The `<iframe>` that shows this frame.

        Raises:
            InvalidInputError: This is the main frame.
        """

    def goto(
        self,
        url: str,
        *,
        wait_until: WaitUntil = "load",
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> NavigationResponse:
        """Load a URL in this frame, as `Page.goto` does in the main one.

        Raises:
            NavigationError: The server could not be reached, or forbids showing it in a frame.
        """

    def set_content(
        self,
        html: str,
        *,
        wait_until: WaitUntil = "load",
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> None:
        """Replace what the frame shows with this HTML, as `Page.set_content` does."""

    def add_script_tag(
        self,
        *,
        url: str | None = None,
        path: str | PathLike[str] | None = None,
        content: str | None = None,
        type: str | None = None,
        timeout: float | None = None,
    ) -> Element:
        """Add a `<script>` to the frame's document, as `Page.add_script_tag` does."""

    def add_style_tag(
        self,
        *,
        url: str | None = None,
        path: str | PathLike[str] | None = None,
        content: str | None = None,
        timeout: float | None = None,
    ) -> Element:
        """Add a style sheet to the frame's document, as `Page.add_style_tag` does."""

    def expect_navigation(
        self,
        *,
        url: UrlPattern | None = None,
        wait_until: WaitUntil = "load",
        timeout: float | None = None,
    ) -> AbstractContextManager[Awaited[Response | None]]:
        """Like `Page.expect_navigation`, for this frame."""

    def title(self, *, timeout: float | None = None) -> str:
        """The title of the frame's document as it is now."""

    def content(self, *, timeout: float | None = None) -> str:
        """The frame's HTML as it is now, with its doctype."""

    def evaluate(
        self,
        script: str,
        *args: object,
        arg: object = ...,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> Any:
        """Run JavaScript in this frame, as `Page.evaluate` does in the main one."""

    def evaluate_handle(
        self,
        script: str,
        *args: object,
        arg: object = ...,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> JSHandle:
        """As `evaluate`, but the result stays in the frame."""

    def wait_for_function(
        self, script: str, *args: object, arg: object = ..., timeout: float | None = None
    ) -> Any:
        """Run a script in this frame until its result is truthy, and return that."""

    def wait_for_url(
        self, url: UrlPattern, *, wait_until: WaitUntil = "load", timeout: float | None = None
    ) -> None:
        """Like `page.wait_for_url`, for this frame."""

    def wait_for_load_state(
        self, state: WaitUntil = "load", *, timeout: float | None = None
    ) -> None:
        """Wait until the frame reaches a stage of loading, as in `goto`, unless it already has."""


class FrameLocator(LocatorRoot, of="cdp_client.locator.FrameLocator"):
    """Names the inside of an `<iframe>`, and finds that again for each use.

    Make one with `frame_locator` or `Locator.content_frame`. Its locators search that frame alone,
    and raise `AmbiguousError` if several frames match.
    """

    @property
    def owner(self) -> Locator:
        """The `<iframe>` itself."""

    def nth(self, index: int) -> FrameLocator:
        """The matching frame at `index`, counted from 0. A negative index counts from the end."""

    @property
    def first(self) -> FrameLocator:
        """The first matching frame."""

    @property
    def last(self) -> FrameLocator:
        """The last matching frame."""


class Locator(LocatorRoot, of="cdp_client.locator.Locator"):
    """Names an element, and finds it again for each use.

    Make one with `page.locator(...)` or a `get_by_*` method.

    Unless it says otherwise, a method waits until one element matches. `timeout` limits the wait,
    in seconds; the default is the page's. Such a method can raise:

    - `ElementNotFoundError`: nothing matched in time. The message lists similar elements.
    - `AmbiguousError`: several elements match. Use `filter`, `nth` or a ref from the message.
    - `StaleRefError`: the locator is a ref, and its element is gone or shows something else.

    An action (`click`, `fill` and so on) also waits until the element can take it, and raises
    `NotActionableError` with the reason if it never can. It then waits for a navigation that it
    began, and returns an `ActionResult`. Every action takes these keyword arguments:

    - `timeout`: seconds for the whole action.
    - `observe=True`: wait for the page to settle, and put what changed in the result's `diff`.
    - `dialog`: `"accept"`, `"dismiss"` or `"hold"`, for a dialog that the action raises.
    - `prompt_text`: what to type into a prompt that is accepted.
    - `no_wait_after=True`: do not wait for a navigation that it begins.
    """

    @property
    def page(self) -> Page:
        """The page that it searches."""

    def filter(
        self,
        *,
        has_text: Wording | None = None,
        has_not_text: Wording | None = None,
        has: Locator | None = None,
        has_not: Locator | None = None,
        visible: bool | None = None,
    ) -> Locator:
        """Keep some of the matches, as in `page.get_by_role("row").filter(has_text="Ada")`.

        Args:
            has_text: Keep those that contain this text.
            has_not_text: Keep those that do not contain this text.
            has: Keep those with a match of this locator inside them.
            has_not: Keep those with no match of this locator inside them.
            visible: Keep only the visible ones, or only the hidden ones.
        """

    def or_(self, locator: Locator) -> Locator:
        """What either locator matches, in the page's order. Add `.first` if both may match."""

    def and_(self, locator: Locator) -> Locator:
        """What both locators match."""

    def within(self, locator: Locator) -> Locator:
        """This locator's matches inside each match of another. This is `locator.locator(self)`."""

    @property
    def visible(self) -> Locator:
        """The matches that are visible."""

    def nth(self, index: int) -> Locator:
        """The match at `index`, counted from 0. A negative index counts from the end."""

    @property
    def first(self) -> Locator:
        """The first match."""

    @property
    def last(self) -> Locator:
        """The last match."""

    @property
    def content_frame(self) -> FrameLocator:
        """The inside of the `<iframe>` that this locator names."""

    def count(self, *, timeout: float | None = None) -> int:
        """How many elements match now. It does not wait for any to appear."""

    def all(self, *, timeout: float | None = None) -> list[Locator]:
        """`nth(0)`, `nth(1)` and so on, for the elements that match now. It does not wait."""

    def all_inner_texts(self, *, timeout: float | None = None) -> list[str]:
        """The `inner_text` of each element that matches now. It does not wait."""

    def all_text_contents(self, *, timeout: float | None = None) -> list[str]:
        """The `text_content` of each element that matches now. It does not wait."""

    def inner_html(self, *, timeout: float | None = None) -> str:
        """The HTML inside the element."""

    def inner_text(self, *, timeout: float | None = None) -> str:
        """The element's text as it is shown, without the parts that are hidden."""

    def text_content(self, *, timeout: float | None = None) -> str:
        """The element's text as the DOM has it, hidden parts included."""

    def get_attribute(self, name: str, *, timeout: float | None = None) -> str | None:
        """The value of an attribute, or None if the element does not have it."""

    def input_value(
        self, *, masked: bool = False, partial: bool = False, timeout: float | None = None
    ) -> str:
        """What a field holds.

        With `masked`, a password or a value that was given as a secret comes back as a mask.
        A code editor may draw only the lines near the view. With `partial`, you get those.

        Raises:
            NotActionableError: The element is not a field, or only a part of its text can be read.
        """

    def bounding_box(self, *, timeout: float | None = None) -> dict[str, float] | None:
        """The element's `x`, `y`, `width` and `height`, or None if it is not visible.

        They are CSS pixels from the corner of the page's viewport, also for an element in a frame.
        """

    def screenshot(
        self,
        path: str | PathLike[str] | None = None,
        *,
        annotate: bool = False,
        timeout: float | None = None,
    ) -> bytes:
        """Take a picture of the element, and return its bytes. Any scrolling is undone.

        Args:
            path: Also save it here. It is a PNG, unless this ends in `.jpg` or `.jpeg`.
            annotate: Draw the refs of the controls on it.
            timeout: Seconds to wait.
        """

    def highlight(self, *, seconds: float = 2.0, timeout: float | None = None) -> dict[str, float]:
        """Scroll to the element and highlight it for `seconds`. Then return its box."""

    def aria_snapshot(self, *, depth: int | None = None, timeout: float | None = None) -> str:
        """The element in Playwright's form, as a template for `to_match_aria_snapshot`.

        It has no refs, and secrets are masked. `depth` limits the levels below the top one.
        """

    def states(self, *, timeout: float | None = None) -> dict[str, State]:
        """The element's states as a snapshot gives them, such as `{"checked": True}`."""

    def ref(self, *, timeout: float | None = None) -> str:
        """The element's ref, such as `"e5"`. It is the one that a snapshot shows."""

    def describe(self, *, timeout: float | None = None) -> Description:
        """Make a selector for the element that can be stored and used after a reload.

        The result has that selector (`chain`), an instruction in words, and the same in Python.
        """

    def is_visible(self, *, timeout: float | None = None) -> bool:
        """Whether the element is visible now; False if nothing matches. To wait, use `wait_for`."""

    def is_hidden(self, *, timeout: float | None = None) -> bool:
        """Whether the element is hidden now; True if nothing matches. It does not wait."""

    def is_checked(self, *, timeout: float | None = None) -> bool:
        """Whether a checkbox, radio button or switch is checked.

        Raises:
            NotActionableError: The element is none of these.
        """

    def is_disabled(self, *, timeout: float | None = None) -> bool:
        """Whether the element is disabled."""

    def is_enabled(self, *, timeout: float | None = None) -> bool:
        """Whether the element is not disabled."""

    def is_editable(self, *, timeout: float | None = None) -> bool:
        """Whether the element is a field that is neither disabled nor read-only."""

    def wait_for(self, state: WaitState = "visible", *, timeout: float | None = None) -> None:
        """Wait until the element is in a state.

        Args:
            state: `"visible"`, `"hidden"` (also true if nothing matches), `"attached"` (in the
                page, visible or not) or `"detached"`.
            timeout: Seconds to wait.

        Raises:
            CdpTimeoutError: The element is there, but did not reach the state in time.
            ElementNotFoundError: It was to be visible or attached, and nothing matched in time.
        """

    def evaluate(
        self,
        script: str,
        *args: object,
        arg: object = ...,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> Any:
        """Call a JavaScript function with the element and then `args`, and return its result.

        For example, `field.evaluate("(el, n) => el.value.slice(n)", 2)`. A promise is
        awaited. `dialog` says how to answer a dialog that the script raises.

        Raises:
            EvaluationError: The script threw an error.
        """

    def evaluate_handle(
        self,
        script: str,
        *args: object,
        arg: object = ...,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> JSHandle:
        """As `evaluate`, but the result stays in the page."""

    def evaluate_all(
        self,
        script: str,
        *args: object,
        arg: object = ...,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> Any:
        """As `evaluate`, with an array of the elements that match now. It does not wait.

        Raises:
            InvalidInputError: The elements are in several frames.
        """

    def element(self, *, timeout: float | None = None) -> Element:
        """Find the element now. The result keeps to it, whatever the selector matches later."""

    def click(
        self,
        *,
        button: Button = "left",
        modifiers: Sequence[str] | None = None,
        click_count: int = 1,
        delay: float | None = None,
        position: Mapping[str, float] | None = None,
        force: bool = False,
        trial: bool = False,
        steps: int | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Scroll to the element and click it.

        It waits until the element is visible, enabled, still and not covered. A click that has
        reached the page is never repeated.

        Args:
            button: `"left"`, `"right"` or `"middle"`.
            modifiers: The only modifiers to hold, such as `["Shift"]`. With `[]`, those that
                `keyboard.down` holds are released for the click.
            click_count: 1, 2 or 3.
            delay: Seconds between press and release.
            position: Where to click, in CSS pixels from the top left corner inside its border, as
                in `{"x": 20, "y": 35}`.
            force: Wait only until it is visible. Whatever covers it gets the click.
            trial: Wait and scroll, but do not click.
            steps: How many moves take the pointer there.
            **options: What every action takes; see `Locator`.

        Raises:
            NotActionableError: The element stayed hidden, disabled, moving or covered.
        """

    def dblclick(
        self,
        *,
        button: Button = "left",
        modifiers: Sequence[str] | None = None,
        delay: float | None = None,
        position: Mapping[str, float] | None = None,
        force: bool = False,
        trial: bool = False,
        steps: int | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Double-click the element. It waits and raises as `click` does."""

    def hover(
        self,
        *,
        modifiers: Sequence[str] | None = None,
        position: Mapping[str, float] | None = None,
        force: bool = False,
        trial: bool = False,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Scroll to the element and move the pointer onto it. It may be disabled.

        The arguments are those of `click`.

        Raises:
            NotActionableError: The element stayed hidden, moving or covered.
        """

    def drag_to(
        self,
        target: Locator,
        *,
        source_position: Mapping[str, float] | None = None,
        target_position: Mapping[str, float] | None = None,
        force: bool = False,
        trial: bool = False,
        steps: int | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Drag the element onto `target`, and wait for a sign that the page took the drop.

        Args:
            target: What it is dropped on.
            source_position: Where to press, as `{"x": 20, "y": 35}` from the top left corner.
            target_position: Where to let go, from the top left corner of `target`.
            force: Press and let go there, even if an end is covered.
            trial: Wait and scroll, but do not drag.
            steps: How many moves take the pointer to the target.
            **options: What every action takes; see `Locator`.

        Raises:
            InvalidInputError: `target` is not a locator of the same page.
            NotActionableError: An end cannot be reached, or the page did not take the drop.
        """

    def scroll(
        self,
        direction: Direction | None = None,
        amount: float | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Scroll the element, or the area that it is in. With no arguments, bring it into view.

        Args:
            direction: `"up"`, `"down"`, `"left"`, `"right"`, `"top"` or `"bottom"`.
            amount: Pixels. The default is most of a screenful.
            **options: What every action takes; see `Locator`.
        """

    def scroll_into_view_if_needed(self, **options: Unpack[ActionOptions]) -> ActionResult:
        """Scroll until the element is in view. It waits until the element is visible."""

    def dispatch_event(
        self,
        type: str,
        event_init: Mapping[str, object] | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Send the element an event that a script made, even if it is hidden or covered.

        The event bubbles, can be cancelled, and is not `isTrusted`.

        Args:
            type: Such as `"click"` or `"dragstart"`.
            event_init: Its fields, such as `{"key": "Enter"}`. They may be handles or locators.
            **options: What every action takes; see `Locator`.
        """

    def tap(
        self,
        *,
        modifiers: Sequence[str] | None = None,
        position: Mapping[str, float] | None = None,
        force: bool = False,
        trial: bool = False,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Tap the element with a finger. It waits and raises as `click` does."""

    def long_press(
        self,
        *,
        duration: float = 1.1,
        position: Mapping[str, float] | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Hold a finger on the element for `duration` seconds, up to five.

        Raises:
            NotActionableError: The element cannot be reached, or nothing took the gesture.
        """

    def swipe(
        self,
        direction: SwipeDirection,
        distance: float | None = None,
        *,
        duration: float = 0.2,
        position: Mapping[str, float] | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Swipe a finger from the element, and lift it while it still moves.

        Args:
            direction: Where the finger goes: `"up"`, `"down"`, `"left"` or `"right"`.
            distance: Pixels. The default is 300, or less if the viewport ends sooner.
            duration: Seconds that the move takes.
            position: Where to start, as `{"x": 20, "y": 35}` from the top left corner.
            **options: What every action takes; see `Locator`.

        Raises:
            NotActionableError: The element cannot be reached, or nothing took the gesture.
        """

    def pinch(
        self,
        scale: float,
        *,
        position: Mapping[str, float] | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Put two fingers on the element, and move them to `scale` times their distance.

        Raises:
            NotActionableError: Two fingers cannot reach the element, or nothing took the gesture.
        """

    def drag_along(
        self,
        path: Sequence[tuple[float, float]],
        *,
        hold: float = 0,
        touch: bool = False,
        position: Mapping[str, float] | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Press on the element, move through each point of a path, and let go.

        Args:
            path: Points in pixels from the press, as in `[(40, 0), (40, -30)]`.
            hold: Seconds to wait between the press and the first move.
            touch: Use a finger, not the mouse.
            position: Where to press, as `{"x": 20, "y": 35}` from the top left corner.
            **options: What every action takes; see `Locator`.

        Raises:
            NotActionableError: The element cannot be reached, or nothing took the gesture.
        """

    def focus(self, **options: Unpack[ActionOptions]) -> ActionResult:
        """Give the element the keyboard focus.

        Raises:
            NotActionableError: The element does not take the focus, or does not keep it.
        """

    def blur(self, **options: Unpack[ActionOptions]) -> ActionResult:
        """Take the keyboard focus from the element, if it has it."""

    def select_text(self, *, force: bool = False, **options: Unpack[ActionOptions]) -> ActionResult:
        """Focus the element and select all its text. Without `force`, it must be visible."""

    def fill(
        self,
        text: str,
        *,
        secret: bool = False,
        force: bool = False,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Replace a field's value, and read it back.

        It waits until the field is visible, enabled and not read-only.

        Args:
            text: The new value.
            secret: Mask the value in results, snapshots and recordings, as a password is.
            force: Fill it even if it is covered or out of sight. It must take the focus.
            **options: What every action takes; see `Locator`.

        Raises:
            NotActionableError: The element does not take text, or never became usable.
            ValueRejectedError: The field refused the value, or the page changed it to another.
        """

    def clear(self, *, force: bool = False, **options: Unpack[ActionOptions]) -> ActionResult:
        """Empty a field. This is `fill("")`."""

    def type(
        self,
        text: str,
        *,
        secret: bool = False,
        delay: float | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Press a key for each character, adding to what the field holds.

        Use it where the page reacts to each key; otherwise `fill` is quicker. It waits as `fill`
        does, and `secret` means the same. `delay` is the seconds between keys.
        `press_sequentially` is another name for it.

        Raises:
            NotActionableError: The element never became usable, or lost the focus.
            ValueRejectedError: The field did not take the text.
        """

    def press_sequentially(
        self,
        text: str,
        *,
        secret: bool = False,
        delay: float | None = None,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Press a key for each character, adding to what the field holds.

        Use it where the page reacts to each key; otherwise `fill` is quicker. It waits as `fill`
        does, and `secret` means the same. `delay` is the seconds between keys.
        `press_sequentially` is another name for it.

        Raises:
            NotActionableError: The element never became usable, or lost the focus.
            ValueRejectedError: The field did not take the text.
        """

    def press(
        self, key: str, *, delay: float | None = None, **options: Unpack[ActionOptions]
    ) -> ActionResult:
        """Focus the element and press a key or a chord, such as `"Enter"` or `"Control+a"`.

        It is held for `delay` seconds.

        Raises:
            InvalidInputError: There is no such key.
            NotActionableError: The element does not take the focus.
        """

    def check(
        self,
        *,
        position: Mapping[str, float] | None = None,
        force: bool = False,
        trial: bool = False,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Check a checkbox, radio button or switch. This is `set_checked(True)`."""

    def uncheck(
        self,
        *,
        position: Mapping[str, float] | None = None,
        force: bool = False,
        trial: bool = False,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Uncheck a checkbox or switch. This is `set_checked(False)`."""

    def set_checked(
        self,
        checked: bool,
        *,
        position: Mapping[str, float] | None = None,
        force: bool = False,
        trial: bool = False,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Click a checkbox, radio button or switch, unless it is in that state already.

        It takes the arguments of `click` and waits as that does, and then for the new state.

        Raises:
            NotActionableError: The element is none of these, or is a radio button to uncheck.
            ValueRejectedError: It was clicked, but its state did not change or changed back.
        """

    def select_option(
        self,
        value: str | Sequence[str] | None = None,
        *,
        label: str | Sequence[str] | None = None,
        index: int | Sequence[int] | None = None,
        force: bool = False,
        **options: Unpack[ActionOptions],
    ) -> ActionResult:
        """Choose in a select, combobox, listbox or radio group. A list chooses several options.

        It opens the control if it must, waits for the options, and reads the choice back.

        Args:
            value: An option's label or its value.
            label: An option's label only.
            index: An option's place, counted from 0.
            force: Choose even if the control is hidden or covered.
            **options: What every action takes; see `Locator`.

        Raises:
            OptionNotFoundError: There is no such option.
            ValueRejectedError: The control did not keep the choice.
        """

    def set_state(self, value: Value, **options: Unpack[ActionOptions]) -> ActionResult:
        """Give any kind of control a value: fill, choose, check, slide or upload, as it needs.

        For example, `True` checks a checkbox, `"Large"` chooses an option and `40` moves a slider.

        Raises:
            ValueRejectedError: The value does not suit the control, or the control did not keep it.
        """

    def set_input_files(self, files: Files, **options: Unpack[ActionOptions]) -> ActionResult:
        """Give files to a file input, its button or a drop zone. An empty list clears an input.

        A file is a path, or a dict of its `name`, `mimeType` and `buffer`; see `FilePayload`.

        Raises:
            InvalidInputError: A file does not exist.
            NotActionableError: The element is no file input, opens no chooser and takes no drop.
            ValueRejectedError: The input takes one file and got several, or wants a folder.
        """


class Element(Locator, of="cdp_client.locator.Element"):
    """One element that has been found. It has every method of `Locator`.

    Get one from `Locator.element` or `Page.element_from_ref`.

    Attributes:
        role: Its role when it was found.
        name: Its accessible name when it was found.
        strategy: If a chain found it, the type of the strategy that matched.
        strategy_index: That strategy's place in the chain. Above 0 it is a fallback.
        backend_node_id: Its id, for raw protocol commands.
        session: The session in which that id is valid. A cross-site frame has its own.
    """

    role: str
    name: str
    strategy: str | None
    strategy_index: int | None
    backend_node_id: int
    session: Session


class Page(LocatorRoot, Emitter, of="cdp_client.page.Page"):
    """One tab. Get it from `browser.page()` or `browser.new_page()`.

    Times are in seconds. A `timeout` that is left out is the page's default, which is that of
    `connect` or `launch` until `set_default_timeout` changes it.

    A `region` is a part of the page: a landmark (`"main"`, `"navigation Products"`), `"dialog"`,
    `"viewport"`, a ref, a selector, a `Locator`, `"near=Total"` or `"box=0,0,400,300"`.

    Besides the errors that it lists, a call can raise `CdpTimeoutError` when its time is up,
    `InvalidInputError` for a wrong argument, `DialogOpenError` while a dialog blocks the page,
    and `TabClosedError`, `TabCrashedError` or `BrowserClosedError`.
    """

    @property
    def id(self) -> str:
        """The browser's id for this tab. `browser.page(id)` finds the tab by it."""

    @property
    def url(self) -> str:
        """The URL that the tab shows now."""

    @property
    def session(self) -> Session:
        """The tab's protocol session, for sending raw commands and reading events."""

    @property
    def context(self) -> BrowserContext:
        """The context whose cookies and storage the page uses."""

    @property
    def is_closed(self) -> Flag:
        """Whether the tab has closed, or its connection has ended. `is_closed()` works too."""

    def set_default_timeout(self, timeout: float) -> None:
        """Set the seconds that this page's calls may take when they are given no `timeout`."""

    def bring_to_front(self, *, timeout: float | None = None) -> None:
        """Show this tab to the person at the browser. Actions work without it."""

    def close(self) -> None:
        """Close the tab and wait until it has gone. Closing it again does nothing.

        Raises:
            CdpTimeoutError: The host ignored the request, as some embedded ones do.
        """

    @property
    def main_frame(self) -> Frame:
        """The outermost frame. It stays the same object when the page navigates."""

    @property
    def frames(self) -> list[Frame]:
        """The main frame, and then all the frames inside it at any depth."""

    def frame(
        self, name: str | None = None, *, url: str | Pattern[str] | None = None
    ) -> Frame | None:
        """The first frame with this name and a URL that fits, or None. It does not wait.

        `url` is a part of the URL, a glob or a regular expression. Give it, `name` or both.
        """

    def frame_locator(self, selector: str | ChainLike) -> FrameLocator:
        """Name an `<iframe>` of the main frame, to go on and name elements inside it.

        For example, `page.frame_locator("#payment").get_by_label("Card")`.
        """

    def goto(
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

    def go_back(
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

    def back(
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

    def go_forward(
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

    def forward(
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

    def reload(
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

    def set_content(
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

    def title(self, *, timeout: float | None = None) -> str:
        """The page's title as it is now."""

    def content(self, *, timeout: float | None = None) -> str:
        """The main frame's HTML as it is now, with its doctype."""

    def aria_snapshot(self, *, depth: int | None = None, timeout: float | None = None) -> str:
        """Like `Locator.aria_snapshot`, for the whole page without the inside of its frames."""

    def snapshot(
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

    def find(
        self,
        text: str | Pattern[str] | None = None,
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

    def readable_text(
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

    def audit(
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

    def extract(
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

    def evaluate(
        self,
        script: str,
        *args: object,
        arg: object = ...,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> Any:
        """Run JavaScript in the page and return its value. A promise is awaited.

        `script` is an expression, or a function that is called with `args`:
        `page.evaluate("(a, b) => a + b", 1, 2)`. Locators and handles may be among them.
        `arg` is Playwright's keyword for one argument.

        Raises:
            EvaluationError: The script threw, or its result cannot be sent back.
        """

    def evaluate_handle(
        self,
        script: str,
        *args: object,
        arg: object = ...,
        timeout: float | None = None,
        dialog: DialogPolicy | None = None,
    ) -> JSHandle:
        """As `evaluate`, but the result stays in the page."""

    def locator_from_ref(self, ref: str | None) -> Locator:
        """A locator for the element that a snapshot showed with this ref.

        Each use checks that the element is still what was shown, and raises `StaleRefError`
        if it is not.

        Raises:
            InvalidRefError: `ref` is not of the form `e5`.
        """

    def element_from_ref(self, ref: str | None, *, timeout: float | None = None) -> Element:
        """Find a ref's element now, with the ids that raw protocol commands need.

        Raises:
            InvalidRefError: The ref is malformed, or was never given out.
            StaleRefError: Its element is gone, or is no longer what was shown.
        """

    @property
    def keyboard(self) -> Keyboard:
        """Sends keys to whatever has the focus."""

    @property
    def mouse(self) -> Mouse:
        """Moves and clicks at points of the viewport."""

    @property
    def touchscreen(self) -> Touchscreen:
        """Taps, swipes and pinches at points of the viewport."""

    @property
    def clipboard(self) -> Clipboard:
        """Reads and writes the text on the clipboard."""

    def scroll(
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

    def scan(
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

    def pick(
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

    def follow_path(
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

    def primary_action(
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

    def wait_for_url(
        self, url: UrlPattern, *, wait_until: WaitUntil = "load", timeout: float | None = None
    ) -> None:
        """Wait until the URL holds this text, or fits this glob, pattern or function.

        That page must also reach `wait_until`, as in `goto`.

        Raises:
            CdpTimeoutError: It did not in time.
        """

    def wait_for_load_state(
        self, state: WaitUntil = "load", *, timeout: float | None = None
    ) -> None:
        """Wait until the page reaches a stage of loading, as in `goto`, unless it already has.

        Raises:
            CdpTimeoutError: It did not in time.
        """

    def wait_for_function(
        self, script: str, *args: object, arg: object = ..., timeout: float | None = None
    ) -> Any:
        """Run a script, as `evaluate` does, until its result is truthy, and return that.

        Raises:
            CdpTimeoutError: The result did not become truthy in time.
        """

    def wait_for(self, condition: ConditionLike, *, timeout: float | None = None) -> None:
        """Wait until a `Condition`, such as `{"visible": "#done"}`, holds.

        Raises:
            ConditionError: It did not hold in time.
        """

    def expect(self, condition: ConditionLike, *, timeout: float | None = None) -> None:
        """Assert that a `Condition` holds within five seconds, or within `timeout`.

        Raises:
            ConditionError: It did not hold in time. This is also an `AssertionError`.
        """

    def expecting(
        self, condition: ConditionLike, *, timeout: float | None = None
    ) -> AbstractContextManager[None]:
        """Wait for a `Condition` at the end of an `with` block.

        Unlike with `wait_for`, a click made in the block counts for a `click` condition.

        Raises:
            ConditionError: It did not hold in time.
        """

    def expect_navigation(
        self,
        *,
        url: UrlPattern | None = None,
        wait_until: WaitUntil = "load",
        timeout: float | None = None,
    ) -> AbstractContextManager[Awaited[Response | None]]:
        """Wait until the page navigates during or after a block, and reaches `wait_until`.

        The value is the new page's response, or None if it has none, as after `pushState`.
        With `url`, a pattern as in `route`, other navigations do not count.

        Raises:
            NavigationError: The server could not be reached.
        """

    def expect_request(
        self,
        url_or_predicate: str | Pattern[str] | Callable[[Request], object],
        *,
        timeout: float | None = None,
    ) -> AbstractContextManager[Awaited[Request]]:
        """Wait for a request that a block causes, as `expect_response` does for its response."""

    def expect_request_finished(
        self, predicate: Callable[[Request], object] | None = None, *, timeout: float | None = None
    ) -> AbstractContextManager[Awaited[Request]]:
        """Wait until a request has its whole response, as `expect_event` does."""

    def expect_console_message(
        self,
        predicate: Callable[[ConsoleMessage], object] | None = None,
        *,
        timeout: float | None = None,
    ) -> AbstractContextManager[Awaited[ConsoleMessage]]:
        """Wait for a console message, as `expect_event` does."""

    def expect_file_chooser(
        self,
        predicate: Callable[[FileChooser], object] | None = None,
        *,
        timeout: float | None = None,
    ) -> AbstractContextManager[Awaited[FileChooser]]:
        """Wait until the page asks for files, as `expect_event` does. No dialog is shown."""

    def expect_websocket(
        self,
        predicate: Callable[[WebSocket], object] | None = None,
        *,
        timeout: float | None = None,
    ) -> AbstractContextManager[Awaited[WebSocket]]:
        """Wait until the page opens a WebSocket, as `expect_event` does."""

    @property
    def dialog(self) -> Dialog | None:
        """The alert, confirm or prompt that is open, if any."""

    @property
    def dialogs(self) -> list[Dialog]:
        """The last twenty dialogs, oldest first, with how each was answered."""

    def accept_dialog(self, text: str | None = None, *, timeout: float | None = None) -> Dialog:
        """Accept the open dialog, typing `text` if it is a prompt.

        An action answers the dialogs that it opens, unless it is given `dialog="hold"`.

        Raises:
            InvalidInputError: No dialog is open.
        """

    def dismiss_dialog(self, *, timeout: float | None = None) -> Dialog:
        """Cancel the open dialog.

        Raises:
            InvalidInputError: No dialog is open.
        """

    def opener(self, *, timeout: float | None = None) -> Page | None:
        """The page that opened this one; None if there is none, or it has closed."""

    def expect_popup(
        self, predicate: Callable[[Page], object] | None = None, *, timeout: float | None = None
    ) -> AbstractContextManager[Awaited[Page]]:
        """Wait for the first tab or window that the page opens during or after a block.

        For example::

            with page.expect_popup() as info:
                page.get_by_text("Help").click()
            popup = info.value

        Raises:
            CdpTimeoutError: None opened in time, or its server did not answer.
        """

    @property
    def downloads(self) -> list[Download]:
        """The last fifty downloads, oldest first."""

    def expect_download(
        self,
        predicate: Callable[[DownloadedFile], object] | None = None,
        *,
        folder: str | PathLike[str] | None = None,
        timeout: float | None = None,
    ) -> AbstractContextManager[Awaited[DownloadedFile]]:
        """Wait until the first download that begins during or after a block has ended.

        For example::

            with page.expect_download() as info:
                page.get_by_text("Export").click()
            (info.value).save_as("report.csv")

        `predicate` chooses among several downloads, each as it begins.
        The file goes to `folder`, else to the context's `downloads_path`, else to a folder that
        lasts as long as the connection. Afterwards the browser's settings are as before.

        Raises:
            CdpTimeoutError: None began in time, or it was not complete and was cancelled.
        """

    def console_messages(
        self, *, clear: bool = False, timeout: float | None = None
    ) -> Entries[ConsoleMessage]:
        """The latest console messages, oldest first. `clear` then empties the log.

        The first call starts the log, with the messages of the page that is open then.
        """

    def page_errors(
        self, *, clear: bool = False, timeout: float | None = None
    ) -> Entries[PageError]:
        """The latest uncaught exceptions and rejections, kept as `console_messages` are."""

    def requests(self, *, clear: bool = False, timeout: float | None = None) -> Entries[Request]:
        """The latest requests, oldest first. `clear` then empties the log.

        The first call starts the log, so make it before the page loads.
        """

    def expect_response(
        self,
        url_or_predicate: str | Pattern[str] | Callable[[Response], object],
        *,
        timeout: float | None = None,
    ) -> AbstractContextManager[Awaited[Response]]:
        """Wait for a response that an `with` block causes.

        For example::

            with page.expect_response("**/api/orders") as info:
                page.get_by_text("Save").click()
            response = info.value

        Args:
            url_or_predicate: A URL glob, a regular expression, or a function that takes a
                `Response` and says whether it is the one.
            timeout: Seconds to wait.

        Raises:
            CdpTimeoutError: No such response came in time.
        """

    def wait_for_response(
        self,
        url_or_predicate: str | Pattern[str] | Callable[[Response], object],
        *,
        timeout: float | None = None,
    ) -> Response:
        """Wait for the next response that fits, as in `expect_response`.

        If the request log was on, one that came since the latest action began counts too.

        Raises:
            CdpTimeoutError: No such response came in time.
        """

    def route(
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
            handler: Takes a `Route`, and fulfills, aborts or continues it.
            times: Remove the route after this many requests.
            timeout: Seconds for setting the route up.
        """

    def route_from_har(
        self,
        har: str | PathLike[str],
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

    def unroute(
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

    def unroute_all(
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

    def set_extra_http_headers(
        self, headers: Mapping[str, str], *, origin: str | None = None, timeout: float | None = None
    ) -> None:
        """Add headers to the requests of this tab and its popups, in place of those set before.

        They go to every site unless you give an `origin`, such as `"https://example.com"`.
        """

    def set_http_credentials(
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

    @property
    def viewport_size(self) -> ViewportSize | None:
        """The emulated size of the viewport; None if it is the window's own."""

    def emulate(self, *, timeout: float | None = None, **settings: Unpack[Emulation]) -> None:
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

    def set_viewport_size(
        self, viewport_size: ViewportSize | None, *, timeout: float | None = None
    ) -> None:
        """Emulate a size such as `{"width": 390, "height": 844}`. None ends that."""

    def emulate_media(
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

    def add_init_script(
        self,
        script: str | None = None,
        *,
        path: str | PathLike[str] | None = None,
        timeout: float | None = None,
    ) -> None:
        """Run JavaScript in each new document of every frame, before the page's own scripts.

        Give the `script` itself, or the `path` of a file that holds it.
        """

    def add_script_tag(
        self,
        *,
        url: str | None = None,
        path: str | PathLike[str] | None = None,
        content: str | None = None,
        type: str | None = None,
        timeout: float | None = None,
    ) -> Element:
        """Add a `<script>` to the page, wait until it has loaded, and return it.

        Give one of `url`, `path` and `content`. `type="module"` makes it a module.

        Raises:
            EvaluationError: It could not be loaded, or the page's security policy forbids it.
        """

    def add_style_tag(
        self,
        *,
        url: str | None = None,
        path: str | PathLike[str] | None = None,
        content: str | None = None,
        timeout: float | None = None,
    ) -> Element:
        """Add a style sheet to the page, as `add_script_tag` adds a script."""

    def expose_function(
        self, name: str, callback: Callable[..., Any], *, timeout: float | None = None
    ) -> None:
        """Let the scripts of every frame call a function, as `window[name]`.

        They get a promise of its result, which an exception rejects. It outlasts navigations, and
        is removed when we disconnect. Any site that the tab shows can call it.

        Raises:
            InvalidInputError: The page or its context has exposed a function of this name.
        """

    def screenshot(
        self,
        path: str | PathLike[str] | None = None,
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

    def highlight(
        self, region: RegionLike | Locator, *, seconds: float = 2.0, timeout: float | None = None
    ) -> dict[str, float]:
        """Scroll to a region, mark it for the person at the browser, and wait for `seconds`.

        Returns:
            Its `x`, `y`, `width` and `height` in the viewport.

        Raises:
            RegionNotFoundError: The page has no such region.
            NotActionableError: The region is not shown.
        """

    def pdf(
        self,
        path: str | PathLike[str] | None = None,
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

    def visual_scan(
        self,
        region: RegionLike | Locator | None = None,
        pattern: str | Pattern[str] | None = None,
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

    def pointer(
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

    def promote(self, ref: str, *, timeout: float | None = None) -> RefStatus:
        """Tie a ref that names pixels to the element that draws them, so that it follows it.

        If there is no such element, the result's `note` says why.

        Raises:
            InvalidRefError: The ref is malformed, or was never given out.
            StaleRefError: What it named is gone.
        """

    def verify_ref(self, ref: str, *, timeout: float | None = None) -> RefStatus:
        """Say what any ref names now, and where. The result is false if the ref is stale.

        Raises:
            InvalidRefError: The ref is malformed, or was never given out.
        """

    def invalidate_ref(self, ref: str) -> RefStatus:
        """Make a ref stale for good. What it named gets a new one when it is next seen.

        Raises:
            InvalidRefError: The ref is malformed, or was never given out.
        """

    def promotion_settings(self, **changes: float | bool) -> PromotionSettings:
        """Change any fields of this tab's `PromotionSettings`, and return them all."""

    def promotion_log(self) -> PromotionLog:
        """This tab's latest promotions, verifications and expiries of refs, for debugging."""

    def record(
        self,
        path: str | PathLike[str] | None = None,
        *,
        id: str | None = None,
        label: str | None = None,
    ) -> AbstractContextManager[Recorder]:
        """Record what a person or your code does during an `with` block, for `replay`.

        It follows this tab and new ones.

        Args:
            path: The manifest to write after every step. If it exists, the flow is added to it
                as a new target. Without a path, read the steps from the `Recorder`.
            id: The target's id, by which `replay` chooses it.
            label: A name for people to read.

        Raises:
            ManifestError: The file exists and is not a manifest.
        """

    def replay(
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

    def validate(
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


@function_of("cdp_client.browser", opens=True)
def connect(
    endpoint: EndpointLike,
    *,
    headers: Mapping[str, str] | None = None,
    ignore_https_errors: bool = False,
    device: str | None = None,
    timeout: float = 30.0,
    test_id_attribute: str = "data-testid",
    config: str | PathLike[str] | Literal[False] | None = None,
) -> Browser:
    """Attach to a running browser for an `with` block, and leave it as it was on exit.

    Args:
        endpoint: A port, `"host:port"`, an http(s) or ws(s) URL, a profile folder, or `"auto"`
            for the one browser or app of yours that has debugging on.
        headers: Headers for the connection, such as a hosted browser's token.
        ignore_https_errors: Accept any certificate in the tabs that you use, until you leave.
        device: One to emulate in the tabs that you use and in new contexts, as `"Pixel 7"`.
        timeout: Seconds for connecting, and the default for every later call.
        test_id_attribute: The attribute that `get_by_test_id`, `testid=` and new chains go by.
        config: A TOML file of defaults to trust, for the arguments that you leave out. By
            default one is looked for. With False, neither files nor variables give defaults.

    Raises:
        NothingListeningError: Nothing accepts connections there.
        NotCdpEndpointError: What answers is not a browser's debugging port.
        AccessDeniedError: The endpoint refused us.
        BrowserTooOldError: Its Chromium is too old.
    """


@function_of("cdp_client.browser", opens=True)
def launch(
    *,
    executable: str | PathLike[str] | None = None,
    channel: str | None = None,
    headless: bool = True,
    args: Iterable[str] = (),
    profile: str | PathLike[str] | None = None,
    user_data_dir: str | PathLike[str] | None = None,
    storage_state: StateLike | None = None,
    ignore_https_errors: bool = False,
    extensions: Iterable[str | PathLike[str]] = (),
    proxy: ProxyLike | None = None,
    downloads_path: str | PathLike[str] | None = None,
    device: str | None = None,
    timeout: float = 30.0,
    test_id_attribute: str = "data-testid",
    config: str | PathLike[str] | Literal[False] | None = None,
) -> Browser:
    """Start Chrome, Chromium, Edge or Brave for an `with` block, and end it on exit.

    Args:
        executable: The browser's path. By default an installed one is looked for.
        channel: The brand to look for, such as `"chrome"`, `"msedge"` or `"brave"`.
        headless: Whether it runs without a window.
        args: More command-line flags for it.
        profile: The name or folder of a private profile that keeps logins. By default a
            temporary one is used.
        user_data_dir: A profile folder to hand to the browser as it is.
        storage_state: A saved login to start with: a file or dict from `storage_state()`.
        ignore_https_errors: Accept any certificate, in every context.
        extensions: The folders of unpacked extensions to load.
        proxy: The proxy that its requests go through.
        downloads_path: The folder for downloads. By default a temporary one, removed on exit.
        device: One to emulate in every context, such as `"Pixel 7"`.
        timeout: Seconds for starting, and the default for every later call.
        test_id_attribute: The attribute that `get_by_test_id`, `testid=` and new chains go by.
        config: A TOML file of defaults to trust, for the arguments that you leave out. By
            default one is looked for. With False, neither files nor variables give defaults.

    Raises:
        BrowserNotFoundError: No browser is installed where we looked.
        LaunchError: It did not start, its profile is in use, or it refused an extension.
    """


@function_of("cdp_client.extraction.extract")
def register_extractor(name: str, extractor: Callable[[Source], object] | None) -> None:
    """Add a field to `page.extract` for this process, or replace one.

    Args:
        name: The field's name.
        extractor: A function that is given the region to read and returns a
            `Fact`, a bare value or None. None in its place removes the field again.

    Raises:
        InvalidInputError: The name is empty, or the extractor is not a function.
    """


@function_of("cdp_client.ranking.scorers")
def register_scorer(name: str, scorer: Callable[[Candidate], float] | None) -> None:
    """Add a `ranking_mode` to `scan`, `pick` and `visual_scan` for this process, or replace one.

    Args:
        name: The mode's name.
        scorer: A function that is given each `Candidate` and returns a number
            from 0 to 1; higher comes first. None in its place removes the mode again.

    Raises:
        InvalidInputError: The name is empty, or the scorer is not a function.
    """


@function_of("cdp_client.many.snapshots")
def snapshot_many(
    urls: Iterable[str],
    *,
    browser: Browser | Callable[[], AbstractContextManager[Browser]] | None = None,
    jobs: int = 4,
    interactive: bool = False,
    viewport: bool = False,
    region: RegionLike | None = None,
    link_urls: bool = False,
    max_bytes: int | None = None,
    wait_until: WaitUntil = "load",
    timeout: float = 30.0,
) -> AbstractContextManager[Iterator[PageResult]]:
    """Snapshot each URL, several at a time, and give the results as they finish.

    For example::

        with snapshot_many(urls, jobs=8) as results:
            for result in results:
                print(result.url, result.ok)

    A page that fails does not raise: the cause is its result's `error`.

    Args:
        urls: The pages. They are read only as fast as the results are.
        browser: One to use, or a function such as `lambda: connect(9222)` that opens one and is
            called again if that one dies. By default one is launched.
        jobs: How many pages load at once.
        interactive: Keep only the controls.
        viewport: Read only what is on screen.
        region: Read only this part of each page.
        link_urls: Add the targets of links.
        max_bytes: Cut each snapshot to this size.
        wait_until: The stage of loading to wait for, as in `Page.goto`.
        timeout: Seconds for each page.
    """


expect: Expect = value_of("expect")
