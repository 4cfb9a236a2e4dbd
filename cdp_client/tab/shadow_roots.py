"""Keeps our scripts aware of every shadow root, the closed ones too.

Looking for roots takes a walk, and for closed ones a copy of the whole DOM. So that is done only
when the browser counts more nodes than the scripts know of.
"""

from __future__ import annotations

from contextlib import suppress

import anyio
import msgspec

from cdp_client.errors import CdpError, PageChangedError
from cdp_client.protocol import dom
from cdp_client.tab.frames import Document, Frame
from cdp_client.tab.world import World

_MOST_COPIES = 4


class _RareStrings(msgspec.Struct):
    index: list[int] = []
    value: list[int] = []


class _FlatNodes(msgspec.Struct, rename="camel"):
    parent_index: list[int] = []
    backend_node_id: list[int] = []
    shadow_root_type: _RareStrings = msgspec.field(default_factory=_RareStrings)


class _FlatDocument(msgspec.Struct, rename="camel"):
    frame_id: int
    nodes: _FlatNodes


class _FlatDom(msgspec.Struct):
    documents: list[_FlatDocument]
    strings: list[str]


class Count:
    """The browser's and the scripts' counts of one session's nodes, asked for together so that
    the page has little time to change in between. The worlds must be installed."""

    def __init__(self, root: Frame, *, find_roots: bool = False) -> None:
        self._top, session = root.document, root.session
        session.keep_enabled(dom.Enable())
        self._search = session.start(dom.PerformSearch(query=""))
        self._search.on_done = self._discard_results
        worlds = [frame.document.world for frame in root.tree if frame.session is session]
        self._known = [w.begin(int, "nodeCount", find_roots) for w in worlds if w.is_installed]

    def _discard_results(self) -> None:
        if self._search.has_reply:
            found = self._search.result()
            self._top.session.post(dom.DiscardSearchResults(search_id=found.search_id))

    async def unknown_nodes(self) -> int:
        await self._search.arrival()
        unknown = (await self._top.world.checked(self._search)).result_count
        for known in self._known:
            with suppress(PageChangedError):
                unknown -= await known
        return unknown

    async def agrees(self) -> bool:
        return await self.unknown_nodes() in (0, self._top.unreachable_nodes)


async def _install_together(worlds: list[World]) -> None:
    async def install(world: World) -> None:
        with suppress(CdpError):  # The next use of this world meets the error again.
            await world.install()

    async with anyio.create_task_group() as tasks:
        for world in worlds:
            tasks.start_soon(install, world)


async def learn_shadow_roots(root: Frame) -> None:
    """For the documents of one session."""
    session, top = root.session, root.document
    documents = {frame.id: frame.document for frame in root.tree if frame.session is session}
    if len(new := [d.world for d in documents.values() if not d.world.is_installed]) > 1:
        await _install_together(new)
    for document in documents.values():
        with suppress(PageChangedError):
            await document.world.install()
    if await Count(root).agrees() or await Count(root, find_roots=True).agrees():
        return

    # A node that the page replaces meanwhile leads to no root. So what is left counts as out of
    # reach only once two copies name the same nodes.
    tried: set[int] = set()
    for _ in range(_MOST_COPIES):
        adopted = await _adopt_closed_nodes(top, documents)
        unknown = await Count(root, find_roots=True).unknown_nodes()
        if not unknown or adopted <= tried:
            top.unreachable_nodes = unknown
            return
        tried = adopted


async def _adopt_closed_nodes(top: Document, documents: dict[str, Document]) -> set[int]:
    """Show the scripts a node of each closed root, and return the ids of those nodes."""
    from cdp_client.protocol import dom_snapshot

    copy = dom_snapshot.CaptureSnapshot(computed_styles=[])
    flat = await top.world.checked(top.session.start_as(copy, _FlatDom))
    adopted: set[int] = set()
    for item in flat.documents:
        if shown := documents.get(flat.strings[item.frame_id]):
            nodes, kinds = item.nodes, item.nodes.shadow_root_type
            one_child_each = {
                nodes.parent_index[index]: nodes.backend_node_id[index]
                for index, kind in zip(kinds.index, kinds.value, strict=True)
                if flat.strings[kind] == "closed"
            }
            await shown.world.adopt_unknown(one_child_each.values())
            adopted.update(one_child_each.values())
    return adopted
