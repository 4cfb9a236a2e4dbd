"""Actions of the pointer."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Annotated, Literal

from cdp_client.ops.actions.common import (
    TARGET_HELP,
    Acted,
    ActionRequest,
    Button,
    TargetRequest,
    act,
    act_on,
    locate,
)
from cdp_client.ops.call_context import CallContext
from cdp_client.ops.definition import operation
from cdp_client.ops.request import about

if TYPE_CHECKING:
    from cdp_client import ActionResult, Page
    from cdp_client.actions.run import ActionOptions


class ClickRequest(TargetRequest, frozen=True, kw_only=True):
    button: Button = "left"
    modifiers: Annotated[
        tuple[str, ...], about("Keys to hold, as in Shift or Control+Alt.", metavar="KEYS")
    ] = ()

    @property
    def keys(self) -> list[str]:
        return [key.strip() for keys in self.modifiers for key in re.split("[+,]", keys)]


class DragRequest(ActionRequest, frozen=True, kw_only=True):
    source: Annotated[str, about(f"What to drag. {TARGET_HELP}", positional=True)]
    dest: Annotated[str, about("Where to drop it, named in the same way.", positional=True)]


class ScrollRequest(ActionRequest, frozen=True, kw_only=True):
    direction: Annotated[
        Literal["up", "down", "left", "right", "top", "bottom"] | None,
        about("Which way. Without it: down, or --target into view.", positional=True),
    ] = None
    amount: Annotated[
        float | None, about("Pixels. Without it, most of a screenful.", positional=True)
    ] = None
    target: Annotated[
        str | None, about("Scroll this element, or the area it is in.", metavar="TARGET")
    ] = None


@operation(ClickRequest)
async def click(ctx: CallContext, request: ClickRequest) -> Acted:
    """Click an element."""
    return await act_on(
        ctx,
        request,
        lambda it, how: it.click(button=request.button, modifiers=request.keys, **how),
    )


@operation(ClickRequest)
async def dblclick(ctx: CallContext, request: ClickRequest) -> Acted:
    """Double-click an element."""
    return await act_on(
        ctx,
        request,
        lambda it, how: it.dblclick(button=request.button, modifiers=request.keys, **how),
    )


@operation(TargetRequest)
async def hover(ctx: CallContext, request: TargetRequest) -> Acted:
    """Move the pointer onto an element."""
    return await act_on(ctx, request, lambda it, how: it.hover(**how))


@operation(DragRequest)
async def drag(ctx: CallContext, request: DragRequest) -> Acted:
    """Drag one element onto another."""

    async def verb(page: Page, how: ActionOptions) -> ActionResult:
        source, dest = (locate(ctx, page, end) for end in (request.source, request.dest))
        return await source.drag_to(dest, **how)

    return await act(ctx, request, verb)


@operation(ScrollRequest)
async def scroll(ctx: CallContext, request: ScrollRequest) -> Acted:
    """Scroll the page or an area, or bring an element into view."""

    async def verb(page: Page, how: ActionOptions) -> ActionResult:
        if request.target is None:
            return await page.scroll(request.direction or "down", request.amount, **how)
        target = locate(ctx, page, request.target)
        return await target.scroll(request.direction, request.amount, **how)

    return await act(ctx, request, verb)
