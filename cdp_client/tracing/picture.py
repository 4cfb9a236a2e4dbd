"""A picture of the viewport with secrets painted over. The page itself is not touched."""

from __future__ import annotations

from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, field

from cdp_client.elements.hit_test import NotActionable, content_quad
from cdp_client.errors import CdpError
from cdp_client.screenshots.placement import boxes_of_refs, in_parent
from cdp_client.snapshots.capture import owner_of
from cdp_client.snapshots.take import live_frames
from cdp_client.tab.deadline import Deadline
from cdp_client.tab.frames import Frame
from cdp_client.tab.screenshot import capture_viewport, compose
from cdp_client.tab.tab import Tab
from cdp_client.tracing.secrets import TraceSecrets
from cdp_client.util.geometry import Box, bounds

_ATTEMPTS = 3
_Shown = tuple[list[tuple[str, list[Box], bool]], list[str]]


@dataclass
class StepPicture:
    jpeg: bytes
    #: The text that can be read in it, which may turn out to be a secret.
    texts: list[str]
    secrets_version: int

    @property
    def size(self) -> int:
        return len(self.jpeg) + sum(len(text) + 60 for text in self.texts)


@dataclass
class _Survey:
    covers: list[Box] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)


@dataclass
class StepPictures:
    tab: Tab
    secrets: TraceSecrets
    #: A secret was typed into pixels, where we cannot tell what shows it.
    hides_canvases: bool = False

    async def take(self, deadline: Deadline, ref: str | None, label: str) -> StepPicture | None:
        """With a frame around `ref`. None if a secret would not hold still."""
        before = await self.survey(deadline)
        for _ in range(_ATTEMPTS):
            version = self.secrets.version
            picture = await capture_viewport(self.tab, quick=True)
            after = await self.survey(deadline)
            if after.covers == before.covers:
                boxes = await boxes_of_refs(self.tab, [ref], deadline) if ref else {}
                marks = {label: boxes[ref]} if ref in boxes else {}
                jpeg = await compose(self.tab, [picture], picture.box, marks, "jpeg", after.covers)
                earlier = [] if before.texts == after.texts else before.texts
                return StepPicture(jpeg, earlier + after.texts, version)
            before = after
        return None

    async def survey(self, deadline: Deadline) -> _Survey:
        """Find what to paint over, and learn what the secret fields hold."""
        return await self._survey(self.tab.frames.main, await live_frames(self.tab, deadline))

    async def _survey(self, frame: Frame, live: Container[Frame]) -> _Survey:
        shown: _Shown = await frame.document.world.call(_Shown, "shownText", self.hides_canvases)
        runs, held = shown
        self.secrets.note_typed(held)
        secret = self.secrets.among([text for text, _, _ in runs])
        survey = _Survey()
        for index, (text, boxes, is_secret) in enumerate(runs):
            is_covered = is_secret or index in secret
            survey.covers += boxes if is_covered else []
            survey.texts.append("\0" if is_covered else text)
        for child in self.tab.frames.children(frame):
            inner = await self._survey_inner(child, live)
            survey.covers += inner.covers
            survey.texts += inner.texts
        return survey

    async def _survey_inner(self, frame: Frame, live: Container[Frame]) -> _Survey:
        """With boxes in its parent's viewport. A frame that cannot be read is covered whole."""
        if frame in live:
            with suppress(CdpError):
                inner = await self._survey(frame, live)
                if inner.covers:
                    _, boxes = await in_parent(frame.document, [*inner.covers])
                    inner.covers = [box for box in boxes if box]
                return inner
        try:
            return _Survey([bounds(await content_quad(await owner_of(frame)))])
        except NotActionable:
            return _Survey()
