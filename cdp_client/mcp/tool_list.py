"""Which operations are tools, in which group, and what each may do."""

from __future__ import annotations

from typing import Literal, NamedTuple

Effect = Literal["reads", "changes", "destroys"]


class ToolSpec(NamedTuple):
    operation: str
    effect: Effect
    # The options that a default tool lists beside its positional arguments; `help` has the rest.
    listed: str = ""
    group: str | None = None
    # Whether its answer is a listing, rather than the effect of an action.
    is_long: bool = False
    # Whether it has no use for the current page, and so works when that one is out of bounds.
    leaves_page: bool = False
    withheld: str = ""
    # The arguments that a default tool also describes, as a name alone would not do.
    explained: str = ""
    # The argument that `text` also stands for, as it does in `fill`.
    text_is: str = ""
    # The optional argument for which "" is a value, wherever the call makes sense with it.
    may_be_empty: str = ""


def _reading(operation: str, listed: str = "", group: str | None = None) -> ToolSpec:
    return ToolSpec(operation, "reads", listed, group, is_long=True)


TOOLS = {
    "navigate": ToolSpec("open", "changes", leaves_page=True),
    "back": ToolSpec("back", "changes", leaves_page=True),
    "forward": ToolSpec("forward", "changes", leaves_page=True),
    "reload": ToolSpec("reload", "changes"),
    "snapshot": _reading("snapshot", "interactive region max_bytes diff page_token")._replace(
        withheld="url"
    ),
    "find": _reading("find", "page_token"),
    "scan": _reading("scan", "region query page_token"),
    "pick": _reading("pick"),
    "extract": _reading("extract", "region scroll page_token")._replace(explained="fields"),
    "visual_scan": _reading("visual-scan", "pattern page_token"),
    "screenshot": ToolSpec("screenshot", "changes", "full_page region annotate"),
    "click": ToolSpec("click", "destroys", "dialog button"),
    "dblclick": ToolSpec("dblclick", "destroys"),
    "hover": ToolSpec("hover", "changes"),
    "focus": ToolSpec("focus", "changes", group="input"),
    "fill": ToolSpec("fill", "destroys", "secret", may_be_empty="text"),
    "fill_form": ToolSpec("fill-form", "destroys"),
    "type": ToolSpec("type", "destroys", "secret", may_be_empty="text"),
    "press": ToolSpec("press", "destroys", "target", text_is="key"),
    "check": ToolSpec("check", "destroys"),
    "uncheck": ToolSpec("uncheck", "destroys"),
    "select": ToolSpec("select", "destroys", text_is="options"),
    "set": ToolSpec("set", "destroys", group="input", text_is="value"),
    "upload": ToolSpec("upload", "destroys"),
    "drag": ToolSpec("drag", "destroys"),
    "drag_along": ToolSpec("drag-along", "destroys", group="gestures"),
    "tap": ToolSpec("tap", "destroys", group="gestures"),
    "long_press": ToolSpec("long-press", "destroys", group="gestures"),
    "swipe": ToolSpec("swipe", "destroys", group="gestures"),
    "pinch": ToolSpec("pinch", "destroys", group="gestures"),
    "scroll": ToolSpec("scroll", "changes", "target"),
    "follow": ToolSpec("follow", "destroys"),
    "primary": ToolSpec("primary", "destroys", "region hint dry_run"),
    "pointer": ToolSpec("pointer", "destroys", "action"),
    # A script could change the page, and clients may run a read-only tool without asking.
    "wait": ToolSpec("wait", "reads", "state text url response timeout", withheld="fn"),
    "evaluate": ToolSpec("eval", "destroys", "target", is_long=True),
    "dialog": ToolSpec("dialog", "destroys", leaves_page=True, may_be_empty="text"),
    "tabs": _reading("tabs")._replace(leaves_page=True),
    "tab": ToolSpec("tab", "changes", leaves_page=True),
    "tab_new": ToolSpec("tab-new", "changes", "isolated", leaves_page=True, withheld="proxy"),
    "tab_close": ToolSpec("tab-close", "destroys", leaves_page=True),
    "console": _reading("console", "level"),
    "requests": _reading("requests", "filter")._replace(withheld="save reveal"),
    "record": ToolSpec("record", "destroys", "stop", withheld="start"),
    "replay": ToolSpec(
        "replay", "destroys", "var", explained="var_secret", is_long=True, leaves_page=True
    ),
    "close": ToolSpec("close", "destroys", leaves_page=True),
    "read": _reading("read", "page_token")._replace(withheld="raw"),
    "get": _reading("get", group="inspect"),
    "describe": _reading("describe", group="inspect"),
    "highlight": _reading("highlight", group="inspect"),
    "ref": ToolSpec("ref", "changes", group="inspect", is_long=True),
    "validate": ToolSpec("validate", "destroys", group="inspect", is_long=True, leaves_page=True),
    "export": _reading("export", group="inspect")._replace(leaves_page=True),
    "explore": ToolSpec("explore", "changes", group="inspect", is_long=True, leaves_page=True),
    "audit": _reading("audit", group="inspect")._replace(withheld="url"),
    "mouse": ToolSpec("mouse", "destroys", group="input"),
    "keyboard": ToolSpec("keyboard", "destroys", group="input"),
    "route": ToolSpec("route", "changes", group="network", is_long=True, may_be_empty="body"),
    "headers": ToolSpec("headers", "changes", group="network"),
    "cookies": ToolSpec("cookies", "destroys", group="storage", is_long=True, may_be_empty="value"),
    "storage": ToolSpec("storage", "destroys", group="storage", is_long=True, may_be_empty="value"),
    "download": ToolSpec("download", "destroys", group="files"),
    "pdf": ToolSpec("pdf", "destroys", group="files"),
    "emulate": ToolSpec("emulate", "changes", group="emulate"),
    "permissions": ToolSpec("permissions", "destroys", group="emulate"),
    "clipboard": ToolSpec(
        "clipboard", "destroys", group="emulate", is_long=True, may_be_empty="text"
    ),
    "init_script": ToolSpec("init-script", "destroys", group="emulate"),
    "send": ToolSpec("send", "destroys", group="raw", is_long=True, leaves_page=True),
}


