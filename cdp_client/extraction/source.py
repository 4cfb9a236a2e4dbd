"""The part of a page that an extractor reads, in each of its three forms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

import msgspec

from cdp_client.elements.find import name_element
from cdp_client.extraction.facts import Strategy, says
from cdp_client.extraction.from_tree import Path, paths
from cdp_client.model.node import Node
from cdp_client.regions.resolve import Area, area_box
from cdp_client.regions.snapshot import tree_of
from cdp_client.regions.spec import Region
from cdp_client.snapshots.capture import owner_of
from cdp_client.snapshots.take import live_frames, reading_frame, take_snapshot
from cdp_client.tab.deadline import Deadline
from cdp_client.tab.frames import Document, Handle
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box
from cdp_client.visual.scan import VisualItem

if TYPE_CHECKING:
    from typing_extensions import TypeForm

T = TypeVar("T")


class _Anchor(msgspec.Struct):
    node: int


@dataclass
class Source:
    """What an extractor is given. `strategy` and `text_includes` are the field's hint."""

    tab: Tab
    deadline: Deadline
    region: Region | None
    area: Area | None
    # The `Page`, for extractors that use its locators.
    page: object = None
    strategy: Strategy | None = None
    text_includes: str | None = None
    # The caller allows scrolling, to read what is drawn only while it is in view.
    scroll: bool = False
    _tree: Node | None = field(default=None, repr=False)
    _field_paths: list[Path] | None = field(default=None, repr=False)

    def fits(self, *texts: str | None) -> bool:
        """Whether one of these holds the hinted text, if there is any."""
        return any(says(text or "", self.text_includes) for text in texts)

    async def tree(self) -> Node:
        """The region's accessibility tree, read once for all fields."""
        if self._tree is None and self.area:
            self._tree = await tree_of(self.tab, self.area, self.deadline)
        elif self._tree is None:
            self._tree = (await take_snapshot(self.tab, self.deadline)).root
        return self._tree

    async def pixels(self) -> list[VisualItem]:
        """What is on screen in the region, in reading order. It needs the visual extra."""
        from cdp_client.visual.scan import see

        return await see(self.tab, self.deadline, self.region)

    async def paths(self) -> list[Path]:
        return list(paths(await self.tree()))

    async def field_paths(self) -> list[Path]:
        """As `paths`, but it may leave out what is no field or choice, and does not fetch it."""
        if self._field_paths is None:
            self._field_paths = await self._read_fields()
        return self._field_paths

    async def _read_fields(self) -> list[Path]:
        if self._tree or (self.area and not self.area.nodes):
            return await self.paths()
        await live_frames(self.tab, self.deadline)
        area = self.area or Area(self.tab.frames.main.document)
        tops = [node.arg for node in area.nodes]
        parts = await area.document.world.call(list[_Anchor] | None, "fieldParts", tops)
        if parts is None:
            return await self.paths()
        if not parts:
            return []
        area = Area(area.document, tuple(Handle(area.document, part.node) for part in parts))
        return list(paths(await tree_of(self.tab, area, self.deadline)))

    async def ask(self, shape: TypeForm[T], name: str, *args: object) -> list[tuple[Document, T]]:
        """A page-side function's answer for each document that shows in the region."""
        area = self.area or Area(self.tab.frames.main.document)
        box = await area_box(area) if self.area and not area.nodes else None
        scopes: dict[Document, tuple[Sequence[object], Box | None]] = {}
        answers = []
        for frame in await live_frames(self.tab, self.deadline):
            with reading_frame(frame):
                document, outer = frame.document, frame.parent and frame.parent.document
                if document is area.document:
                    scopes[document] = [node.arg for node in area.nodes], box
                elif outer in scopes and outer and not frame.session.blocked:
                    owner = await owner_of(frame)
                    if await outer.world.call(bool, "holds", *scopes[outer], owner.arg):
                        scopes[document] = [], None
                if document in scopes:
                    answer = await document.world.call(shape, name, *scopes[document], *args)
                    answers.append((document, answer))
        return answers

    async def ref_of(self, document: Document, node_id: int) -> str:
        return (await name_element(Handle(document, node_id)))[0].ref

    async def ref_at(self, path: Path) -> str | None:
        """A ref for a node of the tree, even one that a snapshot gives none."""
        node = path[-1]
        if not node.ref and not any(up.role == "iframe" for up in path):
            document = (self.area or self.tab.frames.main).document
            if node.backend_node_id:
                return await self.ref_of(document, node.backend_node_id)
            if len(path) > 2 and not path[-2].ref:
                return await self.ref_at(path[:-1])
            holders = await document.world.call(list[_Anchor], "anchors", node.name)
            if len(holders) == 1:
                return await self.ref_of(document, holders[0].node)
        return next((up.ref for up in reversed(path) if up.ref), None)
