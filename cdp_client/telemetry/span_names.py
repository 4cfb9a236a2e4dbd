"""The names of spans. They come from this table alone, so no page's or user's text gets in."""

from __future__ import annotations

# How an operation describes itself to its deadline begins with one of these.
_NAMES = {
    "The snapshot": "snapshot",
    "The search": "find",
    "The scan": "scan",
    "Picking": "pick",
    "Extracting": "extract",
    "The visual scan": "visual_scan",
    "Pointing": "pointer",
    "The promotion": "promote",
    "Verifying the ref": "verify_ref",
    "The screenshot": "screenshot",
    "The highlight": "highlight",
    "The path": "follow_path",
    "The primary action": "primary_action",
    "The script": "evaluate",
    "Describing": "describe",
    "Answering the dialog": "dialog",
    "Listing tabs": "pages",
    "Attaching": "page",
    "Opening a tab": "new_page",
    "Starting to record": "record",
    "Checking the URL": "expect",
    "Checking selectors": "validate",
    "Waiting": "wait",
    "Reading": "read",
    "Finding": "locate",
    "Loading": "goto",
    "Reloading": "reload",
    "Going back": "go_back",
    "Going forward": "go_forward",
}
_VERBS = (
    "click dblclick hover focus fill type press check uncheck select set upload drag scroll "
    "mouse key insert"
)
_NAMES |= {verb.capitalize(): verb for verb in _VERBS.split()}


def span_name(doing: str) -> str:
    named = (name for start, name in _NAMES.items() if doing.startswith(start))
    return f"cdp.{next(named, 'operation')}"
