"""Each user-facing operation, defined once. Front ends are derived from this registry.

An operation's module is imported to parse a command line, so it must stay light: it reaches the
browser through its `Workspace`, and imports anything heavier inside its handler.
"""

from __future__ import annotations

from importlib import import_module
from typing import Any

from cdp_client.ops.definition import Operation

# Name -> "module:attribute" within this package, in the order that help lists them.
OPERATIONS = {
    "open": "navigation:open_page",
    "snapshot": "snapshot:snapshot",
    "find": "finding:find",
    "scan": "discovery:scan",
    "pick": "discovery:pick",
    "extract": "extraction:extract",
    "visual-scan": "visual:visual_scan",
    "screenshot": "pictures:screenshot",
    "highlight": "pictures:highlight",
    "click": "pointing:click",
    "dblclick": "pointing:dblclick",
    "hover": "pointing:hover",
    "focus": "fields:focus",
    "fill": "fields:fill",
    "fill-form": "forms:fill_form",
    "type": "fields:type_text",
    "press": "fields:press",
    "check": "fields:check",
    "uncheck": "fields:uncheck",
    "select": "fields:select",
    "set": "fields:set_state",
    "upload": "fields:upload",
    "drag": "pointing:drag",
    "scroll": "pointing:scroll",
    "follow": "guiding:follow",
    "primary": "guiding:primary",
    "pointer": "visual:pointer",
    "ref": "visual:ref",
    "mouse": "devices:mouse",
    "keyboard": "devices:keyboard",
    "get": "reading:get",
    "wait": "waiting:wait",
    "eval": "reading:evaluate",
    "describe": "describe:describe",
    "replay": "flows:replay",
    "validate": "flows:validate",
    "export": "flows:export",
    "dialog": "dialogs:dialog",
    "back": "navigation:back",
    "forward": "navigation:forward",
    "reload": "navigation:reload",
    "tabs": "tabs:tabs",
    "tab": "tabs:tab",
    "tab-new": "tabs:tab_new",
    "tab-close": "tabs:tab_close",
    "close": "navigation:close",
    "record": "recording:record",
    "cookies": "storage:cookies",
    "storage": "storage:storage",
    "download": "downloads:download",
    "emulate": "environment:emulate",
    "init-script": "environment:init_script",
    "pdf": "environment:pdf",
    "read": "environment:read",
    "console": "console:console",
    "requests": "network:requests",
    "route": "network:route",
    "headers": "network:headers",
    "send": "raw:send",
    "doctor": "doctor:doctor",
}


def load_operation(name: str) -> Operation[Any]:
    """Import one operation and no other."""
    module, attribute = OPERATIONS[name].split(":")
    found: Operation[Any] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found
