"""Search the page for text."""

from __future__ import annotations

from typing import Annotated

from cdp_client.ops.definition import (
    LOADING_SECONDS,
    PageToken,
    Region,
    Reported,
    Request,
    Tab,
    about,
    operation,
)
from cdp_client.ops.workspace import Workspace, current_page


class FindRequest(Request, frozen=True, kw_only=True):
    text: Annotated[
        str | None, about("The words to look for, in any case.", positional=True, free_text=True)
    ] = None
    region: Region = None
    page_token: PageToken = None
    tab: Tab = None


@operation(FindRequest, seconds=LOADING_SECONDS)
async def find(workspace: Workspace, request: FindRequest) -> Reported:
    """Find text on the page, and print each place in context, with refs."""
    page = await current_page(workspace, request.tab)
    return Reported(
        await page.find(
            request.text,
            region=request.region,
            page_token=request.page_token,
            timeout=workspace.timeout,
        )
    )
