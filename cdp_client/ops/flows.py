"""Describe an element, and replay, validate and export the flows of a manifest."""

from __future__ import annotations

import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec

from cdp_client.chains.describe import Description
from cdp_client.config.fields import about
from cdp_client.elements.parse import parse_selector
from cdp_client.errors import FlowError, InvalidInputError, NoBrowserError, UnsupportedError
from cdp_client.ops.actions.common import Target, locate
from cdp_client.ops.call_context import CallContext, current_page, temporary_page
from cdp_client.ops.definition import Result, operation
from cdp_client.ops.locations import resolve_location
from cdp_client.ops.request import LOADING_SECONDS, OperationRequest, Tab
from cdp_client.spelling import command, option, phrase
from cdp_client.util.json_text import dump_json
from cdp_client.util.text import quote_lines

if TYPE_CHECKING:
    from cdp_client import Page
    from cdp_client.flows.plan import ReplayPlan


class FileRequest(OperationRequest, frozen=True, kw_only=True):
    file: Annotated[str, about("A manifest.", positional=True)]
    id: Annotated[str | None, about("One target's id; by default, all.", positional=True)] = None
    url: Annotated[
        str | None, about("Where to start, in place of the file's start URL.", metavar="URL")
    ] = None


class RunRequest(FileRequest, frozen=True, kw_only=True):
    var: Annotated[
        tuple[str, ...],
        about("A variable's value. Repeatable.", mcp="A variable's value.", metavar="NAME=VALUE"),
    ] = ()
    var_env: Annotated[
        tuple[str, ...],
        about(
            "A secret variable's value, from the environment. Repeatable.",
            mcp="A variable's secret, as VARIABLE=SECRET.",
            metavar="NAME=ENV",
        ),
    ] = ()
    tab: Tab = None

    def __post_init__(self) -> None:
        # What was typed is not repeated, as it may be a secret.
        pairs = [pair.partition("=") for pair in (*self.var, *self.var_env)]
        if not all(name and equals for name, equals, _ in pairs):
            raise InvalidInputError(
                "A variable lacks its name or its `=`.",
                hint=f"Write {option('var')} NAME=VALUE, or {option('var-env')} NAME=ENV for a "
                "secret.",
            )
        if len({name for name, _, _ in pairs}) < len(pairs):
            raise InvalidInputError("A variable is given twice.", hint="Give each one once.")

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(_pairs(self.var_env).values())


class ValidateRequest(RunRequest, frozen=True, kw_only=True):
    walk: Annotated[bool, about("Run each path, so that its later steps are checked too.")] = False
    update: Annotated[bool, about("Rewrite the drifted chains in the file.")] = False
    strict: Annotated[bool, about("Fail on drift too.")] = False
    format: Annotated[Literal["text", "json", "junit"], about("The report's form.")] = "text"


class FlowOutput(Result):
    text: str
    data: dict[str, Any]
    ok: bool = True

    def __str__(self) -> str:
        return self.text

    def to_json(self) -> str:
        return dump_json(self.data)

    @property
    def exit_status(self) -> int:
        return 0 if self.ok else 1


def _pairs(given: tuple[str, ...]) -> dict[str, str]:
    return dict(pair.split("=", 1) for pair in given)


def _url(ctx: CallContext, request: FileRequest) -> str | None:
    return None if request.url is None else resolve_location(request.url, ctx.folder)


def _plan(ctx: CallContext, request: RunRequest, *, acts: bool) -> ReplayPlan:
    from cdp_client.flows.plan import ReplayPlan

    secrets = {n: ctx.variables.get(env, "") for n, env in _pairs(request.var_env).items()}
    if not all(secrets.values()):
        raise InvalidInputError(
            phrase(
                f"An environment variable that {option('var-env')} names is not set, or is empty.",
                mcp="There is no secret of that name.",
            ),
            hint=f"Export it, and give its name without a $, as in {option('var-env')} "
            "password=PASSWORD.",
        )
    return ReplayPlan(
        ctx.path(request.file, writing=getattr(request, "update", False)),
        request.id,
        variables=_pairs(request.var),
        secrets=secrets,
        url=_url(ctx, request),
        acts=acts,
        is_validation=isinstance(request, ValidateRequest),
    )


