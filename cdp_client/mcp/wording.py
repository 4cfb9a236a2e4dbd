"""Operations speak of commands and options, and the library of Python; a model has tools."""

from __future__ import annotations

import re
from collections.abc import Mapping

from cdp_client.mcp.tool_list import FOLDED, RENAMED, TOOLS

_TERMS = {
    "`browser.tabs()`, `cdp tabs`": "`cdp tabs`",
    "`browser.page()` and `page.goto`": "`cdp open`",
    "`browser.new_page()`": "`cdp tab-new`",
    "`cdp open URL --new-tab`": "`cdp tab-new`",
    "`page.accept_dialog()` or `page.dismiss_dialog()`": "`cdp dialog`",
    "set_input_files (`cdp upload`)": "`cdp upload`",
    "narrow the locator with exact, filter or nth": "narrow the selector, as with ` >> nth=0`",
    "Run `cdp doctor`": "Ask the user to run cdp doctor",
    "`cdp doctor`'s output": "the output of cdp doctor",
    "`browser.new_context()`": "`cdp tab-new --isolated`",
    "`headers=`": "the server's --header",
    " (in Python, with variables=)": "",
    "`cdp reload --resend` (in Python, resend=True)": "`cdp reload` and resend=true",
    " --start`": "`",
    " that --start began": "",
    "Replay it with --var ": "Replay it with `var` or `var_secret`: ",
    "=… --var ": "=…, ",
    "=ENV.": "=SECRET.",
    "Take a secret from this variable, and mask it from now on": "A secret's name, for its text",
    "A secret variable's value, from the environment": "A variable's secret, as VARIABLE=SECRET",
    "The variable that --env names is not set, or is empty": "There is no secret of that name",
    "An environment variable that --var-env names is not set, or is empty": (
        "There is no secret of that name"
    ),
    "Do not wait for the page to settle or show": "Wait for the page to settle, and show",
    "Without it, a new PNG in this folder": "Without it, none is written",
    "Write what is done in the browser to a manifest, as a flow to replay": (
        "Begin to record actions to a file, as a flow to replay, or stop"
    ),
    "Only a browser that `cdp open` launched is closed": "An attached browser stays open",
    ", launching a browser if there is none": "",
    "a stage of loading, a script or a condition": "or a stage of loading",
    "--load, --fn, ": "--load, ",
    "`cdp tabs` and `cdp tab`": "`cdp tab`",
    " Repeatable.": "",
    " and print ": " and give ",
    "Print ": "Give ",
}
# What the tool list leaves to `help`.
_DETAILS = (
    ", with its chain and box",
    ", hovering or clicking as each needs",
    " alert, confirm, prompt or beforeunload",
    ", and stop at the first step that fails",
    ", 2 KB at a time",
    " (the visual extra)",
    " Promises are awaited.",
    " An attached browser stays open.",
    "; null if absent",
    ", or a package's",
    ", or the close candidates",
    " or other region",
    ", each with its ref and a confidence",
    """; or JSON, as in {"field": "price", "hint": {"textIncludes": "Total"}}""",
)
# A result holds a page's words too, so only these exact phrases are changed in it.
_IN_RESULTS = {
    "; --json lists them all": "",
    "; --json prints it all": "",
    ", which --json shows": "",
    "; --save FILE writes it all": "",
    "; --filter finds others": "; `filter` finds others",
    "; go on with --page-token ": "; go on with page_token ",
}
_TOOL_OF = {spec.operation: name for name, spec in TOOLS.items()}
_COMMAND = re.compile(r"`cdp ([a-z-]+)([^`]*)`")
_OPTION = re.compile(r"`[^`]*`|(?<![\w-])--([a-z][a-z-]*)|(?<![\w\"'-])([A-Z]{4,})(?![\w=\"'-])")


def in_tool_terms(text: str, arguments: Mapping[str, object] = {}) -> str:
    """Only for our own words. Options become arguments if they are among `arguments`."""
    for ours, theirs in _TERMS.items():
        text = text.replace(ours, theirs)

    def option(found: re.Match[str]) -> str:
        name = _argument(found[1] or found[2] or "")
        return f"`{name}`" if name in arguments else found[0]

    return _COMMAND.sub(_command, _OPTION.sub(option, text))


def in_brief(text: str) -> str:
    for detail in _DETAILS:
        text = text.replace(detail, "")
    return text


def result_in_tool_terms(text: str) -> str:
    for ours, theirs in _IN_RESULTS.items():
        text = text.replace(ours, theirs)
    return text


def _argument(option: str) -> str:
    name = option.lower().replace("-", "_")
    return RENAMED.get(name, name)


def _command(found: re.Match[str]) -> str:
    if (tool := _TOOL_OF.get(found[1])) is None:
        return found[0]
    if "--help" in found[2]:
        return f"`help` for {tool}"
    options = [f"`{_argument(name)}`" for name in re.findall(r"--([a-z-]+)", found[2])]
    verb = re.match(r" [a-z]+\b(?=\Z| )", found[2])
    head = FOLDED.get(tool, f"`{tool}`") + (verb[0] if verb else "")
    joint = "and" if tool in FOLDED else "with"
    return f"{head} {joint} {' and '.join(options)}" if options else head
