"""Loading pages, and moving through their history."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cdp_client.navigation.attempt import WaitUntil
from cdp_client.navigation.navigate import Expected, ExpectedPage, navigate
from cdp_client.tab.activity import DialogPolicy
from cdp_client.tab.results import Navigation, show_url
from cdp_client.util.urls import normalize_url

if TYPE_CHECKING:
    from cdp_client.page import Page


async def goto(
    page: Page,
    url: str,
    *,
    wait_until: WaitUntil = "load",
    expect_url: Expected = None,
    expect_title: Expected = None,
    timeout: float | None = None,
    dialog: DialogPolicy | None = None,
) -> Navigation:
    """Load a URL. An HTTP error is reported in `status`; an unreachable server raises.

    `expect_url` and `expect_title` assert where it ends: a part, a glob or a pattern.
    """
    whole, expected_page = normalize_url(url), ExpectedPage(expect_url, expect_title, timeout)
    doing = f"Loading {show_url(whole)}"
    navigation = await navigate(
        page._tab, doing, lambda t: t.goto(whole), wait_until, timeout, dialog, "goto"
    )
    await expected_page.check(page._tab)
    return navigation


async def go_back(
    page: Page,
    *,
    wait_until: WaitUntil = "load",
    timeout: float | None = None,
    dialog: DialogPolicy | None = None,
) -> Navigation:
    return await navigate(
        page._tab, "Going back", lambda t: t.traverse(-1), wait_until, timeout, dialog, "go_back"
    )


async def go_forward(
    page: Page,
    *,
    wait_until: WaitUntil = "load",
    timeout: float | None = None,
    dialog: DialogPolicy | None = None,
) -> Navigation:
    return await navigate(
        page._tab,
        "Going forward",
        lambda t: t.traverse(1),
        wait_until,
        timeout,
        dialog,
        "go_forward",
    )


async def reload(
    page: Page,
    *,
    wait_until: WaitUntil = "load",
    timeout: float | None = None,
    dialog: DialogPolicy | None = None,
    resend: bool = False,
) -> Navigation:
    """Load the page again. The answer to a form (a POST) is reloaded only with `resend`."""
    return await navigate(
        page._tab,
        "Reloading",
        lambda t: t.reload(resend=resend),
        wait_until,
        timeout,
        dialog,
        "reload",
    )
