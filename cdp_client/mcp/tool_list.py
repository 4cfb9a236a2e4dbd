"""Which operations are tools, in which group, and what each may do."""

from __future__ import annotations

from typing import Literal, NamedTuple

Effect = Literal["reads", "changes", "destroys"]

GROUPS = {
    "input": "focus, setting any control, and raw mouse and keyboard input",
    "inspect": "single values, selectors, highlights, visual refs, validation and export",
    "network": "blocking and stubbing requests, and extra headers",
    "storage": "cookies and storage",
    "files": "downloads and PDFs",
    "emulate": "viewport, user agent, locale, colour scheme and init scripts",
    "raw": "any CDP command, which no limit holds",
}
# For a person at a terminal.
NOT_OFFERED = ("doctor",)


class Offer(NamedTuple):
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


def _reading(operation: str, listed: str = "", group: str | None = None) -> Offer:
    return Offer(operation, "reads", listed, group, is_long=True)


TOOLS = {
    "navigate": Offer("open", "changes", leaves_page=True, withheld="proxy"),
    "back": Offer("back", "changes", leaves_page=True),
    "forward": Offer("forward", "changes", leaves_page=True),
    "reload": Offer("reload", "changes"),
    "snapshot": _reading("snapshot", "interactive region max_bytes diff page_token")._replace(
        withheld="url"
    ),
    "find": _reading("find", "page_token"),
    "scan": _reading("scan", "region query page_token"),
    "pick": _reading("pick"),
    "extract": _reading("extract", "region page_token")._replace(explained="fields"),
    "visual_scan": _reading("visual-scan", "pattern page_token"),
    "screenshot": Offer("screenshot", "changes", "full_page region annotate"),
    "click": Offer("click", "destroys", "dialog button"),
    "dblclick": Offer("dblclick", "destroys"),
    "hover": Offer("hover", "changes"),
    "focus": Offer("focus", "changes", group="input"),
    "fill": Offer("fill", "destroys", "secret", may_be_empty="text"),
    "fill_form": Offer("fill-form", "destroys"),
    "type": Offer("type", "destroys", "secret", may_be_empty="text"),
    "press": Offer("press", "destroys", "target", text_is="key"),
    "check": Offer("check", "destroys"),
    "uncheck": Offer("uncheck", "destroys"),
    "select": Offer("select", "destroys", text_is="options"),
    "set": Offer("set", "destroys", group="input", text_is="value"),
    "upload": Offer("upload", "destroys"),
    "drag": Offer("drag", "destroys"),
    "scroll": Offer("scroll", "changes", "target"),
    "follow": Offer("follow", "destroys"),
    "primary": Offer("primary", "destroys", "region hint dry_run"),
    "pointer": Offer("pointer", "destroys", "action"),
    # A script could change the page, and clients may run a read-only tool without asking.
    "wait": Offer("wait", "reads", "state text url response timeout", withheld="fn"),
    "evaluate": Offer("eval", "destroys", "target", is_long=True),
    "dialog": Offer("dialog", "destroys", leaves_page=True, may_be_empty="text"),
    "tabs": _reading("tabs")._replace(leaves_page=True),
    "tab": Offer("tab", "changes", leaves_page=True),
    "tab_new": Offer("tab-new", "changes", "isolated", leaves_page=True, withheld="proxy"),
    "tab_close": Offer("tab-close", "destroys", leaves_page=True),
    "console": _reading("console", "level"),
    "requests": _reading("requests", "filter")._replace(withheld="save reveal"),
    "record": Offer("record", "destroys", "stop", withheld="start"),
    "replay": Offer(
        "replay", "destroys", "var", explained="var_secret", is_long=True, leaves_page=True
    ),
    "close": Offer("close", "destroys", leaves_page=True),
    "read": _reading("read", "page_token"),
    "get": _reading("get", group="inspect"),
    "describe": _reading("describe", group="inspect"),
    "highlight": _reading("highlight", group="inspect"),
    "ref": Offer("ref", "changes", group="inspect", is_long=True),
    "validate": Offer("validate", "destroys", group="inspect", is_long=True, leaves_page=True),
    "export": _reading("export", group="inspect")._replace(leaves_page=True),
    "mouse": Offer("mouse", "destroys", group="input"),
    "keyboard": Offer("keyboard", "destroys", group="input"),
    "route": Offer("route", "changes", group="network", is_long=True, may_be_empty="body"),
    "headers": Offer("headers", "changes", group="network"),
    "cookies": Offer("cookies", "destroys", group="storage", is_long=True, may_be_empty="value"),
    "storage": Offer("storage", "destroys", group="storage", is_long=True, may_be_empty="value"),
    "download": Offer("download", "destroys", group="files"),
    "pdf": Offer("pdf", "destroys", group="files"),
    "emulate": Offer("emulate", "changes", group="emulate"),
    "init_script": Offer("init-script", "destroys", group="emulate"),
    "send": Offer("send", "destroys", group="raw", is_long=True, leaves_page=True),
}


class Switch(NamedTuple):
    """An argument by which a listed tool stands for others, as every entry costs bytes."""

    argument: str
    tools: dict[str | bool, str]
    summary: str


SWITCHES = {
    "navigate": Switch(
        "history",
        {"back": "back", "forward": "forward", "reload": "reload"},
        "Load a URL or a file, or move in the history.",
    ),
    "snapshot": Switch(
        "as_text",
        {False: "snapshot", True: "read"},
        "Give the page's accessibility snapshot, or its readable text.",
    ),
    "click": Switch("double", {False: "click", True: "dblclick"}, "Click an element."),
    "check": Switch(
        "checked", {True: "check", False: "uncheck"}, "Turn a checkbox, radio or switch on or off."
    ),
    "tabs": Switch(
        "action",
        {"list": "tabs", "select": "tab", "new": "tab_new", "close": "tab_close"},
        "List, select, open or close tabs. `match` is an id, URL or title.",
    ),
}
# How the list reaches each tool that it leaves out. These answer to their own names as well.
FOLDED = {
    tool: f"`{host}` with {switch.argument}={str(value).lower()}"
    for host, switch in SWITCHES.items()
    for value, tool in switch.tools.items()
    if tool != host
}

# The user decides these when starting the server.
WITHHELD = frozenset({"headed"})
# Variables reach a tool only as the secrets that the user has named.
RENAMED = {"env": "secret", "var_env": "var_secret"}


def offered(groups: frozenset[str]) -> dict[str, Offer]:
    return {name: tool for name, tool in TOOLS.items() if tool.group in (None, *groups)}
