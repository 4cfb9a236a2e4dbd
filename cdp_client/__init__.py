"""Drive Chromium, CEF and Electron through the accessibility tree, over raw CDP."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cdp_client.browser import Browser, connect, launch
    from cdp_client.engine.manifest_files import load_manifest
    from cdp_client.errors import (
        AccessDeniedError,
        AmbiguousError,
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
        FlowError,
        InvalidInputError,
        InvalidRefError,
        KeeperError,
        LaunchError,
        ManifestError,
        NavigationError,
        NoBrowserError,
        NotActionableError,
        NotCdpEndpointError,
        NothingListeningError,
        OptionNotFoundError,
        PageChangedError,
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
    from cdp_client.model.chains import Chain, Strategy
    from cdp_client.model.conditions import Condition
    from cdp_client.model.description import Description
    from cdp_client.model.diff import SnapshotDiff
    from cdp_client.model.manifest import Manifest
    from cdp_client.model.node import Node
    from cdp_client.model.reports import ReplayReport, ValidationReport
    from cdp_client.model.results import ActionResult, Dialog, Download, Navigation, TabInfo
    from cdp_client.model.snapshot import Snapshot
    from cdp_client.page import Page
    from cdp_client.recording import Recorder
    from cdp_client.wire.events import EventStream
    from cdp_client.wire.session import Session

__all__ = [
    "AccessDeniedError",
    "ActionResult",
    "AmbiguousError",
    "Browser",
    "BrowserClosedError",
    "BrowserNotFoundError",
    "BrowserTooOldError",
    "CdpError",
    "CdpTimeoutError",
    "Chain",
    "Condition",
    "ConditionError",
    "Description",
    "Dialog",
    "DialogOpenError",
    "Download",
    "Element",
    "ElementNotFoundError",
    "EvaluationError",
    "EventOverflowError",
    "EventStream",
    "FlowError",
    "InvalidInputError",
    "InvalidRefError",
    "KeeperError",
    "LaunchError",
    "Locator",
    "Manifest",
    "ManifestError",
    "Navigation",
    "NavigationError",
    "NoBrowserError",
    "Node",
    "NotActionableError",
    "NotCdpEndpointError",
    "NothingListeningError",
    "OptionNotFoundError",
    "Page",
    "PageChangedError",
    "ProtocolError",
    "Recorder",
    "RegionNotFoundError",
    "ReplayReport",
    "SchemaMismatchError",
    "Session",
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
    "connect",
    "launch",
    "load_manifest",
]

# Searched in order, lightest first: the CLI starts without the cost of the rest.
_HOMES = (
    "errors",
    "model.results",
    "model.snapshot",
    "model.description",
    "model.manifest",
    "model.reports",
    "engine.manifest_files",
    "wire.session",
    "locator",
    "browser",
    "recording",
)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("ax-cdp-client")
    if name in __all__:
        for home in _HOMES:
            if value := getattr(import_module(f"{__name__}.{home}"), name, None):
                globals()[name] = value
                return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
