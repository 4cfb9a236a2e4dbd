"""Turn what is done in a tab into a flow that can be replayed."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import anyio
import msgspec

from cdp_client.engine.flows.recording import FlowFile, Recording, open_recording
from cdp_client.model.flows.manifest import Manifest, Step

if TYPE_CHECKING:
    from cdp_client.page import Page


class Recorder:
    """A recording, during and after its `async with` block."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        #: The id of the target that it writes.
        self.id = recording.file.id
        self.path = recording.file.path

    @property
    def manifest(self) -> Manifest:
        """All that the file holds. The recording is its last target, once it has a step."""
        return msgspec.convert(self._recording.render()[0], Manifest)

    @property
    def steps(self) -> list[Step]:
        own = (target for target in self.manifest.targets if target.id == self.id)
        return [step for target in own for step in target.path or ()]

    @property
    def warnings(self) -> list[str]:
        """What could not be recorded or saved, or will not last."""
        fault = self._recording.fault
        return self._recording.render()[1] + ([fault.message] if fault else [])

    @property
    def has_ended(self) -> bool:
        """Whether all its tabs have closed, or the browser has gone."""
        return self._recording.has_ended

    def follow(self, page: Page) -> None:
        """Also record a tab that was in use before the recording began."""
        self._recording.follow(page._tab)

    async def wait_until_ended(self) -> None:
        while not self.has_ended:
            await anyio.sleep(0.1)


@asynccontextmanager
async def record(
    page: Page,
    path: str | os.PathLike[str] | None = None,
    *,
    id: str | None = None,
    label: str | None = None,
) -> AsyncIterator[Recorder]:
    """Record a person's input and our own actions, in this tab and in new ones.

    The file is rewritten after every step. If it exists, the flow is added as a new target.
    """
    file = FlowFile(None if path is None else Path(path).absolute(), id, label)
    async with open_recording(page._tab, page._targets, file) as recording:
        yield Recorder(recording)
