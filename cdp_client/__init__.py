"""Drive Chromium, CEF and Electron through the accessibility tree, over raw CDP."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cdp_client.browser import Browser, connect, launch
    from cdp_client.context import BrowserContext
    from cdp_client.driver.network.exchanges import Request, Response
    from cdp_client.engine.downloading import DownloadedFile
    from cdp_client.engine.extraction.registry import register_extractor
    from cdp_client.engine.flows.manifest_files import load_manifest
    from cdp_client.engine.network.routing import Route
    from cdp_client.errors import (
        AccessDeniedError,
        AmbiguousError,
        BodyUnavailableError,
        BrowserClosedError,
        BrowserNotFoundError,
        BrowserTooOldError,
        CdpError,
        CdpTimeoutError,
        ConditionError,
        DialogOpenError,
        ElementNotFoundError,
        EvaluationError,
        EventOverflowError,
        ExtractorError,
        FlowError,
        HttpStatusError,
        InvalidInputError,
        InvalidRefError,
        KeeperError,
        LaunchError,
        ManifestError,
        NavigationError,
        NoBrowserError,
        NotActionableError,
        NotAPageError,
        NotCdpEndpointError,
        NothingListeningError,
        OptionNotFoundError,
        PageChangedError,
        PageTooLargeError,
        ProtocolError,
        RegionNotFoundError,
        SchemaMismatchError,
        StalePageTokenError,
        StaleRefError,
        TabBlockedError,
        TabClosedError,
        TabCrashedError,
        TabNotFoundError,
        UnsupportedError,
        ValueRejectedError,
    )
    from cdp_client.locator import Element, Locator
    from cdp_client.many import snapshot_many
    from cdp_client.model.changes.diff import SnapshotDiff
    from cdp_client.model.discovery.calls_to_action import CallToAction, PrimaryAction
    from cdp_client.model.discovery.paths import Followed
    from cdp_client.model.discovery.ranking import Signals
    from cdp_client.model.discovery.scan_results import Picked, ScanItem, ScanPage
    from cdp_client.model.emulation import ViewportSize
    from cdp_client.model.extraction.facts import Fact, Facts
    from cdp_client.model.flows.chains import Chain, Strategy
    from cdp_client.model.flows.conditions import Condition
    from cdp_client.model.flows.description import Description
    from cdp_client.model.flows.manifest import Manifest
    from cdp_client.model.flows.reports import ReplayReport, ValidationReport
    from cdp_client.model.network.logs import ConsoleMessage, PageError
    from cdp_client.model.node import Node
    from cdp_client.model.page_results import PageResult
    from cdp_client.model.prose import ReadableText
    from cdp_client.model.results import ActionResult, Dialog, Download, Navigation, TabInfo
    from cdp_client.model.snapshot import Snapshot
    from cdp_client.model.text_search import Matches
    from cdp_client.model.visual.promotion import PromotionEvidence, PromotionSettings, RefStatus
    from cdp_client.model.visual.visual_items import VisualItem, VisualScan
    from cdp_client.page import Page
    from cdp_client.recording import Recorder
    from cdp_client.wire.events import EventStream
    from cdp_client.wire.session import Session

__all__ = [
    "AccessDeniedError",
    "ActionResult",
    "AmbiguousError",
    "BodyUnavailableError",
    "Browser",
    "BrowserClosedError",
    "BrowserContext",
    "BrowserNotFoundError",
    "BrowserTooOldError",
    "CallToAction",
    "CdpError",
    "CdpTimeoutError",
    "Chain",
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
    "EvaluationError",
    "EventOverflowError",
    "EventStream",
    "ExtractorError",
    "Fact",
    "Facts",
    "FlowError",
    "Followed",
    "HttpStatusError",
    "InvalidInputError",
    "InvalidRefError",
    "KeeperError",
    "LaunchError",
    "Locator",
    "Manifest",
    "ManifestError",
    "Matches",
    "Navigation",
    "NavigationError",
    "NoBrowserError",
    "Node",
    "NotAPageError",
    "NotActionableError",
    "NotCdpEndpointError",
    "NothingListeningError",
    "OptionNotFoundError",
    "Page",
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
    "Session",
    "Signals",
    "Snapshot",
    "SnapshotDiff",
    "StalePageTokenError",
    "StaleRefError",
    "Strategy",
    "TabBlockedError",
    "TabClosedError",
    "TabCrashedError",
    "TabInfo",
    "TabNotFoundError",
    "UnsupportedError",
    "ValidationReport",
    "ValueRejectedError",
    "ViewportSize",
    "VisualItem",
    "VisualScan",
    "connect",
    "launch",
    "load_manifest",
    "register_extractor",
    "snapshot_many",
]

# A name's module is imported when it is first used. Names that are not here are errors.
_HOMES = {
    "browser": ("Browser", "connect", "launch"),
    "context": ("BrowserContext",),
    "driver.network.exchanges": ("Request", "Response"),
    "engine.downloading": ("DownloadedFile",),
    "engine.extraction.registry": ("register_extractor",),
    "engine.flows.manifest_files": ("load_manifest",),
    "engine.network.routing": ("Route",),
    "locator": ("Element", "Locator"),
    "many": ("snapshot_many",),
    "model.discovery.calls_to_action": ("CallToAction", "PrimaryAction"),
    "model.flows.chains": ("Chain", "Strategy"),
    "model.flows.conditions": ("Condition",),
    "model.flows.description": ("Description",),
    "model.changes.diff": ("SnapshotDiff",),
    "model.emulation": ("ViewportSize",),
    "model.extraction.facts": ("Fact", "Facts"),
    "model.network.logs": ("ConsoleMessage", "PageError"),
    "model.flows.manifest": ("Manifest",),
    "model.node": ("Node",),
    "model.page_results": ("PageResult",),
    "model.discovery.paths": ("Followed",),
    "model.visual.promotion": ("PromotionEvidence", "PromotionSettings", "RefStatus"),
    "model.prose": ("ReadableText",),
    "model.discovery.ranking": ("Signals",),
    "model.flows.reports": ("ReplayReport", "ValidationReport"),
    "model.results": ("ActionResult", "Dialog", "Download", "Navigation", "TabInfo"),
    "model.discovery.scan_results": ("Picked", "ScanItem", "ScanPage"),
    "model.snapshot": ("Snapshot",),
    "model.text_search": ("Matches",),
    "model.visual.visual_items": ("VisualItem", "VisualScan"),
    "page": ("Page",),
    "recording": ("Recorder",),
    "wire.events": ("EventStream",),
    "wire.session": ("Session",),
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("ax-cdp-client")
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = next((home for home, names in _HOMES.items() if name in names), "errors")
    globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return list(__all__)
