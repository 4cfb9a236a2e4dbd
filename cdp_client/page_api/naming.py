"""The ways to name elements, which a page and a locator share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from cdp_client.elements.chain import Chain, ChainLike
from cdp_client.elements.parse import parse_selector
from cdp_client.elements.selectors import ByText, Wording, Words, by_role

if TYPE_CHECKING:
    from cdp_client.locating import LocatorRoot
    from cdp_client.locator import Locator


def locator(
    scope: LocatorRoot, selector: str | ChainLike, *, has_text: Wording | None = None
) -> Locator:
    """By CSS, a ref, or any other one-line selector, or a chain."""
    if isinstance(selector, Chain | Mapping):
        return scope._narrowed(Chain.from_data(selector).as_step()).filter(has_text=has_text)
    return scope._narrowed(*parse_selector(selector)).filter(has_text=has_text)


def get_by_role(
    scope: LocatorRoot,
    role: str,
    *,
    name: Wording | None = None,
    exact: bool = False,
    checked: bool | Literal["mixed"] | None = None,
    disabled: bool | None = None,
    expanded: bool | None = None,
    pressed: bool | Literal["mixed"] | None = None,
    selected: bool | None = None,
    level: int | None = None,
) -> Locator:
    """By the role and name that the browser computes, as a snapshot shows them."""
    states = {"checked": checked, "disabled": disabled, "expanded": expanded}
    more = {"pressed": pressed, "selected": selected, "level": level}
    words = None if name is None else Words(name, exact)
    return scope._narrowed(by_role(role, words, {**states, **more}))


def get_by_text(scope: LocatorRoot, text: Wording, *, exact: bool = False) -> Locator:
    return scope._narrowed(ByText("text", Words(text, exact)))


def get_by_label(scope: LocatorRoot, text: Wording, *, exact: bool = False) -> Locator:
    return scope._narrowed(ByText("label", Words(text, exact)))


def get_by_placeholder(scope: LocatorRoot, text: Wording, *, exact: bool = False) -> Locator:
    return scope._narrowed(ByText("placeholder", Words(text, exact)))


def get_by_alt_text(scope: LocatorRoot, text: Wording, *, exact: bool = False) -> Locator:
    return scope._narrowed(ByText("alt", Words(text, exact)))


def get_by_title(scope: LocatorRoot, text: Wording, *, exact: bool = False) -> Locator:
    return scope._narrowed(ByText("title", Words(text, exact)))


def get_by_test_id(scope: LocatorRoot, test_id: Wording) -> Locator:
    """By `data-testid`."""
    return scope._narrowed(ByText("testid", Words(test_id, exact=True)))
