"""Whether a step's action succeeded. Exported scripts import `check_outcome` from here."""

from __future__ import annotations

from typing import Any

from cdp_client.errors import NavigationError, NotActionableError
from cdp_client.flows.tabs import ScriptPage
from cdp_client.tab.results import ActionResult, show_url
from cdp_client.tab.tab import Tab


def require_success(tab: Tab, result: ActionResult, dialog: str | None = None) -> ActionResult:
    """Fail an action that met a question it had no answer for, or led to no page."""
    for raised in result.dialogs:
        if dialog is None and raised.outcome == "dismissed":
            raise NotActionableError(
                f"The step raised a {raised}, which was dismissed.",
                hint='Say how to answer it: give the step "dialog": "accept" or "dismiss".',
            )
    main = tab.frames.main
    if result.navigation and main.document.is_error_page:
        raise NavigationError(f"The step led to {show_url(main.url)}, which could not be loaded.")
    return result


def check_outcome(
    page: ScriptPage[Any], result: ActionResult, dialog: str | None = None
) -> ActionResult:
    """The same for an exported script, which has a page."""
    return require_success(page._tab, result, dialog)
