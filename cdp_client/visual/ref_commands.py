"""What a caller can ask about refs to pixels. Each checks its arguments and sets a deadline."""

from __future__ import annotations

from typing import Literal, get_args

from cdp_client import telemetry
from cdp_client.actions.pointer import click, hover
from cdp_client.actions.run import ActionOptions
from cdp_client.elements.selectors import ByRef
from cdp_client.errors import InvalidInputError
from cdp_client.model.refs import parse_ref
from cdp_client.tab.deadline import retry, start_deadline
from cdp_client.tab.tab import Tab
from cdp_client.visual.evidence import PromotionLog, Promotions, PromotionSettings, RefStatus
from cdp_client.visual.ref_status import invalidate, point_at, promote, verify
from cdp_client.visual.relocate import expire

PointerAction = Literal["click", "dblclick", "hover"]


async def pointer(
    tab: Tab,
    x: float,
    y: float,
    intent: str | None,
    action: PointerAction | None,
    options: ActionOptions,
) -> RefStatus:
    if not all(type(v) is not bool and isinstance(v, int | float) and abs(v) < 1e9 for v in (x, y)):
        raise InvalidInputError(f"({x!r}, {y!r}) is not a point.", hint="Give two numbers.")
    if not isinstance(intent, str | None):
        raise InvalidInputError("The intent must be some words.", hint='Give text such as "Save".')
    actions = get_args(PointerAction)
    if action not in (None, *actions):
        raise InvalidInputError(f"{action!r} is not an action.", hint=f"Use {', '.join(actions)}.")
    if unknown := options.keys() - ActionOptions.__optional_keys__:
        raise InvalidInputError(f"pointer has no option {min(unknown)!r}.")
    words, verb = (intent or "").strip(), str(action or "")
    if words in actions:
        words, verb = "", verb or words
    telemetry.count("pointer.actions", action=verb or "locate")
    timeout = options.get("timeout")
    with start_deadline("Pointing", timeout, tab.timeout, span="pointer") as deadline:
        status = await retry(deadline, lambda: point_at(tab, deadline, (x, y), words))
    selector = (ByRef(status.ref),)
    options = options | {"timeout": max(round(deadline.remaining, 1), 0.1)}
    if verb == "hover":
        status.action = await hover(tab, selector, options)
    elif verb:
        count = 2 if verb == "dblclick" else 1
        status.action = await click(tab, selector, options, count=count)
    return status


async def promote_ref(tab: Tab, ref: str, timeout: float | None) -> RefStatus:
    known = parse_ref(ref)
    with start_deadline("The promotion", timeout, tab.timeout, span="promote") as deadline:
        return await retry(deadline, lambda: promote(tab, deadline, known))


async def verify_ref(tab: Tab, ref: str, timeout: float | None) -> RefStatus:
    known = parse_ref(ref)
    with start_deadline("Verifying the ref", timeout, tab.timeout, span="verify_ref") as deadline:
        return await retry(deadline, lambda: verify(tab, known))


def invalidate_ref(tab: Tab, ref: str) -> RefStatus:
    return invalidate(tab, parse_ref(ref))


def promotion_settings(tab: Tab, changes: dict[str, float | bool]) -> PromotionSettings:
    promotions = tab.part(Promotions)
    promotions.settings = promotions.settings.changed(changes)
    return promotions.settings


def promotion_log(tab: Tab) -> PromotionLog:
    expire(tab)
    return PromotionLog(list(tab.part(Promotions).events))
