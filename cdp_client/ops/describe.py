"""Write an element down."""

from __future__ import annotations

import json

from cdp_client.model.flows.description import Description
from cdp_client.model.selector_text import parse_selector
from cdp_client.ops.acting import Target, locate
from cdp_client.ops.definition import Request, Result, Tab, operation
from cdp_client.ops.workspace import Workspace, current_page


class DescribeRequest(Request, frozen=True, kw_only=True):
    target: Target
    tab: Tab = None

    def __post_init__(self) -> None:
        parse_selector(self.target)


class Described(Result):
    description: Description

    def __str__(self) -> str:
        return str(self.description)

    def to_json(self) -> str:
        return json.dumps(self.description.to_dict(), ensure_ascii=False)


@operation(DescribeRequest)
async def describe(workspace: Workspace, request: DescribeRequest) -> Described:
    """Print an element's durable selector, an instruction for it, and the same in Python."""
    page = await current_page(workspace, request.tab)
    element = locate(workspace, page, request.target)
    return Described(await element.describe(timeout=workspace.timeout))
