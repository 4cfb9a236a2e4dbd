"""Recording, replaying and validating flows."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING

from cdp_client.flows import replay as replaying
from cdp_client.flows import validate as validation
from cdp_client.flows.plan import ReplayPlan
from cdp_client.recorder import recorder

if TYPE_CHECKING:
    from cdp_client.flows.plan import ManifestLike
    from cdp_client.flows.reports import ReplayReport, ValidationReport
    from cdp_client.page import Page
    from cdp_client.recorder.recorder import Recorder


def record(
    page: Page,
    path: str | os.PathLike[str] | None = None,
    *,
    id: str | None = None,
    label: str | None = None,
) -> AbstractAsyncContextManager[Recorder]:
    """Write what is done during an `async with` block to a manifest, as a new target."""
    return recorder.record(page._tab, page._targets, path, id=id, label=label)


async def replay(
    page: Page,
    manifest: ManifestLike,
    target_id: str | None = None,
    variables: Mapping[str, str] | None = None,
    *,
    secrets: Mapping[str, str] | None = None,
    url: str | None = None,
    timeout: float | None = None,
    on_progress: Callable[[str], object] | None = None,
) -> ReplayReport:
    """Run one target's flow, or every one. The first failed step raises `FlowError`."""
    plan = ReplayPlan(manifest, target_id, variables=variables, secrets=secrets, url=url)
    return await replaying.replay(page._tab, page._targets, plan, timeout, on_progress)


async def validate(
    page: Page,
    manifest: ManifestLike,
    target_id: str | None = None,
    variables: Mapping[str, str] | None = None,
    *,
    secrets: Mapping[str, str] | None = None,
    url: str | None = None,
    walk: bool = False,
    update: bool = False,
    strict: bool = False,
    timeout: float | None = None,
    on_progress: Callable[[str], object] | None = None,
) -> ValidationReport:
    """Report each target as ok, drifted, ambiguous or broken. Only `walk` acts on the page."""
    plan = ReplayPlan(manifest, target_id, variables=variables, secrets=secrets, url=url, acts=walk)
    return await validation.validate(
        page._tab,
        page._targets,
        plan,
        update=update,
        strict=strict,
        timeout=timeout,
        on_progress=on_progress,
    )
