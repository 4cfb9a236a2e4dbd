"""Follow a path through menus, or invoke the page's main action."""

from __future__ import annotations

from typing import Annotated

from cdp_client.ops.acting import ActionRequest
from cdp_client.ops.definition import LOADING_SECONDS, Region, Reported, about, operation
from cdp_client.ops.discovery import Choice
from cdp_client.ops.navigation import ExpectTitle, ExpectUrl
from cdp_client.ops.workspace import Workspace, current_page


class FollowRequest(ActionRequest, frozen=True, kw_only=True):
    path: Annotated[
        tuple[str, ...],
        about('The labels in order, or one text: "A > B".', positional=True, metavar="LABEL"),
    ]
    region: Region = None
    expect_url: ExpectUrl = None
    expect_title: ExpectTitle = None


class PrimaryRequest(ActionRequest, frozen=True, kw_only=True):
    region: Region = None
    hint: Annotated[
        str | None,
        about("Words for the action. Its whole label allows any action.", metavar="TEXT"),
    ] = None
    dry_run: Annotated[bool, about("Say what would be clicked, and click nothing.")] = False


@operation(FollowRequest)
async def follow(workspace: Workspace, request: FollowRequest) -> Reported:
    """Walk menus, tabs and breadcrumbs by their labels, hovering or clicking as each needs."""
    page = await current_page(workspace, request.tab)
    async with workspace.desk.turn_to_act(workspace.timeout):
        return Reported(
            await page.follow_path(
                request.path[0] if len(request.path) == 1 else request.path,
                region=request.region,
                expect_url=request.expect_url,
                expect_title=request.expect_title,
                **request.action_options(workspace),
            )
        )


@operation(PrimaryRequest, seconds=LOADING_SECONDS)
async def primary(workspace: Workspace, request: PrimaryRequest) -> Choice:
    """Click the dominant call to action if it is known to be harmless; else give its ref."""
    page = await current_page(workspace, request.tab)
    async with workspace.desk.turn_to_act(workspace.timeout):
        return Choice(
            await page.primary_action(
                request.region,
                request.hint,
                dry_run=request.dry_run,
                **request.action_options(workspace),
            )
        )