class ToolSelector(NamedTuple):
    """An argument by which a listed tool stands for others, as every entry costs bytes."""

    argument: str
    tools: dict[str | bool, str]
    summary: str


SELECTORS = {
    "navigate": ToolSelector(
        "history",
        {"back": "back", "forward": "forward", "reload": "reload"},
        "Load a URL or a file, or move in the history.",
    ),
    "snapshot": ToolSelector(
        "as_text",
        {False: "snapshot", True: "read"},
        "Give the page's accessibility snapshot, or its readable text.",
    ),
    "click": ToolSelector("double", {False: "click", True: "dblclick"}, "Click an element."),
    "check": ToolSelector(
        "checked", {True: "check", False: "uncheck"}, "Turn a checkbox, radio or switch on or off."
    ),
    "tabs": ToolSelector(
        "action",
        {"list": "tabs", "select": "tab", "new": "tab_new", "close": "tab_close"},
        "List, select, open or close tabs. `match` is an id, URL or title.",
    ),
}
# How the list reaches each tool that it leaves out. These answer to their own names as well.
FOLDED = {
    tool: f"`{host}` with {selector.argument}={str(value).lower()}"
    for host, selector in SELECTORS.items()
    for value, tool in selector.tools.items()
    if tool != host
}

# Where a tool does not do quite what its command's help says.
SUMMARIES = {
    "navigate": "Load a URL or a file in the current tab.",
    "wait": "Wait for an element, text, a URL, a response, or a stage of loading.",
    "tab": "Make another tab the current one. The browser shows it only with `front`.",
    "record": "Begin to record actions to a file, as a flow to replay, or stop.",
    "close": "End the session. An attached browser stays open.",
}
# Shorter descriptions for the tool list, by tool or by tool.argument. `help` gives the whole.
BRIEF = {
    "scan": "List controls, best first.",
    "pick": "Give the one control that a hint means.",
    "extract": "Read facts such as the price.",
    "extract.fields": "title, price, cta, selected, slide, form, errors, tables.",
    "visual_scan": "List what the screen's pixels show, even on a canvas, with refs.",
    "screenshot": "Take a picture of the viewport, the full page, or an element.",
    "follow": "Walk menus, tabs and breadcrumbs by their labels.",
    "evaluate": "Run JavaScript in the page and give its value.",
    "dialog": "Accept or dismiss the open dialog.",
    "replay": "Run a manifest's flows.",
    "close": "End the session.",
}

# Variables reach a tool only as the secrets that the user has named.
RENAMED = {"env": "secret", "var_env": "var_secret"}


def offered(groups: frozenset[str]) -> dict[str, ToolSpec]:
    return {name: tool for name, tool in TOOLS.items() if tool.group in (None, *groups)}
