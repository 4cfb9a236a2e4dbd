"""Waiting for a page, and asserting on it."""

from __future__ import annotations

import re
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any

from cdp_client.chains import conditions
from cdp_client.chains.conditions import Condition, ConditionLike
from cdp_client.elements import read
from cdp_client.navigation.attempt import WaitUntil
from cdp_client.navigation.navigate import wait_for_stage

if TYPE_CHECKING:
    from cdp_client.page import Page

_EXPECT_SECONDS = 5.0


async def wait_for_url(
    page: Page, url: str | re.Pattern[str], *, timeout: float | None = None
) -> None:
    """Wait until the URL holds this text, fits this glob or matches this pattern."""
    await read.wait_for_url(page._tab, url, timeout)


async def wait_for_load_state(
    page: Page, state: WaitUntil = "load", *, timeout: float | None = None
) -> None:
    await wait_for_stage(page._tab, state, timeout)


async def wait_for_function(
    page: Page, script: str, *args: object, timeout: float | None = None
) -> Any:
    """Evaluate until the result is truthy, and return it."""
    return await read.wait_for_function(page._tab, script, args, timeout)


async def wait_for(page: Page, condition: ConditionLike, *, timeout: float | None = None) -> None:
    """Wait until a condition such as `{"visible": "#done"}` holds."""
    async with page.expecting(condition, timeout=timeout):
        pass


async def expect(page: Page, condition: ConditionLike, *, timeout: float | None = None) -> None:
    """Assert that a condition holds within five seconds, or `timeout`."""
    brief = min(_EXPECT_SECONDS, page._tab.timeout)
    await page.wait_for(condition, timeout=brief if timeout is None else timeout)


def expecting(
    page: Page, condition: ConditionLike, *, timeout: float | None = None
) -> AbstractAsyncContextManager[None]:
    """Wait for a condition after an `async with` block, whose clicks count towards it."""
    return conditions.expecting(page._tab, Condition.from_data(condition), timeout)