@asynccontextmanager
async def _page_for(
    ctx: CallContext, request: RunRequest, plan: ReplayPlan, *, aside: bool
) -> AsyncIterator[Page]:
    """With `aside`, flows that load their own pages leave the current tab alone."""
    from cdp_client.ops.session_state import open_browser

    state, settings = ctx.state, ctx.settings
    async with AsyncExitStack() as stack:
        page = None
        if state.browser is None and settings.cdp is None and request.tab is None:
            if plan.flows[0].start_url is None:
                raise NoBrowserError(
                    "The manifest has no start URL, and there is no open tab to start from.",
                    hint=f"Give {option('url')} URL, run {command('open', 'URL')} first, or name a "
                    f"browser with {option('cdp')}.",
                )
            # Not the session's, which would stay as this session's browser.
            max_wait = max(settings.timeout or 0, LOADING_SECONDS)
            launching = open_browser(settings, ctx.launch.chosen(), max_wait, ctx.note)
            page = await (await stack.enter_async_context(launching)).page()
        elif aside and request.tab is None and all(flow.start_url for flow in plan.flows):
            with suppress(UnsupportedError):
                page = await stack.enter_async_context(temporary_page(ctx))
        if page is None:
            page = await current_page(ctx, request.tab)
            await stack.enter_async_context(state.turn_to_act(ctx.timeout))
            for secret in plan.secret_values if plan.acts else ():
                state.secrets.add(secret)  # The tab will go on showing it to later commands.
        yield page


@operation(RunRequest, reach="launches", text_format="checks")
async def replay(ctx: CallContext, request: RunRequest) -> FlowOutput:
    """Run a manifest's flows, and stop at the first step that fails.

    With no endpoint and no open session, they run in a throwaway headless browser.
    """
    from cdp_client.browser import targets_of
    from cdp_client.flows.replay import replay
    from cdp_client.page import tab_of

    plan = _plan(ctx, request, acts=True)
    async with _page_for(ctx, request, plan, aside=False) as page:
        try:
            report = await replay(
                tab_of(page), targets_of(page), plan, ctx.settings.timeout, ctx.note
            )
        except FlowError as error:
            report = error.report
    return FlowOutput(str(report), report.to_dict(), report.ok)


@operation(ValidateRequest, reach="launches")
async def validate(ctx: CallContext, request: ValidateRequest) -> FlowOutput:
    """Report each of a manifest's targets as ok, drifted, ambiguous or broken.

    Nothing is clicked without --walk. The exit status is 1 if one is ambiguous or broken.
    """
    from cdp_client.browser import targets_of
    from cdp_client.flows.validate import validate
    from cdp_client.page import tab_of

    plan = _plan(ctx, request, acts=request.walk)
    async with _page_for(ctx, request, plan, aside=True) as page:
        report = await validate(
            tab_of(page),
            targets_of(page),
            plan,
            update=request.update,
            strict=request.strict,
            timeout=ctx.settings.timeout,
            on_progress=ctx.note if request.walk else None,
        )
    data, text = report.to_dict(), str(report)
    if request.format == "junit":
        text = report.to_junit(request.file)
    elif request.format == "json":
        text = dump_json(data)
    return FlowOutput(text, data, report.ok)


class ExportRequest(FileRequest, frozen=True, kw_only=True):
    format: Annotated[
        Literal["python", "clippi"], about("A script, or a manifest for the Clippi guide library.")
    ] = "python"

    def __post_init__(self) -> None:
        if self.format == "clippi" and self.url is not None:
            raise InvalidInputError(
                "A Clippi guide has no start URL.", hint=f"Leave out {option('url')}."
            )

    @property
    def is_one_off(self) -> bool:
        return True


@operation(ExportRequest)
async def export(ctx: CallContext, request: ExportRequest) -> FlowOutput:
    """Give a manifest's flows as a Python script, or as guides for Clippi.

    A target with a step that Clippi cannot express is left out, and the exit status is then 1.
    """
    from cdp_client.flows.clippi import export_clippi
    from cdp_client.flows.export import export_script

    path = ctx.path(request.file)
    if request.format == "clippi":
        made = export_clippi(path, request.id)
        left_out = [f"Left out: {line}" for line in made.left_out]
        for line in (*made.warnings, *left_out):
            ctx.note(line)
        # Over MCP, notes are cut short.
        text = phrase("", mcp="".join(f"{line}\n" for line in left_out))
        text += json.dumps(made.manifest, indent=2, ensure_ascii=False)
        return FlowOutput(text, msgspec.structs.asdict(made), not made.left_out)
    script = export_script(path, request.id, url=_url(ctx, request))
    return FlowOutput(script, {"script": script})


class DescribeRequest(OperationRequest, frozen=True, kw_only=True):
    target: Target
    tab: Tab = None

    def __post_init__(self) -> None:
        parse_selector(self.target)


class Described(Result):
    description: Description

    def __str__(self) -> str:
        # The first four are made of the page's words. Any more is our advice.
        lines = str(self.description).split("\n")
        return "\n".join([quote_lines("\n".join(lines[:4])), *lines[4:]])

    def to_json(self) -> str:
        return dump_json(self.description.to_dict())


@operation(DescribeRequest)
async def describe(ctx: CallContext, request: DescribeRequest) -> Described:
    """Give an element's durable selector, an instruction for it, and the same in Python."""
    page = await current_page(ctx, request.tab)
    element = locate(ctx, page, request.target)
    return Described(await element.describe(timeout=ctx.timeout))
